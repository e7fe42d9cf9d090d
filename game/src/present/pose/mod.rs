//! Changes to bones on top of the animated pose.

mod edits;
mod hands;

pub use edits::{read_unplaced, restore_pose, Edits};
pub use hands::{HandTarget, Limb};
