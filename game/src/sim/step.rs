//! One tick.

use super::{
    attitude, gravity,
    influences::{parting::Merged, platforms, props},
    modes,
    mover::GroundCache,
    pitch, BodyKind, Command, Config, Modes, Mover, Output, Solid, State, World,
};
use crate::geometry::Vec3;

/// Metres. A larger correction moves the body at once: as a velocity it would knock props away.
const WARP_DISTANCE: f32 = 0.01;
/// Metres. With a contact gap less than this, as a small character has, the solver takes the
/// capsule to be touching the level, and catches it on seams and edges.
const SOLVER_RANGE: f32 = 0.005;

/// Advances `state` by `dt` seconds. The world's origin must be at the capsule's foot.
/// `output` must be new. It is filled in place, since copying it showed in a crowd's cost.
#[inline]
pub fn simulate(
    config: &Config,
    modes: &Modes,
    command: &Command,
    world: World,
    state: &mut State,
    output: &mut Output,
    dt: f32,
) {
    let first_offset = state.foot_offset;
    let body_move = |state: &State, foot: Vec3| foot - (state.foot_offset - first_offset);

    // Before the character's own move: what the world has done to it since the last tick.
    let pull = gravity::adopt(config, command, &world, state);
    let mut mover = Mover::new(config, world, state);
    let mut foot = state.foot_offset - first_offset;
    output.has_turned = attitude::stand_up(&mut mover, state, &mut foot);
    if let Some(solver_error) = state
        .solver_error
        .take()
        .filter(|s| s.norm() > world.contact_gap())
    {
        foot = mover
            .in_world(world.level())
            .slide(foot - solver_error, solver_error, &[])
            .foot;
    }
    let frame = platforms::catch_up(&mover, config, state, &mut foot, pull.strength, dt);
    output.crushed_by = mover
        .depenetrate(&mut foot, &mut output.contacts)
        .or(frame.crushed_by);
    let merged = (output.contacts.has_character())
        .then(|| Merged::find(&mover, foot))
        .filter(|merged| !merged.is_empty());
    let is_apart = |solid: &Solid| merged.as_ref().is_none_or(|merged| !merged.includes(solid));
    if let Some(merged) = &merged {
        foot = merged.part(&mover, foot, state.travel.support.is_some(), dt);
        mover = mover.in_world(world.only(&is_apart));
    }
    output.has_turned |= attitude::turn_over(&mut mover, config, state, &mut foot, &pull, dt);
    let unpitched = body_move(state, foot);
    let has_pitched = pitch::follow_slope(&mut mover, state, &mut foot, dt);
    let crouches = command.crouch && modes.can_crouch(state);
    let build = state.build(config);
    output.is_resized =
        state.update_crouch(&mover, (config, &build), crouches, foot, dt) || has_pitched;
    mover.shape = state.shape;
    let start = body_move(state, foot);
    if output.has_turned || has_pitched || start.norm() > WARP_DISTANCE {
        output.warp = start;
    }
    output.path.pitched_up = mover.height(start - unpitched);

    // Its own move, with the world held still.
    let wish = command.wish(config, state.crouch.is_crouching, state.up);
    let input = modes::Input {
        config,
        command,
        wish,
        gravity: pull.strength,
        frame: &frame,
        build: &build,
        moves: &modes.moves,
    };
    output.path.foot = foot;
    modes.travel(&mover, input, state, &mut output.path, dt);
    let (path, travel) = (&output.path, &mut state.travel);
    travel.ground_cache = travel.support.map(|_| GroundCache::new(&mover, path.foot));
    output.own_move = body_move(state, path.foot) - output.warp;
    (output.gravity, output.wanted_velocity) = (pull.unscaled, wish.velocity);

    // What the world does to it during the physics step, and it to the world.
    platforms::carry(&mover, config, state, &frame, output, dt);
    props::lean_on(&mover, config, state, output, pull.strength, dt);
    let stood_on = state.travel.support.map(|support| support.hit);
    for hit in output.path.obstacles.iter().chain(&stood_on) {
        output.contacts.add_first(*hit);
    }
    output.is_carried_at_once &= output.carry.norm() > WARP_DISTANCE;
    let is_loose = |solid: &Solid| solid.kind != BodyKind::Level;
    output.bypass_solver = output.crushed_by.is_some()
        || merged.is_some()
        || mover.gap() < SOLVER_RANGE
            && !world.any_near(mover.shape, output.path.foot, 0.0, is_loose);
    state.advance(output.warp + output.own_move + output.carry);
}
