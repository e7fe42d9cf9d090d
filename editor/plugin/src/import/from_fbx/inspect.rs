//! Finds what Fyrox would get wrong in an FBX. Poses are judged by comparing Fyrox's with the true
//! ones, so that a file is not copied for a setting that changes nothing.

use super::{
    materials,
    pose::{matrix, vector, Pose, Skeleton},
    prediction::{self, Prediction},
    takes::{self, Take},
};
use crate::import::{
    content::Mat4,
    repair::{
        names, skins,
        stray_weights::{self, Pulls},
    },
    sources::Sources,
    Cause, Repairs,
};
use std::collections::HashMap;
use ufbx::{CoordinateAxis, InheritMode, RotationOrder};

/// The first version that Fyrox reads.
const OLDEST_VERSION: u32 = 7100;
/// Half a degree is 8 mm at the end of a leg.
const AT_REST: Tolerance = Tolerance {
    angle: 0.009,
    length: 0.005,
};
/// In a fast move, a straight line between two of Mixamo's frames strays a few degrees from its curve.
const IN_MOTION: Tolerance = Tolerance {
    angle: 0.09,
    length: 0.02,
};
/// Seconds: a little over one frame at 24 a second. Blender's timeline starts at frame 1.
const TIME_TOLERANCE: f64 = 0.05;
/// The most frames of a take whose poses are compared.
const MAX_PROBES: usize = 48;
/// Unpacked. Fyrox's reader takes four times the memory for each number.
const MAX_DIRECT_BYTES: usize = 256 << 20;

struct Tolerance {
    /// Radians.
    angle: f64,
    /// As a share of the file's longest bone, and of a node's scale.
    length: f64,
}

pub fn scene(scene: &ufbx::Scene, sources: &Sources, repairs: &mut Repairs) -> Result<(), Cause> {
    let skeleton = Skeleton::of(scene);
    let takes = takes::all(scene)?;
    match scene.settings.axes.up {
        CoordinateAxis::PositiveY | CoordinateAxis::Unknown => (),
        CoordinateAxis::PositiveZ => repairs.add("Z is up"),
        _ => repairs.add("Y is not up"),
    }
    if scene.metadata.version < OLDEST_VERSION {
        repairs.add("it is older than FBX 7.1");
        return Ok(());
    }
    let names = || skeleton.nodes.iter().map(|node| &*node.element.name);
    names::inspect(names(), !takes.is_empty(), repairs);
    if scene.metadata.ascii && names().any(|name| name.contains([',', '{', '}'])) {
        repairs.add("names hold commas or braces");
    }
    if scene.metadata.warnings.iter().any(is_damage) || may_loop(scene) {
        repairs.add("parts of it are damaged");
    }
    if scene.metadata.result_memory_used > MAX_DIRECT_BYTES {
        repairs.add("it is too large for Fyrox's own reader");
    }
    poses(scene, &skeleton, &takes, repairs);
    meshes(&skeleton, repairs);
    materials::inspect(scene, sources, repairs)
}

/// Fyrox follows such links until its stack overflows, which cannot be caught.
fn may_loop(scene: &ufbx::Scene) -> bool {
    fn parents(element: &ufbx::Element) -> impl Iterator<Item = &ufbx::Element> {
        let parents = element.connections_src.iter().map(|link| &*link.dst);
        parents.filter(|parent| parent.type_ == element.type_)
    }
    let mut nodes = scene.nodes.iter();
    let mut unnamed = scene
        .textures
        .iter()
        .filter(|texture| texture.relative_filename.is_empty());
    nodes.any(|node| parents(&node.element).count() > 1)
        || unnamed.any(|texture| parents(&texture.element).next().is_some())
}

/// Fyrox's reader has no guard against what these warn of.
fn is_damage(warning: &ufbx::Warning) -> bool {
    use ufbx::WarningType::*;
    matches!(
        warning.type_,
        TruncatedArray | IndexClamped | BadBase64Content | DuplicateObjectId
    )
}

fn poses(scene: &ufbx::Scene, skeleton: &Skeleton, takes: &[Take], repairs: &mut Repairs) {
    let predictions = prediction::all(scene, skeleton);
    let rest = skeleton.unanimated();
    let longest_bone = rest
        .iter()
        .map(|pose| pose.position.norm())
        .fold(0.0, f64::max);
    let compare = |true_poses: &[Pose], time: Option<f64>, repairs: &mut Repairs| {
        let tolerance = if time.is_some() { &IN_MOTION } else { &AT_REST };
        for (index, pose) in true_poses.iter().enumerate() {
            let node = skeleton.nodes[index];
            let predicted = predictions[index].pose(time);
            if is_seen(node) && !is_near(pose, &predicted, longest_bone, tolerance) {
                repairs.add(cause_of_error(node, pose, &predicted, takes.first()));
            }
        }
    };
    compare(&rest, None, repairs);
    let [take] = takes else {
        if !takes.iter().all(Take::is_pose) {
            repairs.add(&format!("it has {} takes", takes.len()));
        }
        return;
    };

    let (start, end) = (take.times[0], take.times[take.times.len() - 1]);
    let last_key = predictions.iter().map(Prediction::end).fold(0.0, f64::max);
    if last_key - end > TIME_TOLERANCE {
        repairs.add("it has keys outside the take");
    } else if start.abs() > TIME_TOLERANCE {
        repairs.add("the take does not start at 0");
    }
    // An odd stride, since hand-set keys fall on round frames, where the two readings agree.
    let stride = (take.times.len() / MAX_PROBES) | 1;
    for time in take.times.iter().step_by(stride) {
        compare(&skeleton.at(&take.stack.anim, *time), Some(*time), repairs);
    }
    if predictions.iter().any(|node| node.flicks(&take.times)) {
        repairs.add("angles flip between frames");
    }
}

/// `ufbx` aims cameras and lights its own way, and a character needs neither.
fn is_seen(node: &ufbx::Node) -> bool {
    node.camera.is_none() && node.light.is_none()
}

fn is_near(a: &Pose, b: &Pose, longest_bone: f64, tolerance: &Tolerance) -> bool {
    let length = longest_bone.max(a.position.norm());
    (a.position - b.position).norm() <= tolerance.length * length
        && a.rotation.angle_to(&b.rotation) <= tolerance.angle
        && is_scale_near(a, b, tolerance)
}

fn is_scale_near(a: &Pose, b: &Pose, tolerance: &Tolerance) -> bool {
    (a.scale - b.scale).amax() <= tolerance.length * a.scale.amax()
}

/// The likeliest one.
fn cause_of_error(node: &ufbx::Node, a: &Pose, b: &Pose, take: Option<&Take>) -> &'static str {
    if node.rotation_order != RotationOrder::Xyz {
        "bones have other rotation orders than XYZ"
    } else if node.inherit_mode != InheritMode::Normal && !is_scale_near(a, b, &AT_REST) {
        "bones do not inherit scale in the usual way"
    } else if take.is_some_and(|take| take.stack.layers.len() > 1) {
        "the take has several layers"
    } else {
        "bones have curves or settings that Fyrox misreads"
    }
}

fn meshes(skeleton: &Skeleton, repairs: &mut Repairs) {
    // Fyrox keeps one bind matrix for each bone, from whichever cluster comes last.
    let mut binds: HashMap<u32, &ufbx::SkinCluster> = HashMap::new();
    let meshes = || skeleton.nodes.iter().filter_map(|node| node.mesh.as_ref());
    let skins = || meshes().flat_map(|mesh| &mesh.skin_deformers);
    for cluster in skins().flat_map(|skin| &skin.clusters) {
        if let Some(bone) = &cluster.bone_node {
            let last = binds.entry(bone.element.typed_id).or_insert(cluster);
            if cluster.element.element_id > last.element.element_id {
                *last = cluster;
            }
        }
    }
    let bind = |cluster: &ufbx::SkinCluster| -> Mat4 { matrix(&cluster.mesh_node_to_bone).cast() };
    let mut pulls = Pulls::default();
    for cluster in skins().flat_map(|skin| &skin.clusters) {
        if let Some(bone) = cluster
            .bone_node
            .as_ref()
            .and_then(|bone| skeleton.index_of(bone))
        {
            let weights = cluster.weights.iter().map(|weight| *weight as f32);
            pulls.add(bone, &bind(cluster), weights);
        }
    }
    if pulls.stray_root(|node| skeleton.parents[node]).is_some() {
        stray_weights::note(repairs);
    }
    for skin in skins() {
        let size = skins::bind_size(skin.clusters.iter().map(|cluster| bind(cluster)));
        let weighted = || {
            skin.clusters
                .iter()
                .filter(|cluster| cluster.num_weights > 0)
        };
        skins::inspect_bone_count(weighted().count(), repairs);
        for cluster in weighted() {
            let bone = cluster.bone_node.as_ref();
            let used = bone.and_then(|bone| binds.get(&bone.element.typed_id));
            if used.is_some_and(|used| !skins::is_same_bind(&bind(cluster), &bind(used), size)) {
                repairs.add("meshes bind a bone differently");
            }
        }
    }
    for mesh in meshes().filter(|mesh| mesh.num_triangles > 0) {
        if mesh.generated_normals {
            repairs.add("a mesh has no normals");
        }
        if mesh.skin_deformers.len() > 1 {
            repairs.add("a mesh has several skins");
        }
        if !mesh
            .vertices
            .iter()
            .all(|at| vector(*at).norm().is_finite())
        {
            repairs.add("parts of it are damaged");
        }
        if let Some(skin) = mesh.skin_deformers.first() {
            weights(mesh, skin, repairs);
        }
    }
}

/// Fyrox keeps the first four weights that it meets, and rescales them only if it meets a fifth.
fn weights(mesh: &ufbx::Mesh, skin: &ufbx::SkinDeformer, repairs: &mut Repairs) {
    if skin.weights.is_empty() {
        return;
    }
    let (mut all, mut in_file_order) = (Vec::new(), Vec::new());
    for (vertex, corner) in mesh.vertex_first_index.iter().enumerate() {
        let is_drawn = (*corner as usize) < mesh.num_indices;
        if is_drawn {
            all.clear();
            all.extend(super::meshes::weights_of(skin, vertex));
            in_file_order.clone_from(&all);
            in_file_order.sort_by_key(|(cluster, _)| *cluster);
            let used = [0, 1, 2, 3].map(|slot| in_file_order.get(slot).map_or(0.0, |kept| kept.1));
            skins::inspect_weights(&all, &used, all.len() > 4, repairs);
        }
    }
}
