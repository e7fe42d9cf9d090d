//! The kinds of level that are walked on.

pub mod blocking;
pub mod colliders;
pub mod large_levels;
pub mod real_levels;
pub mod rebuilding;
