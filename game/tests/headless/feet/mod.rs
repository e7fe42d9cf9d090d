//! `FootPlacement`.

mod footsteps;
mod in_motion;
mod placing;
mod setup;
