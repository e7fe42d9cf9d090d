//! `FootPlacement`.

pub mod footsteps;
pub mod in_motion;
pub mod placing;
pub mod setup;
