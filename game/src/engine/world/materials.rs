//! Reads what a collider is made of, from a script on it or on its body that offers a [`Material`].

use crate::{engine::nodes, geometry::Vec3, sim::Material};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// The material and the node that it is on. A collider's own material comes before its body's.
#[inline]
pub fn find_material(graph: &Graph, collider: Handle<Node>) -> Option<(Handle<Node>, &Material)> {
    let mut near = nodes::ancestry(graph, collider).take(2);
    near.find_map(|(handle, node)| Some((handle, node.try_get_script_component()?)))
}

/// The material, with its conveyor in world axes.
pub fn material_of(graph: &Graph, collider: Handle<Node>) -> Option<Material> {
    let (node, &(mut material)) = find_material(graph, collider)?;
    if material.conveyor != Vec3::zeros() {
        material.conveyor = nodes::world_pose(graph, node).rotation * material.conveyor;
    }
    Some(material)
}
