//! What a foot is told in each tick.

use super::{hold::Activity, terrain::Terrain};
use crate::fit::{Leg, LegPose, MAX_SOLE_POINTS};
use fyrox::core::arrayvec::ArrayVec;
use parry3d::glamx::{Mat3A, Quat, Vec3A};

pub type Sole = ArrayVec<Vec3A, MAX_SOLE_POINTS>;

/// The foot as the clip has it.
pub struct Authored {
    /// Its underside, and after that perhaps the rest of it.
    pub sole: Sole,
    pub underside: usize,
    pub hip: Vec3A,
    pub ankle: Vec3A,
    /// Metres along the leg's bones.
    pub length: f32,
    /// Its axes, if it can be turned.
    pub rotation: Option<Quat>,
}

/// What is the same for every foot in a tick.
#[derive(Clone, Copy)]
pub struct Footwork<'a> {
    pub terrain: Terrain<'a>,
    pub activity: Activity,
    /// The height of the clip's floor, and a level axis of the model.
    pub floor: f32,
    pub side: Vec3A,
    /// Between the hips.
    pub centre: Vec3A,
    pub sprawl: f32,
    /// Metres by which the pelvis was raised in the last tick.
    pub pelvis: f32,
    pub holds_feet: bool,
    /// The share of the body's speed that the clip's stride does not cover.
    pub slip: f32,
    /// What a metre of a person's stairs is to this character.
    pub stair_unit: f32,
    pub dt: f32,
}

/// Only the underside of the foot, unless it `is_whole`. That is enough away from steps, and quicker.
pub fn authored(leg: &Leg, pose: &LegPose, is_whole: bool) -> Authored {
    let rotation = |foot: usize| {
        let axes = Mat3A::from_mat4(pose.matrices[foot]);
        let (x, z) = (
            axes.x_axis.normalize_or(Vec3A::X),
            axes.x_axis.cross(axes.y_axis).normalize_or(Vec3A::Z),
        );
        Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z))
    };
    let count = if is_whole { usize::MAX } else { leg.underside };
    let chain = leg.chain(pose);
    Authored {
        length: chain.length(),
        sole: leg.sole(pose).take(count).collect(),
        underside: leg.underside,
        hip: Vec3A::from_vec4(pose.matrices[leg.bones[0]].w_axis),
        ankle: chain.ankle(),
        rotation: leg.foot.map(rotation),
    }
}
