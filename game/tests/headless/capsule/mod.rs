//! `DynamicCapsule`.

pub mod any_rig;
pub mod fitting;
pub mod lying;
pub mod real_rigs;
pub mod rest_pose;
pub mod room;
pub mod rows;
pub mod sides;
pub mod tight_rooms;
