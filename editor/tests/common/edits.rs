//! Changes to the mannequin's file, of the kinds that real exports have.

use super::download::Gltf;
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use serde_json::{json, Value};

impl Gltf {
    fn index(&self, name: &str) -> usize {
        let mut nodes = self.document["nodes"].as_array().unwrap().iter();
        nodes.position(|node| node["name"] == name).unwrap()
    }

    pub fn node(&mut self, name: &str) -> &mut Value {
        let index = self.index(name);
        &mut self.document["nodes"][index]
    }

    pub fn nodes(&mut self) -> &mut Vec<Value> {
        self.document["nodes"].as_array_mut().unwrap()
    }

    /// Returns the new node's index.
    pub fn add_node(&mut self, name: &str, parent: &str, offset: [f32; 3]) -> usize {
        self.nodes().push(json!({"name": name}));
        self.hang(name, parent, offset);
        self.index(name)
    }

    pub fn hang(&mut self, name: &str, parent: &str, offset: [f32; 3]) {
        let index = json!(self.index(name));
        for node in self.nodes().iter_mut().filter_map(Value::as_object_mut) {
            let mut children = node.remove("children").unwrap_or(json!([]));
            children
                .as_array_mut()
                .unwrap()
                .retain(|child| *child != index);
            if node["name"] == parent {
                children.as_array_mut().unwrap().push(index.clone());
            }
            if children != json!([]) {
                node.insert("children".into(), children);
            }
        }
        self.node(name)["translation"] = json!(offset);
    }

    /// Says where a bone is in the pose that the skin was bound in.
    pub fn bind_at(&mut self, name: &str, place: [f32; 3]) {
        let (node, skin) = (self.index(name), self.document["skins"][0].clone());
        self.edit(&skin["inverseBindMatrices"], |joint, matrix| {
            if skin["joints"][joint] == node {
                matrix[12..15].copy_from_slice(&place.map(|part| -part));
            }
        });
    }

    fn edit(&mut self, accessor: &Value, mut change: impl FnMut(usize, &mut [f32])) {
        let count =
            self.document["accessors"][accessor.as_u64().unwrap() as usize]["count"].as_u64();
        let mut values = self.read_floats(accessor);
        let size = values.len() / count.unwrap() as usize;
        for (index, value) in values.chunks_mut(size).enumerate() {
            change(index, value);
        }
        for (bytes, value) in self.floats(accessor).zip(values) {
            *bytes = value.to_le_bytes();
        }
    }

    fn read_floats(&mut self, accessor: &Value) -> Vec<f32> {
        self.floats(accessor)
            .map(|bytes| f32::from_le_bytes(*bytes))
            .collect()
    }

    /// Changes the keys of the first clip. `change` gets the node's name, the channel's path, the share
    /// of the clip that has played, and the key's value.
    pub fn with_keys(mut self, change: impl Fn(&str, &str, f32, &mut [f32])) -> Self {
        let clip = self.document["animations"][0].clone();
        for channel in clip["channels"].as_array().unwrap() {
            let sampler = &clip["samplers"][channel["sampler"].as_u64().unwrap() as usize];
            let (times, target) = (self.read_floats(&sampler["input"]), &channel["target"]);
            let node = self.nodes()[target["node"].as_u64().unwrap() as usize]["name"].clone();
            self.edit(&sampler["output"], |key, value| {
                let share = times[key] / times[times.len() - 1];
                change(
                    node.as_str().unwrap(),
                    target["path"].as_str().unwrap(),
                    share,
                    value,
                );
            });
        }
        self
    }

    /// Moves the keys of the first clip in time. `change` takes and gives a share of the clip.
    pub fn with_times(mut self, change: impl Fn(f32) -> f32) -> Self {
        let input = self.document["animations"][0]["samplers"][0]["input"].clone();
        let length = self.read_floats(&input).pop().unwrap();
        self.edit(&input, |_, time| {
            time[0] = change(time[0] / length) * length
        });
        self
    }

    /// The first clip, with the whole body and its travel turned this many degrees to the left.
    pub fn turned(self, degrees: f32) -> Self {
        let turn = UnitQuaternion::new(Vector3::y() * degrees.to_radians());
        self.with_keys(|node, path, _, value| match (node, path) {
            ("hips", "rotation") => {
                let own =
                    UnitQuaternion::new_normalize([value[0], value[1], value[2], value[3]].into());
                value.copy_from_slice((turn * own).coords.as_slice());
            }
            ("hips", _) => {
                value.copy_from_slice((turn * Vector3::from_row_slice(value)).as_slice())
            }
            _ => {}
        })
    }

    /// `change` gets each vertex's position, joints and weights.
    pub fn with_vertices(mut self, change: impl Fn(&mut [f32], &mut [u8; 4], &mut [f32])) -> Self {
        let primitives = self.document["meshes"][0]["primitives"].clone();
        for primitive in primitives.as_array().unwrap() {
            let [at, bones, shares] =
                ["POSITION", "JOINTS_0", "WEIGHTS_0"].map(|name| &primitive["attributes"][name]);
            let (mut positions, mut weights) = (self.read_floats(at), self.read_floats(shares));
            let vertices = positions.chunks_mut(3).zip(weights.chunks_mut(4));
            for ((position, weights), joints) in vertices.zip(self.floats(bones)) {
                change(position, joints, weights);
            }
            self.edit(at, |index, value| {
                value.copy_from_slice(&positions[3 * index..][..3])
            });
            self.edit(shares, |index, value| {
                value.copy_from_slice(&weights[4 * index..][..4])
            });
        }
        self
    }
}
