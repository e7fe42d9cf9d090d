//! Distances between a capsule and convex pieces of the level. Nothing here knows the scene.

mod capsule;
mod hull;
mod piece;
mod vectors;
mod wrap;

pub use capsule::Capsule;
pub use hull::Hull;
pub use piece::{Piece, Round, Touch};
pub use vectors::*;
