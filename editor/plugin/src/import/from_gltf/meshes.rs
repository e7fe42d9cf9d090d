//! Reads a glTF node's mesh, with its skin and blend shapes.

use super::{accessors::Accessors, hierarchy::Hierarchy, materials::UvMap};
use crate::import::{
    content::{used_vertices, Joint, Mat4, Mesh, Offsets, Part, Shape, Vec3, Weights},
    limits::damaged,
    repair::skins,
    Cause, Repairs,
};
use gltf::{accessor::DataType, mesh::Mode, Primitive, Semantic};
use serde_json::Value;

pub struct Reader<'a> {
    pub json: &'a Value,
    pub accessors: &'a Accessors<'a>,
    pub hierarchy: &'a Hierarchy<'a>,
    /// One for each material.
    pub uv_maps: &'a [UvMap],
}

impl Reader<'_> {
    pub fn read(&self, node: &gltf::Node, repairs: &mut Repairs) -> Result<Option<Mesh>, Cause> {
        let Some(source) = node.mesh() else {
            return Ok(None);
        };
        let mut mesh = Mesh {
            shapes: self.shapes(node, &source),
            ..Mesh::default()
        };
        if let Some(skin) = node.skin() {
            mesh.joints = self.joints(&skin, repairs)?;
        }
        for primitive in source.primitives() {
            if let Some(part) = self.part(&primitive, &mesh, repairs)? {
                mesh.parts.push(part);
            }
        }
        Ok(Some(mesh))
    }

    fn shapes(&self, node: &gltf::Node, mesh: &gltf::Mesh) -> Vec<Shape> {
        let counts = mesh.primitives().map(|part| part.morph_targets().len());
        let weights = node.weights().or(mesh.weights()).unwrap_or_default();
        let json = &self.json["meshes"][mesh.index()];
        let shape = |index: usize| {
            // VRM 0 names them on the primitives.
            let owners = [json, &json["primitives"][0]];
            let name = owners
                .iter()
                .find_map(|owner| owner["extras"]["targetNames"][index].as_str());
            Shape {
                name: name.map_or_else(|| index.to_string(), String::from),
                weight: weights.get(index).copied().unwrap_or(0.0),
            }
        };
        (0..counts.max().unwrap_or(0)).map(shape).collect()
    }

    fn joints(&self, skin: &gltf::Skin, repairs: &mut Repairs) -> Result<Vec<Joint>, Cause> {
        self.accessors.budget.spend(skin.joints().count(), 16)?;
        let binds = skin.inverse_bind_matrices();
        let binds = binds
            .map(|binds| self.accessors.read(&binds, 16))
            .transpose()?;
        let mut joints = Vec::new();
        for (index, joint) in skin.joints().enumerate() {
            let mut inverse_bind = match &binds {
                Some(binds) => binds
                    .chunks_exact(16)
                    .nth(index)
                    .map(Mat4::from_column_slice),
                None => Some(Mat4::identity()),
            };
            if inverse_bind.is_some_and(|bind| !bind.sum().is_finite()) {
                repairs.add("a bind matrix is not a number");
                inverse_bind = Some(Mat4::identity());
            }
            let (Some(node), Some(inverse_bind)) = (self.hierarchy.place_of(&joint), inverse_bind)
            else {
                return Err(damaged("a skin has lost a bone"));
            };
            joints.push(Joint { node, inverse_bind });
        }
        skins::inspect_bone_count(joints.len(), repairs);
        Ok(joints)
    }

    /// None if it has no triangles.
    fn part(
        &self,
        primitive: &Primitive,
        mesh: &Mesh,
        repairs: &mut Repairs,
    ) -> Result<Option<Part>, Cause> {
        let Some(positions) = primitive.get(&Semantic::Positions) else {
            return Ok(None);
        };
        let mut triangles = self.triangles(primitive, positions.count())?;
        if triangles.is_empty() {
            return Ok(None);
        }
        let used = used_vertices(&mut triangles);
        let material = primitive.material().index();
        if material.is_none() {
            repairs.add("a mesh has no material");
        }
        let uv_map = material
            .map(|index| self.uv_maps[index])
            .unwrap_or_default();
        let uvs = primitive.get(&Semantic::TexCoords(uv_map.set));
        let (normals, tangents) = (
            primitive.get(&Semantic::Normals),
            primitive.get(&Semantic::Tangents),
        );
        if is_quantized(primitive) {
            repairs.add("its vertices are quantized");
        }

        let mut part = Part {
            material,
            triangles,
            positions: self.pick::<3, _>(Some(positions), &used)?,
            normals: self.pick::<3, _>(normals, &used)?,
            tangents: self.pick::<4, _>(tangents, &used)?,
            uvs: self.pick::<2, _>(uvs, &used)?,
            weights: self.weights(primitive, &used, mesh.joints.len(), repairs)?,
            offsets: Vec::new(),
        };
        if !part.positions.iter().all(|at| at.sum().is_finite()) {
            return Err(damaged("a vertex is not a number"));
        }
        for uv in &mut part.uvs {
            *uv = uv_map.apply(*uv);
        }
        if part.normals.is_empty() {
            repairs.add("a mesh has no normals");
            part.normals = smooth_normals(&part);
        }
        // The engine keeps room for each vertex in each shape, even in one that is empty.
        self.accessors.budget.spend(used.len(), mesh.shapes.len())?;
        for target in primitive.morph_targets() {
            part.offsets.push(Offsets {
                positions: self.pick::<3, _>(target.positions(), &used)?,
                normals: self.pick::<3, _>(target.normals(), &used)?,
            });
        }
        part.offsets
            .resize_with(mesh.shapes.len(), Offsets::default);
        Ok(Some(part))
    }

    /// An attribute of the used vertices. Empty if there is no such attribute.
    fn pick<const WIDTH: usize, T: From<[f32; WIDTH]>>(
        &self,
        accessor: Option<gltf::Accessor>,
        used: &[usize],
    ) -> Result<Vec<T>, Cause> {
        let Some(accessor) = accessor else {
            return Ok(Vec::new());
        };
        self.accessors.budget.spend(used.len(), WIDTH)?;
        let values = self.accessors.read(&accessor, WIDTH)?;
        let (items, _) = values.as_chunks::<WIDTH>();
        let picked = used
            .iter()
            .map(|vertex| items.get(*vertex).copied().map(T::from));
        let picked: Option<_> = picked.collect();
        picked.ok_or_else(|| damaged("a mesh has lost its vertices"))
    }

    fn triangles(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<[u32; 3]>, Cause> {
        let count = primitive
            .indices()
            .map_or(vertices, |indices| indices.count());
        self.accessors.budget.spend(count, 3)?;
        let indices: Vec<u32> = match primitive.indices() {
            Some(indices) => self
                .accessors
                .read(&indices, 1)?
                .iter()
                .map(|i| *i as u32)
                .collect(),
            None => (0..vertices as u32).collect(),
        };
        let threes = indices.windows(3);
        Ok(match primitive.mode() {
            Mode::Triangles => indices.as_chunks().0.into(),
            Mode::TriangleStrip => threes
                .enumerate()
                .map(|(i, at)| [at[0], at[1 + i % 2], at[2 - i % 2]])
                .collect(),
            Mode::TriangleFan => threes.map(|at| [at[1], at[2], indices[0]]).collect(),
            _ => Vec::new(),
        })
    }

    /// Empty if the part is rigid.
    fn weights(
        &self,
        primitive: &Primitive,
        used: &[usize],
        joint_count: usize,
        repairs: &mut Repairs,
    ) -> Result<Vec<Weights>, Cause> {
        if joint_count == 0 {
            return Ok(Vec::new());
        }
        let mut sets = Vec::new();
        for set in 0.. {
            let joints = self.pick::<4, [f32; 4]>(primitive.get(&Semantic::Joints(set)), used)?;
            let shares = self.pick::<4, [f32; 4]>(primitive.get(&Semantic::Weights(set)), used)?;
            if joints.is_empty() || shares.is_empty() {
                break;
            }
            sets.push((joints, shares));
        }
        let Some((_, first_shares)) = sets.first() else {
            repairs.add("a part of a skinned mesh has no weights");
            return Ok(Vec::new());
        };
        let (mut weights, mut all) = (Vec::new(), Vec::new());
        for vertex in 0..used.len() {
            all.clear();
            for (joints, shares) in &sets {
                all.extend(
                    joints[vertex]
                        .map(|joint| joint as u32)
                        .into_iter()
                        .zip(shares[vertex]),
                );
            }
            let count = all.len();
            all.retain(|(joint, _)| (*joint as usize) < joint_count);
            if all.len() < count {
                repairs.add("vertices name bones that their skin lacks");
            }
            weights.push(Weights::heaviest(&mut all));
            skins::inspect_weights(&all, &first_shares[vertex], false, repairs);
        }
        Ok(weights)
    }
}

/// Whether an attribute has a type that only an extension allows.
fn is_quantized(primitive: &Primitive) -> bool {
    primitive.attributes().any(|(semantic, accessor)| {
        let kind = accessor.data_type();
        let is_share = accessor.normalized() && matches!(kind, DataType::U8 | DataType::U16);
        match semantic {
            Semantic::Joints(_) => !matches!(kind, DataType::U8 | DataType::U16),
            Semantic::TexCoords(_) | Semantic::Weights(_) => kind != DataType::F32 && !is_share,
            _ => kind != DataType::F32,
        }
    })
}

/// Each triangle counts by its area.
fn smooth_normals(part: &Part) -> Vec<Vec3> {
    let mut sums = vec![Vec3::zeros(); part.positions.len()];
    for triangle in &part.triangles {
        let [a, b, c] = triangle.map(|index| part.positions[index as usize]);
        for index in triangle {
            sums[*index as usize] += (b - a).cross(&(c - a));
        }
    }
    let normals = sums
        .iter()
        .map(|sum| sum.try_normalize(0.0).unwrap_or(Vec3::y()));
    normals.collect()
}
