//! From a skeleton's pose to the capsule that it should have.
//!
//! `build` works out what the body is made of, once for each change of its nodes. Each tick, `rig`
//! poses that, `bounds` measures it and `fitter` chooses a capsule, whose sides `girth` gives.

mod bounds;
mod build;
pub mod built_in;
mod fitter;
mod girth;
mod leg;
mod leg_rig;
mod outline;
mod retarget;
mod rig;

pub use bounds::Bounds;
pub use build::{humanoid::Humanoid, Blend, Parts, Pull, Scan, Skin, SupportPoints, Tree, Visited};
pub use fitter::{FitConfig, Fitter, Posture};
pub use leg::{Leg, MAX_SOLE_POINTS};
pub use leg_rig::{LegPose, LegRig};
pub use retarget::{rotation_of, Landmarks, Retargeter};
pub use rig::{Joint, Joints, Pose, Rig};
