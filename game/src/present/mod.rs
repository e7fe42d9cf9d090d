//! What is seen: the only layer that writes to the model, the cameras under the body and the debug
//! lines. Nothing that it does changes the simulation.

pub mod camera;
mod debug;
mod edits;
mod facing;
mod feet;
mod hands;
mod presenter;
mod sketch;
mod step_smoothing;
mod visuals;

pub use debug::Trace;
pub use edits::Edits;
pub use facing::Turn;
pub use feet::{BodyGround, Placer, PlacerInput};
pub use hands::{Handhold, Limb};
pub use presenter::Presenter;
pub use sketch::{Pen, Sketch};
pub use step_smoothing::Smoothing;
pub use visuals::Shifts;
