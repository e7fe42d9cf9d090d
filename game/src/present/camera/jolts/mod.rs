//! What game code does to the picture for a moment: a shake, and a kick of the field of view.
//!
//! Neither moves the camera or takes the near plane's corners further from it, so neither can reach
//! into a wall.

mod kick;
mod pulses;
mod shake;

pub use kick::{FovKick, Lens};
pub use shake::Shake;
