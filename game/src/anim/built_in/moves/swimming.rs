//! The clips in water.

use super::{through, EDGE};
use crate::{
    anim::built_in::{pose::Pose, v},
    geometry::Vec3,
};
use std::f32::consts::TAU;

/// The breaststroke, which suits a dive too.
pub fn swim(share: f32) -> Pose {
    let stroke = |pitch, arm: Vec3, ankle: Vec3, splay: f32| Pose {
        hips: EDGE,
        pitch,
        lean: 0.0,
        ankles: [1.0, -1.0].map(|side| EDGE + v(ankle.x * side, ankle.y, ankle.z)),
        foot_pitch: [130.0 - 1.5 * splay; 2],
        foot_yaw: [-splay, splay],
        arms: [arm; 2],
        palms: 78.0,
        ..Pose::standing()
    };
    let gliding = stroke(78.0, v(162.0, 10.0, 8.0), v(0.08, -0.16, -0.87), 0.0);
    let keys = [
        (0.0, gliding),
        (0.15, gliding),
        (
            0.4,
            stroke(70.0, v(140.0, -48.0, 35.0), v(0.09, -0.22, -0.82), 0.0),
        ),
        (
            0.58,
            stroke(62.0, v(45.0, 22.0, 125.0), v(0.16, -0.2, -0.52), 20.0),
        ),
        (
            0.78,
            stroke(72.0, v(125.0, 8.0, 55.0), v(0.38, -0.2, -0.62), 25.0),
        ),
        (1.0, gliding),
    ];
    through(&keys, share)
}

pub fn tread(share: f32) -> Pose {
    let (scull, turn) = (TAU * share).sin_cos();
    let ankle = |side: f32| {
        EDGE + v(
            0.17 * side,
            -0.72 + 0.1 * scull * side,
            -0.08 + 0.14 * turn * side,
        )
    };
    Pose {
        hips: EDGE,
        pitch: 10.0,
        ankles: [ankle(1.0), ankle(-1.0)],
        foot_pitch: [45.0; 2],
        foot_yaw: [15.0, -15.0],
        arms: [v(38.0 + 20.0 * scull, 52.0, 45.0 + 18.0 * turn); 2],
        palms: 30.0,
        ..Pose::standing()
    }
}
