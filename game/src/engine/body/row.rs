//! The colliders that stand over an animal's own capsule, to make a row with it.
//!
//! The members are known only by their tag, so members that come with a saved game or a copy are
//! used again.

use crate::geometry::Vec3;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{CapsuleShape, Collider, ColliderBuilder, ColliderShape},
        graph::Graph,
        node::Node,
    },
};

const TAG: &str = "Surefoot row";

pub fn is_member(collider: &Collider) -> bool {
    collider.tag() == TAG
}

/// The row's colliders, from the lowest to the highest.
pub fn members(
    graph: &Graph,
    body: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    let children = graph
        .try_get_node(body)
        .map_or(&[][..], |body| body.children());
    let colliders = children
        .iter()
        .filter_map(|child| Some((*child, graph[*child].cast()?)));
    colliders.filter(|(_, collider)| is_member(collider))
}

/// The offset from a capsule to the highest member of its row, in the capsule's space.
pub fn stack(graph: &Graph, capsule: &Collider, shape: &CapsuleShape) -> Vec3 {
    let highest = members(graph, capsule.parent()).last();
    match highest.map(|(_, highest)| highest.shape()) {
        Some(ColliderShape::Capsule(highest)) => highest.begin - shape.begin,
        _ => Vec3::zeros(),
    }
}

/// Leaves one member for each of the `shapes`, which are in the space of `capsule`.
pub fn set(
    graph: &mut Graph,
    capsule: Handle<Node>,
    shapes: impl ExactSizeIterator<Item = ColliderShape>,
) {
    let body = graph[capsule].parent();
    let count = shapes.len();
    let member = |graph: &Graph, index| members(graph, body).nth(index).map(|(handle, _)| handle);
    for (index, shape) in shapes.enumerate() {
        let handle = member(graph, index).unwrap_or_else(|| add(graph, capsule));
        graph[handle].as_collider_mut().set_shape(shape);
    }
    while let Some(surplus) = member(graph, count) {
        graph.remove_node(surplus);
    }
    follow(graph, capsule);
}

fn add(graph: &mut Graph, capsule: Handle<Node>) -> Handle<Node> {
    let name = format!("{} (row)", graph[capsule].name());
    let base = BaseBuilder::new().with_name(name).with_tag(TAG.to_owned());
    let collider = ColliderBuilder::new(base).with_density(Some(super::mass::WEIGHTLESS));
    let handle = collider.build(graph).to_base();
    graph.link_nodes(handle, graph[capsule].parent());
    handle
}

/// Gives the members the place, the surface and the groups that `capsule` has now.
pub fn follow(graph: &mut Graph, capsule: Handle<Node>) {
    let body = graph[capsule].parent();
    for index in 0.. {
        let Some((member, _)) = members(graph, body).nth(index) else {
            return;
        };
        let (capsule, member) = graph.get_two_mut((capsule, member));
        let capsule = capsule.as_collider();
        let member = member.as_collider_mut();
        macro_rules! copy {
            ($($getter:ident => $setter:ident),*) => {
                $(if member.$getter() != capsule.$getter() {
                    member.$setter(capsule.$getter());
                })*
            };
        }
        copy!(
            friction => set_friction,
            friction_combine_rule => set_friction_combine_rule,
            restitution => set_restitution,
            restitution_combine_rule => set_restitution_combine_rule,
            collision_groups => set_collision_groups,
            solver_groups => set_solver_groups
        );
        if member.local_transform().matrix() != capsule.local_transform().matrix() {
            member.set_local_transform(capsule.local_transform().clone());
        }
    }
}
