//! Tells whether a clip gets up from the floor, and from which side.

use super::ClipPreparer;
use crate::scene::nodes::{direction, Vec3};
use fyrox::scene::animation::Animation;

/// Degrees from the floor within which a trunk lies, and from the vertical within which it is upright.
const TILT: f32 = 35.0;
/// The share of a model's height under which lying hips are. On hands and knees they are at 0.28.
const LYING_HIPS: f32 = 0.2;
/// The share of a leg's length over which standing hips are. On a chair they are at about half.
const STANDING_HIPS: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lying {
    FaceUp,
    FaceDown,
}

/// A humanoid's trunk in one pose.
struct Trunk {
    /// Metres from the floor up to the hips.
    height: f32,
    /// Degrees between the spine and the vertical.
    tilt: f32,
    front: Vec3,
}

impl ClipPreparer<'_> {
    /// How a clip's first pose lies. `None` unless a humanoid starts on the floor in it and ends standing.
    pub fn gets_up_from(&mut self, name: &str) -> Option<Lying> {
        let leg_length = self.rig.as_ref()?.leg_length();
        let clip = self.as_made(name)?;
        let first = self.trunk(&clip, clip.time_slice().start)?;
        let last = self.trunk(&clip, clip.time_slice().end)?;
        let lies = first.tilt > 90.0 - TILT && first.height < LYING_HIPS * self.height;
        let stands = last.tilt < TILT && last.height > STANDING_HIPS * leg_length;
        let side = if first.front.dot(&self.up) > 0.0 {
            Lying::FaceUp
        } else {
            Lying::FaceDown
        };
        (lies && stands).then_some(side)
    }

    fn trunk(&mut self, clip: &Animation, time: f32) -> Option<Trunk> {
        let rig = self.rig.as_ref()?;
        let [left_hip, right_hip] = self.sampler.places(clip, time, rig.thighs());
        let [left_arm, right_arm] = self.sampler.places(clip, time, rig.upper_arms());
        let hips = (left_hip + right_hip) / 2.0;
        let spine = direction((left_arm + right_arm) / 2.0 - hips)?;
        Some(Trunk {
            height: hips.dot(&self.up) - self.sampler.floor,
            tilt: spine.angle(&self.up).to_degrees(),
            front: (left_hip - right_hip + left_arm - right_arm).cross(&spine),
        })
    }
}
