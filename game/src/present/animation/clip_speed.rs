//! Plays each gait's clip at the speed that keeps its feet from skating.

use super::{DirectionalClip, OverlayStack};
use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use smart_default::SmartDefault;

/// The least multiple of its own rate that a clip is played at.
const SLOWEST_PLAYBACK: f32 = 0.1;
/// The greatest multiple of its own rate that a clip is played at.
pub const FASTEST_PLAYBACK: f32 = 3.0;

/// A clip, and the ground speed that it was made for.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq, TypeUuidProvider)]
#[type_uuid(id = "58c2d7b1-94e3-4a70-b6f8-2d3a0e9c1f65")]
#[visit(optional)]
pub struct ClipSpeed {
    /// The clip's name in the animation player.
    pub clip: String,
    /// The speed at which its feet do not skate at normal playback, in m/s (0.01 to 100).
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.1)]
    #[default(1.5)]
    pub speed: f32,
}

/// The animator's settings for its gaits.
pub struct GaitSettings<'a> {
    pub clip_speeds: &'a [ClipSpeed],
    pub directional_clips: &'a [DirectionalClip],
    /// With root motion the clips set the character's speed, and so play at their own.
    pub has_root_motion: bool,
}

impl GaitSettings<'_> {
    /// Sets the playback of each listed clip for a character that goes forwards at `speed` m/s.
    pub fn match_playback(&self, stack: &mut OverlayStack, speed: f32) {
        for entry in self.clip_speeds.iter().filter(|entry| entry.speed > 0.0) {
            if let Some((_, clip)) = stack.clips_mut().find_by_name_mut(&entry.clip) {
                let matched = (speed / entry.speed).clamp(SLOWEST_PLAYBACK, FASTEST_PLAYBACK);
                clip.set_speed(if self.has_root_motion { 1.0 } else { matched });
            }
        }
    }
}
