//! Writes changes to bones, and takes them back.
//!
//! A clip overwrites only what it has tracks for. The rest would keep each change and add the next.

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

/// Each pair is what the bone had, and what it was given.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Edit {
    bone: Handle<Node>,
    rotations: [UnitQuaternion<f32>; 2],
    positions: [Vec3; 2],
}

/// One script's changes to bones. They are saved with the script, so that a saved game or a copy can
/// undo them too.
///
/// The script that places the feet offers its edits as a component, for [`restore_pose`] and
/// [`read_unplaced`]. Those two look only at the first script of a body that does so.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Edits {
    list: Vec<Edit>,
    /// Those that were last taken back.
    #[visit(skip)]
    undone: Vec<Edit>,
}

impl Edit {
    /// Turns and shifts a bone in its parent's space.
    fn write(
        bone: Handle<Node>,
        node: &mut Node,
        turn: Option<Quaternion<f32>>,
        shift: Option<Vec3>,
    ) -> Self {
        let transform = node.local_transform_mut();
        let (mut rotations, mut positions) =
            ([**transform.rotation(); 2], [**transform.position(); 2]);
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
        }
    }

    /// Whether the node's rotation and its position are still as they were written.
    fn is_on(&self, node: &Node) -> (bool, bool) {
        let (transform, [had, given], [was_at, put_at]) =
            (node.local_transform(), self.rotations, self.positions);
        (
            transform.rotation().coords == given.coords && had.coords != given.coords,
            **transform.position() == put_at && was_at != put_at,
        )
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Turns a bone about its own origin and shifts it, both in world axes. `parent` is its
    /// parent's matrix in those.
    pub fn add(
        &mut self,
        graph: &mut Graph,
        bone: Handle<Node>,
        parent: &Mat4,
        turn: Quat,
        shift: Vec3A,
    ) {
        let axis = Vec3A::from(turn.xyz());
        let (turns, shifts) = (
            axis.length_squared() > UNSEEN * UNSEEN,
            shift.length_squared() > UNSEEN * UNSEEN,
        );
        if !turns && !shifts {
            return;
        }
        let parent = Mat3A::from_mat4(*parent);
        let to_parent = parent.inverse();
        // A mirror turns things the other way round.
        let axis =
            (to_parent * axis).normalize_or_zero() * axis.length() * parent.determinant().signum();
        let (turn, shift) = (
            Quaternion::from_parts(turn.w, plain(axis)),
            plain(to_parent * shift),
        );
        let Some(node) = graph
            .try_get_node_mut(bone)
            .ok()
            .filter(|_| (turn.norm_squared() + shift.norm_squared()).is_finite())
        else {
            return;
        };
        let pre = **node.local_transform().pre_rotation();
        let turn = turns
            .then(|| Quaternion::from_parts(turn.w, pre.inverse_transform_vector(&turn.imag())));
        self.list
            .push(Edit::write(bone, node, turn, shifts.then_some(shift)));
    }

    /// What a clip or game code has written since is left as it is.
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
            let (has_rotation, has_position) = edit.is_on(node);
            if has_rotation {
                node.local_transform_mut().set_rotation(edit.rotations[0]);
            }
            if has_position {
                node.local_transform_mut().set_position(edit.positions[0]);
            }
        }
    }

    /// Gives the pose of now the same turns and shifts that were last taken back.
    pub fn repeat(&mut self, graph: &mut Graph) {
        for Edit {
            bone,
            rotations,
            positions,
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

    /// Call before a new set of edits, which may be none.
    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// As [`Self::undo`], for edits that have come with a copy. The engine leaves their handles
    /// pointing at the original, so each bone is known by the very value that it was given.
    pub fn undo_under(&mut self, graph: &mut Graph, body: Handle<Node>) {
        for mut edit in take(&mut self.list).into_iter().rev() {
            edit.bone = graph.find_handle(body, &mut |node| edit.is_on(node) != (false, false));
            self.list.push(edit);
            self.undo(graph);
        }
    }
}

/// Gives the skeleton under `body` the clip's own pose back, for code that is about to measure it.
pub fn restore_pose(graph: &mut Graph, body: Handle<Node>) {
    if let Some(edits) = take_and_undo(graph, body) {
        // The script gets the emptied list back, to reuse its memory.
        give_back(graph, body, edits);
    }
}

/// Shows `read` the clip's own pose, even if the feet have already been placed in this tick.
pub fn read_unplaced<T>(
    graph: &mut Graph,
    body: Handle<Node>,
    read: impl FnOnce(&Graph) -> T,
) -> T {
    let edits = take_and_undo(graph, body);
    let result = read(graph);
    if let Some(mut edits) = edits {
        edits.repeat(graph);
        give_back(graph, body, edits);
    }
    result
}

/// Takes the edits out of the script on `body` that offers them. `None` if there are no edits.
fn take_and_undo(graph: &mut Graph, body: Handle<Node>) -> Option<Edits> {
    let offered = graph[body].try_get_script_component_mut::<Edits>();
    let mut edits = take(offered.filter(|edits| !edits.is_empty())?);
    edits.undo(graph);
    Some(edits)
}

fn give_back(graph: &mut Graph, body: Handle<Node>, edits: Edits) {
    if let Some(offered) = graph[body].try_get_script_component_mut::<Edits>() {
        *offered = edits;
    }
}
