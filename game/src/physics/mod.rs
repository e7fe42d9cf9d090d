//! The only module that queries physics, and so the only one that knows the engine's quirks.
//!
//! The engine's shape casts are centimetres off on large colliders and now and then miss a wall
//! altogether. So the engine only says which colliders are near, and the distances to them are
//! worked out here from their shapes.

mod bodies;
mod casts;
mod meshes;
mod nearby;
mod opaque;
mod piece;
mod pill;
mod rotation;
mod terrain;

pub use bodies::{body_of, is_dynamic, mass_of, neighbours, step_time, up, BodyMotion, Gravity};
pub use casts::{Hit, RayHit, Solids, SKIN};
pub use meshes::Meshes;
pub use nearby::Nearby;
pub use pill::Pill;
pub use rotation::{keep_readable, readable};
