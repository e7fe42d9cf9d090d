//! The scripts that go on the level rather than on a character, and the checks on the level.

pub mod checks;
pub mod gravity_zone;
pub mod platform;
pub mod surface;
pub mod water;
