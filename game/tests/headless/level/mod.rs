//! The scripts that go on a level.

pub mod gravity_zones;
pub mod pools;
pub mod surfaces;
