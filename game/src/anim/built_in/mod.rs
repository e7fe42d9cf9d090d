//! The built-in clips, and the skeleton that they are made for. It is 1.8 m tall and looks along +Z,
//! with its left hand at +X.
//!
//! Make Character stores the locomotion clips in a scene. Those of the moves are retargeted in play.

#![allow(missing_docs)]

mod arm_swing;
pub mod clips;
mod gait;
mod get_up;
mod hand_goal;
mod keys;
pub(crate) mod moves;
mod pose;
pub mod skeleton;
#[cfg(test)]
mod tests;

pub use gait::{DIAGONALS, WAYS};

use crate::geometry::Vec3;

pub(crate) const fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}
