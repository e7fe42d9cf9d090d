//! Reads, retargets and shrinks animation clips, and saves how far they have played.

mod curves;
mod intake;
mod playback;
mod reference_skeleton;
mod retarget;
mod root_motion;
mod scene_playback;
mod tracks;
mod travel;

pub use super::quirks::{
    flipped_keys::repair_rotations, missing_tracks::complete, root_motion_track::replace_tracks,
};
pub use intake::ClipIntake;
pub use playback::{Animated, Playback};
pub use reference_skeleton::ReferenceSkeleton;
pub use retarget::{pose_count, Arm, HumanoidRig, NotHumanoid, Region};
pub use root_motion::RootMotion;
pub use scene_playback::ScenePlayback;
pub use tracks::{
    apply_track, channels, for_each_track, linear_curve, only, own_copy, still_tracks, track_of,
    tracks_of, with_tracks, Channel,
};
pub use travel::{edit_positions, ClipTravel, TravelTrack};

/// Keys a second in a track that is written again.
pub const KEY_RATE: f32 = 60.0;
