//! Whether the character counts as moving, and as running.

use crate::geometry::Vec3;
use fyrox::core::visitor::prelude::*;

/// Metres per second over which the character is moving.
pub const MOVING: f32 = 0.05;
/// Metres per second under which one that asks for far more is only pressing on a wall.
const PRESSING: f32 = 0.25;
/// The share of `run_speed` under which a run ends, so that a speed near it does not flicker.
const RUN_HYSTERESIS: f32 = 0.85;
/// Seconds between letting go of one key and pressing the opposite one, which a run outlasts.
const CHANGE_OF_KEYS: f32 = 0.12;
/// Metres per second squared towards the wanted direction, over which a turn is still under way.
const GAINING: f32 = 0.5;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Pace {
    pub is_moving: bool,
    pub is_running: bool,
    last_velocity: Vec3,
    /// Seconds since input last asked for anything.
    idle_for: f32,
}

impl Pace {
    /// A turn slows the character for a moment, and it keeps its gait through that.
    pub fn update(&mut self, velocity: Vec3, wanted: Vec3, run_speed: f32, dt: f32) {
        let (speed, asked) = (velocity.norm(), wanted.norm());
        let gain = velocity - std::mem::replace(&mut self.last_velocity, velocity);
        let is_turning = gain.dot(&wanted) > GAINING * asked * dt;
        self.idle_for = if asked > MOVING {
            0.0
        } else {
            self.idle_for + dt
        };
        let is_between_keys = self.idle_for > 0.0 && self.idle_for < CHANGE_OF_KEYS;

        let least = run_speed * if self.is_running { RUN_HYSTERESIS } else { 1.0 };
        let runs_on = self.is_running && (is_between_keys || is_turning && asked > least);
        self.is_running = speed > least || runs_on;
        self.is_moving = speed > (asked / 4.0).clamp(MOVING, PRESSING)
            || runs_on
            || self.is_moving && is_turning;
    }
}
