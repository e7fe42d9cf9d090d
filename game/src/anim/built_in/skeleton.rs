//! The bones. At rest none is rotated and the arms hang down.

use super::{v, Vec3};

pub const HIPS: usize = 1;
pub const SPINE: usize = 2;
pub const CHEST: usize = 3;
pub const NECK: usize = 4;
pub const HEAD: usize = 5;
pub const COUNT: usize = 20;

/// Metres.
pub const THIGH: f32 = 0.44;
pub const SHIN: f32 = 0.43;
pub const ANKLE_HEIGHT: f32 = 0.08;
/// From under the ankle to the ball of the foot, and back to the heel.
pub const BALL: f32 = 0.13;
pub const HEEL: f32 = 0.05;

/// The bones of one side of the body.
#[derive(Clone, Copy)]
pub struct Side {
    /// 1 on the left, -1 on the right.
    pub sign: f32,
    pub arm: usize,
    pub forearm: usize,
    pub hand: usize,
    pub thigh: usize,
    pub shin: usize,
    pub foot: usize,
    pub toes: usize,
}

const fn side(sign: f32, first: usize) -> Side {
    Side {
        sign,
        arm: first,
        forearm: first + 1,
        hand: first + 2,
        thigh: first + 3,
        shin: first + 4,
        foot: first + 5,
        toes: first + 6,
    }
}

pub const SIDES: [Side; 2] = [side(1.0, 6), side(-1.0, 13)];

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In the model's space.
    pub rest: Vec3,
}

pub fn bones() -> Vec<Bone> {
    let bone = |name: &str, parent, rest| Bone {
        name: name.to_owned(),
        parent,
        rest,
    };
    let mut bones = vec![
        bone("root", None, Vec3::zeros()),
        bone("hips", Some(0), v(0.0, 0.98, 0.0)),
        bone("spine", Some(HIPS), v(0.0, 1.09, 0.0)),
        bone("chest", Some(SPINE), v(0.0, 1.26, 0.0)),
        bone("neck", Some(CHEST), v(0.0, 1.51, -0.01)),
        bone("head", Some(NECK), v(0.0, 1.6, 0.0)),
    ];
    for (side, suffix) in SIDES.into_iter().zip(["l", "r"]) {
        let limbs = [
            ("arm", CHEST, v(0.195, 1.44, -0.01)),
            ("forearm", side.arm, v(0.195, 1.15, -0.01)),
            ("hand", side.forearm, v(0.195, 0.9, -0.01)),
            ("thigh", HIPS, v(0.09, ANKLE_HEIGHT + SHIN + THIGH, 0.0)),
            ("shin", side.thigh, v(0.09, ANKLE_HEIGHT + SHIN, 0.0)),
            ("foot", side.shin, v(0.09, ANKLE_HEIGHT, 0.0)),
            ("toes", side.foot, v(0.09, 0.0, BALL)),
        ];
        bones.extend(limbs.map(|(name, parent, rest)| {
            bone(
                &format!("{name}_{suffix}"),
                Some(parent),
                v(rest.x * side.sign, rest.y, rest.z),
            )
        }));
    }
    bones
}
