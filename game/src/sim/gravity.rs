//! Follows gravity. Up changes at once, and the body turns over after it in its own time.

use super::{Command, Config, State, World};
use crate::geometry::{direction, finite_within, level, shortest_turn, Vec3};

/// Metres per second squared. Stronger gravity is a mistake.
pub const GRAVITY_LIMIT: f32 = 1.0e5;
/// The cosine of 30°. Up changes by less in a tick on the way round a planet, and the character's
/// motion then turns with it. A larger change is a new gravity, which leaves the motion as it is.
pub const GRADUAL: f32 = 0.866;

/// This tick's gravity.
pub struct Pull {
    pub unscaled: Vec3,
    /// Downward acceleration, in m/s².
    pub strength: f32,
    /// Radians by which up has changed, if that was gradual.
    pub gradual_change: f32,
}

/// Finds the gravity where the character is, and makes its up the character's. Where there is
/// none, up stays as it was.
pub fn adopt(config: &Config, command: &Command, world: &World, state: &mut State) -> Pull {
    let middle = world.origin + state.shape.middle();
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
        travel.velocity.knockback = level(turn * velocity.knockback, up);
    } else {
        let rest = velocity.knockback + before * velocity.vertical;
        travel.velocity.own = level(velocity.own, up);
        travel.velocity.knockback = level(rest, up);
        let is_airborne = travel.support.is_none();
        travel.velocity.vertical = (velocity.own + rest).dot(&up) * f32::from(is_airborne);
        (travel.may_cut_jump, travel.blocked_by, travel.steep) = (false, None, None);
    }
    travel.ground_cache = None;
    state.up = up;
    state.attitude.aim_at(up);
    (state.foot_offset, state.shape) = state.shape.foot_down(state.foot_offset, up);
    pull
}
