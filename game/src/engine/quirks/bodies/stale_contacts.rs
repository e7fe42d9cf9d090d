//! After `set_shape`, physics keeps the points at which the old shape touched things. We link the
//! collider anew, which makes physics build it again.

use crate::engine::body_of;
use fyrox::{
    core::pool::Handle,
    graph::{SceneGraph, SceneGraphNode},
    scene::{graph::Graph, node::Node},
};

/// The collider keeps its place among its siblings.
pub fn renew_collider(graph: &mut Graph, collider: Handle<Node>) {
    let body = body_of(graph, collider);
    let node = graph.try_get_node(body).ok();
    let Some(place) = node.and_then(|node| node.child_position(collider)) else {
        return;
    };
    graph.link_nodes(collider, body);
    graph[body].set_child_position(collider, place);
}
