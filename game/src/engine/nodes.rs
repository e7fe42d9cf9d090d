//! Questions about the node graph.

use super::quirks::small_moves;
use crate::geometry::{direction, Vec3};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix3, Matrix4, Rotation3, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{base::Base, graph::Graph, node::Node},
};

pub use super::quirks::stale_transforms::world_matrix;

/// `node`, then its parent, and so on up to the root.
pub fn ancestry(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Node)> {
    let entry = |handle| Some((handle, graph.try_get_node(handle).ok()?));
    std::iter::successors(entry(node), move |(_, node)| entry(node.parent()))
}

/// True for `ancestor` itself and for everything under it.
pub fn is_within(graph: &Graph, node: Handle<Node>, ancestor: Handle<Node>) -> bool {
    ancestry(graph, node).any(|(handle, _)| handle == ancestor)
}

/// Whether the node and all above it are enabled. The engine's own answer is a tick old.
pub fn is_enabled(graph: &Graph, node: Handle<Node>) -> bool {
    ancestry(graph, node).all(|(_, node)| node.is_enabled())
}

/// True if `node` or anything under it passes the test.
pub fn contains(graph: &Graph, node: Handle<Node>, test: fn(&Node) -> bool) -> bool {
    graph
        .try_get_node(node)
        .is_ok_and(|node| test(node) || node.children().iter().any(|c| contains(graph, *c, test)))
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
    small_moves::prepare_move(graph, node, position);
    let local = world_to_parent(graph, node).transform_point(&position.into());
    graph[node].local_transform_mut().set_position(local.coords);
}

pub fn set_world_rotation(graph: &mut Graph, node: Handle<Node>, rotation: UnitQuaternion<f32>) {
    let now = world_pose(graph, node).rotation;
    let transform = graph[node].local_transform_mut();
    let local = **transform.rotation() * now.inverse() * rotation;
    transform.set_rotation(UnitQuaternion::new_normalize(local.into_inner()));
}

pub fn shift_in_world(graph: &mut Graph, node: Handle<Node>, shift: Vec3) {
    let end = world_position(graph, node) + shift;
    small_moves::prepare_move(graph, node, end);
    let local = world_to_parent(graph, node).transform_vector(&shift);
    graph[node].local_transform_mut().offset(local);
}
