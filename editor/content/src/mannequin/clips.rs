//! The animation clips.

use super::{
    gait::GAITS,
    pose::{planted_ankle, smooth, Pose},
};
use crate::v;
use std::f32::consts::TAU;

const FRAMES_PER_SECOND: f32 = 60.0;

pub struct Clip {
    pub name: &'static str,
    pub frames: Vec<(f32, Pose)>,
}

/// `pose` takes the share of the clip that has played.
fn clip(name: &'static str, seconds: f32, pose: impl Fn(f32) -> Pose) -> Clip {
    let count = (seconds * FRAMES_PER_SECOND).round().min(48.0) as usize;
    let shares = (0..=count).map(|frame| frame as f32 / count as f32);
    let frames = shares.map(|share| (share * seconds, pose(share))).collect();
    Clip { name, frames }
}

fn breathing(mut pose: Pose, share: f32) -> Pose {
    let (sway, breath) = ((TAU * share).sin(), (2.0 * TAU * share).sin());
    pose.hips += v(0.012 * sway, 0.003 * breath, 0.0);
    pose.arms = pose
        .arms
        .map(|arm| arm + v(2.5 * breath, 0.0, 4.0 * breath));
    pose
}

pub fn all() -> Vec<Clip> {
    let standing = Pose::standing();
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
        hips: v(0.0, 0.78, -0.08),
        lean: 26.0,
        arms: [v(30.0, 20.0, 50.0); 2],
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
    let falling = |share: f32| {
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
    let pushing = standing.towards(&absorbing, 0.35);

    let mut clips = vec![
        clip("idle", 5.0, |share| breathing(standing, share)),
        clip("crouch_idle", 5.0, |share| breathing(crouching, share)),
        clip("jump_start", 0.14, |share| {
            pushing.towards(&stretched, smooth(share))
        }),
        clip("tucked_air", 0.4, |share| {
            stretched.towards(&tucked, smooth(share * 1.8))
        }),
        clip("fall", 0.9, falling),
        clip("land", 0.36, |share| {
            let sunk = pushing.towards(&absorbing, smooth(share / 0.25));
            sunk.towards(&standing, smooth((share - 0.25) / 0.75))
        }),
    ];
    clips.extend(
        GAITS
            .iter()
            .map(|gait| clip(gait.name, gait.period, |share| gait.pose(share.fract()))),
    );
    clips
}
