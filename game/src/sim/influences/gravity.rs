//! Follows gravity. Up changes at once, and the body turns over after it in its own time.

use crate::{
    geometry::{direction, finite_within, horizontal, shortest_turn, Vec3},
    sim::{Command, Config, State, World},
};

/// Metres per second squared. Stronger gravity is a mistake.
pub const GRAVITY_LIMIT: f32 = 1.0e5;
/// The cosine of 30°. Up changes by less in a tick on the way round a planet, and the character's
/// motion then turns with it. A larger change is a new gravity, which leaves the motion as it is.
pub const GRADUAL: f32 = 0.866;

/// This tick's gravity.
pub struct Pull {
    /// Before the body's gravity scale, in m/s².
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
    let (velocity, move_state) = (state.move_state.velocity, &mut state.move_state);
    if up.dot(&before) > GRADUAL {
        let turn = shortest_turn(before, up, Vec3::x());
        pull.gradual_change = (up - before).norm();
        move_state.velocity.own = horizontal(turn * velocity.own, up);
        move_state.velocity.knockback = horizontal(turn * velocity.knockback, up);
    } else {
        let rest = velocity.knockback + before * velocity.vertical;
        move_state.velocity.own = horizontal(velocity.own, up);
        move_state.velocity.knockback = horizontal(rest, up);
        move_state.velocity.vertical = match move_state.support {
            Some(_) => 0.0,
            None => (velocity.own + rest).dot(&up),
        };
        move_state.may_cut_jump = false;
        move_state.blocked_by = None;
        move_state.steep = None;
    }
    move_state.ground_cache = None;
    state.up = up;
    state.attitude.aim_at(up);
    (state.foot_offset, state.shape) = state.shape.foot_down(state.foot_offset, up);
    pull
}
