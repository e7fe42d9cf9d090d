//! `FootPlacement`.

pub mod footsteps;
pub mod furniture;
pub mod gratings;
pub mod in_motion;
pub mod off_speed;
pub mod placing;
pub mod setup;
