//! Effects that start at full strength and die away.

use crate::geometry::{saved_fields, smoothstep};

/// How many may overlap. One more takes the place of the weakest.
const SLOTS: usize = 4;
/// The share of its time for which a pulse keeps its full strength.
const HOLD: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
struct Pulse {
    strength: f32,
    /// Seconds.
    duration: f32,
    age: f32,
}

saved_fields!(Pulse: strength, duration, age);

impl Pulse {
    fn level(&self) -> f32 {
        if self.age >= self.duration {
            return 0.0;
        }
        self.strength * smoothstep((1.0 - self.age / self.duration) / (1.0 - HOLD))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pulses {
    slots: [Pulse; SLOTS],
}

saved_fields!(Pulses: slots);

impl Pulses {
    pub fn add(&mut self, strength: f32, duration: f32) {
        let by_level = |a: &&mut Pulse, b: &&mut Pulse| a.level().abs().total_cmp(&b.level().abs());
        if let Some(weakest) = self.slots.iter_mut().min_by(by_level) {
            let age = 0.0;
            *weakest = Pulse {
                strength,
                duration,
                age,
            };
        }
    }

    pub fn advance(&mut self, dt: f32) {
        for pulse in &mut self.slots {
            pulse.age = (pulse.age + dt).min(pulse.duration);
        }
    }

    /// The strongest of each sign count. So a pulse in every tick holds the level, and does not pile up.
    pub fn level(&self) -> f32 {
        let levels = self.slots.iter().map(Pulse::level);
        levels.clone().fold(0.0, f32::max) + levels.fold(0.0, f32::min)
    }
}
