//! The scripts that go on a level.

mod gravity_zones;
mod pools;
mod surfaces;
