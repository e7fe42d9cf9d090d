//! The clips that keep low on the floor.

use super::tread_cycle;
use crate::{
    anim::built_in::{pose::Pose, v},
    geometry::Vec3,
};
use std::f32::consts::TAU;

/// Feet first, on one hip, with a hand trailing.
pub fn slide(share: f32) -> Pose {
    let shake = (TAU * share).sin();
    Pose {
        hips: v(0.0, 0.17, 0.0),
        pitch: -62.0,
        lean: 4.0 + shake,
        turn: -12.0,
        ankles: [v(0.1, 0.1, 0.8), v(-0.16, 0.09, 0.42)],
        foot_pitch: [-35.0, 0.0],
        foot_yaw: [5.0, -30.0],
        arms: [v(25.0 + 3.0 * shake, 35.0, 55.0), v(-72.0, 38.0, 40.0)],
        ..Pose::standing()
    }
}

/// On hands and knees.
pub fn crawl(share: f32) -> Pose {
    const REACH: f32 = 0.16;
    let limb = |lag: f32, middle: Vec3| {
        let (ahead, lift) = tread_cycle(share + lag);
        middle + v(0.0, 0.06 * lift, REACH * ahead)
    };
    let pose = Pose {
        hips: v(0.0, 0.5, 0.0),
        pitch: 91.0,
        lean: 0.0,
        hip_twist: 5.0 * (TAU * share).cos(),
        chest_twist: -6.0 * (TAU * share).cos(),
        ankles: [(0.5, 0.14), (0.0, -0.14)].map(|(lag, x)| limb(lag, v(x, 0.16, -0.5))),
        foot_pitch: [78.0; 2],
        foot_yaw: [0.0; 2],
        ..Pose::standing()
    };
    pose.reaching([(0.0, 0.22), (0.5, -0.22)].map(|(lag, x)| limb(lag, v(x, 0.1, 0.56))))
}
