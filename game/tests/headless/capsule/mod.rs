//! `DynamicCapsule`.

mod any_rig;
mod fitting;
mod lying;
mod real_rigs;
mod rest_pose;
mod room;
mod rows;
mod sides;
mod tight_rooms;
