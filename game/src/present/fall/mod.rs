//! The pipeline's last stage: a pose that a ragdoll makes, and the way from there back to the clips.

mod bindings;
mod clearance;
mod clip;
mod limiter;
mod model;
mod pose;
mod rise;
mod strand;
mod sweep;

pub use bindings::Bindings;
use clearance::Clearance;
pub use clip::GetUpClip;
use limiter::PoseLimiter;
pub use model::Model;
pub use pose::{BoneSet, HeldPose};
pub use rise::{Rise, RiseInput, Solids};
use sweep::{Part, Sweep};
