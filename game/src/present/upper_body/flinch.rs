//! Throws the upper body away from a hit, on a damped spring.
//!
//! ```text
//!   hit -> spring -> trunk -> head and arms       Each follows the one before, a little late.
//! ```
//!
//! Each is a vector the way that the hit goes, which a hit of strength 1 takes to a length of about 1.

use super::writer::{BodyWriter, Rotation};
use crate::geometry::{ease, turn_about, Vec3};
use fyrox::core::visitor::prelude::*;

/// The strength of the hardest hit.
pub const HARDEST: f32 = 3.0;
/// The length that many hits together come near to.
const FURTHEST: f32 = 2.0;
/// The spring's radians per second, and its share of critical damping. It swings back once, a little.
const FREQUENCY: f32 = 11.0;
const DAMPING: f32 = 0.65;
/// The speed, per second, that a hit of strength 1 gives the spring.
const KICK: f32 = 29.0;
/// Seconds by which the trunk follows the spring, so that its speed does not jump.
const TRUNK_LAG: f32 = 0.03;
/// Seconds by which the head and the arms follow the trunk.
const LIMB_LAG: f32 = 0.04;
/// Radians that each part turns by at a length of 1, on top of what carries it.
const TRUNK_TURN: f32 = 18f32.to_radians();
const HEAD_TURN: f32 = 12f32.to_radians();
const ARM_SWING: f32 = 16f32.to_radians();
const ARM_SPREAD: f32 = 16f32.to_radians();
/// Seconds in a step of the spring, at most, so that a long tick has the same result as short ones.
const STEP: f32 = 1.0 / 240.0;
/// Seconds after which any flinch is over.
const LONGEST: f32 = 2.0;
/// A length that turns no bone by a twentieth of a degree.
const UNSEEN: f32 = 0.002;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Flinch {
    spring: Vec3,
    velocity: Vec3,
    trunk: Vec3,
    limbs: Vec3,
}

impl Flinch {
    pub fn follow(state: &mut Option<Self>, hit: Option<Vec3>, dt: f32) {
        if let Some(hit) = hit {
            let velocity = &mut state.get_or_insert_default().velocity;
            *velocity = (*velocity + hit * KICK).cap_magnitude(HARDEST * KICK);
        }
        if let Some(flinch) = state {
            let dt = dt.min(LONGEST);
            let steps = (dt / STEP).ceil();
            for _ in 0..steps as usize {
                flinch.step(dt / steps);
            }
        }
        state.take_if(|flinch| flinch.is_over());
    }

    fn step(&mut self, dt: f32) {
        let pull = self.spring * FREQUENCY + self.velocity * (2.0 * DAMPING);
        self.velocity -= pull * (FREQUENCY * dt);
        self.spring += self.velocity * dt;
        self.trunk = self.trunk.lerp(&self.spring, ease(dt, TRUNK_LAG));
        self.limbs = self.limbs.lerp(&self.trunk, ease(dt, LIMB_LAG));
    }

    fn is_over(&self) -> bool {
        let parts = [
            self.spring,
            self.velocity / FREQUENCY,
            self.trunk,
            self.limbs,
        ];
        parts.iter().all(|part| part.norm() < UNSEEN)
    }

    /// The arms are not spread by `grip`, from 0 to 1, since both may be on one weapon.
    pub fn apply(&self, bones: &mut BodyWriter, grip: f32) {
        let (trunk, limbs) = (turn_from(self.trunk), turn_from(self.limbs));
        bones.turn_chest(Rotation::new(trunk * TRUNK_TURN));
        bones.turn_head(Rotation::new(limbs * HEAD_TURN));

        // The hands are left behind. Sideways, that would put one through the body.
        let line = bones.shoulder_line();
        let swing = turn_about(line, limbs.dot(&line) * ARM_SWING);
        let front = bones.orientation(bones.chest()) * Vec3::z();
        let middle = bones.shoulders();
        let spread = limbs.norm() * ARM_SPREAD * (1.0 - grip);
        for arm in &bones.body.arms {
            let side = (bones.position(arm.upper) - middle).dot(&line).signum();
            bones.turn(arm.upper, swing * turn_about(front, spread * side));
        }
    }
}

/// The axis that tips a part the way of `push`, and is as long as the push within its limit. A hit
/// from above folds the body forwards, and one from below throws it back.
fn turn_from(push: Vec3) -> Vec3 {
    let axis = Vec3::y().cross(&push) - Vec3::x() * (push.y / 2.0);
    let limited = FURTHEST * (axis.norm() / FURTHEST).tanh();
    axis.cap_magnitude(limited)
}
