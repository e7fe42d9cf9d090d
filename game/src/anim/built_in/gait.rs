//! Walk and run cycles in which a planted foot moves back at exactly the gait's speed.

use super::pose::{about, mix, planted_ankle, smooth, Pose};
use super::{v, Vec3};
use std::f32::consts::{PI, TAU};

/// Lengths are in metres and angles in degrees.
#[derive(Clone, Copy)]
pub struct Gait {
    pub name: &'static str,
    /// The way that it goes, to the right of its front.
    way: f32,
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
    Gait { name: "walk", way: 0.0, speed: 1.5, period: 1.0, duty: 0.6, reach: 0.35, hips: (0.945, 0.0),
        bob: 0.02, lift: 0.065, roll: (-18.0, 52.0), lean: 4.0, arm: (0.0, 20.0, 22.0) },
    Gait { name: "run", way: 0.0, speed: 4.0, period: 0.68, duty: 0.3, reach: 0.29, hips: (0.93, 0.0),
        bob: -0.035, lift: 0.27, roll: (-8.0, 55.0), lean: 13.0, arm: (-10.0, 38.0, 85.0) },
    Gait { name: "sprint", way: 0.0, speed: 6.5, period: 0.56, duty: 0.24, reach: 0.3, hips: (0.915, 0.0),
        bob: -0.03, lift: 0.4, roll: (2.0, 60.0), lean: 22.0, arm: (-2.0, 55.0, 88.0) },
    Gait { name: "crouch_walk", way: 0.0, speed: 1.4, period: 0.84, duty: 0.58, reach: 0.3, hips: (0.6, -0.15),
        bob: 0.008, lift: 0.06, roll: (-10.0, 45.0), lean: 52.0, arm: (42.0, 14.0, 70.0) },
];

/// The ways that a gait has a clip for besides forwards, in degrees to the right. Between a
/// sideways one and a backwards one the hips turn over, and a blend of the two would cross the legs,
/// so those diagonals have their own.
pub const WAYS: [(&str, f32); 5] = [
    ("left", -90.0),
    ("right", 90.0),
    ("back", 180.0),
    ("back_left", -135.0),
    ("back_right", 135.0),
];
/// A blend of the run and a sidestep goes these ways well only on the skeleton that both are made for.
pub const DIAGONALS: [(&str, f32); 2] = [("forward_left", -45.0), ("forward_right", 45.0)];
/// The shares of the turn towards the line of travel that the hips and the feet make.
const HIP_TURN: f32 = 0.62;
const FOOT_TURN: f32 = 0.8;
/// Metres. A heel that is lifted further meets the thigh.
const HIGHEST_LIFT: f32 = 0.55;

impl Gait {
    /// The same gait with the shorter, lower steps of going `way` degrees to the right.
    pub fn going(&self, way: f32) -> Self {
        if way == 0.0 {
            return *self;
        }
        let is_backwards = way.abs() > 90.0;
        let is_crouched = self.hips.1 != 0.0;
        let lean = match (is_crouched, is_backwards) {
            (true, _) => 0.9,
            (_, true) => 0.3,
            _ => 0.6,
        };
        Self {
            way,
            speed: self.speed * 0.85,
            reach: self.reach * if is_backwards { 0.7 } else { 0.85 },
            // On bent knees: a leg that straightens would snap at the ends of the step.
            hips: (self.hips.0 - 0.03, self.hips.1),
            lift: self.lift.min(if is_backwards { 0.14 } else { 0.2 }),
            roll: (self.roll.0 * 0.6, self.roll.1 * 0.8),
            lean: self.lean * lean,
            arm: (self.arm.0, self.arm.1 * 0.55, self.arm.2),
            ..*self
        }
    }

    /// The same run with strides this many times as long. A foot is down for no further, so it spends
    /// the rest in the air.
    pub fn bounding(&self, longer: f32) -> Self {
        let bob = self.bob * longer;
        Self {
            speed: self.speed * longer,
            duty: self.duty / longer,
            lift: (self.lift * longer).min(HIGHEST_LIFT),
            bob,
            // They are as low as ever over a planted foot.
            hips: (self.hips.0 + self.bob - bob, self.hips.1),
            ..*self
        }
    }

    /// Whether there is a moment at which neither foot is down.
    pub fn is_run(&self) -> bool {
        self.duty < 0.5
    }

    /// `phase` runs from 0 to 1, starting as the left foot comes down.
    pub fn pose(&self, phase: f32) -> Pose {
        // Going backwards is going forwards in reverse, along the opposite way.
        let (phase, line) = match self.way.abs() > 90.0 {
            true => (
                (self.duty - phase).rem_euclid(1.0),
                180.0f32.copysign(self.way) - self.way,
            ),
            false => (phase, -self.way),
        };
        let turned = |share: f32, offset: Vec3| about(Vec3::y(), line * share) * offset;
        let feet = [(phase, 0.085), ((phase + 0.5).fract(), -0.085)].map(|(phase, x)| {
            let (z, ankle, pitch) = self.foot(phase);
            (turned(1.0, v(x, 0.0, z)) + turned(FOOT_TURN, ankle), pitch)
        });
        let from_mid_stance = TAU * (phase - self.duty / 2.0);
        // 1 with the left leg ahead, and so the right arm.
        let stride = |lag: f32| (TAU * (phase - lag + (0.6 - self.duty) / 3.0)).cos();
        let (mean, swing, elbow) = self.arm;
        // The forearm trails the upper arm, and the elbow goes out as it goes back.
        let arm = |side: f32| {
            let (ahead, trailing) = (side * stride(0.0), side * stride(0.06));
            v(
                mean + swing * ahead,
                10.0 - 0.08 * swing * ahead,
                elbow + 0.45 * swing * trailing,
            )
        };
        let sway = v(0.018 * from_mid_stance.cos(), 0.0, 0.0);
        let hips = v(
            0.0,
            self.hips.0 + self.bob * (2.0 * from_mid_stance).cos(),
            self.hips.1,
        );
        Pose {
            hips: turned(1.0, sway) + turned(HIP_TURN, hips),
            lean: self.lean - 30.0 * self.bob * (2.0 * from_mid_stance).cos(),
            twist: -(3.0 + 0.14 * swing) * stride(0.0),
            turn: line * HIP_TURN,
            roll: 2.5 * from_mid_stance.cos(),
            ankles: feet.map(|(ankle, _)| ankle),
            foot_pitch: feet.map(|(_, pitch)| pitch),
            foot_yaw: [line * FOOT_TURN; 2],
            arms: [arm(-1.0), arm(1.0)],
            ..Pose::standing()
        }
    }

    /// How far ahead the foot would lie if it were flat, the ankle from there, and the foot's pitch.
    fn foot(&self, phase: f32) -> (f32, Vec3, f32) {
        let planted = |share: f32| {
            let pitch = self.roll.0 * (1.0 - smooth(share / 0.22))
                + self.roll.1 * ((share - 0.5) / 0.5).max(0.0).powi(2);
            let z = self.reach - self.speed * self.period * self.duty * share;
            (z, planted_ankle(0.0, 0.0, pitch), pitch)
        };
        if phase < self.duty {
            return planted(phase / self.duty);
        }
        let share = (phase - self.duty) / (1.0 - self.duty);
        let (from, to) = (planted(1.0), planted(0.0));
        // The foot trails on after it leaves, and paws back before it lands.
        let ground_run = self.speed * self.period * (1.0 - self.duty);
        let trail = 0.45 * ground_run * share * (1.0 - share) * (1.0 - 2.0 * share);
        let lift = self.lift * (PI * share.powf(0.8)).sin();
        let flick = 90.0 * self.lift * (PI * share).sin();
        (
            mix(from.0, to.0, smooth(share)) - trail,
            from.1.lerp(&to.1, smooth(share)) + Vec3::y() * lift,
            mix(self.roll.1, self.roll.0, smooth(share * 1.1)) + flick,
        )
    }
}
