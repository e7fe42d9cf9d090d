//! A collider's surface as triangles, built as the engine builds its shape.

use super::colliders;
use crate::{engine::nodes, geometry::Vec3};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            Mesh,
        },
        node::Node,
        terrain::Terrain,
    },
};
use parry3d::shape::{Ball, Capsule, Cone, Cuboid, Cylinder};
use std::f32::consts::PI;

/// Metres by which the faces round a curved shape may fall short of it, unless that takes more
/// faces than these.
const SAG: f32 = 0.02;
const MOST_SEGMENTS: u32 = 128;
/// A terrain's cell whose mask is under this is a hole.
const HOLE: u8 = 128;

/// The nodes that a shape is taken from.
pub fn sources(collider: &Collider) -> Vec<Handle<Node>> {
    match collider.shape() {
        ColliderShape::Trimesh(shape) => shape.sources.iter().map(|source| source.0).collect(),
        ColliderShape::Polyhedron(shape) => vec![shape.geometry_source.0],
        ColliderShape::Heightfield(shape) => vec![shape.geometry_source.0],
        _ => Vec::new(),
    }
}

/// A point, transformed.
pub fn placed(matrix: &Matrix4<f32>, point: Vec3) -> Vec3 {
    matrix.transform_point(&point.into()).coords
}

/// Calls `found` with each triangle in world space, and whether it is solid from both sides. One
/// that is not winds anticlockwise seen from outside. A curved shape has `least_segments` round it
/// and from pole to pole.
pub fn for_each_triangle(
    graph: &Graph,
    collider: &Collider,
    least_segments: u32,
    mut found: impl FnMut([Vec3; 3], bool),
) {
    let pose = colliders::collider_pose(graph, collider).to_homogeneous();
    let segments = |radius: f32| {
        let count = PI * (radius / (2.0 * SAG)).sqrt();
        (count as u32).min(MOST_SEGMENTS).max(least_segments)
    };
    let (vertices, indices) = match collider.shape() {
        ColliderShape::Cuboid(s) => Cuboid::new(s.half_extents.abs().into()).to_trimesh(),
        ColliderShape::Ball(s) => {
            Ball::new(s.radius).to_trimesh(segments(s.radius), segments(s.radius))
        }
        ColliderShape::Cylinder(s) => {
            Cylinder::new(s.half_height.abs(), s.radius.abs()).to_trimesh(segments(s.radius))
        }
        ColliderShape::Cone(s) => Cone::new(s.half_height, s.radius).to_trimesh(segments(s.radius)),
        ColliderShape::Capsule(s) => Capsule::new(s.begin.into(), s.end.into(), s.radius)
            .to_trimesh(segments(s.radius), segments(s.radius)),
        ColliderShape::Triangle(s) => {
            return found([s.a, s.b, s.c].map(|p| placed(&pose, p)), true)
        }
        _ => Default::default(),
    };
    let centre = vertices.iter().map(|v| Vec3::from(*v)).sum::<Vec3>() / vertices.len() as f32;
    for triangle in indices {
        let [a, b, c] = triangle.map(|index| Vec3::from(vertices[index as usize]));
        let faces_out = (b - a).cross(&(c - a)).dot(&(a - centre)) >= 0.0;
        let corners = if faces_out { [a, b, c] } else { [a, c, b] };
        found(corners.map(|corner| placed(&pose, corner)), false);
    }
    let is_terrain = matches!(collider.shape(), ColliderShape::Heightfield(_));
    for source in sources(collider) {
        let Ok(source) = graph.try_get_node(source) else {
            continue;
        };
        if let Some(terrain) = source.cast::<Terrain>().filter(|_| is_terrain) {
            of_terrain(terrain, |t| found(t.map(|p| placed(&pose, p)), true));
        } else if let Some(mesh) = source.cast::<Mesh>().filter(|_| !is_terrain) {
            let matrix = nodes::world_matrix(graph, mesh.handle());
            of_mesh(mesh, &matrix, |triangle| found(triangle, true));
        }
    }
}

/// Transformed by `matrix`.
pub fn of_mesh(mesh: &Mesh, matrix: &Matrix4<f32>, mut found: impl FnMut([Vec3; 3])) {
    for surface in mesh.surfaces() {
        let mut state = surface.data_ref().state();
        let Some(data) = state.data() else {
            continue;
        };
        let corner = |index: u32| {
            let vertex = data.vertex_buffer.get(index as usize)?;
            let position = vertex.read_3_f32(VertexAttributeUsage::Position).ok()?;
            Some(placed(matrix, position))
        };
        for triangle in data.geometry_buffer.iter() {
            if let [Some(a), Some(b), Some(c)] = triangle.0.map(corner) {
                found([a, b, c]);
            }
        }
    }
}

/// In the collider's space: the engine centres the terrain on it, and applies its local scale.
pub fn of_terrain(terrain: &Terrain, mut found: impl FnMut([Vec3; 3])) {
    let (columns, rows) = (terrain.width_chunks(), terrain.length_chunks());
    let middle = Vector2::new(columns.start + columns.end, rows.start + rows.end).cast() / 2.0;
    let cells = terrain.hole_mask_size();
    let scale = **terrain.local_transform().scale();
    let cell_size = terrain.height_grid_scale().component_mul(&scale.xz());
    for chunk in terrain.chunks_ref() {
        let start = (chunk.grid_position().cast::<f32>() - middle).component_mul(&cells.cast());
        let mut heights = chunk.heightmap().state();
        let Some(heights) = heights.data().and_then(|map| map.data_of_type::<f32>()) else {
            continue;
        };
        let mask = chunk.hole_mask().filter(|_| terrain.holes_enabled());
        let holes = mask.and_then(|mask| Some(mask.state().data()?.data().to_vec()));
        let corner = |x: u32, z: u32| {
            // A height map has a margin of one pixel all round.
            let height = heights.get(((z + 1) * (cells.x + 3) + x + 1) as usize);
            let place = (start + Vector2::new(x, z).cast()).component_mul(&cell_size);
            Vec3::new(place.x, height.unwrap_or(&0.0) * scale.y, place.y)
        };
        for (x, z) in (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| (x, z))) {
            let mask = holes
                .as_ref()
                .and_then(|h| h.get((z * cells.x + x) as usize));
            if mask.is_none_or(|mask| *mask >= HOLE) {
                let (left, right) = (corner(x, z + 1), corner(x + 1, z));
                found([corner(x, z), left, right]);
                found([left, corner(x + 1, z + 1), right]);
            }
        }
    }
}
