//! Clips as plain data: the built-in ones, and carrying a pose from one skeleton to another.

pub mod built_in;
mod hands;
mod retarget;

pub use hands::Hands;
pub use retarget::{rotation_of, Landmarks, Retargeter};
