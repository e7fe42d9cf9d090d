//! One tick.

use super::{
    influences::{
        attitude,
        gravity::{self, Pull},
        parting::Merged,
        platforms::{self, Frame},
        props,
    },
    modes::{self, ModeList},
    mover::GroundCache,
    shape::pitch,
    BodyKind, BodySize, Command, Config, Modes, Mover, Output, Solid, State, World,
};
use crate::geometry::{horizontal, Vec3, TINY};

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
    let modes = &modes.list();
    let mut tick = Tick::under_gravity(config, command, world, state, output, dt);

    // What the world has done to the character since the last tick.
    tick.stand_up_on_arrival();
    tick.check_solver_error();
    let frame = tick.catch_up_with_frame();
    tick.depenetrate();
    let merged = tick.find_merged_characters();
    let is_apart = |solid: &Solid| !merged.as_ref().is_some_and(|merged| merged.includes(solid));
    if let Some(merged) = &merged {
        tick.part_from(merged, &is_apart);
    }

    // What the character does, with the world held still.
    tick.turn_over();
    let size = tick.pitch_and_crouch(modes);
    tick.make_own_move(modes, &frame, &size);

    // What the world and the character do to each other during the physics step.
    tick.ride_frame(&frame);
    tick.lean_on_props();
    tick.list_contacts();
    tick.decide_on_solver(merged.is_some());
    tick.finish();
}

/// What the steps of one tick share.
struct Tick<'a> {
    config: &'a Config,
    command: &'a Command,
    state: &'a mut State,
    output: &'a mut Output,
    mover: Mover<'a>,
    gravity: Pull,
    /// Where the capsule's foot has got to, before the character's own move.
    foot: Vec3,
    /// The state's `foot_offset` as the tick began.
    first_offset: Vec3,
    dt: f32,
}

impl<'a> Tick<'a> {
    /// Begins by setting up against the gravity where the character is.
    #[inline]
    fn under_gravity(
        config: &'a Config,
        command: &'a Command,
        world: World<'a>,
        state: &'a mut State,
        output: &'a mut Output,
        dt: f32,
    ) -> Self {
        let first_offset = state.foot_offset;
        let gravity = gravity::adopt(config, command, &world, state);
        output.gravity = gravity.unscaled;
        Self {
            mover: Mover::new(config, world, state),
            foot: state.foot_offset - first_offset,
            config,
            command,
            state,
            output,
            gravity,
            first_offset,
            dt,
        }
    }

    /// How far the body's origin has moved in this tick, if its capsule's foot is at `foot`.
    fn body_move(&self, foot: Vec3) -> Vec3 {
        foot - (self.state.foot_offset - self.first_offset)
    }

    fn stand_up_on_arrival(&mut self) {
        self.output.has_turned = attitude::stand_up(&mut self.mover, self.state, &mut self.foot);
    }

    /// Sweeps the way that the solver pushed the body, in case it was pushed into the level.
    fn check_solver_error(&mut self) {
        let error = self.state.solver_error.take();
        if let Some(error) = error.filter(|error| error.norm() > self.mover.gap()) {
            let in_level = self.mover.in_world(self.mover.world.level());
            self.foot = in_level.slide(self.foot - error, error, &[]).foot;
        }
    }

    fn catch_up_with_frame(&mut self) -> Frame {
        let frame = platforms::catch_up(
            &self.mover,
            self.config,
            self.state,
            &mut self.foot,
            self.gravity.strength,
            self.dt,
        );
        self.output.crushed_by = frame.crushed_by;
        frame
    }

    fn depenetrate(&mut self) {
        let output = &mut *self.output;
        let trap = self.mover.depenetrate(&mut self.foot, &mut output.contacts);
        output.crushed_by = trap.or(output.crushed_by);
    }

    fn find_merged_characters(&self) -> Option<Merged> {
        if !self.output.contacts.has_character() {
            return None;
        }
        Some(Merged::find(&self.mover, self.foot)).filter(|merged| !merged.is_empty())
    }

    /// The `merged` characters block nothing for the rest of the tick.
    fn part_from(&mut self, merged: &Merged, is_apart: &'a dyn Fn(&Solid) -> bool) {
        let is_supported = self.state.move_state.support.is_some();
        self.foot = merged.part(&self.mover, self.foot, is_supported, self.dt);
        self.mover.world = self.mover.world.only(is_apart);
    }

    fn turn_over(&mut self) {
        self.output.has_turned |= attitude::turn_over(
            &mut self.mover,
            self.config,
            self.state,
            &mut self.foot,
            &self.gravity,
            self.dt,
        );
    }

    /// Gives the capsule its shape for this tick, and decides whether all the corrections so far are
    /// made at once.
    fn pitch_and_crouch(&mut self, modes: &ModeList) -> BodySize {
        let unpitched = self.body_move(self.foot);
        let has_pitched = pitch::follow_slope(&mut self.mover, self.state, &mut self.foot, self.dt);
        let wants_to_crouch = self.command.crouch && modes.can_crouch(self.state);
        let size = self.state.body_size(self.config);
        let has_crouched =
            self.state
                .update_crouch(&self.mover, &size, wants_to_crouch, self.foot, self.dt);
        self.mover.shape = self.state.shape;
        self.output.is_resized = has_crouched || has_pitched;

        let correction = self.body_move(self.foot);
        if self.output.has_turned || has_pitched || correction.norm() > WARP_DISTANCE {
            self.output.warp = correction;
        }
        self.output.move_result.pitched_up = self.mover.height(correction - unpitched);
        size
    }

    fn make_own_move(&mut self, modes: &ModeList, frame: &Frame, size: &BodySize) {
        let input = modes::Input {
            config: self.config,
            command: self.command,

            gravity: self.gravity.strength,
            frame,
            size,
            tick_length: self.dt,
        };
        let result = &mut self.output.move_result;
        result.foot = self.foot;
        modes.make_own_move(&self.mover, input, self.state, result);

        let (end, move_state) = (result.foot, &mut self.state.move_state);
        move_state.ground_cache = move_state
            .support
            .map(|_| GroundCache::new(&self.mover, end));
        self.output.own_move = self.body_move(end) - self.output.warp;
    }

    fn ride_frame(&mut self, frame: &Frame) {
        let output = &mut *self.output;
        platforms::carry(&self.mover, self.config, self.state, frame, output, self.dt);
        output.is_carried_at_once &= output.carry.norm() > WARP_DISTANCE;
    }

    fn lean_on_props(&mut self) {
        props::lean_on(
            &self.mover,
            self.config,
            self.state,
            self.output,
            self.gravity.strength,
            self.dt,
        );
    }

    /// The floor ends up first, and then what the character has run into.
    fn list_contacts(&mut self) {
        let floor = self.state.move_state.support.map(|support| support.hit);
        for hit in self.output.move_result.obstacles.iter().chain(&floor) {
            self.output.contacts.add_first(*hit);
        }
    }

    fn decide_on_solver(&mut self, is_merged: bool) {
        let (mover, foot) = (&self.mover, self.output.move_result.foot);
        let is_loose = |solid: &Solid| solid.kind != BodyKind::Level;
        let would_catch_on_seams = || {
            mover.gap() < SOLVER_RANGE && !mover.world.any_near(mover.shape, foot, 0.0, is_loose)
        };
        self.output.bypass_solver =
            self.output.crushed_by.is_some() || is_merged || would_catch_on_seams();
    }

    /// Moves the state's position, and keeps what is too small for it to hold.
    fn finish(self) {
        let (state, output) = (self.state, &*self.output);
        let mut motion = output.warp + output.own_move + output.carry;
        if motion.norm() > TINY {
            motion += match state.move_state.support {
                // The probe has already made up for any height that was lost.
                Some(_) => horizontal(state.remainder, state.up),
                None => state.remainder,
            };
            let before = state.position;
            state.position += motion;
            state.remainder = motion - (state.position - before);
        }
    }
}
