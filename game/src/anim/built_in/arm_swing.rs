//! How the arms swing in a gait.

use super::{pose::mix, v, Vec3};
use std::f32::consts::TAU;

/// The share of a cycle by which the forearm trails the upper arm.
const FOREARM_LAG: f32 = 0.05;

/// Degrees against the chest. Each pair is at the back of the swing, then at its front.
#[derive(Clone, Copy)]
pub struct ArmSwing {
    /// The upper arm's angle forwards.
    pub forwards: [f32; 2],
    /// The upper arm's angle away from the ribs.
    pub outwards: [f32; 2],
    pub elbow: [f32; 2],
    /// The upper arm's turn about its own length, which brings a bent arm's hand inwards.
    pub inward_turn: f32,
}

impl ArmSwing {
    /// The same arms, swinging this share as far about the same middle.
    pub fn scaled(&self, share: f32) -> Self {
        let scaled = |[back, front]: [f32; 2]| {
            let middle = (back + front) / 2.0;
            [mix(middle, back, share), mix(middle, front, share)]
        };
        Self {
            forwards: scaled(self.forwards),
            outwards: scaled(self.outwards),
            elbow: scaled(self.elbow),
            ..*self
        }
    }

    /// One arm of a pose. `phase` is the share of a cycle since the arm was furthest ahead.
    pub fn arm(&self, phase: f32) -> Vec3 {
        let angle = |[back, front]: [f32; 2], lag: f32| {
            mix(back, front, 0.5 + 0.5 * (TAU * (phase - lag)).cos())
        };
        v(
            angle(self.forwards, 0.0),
            angle(self.outwards, 0.0),
            angle(self.elbow, FOREARM_LAG),
        )
    }
}
