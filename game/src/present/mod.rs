//! What is seen: the only layer that writes to the model, the cameras and the debug lines.

mod sketch;

pub use sketch::{Pen, Sketch};
