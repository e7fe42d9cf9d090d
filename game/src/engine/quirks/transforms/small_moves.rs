//! The engine does not tell physics of a change of a millimetre or less to a body's transform, so a
//! slow lift never sets off. We make the change look large, by refreshing the body's global transform
//! at another place.

use crate::{engine::nodes, geometry::Vec3};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{graph::Graph, node::Node},
};

/// Metres. The engine does not tell physics of a smaller change to a body's transform.
pub const LEAST_MOVE: f32 = 0.001;

/// True if the engine would take the body's node for not having moved since the last step.
pub fn is_overlooked(graph: &Graph, body: Handle<Node>) -> bool {
    (nodes::world_matrix(graph, body) - graph[body].global_transform()).amax() <= LEAST_MOVE
}

/// Makes the engine give physics the pose of the body's node before the next step, however little
/// that has changed. The node is left as it is to the last digit.
pub fn resend(graph: &mut Graph, body: Handle<Node>) {
    let place = **graph[body].local_transform().position();
    nodes::shift_in_world(graph, body, Vec3::y());
    graph.update_hierarchical_data_for_descendants(body);
    graph[body].local_transform_mut().set_position(place);
}

/// Teleports a body, even by less than the engine would notice.
pub fn put_back(graph: &mut Graph, body: Handle<Node>, pose: &Isometry3<f32>) {
    nodes::set_world_position(graph, body, pose.translation.vector);
    nodes::set_world_rotation(graph, body, pose.rotation);
    resend(graph, body);
}

/// Call before moving a body to `end`. The engine compares a move with the body's global transform,
/// which is a tick old, and so would drop a move back to the last tick's place.
pub fn prepare_move(graph: &mut Graph, body: Handle<Node>, end: Vec3) {
    /// Metres: twice what the engine takes for no move. Refreshing a whole rig is slow.
    const NEAR: f32 = 0.002;
    if (graph[body].global_position() - end).amax() < NEAR {
        graph.update_hierarchical_data_for_descendants(body);
    }
}

/// Call before a body's node is given the pose that it had before the last step, for physics to hear of it.
pub fn prepare_return(graph: &mut Graph, body: Handle<Node>) {
    graph.update_hierarchical_data_for_descendants(body);
}
