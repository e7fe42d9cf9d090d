//! Decides when a press of the jump button becomes a jump.

use super::JumpSettings;

#[derive(Clone, Debug)]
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
            since_ground: f32::INFINITY,
            since_jump: f32::INFINITY,
            since_landing: f32::INFINITY,
            air_jumps_used: 0,
        }
    }
}

impl JumpClock {
    pub fn press(&mut self) {
        self.pressed = Some(0.0);
    }

    pub fn land(&mut self) {
        self.since_landing = 0.0;
    }

    pub fn end_coyote_time(&mut self) {
        self.since_ground = f32::INFINITY;
    }

    /// Lets `dt` seconds pass, and says whether a jump starts at their beginning.
    pub fn advance(
        &mut self,
        rules: &JumpSettings,
        grounded: bool,
        allowed: bool,
        dt: f32,
    ) -> bool {
        if grounded {
            self.since_ground = 0.0;
            self.air_jumps_used = 0;
        }
        let from_ground = self.since_ground <= *rules.coyote_time;
        let jumps = allowed
            && self.pressed.is_some()
            && self.since_jump >= *rules.cooldown
            && self.since_landing >= *rules.landing_lock
            && (from_ground || self.air_jumps_used < *rules.air_jumps);
        if jumps {
            self.air_jumps_used += u8::from(!from_ground);
            self.pressed = None;
            self.since_jump = 0.0;
            self.end_coyote_time();
        }
        let waited = self.pressed.map(|age| age + dt);
        self.pressed = waited.filter(|age| *age <= *rules.buffer_time);
        self.since_ground += dt;
        self.since_jump += dt;
        self.since_landing += dt;
        jumps
    }
}
