//! Reads an FBX node's mesh, with its skin and blend shapes.

use super::pose::{matrix, vector, Skeleton};
use crate::import::{
    content::{Joint, Mat4, Mesh, Offsets, Part, Shape, Vec3, Weights},
    limits::{self, Budget},
    Cause,
};
use fyrox::fxhash::FxHashMap;

/// A position, a normal, texture coordinates, and four joints with their weights.
const NUMBERS_IN_A_VERTEX: usize = 16;

pub fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = mesh.blend_deformers.iter();
    deformers.flat_map(|deformer| &deformer.channels)
}

/// A vertex's clusters and their weights, heaviest first.
pub fn weights_of(
    skin: &ufbx::SkinDeformer,
    vertex: usize,
) -> impl Iterator<Item = (u32, f32)> + '_ {
    let weights = skin.vertices.get(vertex).into_iter().flat_map(|vertex| {
        let from_first = skin.weights.iter().skip(vertex.weight_begin as usize);
        from_first.take(vertex.num_weights as usize)
    });
    weights.map(|weight| (weight.cluster_index, weight.weight as f32))
}

pub fn read(
    node: &ufbx::Node,
    skeleton: &Skeleton,
    budget: &Budget,
) -> Result<Option<Mesh>, Cause> {
    let Some(source) = &node.mesh else {
        return Ok(None);
    };
    let skin = source.skin_deformers.first().map(|skin| &**skin);
    let mut mesh = Mesh::default();
    for cluster in skin.iter().flat_map(|skin| &skin.clusters) {
        let bone = cluster.bone_node.as_ref();
        let inverse_bind: Mat4 = matrix(&cluster.mesh_node_to_bone).cast();
        let node = bone.and_then(|bone| skeleton.index_of(bone));
        let node = node.filter(|_| inverse_bind.sum().is_finite());
        let node = node.ok_or_else(|| limits::damaged("a skin has lost a bone"))?;
        mesh.joints.push(Joint { node, inverse_bind });
    }
    mesh.shapes.extend(channels(source).map(|channel| {
        Shape {
            name: channel.element.name.to_string(),
            weight: Some(channel.weight as f32)
                .filter(|x| x.is_finite())
                .unwrap_or(0.0),
        }
    }));

    // FBX can move a mesh's vertices without moving the node's children.
    let to_node: Mat4 = matrix(&node.geometry_to_node).cast();
    for faces in source
        .material_parts
        .iter()
        .filter(|faces| faces.num_triangles > 0)
    {
        budget.spend(faces.num_triangles, 3)?;
        let (triangles, corners) = triangulate(source, faces);
        budget.spend(corners.len(), NUMBERS_IN_A_VERTEX + 3 * mesh.shapes.len())?;
        let material = node.materials.get(faces.index as usize);
        let part = Part {
            material: material.map(|material| material.element.typed_id as usize),
            triangles,
            ..vertices(source, skin, &corners, &to_node)
        };
        if !part.positions.iter().all(|at| at.sum().is_finite()) {
            return Err(limits::damaged("a vertex is not a number"));
        }
        if !part.triangles.is_empty() {
            mesh.parts.push(part);
        }
    }
    Ok(Some(mesh))
}

/// Also returns a corner of a face for each distinct vertex. The triangles index that list.
fn triangulate(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> (Vec<[u32; 3]>, Vec<usize>) {
    let mut corners = Vec::new();
    let mut known = FxHashMap::default();
    let mut vertex_at = |corner: u32| {
        let corner = corner as usize;
        let normal = normal_at(mesh, corner).map(f32::to_bits);
        let uv = uv_at(mesh, corner).map(|uv| uv.map(f32::to_bits));
        let vertex = known.entry((mesh.vertex_indices[corner], normal, uv));
        *vertex.or_insert_with(|| {
            corners.push(corner);
            corners.len() as u32 - 1
        })
    };
    let mut triangles = Vec::new();
    let mut of_face = vec![[0; 3]; mesh.max_face_triangles];
    for face in faces
        .face_indices
        .iter()
        .map(|face| mesh.faces[*face as usize])
    {
        let count = ufbx::triangulate_face(of_face.as_flattened_mut(), mesh, face) as usize;
        triangles.extend(
            of_face[..count]
                .iter()
                .map(|triangle| triangle.map(&mut vertex_at)),
        );
    }
    (triangles, corners)
}

fn normal_at(mesh: &ufbx::Mesh, corner: usize) -> Vec3 {
    if mesh.vertex_normal.exists {
        vector(mesh.vertex_normal[corner]).cast()
    } else {
        Vec3::y()
    }
}

/// FBX counts from an image's bottom, and the engine from its top.
fn uv_at(mesh: &ufbx::Mesh, corner: usize) -> Option<[f32; 2]> {
    let uv = mesh.vertex_uv.exists.then(|| mesh.vertex_uv[corner])?;
    Some([uv.x as f32, 1.0 - uv.y as f32])
}

fn vertices(
    mesh: &ufbx::Mesh,
    skin: Option<&ufbx::SkinDeformer>,
    corners: &[usize],
    to_node: &Mat4,
) -> Part {
    let for_normals = to_node.try_inverse().unwrap_or(*to_node).transpose();
    let for_normals = for_normals.fixed_view::<3, 3>(0, 0);
    let vertex = |corner: &usize| mesh.vertex_indices[*corner] as usize;
    let mut part = Part::default();
    let mut weights = Vec::new();
    for corner in corners {
        let position: Vec3 = vector(mesh.vertices[vertex(corner)]).cast();
        part.positions
            .push(to_node.transform_point(&position.into()).coords);
        let normal = (for_normals * normal_at(mesh, *corner)).try_normalize(0.0);
        part.normals.push(normal.unwrap_or(Vec3::y()));
        part.uvs.extend(uv_at(mesh, *corner));
        if let Some(skin) = skin {
            weights.clear();
            weights.extend(weights_of(skin, vertex(corner)));
            part.weights.push(Weights::heaviest(&mut weights));
        }
    }
    for channel in channels(mesh) {
        let mut offsets = Offsets::default();
        if let Some(shape) = &channel.target_shape {
            offsets.positions.extend(corners.iter().map(|corner| {
                let offset = ufbx::get_blend_shape_vertex_offset(shape, vertex(corner));
                to_node.transform_vector(&vector(offset).cast())
            }));
        }
        part.offsets.push(offsets);
    }
    part
}
