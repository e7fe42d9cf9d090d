//! The character's own move in one tick: what game code has done to it, and then short steps.

use super::{registry::Next, Input, ModeContext, ModeList, Running};
use crate::{
    geometry::{horizontal, Vec3},
    sim::{
        influences::attachment::HOLD_COOLDOWN, mover::Velocity, Command, Config, ModeChange,
        MoveResult, Mover, State,
    },
};

/// Seconds. A longer tick is taken in several steps, so that its length changes nothing.
const LONGEST_STEP: f32 = 1.0 / 59.0;
/// Bounds the work after a freeze; steps then grow longer, and are still swept.
const MAX_STEPS: f32 = 64.0;
/// Metres per second upwards at which a shove lifts the character off the ground.
const LIFT_OFF_SPEED: f32 = 0.5;
/// Metres per second from which a shove knocks the hands off what they hold.
const DISLODGING_SPEED: f32 = 0.5;
/// The share of its speed that a character must make along a wall to face along it.
const SLIDING_ALONG: f32 = 0.3;

impl ModeList<'_> {
    /// Goes on from the foot of `result`.
    pub(in crate::sim) fn make_own_move(
        &self,
        mover: &Mover,
        input: Input,
        state: &mut State,
        result: &mut MoveResult,
    ) {
        let dt = input.tick_length;
        let mut character = ModeContext::new(
            mover,
            input,
            &mut state.move_state,
            result,
            state.foot_offset,
        );
        character.read_input(state.crouch.is_crouching);
        character.reported_mode = state.mode.as_ref().and_then(|mode| self.name_of(mode));
        character.find_ground();
        character.find_handhold();
        character.take_impulses(dt);
        character.remember_input(dt);
        character.scale_wish(self.speed_factor(&character));

        let mut mode = self.obey_command(state.mode, &mut character);
        let steps = character.steps_in(dt);
        for _ in 0..steps as usize {
            character.begin_step(dt / steps);
            self.take_step(&mut mode, &mut character);
        }

        character.store_handhold();
        let (facing, height) = (character.facing, character.wanted_height);
        if let Some(height) = height {
            state.lock_height(input.size, height);
        }
        result.mode_fault = mode.as_ref().err().copied();
        state.mode = mode.unwrap_or(None);
        match (&mut result.cue, &state.mode) {
            (Some(cue), Some(mode)) => cue.mode = mode.id,
            (cue, _) => *cue = None,
        }
        let avoidance = &mut state.move_state.avoidance;
        avoidance.note(mover, result, result.wanted_velocity, dt);
        result.heading = facing.unwrap_or_else(|| heading(&input, state, result));
    }

    /// The mode that the tick begins in.
    fn obey_command(&self, before: Option<Running>, character: &mut ModeContext) -> Next {
        let mode = match character.command.mode {
            None => return Ok(before),
            Some(ModeChange::Enter(id)) => self.enter(id, character),
            Some(ModeChange::Leave) => Ok(None),
        };
        character.let_go(HOLD_COOLDOWN);
        character.report_mode(None);
        mode
    }

    /// Gives the step to the running mode, or to one that wants to start, or else to the ground and
    /// the air. After a fault no mode starts for the rest of the tick.
    fn take_step(&self, mode: &mut Next, character: &mut ModeContext) {
        if matches!(mode, Ok(None)) && !self.is_empty() {
            *mode = self.starting(character);
        }
        if let Ok(Some(running)) = mode {
            *mode = self.step(*running, character);
        }
        let is_in_mode = matches!(mode, Ok(Some(_)));
        if !is_in_mode {
            character.report_mode(None);
            character.let_go(HOLD_COOLDOWN);
        }
        if is_in_mode || character.time_left == 0.0 {
            character.end_mode_step();
        } else {
            character.walk_or_fall();
        }
    }

    /// Whether a mode would start in a tick of `dt` seconds, for a character at rest.
    pub fn would_start(
        &self,
        mover: &Mover,
        config: &Config,
        command: &Command,
        state: &State,
        gravity: Vec3,
        dt: f32,
    ) -> bool {
        let scale = command.gravity.map_or(config.gravity_scale, |_| 1.0);
        let input = Input {
            config,
            command,

            gravity: -mover.height(gravity) * scale,
            frame: &Default::default(),
            size: &state.body_size(config),
            tick_length: dt,
        };
        let (mut move_state, mut result) = (state.move_state, MoveResult::default());
        let mut character = ModeContext::new(
            mover,
            input,
            &mut move_state,
            &mut result,
            state.foot_offset,
        );
        character.read_input(state.crouch.is_crouching);
        character.begin_step(dt.min(LONGEST_STEP));
        !matches!(self.starting(&character), Ok(None))
    }
}

/// The way that the character is asked to go, or the way along the wall that turns it.
fn heading(input: &Input, state: &State, result: &MoveResult) -> Vec3 {
    let wanted = result.wanted_velocity;
    let is_turned = !result.obstacles.is_empty()
        && input.command.root_motion.is_none()
        && state.move_state.support.is_some()
        && result.velocity.dot(&wanted) > SLIDING_ALONG.powi(2) * wanted.norm_squared();
    if is_turned {
        result.velocity
    } else {
        wanted
    }
}

impl ModeContext<'_> {
    /// Enough steps for each to be short, and for the foot to meet every stair.
    fn steps_in(&self, dt: f32) -> f32 {
        let speed = horizontal(self.velocity(), self.up()).norm();
        let distance = speed.max(self.wish.velocity.norm()) * dt;
        let by_distance = distance / (self.radius() / 2.0);
        (dt / LONGEST_STEP).max(by_distance).ceil().min(MAX_STEPS)
    }

    /// A jump or a landing splits the step between the ground and the air.
    fn walk_or_fall(&mut self) {
        if self.step_on_ground() {
            return;
        }
        let has_landed = self.step_in_air();
        if has_landed {
            self.step_on_ground();
        }
    }

    fn find_ground(&mut self) {
        let (mover, foot) = (self.mover, self.move_result.foot);
        if !std::mem::replace(&mut self.move_state.is_placed, true) {
            return self.arrive();
        }
        let Some(last) = self.move_state.support else {
            return;
        };
        let cache = self.move_state.ground_cache;
        let cache = cache.filter(|_| self.frame.is_still());
        let known = cache.and_then(|cache| cache.support_at(mover, last, foot));
        match known.or_else(|| mover.probe_within(foot, mover.snap(self.config))) {
            Some(support) => self.move_state.support = Some(support),
            None => self.lose_ground(),
        }
    }

    /// Takes over a body that has just been put somewhere, at the velocity that it came with.
    fn arrive(&mut self) {
        let (mover, config) = (self.mover, self.config);
        let arrival = std::mem::take(&mut self.move_state.arrival);
        // A body that was spawned on the run goes on running; only what is faster was a throw.
        let fastest = match arrival.waited > 0.0 {
            true => config.sprint_speed.max(config.move_speed),
            false => f32::MAX,
        };
        let own = horizontal(arrival.velocity, mover.up).cap_magnitude(fastest);
        let is_rising = arrival.waited == 0.0 && self.lifts_off(arrival.velocity);
        let below = mover.probe_within(self.move_result.foot, config.ground_reach);
        self.move_state.support = below.filter(|_| !is_rising);
        self.move_state.velocity.own = own;
        if self.move_state.support.is_some() {
            self.move_state.velocity.inherited = Vec3::zeros();
        }
        self.shove(arrival.velocity - own);
    }

    /// Acts on a lift's throw, a launch, a knockback and a press of the jump button.
    fn take_impulses(&mut self, dt: f32) {
        let (up, command) = (self.mover.up, self.command);
        if let Some(rise) = self.frame.throw {
            self.take_off();
            let velocity = &mut self.move_state.velocity;
            velocity.inherited = horizontal(velocity.inherited, up);
            velocity.vertical = rise;
        }
        let is_struck = command.knockback.norm() > DISLODGING_SPEED * self.mover.unit;
        if self.handhold.is_some() && (is_struck || command.launch.is_some()) {
            // The hands were doing the climbing, so none of that speed is left.
            self.set_velocity(Vec3::zeros());
            self.let_go(HOLD_COOLDOWN);
        }
        if let Some(velocity) = command.launch {
            self.move_state.velocity = Velocity::default();
            self.shove(velocity);
            self.move_state.velocity.inherited = Vec3::zeros();
        }
        let lift = self.mover.height(command.knockback);
        if command.is_forced && self.move_state.support.is_some() && lift > self.gravity * dt {
            self.take_off();
        }
        self.shove(command.knockback);
        if command.jump_pressed {
            self.move_state.jump.press();
        }
    }

    /// Keeps up what modes ask about the recent past.
    fn remember_input(&mut self, dt: f32) {
        let move_state = &mut *self.move_state;
        move_state.hold_cooldown = (move_state.hold_cooldown - dt).max(0.0);
        if move_state.support.is_none() && self.wish.velocity != Vec3::zeros() {
            move_state.air_heading = self.wish.velocity;
        }
    }

    fn lifts_off(&self, velocity: Vec3) -> bool {
        self.mover.height(velocity) >= LIFT_OFF_SPEED * self.mover.unit
    }

    /// Adds a velocity from outside.
    fn shove(&mut self, velocity: Vec3) {
        if self.lifts_off(velocity) {
            self.take_off();
        }
        self.move_state.velocity.knockback += horizontal(velocity, self.mover.up);
        if self.move_state.support.is_none() {
            self.move_state.velocity.vertical += self.mover.height(velocity);
        }
    }
}
