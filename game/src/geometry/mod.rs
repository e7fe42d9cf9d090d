//! Vectors, capsules, and the distances from a capsule to convex pieces of the level.

mod capsule;
mod chain;
mod culling;
mod fit;
mod hull;
mod piece;
mod rigid_move;
mod scale;
mod spring;
mod vectors;
mod visit;

pub use capsule::Capsule;
pub use chain::{rotation_of_axes, turn_between, Chain, Knee, MAX_BONES};
pub use fit::{Fit, NEGLIGIBLE};
pub use hull::Hull;
pub use piece::{Piece, Round, Touch};
pub use rigid_move::RigidMove;
pub use scale::{scale_for, scale_of, HUMAN_HEIGHT};
pub use spring::Spring;
pub use vectors::*;
pub use visit::{is_unit, visit_field, VisitState};
pub(crate) use visit::{saved_fields, visit_as_saved};

#[cfg(test)]
mod tests;
