//! What a model file holds, whatever its format. It is limited to what Fyrox can show.

use fyrox::core::algebra::{Matrix4, UnitQuaternion, Vector3, Vector4};
use std::sync::Arc;

pub type Vec3 = Vector3<f32>;
pub type Mat4 = Matrix4<f32>;

#[derive(Default)]
pub struct Content {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    pub materials: Vec<Material>,
    /// The bytes of image files. One that cannot be decoded is empty.
    pub images: Vec<Arc<[u8]>>,
    pub clips: Vec<Clip>,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    pub rotation: UnitQuaternion<f32>,
    pub scale: Vec3,
    pub mesh: Option<Mesh>,
}

impl Node {
    /// A node that stays where its parent is.
    pub fn child_of(parent: usize, name: String, mesh: Mesh) -> Self {
        Self {
            name,
            parent: Some(parent),
            position: Vec3::zeros(),
            rotation: UnitQuaternion::identity(),
            scale: Vec3::repeat(1.0),
            mesh: Some(mesh),
        }
    }
}

#[derive(Default)]
pub struct Mesh {
    pub parts: Vec<Part>,
    /// Empty if the mesh is rigid.
    pub joints: Vec<Joint>,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub node: usize,
    /// From the mesh's vertices to the bone's space.
    pub inverse_bind: Mat4,
}

/// A blend shape.
#[derive(Clone)]
pub struct Shape {
    pub name: String,
    /// From 0 to 1.
    pub weight: f32,
}

/// The triangles of one material. Each other list has an item for every vertex, or is empty.
#[derive(Default)]
pub struct Part {
    pub material: Option<usize>,
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vector4<f32>>,
    pub uvs: Vec<[f32; 2]>,
    pub weights: Vec<Weights>,
    /// One for each of the mesh's shapes.
    pub offsets: Vec<Offsets>,
}

/// What a blend shape adds to each vertex of a part. Either list may be empty.
#[derive(Default)]
pub struct Offsets {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

/// The joints that move a vertex, heaviest first. The shares add up to 1, or are all 0.
#[derive(Clone, Copy, Default)]
pub struct Weights {
    pub joints: [u32; 4],
    pub shares: [f32; 4],
}

impl Weights {
    /// Keeps the heaviest four of any number of joints and their weights.
    pub fn heaviest(all: &mut [(u32, f32)]) -> Self {
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let usable = all.iter().filter(|(_, weight)| weight.is_finite());
        let kept = usable.filter(|(_, weight)| *weight > 0.0).take(4);
        let total: f32 = kept.clone().map(|(_, weight)| weight).sum();
        let mut weights = Self::default();
        for (slot, (joint, weight)) in kept.enumerate() {
            weights.joints[slot] = *joint;
            weights.shares[slot] = weight / total;
        }
        weights
    }

    pub fn is_empty(&self) -> bool {
        self.shares[0] == 0.0
    }

    pub fn used_joints(&self) -> impl Iterator<Item = u32> + '_ {
        let slots = (0..4).filter(|slot| self.shares[*slot] > 0.0);
        slots.map(|slot| self.joints[slot])
    }
}

/// The vertices that some triangles use. The triangles are renumbered to index that list.
pub fn used_vertices(triangles: &mut [[u32; 3]]) -> Vec<usize> {
    let mut used: Vec<_> = triangles.iter().flatten().map(|i| *i as usize).collect();
    used.sort_unstable();
    used.dedup();
    for index in triangles.iter_mut().flatten() {
        *index = used.partition_point(|vertex| *vertex < *index as usize) as u32;
    }
    used
}

impl Part {
    /// A part with only these triangles and their vertices.
    pub fn with_triangles(&self, mut triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Copy>(items: &[T], used: &[usize]) -> Vec<T> {
            used.iter().filter_map(|i| items.get(*i).copied()).collect()
        }
        let used = used_vertices(&mut triangles);
        let offsets = self.offsets.iter().map(|offsets| Offsets {
            positions: pick(&offsets.positions, &used),
            normals: pick(&offsets.normals, &used),
        });
        Self {
            material: self.material,
            triangles,
            positions: pick(&self.positions, &used),
            normals: pick(&self.normals, &used),
            tangents: pick(&self.tangents, &used),
            uvs: pick(&self.uvs, &used),
            weights: pick(&self.weights, &used),
            offsets: offsets.collect(),
        }
    }
}

/// In glTF's terms.
pub struct Material {
    pub name: String,
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emission: [f32; 3],
    pub textures: Vec<Texture>,
}

pub struct Texture {
    /// glTF's name for the texture's use, such as "normalTexture".
    pub slot: &'static str,
    pub image: usize,
    /// glTF's filters and wrap modes.
    pub sampler: serde_json::Value,
}

pub struct Clip {
    pub name: String,
    /// Seconds on its file's timeline.
    pub start: f32,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Position,
    Rotation,
    Scale,
    ShapeWeights,
}

/// Keys that are joined by straight lines.
#[derive(Clone)]
pub struct Track {
    pub node: usize,
    pub property: Property,
    /// Seconds from the clip's start, rising. Never empty.
    pub times: Vec<f32>,
    /// The same number of values for each time. A rotation is x, y, z, w.
    pub values: Vec<f32>,
}

impl Track {
    pub fn new(node: usize, property: Property) -> Self {
        Self {
            node,
            property,
            times: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn push(&mut self, time: f32, value: &[f32]) {
        self.times.push(time);
        self.values.extend_from_slice(value);
    }

    pub fn value(&self, key: usize) -> &[f32] {
        let width = self.values.len() / self.times.len();
        &self.values[key * width..][..width]
    }
}
