//! What is recorded and measured of a run.

mod casts;
pub mod paths;
mod readings;
mod recording;
mod take;

pub use casts::drop_ball;
pub use recording::{Recording, Sample};
pub use take::*;

use super::*;
