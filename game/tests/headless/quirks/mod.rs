//! Engine behaviour that the library works around.

pub mod body_poses;
pub mod engine_quirks;
