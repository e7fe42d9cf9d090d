//! What a character is told to do in one tick.

use super::{
    modes::ModeId,
    wire::{self, Version},
    Config, ShapeRequest, GRAVITY_LIMIT,
};
use crate::geometry::{finite_within, Vec3};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres per second. Caps what game code may ask for, so that no arithmetic overflows.
pub const SPEED_LIMIT: f32 = 1000.0;

/// All the input of one update: see [`SlopeMovement::last_command`](crate::SlopeMovement::last_command).
///
/// It goes through serde. Reading one fails if it is of another version, or holds a number that is
/// not finite or is past its limit, such as a speed over 1,000 m/s or a height below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
#[serde(deny_unknown_fields)]
#[visit(optional)]
pub struct Command {
    #[visit(skip)]
    pub(crate) version: Version,
    // Held until set again.
    #[serde(deserialize_with = "wire::direction")]
    pub(crate) direction: Vec3,
    #[serde(deserialize_with = "wire::velocity")]
    pub(crate) velocity: Option<Vec3>,
    #[serde(deserialize_with = "wire::velocity")]
    pub(crate) root_motion: Option<Vec3>,
    #[serde(deserialize_with = "wire::direction")]
    pub(crate) facing: Option<Vec3>,
    #[serde(deserialize_with = "wire::gravity")]
    pub(crate) gravity: Option<Vec3>,
    pub(crate) sprint: bool,
    pub(crate) crouch: bool,
    pub(crate) jump_held: bool,
    pub(crate) jump_vetoed: bool,
    // Used up by one update.
    pub(crate) jump_pressed: bool,
    #[serde(deserialize_with = "wire::velocity")]
    pub(crate) knockback: Vec3,
    /// Whether the knockback is a force's work in one tick, which lifts the body if it beats gravity.
    pub(crate) is_forced: bool,
    #[serde(deserialize_with = "wire::velocity")]
    pub(crate) launch: Option<Vec3>,
    #[serde(deserialize_with = "wire::position")]
    pub(crate) teleport: Option<Vec3>,
    pub(crate) mode: Option<ModeChange>,
    #[serde(deserialize_with = "wire::shape")]
    #[visit(skip)]
    pub(crate) shape: Option<ShapeRequest>,
    /// False for an update that simulated nothing, as in a pause.
    pub(crate) was_simulated: bool,
    /// Whether the command holds only what keys and sticks can say.
    pub(crate) is_player_input: bool,
    /// Seconds that the update simulated.
    #[serde(deserialize_with = "wire::duration")]
    #[visit(skip)]
    pub(crate) duration: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
pub enum ModeChange {
    Enter(ModeId),
    #[default]
    Leave,
}

impl Command {
    /// Only what a player's keys and sticks can say: the direction, the facing, sprint, crouch and
    /// jump. A server that does not trust its clients acts on this, and the rest stays its own.
    #[must_use]
    pub fn player_input(&self) -> Self {
        let mut keys = Self {
            is_player_input: true,
            was_simulated: self.was_simulated,
            ..Default::default()
        };
        keys.copy_keys(self);
        keys
    }

    /// Seconds that its update simulated, up to 10. That is more than a tick after a long frame,
    /// and zero in a pause and for a [`player_input`](Self::player_input).
    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub(crate) fn let_go_of_keys(&mut self) {
        // Letting go of jump would cut one that is under way.
        let jump_held = self.jump_held;
        self.copy_keys(&Self {
            jump_held,
            ..Default::default()
        });
    }

    fn copy_keys(&mut self, from: &Self) {
        self.direction = from.direction;
        self.facing = from.facing;
        self.sprint = from.sprint;
        self.crouch = from.crouch;
        self.jump_held = from.jump_held;
        self.jump_pressed |= from.jump_pressed;
    }

    /// Takes in another character's command, on top of the presses that are waiting here.
    pub(crate) fn adopt(&mut self, given: &Self) {
        self.teleport = given.teleport.or(self.teleport);
        if !given.was_simulated {
            return;
        }
        self.copy_keys(given);
        if !given.is_player_input {
            self.velocity = given.velocity;
            self.root_motion = given.root_motion;
            self.gravity = given.gravity;
            self.jump_vetoed = given.jump_vetoed;
            self.launch = given.launch.or(self.launch);
            self.mode = given.mode.or(self.mode);
            self.shape = given.shape;
            self.add_knockback(given.knockback);
            self.is_forced |= given.is_forced;
        }
    }

    pub(crate) fn add_knockback(&mut self, velocity: Vec3) {
        self.knockback = finite_within(
            self.knockback + finite_within(velocity, SPEED_LIMIT),
            SPEED_LIMIT,
        );
    }

    /// With each vector in its range, for a command that has been read from a saved game.
    pub(crate) fn in_range(self) -> Self {
        let speed = |velocity| finite_within(velocity, SPEED_LIMIT);
        Self {
            direction: finite_within(self.direction, 1.0),
            velocity: self.velocity.map(speed),
            root_motion: self.root_motion.map(speed),
            facing: self.facing.map(|way| finite_within(way, 1.0)),
            gravity: self.gravity.map(|pull| finite_within(pull, GRAVITY_LIMIT)),
            knockback: speed(self.knockback),
            launch: self.launch.map(speed),
            ..self
        }
    }

    /// Whether it asks for no motion of any kind.
    pub(crate) fn is_idle(&self) -> bool {
        let motions = [self.direction, self.knockback].into_iter();
        motions
            .chain(self.velocity)
            .chain(self.root_motion)
            .all(|motion| motion == Vec3::zeros())
            && !self.jump_pressed
            && self.launch.is_none()
            && self.mode.is_none()
    }

    pub(crate) fn clear_presses(&mut self) {
        self.jump_pressed = false;
        self.knockback = Vec3::zeros();
        self.is_forced = false;
        self.launch = None;
    }

    /// The speed at full input.
    pub(crate) fn top_speed(&self, config: &Config, crouching: bool) -> f32 {
        let normal = config.move_speed;
        match (crouching, self.sprint) {
            (true, _) => config.crouch_speed.min(normal),
            (false, true) => config.sprint_speed.max(normal),
            (false, false) => normal,
        }
    }
}
