//! What a fall needs to know of a character's model.

use super::BoneSet;
use crate::{
    engine::{nodes, rig::Instance},
    fit::ragdoll::Segments,
    geometry::{Vec3, HUMAN_HEIGHT},
    present::Edits,
    skeleton::Humanoid,
};
use fyrox::{
    core::{
        algebra::{Matrix4, Quaternion, UnitQuaternion},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};
use parry3d::glamx::Quat;
use std::{fmt, sync::Arc};

#[derive(Clone)]
pub struct Model {
    pub instance: Instance,
    pub humanoid: Arc<Humanoid>,
    pub segments: Arc<Segments>,
    pub bones: BoneSet,
    pub capsule: Handle<Node>,
    /// In metres, when it stands.
    pub height: f32,
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Model")
    }
}

impl Model {
    /// `None` unless it is a humanoid.
    pub fn of(graph: &Graph, instance: &Instance, capsule: Handle<Node>) -> Option<Self> {
        let humanoid = instance.skeleton().humanoid()?.clone();
        let segments = instance.segments()?.clone();
        let mut model = Self {
            bones: BoneSet::of(
                graph,
                graph[capsule].parent(),
                instance,
                &humanoid,
                &segments,
            ),
            instance: instance.clone(),
            humanoid,
            segments,
            capsule,
            height: 0.0,
        };
        let top = model.posed(graph, model.humanoid.tree.top);
        model.height = top.transform_vector(&model.humanoid.up).norm() * instance.skeleton().height;
        model.height.is_normal().then_some(model)
    }

    pub fn body(&self) -> Handle<Node> {
        self.bones.body
    }

    /// Its size over a person's.
    pub fn scale(&self) -> f32 {
        self.height / HUMAN_HEIGHT
    }

    /// Takes what follows a node from its place at rest to where it is now, in world axes from the
    /// body's origin.
    pub fn posed(&self, graph: &Graph, node: usize) -> Matrix4<f32> {
        let from_rest = self.humanoid.tree.nodes[node]
            .matrix
            .try_inverse()
            .unwrap_or_default();
        let to_world = nodes::world_pose(graph, self.body())
            .rotation
            .to_homogeneous();
        to_world * self.bones.matrix(graph, self.instance.handle(node)) * from_rest
    }

    /// [`Self::posed`] for each node of the tree.
    pub fn posture(&self, graph: &Graph) -> Vec<Matrix4<f32>> {
        let nodes = 0..self.humanoid.tree.nodes.len();
        nodes.map(|node| self.posed(graph, node)).collect()
    }

    /// Makes this `share` of each turn. They are in world axes, for nodes of the tree, parents first.
    pub fn turn_bones(
        &self,
        graph: &mut Graph,
        edits: &mut Edits,
        turns: &[(usize, Quat)],
        share: f32,
    ) {
        let to_body = nodes::world_pose(graph, self.body()).rotation.inverse();
        let turned = |&(node, turn): &(usize, Quat)| {
            let bone = self.instance.handle(node);
            let turn = Quaternion::from(Quat::IDENTITY.slerp(turn, share).to_array());
            let turn = to_body * UnitQuaternion::new_normalize(turn) * to_body.inverse();
            (bone, turn * self.bones.pose(graph, bone))
        };
        for (bone, pose) in turns.iter().map(turned).collect::<Vec<_>>() {
            self.bones.place(graph, edits, bone, &pose, false);
        }
    }

    /// Between the hip joints, in world axes from the body's origin.
    pub fn hips(&self, graph: &Graph) -> Vec3 {
        let posed = self.posed(graph, self.humanoid.base);
        posed.transform_point(&self.humanoid.pelvis().into()).coords
    }
}
