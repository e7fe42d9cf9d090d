//! Distances between a capsule and convex pieces of the level. Nothing here knows the scene.

mod hull;
mod piece;
mod pill;
mod wrap;

pub use hull::Hull;
pub use piece::{Piece, Round, Touch};
pub use pill::Pill;
