//! Reads and rewrites animation clips.

mod curves;
mod retarget;
mod tracks;
mod travel;

pub use retarget::{Figure, NotHumanoid, Region};
pub use tracks::{channels, complete, only, own_copy, track_of, with_tracks};
pub use travel::{edit_positions, Travel};
