//! Finds the model and the cameras under the body, and shifts them.

use crate::{
    engine::{
        find::{self, is_camera, is_physical},
        nodes,
    },
    geometry::Vec3,
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Seconds between searches, which walk the whole model. Most changes are noticed at once.
const SEARCH_PERIOD: f32 = 0.5;
/// Radians. A smaller tilt is only rounding, and is cleared.
const ROUNDING: f32 = 1.0e-5;

/// What has been added to the body's children, in the body's space. It is saved with the script,
/// so that a copy can take it off again.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Shifts {
    pub model: Vec3,
    pub view: Vec3,
    /// The model's turn about its own origin, as an axis that is as long as the angle in radians.
    pub tilt: Vec3,
}

impl Shifts {
    /// False if the shifts would show in the transform of this child of the body, and it has no trace of them.
    fn may_be_on(&self, node: &Node, holds_camera: bool) -> bool {
        let (shift, tilt) = match holds_camera {
            true => (self.view, Vec3::zeros()),
            false => (self.model, self.tilt),
        };
        let transform = node.local_transform();
        let is_bare = **transform.rotation_offset() == Vec3::zeros()
            && (tilt == Vec3::zeros() || **transform.pre_rotation() == UnitQuaternion::identity());
        !is_bare || shift == Vec3::zeros() && tilt == Vec3::zeros()
    }
}

/// The model and the cameras under the body.
#[derive(Clone, Debug, Default)]
pub struct Visuals {
    /// The body's children at the last search, and the seconds since.
    searched: Option<(Vec<Handle<Node>>, f32)>,
    pub model: Option<Handle<Node>>,
    /// Whether the model was enabled and visible at the last search.
    was_shown: bool,
    /// The children that carry the shifts, and for each whether it holds a camera.
    shifted: Vec<(Handle<Node>, bool)>,
}

impl Visuals {
    /// Searches again if the nodes may have changed. New nodes take over the `shifts`.
    pub fn refresh(&mut self, graph: &mut Graph, body: Handle<Node>, shifts: Shifts, dt: f32) {
        let is_first = self.searched.is_none();
        let (children, age) = self.searched.get_or_insert_default();
        *age += dt;
        let has_model = self.model.is_none_or(|model| {
            nodes::is_within(graph, model, body) && find::is_shown(&graph[model]) == self.was_shown
        });
        if !is_first && *age < SEARCH_PERIOD && has_model && graph[body].children() == children {
            return;
        }
        *age = 0.0;
        graph[body].children().clone_into(children);
        self.model = find::model(graph, body);
        self.was_shown = self
            .model
            .is_some_and(|model| find::is_shown(&graph[model]));
        let seen = || {
            let children = graph[body].children().iter().copied();
            let seen = children.filter(|child| !is_physical(&graph[*child]));
            seen.map(|child| (child, nodes::contains(graph, child, is_camera)))
        };
        if is_first {
            // The nodes of a copy or a saved game come with the shifts on them, unless game code has
            // added them since.
            let has_shifts = |&(child, holds_camera): &(Handle<Node>, bool)| {
                shifts.may_be_on(&graph[child], holds_camera)
            };
            self.shifted = seen().filter(has_shifts).collect();
        }
        if !seen().eq(self.shifted.iter().copied()) {
            let seen = seen().collect();
            self.add(graph, shifts, -1.0);
            self.shifted = seen;
            self.add(graph, shifts, 1.0);
        }
    }

    /// Whether anything but cameras is shifted.
    pub fn has_feet(&self) -> bool {
        self.shifted.iter().any(|(_, holds_camera)| !holds_camera)
    }

    /// Makes the next refresh search.
    pub fn expire(&mut self) {
        if let Some((_, age)) = &mut self.searched {
            *age = SEARCH_PERIOD;
        }
    }

    pub fn shift(&self, graph: &mut Graph, now: &mut Shifts, wanted: Shifts) {
        if *now != wanted {
            self.add(graph, *now, -1.0);
            self.add(graph, wanted, 1.0);
            *now = wanted;
        }
    }

    /// Shifts go in the transform's rotation offset, which moves a node just as its position does
    /// and leaves the position to game code and animations. The tilt goes in its pre-rotation likewise.
    fn add(&self, graph: &mut Graph, shifts: Shifts, sign: f32) {
        for (handle, holds_camera) in &self.shifted {
            if let Ok(node) = graph.try_get_node_mut(*handle) {
                let shift = if *holds_camera {
                    shifts.view
                } else {
                    shifts.model
                };
                let offset = **node.local_transform().rotation_offset() + shift * sign;
                node.local_transform_mut().set_rotation_offset(offset);
                if shifts.tilt != Vec3::zeros() && !holds_camera {
                    let before = **node.local_transform().pre_rotation();
                    let mut tilted = UnitQuaternion::new(shifts.tilt * sign) * before;
                    tilted.renormalize();
                    // Rounding would add up over a long swim.
                    if tilted.imag().norm() < ROUNDING {
                        tilted = UnitQuaternion::identity();
                    }
                    node.local_transform_mut().set_pre_rotation(tilted);
                }
            }
        }
    }
}
