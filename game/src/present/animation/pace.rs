//! Whether the character counts as moving, and as running.

use crate::geometry::Vec3;
use fyrox::core::visitor::prelude::*;

/// Metres per second over which the character is moving.
pub const MOVING: f32 = 0.05;
/// Metres per second under which a character that asks for far more speed is only pressing on a wall.
const PRESSING: f32 = 0.25;
/// The share of `run_speed` under which a run ends, so that a speed near it does not flicker.
const RUN_HYSTERESIS: f32 = 0.85;
/// Seconds between letting go of one key and pressing the opposite key. A run lasts through them.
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
        let speed = velocity.norm();
        let wanted_speed = wanted.norm();
        let gain = velocity - std::mem::replace(&mut self.last_velocity, velocity);
        let is_turning = gain.dot(&wanted) > GAINING * wanted_speed * dt;
        self.idle_for = if wanted_speed > MOVING {
            0.0
        } else {
            self.idle_for + dt
        };
        let is_between_keys = self.idle_for > 0.0 && self.idle_for < CHANGE_OF_KEYS;

        let run_threshold = if self.is_running {
            run_speed * RUN_HYSTERESIS
        } else {
            run_speed
        };
        let keeps_running =
            self.is_running && (is_between_keys || is_turning && wanted_speed > run_threshold);
        self.is_running = speed > run_threshold || keeps_running;

        let move_threshold = (wanted_speed / 4.0).clamp(MOVING, PRESSING);
        let keeps_moving = keeps_running || self.is_moving && is_turning;
        self.is_moving = speed > move_threshold || keeps_moving;
    }
}
