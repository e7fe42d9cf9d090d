//! Clips and state machines.

mod flipped_keys;
mod missing_tracks;
mod root_motion_track;
