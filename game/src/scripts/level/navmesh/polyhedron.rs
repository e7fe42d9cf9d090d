//! Cuts a polyhedron collider into the convex parts that physics has of it, which may fill a hollow of its
//! mesh. Physics cannot be asked for them, since a level may be baked before its first step.

use super::level::part_of;
use crate::{
    engine::{collider_pose, nodes, triangles},
    geometry::{Hull, Piece, Vec3},
    navigation::Part,
};
use fyrox::{
    core::algebra::Isometry3,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
    },
    utils::raw_mesh::{RawMesh, RawMeshBuilder, RawVertex},
};
use parry3d::{
    math::Vector,
    transformation::vhacd::{VHACDParameters, VHACD},
};
use std::sync::Arc;

/// A polyhedron collider that is yet to be cut, which is slow.
pub struct Polyhedron {
    /// What its parts have in common. It has no shape.
    common: Part,
    /// Where physics has the collider.
    pose: Isometry3<f32>,
    /// In the collider's space.
    mesh: RawMesh<RawVertex>,
}

impl Polyhedron {
    /// The polyhedra among a level's parts, and the other parts.
    pub fn split_off(graph: &Graph, parts: Vec<Part>) -> (Vec<Self>, Vec<Part>) {
        let (mut polyhedra, mut others) = (Vec::new(), Vec::new());
        for part in parts {
            let collider = graph.try_get_of_type(part.solid.collider.into()).ok();
            match collider.and_then(|collider| Self::of(graph, collider)) {
                Some(polyhedron) => polyhedra.push(polyhedron),
                None => others.push(part),
            }
        }
        (polyhedra, others)
    }

    /// `None` for any other collider, and for one with no sound triangle.
    fn of(graph: &Graph, collider: &Collider) -> Option<Self> {
        let ColliderShape::Polyhedron(shape) = collider.shape() else {
            return None;
        };
        let source = shape.geometry_source.0;
        let to_collider = graph.isometric_global_transform(collider.handle());
        let matrix = to_collider.try_inverse()? * nodes::world_matrix(graph, source);
        let mut mesh = RawMeshBuilder::<RawVertex>::new(0, 0);
        triangles::of_mesh(graph.try_get_of_type(source).ok()?, &matrix, |corners| {
            if corners.iter().all(|corner| corner.sum().is_finite()) {
                for corner in corners {
                    mesh.insert(corner.into());
                }
            }
        });
        let mesh = mesh.build();
        (!mesh.triangles.is_empty()).then(|| Self {
            common: part_of(graph, collider, None, Vec::new()),
            pose: collider_pose(graph, collider),
            mesh,
        })
    }

    /// Cuts the mesh by the engine's own steps and settings, so that the parts are the same.
    pub fn convex_parts(&self) -> Vec<Part> {
        let corners = self.mesh.vertices.iter();
        let corners = Vec::from_iter(corners.map(|it| Vector::new(it.x, it.y, it.z)));
        let indices = Vec::from_iter(self.mesh.triangles.iter().map(|triangle| triangle.0));
        let cut = VHACD::decompose(&VHACDParameters::default(), &corners, &indices, true);
        let parts = cut.compute_exact_convex_hulls(&corners, &indices);
        let hulls = parts.iter().filter_map(|(corners, faces)| {
            // A hull starts from three corners that are not in line.
            faces.iter().find_map(|face| {
                let first = face.map(|index| corners[index as usize]);
                let all = first.iter().chain(corners).map(|it| Vec3::from(*it));
                Hull::around(&all.collect::<Vec<_>>())
            })
        });
        hulls.map(|hull| self.part(hull)).collect()
    }

    fn part(&self, hull: Hull) -> Part {
        let place = |corner: Vec3| self.pose.transform_point(&corner.into()).coords;
        let triangles = hull.triangles().map(|it| it.map(place)).collect();
        let mut solid = self.common.solid.clone();
        solid.pose = self.pose;
        solid.piece = Some(Piece::Hull(Arc::new(hull)));
        Part {
            solid,
            triangles,
            material: self.common.material,
        }
    }
}
