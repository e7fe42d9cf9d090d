//! All that the simulation carries from one tick to the next.

use super::{
    influences::{attachment::Attachment, avoidance::Avoidance, props::Weight},
    modes::{JumpClock, Running},
    mover::{GroundCache, Velocity},
    shape::Crouch,
    Attitude, Config, GroundState, Support,
};
use crate::geometry::{angle_between, rounding_at, scale_of, Capsule, Vec3};
use fyrox::core::{algebra::UnitQuaternion, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// Metres. The engine drops a smaller change of a body's position.
const IGNORED_MOVE: f32 = 0.001;
/// Radians, or a share of the capsule's length, by which what is read back from the scene may differ
/// from what was written.
const ROUNDING: f32 = 2.0e-5;

/// Vectors are in world axes. What names a collider or a body is left out of its serde form.
///
/// Saved games hold it and its parts by their fields' names, so a renamed field needs `#[visit(rename)]`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[serde(deny_unknown_fields)]
#[visit(optional)]
pub struct State {
    /// The body's origin, in world space.
    pub position: Vec3,
    /// The part of the body's motion that was too small for `position` to hold. Far from the world's
    /// origin, losing it would change the speed by several per cent.
    pub remainder: Vec3,
    /// From the body's origin to the capsule's foot.
    pub foot_offset: Vec3,
    pub shape: Capsule,
    /// Whether the shape is an animal's, which follows the slope. It may be a single capsule.
    pub is_row: bool,
    /// Against gravity. The body follows it in its own time: see `attitude`.
    pub up: Vec3,
    pub attitude: Attitude,
    pub crouch: Crouch,
    /// Set for one tick by a shape request.
    pub fitted: Option<Fitted>,
    #[visit(rename = "Travel")]
    pub move_state: MoveState,
    pub mode: Option<Running>,
    #[serde(skip)]
    pub weight: Weight,
    /// How far the solver took the body off its swept path in the last step.
    #[serde(skip)]
    #[visit(skip)]
    pub solver_error: Option<Vec3>,
}

/// What is known of a character whose capsule follows its pose, in metres.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Fitted {
    pub standing_height: f32,
    /// Along the body's longest side.
    pub size: f32,
    /// The height over the body's origin of the plane that the feet stand on.
    pub floor: f32,
}

/// How the character is moving: all that a teleport forgets.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[serde(deny_unknown_fields)]
#[visit(optional)]
pub struct MoveState {
    /// False when the body has just been put somewhere, and the ground there is unknown.
    pub is_placed: bool,
    /// Until the body is placed: the velocity that the body came with, and how long it has been held still.
    pub arrival: Arrival,
    pub velocity: Velocity,
    pub support: Option<Support>,
    #[visit(rename = "Foothold")]
    pub ground_cache: Option<GroundCache>,
    /// The normal of the face, too steep to stand on, that the capsule lies against.
    pub steep: Option<Vec3>,
    pub jump: JumpClock,
    /// Metres that the body may yet sink before a drop becomes a fall.
    pub drop_left: Option<f32>,
    /// Whether `LeftGround` or a fall from the start awaits its `Landed`.
    pub is_falling: bool,
    /// Whether letting go of the button would still shorten a jump.
    pub may_cut_jump: bool,
    /// The speed that a jump out of root motion is steered at.
    pub take_off_speed: f32,
    /// The horizontal normal of what blocked the last step.
    pub blocked_by: Option<Vec3>,
    /// How fast the character would be rising if it were not held to its lift, in m/s.
    pub free_rise: f32,
    /// Whether the prop that is stood on rolls under the feet.
    pub is_slipping: bool,
    pub avoidance: Avoidance,
    /// What the hands hold on to.
    #[visit(rename = "Grip")]
    pub attachment: Option<Attachment>,
    /// Seconds until the hands can take hold again after letting go.
    #[visit(rename = "RegripIn")]
    pub hold_cooldown: f32,
    /// The way that input last asked for in this flight, or zero.
    #[visit(rename = "Reaching")]
    pub air_heading: Vec3,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Arrival {
    pub velocity: Vec3,
    /// Seconds.
    pub waited: f32,
}

impl MoveState {
    /// True through a small drop too.
    pub fn is_grounded(&self) -> bool {
        self.support.is_some() || self.drop_left.is_some()
    }

    pub fn ground_state(&self) -> GroundState {
        match (self.is_grounded(), self.steep) {
            (true, _) => GroundState::Walkable,
            (false, Some(_)) => GroundState::Steep,
            (false, None) => GroundState::InAir,
        }
    }
}

impl State {
    /// The capsule's foot, in world space.
    pub fn foot(&self) -> Vec3 {
        self.position + self.foot_offset
    }

    /// The way from the character's feet to its head.
    pub fn own_up(&self) -> Vec3 {
        self.attitude.own_up(self.up)
    }

    /// Metres along the character's longest side, whatever its pose.
    pub fn size(&self) -> f32 {
        let fitted = self.fitted.map(|fitted| fitted.size);
        let standing = fitted.or(self.crouch.standing_height);
        standing.unwrap_or(self.shape.length())
    }

    /// Whether the character stands with no speed, and with nothing under way that time would change.
    pub fn is_at_rest(&self) -> bool {
        let move_state = &self.move_state;
        move_state.support.is_some()
            && move_state.velocity.own == Vec3::zeros()
            && move_state.velocity.knockback == Vec3::zeros()
            && move_state.avoidance == Avoidance::default()
            && move_state.hold_cooldown == 0.0
            && !move_state.jump.is_pressed()
            && self.mode.is_none()
            && self.solver_error.is_none()
            && self.crouch.height_lock.is_none()
            && self.attitude.turn_speed.is_none()
    }

    /// Does what a tick of `dt` seconds does to a state that is at rest.
    pub fn sleep(&mut self, config: &Config, dt: f32) {
        self.move_state.jump.advance(config, true, false, dt);
        self.fitted = None;
    }

    /// Takes in where the body really is, unless that is within rounding, or the millimetre that
    /// the engine ignores, of where it should be. Play is then the same as a replay to the last
    /// digit, and so takes the same side of every edge.
    pub fn adopt_position(&mut self, position: Vec3) {
        let off = position - self.position;
        let is_within = |limit: f32| off.iter().all(|off| off.abs() <= limit);
        let ignored = || IGNORED_MOVE * scale_of(self.size()).min(1.0);
        if !is_within(rounding_at(self.position)) && !is_within(ignored()) {
            self.position = position;
            self.remainder = Vec3::zeros();
        }
    }

    /// Takes in the body's rotation and its capsule, unless they differ only by rounding.
    pub fn adopt_shape(&mut self, rotation: UnitQuaternion<f32>, foot: Vec3, shape: Capsule) {
        let before = self.attitude.rotation;
        if rotation != before && angle_between(&rotation, &before) > ROUNDING {
            self.attitude.rotation = rotation;
        }
        if !self.has_shape(foot, shape) {
            (self.foot_offset, self.shape) = (foot, shape);
        }
    }

    pub fn has_shape(&self, foot: Vec3, shape: Capsule) -> bool {
        let changes = [
            foot - self.foot_offset,
            shape.spine - self.shape.spine,
            shape.stack - self.shape.stack,
        ];
        let is_small = |change: f32| change.abs() <= ROUNDING * shape.length();
        changes.iter().all(|change| is_small(change.norm()))
            && is_small(shape.radius - self.shape.radius)
    }

    /// Turns the body about its origin, and the capsule with it.
    pub fn set_rotation(&mut self, rotation: UnitQuaternion<f32>) {
        if rotation == self.attitude.rotation {
            return;
        }
        let turn = rotation * std::mem::replace(&mut self.attitude.rotation, rotation).inverse();
        let shape = self.shape.turned(|side| turn * side);
        (self.foot_offset, self.shape) = shape.foot_down(turn * self.foot_offset, self.up);
    }

    /// For a character that has been moved along with its level.
    pub fn shift(&mut self, shift: Vec3) {
        self.position += shift;
        self.remainder = Vec3::zeros();
        if let Some(ground_cache) = &mut self.move_state.ground_cache {
            ground_cache.origin += shift;
        }
    }

    pub fn teleport(&mut self, position: Vec3) {
        self.position = position;
        self.remainder = Vec3::zeros();
        self.move_state = MoveState::default();
    }

    /// Lets `dt` seconds pass with the body held still, and keeps the `velocity` that it had.
    pub fn wait(&mut self, velocity: Vec3, dt: f32) {
        self.move_state.arrival.velocity += velocity;
        self.move_state.arrival.waited += dt;
    }
}
