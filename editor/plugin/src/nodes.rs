//! Questions about the node graph.

use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{CapsuleShape, Collider, ColliderShape},
        graph::Graph,
        node::{Node, NodeTrait},
    },
};
use surefoot::{DynamicCapsule, SlopeMovement};

pub type Vec3 = Vector3<f32>;

/// `node`, then its parent, and so on up to the root.
pub fn ancestry(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Node)> {
    let entry = |handle| Some((handle, graph.try_get_node(handle).ok()?));
    std::iter::successors(entry(node), move |(_, node)| entry(node.parent()))
}

pub fn is_within(graph: &Graph, node: Handle<Node>, ancestor: Handle<Node>) -> bool {
    ancestry(graph, node).any(|(handle, _)| handle == ancestor)
}

/// The nodes of one kind at or under `root`.
pub fn all<T: NodeTrait>(
    graph: &Graph,
    root: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &T)> {
    let nodes = graph.traverse_iter(root);
    nodes.filter_map(|(handle, node)| Some((handle, node.cast::<T>()?)))
}

/// From local transforms: the engine's global ones miss the changes of this frame.
pub fn world_matrix(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    ancestry(graph, node).fold(Matrix4::identity(), |below, (_, node)| {
        node.local_transform().matrix() * below
    })
}

pub fn world_rotation(graph: &Graph, node: Handle<Node>) -> UnitQuaternion<f32> {
    ancestry(graph, node).fold(UnitQuaternion::identity(), |below, (_, node)| {
        let transform = node.local_transform();
        **transform.pre_rotation() * **transform.rotation() * below
    })
}

pub fn world_position(graph: &Graph, node: Handle<Node>) -> Vec3 {
    world_matrix(graph, node).column(3).xyz()
}

pub fn world_scale(graph: &Graph, node: Handle<Node>) -> Vec3 {
    ancestry(graph, node).fold(Vec3::repeat(1.0), |below, (_, node)| {
        below.component_mul(node.local_transform().scale())
    })
}

/// `None` for a vector that is too short to have a direction, or is not finite.
pub fn direction(vector: Vec3) -> Option<Vec3> {
    vector.try_normalize(1e-6).filter(|v| v.sum().is_finite())
}

pub fn level(vector: Vec3, up: Vec3) -> Vec3 {
    vector - up * vector.dot(&up)
}

/// Against gravity, as for the scripts.
pub fn up(graph: &Graph) -> Vec3 {
    direction(-*graph.physics.gravity).unwrap_or_else(Vec3::y)
}

/// The level direction nearest to `look`.
pub fn heading(look: Vec3, up: Vec3) -> Vec3 {
    let mut ways = [look, Vec3::z(), Vec3::x()].into_iter();
    ways.find_map(|way| level(way, up).try_normalize(0.01))
        .unwrap_or_else(Vec3::z)
}

pub fn is_character(node: &Node) -> bool {
    node.has_script::<SlopeMovement>() || node.has_script::<DynamicCapsule>()
}

/// The character that `node` is part of, or that it alone wraps, as a saved prefab's root does.
pub fn character_at(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let above = ancestry(graph, node).find(|(_, node)| is_character(node));
    above
        .map(|(handle, _)| handle)
        .or_else(|| match graph.try_get_node(node).ok()?.children() {
            [only] => is_character(&graph[*only]).then_some(*only),
            _ => None,
        })
}

/// The capsule that the scripts use: the one assigned, or else the tallest solid one.
pub fn capsule(
    graph: &Graph,
    body: Handle<Node>,
) -> Option<(Handle<Node>, &Collider, &CapsuleShape)> {
    let node = graph.try_get_node(body).ok()?;
    let movement = node.try_get_script::<SlopeMovement>();
    let assigned = movement.map_or(Handle::NONE, |movement| *movement.collider);
    let capsules = node.children().iter().filter_map(|child| {
        let collider = graph[*child].cast::<Collider>()?;
        let ColliderShape::Capsule(shape) = collider.shape() else {
            return None;
        };
        let is_solid = collider.is_enabled() && !collider.is_sensor() && shape.radius > 0.0;
        is_solid.then_some((*child, collider, shape))
    });
    let rank = |(handle, _, shape): &(Handle<Node>, &Collider, &CapsuleShape)| match *handle {
        handle if handle == assigned => f32::INFINITY,
        _ => (shape.end - shape.begin).norm() + 2.0 * shape.radius,
    };
    capsules.max_by(|a, b| rank(a).total_cmp(&rank(b)))
}
