//! The local transforms of a character's bones, held outside the graph while clips are blended.

use super::Edits;
use crate::{
    engine::{nodes, rig::Instance},
    geometry::{glam, saved_fields},
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, transform::Transform},
};
use parry3d::glamx::{Quat, Vec3A};
use std::f32::consts::PI;

pub fn quat(turn: &UnitQuaternion<f32>) -> Quat {
    Quat::from_array(turn.coords.into())
}

/// A rotation and a position in a parent's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Local {
    pub rotation: Quat,
    pub position: Vec3A,
}

saved_fields!(Local: rotation, position);

impl Local {
    pub fn of(transform: &Transform) -> Self {
        Self {
            rotation: quat(transform.rotation()),
            position: glam(**transform.position()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bone {
    pub handle: Handle<Node>,
    pub local: Local,
    pub scale: Vec3A,
    /// Whether the bone is above a humanoid's hips.
    pub is_upper: bool,
    /// The share of the bone's pose that no action or move covers.
    pub uncovered: f32,
    /// The share of the bone's pose that the state machine's further layers leave to its first.
    pub unlayered: f32,
    /// Whether the graph has yet to be given these values.
    pub is_changed: bool,
}

/// A bone on the way from the model to the chest.
#[derive(Clone, Copy, Debug)]
pub struct SpineBone {
    /// An index into the bones.
    pub index: usize,
    /// The fixed turns that an importer puts before and after the bone's own rotation.
    pub before: Quat,
    pub after: Quat,
}

#[derive(Clone, Debug, Default)]
pub struct Bones {
    /// The skeleton's nodes in the order of its tree, and then any others that a clip moves.
    pub list: Vec<Bone>,
    /// How many of them are the skeleton's.
    pub skeleton_count: usize,
    /// Empty unless the model is a humanoid.
    pub spine: Vec<SpineBone>,
    /// The bone that carries a humanoid's upper half.
    waist: Handle<Node>,
}

impl Bones {
    pub fn of(graph: &Graph, model: &Instance) -> Self {
        let skeleton = model.skeleton();
        let (tree, top) = (&skeleton.tree, skeleton.parts.model);
        let humanoid = skeleton.humanoid();
        let waist = humanoid.and_then(|humanoid| humanoid.waist());
        let mut bones = Self {
            waist: waist.map_or(Handle::NONE, |waist| model.handle(waist)),
            ..Default::default()
        };
        let chest = humanoid.and_then(|humanoid| humanoid.spine.last());
        for node in (top + 1..tree.nodes.len()).filter(|node| tree.is_within(*node, top)) {
            let handle = model.handle(node);
            let index = bones.add(graph, handle);
            if chest.is_some_and(|chest| tree.is_within(*chest, node)) {
                let transform = graph[handle].local_transform();
                bones.spine.push(SpineBone {
                    index,
                    before: quat(transform.pre_rotation()),
                    after: quat(transform.post_rotation()).inverse(),
                });
            }
        }
        bones.skeleton_count = bones.list.len();
        bones
    }

    pub fn has_waist(&self) -> bool {
        self.waist.is_some()
    }

    /// The index of a node, which is added if it is new.
    pub fn index_of(&mut self, graph: &Graph, handle: Handle<Node>) -> usize {
        let known = self.list.iter().position(|bone| bone.handle == handle);
        known.unwrap_or_else(|| self.add(graph, handle))
    }

    fn add(&mut self, graph: &Graph, handle: Handle<Node>) -> usize {
        let mut bone = Bone {
            handle,
            is_upper: self.has_waist() && nodes::is_within(graph, handle, self.waist),
            ..Default::default()
        };
        if let Ok(node) = graph.try_get_node(handle) {
            bone.read(node.local_transform());
        }
        self.list.push(bone);
        self.list.len() - 1
    }

    /// The bones on the way to the chest: those up to the hips, and those above.
    pub fn split_spine(&self) -> (&[SpineBone], &[SpineBone]) {
        let is_lower = |bone: &SpineBone| !self.list[bone.index].is_upper;
        self.spine.split_at(self.spine.partition_point(is_lower))
    }

    /// The rotation of the hips in the model's space.
    fn hips_rotation(&self) -> Quat {
        let rotation = |it: &SpineBone| it.before * self.list[it.index].local.rotation * it.after;
        self.split_spine().0.iter().map(rotation).product()
    }

    /// Bends the spine, by `weight`, so that the chest points as it would over these other hips.
    pub fn keep_chest_over(&mut self, other_hips: Quat, weight: f32) {
        let mut parent = self.hips_rotation();
        let turn = other_hips * parent.inverse();
        let (axis, angle) = if turn.w < 0.0 { -turn } else { turn }.to_axis_angle();
        // A spine bends by 120° at most, which a side-on stance over a strafe needs. It lets go as a
        // spinning clip comes round the back.
        let angle = angle.min(2.0 * (PI - angle));
        let upper = &self.spine[self.split_spine().0.len()..];
        let each = Quat::from_axis_angle(axis, angle * weight / upper.len() as f32);
        for bone in upper {
            let space = parent * bone.before;
            let Bone {
                local, is_changed, ..
            } = &mut self.list[bone.index];
            local.rotation = (space.inverse() * each * space * local.rotation).normalize();
            *is_changed = true;
            parent = space * local.rotation * bone.after;
        }
    }

    pub fn read(&mut self, graph: &Graph) {
        for bone in &mut self.list {
            if let Ok(node) = graph.try_get_node(bone.handle) {
                bone.read(node.local_transform());
            }
        }
    }

    pub fn write(&mut self, graph: &mut Graph, edits: &mut Edits) {
        for bone in self.list.iter_mut().filter(|bone| bone.is_changed) {
            bone.is_changed = false;
            edits.set(graph, bone.handle, bone.local, bone.scale);
        }
    }
}

impl Bone {
    fn read(&mut self, transform: &Transform) {
        self.local = Local::of(transform);
        self.scale = glam(**transform.scale());
        self.uncovered = 1.0;
        self.unlayered = 1.0;
    }
}
