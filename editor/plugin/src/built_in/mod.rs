//! The built-in clips, and the skeleton that they are made for. It is 1.8 m tall and looks along +Z,
//! with its left hand at +X.
//!
//! The playground's generator shares this. It is no part of the API, and may change in any version.

#![allow(missing_docs)]

pub mod clips;
mod gait;
mod pose;
pub(crate) mod puppet;
pub mod skeleton;

pub(crate) use gait::WAYS;

use crate::nodes::Vec3;

const fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}
