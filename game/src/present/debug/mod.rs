//! Debug lines.

mod sketch;
mod trace;

pub use sketch::{Pen, Sketch};
pub use trace::Trace;
