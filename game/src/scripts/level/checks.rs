//! Finds and cures the rotations that physics misreads, in a graph where no script of Surefoot's runs.

use crate::{
    engine::{self, Fault, FaultKind},
    geometry::Vec3,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Degrees. A smaller error is no more than the nudge that would cure it.
const NOTICEABLE: f32 = 0.5;

/// Each body whose rotation physics would misread. A scene in which any of Surefoot's scripts runs
/// cures these by itself.
pub fn check_level(graph: &Graph) -> Vec<Fault> {
    let check = |(handle, node): (_, &Node)| {
        let degrees = engine::misreading(graph, handle)?.to_degrees();
        let advice = format_args!(
            "the engine misreads this body's rotation, as it does any half turn, and puts its \
             colliders {degrees:.0}° off. Turn it 0.1° further."
        );
        (degrees > NOTICEABLE)
            .then(|| Fault::new(FaultKind::MisreadRotation, "Physics", node, advice))
    };
    let bodies = graph.pair_iter().filter(|(_, node)| node.is_rigid_body());
    bodies.filter_map(check).collect()
}

/// Cures a [`FaultKind::MisreadRotation`] by turning the body a little further. Any other node is
/// left as it is.
pub fn fix_rotation(graph: &mut Graph, body: Handle<Node>) {
    if graph.try_get_node(body).is_ok_and(Node::is_rigid_body) {
        engine::cure_rotation(graph, body, Vec3::zeros());
    }
}
