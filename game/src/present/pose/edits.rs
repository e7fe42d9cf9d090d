//! Writes changes to bones, and takes them back.
//!
//! A clip overwrites only the bones that it has tracks for. On the other bones, changes would add up.

use super::Local;
use crate::geometry::{plain, Vec3};
use fyrox::{
    core::{
        algebra::{Quaternion, UnitQuaternion},
        pool::Handle,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use parry3d::glamx::{Mat3A, Mat4, Quat, Vec3A};
use std::mem::take;

/// A turn of under twice this many radians, or a shift of this many metres, is left unwritten.
const UNSEEN: f32 = 2.0e-5;

/// Each pair holds the bone's value before the edit, and after it.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Edit {
    bone: Handle<Node>,
    rotations: [UnitQuaternion<f32>; 2],
    positions: [Vec3; 2],
    scales: Option<[Vec3; 2]>,
}

/// One script's changes to bones. They are saved with the script, so that a saved game or a copy can
/// undo them too.
///
/// The script that places the feet offers its edits as a component, for the pipeline to take back.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Edits {
    list: Vec<Edit>,
    /// The edits that were undone last, for [`Self::repeat`].
    #[visit(skip)]
    undone: Vec<Edit>,
}

/// The edits of the pipeline's last stage, which the script that makes them offers as a component.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct FallEdits(pub Edits);

impl Edit {
    /// Turns and shifts a bone in its parent's space.
    fn write(
        bone: Handle<Node>,
        node: &mut Node,
        turn: Option<Quaternion<f32>>,
        shift: Option<Vec3>,
    ) -> Self {
        let transform = node.local_transform_mut();
        let mut rotations = [**transform.rotation(); 2];
        let mut positions = [**transform.position(); 2];
        if let Some(turn) = turn {
            rotations[1] = UnitQuaternion::new_normalize(turn * rotations[0].into_inner());
            transform.set_rotation(rotations[1]);
        }
        if let Some(shift) = shift {
            positions[1] += shift;
            transform.set_position(positions[1]);
        }
        Self {
            bone,
            rotations,
            positions,
            scales: None,
        }
    }

    /// Whether the edit changed the rotation, and `node` still has the rotation that was written.
    fn rotation_is_on(&self, node: &Node) -> bool {
        let [before, after] = self.rotations;
        node.local_transform().rotation().coords == after.coords && before.coords != after.coords
    }

    /// Whether the edit changed the position, and `node` still has the position that was written.
    fn position_is_on(&self, node: &Node) -> bool {
        let [before, after] = self.positions;
        **node.local_transform().position() == after && before != after
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Turns a bone about its own origin and shifts it, both in world axes. `parent` is its
    /// parent's matrix in the same axes.
    pub fn add(
        &mut self,
        graph: &mut Graph,
        bone: Handle<Node>,
        parent: &Mat4,
        turn: Quat,
        shift: Vec3A,
    ) {
        let axis = Vec3A::from(turn.xyz());
        let turns = axis.length_squared() > UNSEEN * UNSEEN;
        let shifts = shift.length_squared() > UNSEEN * UNSEEN;
        if !turns && !shifts {
            return;
        }
        let parent = Mat3A::from_mat4(*parent);
        let to_parent = parent.inverse();
        // A mirror turns things the other way round.
        let axis =
            (to_parent * axis).normalize_or_zero() * axis.length() * parent.determinant().signum();
        let turn = Quaternion::from_parts(turn.w, plain(axis));
        let shift = plain(to_parent * shift);
        if !(turn.norm_squared() + shift.norm_squared()).is_finite() {
            return;
        }
        let Ok(node) = graph.try_get_node_mut(bone) else {
            return;
        };
        let pre = **node.local_transform().pre_rotation();
        let turn = turns
            .then(|| Quaternion::from_parts(turn.w, pre.inverse_transform_vector(&turn.imag())));
        self.list
            .push(Edit::write(bone, node, turn, shifts.then_some(shift)));
    }

    /// Gives a bone this local transform.
    pub fn set(&mut self, graph: &mut Graph, bone: Handle<Node>, local: Local, scale: Vec3A) {
        let is_finite = local.rotation.is_finite() && (local.position + scale).is_finite();
        let Some(node) = graph.try_get_node_mut(bone).ok().filter(|_| is_finite) else {
            return;
        };
        let transform = node.local_transform_mut();
        let (mut rotation, mut position) = (
            Quaternion::from(local.rotation.to_array()),
            plain(local.position),
        );
        // A clip may next write the very same value, which must not be taken for the edit and undone.
        // So an edit is off by a last digit.
        if rotation != *transform.rotation().quaternion() {
            rotation.w = rotation.w.next_up();
        }
        if position != **transform.position() {
            position.y = position.y.next_up();
        }
        let rotation = UnitQuaternion::new_unchecked(rotation);
        let edit = Edit {
            bone,
            rotations: [**transform.rotation(), rotation],
            positions: [**transform.position(), position],
            scales: Some([**transform.scale(), plain(scale)])
                .filter(|[before, after]| before != after),
        };
        if edit.rotations[0].coords != rotation.coords {
            transform.set_rotation(rotation);
        }
        if edit.positions[0] != edit.positions[1] {
            transform.set_position(edit.positions[1]);
        }
        if let Some([_, after]) = edit.scales {
            transform.set_scale(after);
        }
        self.list.push(edit);
    }

    /// Takes the edits back. A value that a clip or game code has written since is left as it is.
    pub fn undo(&mut self, graph: &mut Graph) {
        if self.list.is_empty() {
            return;
        }
        std::mem::swap(&mut self.list, &mut self.undone);
        self.list.clear();
        for edit in self.undone.iter().rev() {
            let Ok(node) = graph.try_get_node_mut(edit.bone) else {
                continue;
            };
            if edit.rotation_is_on(node) {
                node.local_transform_mut().set_rotation(edit.rotations[0]);
            }
            if edit.position_is_on(node) {
                node.local_transform_mut().set_position(edit.positions[0]);
            }
            if let Some([before, _]) = edit
                .scales
                .filter(|[_, after]| **node.local_transform().scale() == *after)
            {
                node.local_transform_mut().set_scale(before);
            }
        }
    }

    /// Applies to the current pose the turns and shifts that were undone last.
    pub fn repeat(&mut self, graph: &mut Graph) {
        for Edit {
            bone,
            rotations,
            positions,
            ..
        } in self.undone.drain(..)
        {
            if let Ok(node) = graph.try_get_node_mut(bone) {
                let turn = (rotations[0] != rotations[1])
                    .then(|| (rotations[1] * rotations[0].inverse()).into_inner());
                let shift = (positions[0] != positions[1]).then(|| positions[1] - positions[0]);
                self.list.push(Edit::write(bone, node, turn, shift));
            }
        }
    }

    /// Call before a new set of edits, even if the set will be empty.
    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// As [`Self::undo`], for edits that have come with a copy. The engine leaves their handles
    /// pointing at the original, so a bone that has no `counterpart` is known by the very value that
    /// it was given.
    pub fn undo_under(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        counterpart: impl Fn(Handle<Node>) -> Option<Handle<Node>>,
    ) {
        for mut edit in take(&mut self.list).into_iter().rev() {
            // Many nodes have no rotation at all, so a rotation alone is no proof.
            let is_there = |node: &Node| **node.local_transform().position() == edit.positions[1];
            let is_on = &mut |node: &Node| {
                edit.rotation_is_on(node) && is_there(node) || edit.position_is_on(node)
            };
            edit.bone = counterpart(edit.bone).unwrap_or_else(|| graph.find_handle(body, is_on));
            self.list.push(edit);
            self.undo(graph);
        }
    }
}
