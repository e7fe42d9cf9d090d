//! Questions about the node graph.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{CapsuleShape, Collider, ColliderShape},
        graph::Graph,
        node::{Node, NodeTrait},
    },
};

pub use surefoot::editor::{
    ancestry, direction, horizontal, is_character, is_within, up, world_matrix, world_position,
};

pub type Vec3 = Vector3<f32>;

/// The nodes of one kind at or under `root`.
pub fn all<T: NodeTrait>(
    graph: &Graph,
    root: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &T)> {
    let nodes = graph.traverse_iter(root);
    nodes.filter_map(|(handle, node)| Some((handle, node.cast::<T>()?)))
}

/// `wanted`, or the first of "wanted 2", "wanted 3" and so on that no node has.
pub fn free_name(graph: &Graph, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    let name = names.find(|name| graph.find_by_name_from_root(name).is_none());
    name.unwrap_or_default()
}

pub fn named(name: &str) -> BaseBuilder {
    BaseBuilder::new().with_name(name)
}

/// A point of the world, in the space of `node`.
pub fn local_point(graph: &Graph, node: Handle<Node>, point: Vec3) -> Vec3 {
    let to_node = world_matrix(graph, node).try_inverse();
    to_node.map_or(point, |to_node| {
        to_node.transform_point(&point.into()).coords
    })
}

/// The child that has the most nodes under it.
pub fn largest_child(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let children = graph[node].children().iter().copied();
    children.max_by_key(|child| graph.traverse_iter(*child).count())
}

pub fn world_rotation(graph: &Graph, node: Handle<Node>) -> UnitQuaternion<f32> {
    ancestry(graph, node).fold(UnitQuaternion::identity(), |below, (_, node)| {
        let transform = node.local_transform();
        **transform.pre_rotation() * **transform.rotation() * below
    })
}

pub fn world_scale(graph: &Graph, node: Handle<Node>) -> Vec3 {
    ancestry(graph, node).fold(Vec3::repeat(1.0), |below, (_, node)| {
        below.component_mul(node.local_transform().scale())
    })
}

/// The horizontal direction nearest to `look`.
pub fn heading(look: Vec3, up: Vec3) -> Vec3 {
    let mut ways = [look, Vec3::z(), Vec3::x()].into_iter();
    ways.find_map(|way| horizontal(way, up).try_normalize(0.01))
        .unwrap_or_else(Vec3::z)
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

/// The capsule that the scripts use.
pub fn capsule(
    graph: &Graph,
    body: Handle<Node>,
) -> Option<(Handle<Node>, &Collider, &CapsuleShape)> {
    let handle = surefoot::editor::capsule(graph, body)?;
    let collider = graph[handle].cast::<Collider>()?;
    match collider.shape() {
        ColliderShape::Capsule(shape) => Some((handle, collider, shape)),
        _ => None,
    }
}
