//! Model files as they come from Mixamo: the model with no clips, and a file for each clip, which has
//! no skin, is called "mixamo.com" and travels.

use serde_json::{json, Value};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The file's name, the mannequin's clip, and the m/s at which it goes along +X and +Z.
pub const CLIPS: [(&str, &str, [f32; 2]); 7] = [
    ("Breathing Idle", "idle", [0.0, 0.0]),
    ("Walking", "walk", [0.0, 1.5]),
    ("Running", "run", [0.0, 4.0]),
    ("Left Strafe", "run_left", [3.4, 0.0]),
    ("Crouched Walking", "crouch_walk", [0.0, 1.4]),
    ("Falling Idle", "fall", [0.0, 0.0]),
    ("Dodge", "hard_land", [0.0, 3.0]),
];

#[derive(Clone)]
pub struct Gltf {
    pub document: Value,
    /// What follows the document in a binary file: a chunk's header, and the buffer.
    buffer: Vec<u8>,
}

impl Gltf {
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let (text, buffer) = match bytes.strip_prefix(b"glTF") {
            Some(rest) => {
                rest[16..].split_at(u32::from_le_bytes(rest[8..12].try_into().unwrap()) as usize)
            }
            None => (&bytes[..], &[][..]),
        };
        Self {
            document: serde_json::from_slice(text).unwrap(),
            buffer: buffer.into(),
        }
    }

    /// `data` is its one buffer, whose length is a multiple of 4.
    pub fn new(document: Value, data: &[u8]) -> Self {
        let buffer = [&(data.len() as u32).to_le_bytes(), b"BIN\0", data].concat();
        Self { document, buffer }
    }

    pub fn write(&self, path: PathBuf) -> PathBuf {
        let mut bytes = self.document.to_string().into_bytes();
        if !self.buffer.is_empty() {
            bytes.resize(bytes.len().next_multiple_of(4), b' ');
            let sizes = [2, 20 + bytes.len() + self.buffer.len(), bytes.len()];
            let sizes = sizes.map(|size| (size as u32).to_le_bytes()).concat();
            bytes = [b"glTF", &sizes[..], b"JSON", &bytes, &self.buffer].concat();
        }
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        keys.iter()
            .for_each(|key| _ = self.document.as_object_mut().unwrap().remove(*key));
        self
    }

    pub(super) fn floats(&mut self, accessor: &Value) -> impl Iterator<Item = &mut [u8; 4]> {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.document["bufferViews"]
            [number(&self.document["accessors"][number(accessor)]["bufferView"])];
        let bytes =
            &mut self.buffer[8 + number(&view["byteOffset"])..][..number(&view["byteLength"])];
        bytes.as_chunks_mut().0.iter_mut()
    }

    /// The mannequin with one clip, whose hips go at these m/s along +X and +Z.
    pub fn clip_with_skin(name: &str, [x, z]: [f32; 2]) -> Self {
        let mut file = Self::read(&super::project::mannequin());
        let mut all = file.document["animations"].as_array().unwrap().iter();
        let mut clip = all.find(|clip| clip["name"] == name).unwrap().clone();
        let hips = clip["samplers"][0].clone();
        let times = Vec::from_iter(
            file.floats(&hips["input"])
                .map(|time| f32::from_le_bytes(*time)),
        );
        for (index, part) in file.floats(&hips["output"]).enumerate() {
            *part = (f32::from_le_bytes(*part) + [x, 0.0, z][index % 3] * times[index / 3])
                .to_le_bytes();
        }
        clip["name"] = json!("mixamo.com");
        file.document["animations"] = json!([clip]);
        file
    }

    /// The same with only the skeleton.
    pub fn clip(name: &str, velocity: [f32; 2]) -> Self {
        let mut file =
            Self::clip_with_skin(name, velocity).without(&["meshes", "skins", "materials"]);
        file.document["nodes"].as_array_mut().unwrap().pop();
        file.document["scenes"][0]["nodes"] = json!([0]);
        file
    }

    /// The skeleton, stiff as a plank. Its hips go from `start` to where they stand, while its
    /// forward pitch goes from the first of these degrees to the second.
    pub fn rising(start: [f32; 3], [from, to]: [f32; 2]) -> Self {
        let mut file = Self::clip("idle", [0.0, 0.0]);
        let samplers = file.document["animations"][0]["samplers"].clone();
        let last = file.floats(&samplers[0]["input"]).count() - 1;
        let share = |key: usize| key as f32 / last as f32;
        for (index, part) in file.floats(&samplers[0]["output"]).enumerate() {
            let (start, end) = (start[index % 3], f32::from_le_bytes(*part));
            *part = (start + (end - start) * share(index / 3)).to_le_bytes();
        }
        for (index, part) in file.floats(&samplers[1]["output"]).enumerate() {
            let pitch = from + (to - from) * share(index / 4);
            let (sin, cos) = (pitch.to_radians() / 2.0).sin_cos();
            *part = [sin, 0.0, 0.0, cos][index % 4].to_le_bytes();
        }
        file
    }
}

/// A folder of its own for each test.
pub fn folder(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("downloads")
        .join(test);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// "Hero.glb", and then the files of the `CLIPS`.
pub fn mixamo(test: &str) -> Vec<PathBuf> {
    let model = Gltf::read(&super::project::mannequin()).without(&["animations"]);
    let clips = CLIPS.map(|(file, clip, velocity)| (file, Gltf::clip(clip, velocity)));
    let files = [("Hero", model)].into_iter().chain(clips);
    files
        .map(|(name, file)| file.write(folder(test).join(format!("{name}.glb"))))
        .collect()
}
