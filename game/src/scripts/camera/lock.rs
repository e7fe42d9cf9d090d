//! Finds the point that the camera is locked on.

use super::FollowCamera;
use crate::{
    engine::{find, nodes, Reporter},
    geometry::{Capsule, Vec3},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

impl FollowCamera {
    /// An enemy that dies is no mistake, so this gives no message.
    pub(super) fn drop_lost_lock(&mut self, graph: &Graph) {
        let Some(target) = self.locked_on() else {
            return;
        };
        if !(graph.is_valid_handle(target) && nodes::is_enabled(graph, target)) {
            self.lock_on(None);
        }
    }

    /// For the script on `node`, which follows `body`.
    pub(super) fn find_lock_target(
        &self,
        graph: &Graph,
        node: Handle<Node>,
        body: Handle<Node>,
        reporter: &mut Reporter,
    ) -> Option<Handle<Node>> {
        let target = *self.lock_target;
        let fits = || {
            ![node, body]
                .iter()
                .any(|own| nodes::is_within(graph, target, *own))
        };
        let wanted = "a node apart from the character and its camera";
        find::assigned(graph, "lock_target", target, wanted, fits, reporter)
    }
}

/// The target's origin, in world space. A character's is at its feet, so it is raised to the middle of
/// the capsule. `None` if it is not finite.
pub fn lock_point(graph: &Graph, target: Handle<Node>, up: Vec3) -> Option<Vec3> {
    let capsule = find::capsule_of(graph, target, Handle::NONE);
    let capsule = capsule.and_then(|capsule| Capsule::read(graph, capsule, up));
    let rise = capsule.map_or(0.0, |(foot, shape)| (foot + shape.middle()).dot(&up));
    let point = nodes::world_position(graph, target) + up * rise;
    point.norm().is_finite().then_some(point)
}
