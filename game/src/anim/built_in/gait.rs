//! Walk and run cycles in which a planted foot moves back at exactly the gait's speed.

use super::arm_swing::ArmSwing;
use super::pose::{about, mix, planted_ankle, smooth, Pose};
use super::{v, Vec3};
use std::f32::consts::{PI, TAU};

/// Lengths are in metres and angles in degrees.
#[derive(Clone, Copy)]
pub struct Gait {
    pub name: &'static str,
    /// The direction of travel, to the right of the front.
    way: f32,
    /// Metres per second.
    pub speed: f32,
    /// Seconds for two steps.
    pub period: f32,
    /// The share of the cycle for which each foot is down.
    duty: f32,
    /// How far ahead of the origin a foot comes down.
    reach: f32,
    hip_height: f32,
    /// How far the hips are ahead of the origin.
    hip_shift: f32,
    /// How much higher the hips are over a planted foot: a walk vaults, a run sinks.
    bob: f32,
    lift: f32,
    /// The foot's pitch as it comes down.
    strike_pitch: f32,
    /// The foot's pitch as it leaves the ground.
    toe_off_pitch: f32,
    lean: f32,
    /// How far the hips tilt to either side, with the planted leg's hip up.
    hip_list: f32,
    /// How far the hips turn either way with the legs.
    hip_twist: f32,
    /// How far the chest turns either way with the arms.
    chest_twist: f32,
    arms: ArmSwing,
}

/// The walk's and the run's cadence, arms, pelvis and chest follow measured people: the tests have the figures and their sources.
pub const GAITS: [Gait; 4] = [
    Gait {
        name: "walk",
        way: 0.0,
        speed: 1.5,
        period: 1.0,
        duty: 0.6,
        reach: 0.35,
        hip_height: 0.94,
        hip_shift: 0.0,
        bob: 0.02,
        lift: 0.065,
        strike_pitch: -18.0,
        toe_off_pitch: 52.0,
        lean: 4.0,
        hip_list: 4.5,
        hip_twist: 6.5,
        chest_twist: 2.25,
        arms: ArmSwing {
            forwards: [-24.0, 7.0],
            outwards: [12.0, 11.0],
            elbow: [26.0, 51.0],
            inward_turn: 6.0,
        },
    },
    Gait {
        name: "run",
        way: 0.0,
        speed: 4.0,
        period: 0.68,
        duty: 0.3,
        reach: 0.29,
        hip_height: 0.914,
        hip_shift: 0.0,
        bob: -0.035,
        lift: 0.27,
        strike_pitch: -8.0,
        toe_off_pitch: 55.0,
        lean: 18.0,
        hip_list: 6.0,
        hip_twist: 2.25,
        chest_twist: 13.75,
        arms: ArmSwing {
            forwards: [-38.0, -7.0],
            outwards: [25.0, 21.0],
            elbow: [69.0, 126.0],
            inward_turn: 17.0,
        },
    },
    Gait {
        name: "sprint",
        way: 0.0,
        speed: 6.5,
        period: 0.56,
        duty: 0.24,
        reach: 0.3,
        hip_height: 0.905,
        hip_shift: 0.0,
        bob: -0.03,
        lift: 0.4,
        strike_pitch: 2.0,
        toe_off_pitch: 60.0,
        lean: 26.0,
        hip_list: 5.0,
        hip_twist: 4.0,
        chest_twist: 17.0,
        arms: ArmSwing {
            forwards: [-48.0, 42.0],
            outwards: [24.0, 15.0],
            elbow: [66.0, 112.0],
            inward_turn: 16.0,
        },
    },
    Gait {
        name: "crouch_walk",
        way: 0.0,
        speed: 1.4,
        period: 0.84,
        duty: 0.58,
        reach: 0.3,
        hip_height: 0.6,
        hip_shift: -0.15,
        bob: 0.008,
        lift: 0.06,
        strike_pitch: -10.0,
        toe_off_pitch: 45.0,
        lean: 52.0,
        hip_list: 2.5,
        hip_twist: 5.0,
        chest_twist: 5.0,
        arms: ArmSwing {
            forwards: [48.0, 66.0],
            outwards: [30.0, 27.0],
            elbow: [78.0, 96.0],
            inward_turn: 12.0,
        },
    },
];

/// The directions that a gait has a clip for besides forwards, in degrees to the right. Between a
/// sideways clip and a backwards clip the hips turn over, and a blend of the two would cross the
/// legs, so the backward diagonals have their own clips.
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
/// The share of a gait's swing that its hips, chest and arms keep when it goes another way.
const SIDESTEP_SWING: f32 = 0.6;
/// The share of a foot's time on the ground after which its hip is highest, as it takes the weight.
const LOADED: f32 = 0.35;
/// The share of a foot's time on the ground after which its heel starts to rise.
const HEEL_OFF: f32 = 0.5;
/// The share of the ground's speed that a foot keeps as it leaves, and has as it lands. Less jolts the
/// foot, and more carries it out of the leg's reach.
const TRAIL: f32 = 0.45;
/// Metres. A heel that is lifted further meets the thigh.
const HIGHEST_LIFT: f32 = 0.55;

impl Gait {
    /// The same gait with the shorter, lower steps of going `way` degrees to the right.
    pub fn going(&self, way: f32) -> Self {
        if way == 0.0 {
            return *self;
        }
        let is_backwards = way.abs() > 90.0;
        let is_crouched = self.hip_shift != 0.0;
        let lean = if is_crouched {
            0.9
        } else if is_backwards {
            0.3
        } else {
            0.6
        };
        Self {
            way,
            speed: self.speed * 0.85,

            reach: self.reach * if is_backwards { 0.7 } else { 0.85 },
            // On bent knees: a leg that straightens would snap at the ends of the step.
            hip_height: self.hip_height - 0.03,
            lift: self.lift.min(if is_backwards { 0.14 } else { 0.2 }),
            strike_pitch: self.strike_pitch * 0.6,
            toe_off_pitch: self.toe_off_pitch * 0.8,
            lean: self.lean * lean,
            hip_list: self.hip_list * SIDESTEP_SWING,
            chest_twist: self.chest_twist * SIDESTEP_SWING,
            arms: self.arms.scaled(SIDESTEP_SWING),
            ..*self
        }
    }

    /// The same run with strides this many times as long. A foot stays down for the same distance,
    /// and spends the rest of the stride in the air.
    pub fn bounding(&self, longer: f32) -> Self {
        let bob = self.bob * longer;
        Self {
            speed: self.speed * longer,
            duty: self.duty / longer,
            lift: (self.lift * longer).min(HIGHEST_LIFT),
            bob,
            // The hips are as low as before over a planted foot.
            hip_height: self.hip_height + self.bob - bob,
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
        let (phase, line) = if self.way.abs() > 90.0 {
            (
                (self.duty - phase).rem_euclid(1.0),
                180.0f32.copysign(self.way) - self.way,
            )
        } else {
            (phase, -self.way)
        };
        let turned = |share: f32, offset: Vec3| about(Vec3::y(), line * share) * offset;
        let feet = [(phase, 0.085), ((phase + 0.5).fract(), -0.085)].map(|(phase, x)| {
            let (z, ankle, pitch) = self.foot(phase);
            (turned(1.0, v(x, 0.0, z)) + turned(FOOT_TURN, ankle), pitch)
        });
        let from_mid_stance = TAU * (phase - self.duty / 2.0);
        // The share of a cycle since the left leg, and so the right arm, was furthest ahead. In a
        // run that is before the foot comes down.
        let since_ahead = phase + (0.6 - self.duty) / 3.0;
        let left_ahead = (TAU * since_ahead).cos();
        let sway = v(0.018 * from_mid_stance.cos(), 0.0, 0.0);
        let hips = v(
            0.0,
            self.hip_height + self.bob * (2.0 * from_mid_stance).cos(),
            self.hip_shift,
        );
        Pose {
            hips: turned(1.0, sway) + turned(HIP_TURN, hips),
            lean: self.lean - 30.0 * self.bob * (2.0 * from_mid_stance).cos(),
            hip_twist: -self.hip_twist * left_ahead,
            chest_twist: self.chest_twist * left_ahead,
            turn: line * HIP_TURN,
            roll: self.hip_list * (TAU * (phase - LOADED * self.duty)).cos(),
            ankles: feet.map(|(ankle, _)| ankle),
            foot_pitch: feet.map(|(_, pitch)| pitch),
            foot_yaw: [line * FOOT_TURN; 2],
            arms: [since_ahead + 0.5, since_ahead].map(|phase| self.arms.arm(phase)),
            inward_turn: self.arms.inward_turn,
            ..Pose::standing()
        }
    }

    /// How far ahead the foot would lie if it were flat, the ankle from there, and the foot's pitch.
    fn foot(&self, phase: f32) -> (f32, Vec3, f32) {
        let planted = |share: f32| {
            let pitch = self.strike_pitch * (1.0 - smooth(share / 0.22))
                + self.toe_off_pitch * ((share - HEEL_OFF) / (1.0 - HEEL_OFF)).max(0.0).powi(2);
            let z = self.reach - self.speed * self.period * self.duty * share;
            (z, planted_ankle(0.0, 0.0, pitch), pitch)
        };
        if phase < self.duty {
            return planted(phase / self.duty);
        }
        let share = (phase - self.duty) / (1.0 - self.duty);
        let (from_z, from_ankle, _) = planted(1.0);
        let (to_z, to_ankle, _) = planted(0.0);
        // The foot trails on after it leaves, and paws back before it lands.
        let ground_run = self.speed * self.period * (1.0 - self.duty);
        let trail = TRAIL * ground_run * share * (1.0 - share) * (1.0 - 2.0 * share);
        let lift = self.lift * (PI * share.powf(0.8)).sin();
        let flick = 90.0 * self.lift * (PI * share).sin();
        (
            mix(from_z, to_z, smooth(share)) - trail,
            from_ankle.lerp(&to_ankle, smooth(share)) + Vec3::y() * lift,
            mix(self.toe_off_pitch, self.strike_pitch, smooth(share * 1.1)) + flick,
        )
    }
}
