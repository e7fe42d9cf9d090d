//! What the engine's renderer would draw, collected as it does, and skinned here.

use crate::lab::*;
use fyrox::{
    core::{algebra::Matrix4, sstorage::ImmutableString},
    renderer::{
        bundle::{RenderDataBundleStorage, RenderDataBundleStorageOptions},
        observer::ObserverPosition,
    },
    scene::mesh::buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
};

pub const COLOUR: &str = "GBuffer";
pub const SHADOWS: [&str; 3] = ["DirectionalShadow", "SpotShadow", "PointShadow"];

pub type Triangle = [Vec3; 3];

/// The triangles of the meshes under the character in one of a camera's passes, with no culling.
pub fn drawn(lab: &Lab, camera: Handle<Node>, pass: &str) -> Vec<Triangle> {
    let graph = &lab.engine.scenes[lab.scene].graph;
    let all_round = Matrix4::new_orthographic(-500.0, 500.0, -500.0, 500.0, -500.0, 500.0);
    let observer = ObserverPosition {
        projection_matrix: all_round,
        ..ObserverPosition::from_camera(graph[camera].as_camera())
    };
    let options = RenderDataBundleStorageOptions {
        collect_lights: false,
    };
    let (mask, pass) = (*graph[camera].render_mask, ImmutableString::new(pass));
    let cache = &mut Default::default();
    let storage =
        RenderDataBundleStorage::from_graph(graph, mask, 0.0, &observer, pass, options, cache);

    let mut triangles = Vec::new();
    for bundle in &storage.bundles {
        let data = bundle.data.data_ref();
        for instance in &bundle.instances {
            if !graph
                .traverse_handle_iter(lab.body)
                .any(|node| node == instance.node_handle)
            {
                continue;
            }
            let vertices = data.vertex_buffer.iter().map(|vertex| {
                let place = vertex.read_3_f32(Usage::Position).unwrap().into();
                if instance.bone_matrices.is_empty() {
                    return instance.world_transform.transform_point(&place).coords;
                }
                let bones = vertex.read_4_u8(Usage::BoneIndices).unwrap();
                let weights = vertex.read_4_f32(Usage::BoneWeight).unwrap();
                let pull = |(bone, weight): (&u8, &f32)| {
                    let matrix = instance.bone_matrices[usize::from(*bone)];
                    matrix.transform_point(&place).coords * *weight
                };
                bones.iter().zip(weights.iter()).map(pull).sum()
            });
            let vertices: Vec<Vec3> = vertices.collect();
            let corners = data.geometry_buffer.iter();
            triangles
                .extend(corners.map(|corners| corners.0.map(|index| vertices[index as usize])));
        }
    }
    triangles
}

/// The height of the highest corner.
pub fn top(triangles: &[Triangle]) -> f32 {
    extent(triangles.as_flattened(), Vec3::y()).1
}

/// What one pixel shows of the model.
pub struct Pixel {
    pub distance: f32,
    /// Whether the triangle faces away, so that it is seen from inside.
    pub is_inside: bool,
}

/// The pixels of a coarse 16:9 picture that show the model, and how many there are in all.
pub fn pixels(lab: &Lab, camera: Handle<Node>) -> (Vec<Pixel>, usize) {
    let (triangles, node) = (drawn(lab, camera, COLOUR), lab.node(camera));
    let eye = node.global_position();
    let ray = |x: i32, y: i32| {
        let side = node.side_vector() * x as f32 + node.up_vector() * y as f32;
        (node.look_vector() + side * tan(37.5) / 4.0).normalize()
    };
    let rays: Vec<_> = (-7..=7)
        .flat_map(|x| (-4..=4).map(move |y| ray(x, y)))
        .collect();
    let nearest = |way: &Vec3| {
        let hits = triangles
            .iter()
            .filter_map(|triangle| hit(eye, *way, triangle));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    };
    (rays.iter().filter_map(nearest).collect(), rays.len())
}

/// Möller and Trumbore's test.
fn hit(from: Vec3, way: Vec3, [a, b, c]: &Triangle) -> Option<Pixel> {
    let (first, second, offset) = (b - a, c - a, from - a);
    let across = way.cross(&second);
    let facing = first.dot(&across);
    let u = offset.dot(&across) / facing;
    if !(0.0..=1.0).contains(&u) {
        return None;
    }
    let other = offset.cross(&first);
    let (v, distance) = (way.dot(&other) / facing, second.dot(&other) / facing);
    let is_inside = facing < 0.0;
    (v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(Pixel {
        distance,
        is_inside,
    })
}
