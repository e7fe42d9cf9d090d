//! A person's two legs, and where a gait's clip has them.

use crate::{
    engine::{
        clips::{apply_track, for_each_track},
        rig::Instance,
    },
    fit::{Floor, Joints, LegPose, LegRig},
    geometry::{glam, rotation_of_axes},
};
use fyrox::{
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph},
};
use parry3d::glamx::{Mat4, Quat, Vec2, Vec3A};
use std::f32::consts::TAU;

/// The poses of a clip that are looked at.
const SAMPLES: usize = 24;
/// The most strides that one clip may hold.
const MOST_CYCLES: usize = 8;

/// One foot at rest, in the model's space.
#[derive(Clone, Debug)]
pub struct FootRest {
    /// The point of the sole that is furthest ahead: its index, and its place.
    pub toe: usize,
    pub toe_place: Vec3A,
    /// From the foot's space to the model's.
    matrix: Mat4,
}

#[derive(Clone, Debug)]
pub struct Legs {
    pub rig: LegRig,
    pub(super) rests: [FootRest; 2],
    /// In the rest space.
    front: Vec3A,
}

/// When a gait's clip has its feet where.
#[derive(Clone, Copy, Debug)]
pub struct Rhythm {
    /// How many strides of two steps the clip holds.
    pub cycles: f32,
    /// The share of the clip at which the first foot is furthest ahead of the second.
    pub start: f32,
}

/// A model in the rest space, with a local transform for each node of its tree.
struct AtRest<'a> {
    locals: &'a [Mat4],
    floor: Floor,
}

impl Joints for AtRest<'_> {
    fn frame(&self) -> Option<Mat4> {
        Some(self.locals[0])
    }

    fn local(&self, node: usize) -> Option<Mat4> {
        self.locals.get(node).copied()
    }

    fn floor(&self) -> Floor {
        self.floor
    }
}

fn rest_locals(model: &Instance) -> Vec<Mat4> {
    let nodes = &model.skeleton().tree.nodes;
    let local = |(index, node): (usize, &crate::skeleton::TreeNode)| match index {
        0 => Mat4::from(node.matrix),
        _ => Mat4::from(nodes[node.parent].matrix).inverse() * Mat4::from(node.matrix),
    };
    nodes.iter().enumerate().map(local).collect()
}

impl Legs {
    /// `None` unless the model is a humanoid with knees.
    pub fn of(model: &Instance) -> Option<Self> {
        let front = glam(model.skeleton().humanoid()?.front);
        let (rig, _) = LegRig::new(model.skeleton(), model.floor, &[]);
        let [left, right] = &rig.legs[..] else {
            return None;
        };
        let mut pose = LegPose::default();
        let (locals, floor) = (&rest_locals(model), model.floor);
        rig.pose(&AtRest { locals, floor }, &mut pose).ok()?;
        let to_model = pose.matrices[rig.model].inverse();
        let rests = [left, right].map(|leg| {
            let underside = leg.sole(&pose).take(leg.underside).enumerate();
            let (toe, place) = underside
                .max_by(|a, b| a.1.dot(front).total_cmp(&b.1.dot(front)))
                .unwrap_or_default();
            FootRest {
                toe,
                toe_place: to_model.transform_point3a(place),
                matrix: to_model * pose.matrices[leg.foot.unwrap_or(rig.model)],
            }
        });
        Some(Self { rig, rests, front })
    }

    /// An index into the tree.
    pub fn thigh(&self, side: usize) -> usize {
        self.rig.bones[self.rig.legs[side].bones[0]].node
    }

    /// The turn that gives a foot the attitude that it has at rest. A foot with no bone cannot turn.
    pub(super) fn flattening(&self, side: usize, pose: &LegPose) -> Quat {
        self.rig.legs[side].foot.map_or(Quat::IDENTITY, |foot| {
            let at_rest = pose.matrices[self.rig.model] * self.rests[side].matrix;
            rotation_of_axes(&at_rest) * rotation_of_axes(&pose.matrices[foot]).inverse()
        })
    }

    /// Finds the strongest wave in how far the first foot is ahead of the second.
    pub fn rhythm(&self, graph: &Graph, model: &Instance, clip: &Animation) -> Rhythm {
        let (mut locals, mut pose) = (rest_locals(model), LegPose::default());
        let mut waves = [Vec2::ZERO; MOST_CYCLES];
        let bones = self.rig.bones[self.rig.model + 1..]
            .iter()
            .map(|bone| bone.node);
        let bones =
            bones.filter_map(|node| Some((node, graph.try_get_node(model.handle(node)).ok()?)));
        let mut bones = Vec::from_iter(
            bones.map(|(node, it)| (node, vec![it.local_transform().clone(); SAMPLES])),
        );
        for_each_track(clip, |handle, track| {
            let bone = bones
                .iter_mut()
                .find(|(node, _)| model.handle(*node) == handle);
            for (sample, transform) in bone.into_iter().flat_map(|(_, all)| all).enumerate() {
                let time = clip.time_slice().start + clip.length() * sample as f32 / SAMPLES as f32;
                apply_track(track, time, transform);
            }
        });
        for sample in 0..SAMPLES {
            for (node, transforms) in &bones {
                locals[*node] = transforms[sample].matrix().into();
            }
            let joints = AtRest {
                locals: &locals,
                floor: model.floor,
            };
            if self.rig.pose(&joints, &mut pose).is_ok() {
                let ahead =
                    (self.rig.legs[0].ankle(&pose) - self.rig.legs[1].ankle(&pose)).dot(self.front);
                for (cycles, wave) in (1..).zip(&mut waves) {
                    *wave +=
                        Vec2::from_angle(TAU * (cycles * sample) as f32 / SAMPLES as f32) * ahead;
                }
            }
        }
        let waves = (1..)
            .zip(waves)
            .filter(|(_, wave)| wave.length().is_normal());
        let (cycles, wave) = waves
            .max_by(|a, b| a.1.length().total_cmp(&b.1.length()))
            .unwrap_or((1, Vec2::X));
        Rhythm {
            cycles: cycles as f32,
            start: wave.to_angle() / TAU / cycles as f32,
        }
    }
}
