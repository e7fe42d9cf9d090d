//! Follows gravity. Up changes at once, and the body turns over after it as far as there is room.

use super::{Command, Config, State, Walker, World};
use crate::geometry::{direction, finite_within, level, shortest_turn, turn_about, Capsule, Vec3};
use fyrox::core::algebra::UnitQuaternion;
use serde::{Deserialize, Serialize};

/// Metres per second squared. Stronger gravity is a mistake.
pub const GRAVITY_LIMIT: f32 = 1.0e5;
/// The cosine of 30°. Up changes by less in a tick on the way round a planet, and the character's
/// motion then turns with it. A larger change is a new gravity, which leaves the motion as it is.
const GRADUAL: f32 = 0.866;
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
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attitude {
    /// The body's rotation in the world.
    pub rotation: UnitQuaternion<f32>,
    /// The way from the feet to the head, in the body's space.
    pub head_axis: Vec3,
    /// Radians per second, while the body has yet to follow gravity. At other times a tilt that
    /// game code gives it is left alone.
    pub turn_speed: Option<f32>,
}

impl Attitude {
    pub fn own_up(&self, up: Vec3) -> Vec3 {
        self.turn_speed
            .map_or(up, |_| self.rotation * self.head_axis)
    }
}

/// This tick's gravity.
pub struct Pull {
    pub unscaled: Vec3,
    /// Downward acceleration, in m/s².
    pub strength: f32,
    /// Radians by which up has changed, if that was gradual.
    gradual_change: f32,
}

/// Finds the gravity where the character is, and makes its up the character's. Where there is
/// none, up stays as it was.
pub fn adopt(config: &Config, command: &Command, world: &World, state: &mut State) -> Pull {
    let middle = world.origin + state.shape.spine / 2.0;
    let unscaled = command
        .gravity
        .unwrap_or_else(|| world.source.gravity(middle));
    let unscaled = finite_within(unscaled, GRAVITY_LIMIT);
    let (before, up) = (state.up, direction(-unscaled).unwrap_or(state.up));
    let scale = command.gravity.map_or(config.gravity_scale, |_| 1.0);
    let mut pull = Pull {
        unscaled,
        strength: -unscaled.dot(&up) * scale,
        gradual_change: 0.0,
    };
    if up == before {
        return pull;
    }
    let (velocity, travel) = (state.travel.velocity, &mut state.travel);
    if up.dot(&before) > GRADUAL {
        let turn = shortest_turn(before, up, Vec3::x());
        pull.gradual_change = (up - before).norm();
        travel.velocity.own = level(turn * velocity.own, up);
        travel.velocity.thrown = level(turn * velocity.thrown, up);
    } else {
        let rest = velocity.thrown + before * velocity.vertical;
        travel.velocity.own = level(velocity.own, up);
        travel.velocity.thrown = level(rest, up);
        let is_airborne = travel.support.is_none();
        travel.velocity.vertical = (velocity.own + rest).dot(&up) * f32::from(is_airborne);
        (travel.may_cut_jump, travel.blocked_by, travel.steep) = (false, None, None);
    }
    travel.foothold = None;
    state.up = up;
    state.attitude.turn_speed.get_or_insert(0.0);
    (state.foot_offset, state.shape) = state.shape.foot_down(state.foot_offset, up);
    pull
}

/// A place for the capsule during a turn.
#[derive(Clone, Copy)]
struct Placing {
    foot: Vec3,
    shape: Capsule,
    /// The body's origin.
    origin: Vec3,
    rotation: UnitQuaternion<f32>,
}

impl Placing {
    fn middle(&self) -> Vec3 {
        self.foot + self.shape.spine / 2.0
    }

    fn turned(&self, turn: UnitQuaternion<f32>, pivot: Vec3, up: Vec3) -> Self {
        let moved = |point: Vec3| pivot + turn * (point - pivot);
        let spine = turn * self.shape.spine;
        let (foot, shape) = Capsule {
            spine,
            ..self.shape
        }
        .foot_down(moved(self.foot), up);
        Self {
            foot,
            shape,
            origin: moved(self.origin),
            rotation: UnitQuaternion::new_normalize((turn * self.rotation).into_inner()),
        }
    }
}

/// Turns the body towards upright. False if it has not turned.
pub fn turn_over(
    walker: &mut Walker,
    config: &Config,
    state: &mut State,
    foot: &mut Vec3,
    pull: &Pull,
    dt: f32,
) -> bool {
    let (attitude, up) = (&mut state.attitude, state.up);
    let Some(speed) = attitude.turn_speed else {
        return false;
    };
    let tilt = |placing: &Placing| {
        let head = placing.rotation * attitude.head_axis;
        head.cross(&up).norm().atan2(head.dot(&up))
    };
    let from = Placing {
        foot: *foot,
        shape: state.shape,
        origin: *foot - state.foot_offset,
        rotation: attitude.rotation,
    };
    if tilt(&from) < UPRIGHT {
        attitude.turn_speed = None;
        return false;
    }
    // A roll, so that what was ahead stays ahead.
    let ahead = [
        state.travel.velocity.own,
        from.rotation * Vec3::z(),
        from.rotation * Vec3::x(),
    ];
    let ahead = ahead
        .into_iter()
        .find_map(|way| level(way, up).try_normalize(0.1));
    let righting = |placing: &Placing| {
        shortest_turn(
            placing.rotation * attitude.head_axis,
            up,
            ahead.unwrap_or_else(Vec3::x),
        )
    };

    let acceleration = config.turn_over_rate / EASING_TIME;
    let stopping = (2.0 * acceleration * tilt(&from)).sqrt();
    let speed = (speed + acceleration * dt)
        .min(config.turn_over_rate)
        .min(stopping);
    let angle = (pull.gradual_change + speed * dt).max(UPRIGHT);
    // About the foot it stays on the ground, and about the middle it needs the least room.
    let is_on_foot =
        state.travel.support.is_some() && tilt(&from).cos() > GRADUAL || tilt(&from) <= angle;
    let at_once = from.turned(righting(&from), from.origin, up);
    let mut to = from;
    if !state.travel.is_placed && may_start_as(&walker.world, &from, &at_once) {
        to = with_room(walker, &from, at_once).unwrap_or(at_once);
    } else {
        // In steps short enough that no end gets through a thin wall.
        let steps = (2.0 * angle * from.shape.spine.norm() / from.shape.radius)
            .ceil()
            .max(1.0);
        for _ in 0..steps.min(MAX_TURN_STEPS) as usize {
            let Some(axis) = righting(&to).axis() else {
                break;
            };
            let head = to.rotation * attitude.head_axis;
            let pivot = if is_on_foot { to.foot } else { to.middle() };
            let next = DETOURS.into_iter().find_map(|detour| {
                let axis = turn_about(head, detour.to_radians()) * *axis;
                let next = to.turned(turn_about(axis, tilt(&to).min(angle / steps)), pivot, up);
                (tilt(&next) < tilt(&to)).then(|| with_room(walker, &to, next))?
            });
            let Some(next) = next else { break };
            to = next;
        }
    }
    attitude.turn_speed = (tilt(&to) >= UPRIGHT).then_some(speed);
    attitude.rotation = to.rotation;
    (*foot, state.foot_offset) = (to.foot, to.foot - to.origin);
    (walker.shape, state.shape) = (to.shape, to.shape);
    to.rotation != from.rotation
}

/// Whether a body that has just been put somewhere can be stood up at once, about its origin.
fn may_start_as(world: &World, now: &Placing, upright: &Placing) -> bool {
    let is_buried = |placing: &Placing| {
        let depth = placing.shape.radius / 4.0;
        world.overlap(placing.shape, placing.foot, -depth).is_some()
    };
    let way = upright.middle() - now.middle();
    let wall = direction(way).and_then(|heading| world.ray(now.middle(), heading, way.norm()));
    is_buried(now) || !is_buried(upright) && wall.is_none()
}

/// `next`, pushed clear of what it has swung into. `None` if there is no room for that.
fn with_room(walker: &Walker, before: &Placing, mut next: Placing) -> Option<Placing> {
    let (world, margin) = (&walker.world, walker.world.contact_gap() / 2.0);
    let gap = world.overlap(before.shape, before.foot, margin);
    let least = gap.map_or(margin, |(gap, _)| gap - margin / 100.0);
    let push = world.way_out(next.shape, next.foot, least)?;
    next.foot += push;
    next.origin += push;
    (push.norm() < next.shape.radius).then_some(next)
}
