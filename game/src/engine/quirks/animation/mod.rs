//! Clips and state machines.

pub mod flipped_keys;
pub mod layer_state;
pub mod missing_tracks;
pub mod parameter_list;
pub mod root_motion_track;
