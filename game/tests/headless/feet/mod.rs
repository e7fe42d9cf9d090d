//! `FootPlacement`.

mod footsteps;
mod furniture;
mod gratings;
mod in_motion;
mod off_speed;
mod placing;
mod setup;
