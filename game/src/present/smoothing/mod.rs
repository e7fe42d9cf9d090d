//! Shifts and turns the model and the cameras under a body, so that they move more smoothly than the body.

mod facing;
mod presenter;
mod step_smoothing;
mod visuals;

pub use facing::Turn;
pub use presenter::Presenter;
pub use step_smoothing::Smoothing;
pub use visuals::Shifts;
