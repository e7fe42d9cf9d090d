//! Packs the skeleton, the skin and the clips into a binary glTF file.

use super::{
    body::Part,
    clips::Clip,
    skeleton::{self, HIPS},
};
use crate::Vec3;
use fyrox::core::algebra::Matrix4;
use serde_json::{json, Value};

/// glTF's component types.
const U8: u32 = 5121;
const U32: u32 = 5125;
const F32: u32 = 5126;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the accessor's index. Every element is a multiple of four bytes, as glTF requires.
    fn add(&mut self, bytes: Vec<u8>, component: u32, kind: &str, count: usize) -> usize {
        let index = self.views.len();
        self.views
            .push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.accessors.push(
            json!({"bufferView": index, "componentType": component, "type": kind, "count": count}),
        );
        self.bytes.extend(bytes);
        index
    }

    fn floats<const N: usize>(&mut self, rows: impl Iterator<Item = [f32; N]>) -> usize {
        let rows: Vec<_> = rows.collect();
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let bytes = rows.iter().flatten().flat_map(|value| value.to_le_bytes());
        let index = self.add(bytes.collect(), F32, &kind, rows.len());
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = (0..N).map(|column| rows.iter().map(|row| row[column]).reduce(pick));
            self.accessors[index][key] = bound.collect();
        }
        index
    }

    fn vectors(&mut self, rows: impl IntoIterator<Item = Vec3>) -> usize {
        self.floats(rows.into_iter().map(<[f32; 3]>::from))
    }

    fn primitive(&mut self, part: &Part, material: usize) -> Value {
        let count = part.positions.len();
        let joints = part
            .influences
            .iter()
            .flat_map(|&(a, b, share)| [a as u8, if share > 0.0 { b as u8 } else { 0 }, 0, 0]);
        let weights = part
            .influences
            .iter()
            .map(|&(_, _, share)| [1.0 - share, share, 0.0, 0.0]);
        let indices = part
            .triangles
            .iter()
            .flatten()
            .flat_map(|index| index.to_le_bytes());
        json!({
            "attributes": {
                "POSITION": self.vectors(part.positions.iter().copied()),
                "NORMAL": self.vectors(part.normals()),
                // The engine derives tangents from these, and lights nothing without them.
                "TEXCOORD_0": self.floats(part.positions.iter().map(|p| [p.x + 0.37 * p.z, p.y + 0.61 * p.z])),
                "JOINTS_0": self.add(joints.collect(), U8, "VEC4", count),
                "WEIGHTS_0": self.floats(weights),
            },
            "indices": self.add(indices.collect(), U32, "SCALAR", part.triangles.len() * 3),
            "material": material,
        })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let frames = clip.frames();
        let times = self.floats(frames.iter().map(|(time, _)| [*time]));
        let poses: Vec<_> = frames.iter().map(|(_, pose)| pose.rotations()).collect();
        let mut tracks = vec![(
            HIPS,
            "translation",
            self.vectors(frames.iter().map(|(_, pose)| pose.hips)),
        )];
        for bone in HIPS..skeleton::COUNT {
            let keys = poses.iter().map(|pose| <[f32; 4]>::from(pose[bone].coords));
            tracks.push((bone, "rotation", self.floats(keys)));
        }
        let samplers = tracks
            .iter()
            .map(|(_, _, keys)| json!({"input": times, "output": keys}));
        let channels = tracks.iter().enumerate().map(|(index, (node, path, _))| json!({"sampler": index, "target": {"node": node, "path": path}}));
        json!({"name": clip.name, "samplers": samplers.collect::<Value>(), "channels": channels.collect::<Value>()})
    }
}

fn nodes() -> Vec<Value> {
    let bones = skeleton::bones();
    let joints = bones.iter().enumerate().map(|(index, bone)| {
        let offset = bone.rest
            - bone
                .parent
                .map_or(Vec3::zeros(), |parent| bones[parent].rest);
        let mut node = json!({"name": bone.name, "translation": offset.as_slice()});
        let children: Vec<_> = (0..bones.len())
            .filter(|child| bones[*child].parent == Some(index))
            .collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        node
    });
    joints
        .chain([json!({"name": "skin", "mesh": 0, "skin": 0})])
        .collect()
}

pub fn write(parts: &[Part], clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let primitives: Value = parts
        .iter()
        .enumerate()
        .map(|(index, part)| buffer.primitive(part, index))
        .collect();
    let animations: Value = clips.iter().map(|clip| buffer.animation(clip)).collect();
    let inverse_binds = buffer.floats(skeleton::bones().iter().map(|bone| {
        let matrix = Matrix4::new_translation(&-bone.rest);
        std::array::from_fn::<f32, 16, _>(|index| matrix[index])
    }));
    let materials = parts.iter().map(|Part { name, color: [r, g, b], .. }| {
        json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": [r, g, b, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6}})
    });
    let document = json!({
        "asset": {"version": "2.0", "generator": "Surefoot"},
        "scene": 0,
        "scenes": [{"nodes": [0, skeleton::COUNT]}],
        "nodes": nodes(),
        "meshes": [{"name": "skin", "primitives": primitives}],
        "materials": materials.collect::<Value>(),
        "skins": [{"joints": (0..skeleton::COUNT).collect::<Value>(), "inverseBindMatrices": inverse_binds}],
        "animations": animations,
        "buffers": [{"byteLength": buffer.bytes.len()}],
        "bufferViews": buffer.views,
        "accessors": buffer.accessors,
    });

    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [
        *b"glTF",
        2u32.to_le_bytes(),
        length(28 + text.len() + buffer.bytes.len()),
    ]
    .concat();
    [
        &header[..],
        &length(text.len()),
        b"JSON",
        &text,
        &length(buffer.bytes.len()),
        b"BIN\0",
        &buffer.bytes,
    ]
    .concat()
}
