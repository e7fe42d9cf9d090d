//! Reads and rewrites animation clips.

mod curves;
mod intake;
mod layer_state;
mod playback;
mod reference_skeleton;
mod retarget;
mod rotations;
mod scene_playback;
mod tracks;
mod travel;

pub use intake::ClipIntake;
pub use playback::{Animated, Playback};
pub use reference_skeleton::ReferenceSkeleton;
pub use retarget::{pose_count, Arm, HumanoidRig, NotHumanoid, Region};
pub use rotations::repair_rotations;
pub use scene_playback::ScenePlayback;
pub use tracks::{
    apply_track, channels, complete, linear_curve, only, own_copy, replace_tracks, still_tracks,
    track_of, tracks_of, with_tracks,
};
pub use travel::{edit_positions, ClipTravel, TravelTrack};
