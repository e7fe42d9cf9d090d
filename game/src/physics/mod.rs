//! The only module that queries physics, and so the only one that knows the engine's quirks.

mod bodies;
mod casts;
mod pill;

pub use bodies::{body_of, is_dynamic, mass_of, step_time, touching, up, BodyMotion, Gravity};
pub use casts::{Hit, RayHit, Solids, SKIN};
pub use pill::Pill;
