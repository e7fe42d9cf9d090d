//! What the rig is told in each tick, and what it answers.

use super::{Lens, Posture, TrunkJoints};
use crate::geometry::{saved_fields, visit_as_saved, Vec3};
use fyrox::{core::pool::Handle, scene::node::Node};

/// Metres. No step or push takes a body this far off its plan in one tick.
const LARGEST_MISS: f32 = 1.0;

/// The character that is followed, as of this tick.
pub struct Subject {
    pub body: Handle<Node>,
    pub capsule: Handle<Node>,
    /// `None` for a body whose movement does not say.
    pub up: Option<Vec3>,
    /// Radians by which the ground has turned the character about its up axis.
    pub ground_turn: f32,
    /// The move that it is about to make.
    pub step: Step,
    /// How far a shift of the world's origin has moved it since the last tick.
    pub origin_shift: Vec3,
    pub was_teleported: bool,
    /// How far from its body the character is drawn, while a correction is smoothed.
    pub correction: Vec3,
    /// `None` unless the capsule follows the pose, and so bobs.
    pub posture: Option<Posture>,
    /// Whether it is a ragdoll.
    pub is_limp: bool,
    /// `None` unless it has a skeleton, and the camera is in first person or the character is down.
    pub joints: Option<TrunkJoints>,
    /// The point that the camera is locked on, in world space.
    pub lock_point: Option<Vec3>,
}

/// A character's move in one step of physics.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// Relative to the ground.
    pub own_velocity: Vec3,
    pub ground_velocity: Vec3,
    /// Zero while physics stands still.
    pub seconds: f32,
}

saved_fields!(Step: own_velocity, ground_velocity, seconds);
visit_as_saved!(Step);

impl Step {
    pub fn velocity(&self) -> Vec3 {
        self.own_velocity + self.ground_velocity
    }

    /// Whether a body that has `moved` so far has been put there by game code.
    pub fn is_missed_by(&self, moved: Vec3) -> bool {
        let planned = self.velocity() * self.seconds;
        (moved - planned).norm() > LARGEST_MISS + planned.norm()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    Behind,
    Aiming,
    FirstPerson,
}

/// The script's settings for one tick. Lengths are in metres.
pub struct Framing {
    pub viewpoint: Viewpoint,
    pub distance: f32,
    pub min_distance: f32,
    pub max_distance: f32,
    pub shoulder_offset: f32,
    pub aim_distance: f32,
    pub aim_shoulder_offset: f32,
    /// The height of the focus, as a share of the capsule's.
    pub focus_height: f32,
    pub wall_clearance: f32,
    /// Seconds.
    pub lag: f32,
    /// Degrees per second.
    pub recentre_speed: f32,
    /// Seconds.
    pub recentre_delay: f32,
    /// Whether the view is first person, and the body is to be seen in it.
    pub shows_body: bool,
    pub lens: Lens,
}

/// Where the camera has been put.
pub struct Shot {
    /// The direction of the view, and that direction made horizontal.
    pub forward: Vec3,
    pub heading: Vec3,
    /// The horizontal way for the character to face, while the camera is locked on.
    pub to_target: Option<Vec3>,
    /// Metres from the camera to the capsule, or to a fallen body.
    pub gap: f32,
    /// The character's steady height, in metres.
    pub subject_height: f32,
    /// Whether the camera is in the eyes, with a proper view of the body.
    pub sees_body: bool,
}
