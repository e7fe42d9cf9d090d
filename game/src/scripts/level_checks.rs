//! Checks on the level's own bodies.

use crate::{
    engine::{self, nodes, Fault, FaultKind},
    MovingPlatform, SlopeMovement,
};
use fyrox::{
    core::{algebra::UnitQuaternion, log::Log, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Degrees. A smaller error is no more than the nudge that would cure it.
const NOTICEABLE: f32 = 0.5;

/// The degrees by which physics has the body wrong, and the rotation in the world that cures it.
fn misreading(graph: &Graph, body: Handle<Node>) -> Option<(f32, UnitQuaternion<f32>)> {
    let node = graph
        .try_get_node(body)
        .ok()
        .filter(|n| n.is_rigid_body())?;
    // These two keep their own bodies off such angles.
    if node.has_script::<SlopeMovement>() || node.has_script::<MovingPlatform>() {
        return None;
    }
    let (error, cure) = engine::misreading(graph, body)?;
    Some((error.to_degrees(), cure)).filter(|(degrees, _)| *degrees > NOTICEABLE)
}

pub fn check_rotation(graph: &Graph, body: Handle<Node>) -> Option<Fault> {
    let (degrees, _) = misreading(graph, body)?;
    let advice = format_args!(
        "the engine misreads this body's rotation, as it does any half turn, and puts its colliders \
         {degrees:.0}° off. Turn it 0.1° further, or click Fix Rotations in the editor."
    );
    Some(Fault::new(
        FaultKind::MisreadRotation,
        "Physics",
        &graph[body],
        advice,
    ))
}

/// Logs the faults of nodes that have just come into a running scene.
/// A `running` script is out of its node, so a character that it is on would be taken for the level.
pub fn report_level(graph: &Graph, new_nodes: &[Handle<Node>], running: Handle<Node>) {
    for fault in new_nodes
        .iter()
        .filter(|node| **node != running || !engine::is_dynamic(graph, running))
        .filter_map(|node| check_rotation(graph, *node))
    {
        Log::warn(fault.to_string());
    }
}

/// The faults of the level's bodies alone, which is far quicker than [`check`](crate::checks::check) on
/// the scene's root.
pub fn check_level(graph: &Graph) -> Vec<Fault> {
    let nodes = graph.pair_iter();
    nodes
        .filter_map(|(node, _)| check_rotation(graph, node))
        .collect()
}

/// Cures a [`FaultKind::MisreadRotation`] by turning the body about 0.1° further. Any other node is
/// left as it is.
pub fn fix_rotation(graph: &mut Graph, body: Handle<Node>) {
    if let Some((_, cure)) = misreading(graph, body) {
        nodes::set_world_rotation(graph, body, cure);
    }
}
