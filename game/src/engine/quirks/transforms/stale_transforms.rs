//! Physics and animation write only local transforms, so global transforms are a tick old while scripts
//! run. We multiply the local transforms instead.

use crate::engine::nodes::ancestry;
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    scene::{graph::Graph, node::Node},
};

/// The node's world transform as of now.
pub fn world_matrix(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    let locals = ancestry(graph, node).map(|(_, node)| node.local_transform().matrix());
    // The scene's root, at least, is nearly always the identity.
    let compose = |below, above| {
        if above == Matrix4::identity() {
            below
        } else {
            above * below
        }
    };
    locals.reduce(compose).unwrap_or_else(Matrix4::identity)
}
