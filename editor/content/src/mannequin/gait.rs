//! Walk and run cycles in which a planted foot moves back at exactly the gait's speed.

use super::pose::{mix, planted_ankle, smooth, Pose};
use crate::{v, Vec3};
use std::f32::consts::{PI, TAU};

/// Lengths are in metres and angles in degrees.
pub struct Gait {
    pub name: &'static str,
    /// Metres per second.
    pub speed: f32,
    /// Seconds for two steps.
    pub period: f32,
    /// The share of the cycle for which each foot is down.
    duty: f32,
    /// How far ahead of the origin a foot comes down.
    reach: f32,
    /// The hips' height and forward shift.
    hips: (f32, f32),
    /// How much higher the hips are over a planted foot: a walk vaults, a run sinks.
    bob: f32,
    lift: f32,
    /// The foot's pitch as it comes down and as it leaves.
    roll: (f32, f32),
    lean: f32,
    /// The upper arm's mean angle and swing, and the elbow's bend.
    arm: (f32, f32, f32),
}

#[rustfmt::skip]
pub const GAITS: [Gait; 4] = [
    Gait { name: "walk", speed: 1.5, period: 1.0, duty: 0.6, reach: 0.35, hips: (0.945, 0.0),
        bob: 0.02, lift: 0.05, roll: (-18.0, 52.0), lean: 4.0, arm: (0.0, 20.0, 22.0) },
    Gait { name: "run", speed: 4.0, period: 0.68, duty: 0.3, reach: 0.29, hips: (0.93, 0.0),
        bob: -0.035, lift: 0.27, roll: (-8.0, 55.0), lean: 13.0, arm: (-10.0, 38.0, 85.0) },
    Gait { name: "sprint", speed: 6.5, period: 0.56, duty: 0.24, reach: 0.3, hips: (0.915, 0.0),
        bob: -0.03, lift: 0.4, roll: (2.0, 60.0), lean: 22.0, arm: (-2.0, 55.0, 88.0) },
    Gait { name: "crouch_walk", speed: 1.4, period: 0.84, duty: 0.58, reach: 0.3, hips: (0.6, -0.15),
        bob: 0.008, lift: 0.06, roll: (-10.0, 45.0), lean: 52.0, arm: (42.0, 14.0, 70.0) },
];

impl Gait {
    /// `phase` runs from 0 to 1, starting as the left foot comes down.
    pub fn pose(&self, phase: f32) -> Pose {
        let feet = [
            self.foot(phase, 0.085),
            self.foot((phase + 0.5).fract(), -0.085),
        ];
        let from_mid_stance = TAU * (phase - self.duty / 2.0);
        // 1 with the left leg ahead, and so the right arm.
        let stride = (TAU * (phase + (0.6 - self.duty) / 3.0)).cos();
        let (mean, swing, elbow) = self.arm;
        let arm = |ahead: f32| v(mean + swing * ahead, 9.0, elbow + 0.35 * swing * ahead);
        Pose {
            hips: v(
                0.015 * from_mid_stance.cos(),
                self.hips.0 + self.bob * (2.0 * from_mid_stance).cos(),
                self.hips.1,
            ),
            lean: self.lean,
            twist: -6.0 * stride,
            ankles: feet.map(|(ankle, _)| ankle),
            foot_pitch: feet.map(|(_, pitch)| pitch),
            arms: [arm(-stride), arm(stride)],
        }
    }

    /// The ankle and the foot's pitch.
    fn foot(&self, phase: f32, x: f32) -> (Vec3, f32) {
        let planted = |share: f32| {
            let pitch = self.roll.0 * (1.0 - smooth(share / 0.22))
                + self.roll.1 * ((share - 0.5) / 0.5).max(0.0).powi(2);
            let z = self.reach - self.speed * self.period * self.duty * share;
            (planted_ankle(x, z, pitch), pitch)
        };
        if phase < self.duty {
            return planted(phase / self.duty);
        }
        let share = (phase - self.duty) / (1.0 - self.duty);
        let (from, to) = (planted(1.0).0, planted(0.0).0);
        let mut ankle = from.lerp(&to, smooth(share));
        // The foot trails on after it leaves, and paws back before it lands.
        let ground_run = self.speed * self.period * (1.0 - self.duty);
        ankle.z -= 0.45 * ground_run * share * (1.0 - share) * (1.0 - 2.0 * share);
        ankle.y += self.lift * (PI * share.powf(0.8)).sin();
        let flick = 90.0 * self.lift * (PI * share).sin();
        (
            ankle,
            mix(self.roll.1, self.roll.0, smooth(share * 1.1)) + flick,
        )
    }
}
