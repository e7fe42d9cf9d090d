//! Where a file means its nodes and skin to be: by `ufbx`'s own evaluation, or glTF's specification.

use crate::import::{
    content::{Mat4, Vec3},
    from_gltf::document,
    sources::Sources,
    Repairs,
};
use fyrox::core::algebra::{DVector, Quaternion, UnitQuaternion};
use gltf::animation::{util::ReadOutputs, Interpolation, Property};
use std::path::Path;

/// The shares of a clip's length at which it is looked at.
const MOMENTS: [f32; 3] = [0.0, 0.37, 0.81];
/// The most clips of a file that are looked at.
const MAX_CLIPS: usize = 12;

#[derive(Default)]
pub struct Frame {
    pub nodes: Vec<(String, Vec3)>,
    pub skin: Vec<Vec3>,
}

pub struct Clip {
    pub name: String,
    /// Seconds, on the file's timeline.
    pub start: f32,
    pub length: f32,
    /// By seconds from the start.
    pub frames: Vec<(f32, Frame)>,
}

pub struct Truth {
    pub rest: Frame,
    pub clips: Vec<Clip>,
}

impl Clip {
    fn new(name: &str, start: f32, end: f32, at: impl Fn(f32) -> Frame) -> Self {
        let times = MOMENTS.map(|share| share * (end - start));
        Self {
            name: name.into(),
            start,
            length: end - start,
            frames: times.map(|time| (time, at(start + time))).into(),
        }
    }
}

impl Truth {
    pub fn of_fbx(bytes: &[u8]) -> Self {
        let load = |target_axes| {
            let options = ufbx::LoadOpts {
                evaluate_skinning: true,
                target_axes,
                ..Default::default()
            };
            ufbx::load_memory(bytes, options).unwrap()
        };
        let mut scene = load(Default::default());
        if scene.settings.axes.up != ufbx::CoordinateAxis::PositiveY {
            scene = load(ufbx::CoordinateAxes::right_handed_y_up());
        }
        let clip = |take: &ufbx::AnimStack| {
            let values = take.layers.iter().flat_map(|layer| &layer.anim_values);
            let curves = values.flat_map(|value| value.curves.iter().flatten());
            let keys = curves.flat_map(|curve| curve.keyframes.iter().map(|key| key.time));
            let keys: Vec<_> = keys.collect();
            let start = keys.iter().copied().reduce(f64::min)?.max(take.time_begin);
            let end = keys.into_iter().reduce(f64::max)?.min(take.time_end);
            let at = |time: f32| {
                let options = ufbx::EvaluateOpts {
                    evaluate_skinning: true,
                    ..Default::default()
                };
                fbx_frame(&ufbx::evaluate_scene(&scene, &take.anim, time.into(), options).unwrap())
            };
            (end > start).then(|| Clip::new(&take.element.name, start as f32, end as f32, at))
        };
        let clips = scene.anim_stacks.iter().filter_map(|take| clip(take));
        Self {
            rest: fbx_frame(&scene),
            clips: clips.take(MAX_CLIPS).collect(),
        }
    }

    /// The file must have no quantized vertices.
    pub fn of_gltf(path: &Path) -> Self {
        let mut sources = Sources::of(path).unwrap();
        let file = document::read(&mut sources, &mut Repairs::default()).unwrap();
        let clips = file.document.animations().take(MAX_CLIPS).map(|clip| {
            let times = clip.channels().flat_map(|channel| keys(&file, &channel).0);
            let times: Vec<_> = times.collect();
            let start = times.iter().copied().fold(f32::MAX, f32::min);
            let end = times.iter().copied().fold(start, f32::max);
            let at = |time| gltf_frame(&file, Some((&clip, time)));
            let unnamed = format!("Animation {}", clip.index());
            Clip::new(clip.name().unwrap_or(&unnamed), start, end, at)
        });
        Self {
            rest: gltf_frame(&file, None),
            clips: clips.collect(),
        }
    }
}

fn fbx_frame(scene: &ufbx::Scene) -> Frame {
    let point = |at: ufbx::Vec3| Vec3::new(at.x as f32, at.y as f32, at.z as f32);
    let mut frame = Frame::default();
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let origin = ufbx::transform_position(&node.node_to_world, Default::default());
        frame
            .nodes
            .push((node.element.name.to_string(), point(origin)));
        let Some(mesh) = &node.mesh else {
            continue;
        };
        let faces = mesh.faces.iter().filter(|face| face.num_indices >= 3);
        for corner in faces.flat_map(|face| face.index_begin..face.index_begin + face.num_indices) {
            let mut at = mesh.skinned_position[corner as usize];
            if mesh.skinned_is_local {
                at = ufbx::transform_position(&node.geometry_to_world, at);
            }
            frame.skin.push(point(at));
        }
    }
    frame
}

fn keys(
    file: &document::File,
    channel: &gltf::animation::Channel,
) -> (Vec<f32>, Vec<DVector<f32>>) {
    let reader = channel.reader(|buffer| Some(&file.buffers[buffer.index()]));
    let vector = |parts: &[f32]| DVector::from_column_slice(parts);
    let values = match reader.read_outputs().unwrap() {
        ReadOutputs::Translations(all) | ReadOutputs::Scales(all) => {
            all.map(|x| vector(&x)).collect()
        }
        ReadOutputs::Rotations(all) => all.into_f32().map(|x| vector(&x)).collect(),
        ReadOutputs::MorphTargetWeights(_) => Vec::new(),
    };
    (reader.read_inputs().unwrap().collect(), values)
}

fn rotation(parts: &[f32]) -> UnitQuaternion<f32> {
    UnitQuaternion::new_normalize(Quaternion::new(parts[3], parts[0], parts[1], parts[2]))
}

fn sample(file: &document::File, channel: &gltf::animation::Channel, time: f32) -> DVector<f32> {
    let (times, values) = keys(file, channel);
    let next = times.partition_point(|key| *key <= time);
    let (a, b) = (next.saturating_sub(1), next.min(times.len() - 1));
    let span = times[b] - times[a];
    let t = if a == b {
        0.0
    } else {
        (time - times[a]) / span
    };
    match channel.sampler().interpolation() {
        Interpolation::Step => values[a].clone(),
        Interpolation::Linear if values[a].len() == 4 => {
            let between = rotation(values[a].as_slice()).slerp(&rotation(values[b].as_slice()), t);
            DVector::from_column_slice(between.coords.as_slice())
        }
        Interpolation::Linear => values[a].lerp(&values[b], t),
        Interpolation::CubicSpline => {
            let (t2, t3) = (t * t, t * t * t);
            &values[3 * a + 1] * (2.0 * t3 - 3.0 * t2 + 1.0)
                + &values[3 * a + 2] * span * (t3 - 2.0 * t2 + t)
                + &values[3 * b + 1] * (3.0 * t2 - 2.0 * t3)
                + &values[3 * b] * span * (t3 - t2)
        }
    }
}

fn gltf_frame(file: &document::File, moment: Option<(&gltf::Animation, f32)>) -> Frame {
    let nodes: Vec<_> = file.document.nodes().collect();
    let mut locals: Vec<_> = nodes
        .iter()
        .map(|node| node.transform().decomposed())
        .collect();
    if let Some((clip, time)) = moment {
        for channel in clip.channels() {
            let local = &mut locals[channel.target().node().index()];
            let parts: &mut [f32] = match channel.target().property() {
                Property::Translation => &mut local.0,
                Property::Rotation => &mut local.1,
                Property::Scale => &mut local.2,
                Property::MorphTargetWeights => continue,
            };
            parts.copy_from_slice(sample(file, &channel, time).as_slice());
        }
    }
    let mut parents = vec![None; nodes.len()];
    for node in &nodes {
        node.children()
            .for_each(|child| parents[child.index()] = Some(node.index()));
    }
    let world = |node: usize| {
        let line = std::iter::successors(Some(node), |node| parents[*node]);
        line.fold(Mat4::identity(), |below, node| {
            let (position, turn, scale) = locals[node];
            let turn = rotation(&turn).to_homogeneous();
            turn.prepend_nonuniform_scaling(&Vec3::from(scale))
                .append_translation(&Vec3::from(position))
                * below
        })
    };
    let worlds: Vec<_> = (0..nodes.len()).map(world).collect();
    let mut frame = Frame::default();
    for (node, world) in nodes.iter().zip(&worlds) {
        let name = node.name().unwrap_or_default();
        frame.nodes.push((name.into(), world.column(3).xyz()));
        frame.skin.extend(gltf_skin(file, node, &worlds));
    }
    frame
}

fn gltf_skin(file: &document::File, node: &gltf::Node, worlds: &[Mat4]) -> Vec<Vec3> {
    let bytes = |buffer: gltf::Buffer| Some(&*file.buffers[buffer.index()]);
    let mut bones = Vec::new();
    if let Some(skin) = node.skin() {
        let mut binds = skin
            .reader(bytes)
            .read_inverse_bind_matrices()
            .into_iter()
            .flatten();
        let mut bind = || binds.next().map_or(Mat4::identity(), Mat4::from);
        bones.extend(skin.joints().map(|joint| worlds[joint.index()] * bind()));
    }
    let mut skin = Vec::new();
    for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
        let reader = primitive.reader(bytes);
        let positions: Vec<_> = reader.read_positions().unwrap().collect();
        let mut sums = vec![Mat4::zeros(); positions.len()];
        let sets = (0..).map_while(|set| reader.read_joints(set).zip(reader.read_weights(set)));
        for (joints, weights) in sets.filter(|_| !bones.is_empty()) {
            for ((sum, joints), weights) in sums
                .iter_mut()
                .zip(joints.into_u16())
                .zip(weights.into_f32())
            {
                (0..4).for_each(|slot| *sum += bones[usize::from(joints[slot])] * weights[slot]);
            }
        }
        let drawn: Vec<_> = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(|index| index as usize).collect(),
            None => (0..positions.len()).collect(),
        };
        skin.extend(drawn.into_iter().map(|vertex| {
            let is_weighted = sums[vertex].m44 > 0.0;
            let matrix = if is_weighted {
                sums[vertex]
            } else {
                worlds[node.index()]
            };
            // This divides by the sum of the weights.
            matrix.transform_point(&positions[vertex].into()).coords
        }));
    }
    skin
}
