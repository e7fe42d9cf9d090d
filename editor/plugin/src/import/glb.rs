//! Writes content as one binary glTF, laid out as the engine's importer expects.

use super::{
    content::{Clip, Content, Material, Mesh, Part, Property, Vec3},
    limits,
    repair::images,
    Cause,
};
use serde_json::{json, Value};
use std::collections::HashMap;

// glTF's numbers for the types of component.
const BYTE: u32 = 5121;
const INTEGER: u32 = 5125;
const FLOAT: u32 = 5126;

struct Writer<'a> {
    content: &'a Content,
    document: Value,
    buffer: Vec<u8>,
    /// By image and sampler. The engine decodes an image again for each texture.
    textures: HashMap<(usize, String), usize>,
    images: HashMap<usize, usize>,
}

pub fn encode(content: &Content, stamp: Value) -> Result<Vec<u8>, Cause> {
    let mut writer = Writer {
        content,
        document: json!({ "asset": { "version": "2.0", "generator": "Surefoot", "extras": stamp } }),
        buffer: Vec::new(),
        textures: HashMap::new(),
        images: HashMap::new(),
    };
    for material in &content.materials {
        writer.material(material);
    }
    // For the parts that have none, which the engine would drop.
    let plain = json!({ "name": "Default", "pbrMetallicRoughness": { "metallicFactor": 0.0 } });
    writer.add("materials", plain);
    writer.nodes();
    for clip in content.clips.iter().filter(|clip| !clip.tracks.is_empty()) {
        writer.clip(clip);
    }
    writer.finish()
}

fn push(list: &mut Value, item: Value) -> usize {
    match list.as_array_mut() {
        Some(list) => {
            list.push(item);
            list.len() - 1
        }
        None => {
            *list = Value::Array(vec![item]);
            0
        }
    }
}

impl Writer<'_> {
    fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.document[list], item)
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() });
        self.add("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize) -> usize {
        let component_bytes = if component == BYTE { 1 } else { 4 };
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let accessor = json!({
            "bufferView": self.view(bytes),
            "componentType": component,
            "type": kind,
            "count": bytes.len() / component_bytes / width,
        });
        self.add("accessors", accessor)
    }

    fn floats<'a>(&mut self, values: impl IntoIterator<Item = &'a f32>, width: usize) -> usize {
        let mut bytes = Vec::new();
        for value in values {
            bytes.extend_from_slice(&value.to_le_bytes());
        }
        self.accessor(&bytes, FLOAT, width)
    }

    fn bound(&mut self, accessor: usize, min: &[f32], max: &[f32]) -> usize {
        self.document["accessors"][accessor]["min"] = json!(min);
        self.document["accessors"][accessor]["max"] = json!(max);
        accessor
    }

    fn points(&mut self, points: &[Vec3]) -> usize {
        let accessor = self.floats(points.iter().flatten(), 3);
        let min = points.iter().fold(points[0], |min, point| min.inf(point));
        let max = points.iter().fold(points[0], |max, point| max.sup(point));
        self.bound(accessor, min.as_slice(), max.as_slice())
    }

    fn material(&mut self, material: &Material) {
        let mut json = json!({
            "name": material.name,
            "emissiveFactor": material.emission,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.color,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
        });
        for texture in &material.textures {
            if self.content.images[texture.image].is_empty() {
                continue;
            }
            let owner = match texture.slot {
                "baseColorTexture" | "metallicRoughnessTexture" => {
                    &mut json["pbrMetallicRoughness"]
                }
                _ => &mut json,
            };
            owner[texture.slot] = json!({ "index": self.texture(texture.image, &texture.sampler) });
        }
        self.add("materials", json);
    }

    fn texture(&mut self, image: usize, sampler: &Value) -> usize {
        let key = (image, sampler.to_string());
        if let Some(texture) = self.textures.get(&key) {
            return *texture;
        }
        let source = self.image(image);
        let sampler = self.add("samplers", sampler.clone());
        let texture = self.add("textures", json!({ "source": source, "sampler": sampler }));
        self.textures.insert(key, texture);
        texture
    }

    fn image(&mut self, image: usize) -> usize {
        if let Some(index) = self.images.get(&image) {
            return *index;
        }
        let bytes = &self.content.images[image];
        let json = json!({ "bufferView": self.view(bytes), "mimeType": images::mime_type(bytes) });
        let index = self.add("images", json);
        self.images.insert(image, index);
        index
    }

    /// The engine needs the meshes in the order of their nodes, and one for each.
    fn nodes(&mut self) {
        let mut roots = Vec::new();
        for (index, node) in self.content.nodes.iter().enumerate() {
            let mut json = json!({
                "name": node.name,
                "translation": node.position.as_slice(),
                "rotation": node.rotation.coords.as_slice(),
                "scale": node.scale.as_slice(),
            });
            if let Some(mesh) = node.mesh.as_ref().filter(|mesh| !mesh.parts.is_empty()) {
                json["mesh"] = json!(self.mesh(mesh));
                if !mesh.joints.is_empty() {
                    json["skin"] = json!(self.skin(mesh));
                }
            }
            self.add("nodes", json);
            match node.parent {
                Some(parent) => {
                    _ = push(
                        &mut self.document["nodes"][parent]["children"],
                        json!(index),
                    )
                }
                None => roots.push(index),
            }
        }
        self.add("scenes", json!({ "nodes": roots }));
        self.document["scene"] = json!(0);
    }

    fn skin(&mut self, mesh: &Mesh) -> usize {
        let joints: Vec<_> = mesh.joints.iter().map(|joint| joint.node).collect();
        let binds = mesh.joints.iter().flat_map(|joint| &joint.inverse_bind);
        let skin = json!({ "joints": joints, "inverseBindMatrices": self.floats(binds, 16) });
        self.add("skins", skin)
    }

    fn mesh(&mut self, mesh: &Mesh) -> usize {
        let primitives: Vec<_> = mesh.parts.iter().map(|part| self.part(part)).collect();
        let mut json = json!({ "primitives": primitives });
        if !mesh.shapes.is_empty() {
            json["weights"] = mesh.shapes.iter().map(|shape| shape.weight).collect();
            json["extras"]["targetNames"] = mesh.shapes.iter().map(|shape| &*shape.name).collect();
        }
        self.add("meshes", json)
    }

    fn part(&mut self, part: &Part) -> Value {
        let mut attributes = json!({
            "POSITION": self.points(&part.positions),
            "NORMAL": self.floats(part.normals.iter().flatten(), 3),
        });
        if !part.uvs.is_empty() {
            attributes["TEXCOORD_0"] = json!(self.floats(part.uvs.iter().flatten(), 2));
        }
        if !part.tangents.is_empty() {
            attributes["TANGENT"] = json!(self.floats(part.tangents.iter().flatten(), 4));
        }
        if !part.weights.is_empty() {
            let joints = part.weights.iter().flat_map(|weights| weights.joints);
            let joints: Vec<_> = joints.map(|joint| joint as u8).collect();
            attributes["JOINTS_0"] = json!(self.accessor(&joints, BYTE, 4));
            let shares = part.weights.iter().flat_map(|weights| &weights.shares);
            attributes["WEIGHTS_0"] = json!(self.floats(shares, 4));
        }
        let indices = part.triangles.iter().flatten();
        let indices: Vec<_> = indices.flat_map(|index| index.to_le_bytes()).collect();
        let mut json = json!({
            "attributes": attributes,
            "indices": self.accessor(&indices, INTEGER, 1),
            "material": part.material.unwrap_or(self.content.materials.len()),
        });
        let moves = |offsets: &[Vec3]| offsets.iter().any(|offset| *offset != Vec3::zeros());
        for offsets in &part.offsets {
            let mut target = json!({});
            if moves(&offsets.positions) {
                target["POSITION"] = json!(self.points(&offsets.positions));
            }
            if moves(&offsets.normals) {
                target["NORMAL"] = json!(self.floats(offsets.normals.iter().flatten(), 3));
            }
            push(&mut json["targets"], target);
        }
        json
    }

    fn clip(&mut self, clip: &Clip) {
        let mut json = json!({ "name": clip.name });
        // Most tracks of a clip have the same times.
        let mut inputs = HashMap::new();
        for track in &clip.tracks {
            let times: Vec<_> = track.times.iter().map(|time| time.to_bits()).collect();
            let input = *inputs.entry(times).or_insert_with(|| {
                let accessor = self.floats(&track.times, 1);
                let last = track.times.len() - 1;
                self.bound(accessor, &track.times[..1], &track.times[last..])
            });
            let (path, width) = match track.property {
                Property::Position => ("translation", 3),
                Property::Rotation => ("rotation", 4),
                Property::Scale => ("scale", 3),
                Property::ShapeWeights => ("weights", 1),
            };
            let sampler = json!({ "input": input, "output": self.floats(&track.values, width) });
            let channel = json!({
                "sampler": push(&mut json["samplers"], sampler),
                "target": { "node": track.node, "path": path },
            });
            push(&mut json["channels"], channel);
        }
        self.add("animations", json);
    }

    fn finish(mut self) -> Result<Vec<u8>, Cause> {
        let has_buffer = !self.buffer.is_empty();
        if has_buffer {
            self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let file = gltf::Glb {
            // `to_vec` works the length out.
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: self.document.to_string().into_bytes().into(),
            bin: has_buffer.then_some(self.buffer.into()),
        };
        let bytes = file.to_vec();
        bytes.map_err(|error| limits::damaged(&error.to_string()))
    }
}
