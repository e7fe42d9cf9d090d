//! What is round a character: colliders and their baked geometry, moving bodies, other characters,
//! zones, cameras and navmeshes.
//!
//! The engine only says which colliders are near and what shape they have. `geometry` works out the
//! distances to them.

pub mod baked;
pub mod colliders;
pub mod directory;
pub mod materials;
pub mod motion_tracker;
pub mod nearby;
pub mod neighbours;
pub mod signature;
pub mod triangles;
pub mod zones;
