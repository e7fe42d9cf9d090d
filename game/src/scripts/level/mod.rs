//! The scripts that go on the level rather than on a character, and the checks on the level.

pub mod checks;
mod falling;
pub mod gravity_zone;
pub mod navmesh;
pub mod platform;
pub mod surface;
pub mod water;
