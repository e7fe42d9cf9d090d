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

pub use bodies::{
    body_of, collider_mass, is_dynamic, mass_of, neighbours, renew_collider, step_time, up,
    BodyMotion, Gravity,
};
pub use casts::{Hit, RayHit, Solids, SKIN};
pub use nearby::{Nearby, Surroundings};
pub use pill::Pill;
pub use rotation::{keep_readable, readable};

/// Physics learns of a new scene's bodies in one step, and of some of their colliders in the next.
pub const BLIND_TICKS: u8 = 2;
