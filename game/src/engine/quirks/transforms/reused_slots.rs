//! The engine overlooks the transform of a node that takes the pool slot of a node that has just moved
//! and been removed. A character that respawns in one tick would start at the world's origin. We
//! refresh the global transform of each new node.

use crate::engine::{nodes, quirks::small_moves::LEAST_MOVE};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Call before the node's first step.
pub fn place_new_node(graph: &mut Graph, handle: Handle<Node>) {
    let Ok(known) = graph.try_get_node(handle).map(|n| n.global_transform()) else {
        return;
    };
    if (nodes::world_matrix(graph, handle) - known).amax() > LEAST_MOVE {
        graph.update_hierarchical_data_for_descendants(handle);
    }
}
