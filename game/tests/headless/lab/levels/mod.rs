//! What stands round the character.

mod blocks;
mod crowd;
mod obstacles;
mod props;
mod scenery;
mod vehicle;

pub use blocks::{grid, ramp, stairs, surface_of, Baked, Block, Made};
pub use obstacles::{ledge, WALL};
pub use props::{pick_up, put_down};
pub use scenery::*;
pub use vehicle::{Build, Driven, Vehicle};

use super::*;
