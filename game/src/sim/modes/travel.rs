//! The character's own move in one tick: what game code has done to it, and then short steps.

use super::{air::Air, ground::Ground, Input, Mode, ModeContext, ModeFlow, Modes};
use crate::{
    geometry::{level, Vec3},
    sim::{mover::Velocity, Command, Config, ModeChange, MoveResult, Mover, State},
};

/// Seconds. A longer tick is taken in several steps, so that it changes nothing.
const LONGEST_STEP: f32 = 1.0 / 59.0;
/// Bounds the work after a freeze; steps then grow longer, and are still swept.
const MAX_STEPS: f32 = 64.0;
/// Metres per second upwards at which a shove lifts the character off the ground.
const LIFT_OFF_SPEED: f32 = 0.5;
/// Metres per second from which a shove knocks the hands off what they hold.
const DISLODGING_SPEED: f32 = 0.5;
/// The share of its speed that a character must make along a wall to face along it.
const SLIDING_ALONG: f32 = 0.3;

impl Modes {
    /// Goes on from the foot of `path`.
    pub(in crate::sim) fn travel(
        &self,
        mover: &Mover,
        input: Input,
        state: &mut State,
        path: &mut MoveResult,
        dt: f32,
    ) {
        let (up, wanted) = (mover.up, input.wish.velocity);
        let mut character =
            ModeContext::new(mover, input, &mut state.travel, path, state.foot_offset);
        character.find_ground();
        character.travel.find_grip(mover, character.path.foot);
        character.take_impulses(dt);
        if self.moves.is_enabled {
            character.ready_moves(dt);
        }
        let mut mode = match input.command.mode {
            Some(ModeChange::Enter(id)) => self.enter(id, &character),
            Some(ModeChange::Leave) => Ok(None),
            None => Ok(state.mode),
        };
        if input.command.mode.is_some() {
            character.travel.let_go();
        }
        let mut reported = state.mode;

        // Short enough for the foot to meet every stair.
        let velocity = character.velocity_in_frame().total(up);
        let speed = level(velocity, up)
            .norm()
            .max(character.wish.velocity.norm());
        let by_distance = speed * dt / (mover.shape.radius / 2.0);
        let steps = (dt / LONGEST_STEP).max(by_distance).ceil().min(MAX_STEPS);
        for _ in 0..steps as usize {
            character.begin_step(dt / steps);
            mode = mode.and_then(|running| self.step(running, &mut character));
            let now = mode.unwrap_or(None);
            self.note_change(std::mem::replace(&mut reported, now), now, character.path);
            if now.is_none() && character.travel.grip.is_some() {
                character.travel.let_go();
            }
            if now.is_some() || character.time_left == 0.0 {
                character.end_custom_step();
            } else if Ground.step(&mut character, &mut ()) == ModeFlow::End
                && Air.step(&mut character, &mut ()) == ModeFlow::End
            {
                // It has landed, and walks for the rest of the step.
                Ground.step(&mut character, &mut ());
            }
        }
        let (facing, held_height) = (character.facing, character.held_height);
        if let Some(grip) = &mut state.travel.grip {
            grip.point -= path.foot;
        }
        if let Some(height) = held_height {
            state.hold_height(input.build, height);
        }
        path.cue.take_if(|_| reported.is_none());
        (state.mode, path.mode_fault) = (mode.unwrap_or(None), mode.err());
        state.travel.avoidance.note(mover, path, wanted, dt);

        // The way it is asked to go, or along the wall that turns it.
        let is_turned = !path.obstacles.is_empty()
            && input.command.root_motion.is_none()
            && state.travel.support.is_some()
            && path.velocity.dot(&wanted) > SLIDING_ALONG.powi(2) * wanted.norm_squared();
        path.heading = facing.unwrap_or(if is_turned { path.velocity } else { wanted });
    }
}

impl Modes {
    /// Whether a mode of the game's would start in a tick of `dt` seconds, for a character at rest.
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
            wish: command.wish(config, state.crouch.is_crouching, state.up),
            gravity: -mover.height(gravity) * scale,
            frame: &Default::default(),
            build: &state.build(config),
            moves: &self.moves,
        };
        let (mut travel, mut path) = (state.travel, MoveResult::default());
        let mut character =
            ModeContext::new(mover, input, &mut travel, &mut path, state.foot_offset);
        character.begin_step(dt.min(LONGEST_STEP));
        self.starting(&character).is_some()
    }
}

impl ModeContext<'_> {
    fn find_ground(&mut self) {
        let (mover, foot) = (self.mover, self.path.foot);
        if !std::mem::replace(&mut self.travel.is_placed, true) {
            return self.arrive();
        }
        let Some(last) = self.travel.support else {
            return;
        };
        let ground_cache = self.travel.ground_cache.filter(|_| self.frame.is_still());
        let known =
            ground_cache.and_then(|ground_cache| ground_cache.support_at(mover, last, foot));
        match known.or_else(|| mover.probe_within(foot, mover.snap(self.config))) {
            Some(support) => self.travel.support = Some(support),
            None => self.lose_ground(),
        }
    }

    /// Takes over a body that has just been put somewhere, at the velocity that it came with.
    fn arrive(&mut self) {
        let (mover, config) = (self.mover, self.config);
        let arrival = std::mem::take(&mut self.travel.arrival);
        // A body that was spawned on the run goes on running; only what is faster was a throw.
        let fastest = match arrival.waited > 0.0 {
            true => config.sprint_speed.max(config.move_speed),
            false => f32::MAX,
        };
        let own = level(arrival.velocity, mover.up).cap_magnitude(fastest);
        let is_rising = arrival.waited == 0.0 && self.lifts_off(arrival.velocity);
        let below = mover.probe_within(self.path.foot, config.ground_reach);
        self.travel.support = below.filter(|_| !is_rising);
        self.travel.velocity.own = own;
        if self.travel.support.is_some() {
            self.travel.velocity.inherited = Vec3::zeros();
        }
        self.shove(arrival.velocity - own);
    }

    fn take_impulses(&mut self, dt: f32) {
        let up = self.mover.up;
        if let Some(rise) = self.frame.throw {
            self.take_off();
            let velocity = &mut self.travel.velocity;
            (velocity.inherited, velocity.vertical) = (level(velocity.inherited, up), rise);
        }
        let is_struck = self.command.knockback.norm() > DISLODGING_SPEED * self.mover.unit;
        if self.travel.grip.is_some() && (is_struck || self.command.launch.is_some()) {
            // The hands were doing the climbing, so none of it is left.
            self.set_velocity(Vec3::zeros());
            self.travel.let_go();
        }
        if let Some(velocity) = self.command.launch {
            self.travel.velocity = Velocity::default();
            self.shove(velocity);
            self.travel.velocity.inherited = Vec3::zeros();
        }
        let lift = self.mover.height(self.command.knockback);
        if self.command.is_forced && self.travel.support.is_some() && lift > self.gravity * dt {
            self.take_off();
        }
        self.shove(self.command.knockback);
        if self.command.jump_pressed {
            self.travel.jump.press();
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
        self.travel.velocity.knockback += level(velocity, self.mover.up);
        if self.travel.support.is_none() {
            self.travel.velocity.vertical += self.mover.height(velocity);
        }
    }
}
