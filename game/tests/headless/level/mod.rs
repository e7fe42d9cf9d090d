//! The scripts that go on a level.

mod checks;
mod gravity_zones;
mod pools;
mod surfaces;
