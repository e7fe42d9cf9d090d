//! Values that follow a goal smoothly, the same at any tick rate.

use super::angles::Angles;
use crate::geometry::smoothstep;
use fyrox::core::visitor::prelude::*;

/// A weight that goes between 0 and 1 in a set time.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Fade {
    progress: f32,
}

impl Fade {
    pub fn at(is_on: bool) -> Self {
        Self {
            progress: if is_on { 1.0 } else { 0.0 },
        }
    }

    pub fn advance(&mut self, is_on: bool, seconds: f32, dt: f32) {
        let change = if is_on { dt } else { -dt } / seconds;
        self.progress = (self.progress + change).clamp(0.0, 1.0);
    }

    pub fn weight(&self) -> f32 {
        smoothstep(self.progress)
    }

    pub fn is_out(&self) -> bool {
        self.progress == 0.0
    }
}

/// A critically damped spring.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct AngleSpring {
    pub angles: Angles,
    /// Radians per second.
    rates: Angles,
}

impl AngleSpring {
    pub fn at(angles: Angles) -> Self {
        Self {
            angles,
            rates: Angles::zeros(),
        }
    }

    /// Follows a `goal` that has moved at `goal_rates` through the tick, with no lag behind that
    /// motion. `stiffness` is per second: a gap is down to a twentieth after 4.7 over it.
    pub fn follow(&mut self, goal: Angles, goal_rates: Angles, stiffness: f32, dt: f32) {
        let gap = self.angles - (goal - goal_rates * dt);
        let gap_rates = self.rates - goal_rates;
        let drift = (gap_rates + gap * stiffness) * dt;
        let decay = (-stiffness * dt).exp();
        self.angles = goal + (gap + drift) * decay;
        self.rates = goal_rates + (gap_rates - drift * stiffness) * decay;
    }
}
