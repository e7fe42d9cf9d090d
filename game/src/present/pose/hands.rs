//! Bends an arm so that its hand is on what it holds.

use super::Edits;
use crate::{
    engine::{clips::Arm, nodes},
    geometry::{glam, plain, turn_between, Chain, Knee, Vec3},
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use parry3d::glamx::{Mat4, Quat, Vec3A};

/// The share of its length that an arm is stretched to. A straight one would snap at the elbow.
const STRETCH: f32 = 0.98;
/// How strongly a straight arm's elbow is told where to go, as a share of its length.
const ELBOW_BIAS: f32 = 0.1;

/// Where a hand is to be, in world axes.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct HandTarget {
    pub wrist: Vec3,
    /// The ways that the fingers and the elbow point.
    pub fingers: Vec3,
    pub elbow: Vec3,
    /// From 0, which leaves the clip's arm, to 1.
    pub weight: f32,
}

impl HandTarget {
    /// As a layer of `weight` that holds `other` covers this.
    pub fn covered_by(&self, other: &Self, weight: f32) -> Self {
        let (kept, added) = (self.weight * (1.0 - weight), other.weight * weight);
        let share = added / (kept + added).max(f32::MIN_POSITIVE);
        Self {
            wrist: self.wrist.lerp(&other.wrist, share),
            fingers: self.fingers.lerp(&other.fingers, share),
            elbow: self.elbow.lerp(&other.elbow, share),
            weight: kept + added,
        }
    }
}

/// An arm as it is posed now. Places are measured from an origin, which keeps them precise.
pub struct Limb {
    /// With the matrix of each one's parent.
    bones: [Option<(Handle<Node>, Mat4)>; 3],
    chain: Chain,
    fingers: Vec3A,
}

impl Limb {
    /// `None` if a bone is gone.
    pub fn of(graph: &Graph, arm: &Arm, origin: Vec3) -> Option<Self> {
        let handles = [Some(arm.upper), arm.lower, arm.hand];
        let mut bones = handles.into_iter().flatten();
        if !bones.clone().all(|bone| graph.is_valid_handle(bone)) {
            return None;
        }
        let matrix = |bone| nodes::world_matrix(graph, bone).append_translation(&-origin);
        let last = matrix(bones.next_back()?);
        let joints = handles[..2]
            .iter()
            .flatten()
            .map(|bone| matrix(*bone).column(3).xyz());
        let wrist = last.transform_point(&arm.wrist.into()).coords;
        Some(Self {
            bones: handles.map(|bone| bone.map(|bone| (bone, matrix(graph[bone].parent()).into()))),
            chain: Chain::new(joints.chain([wrist]).map(glam)),
            fingers: glam(last.transform_vector(&arm.fingers)),
        })
    }

    pub fn length(&self) -> f32 {
        self.chain.length()
    }

    /// How far the shoulder must move for the wrist to get to `target`.
    pub fn shortfall(&self, target: Vec3) -> Vec3 {
        let way = target - plain(self.chain.joints[0]);
        way - way.cap_magnitude(STRETCH * self.length())
    }

    pub fn reach(mut self, graph: &mut Graph, hand_target: &HandTarget, edits: &mut Edits) {
        let target = self
            .chain
            .ankle()
            .lerp(glam(hand_target.wrist), hand_target.weight);
        let bias = glam(hand_target.elbow) * ELBOW_BIAS * self.length();
        self.chain.reach(target, Knee { joint: 1, bias }, 0.0);
        let (upper, lower) = (self.chain.turns[0], self.chain.turns[1]);
        let onto = turn_between(lower * self.fingers, glam(hand_target.fingers));
        let hand = Quat::IDENTITY.slerp(onto, hand_target.weight) * lower;
        let turns = [upper, upper.inverse() * lower, lower.inverse() * hand];
        for (bone, turn) in self.bones.into_iter().zip(turns) {
            if let Some((bone, parent)) = bone {
                edits.add(graph, bone, &parent, turn, Vec3A::ZERO);
            }
        }
    }
}
