//! What each foot is given in a tick.

use super::ground::GroundProbe;
use crate::{
    fit::{Leg, LegPose, MAX_SOLE_POINTS},
    geometry::rotation_of_axes,
};
use fyrox::core::arrayvec::ArrayVec;
use parry3d::glamx::{Quat, Vec3A};

/// Points on the skin of a foot.
pub type Sole = ArrayVec<Vec3A, MAX_SOLE_POINTS>;

/// A foot as the clip has it.
pub struct ClipFoot {
    /// The points of the underside, and after those perhaps the rest of the foot.
    pub sole: Sole,
    /// How many of the points are the underside.
    pub underside: usize,
    pub hip: Vec3A,
    pub ankle: Vec3A,
    /// Metres along the leg's bones.
    pub leg_length: f32,
    /// The axes of the foot's bone, if the leg has one.
    pub rotation: Option<Quat>,
}

impl ClipFoot {
    /// Reads only the underside unless `is_whole`. The underside is enough away from steps, and quicker.
    pub fn read(leg: &Leg, pose: &LegPose, is_whole: bool) -> Self {
        let rotation = |foot: usize| rotation_of_axes(&pose.matrices[foot]);
        let count = if is_whole { usize::MAX } else { leg.underside };
        let chain = leg.chain(pose);
        Self {
            sole: leg.sole(pose).take(count).collect(),
            underside: leg.underside,
            hip: Vec3A::from_vec4(pose.matrices[leg.bones[0]].w_axis),
            ankle: chain.ankle(),
            leg_length: chain.length(),
            rotation: leg.foot.map(rotation),
        }
    }
}

/// What the body is doing, as far as a foot cares.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub is_grounded: bool,
    /// The horizontal velocity over the ground, in m/s.
    pub velocity: Vec3A,
    /// True during a start, a stop or a turn, and a little after. No clip allows for those.
    pub is_changing: bool,
    /// Whether the body goes nowhere, though it may be turning.
    pub is_on_the_spot: bool,
    /// Whether the body has stopped turning too.
    pub is_at_rest: bool,
    /// Whether the body has been at rest long enough for the feet to have taken their last steps.
    pub has_long_rested: bool,
}

/// What is the same for every foot in a tick.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub probe: GroundProbe<'a>,
    pub activity: Activity,
    /// The height of the clip's floor.
    pub floor: f32,
    /// A horizontal axis of the model.
    pub side: Vec3A,
    /// The point between the hips.
    pub centre: Vec3A,
    /// From 0 for legs that stand under the body to 1 for legs that spread beside it.
    pub sprawl: f32,
    /// Metres by which the pelvis was raised in the last tick.
    pub pelvis: f32,
    pub locks_feet: bool,
    pub is_striding: bool,
    /// The share of the body's speed that the clip's stride does not cover.
    pub slip: f32,
    /// What a metre of a person's stairs is to this character.
    pub stair_unit: f32,
    pub dt: f32,
}
