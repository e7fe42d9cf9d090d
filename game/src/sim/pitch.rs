//! Lays an animal's row of capsules along the ground, as a plank would lie.
//!
//! ```text
//!      o===========o           ,o
//!      |          /        ,=='/      The end that is further from the contact
//!      v    ____/      o=='__/        is let down, if that lowers the middle.
//!   _______/          ____/
//! ```
//!
//! A plank lies on the edges of stairs without bumping over each, and stays level on a ledge.

use super::{State, Walker};
use crate::geometry::{level, Capsule, Vec3};

/// Radians per second on the ground: quick enough for a gallop onto a hill.
const GROUND_RATE: f32 = 4.0;
/// Radians per second at which it levels out in the air.
const AIR_RATE: f32 = 1.0;
/// Metres that the middle must come down by. Less is rounding, and would never let it rest.
const WORTHWHILE: f32 = 0.002;
/// The shares of an end's way down that are tried in turn.
const SHARES: [f32; 3] = [1.0, 0.4, 0.15];

/// False if the shape is as it was. The body's origin keeps its place relative to the row's middle.
pub fn follow_slope(walker: &mut Walker, state: &mut State, foot: &mut Vec3, dt: f32) -> bool {
    if !state.is_row || state.attitude.turn_speed.is_some() || !walker.shape.leans(walker.up) {
        return false;
    }
    let pitched = match state.travel.support {
        Some(_) => lie_down(walker, *foot, dt),
        None if state.travel.is_grounded() => None,
        None => level_out(walker, *foot, dt),
    };
    let Some((new_foot, shape)) = pitched else {
        return false;
    };
    state.foot_offset += walker.shape.middle() - shape.middle();
    (*foot, state.shape, walker.shape) = (new_foot, shape, shape);
    state.travel.foothold = None;
    true
}

/// The row turned about its middle, so that its far end is `rise` metres over its foot.
fn pitched(walker: &Walker, foot: Vec3, rise: f32) -> (Vec3, Capsule) {
    let spine = walker.at_height(walker.shape.spine, rise);
    let shape = Capsule {
        spine,
        ..walker.shape
    };
    shape.foot_down(foot + walker.shape.middle() - shape.middle(), walker.up)
}

fn is_free(walker: &Walker, (foot, shape): &(Vec3, Capsule)) -> bool {
    walker
        .world
        .overlap(*shape, *foot, walker.gap() / 2.0)
        .is_none()
}

fn level_out(walker: &Walker, foot: Vec3, dt: f32) -> Option<(Vec3, Capsule)> {
    let (rise, length) = (walker.height(walker.shape.spine), walker.shape.spine.norm());
    let next = pitched(walker, foot, (rise - AIR_RATE * dt * length).max(0.0));
    (rise > walker.world.fine(WORTHWHILE) && is_free(walker, &next)).then_some(next)
}

fn lie_down(walker: &Walker, foot: Vec3, dt: f32) -> Option<(Vec3, Capsule)> {
    let (shape, up, world) = (walker.shape, walker.up, &walker.world);
    let (rise, length) = (walker.height(shape.spine), level(shape.spine, up).norm());
    let (steepest, worthwhile) = (length * walker.steepest(), world.fine(WORTHWHILE));
    let ends = [(foot, 1.0), (foot + shape.spine, -1.0)];
    ends.into_iter().find_map(|(end, sign)| {
        // An end over a drop has nothing to come down on.
        let reach = steepest + walker.max_step;
        let (room, _) = world.sweep(Capsule::ball(shape.radius), end, -up, reach)?;
        let most = room.min(GROUND_RATE * dt * length);
        let drops = SHARES.map(|share| share * most).into_iter();
        drops
            .take_while(|drop| *drop > 2.0 * worthwhile)
            .find_map(|drop| {
                let rise = (rise + sign * drop).clamp(-steepest, steepest);
                let (foot, shape) = pitched(walker, foot, rise);
                // From this much higher, no part of it starts lower than it was.
                let (fall, _) =
                    world.sweep(shape.lowest(), foot + up * drop / 2.0, -up, 2.0 * drop)?;
                let sinks = fall - drop / 2.0;
                let next = (foot - up * sinks, shape);
                (sinks > worthwhile && is_free(walker, &next)).then_some(next)
            })
    })
}
