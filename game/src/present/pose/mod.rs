//! The pose pipeline, and what its stages write bones with.

mod bones;
mod edits;
mod hands;
mod inertia;
mod legs;
mod pipeline;

pub use bones::{quat, Bone, Bones, Local};
pub use edits::{Edits, FallEdits};
pub use hands::{HandTarget, Limb};
use inertia::Inertia;
pub use legs::{LegTarget, LegWriter};
pub use pipeline::{
    add_signals, footwork, prepare_pose, take_back_copied_fall, take_back_falls, Pipeline, Stages,
};
