//! Vectors, capsules, and the distances from a capsule to convex pieces of the level.

mod capsule;
mod chain;
mod culling;
mod fit;
mod hull;
mod piece;
mod rigid_move;
mod scale;
mod vectors;
mod visit;

pub use capsule::Capsule;
pub use chain::{turn_between, Chain, Knee, MAX_BONES};
pub use fit::{Fit, NEGLIGIBLE};
pub use hull::Hull;
pub use piece::{Piece, Round, Touch};
pub use rigid_move::RigidMove;
pub use scale::{scale_for, scale_of};
pub use vectors::*;
pub(crate) use visit::saved_fields;
pub use visit::{is_unit, visit_field, VisitState};

#[cfg(test)]
mod tests;
