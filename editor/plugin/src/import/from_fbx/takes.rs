//! Turns each take into a clip.

use super::pose::Skeleton;
use crate::import::{
    content::{Clip, Property, Track},
    limits::{self, Budget},
    Cause,
};

use std::collections::HashSet;

/// Seconds. Keys of different curves that are closer than this are taken as one frame.
const SHORTEST_STEP: f64 = 1.0 / 250.0;
/// Seconds. Keys that are further apart were set by hand, and the curve between them matters.
const LONGEST_STEP: f64 = 1.0 / 20.0;
/// Seconds between the samples of such a curve.
const SAMPLE_STEP: f64 = 1.0 / 60.0;
/// The range that a Maya scene starts with. Over keys of more than these seconds, nobody has chosen it.
const UNSET_FRAMES: [f64; 2] = [1.0, 24.0];
const CAPTURE: f64 = 5.0;

pub struct Take<'a> {
    pub stack: &'a ufbx::AnimStack,
    /// Seconds on the file's timeline, from the take's start to its end. Never empty.
    pub times: Vec<f64>,
}

/// The takes that have keys. Mixamo's files hold an empty one too.
pub fn all(scene: &ufbx::Scene) -> Result<Vec<Take<'_>>, Cause> {
    let mut takes = Vec::new();
    for stack in &scene.anim_stacks {
        let times = sample_times(stack, scene.settings.frames_per_second)?;
        if !times.is_empty() {
            takes.push(Take { stack, times });
        }
    }
    Ok(takes)
}

fn animated(stack: &ufbx::AnimStack) -> impl Iterator<Item = &ufbx::AnimProp> {
    let props = stack.layers.iter().flat_map(|layer| &layer.anim_props);
    props.filter(|prop| {
        let kind = prop.element.type_;
        kind == ufbx::ElementType::Node || kind == ufbx::ElementType::BlendChannel
    })
}

fn sample_times(stack: &ufbx::AnimStack, frame_rate: f64) -> Result<Vec<f64>, Cause> {
    let curves = animated(stack).flat_map(|prop| prop.anim_value.curves.iter().flatten());
    let mut keys: Vec<f64> = Vec::new();
    let mut last_curve = Vec::new();
    for curve in curves {
        // Most curves have the same times as the one before, which spares sorting them.
        let times: Vec<_> = curve.keyframes.iter().map(|key| key.time).collect();
        if times != last_curve {
            keys.extend(&times);
            last_curve = times;
        }
    }
    keys.sort_by(f64::total_cmp);
    let (Some(first), Some(last)) = (keys.first(), keys.last()) else {
        return Ok(Vec::new());
    };
    let (start, end) = span(stack, frame_rate, *first, *last);
    limits::check_clip_length(end - start)?;

    keys.retain(|time| (start..end - SHORTEST_STEP).contains(time));
    keys.push(end);
    let mut times = vec![start];
    for time in keys {
        let previous = times[times.len() - 1];
        let gap = time - previous;
        if gap > LONGEST_STEP {
            let steps = (gap / SAMPLE_STEP).round();
            times.extend((1..steps as usize).map(|step| previous + gap * step as f64 / steps));
        }
        if gap >= SHORTEST_STEP {
            times.push(time);
        }
    }
    Ok(times)
}

/// The part of a take that has keys. Many exporters give a take the length of the whole timeline.
fn span(stack: &ufbx::AnimStack, frame_rate: f64, first_key: f64, last_key: f64) -> (f64, f64) {
    let start = stack.time_begin.max(first_key);
    let end = stack.time_end.min(last_key);
    let frames = [stack.time_begin, stack.time_end].map(|time| (time * frame_rate).round());
    let is_unset = frames == UNSET_FRAMES && last_key - first_key > CAPTURE;
    if end - start >= SHORTEST_STEP && !is_unset {
        (start, end)
    } else {
        (first_key, last_key)
    }
}

impl Take<'_> {
    /// `always` marks the nodes that get tracks even if the take has no keys for them.
    pub fn clip(
        &self,
        skeleton: &Skeleton,
        always: &[bool],
        budget: &Budget,
    ) -> Result<Clip, Cause> {
        /// A position, a rotation, a scale and their times.
        const NUMBERS_IN_A_KEY: usize = 13;
        budget.spend(self.times.len(), skeleton.nodes.len() * NUMBERS_IN_A_KEY)?;
        let properties = [Property::Position, Property::Rotation, Property::Scale];
        let nodes = 0..skeleton.nodes.len();
        let of_node = |node| properties.map(|property| Track::new(node, property));
        let mut tracks: Vec<_> = nodes.map(of_node).collect();

        let rest = skeleton.upright(skeleton.unanimated());
        let mut is_needed = always.to_vec();
        for time in &self.times {
            let poses = skeleton.upright(skeleton.at(&self.stack.anim, *time));
            let time = self.since_start(*time);
            for (node, pose) in poses.into_iter().enumerate() {
                let pose = pose.checked()?;
                is_needed[node] = is_needed[node] || !pose.is_same(&rest[node]);
                let [position, rotation, scale] = &mut tracks[node];
                position.push(time, pose.position.cast().as_slice());
                rotation.push(time, pose.rotation.coords.cast().as_slice());
                scale.push(time, pose.scale.cast().as_slice());
            }
        }
        // A bone that is keyed but still must hold this pose on a model that rests in another.
        let keyed = self.keyed_elements();
        let is_keyed = |node: usize| keyed.contains(&skeleton.nodes[node].element.element_id);
        let tracks = tracks.into_iter().flatten();
        let tracks = tracks.filter(|track| is_needed[track.node] || is_keyed(track.node));
        let mut tracks: Vec<_> = tracks.collect();

        for (index, node) in skeleton.nodes.iter().enumerate() {
            let channels = node
                .mesh
                .iter()
                .flat_map(|mesh| super::meshes::channels(mesh));
            let channels: Vec<_> = channels.collect();
            if channels
                .iter()
                .any(|channel| keyed.contains(&channel.element.element_id))
            {
                budget.spend(self.times.len(), channels.len())?;
                tracks.push(self.shape_track(index, &channels));
            }
        }
        Ok(Clip {
            name: self.stack.element.name.to_string(),
            start: self.times[0] as f32,
            tracks,
        })
    }

    /// Whether it only holds a pose, such as the T pose that comes with a model.
    pub fn is_pose(&self) -> bool {
        self.times[self.times.len() - 1] - self.times[0] <= LONGEST_STEP
    }

    fn since_start(&self, time: f64) -> f32 {
        (time - self.times[0]) as f32
    }

    fn keyed_elements(&self) -> HashSet<u32> {
        let elements = animated(self.stack).map(|prop| prop.element.element_id);
        elements.collect()
    }

    fn shape_track(&self, node: usize, channels: &[&ufbx::BlendChannel]) -> Track {
        let mut track = Track::new(node, Property::ShapeWeights);
        for time in &self.times {
            let weight = |channel: &&ufbx::BlendChannel| {
                ufbx::evaluate_blend_weight(&self.stack.anim, channel, *time) as f32
            };
            let weights: Vec<_> = channels.iter().map(weight).collect();
            track.push(self.since_start(*time), &weights);
        }
        track
    }
}
