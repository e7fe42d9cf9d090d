//! The clips that hold an edge or a ladder.

use super::{through, tread_cycle, EDGE};
use crate::{
    anim::built_in::{
        pose::{smooth, Pose},
        v,
    },
    geometry::Vec3,
};
use std::f32::consts::TAU;

/// Metres from the middle to a wrist that holds something.
const SPREAD: f32 = 0.25;

/// A foot in a key pose.
#[derive(Clone, Copy)]
struct Foot {
    /// The ankle's metres over the edge and ahead of the edge.
    height: f32,
    ahead: f32,
    /// Degrees, toes down.
    pitch: f32,
}

fn foot(height: f32, ahead: f32, pitch: f32) -> Foot {
    Foot {
        height,
        ahead,
        pitch,
    }
}

/// A key pose. The hips are placed in metres from the edge, and the lean is in degrees.
fn key(hip_height: f32, hips_ahead: f32, lean: f32, left: Foot, right: Foot) -> Pose {
    let ankle = |x: f32, foot: Foot| EDGE + v(x, foot.height, foot.ahead);
    Pose {
        hips: EDGE + v(0.0, hip_height, hips_ahead),
        lean,
        ankles: [ankle(0.13, left), ankle(-0.13, right)],
        foot_pitch: [left.pitch, right.pitch],
        foot_yaw: [18.0, -18.0],
        ..Pose::standing()
    }
}

/// Left and right of `middle`.
fn hands(middle: Vec3) -> [Vec3; 2] {
    [SPREAD, -SPREAD].map(|x| middle + Vec3::x() * x)
}

fn hanging() -> Pose {
    key(
        -0.94,
        -0.24,
        5.0,
        foot(-1.78, -0.22, 50.0),
        foot(-1.7, -0.27, 40.0),
    )
}

pub fn mantle(share: f32) -> Pose {
    // The right knee comes up sideways, since there is a wall in front of it.
    let knee_out = |mut pose: Pose, by: f32| {
        pose.ankles[1].x -= 0.25 * by;
        pose.foot_yaw[1] -= 50.0 * by;
        pose
    };
    let keys = [
        (0.0, hanging()),
        (
            0.2,
            key(
                -0.68,
                -0.38,
                14.0,
                foot(-1.28, -0.2, -10.0),
                foot(-1.48, -0.28, 45.0),
            ),
        ),
        (
            0.4,
            key(
                -0.3,
                -0.38,
                24.0,
                foot(-1.1, -0.22, 25.0),
                foot(-1.02, -0.3, 20.0),
            ),
        ),
        (
            0.55,
            knee_out(
                key(
                    0.06,
                    -0.3,
                    48.0,
                    foot(-0.78, -0.3, 50.0),
                    foot(-0.58, -0.42, 40.0),
                ),
                0.6,
            ),
        ),
        (
            0.64,
            knee_out(
                key(
                    0.24,
                    -0.32,
                    66.0,
                    foot(-0.6, -0.34, 55.0),
                    foot(0.08, -0.36, 30.0),
                ),
                1.0,
            ),
        ),
        (
            0.71,
            knee_out(
                key(
                    0.32,
                    -0.3,
                    74.0,
                    foot(-0.48, -0.36, 55.0),
                    foot(0.14, -0.08, 10.0),
                ),
                0.4,
            ),
        ),
        (
            0.83,
            key(
                0.56,
                -0.08,
                58.0,
                foot(0.24, -0.42, 55.0),
                foot(0.09, 0.06, 0.0),
            ),
        ),
        (
            1.0,
            key(0.93, 0.22, 10.0, foot(0.1, 0.3, 0.0), foot(0.1, 0.06, 8.0)),
        ),
    ];
    let free = Pose {
        arms: [v(12.0, 12.0, 45.0); 2],
        ..through(&keys, share)
    };
    free.reaching(hands(EDGE))
        .towards(&free, smooth((share - 0.74) / 0.2))
}

/// The legs swing past on the right. It goes over the edge in the middle of the clip.
pub fn vault(share: f32) -> Pose {
    let aside = |mut pose: Pose, by: f32| {
        pose.hips.x -= 0.3 * by;
        pose.ankles = [0, 1].map(|side| pose.ankles[side] - Vec3::x() * by * [1.5, 1.25][side]);
        Pose {
            turn: -70.0 * by,
            roll: -55.0 * by,
            foot_yaw: [-60.0 * by; 2],
            ..pose
        }
    };
    let keys = [
        (
            0.0,
            key(
                -0.05,
                -0.9,
                22.0,
                foot(-0.75, -0.85, 20.0),
                foot(-0.8, -1.25, 55.0),
            ),
        ),
        (
            0.26,
            aside(
                key(
                    0.24,
                    -0.45,
                    58.0,
                    foot(-0.05, -0.85, 50.0),
                    foot(-0.1, -0.95, 60.0),
                ),
                0.2,
            ),
        ),
        (
            0.42,
            aside(
                key(
                    0.38,
                    -0.22,
                    64.0,
                    foot(0.34, -0.45, 10.0),
                    foot(0.42, -0.55, 20.0),
                ),
                0.5,
            ),
        ),
        (
            0.58,
            aside(
                key(0.38, 0.0, 58.0, foot(0.27, 0.15, 0.0), foot(0.34, 0.0, 5.0)),
                0.5,
            ),
        ),
        (
            0.8,
            aside(
                key(
                    0.28,
                    0.3,
                    22.0,
                    foot(0.16, 0.9, 0.0),
                    foot(0.22, 0.65, 15.0),
                ),
                0.25,
            ),
        ),
        (
            1.0,
            key(
                0.15,
                0.65,
                8.0,
                foot(-0.58, 1.0, 5.0),
                foot(-0.42, 0.7, 35.0),
            ),
        ),
    ];
    let free = Pose {
        arms: [v(-10.0, 35.0, 50.0), v(25.0, 100.0, 35.0)],
        ..through(&keys, share)
    };
    // The right hand makes way for the legs.
    let held = free.reaching(hands(EDGE));
    let mut pose = held.towards(&free, smooth((share - 0.7) / 0.25));
    pose.arms[1] = held.arms[1].lerp(&free.arms[1], smooth((share - 0.36) / 0.16));
    pose
}

pub fn hang(share: f32) -> Pose {
    let mut pose = hanging();
    let (sway, breath) = (TAU * share).sin_cos();
    pose.hips += v(0.012 * sway, 0.008 * breath, 0.0);
    pose.ankles = pose
        .ankles
        .map(|ankle| ankle + v(0.03 * sway, 0.0, 0.015 * breath));
    pose.reaching(hands(EDGE))
}

pub fn shimmy(share: f32) -> Pose {
    let mut pose = hanging();
    let sway = (TAU * share).sin();
    let ahead = [0.0, 0.5].map(|lag| -Vec3::x() * tread_cycle(share + lag).0);
    pose.hips += v(0.0, 0.06, -0.03);
    pose.roll = 5.0 * sway;
    pose.ankles = [0, 1].map(|side| pose.ankles[side] + ahead[side] * 0.07 + v(0.04, 0.1, 0.0));
    pose.reaching([0, 1].map(|side| hands(EDGE)[side] + ahead[side] * 0.14))
}

/// Each foot goes with the opposite hand.
pub fn climb(share: f32) -> Pose {
    const REACH: f32 = 0.28;
    let limb = |lag: f32, middle: Vec3| {
        let (ahead, lift) = tread_cycle(share + lag);
        middle + v(0.0, REACH * ahead, -0.07 * lift)
    };
    let sway = (TAU * share).sin();
    let pose = Pose {
        hips: EDGE + v(0.025 * sway, 0.0, -0.42),
        lean: 13.0,
        roll: -5.0 * (TAU * share).cos(),
        ankles: [(0.5, 0.13), (0.0, -0.13)].map(|(lag, x)| limb(lag, EDGE + v(x, -0.59, -0.17))),
        foot_yaw: [22.0, -22.0],
        ..Pose::standing()
    };
    pose.reaching([(0.0, 0.19), (0.5, -0.19)].map(|(lag, x)| limb(lag, EDGE + v(x, 0.56, 0.0))))
}
