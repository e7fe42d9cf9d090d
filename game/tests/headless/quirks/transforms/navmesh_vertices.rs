//! A navmesh's vertices are in world space.

use crate::lab::*;
use fyrox::{
    core::math::TriangleDefinition,
    scene::navmesh::{NavigationalMesh, NavigationalMeshBuilder},
    utils::navmesh::Navmesh,
};

#[test]
fn a_navmesh_stays_behind_when_its_node_moves_and_is_shared_with_a_copy() {
    let mut lab = Lab::default();
    let corners = vec![Vec3::zeros(), Vec3::z(), Vec3::x()];
    let navmesh = Navmesh::new(vec![TriangleDefinition([0, 1, 2])], corners.clone());
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new()).with_navmesh(navmesh);
    let node = lab.graph().add_node(builder.build_node());
    lab.pose(node, Vec3::x() * 50.0);
    lab.run_engine(3);
    let node: &NavigationalMesh = lab.node(node).cast().unwrap();
    assert_eq!(node.navmesh_ref().vertices(), corners);
    let mut copy = node.clone();
    *copy.navmesh_mut() = Navmesh::default();
    assert!(node.navmesh_ref().vertices().is_empty());
}
