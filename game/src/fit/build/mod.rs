//! Finds the parts that make up a body, and reduces each to a few points.

pub mod anatomy;
pub mod humanoid;
pub mod legs;
pub mod parts;
mod rest_pose;
pub mod support_points;
mod tree;

pub use parts::Parts;
pub use support_points::{Blend, Pull, SupportPoints};
pub use tree::{Scan, Skin, Tree, Visited};
