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

use crate::{
    geometry::{horizontal, Capsule, Vec3},
    sim::{Mover, State},
};

/// Radians per second on the ground: quick enough for a gallop onto a hill.
const GROUND_RATE: f32 = 4.0;
/// Radians per second at which it levels out in the air.
const AIR_RATE: f32 = 1.0;
/// Metres that the middle must come down by. Less is rounding, and would never let it rest.
const WORTHWHILE: f32 = 0.002;
/// The shares of an end's way down that are tried in turn.
const SHARES: [f32; 3] = [1.0, 0.4, 0.15];

/// False if the shape is as it was. The body's origin keeps its place relative to the row's middle.
pub fn follow_slope(mover: &mut Mover, state: &mut State, foot: &mut Vec3, dt: f32) -> bool {
    if !state.is_row || state.attitude.turn_speed.is_some() || !mover.shape.leans(mover.up) {
        return false;
    }
    let pitched = match state.move_state.support {
        Some(_) => lie_down(mover, *foot, dt),
        None if state.move_state.is_grounded() => None,
        None => level_out(mover, *foot, dt),
    };
    let Some((new_foot, shape)) = pitched else {
        return false;
    };
    state.foot_offset += mover.shape.middle() - shape.middle();
    *foot = new_foot;
    state.shape = shape;
    mover.shape = shape;
    state.move_state.ground_cache = None;
    true
}

/// The row turned about its middle, so that its far end is `rise` metres over its foot.
fn pitched(mover: &Mover, foot: Vec3, rise: f32) -> (Vec3, Capsule) {
    let spine = mover.at_height(mover.shape.spine, rise);
    let shape = Capsule {
        spine,
        ..mover.shape
    };
    shape.foot_down(foot + mover.shape.middle() - shape.middle(), mover.up)
}

fn is_free(mover: &Mover, (foot, shape): &(Vec3, Capsule)) -> bool {
    mover
        .world
        .overlap(*shape, *foot, mover.gap() / 2.0)
        .is_none()
}

fn level_out(mover: &Mover, foot: Vec3, dt: f32) -> Option<(Vec3, Capsule)> {
    let (rise, length) = (mover.height(mover.shape.spine), mover.shape.spine.norm());
    let next = pitched(mover, foot, (rise - AIR_RATE * dt * length).max(0.0));
    (rise > mover.world.fine(WORTHWHILE) && is_free(mover, &next)).then_some(next)
}

fn lie_down(mover: &Mover, foot: Vec3, dt: f32) -> Option<(Vec3, Capsule)> {
    let (shape, up, world) = (mover.shape, mover.up, &mover.world);
    let (rise, length) = (
        mover.height(shape.spine),
        horizontal(shape.spine, up).norm(),
    );
    let (steepest, worthwhile) = (length * mover.steepest(), world.fine(WORTHWHILE));
    let ends = [(foot, 1.0), (foot + shape.spine, -1.0)];
    ends.into_iter().find_map(|(end, sign)| {
        // An end over a drop has nothing to come down on.
        let reach = steepest + mover.max_step;
        let (room, _) = world.sweep(Capsule::ball(shape.radius), end, -up, reach)?;
        let most = room.min(GROUND_RATE * dt * length);
        let drops = SHARES.map(|share| share * most).into_iter();
        drops
            .take_while(|drop| *drop > 2.0 * worthwhile)
            .find_map(|drop| {
                let rise = (rise + sign * drop).clamp(-steepest, steepest);
                let (foot, shape) = pitched(mover, foot, rise);
                // From this much higher, no part of it starts lower than it was.
                let (fall, _) =
                    world.sweep(shape.lowest(), foot + up * drop / 2.0, -up, 2.0 * drop)?;
                let sinks = fall - drop / 2.0;
                let next = (foot - up * sinks, shape);
                (sinks > worthwhile && is_free(mover, &next)).then_some(next)
            })
    })
}
