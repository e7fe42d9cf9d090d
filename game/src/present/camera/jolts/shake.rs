//! Rocks the view about the camera's own place.

use super::pulses::Pulses;
use crate::geometry::{saved_fields, visit_as_saved, Vec3};
use fyrox::core::algebra::UnitQuaternion;
use std::f32::consts::TAU;

/// Hertz, of the two waves that make each of the pitch, the yaw and the roll. They seldom fall into
/// step, and all are slow enough to be seen at 30 ticks a second.
const WAVES: [[f32; 2]; 3] = [[7.3, 11.9], [6.1, 10.3], [5.3, 8.9]];
/// The first wave's share of each.
const FIRST_SHARE: f32 = 0.65;
/// Seconds in which every wave ends a whole number of cycles.
const PERIOD: f32 = 10.0;
/// The roll's share of the strength. A full roll is sickening.
const ROLL_SHARE: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Shake {
    /// Degrees.
    pulses: Pulses,
    /// Seconds since the view was last still.
    clock: f32,
    /// The last tick's turn, in world axes.
    turn: UnitQuaternion<f32>,
}

saved_fields!(Shake: pulses, clock, turn);
visit_as_saved!(Shake);

impl Shake {
    pub fn add(&mut self, degrees: f32, seconds: f32) {
        self.pulses.add(degrees, seconds);
    }

    /// The camera's `steady` rotation, shaken.
    pub fn apply(&mut self, steady: UnitQuaternion<f32>, dt: f32) -> UnitQuaternion<f32> {
        self.pulses.advance(dt);
        let strength = self.pulses.level().to_radians();
        if strength == 0.0 {
            (self.clock, self.turn) = Default::default();
            return steady;
        }
        self.clock = (self.clock + dt) % PERIOD;
        let [pitch, yaw, roll] = WAVES.map(|waves| {
            let [first, second] = waves.map(|hertz| (TAU * hertz * self.clock).sin());
            first * FIRST_SHARE + second * (1.0 - FIRST_SHARE)
        });
        let turn = Vec3::new(pitch, yaw, roll * ROLL_SHARE).cap_magnitude(1.0) * strength;
        self.turn = UnitQuaternion::new(steady * turn);
        self.turn * steady
    }

    /// The inverse of the last [`Self::apply`].
    pub fn undo(&self, shaken: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
        self.turn.inverse() * shaken
    }
}
