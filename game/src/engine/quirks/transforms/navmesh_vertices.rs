//! The engine keeps a navmesh's vertices in world space, so they stay behind when its node moves, and
//! it shares them with the node's prefab and with copies of the scene. We give the node a shifted
//! navmesh of its own.

use crate::geometry::Vec3;
use fyrox::{
    scene::{
        base::BaseBuilder,
        navmesh::{NavigationalMesh, NavigationalMeshBuilder},
    },
    utils::navmesh::Navmesh,
};
use std::mem::swap;

pub fn shift(node: &mut NavigationalMesh, shift: Vec3) {
    let navmesh = {
        let old = node.navmesh_ref();
        let vertices = old.vertices().iter().map(|vertex| vertex + shift);
        Navmesh::new(old.triangles().to_vec(), vertices.collect())
    };
    // Only a builder gives a node another navmesh, so a new node takes over all else from the old.
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new());
    let mut shifted = builder.with_navmesh(navmesh).build_node();
    if let Some(shifted) = shifted.cast_mut::<NavigationalMesh>() {
        swap(&mut **shifted, &mut **node);
        swap(shifted, node);
    }
}
