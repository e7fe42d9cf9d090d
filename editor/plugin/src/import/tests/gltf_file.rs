//! The playground's mannequin, to be changed into other kinds of glTF.

use super::{truth::Truth, Project};
use serde_json::{json, Value};

/// The node that has the mannequin's mesh.
pub const SKIN: usize = 20;
pub const HEAD: usize = 5;

#[derive(Clone)]
pub struct GltfFile {
    pub json: Value,
    pub buffer: Vec<u8>,
}

pub fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

pub fn remove(owner: &mut Value, key: &str) {
    owner.as_object_mut().unwrap().remove(key).unwrap();
}

pub fn each(list: &mut Value) -> &mut Vec<Value> {
    list.as_array_mut().unwrap()
}

impl GltfFile {
    /// With only its run.
    pub fn mannequin() -> Self {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/mannequin.glb");
        let bytes = std::fs::read(path).unwrap();
        let glb = gltf::Glb::from_slice(&bytes).unwrap();
        let mut json: Value = serde_json::from_slice(&glb.json).unwrap();
        each(&mut json["animations"]).retain(|clip| clip["name"] == "run");
        Self {
            json,
            buffer: glb.bin.unwrap().into(),
        }
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["byteLength"] = json!(self.buffer.len());
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: json.to_string().into_bytes().into(),
            bin: Some(self.buffer.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }

    /// The JSON alone, with its buffer at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0] = json!({ "uri": uri, "byteLength": self.buffer.len() });
        json.to_string()
    }

    pub fn truth(&self, project: &Project) -> Truth {
        Truth::of_gltf(&project.write("truth.glb", self.glb()))
    }

    pub fn primitive(&mut self, index: usize) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][index]
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        push(&mut self.json["bufferViews"], view)
    }

    /// `accessor` gives the types and the count.
    pub fn add_accessor(&mut self, bytes: &[u8], mut accessor: Value) -> Value {
        accessor["bufferView"] = json!(self.add_view(bytes));
        json!(push(&mut self.json["accessors"], accessor))
    }

    /// It has no bounds.
    pub fn add_floats(&mut self, values: &[f32], width: usize) -> Value {
        let bytes: Vec<_> = values.iter().flat_map(|x| x.to_le_bytes()).collect();
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"]
            .get(width - 1)
            .unwrap_or(&"MAT4");
        let count = values.len() / width;
        self.add_accessor(
            &bytes,
            json!({ "componentType": 5126, "type": kind, "count": count }),
        )
    }

    pub fn bytes(&mut self, accessor: &Value) -> &mut [u8] {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let view = number(&self.json["accessors"][number(accessor)]["bufferView"]);
        let view = &self.json["bufferViews"][view];
        &mut self.buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }

    pub fn floats(&mut self, accessor: &Value) -> Vec<f32> {
        let floats = self.bytes(accessor).as_chunks().0.iter();
        floats.map(|bytes| f32::from_le_bytes(*bytes)).collect()
    }

    pub fn attribute(&mut self, name: &str) -> Value {
        self.primitive(0)["attributes"][name].clone()
    }

    /// Adds a node with a rigid mesh of one of the mannequin's parts.
    pub fn add_prop(&mut self, name: &str, part: usize) -> usize {
        let mut primitive = self.primitive(part).clone();
        remove(&mut primitive["attributes"], "JOINTS_0");
        remove(&mut primitive["attributes"], "WEIGHTS_0");
        let mesh = push(
            &mut self.json["meshes"],
            json!({ "primitives": [primitive] }),
        );
        push(
            &mut self.json["nodes"],
            json!({ "name": name, "mesh": mesh }),
        )
    }

    /// Gives the first material a colour texture.
    pub fn paint(&mut self, image: Value) {
        self.json["images"] = json!([image]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0 });
    }

    pub fn embed(&mut self, image: &[u8]) {
        let view = self.add_view(image);
        self.paint(json!({ "bufferView": view, "mimeType": "image/png" }));
    }
}
