//! What a mode can ask and do. `sensing` and `acting` are the whole of the public API.

mod acting;
mod handhold;
mod sensing;
mod surroundings;

pub use acting::Skim;
pub use handhold::Handhold;
pub use surroundings::{ModeHit, Surroundings, SweepShape};

use super::{ModeFault, Running, Wish};
use crate::{
    geometry::{horizontal, Vec3},
    sim::{
        influences::platforms::Frame, mover::Velocity, state::MoveState, BodySize, Command, Config,
        Material, MoveResult, MovementEvent, Mover,
    },
};

/// What stays the same through the steps of one tick.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub config: &'a Config,
    pub command: &'a Command,
    /// Downward acceleration, in m/s².
    pub gravity: f32,
    pub frame: &'a Frame,
    pub size: &'a BodySize,
    /// Seconds.
    pub tick_length: f32,
}

/// The character, as a [`Mode`](crate::Mode) sees it for one step.
///
/// Points and directions are in world space, except for the points that are called *local*: see
/// [`Surroundings`]. Velocities are in m/s and relative to the vehicle that the character is on or
/// beside, so a mode works on a train as it does on the spot. A vector that is not finite counts as
/// zero.
pub struct ModeContext<'a> {
    pub(super) mover: &'a Mover<'a>,
    pub(super) config: &'a Config,
    pub(super) command: &'a Command,
    pub(super) wish: Wish,
    /// What input asked for, if `wish` has been changed to get past other characters.
    pub(super) unsteered: Option<Vec3>,
    pub(super) gravity: f32,
    pub(super) frame: &'a Frame,
    pub(super) move_state: &'a mut MoveState,
    pub(super) move_result: &'a mut MoveResult,
    size: &'a BodySize,
    foot_offset: Vec3,
    tick_length: f32,

    /// The length of this step, and the seconds of it in which the character has not yet moved.
    pub(super) dt: f32,
    pub(super) time_left: f32,
    /// Set once input has acted in this step.
    pub(super) steering: Option<Steering>,

    // What modes have asked for in this tick.
    pub(super) handhold: Option<Handhold>,
    pub(super) facing: Option<Vec3>,
    pub(super) wanted_height: Option<f32>,
    pub(super) successor: Option<Result<Running, ModeFault>>,
    /// The mode whose start has been reported, and whose end has not.
    pub(super) reported_mode: Option<&'static str>,
}

/// What input has made of the character's own velocity in one step.
#[derive(Clone, Copy)]
pub(super) struct Steering {
    /// The mean over the step.
    pub velocity: Vec3,
    /// The highest speed within the step.
    pub peak_speed: f32,
}

/// Differs from what it was if a mode has moved the character or reported an event meanwhile.
#[derive(PartialEq)]
pub(super) struct Progress {
    time_left: f32,
    events: usize,
}

impl<'a> ModeContext<'a> {
    pub(super) fn new(
        mover: &'a Mover<'a>,
        input: Input<'a>,
        move_state: &'a mut MoveState,
        move_result: &'a mut MoveResult,
        foot_offset: Vec3,
    ) -> Self {
        Self {
            mover,
            config: input.config,
            command: input.command,
            wish: Wish::default(),
            unsteered: None,
            gravity: input.gravity,
            frame: input.frame,
            move_state,
            move_result,
            size: input.size,
            foot_offset,
            tick_length: input.tick_length,
            dt: 0.0,
            time_left: 0.0,
            steering: None,
            handhold: None,
            facing: None,
            wanted_height: None,
            successor: None,
            reported_mode: None,
        }
    }

    pub(super) fn begin_step(&mut self, dt: f32) {
        self.dt = dt;
        self.time_left = dt;
        self.steering = None;
    }

    /// Does for a mode's step what steering does on the ground and in the air.
    pub(super) fn end_mode_step(&mut self) {
        self.move_state.jump.wait(self.config, self.dt);
        self.move_state.blocked_by = None;
        if self.time_left > 0.0 {
            self.move_result.velocity = Vec3::zeros();
        }
    }

    pub(super) fn take_time(&mut self) -> f32 {
        std::mem::take(&mut self.time_left)
    }

    pub(super) fn progress(&self) -> Progress {
        Progress {
            time_left: self.time_left,
            events: self.move_result.events.len(),
        }
    }

    /// Reports the end of the last mode and the start of this one, if they differ.
    pub(super) fn report_mode(&mut self, name: Option<&'static str>) {
        if name == self.reported_mode {
            return;
        }
        if let Some(mode) = std::mem::replace(&mut self.reported_mode, name) {
            self.move_result.note(MovementEvent::MoveEnded { mode });
        }
        if let Some(mode) = name {
            self.move_result.note(MovementEvent::MoveStarted { mode });
        }
    }

    /// The ground's material, if it has a `Surface`.
    #[inline]
    pub(super) fn underfoot(&self) -> Option<Material> {
        let support = self.move_state.support.as_ref()?;
        self.mover.material(&support.hit.owner)
    }

    /// What is left of the velocity inherited from the last ground, as seen from the frame.
    fn momentum(&self) -> Vec3 {
        match self.move_state.support {
            Some(_) => Vec3::zeros(),
            None => self.move_state.velocity.inherited - self.frame.velocity,
        }
    }

    pub(super) fn velocity_in_frame(&self) -> Velocity {
        let (momentum, velocity) = (self.momentum(), self.move_state.velocity);
        Velocity {
            inherited: horizontal(momentum, self.up()),
            vertical: velocity.vertical + self.mover.height(momentum),
            ..velocity
        }
    }
}
