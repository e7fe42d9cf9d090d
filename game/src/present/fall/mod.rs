//! The pipeline's last stage: a pose that a ragdoll makes, and the way from there back to the clips.

mod bindings;
mod clearance;
mod clip;
mod model;
mod pose;
mod rise;

pub use bindings::Bindings;
pub use clearance::Clearance;
pub use clip::GetUpClip;
pub use model::Model;
pub use pose::{BoneSet, HeldPose};
pub use rise::{Rise, RiseInput};
