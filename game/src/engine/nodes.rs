//! Questions about the node graph.

use crate::geometry::{direction, Vec3};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix3, Matrix4, Rotation3, UnitQuaternion},
        pool::Handle,
        reflect::Reflect,
        variable::VariableFlags,
    },
    graph::SceneGraph,
    scene::{base::Base, graph::Graph, node::Node},
};

/// `node`, then its parent, and so on up to the root.
pub fn ancestry(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Node)> {
    let entry = |handle| Some((handle, graph.try_get_node(handle).ok()?));
    std::iter::successors(entry(node), move |(_, node)| entry(node.parent()))
}

/// True for `ancestor` itself and for everything under it.
pub fn is_within(graph: &Graph, node: Handle<Node>, ancestor: Handle<Node>) -> bool {
    ancestry(graph, node).any(|(handle, _)| handle == ancestor)
}

/// True if `node` or anything under it passes the test.
pub fn contains(graph: &Graph, node: Handle<Node>, test: fn(&Node) -> bool) -> bool {
    graph
        .try_get_node(node)
        .is_ok_and(|node| test(node) || node.children().iter().any(|c| contains(graph, *c, test)))
}

/// The node's world transform as of now. The engine's own is a tick old while scripts run.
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

/// The node's position and rotation under its parent.
pub fn local_pose(node: &Base) -> Isometry3<f32> {
    let local = node.local_transform();
    Isometry3::from_parts((**local.position()).into(), **local.rotation())
}

/// The node's world position as of now.
pub fn world_position(graph: &Graph, node: Handle<Node>) -> Vec3 {
    world_matrix(graph, node).column(3).xyz()
}

/// The node's world position and rotation as of now.
pub fn world_pose(graph: &Graph, node: Handle<Node>) -> Isometry3<f32> {
    without_scale(&world_matrix(graph, node))
}

pub fn without_scale(matrix: &Matrix4<f32>) -> Isometry3<f32> {
    let column = |index: usize| matrix.column(index).xyz();
    if (column(0), column(1)) == (Vec3::x(), Vec3::y()) {
        return column(3).into();
    }
    let rotation = match (direction(column(0)), direction(column(1))) {
        (Some(x), Some(y)) => {
            let basis = Matrix3::from_columns(&[x, y, x.cross(&y)]);
            let rotation = UnitQuaternion::from(Rotation3::from_matrix_unchecked(basis));
            UnitQuaternion::new_normalize(rotation.into_inner())
        }
        _ => UnitQuaternion::identity(),
    };
    Isometry3::from_parts(column(3).into(), rotation)
}

/// Takes world coordinates to those in which the node's own transform is given.
pub fn world_to_parent(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    world_matrix(graph, graph[node].parent())
        .try_inverse()
        .unwrap_or_else(Matrix4::identity)
}

pub fn set_world_position(graph: &mut Graph, node: Handle<Node>, position: Vec3) {
    let local = prepare_move(graph, node, position).transform_point(&position.into());
    graph[node].local_transform_mut().set_position(local.coords);
}

/// The engine drops a move that ends where a body's global transform says it is, and that is
/// where it was a tick ago.
fn prepare_move(graph: &mut Graph, body: Handle<Node>, end: Vec3) -> Matrix4<f32> {
    /// Metres: twice what the engine takes for no move. Refreshing a whole rig is slow.
    const NEAR: f32 = 0.002;
    if (graph[body].global_position() - end).amax() < NEAR {
        graph.update_hierarchical_data_for_descendants(body);
    }
    world_to_parent(graph, body)
}

pub fn set_world_rotation(graph: &mut Graph, node: Handle<Node>, rotation: UnitQuaternion<f32>) {
    let now = world_pose(graph, node).rotation;
    let transform = graph[node].local_transform_mut();
    let local = **transform.rotation() * now.inverse() * rotation;
    transform.set_rotation(UnitQuaternion::new_normalize(local.into_inner()));
}

pub fn shift_in_world(graph: &mut Graph, node: Handle<Node>, shift: Vec3) {
    let end = world_position(graph, node) + shift;
    let local = prepare_move(graph, node, end).transform_vector(&shift);
    graph[node].local_transform_mut().offset(local);
}

/// True from when a node's field is set until the engine has told physics.
pub fn awaits_sync(node: &dyn Reflect, field: &str) -> bool {
    let mut awaits = false;
    node.field(field, &mut |field| {
        field.inspect(|field| {
            field.as_inheritable_variable(&mut |variable| {
                awaits = variable.is_some_and(|v| v.flags().contains(VariableFlags::NEED_SYNC));
            })
        });
    });
    awaits
}
