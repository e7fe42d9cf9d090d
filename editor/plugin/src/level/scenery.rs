//! Casts rays at the level, whether or not it is solid yet. The editor has no physics to ask.

use super::solid::{terrain_centre, Bare};
use crate::scene::nodes::{self, all, ancestry, Vec3};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{collider::Collider, graph::Graph, node::Node, terrain::Terrain},
};
use parry3d::{
    math::Vector,
    query::{Ray, RayCast},
    shape::TriMesh,
};
use surefoot::editor::triangles;

/// The least faces round a curved shape.
const SEGMENTS: u32 = 24;
/// The level's triangles, in world space.
pub struct Scenery {
    triangles: Option<TriMesh>,
    pub up: Vec3,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub point: Vec3,
    /// Towards where the ray came from.
    pub normal: Vec3,
    /// Metres.
    pub distance: f32,
}

impl Scenery {
    /// The solid colliders under `root`, and what Make Solid would add. Characters are left out.
    pub fn of(graph: &Graph, root: Handle<Node>) -> Self {
        let mut corners = Vec::new();
        let mut add = |triangle: [Vec3; 3]| {
            if triangle.iter().all(|corner| corner.norm().is_finite()) {
                corners.extend(triangle.map(Vector::from));
            }
        };
        for (handle, collider) in all::<Collider>(graph, root) {
            let is_level = surefoot::editor::blocks(None, collider)
                && graph[collider.parent()].is_rigid_body()
                && !ancestry(graph, handle).any(|(_, node)| nodes::is_character(node));
            if is_level {
                triangles::for_each_triangle(graph, collider, SEGMENTS, |triangle, _| {
                    add(triangle)
                });
            }
        }
        let bare = Bare::under(graph, root);
        for mesh in bare.meshes.iter().filter_map(|mesh| graph[*mesh].cast()) {
            triangles::of_mesh(mesh, &mesh.global_transform(), &mut add);
        }
        for terrain in bare
            .terrains
            .iter()
            .filter_map(|it| graph[*it].cast::<Terrain>())
        {
            let centre = triangles::placed(&terrain.global_transform(), terrain_centre(terrain));
            let rotation = nodes::world_rotation(graph, terrain.handle());
            let pose = Isometry3::from_parts(centre.into(), rotation).to_homogeneous();
            triangles::of_terrain(terrain, |it| add(it.map(|at| triangles::placed(&pose, at))));
        }
        let indices = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        Self {
            triangles: TriMesh::new(corners, indices.collect()).ok(),
            up: nodes::up(graph),
        }
    }

    /// The first face within `reach` metres along the unit vector `way`.
    pub fn cast(&self, from: Vec3, way: Vec3, reach: f32) -> Option<Hit> {
        let ray = Ray::new(from.into(), way.into());
        let triangles = self.triangles.as_ref()?;
        let hit = triangles.cast_local_ray_and_get_normal(&ray, reach, true)?;
        let normal = Vec3::from(hit.normal).try_normalize(f32::EPSILON)?;
        Some(Hit {
            point: from + way * hit.time_of_impact,
            normal: if normal.dot(&way) > 0.0 {
                -normal
            } else {
                normal
            },
            distance: hit.time_of_impact,
        })
    }
}
