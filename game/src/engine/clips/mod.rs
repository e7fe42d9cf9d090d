//! Reads and rewrites animation clips.

mod curves;
mod puppet;
mod retarget;
mod tracks;
mod travel;

pub use puppet::Puppet;
pub use retarget::{Arm, Figure, NotHumanoid, Region};
pub use tracks::{channels, complete, only, own_copy, track_of, with_tracks, Channel};
pub use travel::{edit_positions, Travel};
