//! From a skeleton's pose to the capsule that it should have.
//!
//! `rig` lays a skeleton out to be posed each tick, `bounds` measures the pose and `fitter` chooses a
//! capsule, whose sides `girth` gives. `stature` knows how tall the character stands. `leg_rig` and
//! `leg` lay the legs out for foot placement, and `ragdoll` fits limbs and joints to a humanoid.

mod bounds;
mod fitter;
mod girth;
mod leg;
mod leg_rig;
mod outline;
pub mod ragdoll;
mod rig;
mod stature;

pub use bounds::Bounds;
pub use fitter::{FitConfig, Fitter, Posture};
pub use leg::{Leg, MAX_SOLE_POINTS};
pub use leg_rig::{LegPose, LegRig};
pub use rig::{Floor, Joints, Pose, Rig};
pub use stature::Stature;
