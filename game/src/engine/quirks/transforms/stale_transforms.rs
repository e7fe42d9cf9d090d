//! Physics and animation write only local transforms, so global transforms are a tick old while scripts
//! run. We multiply the local transforms instead.

use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    graph::SceneGraph,
    scene::{base::Base, graph::Graph, node::Node},
};
use parry3d::glamx::Mat4;

/// The node's world transform as of now.
pub fn world_matrix(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    // In `glam`'s types, which compare and multiply four numbers at a time.
    let step = |handle| {
        let node: &Base = graph.try_get_node(handle).ok()?;
        Some((Mat4::from(node.local_transform().matrix()), node.parent()))
    };
    let Some((mut matrix, mut parent)) = step(node) else {
        return Matrix4::identity();
    };
    while let Some((above, next)) = step(parent) {
        // The scene's root, at least, is nearly always the identity.
        if above != Mat4::IDENTITY {
            matrix = above * matrix;
        }
        parent = next;
    }
    matrix.into()
}
