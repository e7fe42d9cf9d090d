//! All that asks physics or changes a body for a character, with the workarounds for the engine.
//!
//! The engine's shape casts are centimetres off on large colliders and now and then miss a wall
//! altogether. So the engine only says which colliders are near and what shape they have, and the
//! distances to them are worked out in `geometry`.

mod bodies;
mod body_settings;
mod casts;
mod colliders;
mod fault;
mod groups;
mod level;
mod nearby;
pub mod nodes;
mod own_bodies;
mod ranges;
mod report;
mod rotation;
mod scene;
mod search;
mod ties;

pub use bodies::{
    body_of, collider_mass, is_dynamic, is_paused, mass_of, neighbours, put_back, renew_collider,
    step_time, up, BodyMotion, Gravity,
};
pub use body_settings::{stand_up, BodySettings};
pub use casts::{Hit, RayHit, Solids, CONTACT_GAP};
pub use fault::{Fault, FaultKind};
pub use nearby::{Nearby, Surroundings};
pub use own_bodies::Owner;
pub use ranges::{in_range, KnownGood};
pub use report::{Reported, Reporter};
pub use rotation::{keep_readable, misreading, readable};
pub use scene::SceneState;
pub use ties::RagdollState;

/// Physics learns of a new scene's bodies in one step, and of some of their colliders in the next.
pub const BLIND_TICKS: u8 = 2;
