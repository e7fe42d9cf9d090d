//! Brings skins within what the engine draws: four weights a vertex, and 255 bones a mesh.

use crate::import::{
    content::{Content, Joint, Mat4, Mesh, Node, Part, Property, Track, Vec3, Weights},
    Repairs,
};
use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    mem,
};

/// The length of the engine's array of bone matrices.
pub const MAX_BONES: usize = 255;
/// Weights that are rounded to 8 bits add up to within this of 1.
const SUM_TOLERANCE: f32 = 0.01;
/// The share of a vertex's weight that the engine may drop, beyond what any four bones must.
const DROPPED_TOLERANCE: f32 = 0.1;
/// Bind matrices are the same if they differ by less than this share of their size.
const BIND_TOLERANCE: f32 = 1.0e-3;

/// Judges one vertex: all its weights, heaviest first, against those that the engine uses.
pub fn inspect_weights(all: &[(u32, f32)], used: &[f32], is_rescaled: bool, repairs: &mut Repairs) {
    let total: f32 = all.iter().map(|(_, weight)| weight).sum();
    let best: f32 = all.iter().take(4).map(|(_, weight)| weight).sum();
    let kept: f32 = used.iter().sum();
    if total.is_nan() || total <= 0.0 {
        repairs.add("vertices have no weights");
    } else if best - kept > DROPPED_TOLERANCE * total {
        repairs.add("vertices have over 4 weights");
    } else if !is_rescaled && (kept - 1.0).abs() > SUM_TOLERANCE {
        repairs.add(if total - kept > SUM_TOLERANCE {
            "vertices have over 4 weights"
        } else {
            "weights do not add up to 1"
        });
    }
}

pub fn inspect_bone_count(count: usize, repairs: &mut Repairs) {
    if count > MAX_BONES {
        repairs.add("a mesh has over 255 bones");
    }
}

/// `size` is that of the mesh, in the bone's units. It keeps a bone at the origin from being judged
/// by its rounding errors.
pub fn is_same_bind(a: &Mat4, b: &Mat4, size: f32) -> bool {
    let difference = a - b;
    let axes = a.fixed_view::<3, 3>(0, 0).amax();
    difference.fixed_view::<3, 3>(0, 0).amax() <= BIND_TOLERANCE * axes
        && difference.column(3).amax() <= BIND_TOLERANCE * size
}

/// How far from the mesh's origin its furthest bone is, in the bones' units.
pub fn bind_size(binds: impl Iterator<Item = Mat4>) -> f32 {
    let distances = binds.map(|bind| bind.column(3).xyz().norm());
    distances.fold(0.0, f32::max)
}

pub fn mend(content: &mut Content) {
    share_binds(&mut content.nodes);
    for index in 0..content.nodes.len() {
        let Some(mesh) = &mut content.nodes[index].mesh else {
            continue;
        };
        for piece in split(mesh) {
            add_piece(content, index, piece);
        }
    }
}

/// The engine keeps one bind matrix on each bone, and adds a node for each skin that has another.
/// Most such skins differ only in the space of their vertices, so they are moved into one space.
fn share_binds(nodes: &mut [Node]) {
    let mut meshes: Vec<_> = nodes.iter_mut().flat_map(|node| &mut node.mesh).collect();
    meshes.sort_by_key(|mesh| Reverse(mesh.joints.len()));
    let mut shared: HashMap<usize, Mat4> = HashMap::new();
    for mesh in meshes {
        let size = bind_size(mesh.joints.iter().map(|joint| joint.inverse_bind));
        let weighted = used_joints(&mesh.parts);
        let mut joints = weighted.iter().map(|index| mesh.joints[*index as usize]);
        let known = joints.find_map(|joint| Some((joint.inverse_bind, *shared.get(&joint.node)?)));
        if let Some((own, other)) = known.filter(|(own, other)| !is_same_bind(own, other, size)) {
            if let Some(from_bone) = other.try_inverse() {
                move_vertices(mesh, from_bone * own);
            }
        }
        for (index, joint) in (0..).zip(&mut mesh.joints) {
            let other = *shared.entry(joint.node).or_insert(joint.inverse_bind);
            if !weighted.contains(&index) || is_same_bind(&joint.inverse_bind, &other, size) {
                joint.inverse_bind = other;
            }
        }
    }
}

/// Changes the space of a mesh's vertices, and its binds to match, so that its skin does not move.
fn move_vertices(mesh: &mut Mesh, change: Mat4) {
    let Some(back) = change.try_inverse() else {
        return;
    };
    for joint in &mut mesh.joints {
        joint.inverse_bind *= back;
    }
    let turn = |direction: &Vec3| {
        let turned = change.transform_vector(direction).try_normalize(0.0);
        turned.unwrap_or_default() * direction.norm()
    };
    for part in &mut mesh.parts {
        for position in &mut part.positions {
            *position = change.transform_point(&(*position).into()).coords;
        }
        for normal in &mut part.normals {
            *normal = turn(normal);
        }
        for tangent in &mut part.tangents {
            *tangent = turn(&tangent.xyz()).push(tangent.w);
        }
        for offsets in &mut part.offsets {
            for offset in &mut offsets.positions {
                *offset = change.transform_vector(offset);
            }
            for offset in &mut offsets.normals {
                *offset = turn(offset);
            }
        }
    }
}

fn used_joints(parts: &[Part]) -> BTreeSet<u32> {
    let weights = parts.iter().flat_map(|part| &part.weights);
    let mut used = BTreeSet::new();
    used.extend(weights.flat_map(Weights::used_joints));
    used
}

/// Leaves in a mesh what one skin can hold, and returns the rest as meshes of their own.
fn split(mesh: &mut Mesh) -> Vec<Mesh> {
    let used = used_joints(&mesh.parts);
    if used.is_empty() {
        mesh.joints.clear();
        mesh.parts.iter_mut().for_each(|part| part.weights.clear());
        return Vec::new();
    }
    let parts = mem::take(&mut mesh.parts).into_iter();
    let (rigid, skinned): (Vec<_>, Vec<_>) = parts.partition(|part| part.weights.is_empty());
    mesh.parts = skinned;
    weigh_loose_vertices(mesh, &used);

    let mut pieces = Vec::new();
    if mesh.joints.len() > MAX_BONES {
        let groups = group_triangles(&mesh.parts).into_iter();
        pieces.extend(groups.map(|parts| with_own_joints(mesh, parts)));
        *mesh = pieces.remove(0);
    }
    if !rigid.is_empty() {
        pieces.push(Mesh {
            parts: rigid,
            joints: Vec::new(),
            shapes: mesh.shapes.clone(),
        });
    }
    pieces
}

/// The engine draws a vertex with no weights at the world's origin. It gets the nearest bone.
fn weigh_loose_vertices(mesh: &mut Mesh, used: &BTreeSet<u32>) {
    let bones = used.iter().map(|index| {
        let bind = mesh.joints[*index as usize].inverse_bind.try_inverse();
        (*index, bind.unwrap_or_default().column(3).xyz())
    });
    let bones: Vec<_> = bones.collect();
    for part in &mut mesh.parts {
        let vertices = part.weights.iter_mut().zip(&part.positions);
        for (weights, position) in vertices.filter(|(weights, _)| weights.is_empty()) {
            let distances = bones
                .iter()
                .map(|(bone, at)| (*bone, (at - position).norm()));
            if let Some((nearest, _)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) {
                *weights = Weights::heaviest(&mut [(nearest, 1.0)]);
            }
        }
    }
}

/// Sorts triangles into as many groups as it takes for each to use at most `MAX_BONES`.
fn group_triangles(parts: &[Part]) -> Vec<Vec<Part>> {
    let mut groups: Vec<(BTreeSet<u32>, Vec<Part>)> = Vec::new();
    for part in parts {
        let mut triangles: Vec<Vec<[u32; 3]>> = Vec::new();
        for triangle in &part.triangles {
            let corners = triangle.iter().map(|index| &part.weights[*index as usize]);
            let needed: BTreeSet<_> = corners.flat_map(Weights::used_joints).collect();
            let roomy = groups.iter().position(|(joints, _)| {
                let new = needed.iter().filter(|joint| !joints.contains(joint));
                joints.len() + new.count() <= MAX_BONES
            });
            let group = roomy.unwrap_or_else(|| {
                groups.push(Default::default());
                groups.len() - 1
            });
            groups[group].0.extend(needed);
            triangles.resize(groups.len(), Vec::new());
            triangles[group].push(*triangle);
        }
        for ((_, parts), triangles) in groups.iter_mut().zip(triangles) {
            if !triangles.is_empty() {
                parts.push(part.with_triangles(triangles));
            }
        }
    }
    groups.into_iter().map(|(_, parts)| parts).collect()
}

/// A mesh of some of `whole`'s parts, which lists only the joints that they use.
fn with_own_joints(whole: &Mesh, mut parts: Vec<Part>) -> Mesh {
    let used = Vec::from_iter(used_joints(&parts));
    for weights in parts.iter_mut().flat_map(|part| &mut part.weights) {
        for joint in &mut weights.joints {
            *joint = used.binary_search(joint).unwrap_or(0) as u32;
        }
    }
    let joints = used.iter().map(|index| whole.joints[*index as usize]);
    Mesh {
        parts,
        joints: joints.collect::<Vec<Joint>>(),
        shapes: whole.shapes.clone(),
    }
}

/// Hangs a piece under the mesh that it was cut from, whose blend shapes it follows.
fn add_piece(content: &mut Content, whole: usize, piece: Mesh) {
    let node = content.nodes.len();
    let name = format!("{} part", content.nodes[whole].name);
    content.nodes.push(Node::child_of(whole, name, piece));
    for clip in &mut content.clips {
        let is_shapes =
            |track: &&Track| track.node == whole && track.property == Property::ShapeWeights;
        if let Some(track) = clip.tracks.iter().find(is_shapes).cloned() {
            clip.tracks.push(Track { node, ..track });
        }
    }
}
