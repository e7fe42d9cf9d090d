//! What is seen: the only layer that writes to the model, the cameras under the body and the debug
//! lines. It changes the simulation only through the root motion that the animator hands on.

pub mod animation;
pub mod camera;
mod debug;
pub mod fall;
mod feet;
pub mod locomotion;
mod pose;
mod smoothing;
mod upper_body;

pub use debug::{Pen, Sketch, Trace};
pub use feet::{BodyGround, Placer, PlacerInput};
pub use pose::{
    footwork, prepare_pose, take_back_copied_fall, take_back_falls, Edits, FallEdits, HandTarget,
    LegWriter, Limb, Pipeline, Stages,
};
pub use smoothing::{Presenter, Shifts, Smoothing, Turn};
pub use upper_body::{CameraAim, UpperBody, UpperBodyInput};
