//! Turns the body to stand against gravity, as far as there is room.

use super::gravity::{Pull, GRADUAL};
use crate::{
    geometry::{direction, horizontal, shortest_turn, turn_about, Capsule, Vec3},
    sim::{Config, Mover, State},
};
use fyrox::core::{algebra::UnitQuaternion, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// Radians within which the body is upright. The engine ignores a turn of 0.001.
const UPRIGHT: f32 = 0.0015;
/// Seconds that a turn takes to reach its full rate, and to stop.
const EASING_TIME: f32 = 0.12;
/// Degrees by which the axis of a turn is swung round where walls are in the way. In a corridor
/// that turns a roll into a somersault.
const DETOURS: [f32; 7] = [0.0, 35.0, -35.0, 65.0, -65.0, 90.0, -90.0];
/// Bounds the work in a long tick. The rest of the turn waits for the next.
const MAX_TURN_STEPS: f32 = 32.0;

/// How the body is turned.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[serde(deny_unknown_fields)]
#[visit(optional)]
pub struct Attitude {
    /// The body's rotation in the world.
    pub rotation: UnitQuaternion<f32>,
    /// The way from the feet to the head, in the body's space.
    pub head_axis: Vec3,
    /// Radians per second, while the body has yet to follow gravity. At other times a tilt that
    /// game code gives it is left alone.
    pub turn_speed: Option<f32>,
    /// The up that the body has last turned towards.
    pub aim: Vec3,
}

impl Attitude {
    /// Goes by the last aim and not by the tilt, or a body that was nudged off upright would never rest.
    pub fn aim_at(&mut self, up: Vec3) {
        if self.turn_speed.is_some() || (up - self.aim).norm() >= UPRIGHT {
            self.turn_speed.get_or_insert(0.0);
            self.aim = up;
        }
    }

    /// What the model turns about. A body that is upside down leans a little, and a model that turned
    /// about the true up meanwhile would lean for good.
    pub fn yaw_axis(&self, up: Vec3) -> Vec3 {
        /// The cosine of 2°: more than any nudge.
        const NUDGED: f32 = 0.9994;
        let head = self.rotation * self.head_axis;
        match head.dot(&up) > NUDGED {
            true => head,
            false => self.own_up(up),
        }
    }

    pub fn own_up(&self, up: Vec3) -> Vec3 {
        self.turn_speed
            .map_or(up, |_| self.rotation * self.head_axis)
    }
}

/// A place for the capsule during a turn.
#[derive(Clone, Copy)]
struct CapsulePose {
    foot: Vec3,
    shape: Capsule,
    /// The body's origin.
    origin: Vec3,
    rotation: UnitQuaternion<f32>,
}

impl CapsulePose {
    fn of(state: &State, foot: Vec3) -> Self {
        Self {
            foot,
            shape: state.shape,
            origin: foot - state.foot_offset,
            rotation: state.attitude.rotation,
        }
    }

    fn apply(&self, mover: &mut Mover, state: &mut State, foot: &mut Vec3) {
        *foot = self.foot;
        state.foot_offset = self.foot - self.origin;
        mover.shape = self.shape;
        state.shape = self.shape;
        state.attitude.rotation = self.rotation;
    }

    /// Radians from upright.
    fn tilt(&self, state: &State) -> f32 {
        let head = self.rotation * state.attitude.head_axis;
        head.cross(&state.up).norm().atan2(head.dot(&state.up))
    }

    /// The turn that would make it upright. From upside down that is a roll, so that what was ahead
    /// stays ahead.
    fn righting(&self, state: &State) -> UnitQuaternion<f32> {
        let ways = [
            state.move_state.velocity.own,
            self.rotation * Vec3::z(),
            self.rotation * Vec3::x(),
        ];
        let ahead = ways
            .into_iter()
            .find_map(|way| horizontal(way, state.up).try_normalize(0.1));
        shortest_turn(
            self.rotation * state.attitude.head_axis,
            state.up,
            ahead.unwrap_or_else(Vec3::x),
        )
    }

    fn middle(&self) -> Vec3 {
        self.foot + self.shape.middle()
    }

    fn turned(&self, turn: UnitQuaternion<f32>, pivot: Vec3, up: Vec3) -> Self {
        let moved = |point: Vec3| pivot + turn * (point - pivot);
        let shape = self.shape.turned(|side| turn * side);
        let (foot, shape) = shape.foot_down(moved(self.foot), up);
        Self {
            foot,
            shape,
            origin: moved(self.origin),
            rotation: UnitQuaternion::new_normalize((turn * self.rotation).into_inner()),
        }
    }
}

/// Stands a body that has just been put somewhere up at once, about its origin, unless that would
/// take it into a solid or through one. False if it has not turned.
pub fn stand_up(mover: &mut Mover, state: &mut State, foot: &mut Vec3) -> bool {
    let (now, world) = (CapsulePose::of(state, *foot), mover.world);
    if state.move_state.is_placed
        || state.attitude.turn_speed.is_none()
        || now.tilt(state) < UPRIGHT
    {
        return false;
    }
    let upright = now.turned(now.righting(state), now.origin, state.up);
    let is_buried = |pose: &CapsulePose| {
        let depth = pose.shape.radius / 4.0;
        world.overlap(pose.shape, pose.foot, -depth).is_some()
    };
    let way = upright.middle() - now.middle();
    let wall = direction(way).and_then(|heading| world.ray(now.middle(), heading, way.norm()));
    let may_stand = is_buried(&now) || !is_buried(&upright) && wall.is_none();
    if may_stand {
        upright.apply(mover, state, foot);
    }
    may_stand
}

/// Turns the body towards upright for `dt` seconds. False if it has not turned.
pub fn turn_over(
    mover: &mut Mover,
    config: &Config,
    state: &mut State,
    foot: &mut Vec3,
    pull: &Pull,
    dt: f32,
) -> bool {
    let Some(speed) = state.attitude.turn_speed.take() else {
        return false;
    };
    let from = CapsulePose::of(state, *foot);
    let tilt = from.tilt(state);
    if tilt < UPRIGHT {
        return false;
    }
    let acceleration = config.turn_over_rate / EASING_TIME;
    let stopping = (2.0 * acceleration * tilt).sqrt();
    let speed = (speed + acceleration * dt)
        .min(config.turn_over_rate)
        .min(stopping);
    let angle = (pull.gradual_change + speed * dt).max(UPRIGHT);
    // A remainder that counts as upright would stay for good.
    let angle = if tilt - angle < UPRIGHT { tilt } else { angle };
    // Turning about the foot keeps the body on the ground, and about the middle needs the least room.
    let is_on_foot = state.move_state.support.is_some() && tilt.cos() > GRADUAL || angle == tilt;

    // In steps short enough that no end gets through a thin wall.
    let steps = (2.0 * angle * from.shape.head().norm() / from.shape.radius)
        .ceil()
        .max(1.0);
    let step = |now: &CapsulePose| {
        let (axis, head) = (
            now.righting(state).axis()?,
            now.rotation * state.attitude.head_axis,
        );
        let pivot = if is_on_foot { now.foot } else { now.middle() };
        DETOURS.into_iter().find_map(|detour| {
            let axis = turn_about(head, detour.to_radians()) * *axis;
            let next = now.turned(turn_about(axis, angle / steps), pivot, state.up);
            if next.tilt(state) >= now.tilt(state) {
                return None;
            }
            with_room(mover, now, next)
        })
    };
    let mut to = from;
    for _ in 0..steps.min(MAX_TURN_STEPS) as usize {
        let Some(next) = step(&to) else { break };
        to = next;
    }
    state.attitude.turn_speed = (to.tilt(state) >= UPRIGHT).then_some(speed);
    to.apply(mover, state, foot);
    to.rotation != from.rotation
}

/// `next`, pushed clear of what it has swung into. `None` if there is no room for that.
fn with_room(mover: &Mover, before: &CapsulePose, mut next: CapsulePose) -> Option<CapsulePose> {
    let (world, margin) = (&mover.world, mover.world.contact_gap() / 2.0);
    let gap = world.overlap(before.shape, before.foot, margin);
    let least = gap.map_or(margin, |(gap, _)| gap - margin / 100.0);
    let push = world.way_out(next.shape, next.foot, least)?;
    next.foot += push;
    next.origin += push;
    (push.norm() < next.shape.radius).then_some(next)
}
