//! A direction as a yaw and a pitch from the model's front, and how a body part follows one.

use super::{smoothing::AngleSpring, writer::Rotation, Tick};
use crate::geometry::{smoothstep, turn_about, Vec3};
use fyrox::core::{algebra::Vector2, visitor::prelude::*};
use std::f32::consts::{FRAC_PI_2, TAU};

/// Radians to the left, and upwards.
pub type Angles = Vector2<f32>;

/// Radians from the front. A direction that crosses the back keeps its side until it is this near
/// to the front on the other, so that one that wavers there does not swing the head to and fro.
const BEHIND: f32 = 145f32.to_radians();
/// Radians from straight up or down within which a direction's yaw means less and less.
const POLE: f32 = 4f32.to_radians();
/// The most radians that a spring is stretched by, which limits its speed.
const MAX_PULL: f32 = FRAC_PI_2;

pub fn angles_of(way: Vec3) -> Angles {
    Angles::new(way.x.atan2(way.z), way.y.atan2(way.xz().norm()))
}

/// Takes Z to the direction of the angles, with no roll.
pub fn rotation_of(angles: Angles) -> Rotation {
    turn_about(Vec3::y(), angles.x) * turn_about(Vec3::x(), -angles.y)
}

pub fn within(angles: Angles, limits: Angles) -> Angles {
    angles.sup(&-limits).inf(&limits)
}

/// Follows a direction: with no lag while it moves steadily or the model turns, and smoothly
/// where it jumps.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Pursuit {
    /// The direction, with no limits. Its yaw may be over half a turn.
    wanted: Angles,
    /// How fast the goal moved in the last tick, in radians per second.
    goal_rates: Angles,
    spring: AngleSpring,
}

impl Pursuit {
    pub fn starting_at(way: Vec3, limits: Angles) -> Self {
        let wanted = steady_angles(way);
        Self {
            wanted,
            goal_rates: Angles::zeros(),
            spring: AngleSpring::at(within(wanted, limits)),
        }
    }

    pub fn angles(&self) -> Angles {
        self.spring.angles
    }

    pub fn follow(&mut self, way: Vec3, limits: Angles, stiffness: f32, tick: &Tick) {
        // The model turns under what is followed, for as far as the limits allow.
        let turned = self.wanted - Angles::x() * tick.model_turn;
        let last_goal = within(turned, limits);
        self.spring.angles += last_goal - within(self.wanted, limits);

        self.wanted = steady_angles(way);
        let is_behind = turned.x.abs() > BEHIND && self.wanted.x.abs() > BEHIND;
        if is_behind && turned.x * self.wanted.x < 0.0 {
            self.wanted.x += TAU.copysign(turned.x);
        }
        if tick.dt > 0.0 {
            let goal = within(self.wanted, limits);
            let rates = (goal - last_goal) / tick.dt;
            let steady_rates = rates.zip_map(&self.goal_rates, lesser_rate);
            self.goal_rates = rates;
            let before = self.angles();
            let near_goal = before + (goal - before).cap_magnitude(MAX_PULL);
            let top_speed = MAX_PULL * stiffness / 2.0;
            let steady_rates = steady_rates.cap_magnitude(top_speed);
            self.spring
                .follow(near_goal, steady_rates, stiffness, tick.dt);
            self.spring.angles =
                before + (self.angles() - before).cap_magnitude(top_speed * tick.dt);
        }
        self.spring.angles = within(self.spring.angles, limits);
    }
}

fn steady_angles(way: Vec3) -> Angles {
    let mut angles = angles_of(way);
    angles.x *= smoothstep((FRAC_PI_2 - angles.y.abs()) / POLE);
    angles
}

/// A motion counts only if two ticks agree on it. A jump is there in just one.
fn lesser_rate(now: f32, before: f32) -> f32 {
    if now * before > 0.0 {
        now.abs().min(before.abs()).copysign(now)
    } else {
        0.0
    }
}
