//! The kinds of level that are walked on.

mod blocking;
mod colliders;
mod large_levels;
mod real_levels;
mod rebuilding;
