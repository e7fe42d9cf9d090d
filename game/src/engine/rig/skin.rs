//! Scans a surface's vertices into support points for each bone, once for all copies of a model.
//!
//! Joints alone are not the body: the top joint is well short of the top of the head.

use crate::skeleton::{Blend, Influence, Scan, SupportPoints};
use fyrox::{
    core::{algebra::Matrix4, parking_lot::Mutex},
    fxhash::FxHasher,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            surface::{Surface, SurfaceData},
        },
    },
};
use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

/// How many surfaces are remembered, at a few kilobytes each. The least recently used goes first.
const REMEMBERED: usize = 1024;

static SCANNED: Mutex<VecDeque<(u64, Arc<Scan>)>> = Mutex::new(VecDeque::new());

/// `None` while the surface's data is not loaded.
pub fn scan(graph: &Graph, surface: &Surface) -> Option<Arc<Scan>> {
    let to_bone = |bone| Some(graph.try_get_node(bone).ok()?.inv_bind_pose_transform());
    let bones = surface.bones().iter();
    let to_bones: Vec<_> = bones
        .map(|bone| to_bone(*bone).unwrap_or_default())
        .collect();
    let resource = surface.data_ref();
    let mut hasher = FxHasher::default();
    // The key is an address, which a later resource may be given.
    (resource.key(), resource.resource_uuid()).hash(&mut hasher);
    let mut state = resource.state();
    let data = state.data()?;
    let vertices = &data.vertex_buffer;
    (vertices.modifications_count(), vertices.vertex_count()).hash(&mut hasher);
    let numbers = to_bones.iter().flatten();
    numbers.for_each(|number| number.to_bits().hash(&mut hasher));
    let key = hasher.finish();

    let mut scanned = SCANNED.lock();
    let known = scanned.iter().position(|(known, _)| *known == key);
    let known = known.and_then(|index| scanned.remove(index));
    let scan = known.map_or_else(|| Arc::new(read(data, &to_bones)), |(_, scan)| scan);
    scanned.push_front((key, scan.clone()));
    scanned.truncate(REMEMBERED);
    Some(scan)
}

/// Each vertex goes to the bone that it follows most.
fn read(data: &SurfaceData, to_bones: &[Matrix4<f32>]) -> Scan {
    let mut groups = vec![(Vec::new(), Vec::new()); to_bones.len().max(1)];
    let placed = data.vertex_buffer.iter().filter_map(|vertex| {
        let position = vertex.read_3_f32(Usage::Position).ok()?;
        if to_bones.is_empty() {
            return Some((0, position, Blend::new()));
        }
        let bones = vertex.read_4_u8(Usage::BoneIndices).ok()?;
        let weights = vertex.read_4_f32(Usage::BoneWeight).ok()?;
        let pull = |slot: usize| {
            let bone = usize::from(bones[slot]);
            let weight = weights[slot] / weights.sum();
            let point = to_bones.get(bone)?.transform_point(&position.into()).coords;
            (weight > 0.0).then_some(Influence {
                bone,
                weight,
                point,
            })
        };
        let strongest = weights.imax();
        let others = (0..4).filter(|slot| *slot != strongest).filter_map(pull);
        pull(strongest).map(|main| (main.bone, main.point, others.collect()))
    });
    for (group, point, blend) in placed.filter(|(_, point, _)| point.norm().is_finite()) {
        groups[group].0.push(point);
        groups[group].1.push(blend);
    }
    let is_skin = !to_bones.is_empty();
    let parts = groups
        .iter()
        .enumerate()
        .filter_map(|(bone, (points, blends))| {
            let points = SupportPoints::around(points, |index| blends[index].clone())?;
            Some((is_skin.then_some(bone), Arc::new(points)))
        });
    let mut hasher = DefaultHasher::new();
    data.vertex_buffer.raw_data().hash(&mut hasher);
    for to_bone in to_bones {
        to_bone.map(f32::to_bits).hash(&mut hasher);
    }
    Scan {
        fingerprint: hasher.finish(),
        parts: parts.collect(),
        lacks_weights: is_skin && !data.vertex_buffer.has_attribute(Usage::BoneIndices),
    }
}
