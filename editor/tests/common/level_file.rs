//! Writes a level of boxes as a modelling program would export it: meshes, and no colliders.

use super::{download::Gltf, Vec3};
use fyrox::{
    core::algebra::Matrix4,
    scene::mesh::{surface::SurfaceData, vertex::StaticVertex},
};
use serde_json::json;
use std::path::PathBuf;

/// The scale of the node that holds the boxes, as in a file that was made in centimetres.
const UNIT: f32 = 0.01;

/// A name, two opposite corners in metres, and a colour.
pub type Block = (&'static str, [f32; 3], [f32; 3], [f32; 3]);

pub fn write_level(path: PathBuf, blocks: &[Block]) -> PathBuf {
    let cube = SurfaceData::make_cube(Matrix4::identity());
    let vertices = cube.vertex_buffer.cast_data_ref::<StaticVertex>().unwrap();
    let bytes = |part: fn(&StaticVertex) -> Vec3| {
        let numbers = vertices
            .iter()
            .flat_map(|vertex| <[f32; 3]>::from(part(vertex)));
        Vec::from_iter(numbers.flat_map(f32::to_le_bytes))
    };
    let indices = cube.geometry_buffer.iter().flat_map(|triangle| triangle.0);
    let indices = Vec::from_iter(indices.flat_map(u32::to_le_bytes));
    let data = [bytes(|it| it.position), bytes(|it| it.normal), indices];
    let view = |index: usize| {
        let offset: usize = data[..index].iter().map(Vec::len).sum();
        json!({"buffer": 0, "byteOffset": offset, "byteLength": data[index].len()})
    };

    let (mut nodes, mut meshes, mut materials) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (name, low, high, [r, g, b])) in blocks.iter().enumerate() {
        let (low, high) = (Vec3::from(*low) / UNIT, Vec3::from(*high) / UNIT);
        let (centre, size): ([f32; 3], [f32; 3]) =
            (((low + high) / 2.0).into(), (high - low).into());
        nodes.push(json!({"name": name, "mesh": index, "translation": centre, "scale": size}));
        let attributes = json!({"POSITION": 0, "NORMAL": 1});
        meshes.push(
            json!({"primitives": [{"attributes": attributes, "indices": 2, "material": index}]}),
        );
        let surface = json!({"baseColorFactor": [r, g, b, 1.0], "metallicFactor": 0.0});
        materials.push(json!({"name": name, "pbrMetallicRoughness": surface}));
    }
    let children = Vec::from_iter(0..blocks.len());
    nodes.push(json!({"name": "Geometry", "scale": [UNIT, UNIT, UNIT], "children": children}));
    let (float, integer, count) = (5126, 5125, vertices.len());
    let document = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [blocks.len()]}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "buffers": [{"byteLength": data.concat().len()}],
        "bufferViews": [view(0), view(1), view(2)],
        "accessors": [
            {"bufferView": 0, "componentType": float, "type": "VEC3", "count": count,
             "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]},
            {"bufferView": 1, "componentType": float, "type": "VEC3", "count": count},
            {"bufferView": 2, "componentType": integer, "type": "SCALAR", "count": data[2].len() / 4},
        ],
    });
    Gltf::new(document, &data.concat()).write(path)
}
