//! Decides when a press of the jump button becomes a jump.

use crate::sim::Config;
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Seconds: longer than any setting. Infinity would not pass through JSON.
const LONG_AGO: f32 = 1.0e6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct JumpClock {
    /// Seconds since a press that has not been used.
    pressed: Option<f32>,
    /// Seconds since the ground was left, unless by a jump or a launch.
    since_ground: f32,
    since_jump: f32,
    since_landing: f32,
    air_jumps_used: u8,
}

impl Default for JumpClock {
    fn default() -> Self {
        Self {
            pressed: None,
            since_ground: LONG_AGO,
            since_jump: LONG_AGO,
            since_landing: LONG_AGO,
            air_jumps_used: 0,
        }
    }
}

impl JumpClock {
    pub fn press(&mut self) {
        self.pressed = Some(0.0);
    }

    pub fn take_press(&mut self) -> bool {
        self.pressed.take().is_some()
    }

    pub fn is_pressed(&self) -> bool {
        self.pressed.is_some()
    }

    /// Seconds since the character walked off the ground. After a jump, that is long ago.
    pub fn since_ground(&self) -> f32 {
        self.since_ground
    }

    pub fn land(&mut self) {
        self.since_landing = 0.0;
    }

    pub fn end_coyote_time(&mut self) {
        self.since_ground = LONG_AGO;
    }

    /// Lets `dt` seconds pass, and says whether a jump starts at their beginning.
    pub fn advance(&mut self, config: &Config, grounded: bool, allowed: bool, dt: f32) -> bool {
        if grounded {
            self.since_ground = 0.0;
            self.air_jumps_used = 0;
        }
        let from_ground = self.since_ground <= config.coyote_time;
        let jumps = allowed
            && self.pressed.is_some()
            && self.since_jump >= config.jump_cooldown
            && self.since_landing >= config.landing_lock
            && (from_ground || self.air_jumps_used < config.air_jumps);
        if jumps {
            if !from_ground {
                self.air_jumps_used += 1;
            }
            self.pressed = None;
            self.since_jump = 0.0;
            self.end_coyote_time();
        }
        self.wait(config, dt);
        jumps
    }

    /// Lets `dt` seconds pass with no jump.
    pub fn wait(&mut self, config: &Config, dt: f32) {
        let waited = self.pressed.map(|age| age + dt);
        self.pressed = waited.filter(|age| *age <= config.jump_buffer_time);
        for clock in [
            &mut self.since_ground,
            &mut self.since_jump,
            &mut self.since_landing,
        ] {
            *clock = (*clock + dt).min(LONG_AGO);
        }
    }

    pub fn clocks(&self) -> impl Iterator<Item = f32> {
        [self.since_ground, self.since_jump, self.since_landing]
            .into_iter()
            .chain(self.pressed)
    }
}
