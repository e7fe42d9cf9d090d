//! The animation clips.

use super::{
    gait::{Gait, DIAGONALS, GAITS, WAYS},
    pose::{planted_ankle, smooth, Pose},
    v,
};
use crate::anim::Hands;
use std::f32::consts::TAU;

const FRAMES_PER_SECOND: f32 = 60.0;

pub struct Clip {
    pub name: String,
    pub seconds: f32,
    /// For a gait, the speed in m/s.
    pub speed: Option<f32>,
    pub hands: Hands,
    /// Takes the share of the clip that has played.
    pose: Box<dyn Fn(f32) -> Pose>,
}

impl Clip {
    pub fn frames(&self) -> Vec<(f32, Pose)> {
        let count = (self.seconds * FRAMES_PER_SECOND).round().min(48.0) as usize;
        let shares = (0..=count).map(|frame| frame as f32 / count as f32);
        shares
            .map(|share| (share * self.seconds, (self.pose)(share)))
            .collect()
    }
}

pub(super) fn clip(name: &str, seconds: f32, pose: impl Fn(f32) -> Pose + 'static) -> Clip {
    Clip {
        name: name.to_owned(),
        seconds,
        speed: None,
        hands: Hands::Relaxed,
        pose: Box::new(pose),
    }
}

fn cycle(name: &str, gait: Gait) -> Clip {
    let hands = if gait.is_run() {
        Hands::Closed
    } else {
        Hands::Relaxed
    };
    Clip {
        speed: Some(gait.speed),
        hands,
        ..clip(name, gait.period, move |share| gait.pose(share.fract()))
    }
}

/// The weight is on the left leg, whose hip is up and out. The right leg rests a little ahead.
fn at_ease() -> Pose {
    Pose {
        hips: v(0.025, 0.964, 0.0),
        lean: 2.0,
        hip_twist: 3.0,
        chest_twist: -3.0,
        roll: 3.0,
        ankles: [
            planted_ankle(0.097, 0.0, 0.0),
            planted_ankle(-0.11, 0.04, 0.0),
        ],
        arms: [v(-6.0, 19.0, 27.0), v(-3.0, 13.0, 33.0)],
        inward_turn: 20.0,
        ..Pose::standing()
    }
}

fn breathing(mut pose: Pose, share: f32) -> Pose {
    let sway = (TAU * share).sin();
    let breath = (2.0 * TAU * share).sin();
    pose.hips += v(0.005 * sway, 0.003 * breath, 0.0);
    pose.lean += 1.2 * breath;
    pose.roll += 1.5 * sway;
    pose.arms = pose
        .arms
        .map(|arm| arm + v(2.5 * breath, 0.0, 4.0 * breath));
    pose
}

/// The clips that a character of the built-in skeleton needs: all but the forward diagonals.
pub fn all() -> Vec<Clip> {
    let mut clips = with_stride(1.0);
    clips.retain(|clip| DIAGONALS.iter().all(|(way, _)| !clip.name.ends_with(way)));
    clips
}

/// All the clips, with the runs' strides `longer` times as long, which short legs need to keep up.
pub fn with_stride(longer: f32) -> Vec<Clip> {
    let cycle = |name: &str, gait: Gait| {
        if gait.is_run() {
            cycle(name, gait.bounding(longer))
        } else {
            cycle(name, gait)
        }
    };
    let standing = Pose::standing();
    let idle = at_ease();
    let crouching = Pose {
        hips: v(0.0, 0.54, -0.17),
        lean: 46.0,
        ankles: [
            planted_ankle(0.14, 0.08, 0.0),
            planted_ankle(-0.13, -0.2, 30.0),
        ],
        foot_pitch: [0.0, 30.0],
        arms: [v(48.0, 12.0, 62.0), v(36.0, 12.0, 72.0)],
        ..standing
    };
    let absorbing = Pose {
        hips: v(idle.hips.x, 0.78, -0.08),
        lean: 26.0,
        arms: [v(30.0, 20.0, 50.0); 2],
        // The feet land where the idle has them, so that they do not slide as it takes over.
        ankles: idle.ankles,
        ..standing
    };
    let stretched = Pose {
        hips: v(0.0, 1.0, 0.0),
        lean: 4.0,
        ankles: [v(0.1, 0.25, 0.08), v(-0.1, 0.15, -0.16)],
        foot_pitch: [35.0, 55.0],
        arms: [v(-20.0, 16.0, 50.0), v(55.0, 14.0, 70.0)],
        ..standing
    };
    let tucked = Pose {
        hips: v(0.0, 1.0, -0.04),
        lean: 20.0,
        ankles: [v(0.11, 0.54, 0.14), v(-0.11, 0.48, -0.12)],
        foot_pitch: [25.0, 55.0],
        arms: [v(10.0, 30.0, 70.0), v(45.0, 26.0, 75.0)],
        ..standing
    };
    let falling = move |share: f32| {
        let (wave, paddle) = (TAU * share).sin_cos();
        Pose {
            lean: 8.0,
            ankles: [
                v(0.12, 0.2, 0.12 + 0.05 * paddle),
                v(-0.12, 0.17, -0.08 - 0.05 * paddle),
            ],
            foot_pitch: [15.0, 30.0],
            arms: [
                v(15.0 + 10.0 * wave, 48.0, 40.0),
                v(15.0 - 10.0 * wave, 48.0, 40.0),
            ],
            ..standing
        }
    };
    let braced = Pose {
        hips: v(0.0, 0.5, -0.14),
        lean: 52.0,
        arms: [v(55.0, 34.0, 45.0), v(40.0, 40.0, 50.0)],
        ..absorbing
    };
    // Low and wide, with the arms out for balance, which suits a slide in any direction.
    let sliding = move |share: f32| {
        let (wave, wobble) = (TAU * share).sin_cos();
        Pose {
            hips: v(0.015 * wobble, 0.84, -0.05),
            lean: 16.0,
            turn: -25.0,
            roll: 3.0 * wave,
            ankles: [
                planted_ankle(0.2, 0.1, 0.0),
                planted_ankle(-0.2, -0.15, 0.0),
            ],
            foot_yaw: [0.0, -45.0],
            arms: [
                v(28.0, 62.0 + 9.0 * wave, 30.0),
                v(-12.0, 58.0 - 9.0 * wave, 35.0),
            ],
            ..standing
        }
    };
    let pushing = idle.towards(&absorbing, 0.35);

    let mut clips = vec![
        clip("idle", 5.0, move |share| breathing(idle, share)),
        clip("crouch_idle", 5.0, move |share| breathing(crouching, share)),
        clip("jump_start", 0.14, move |share| {
            pushing.towards(&stretched, smooth(share))
        }),
        clip("tucked_air", 0.4, move |share| {
            stretched.towards(&tucked, smooth(share * 1.8))
        }),
        clip("fall", 0.9, falling),
        clip("land", 0.36, move |share| {
            let sunk = pushing.towards(&absorbing, smooth(share / 0.25));
            sunk.towards(&idle, smooth((share - 0.25) / 0.75))
        }),
        clip("hard_land", 0.7, move |share| {
            let sunk = absorbing.towards(&braced, smooth(share / 0.16));
            sunk.towards(&idle, smooth((share - 0.3) / 0.7))
        }),
        clip("slide", 0.8, sliding),
    ];
    clips.extend(GAITS.iter().map(|gait| cycle(gait.name, *gait)));
    // Nobody sprints sideways, so the run's serve for that.
    for gait in GAITS.iter().filter(|gait| gait.name != "sprint") {
        let diagonals = DIAGONALS.into_iter().filter(|_| gait.is_run());
        let ways = WAYS.into_iter().chain(diagonals);
        clips.extend(
            ways.map(|(way, angle)| cycle(&format!("{}_{way}", gait.name), gait.going(angle))),
        );
    }
    clips
}
