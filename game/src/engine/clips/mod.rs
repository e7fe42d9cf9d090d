//! Reads and rewrites animation clips.

mod curves;
mod intake;
mod puppet;
mod retarget;
mod rotations;
mod tracks;
mod travel;

pub use intake::ClipIntake;
pub use puppet::Puppet;
pub use retarget::{Arm, Figure, NotHumanoid, Region};
pub use rotations::repair_rotations;
pub use tracks::{channels, complete, only, own_copy, track_of, with_tracks, Channel};
pub use travel::{edit_positions, Travel};
