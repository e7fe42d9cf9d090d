//! Reads a glTF's clips as keys that are joined by straight lines.

use super::{accessors::Accessors, hierarchy::Hierarchy};
use crate::import::{
    content::{Clip, Node, Property, Track},
    limits::{self, damaged},
    Cause, Repairs,
};
use gltf::animation::{Channel, Interpolation, Property as Path};

/// Seconds between the samples of a spline.
const SAMPLE_STEP: f32 = 1.0 / 60.0;
/// Seconds in which a stepped track leaps to its next value.
const LEAP_TIME: f32 = 1.0e-3;
/// Seconds: a little over one frame at 24 a second. Blender's timeline starts at frame 1.
const TIME_TOLERANCE: f32 = 0.05;

pub fn read(
    animation: &gltf::Animation,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
    nodes: &[Node],
    repairs: &mut Repairs,
) -> Result<Clip, Cause> {
    let mut tracks = Vec::new();
    // Fyrox takes a clip's length from the bounds of its times.
    let mut stated_end: f32 = 0.0;
    for channel in animation.channels() {
        let bounds = channel.sampler().input().max();
        stated_end = stated_end.max(bounds.and_then(|max| max[0].as_f64()).unwrap_or(0.0) as f32);
        if let Some(node) = hierarchy.place_of(&channel.target().node()) {
            let shapes = nodes[node]
                .mesh
                .as_ref()
                .map_or(0, |mesh| mesh.shapes.len());
            tracks.extend(track(&channel, node, shapes, accessors, repairs)?);
        }
    }
    let times = || {
        tracks
            .iter()
            .flat_map(|track: &Track| &track.times)
            .copied()
    };
    let start = times().reduce(f32::min).unwrap_or(0.0);
    if let Some(end) = times().reduce(f32::max) {
        if start.abs() > TIME_TOLERANCE && end > start {
            repairs.add("clips do not start at 0");
        }
        if (stated_end - end).abs() > TIME_TOLERANCE {
            repairs.add("clips do not state their length");
        }
        for time in tracks.iter_mut().flat_map(|track| &mut track.times) {
            *time -= start;
        }
    }
    // As Fyrox names it.
    let unnamed = || format!("Animation {}", animation.index());
    Ok(Clip {
        name: animation.name().map_or_else(unnamed, String::from),
        start,
        tracks,
    })
}

/// None if the channel moves nothing.
fn track(
    channel: &Channel,
    node: usize,
    shapes: usize,
    accessors: &Accessors,
    repairs: &mut Repairs,
) -> Result<Option<Track>, Cause> {
    let (property, width, item_width) = match channel.target().property() {
        Path::Translation => (Property::Position, 3, 3),
        Path::Rotation => (Property::Rotation, 4, 4),
        Path::Scale => (Property::Scale, 3, 3),
        Path::MorphTargetWeights => (Property::ShapeWeights, shapes, 1),
    };
    let sampler = channel.sampler();
    let times = accessors.read(&sampler.input(), 1)?;
    let values = accessors.read(&sampler.output(), item_width)?;
    if times.is_empty() || values.is_empty() || width == 0 {
        return Ok(None);
    }
    accessors.budget.spend(times.len(), width + 1)?;
    let interpolation = sampler.interpolation();
    // A spline's key is a tangent, a value and another tangent.
    let key_width = match interpolation {
        Interpolation::CubicSpline => 3 * width,
        _ => width,
    };
    if values.len() < times.len() * key_width {
        return Err(damaged("a clip is cut short"));
    }

    let mut keys = Track::new(node, property);
    for (time, key) in times.iter().zip(values.chunks_exact(key_width)) {
        let is_in_order = keys.times.last().is_none_or(|last| last <= time);
        if is_in_order && time.is_finite() && key.iter().all(|part| part.is_finite()) {
            keys.push(*time, key);
        } else {
            repairs.add("keys are out of order, or are not numbers");
        }
    }
    let (Some(first), Some(last)) = (keys.times.first(), keys.times.last()) else {
        return Ok(None);
    };
    limits::check_clip_length(f64::from(last.abs().max(first.abs())))?;
    Ok(Some(match interpolation {
        Interpolation::Linear => keys,
        Interpolation::Step => from_steps(&keys, repairs),
        Interpolation::CubicSpline => {
            repairs.add("clips are cubic splines");
            accessors
                .budget
                .spend(((last - first) / SAMPLE_STEP) as usize, width + 1)?;
            from_spline(&keys, width)
        }
    }))
}

fn from_steps(keys: &Track, repairs: &mut Repairs) -> Track {
    let mut track = Track::new(keys.node, keys.property);
    let mut leaps = 0;
    for (key, time) in keys.times.iter().enumerate() {
        let leaps_here = key > 0 && keys.value(key - 1) != keys.value(key);
        if leaps_here && time - LEAP_TIME > keys.times[key - 1] {
            track.push(time - LEAP_TIME, keys.value(key - 1));
            leaps += 1;
        }
        track.push(*time, keys.value(key));
    }
    // Fyrox drops the keys that lie on a line, and then holds the first of them throughout.
    if leaps > 1 {
        repairs.add("clips have stepped keys");
    }
    track
}

fn from_spline(keys: &Track, width: usize) -> Track {
    let arriving = |key| &keys.value(key)[..width];
    let value = |key| &keys.value(key)[width..2 * width];
    let leaving = |key| &keys.value(key)[2 * width..];
    let mut track = Track::new(keys.node, keys.property);
    track.push(keys.times[0], value(0));
    for to in 1..keys.times.len() {
        let from = to - 1;
        let span = keys.times[to] - keys.times[from];
        // Between rotations of opposite sign the spline passes through zero, which no one means.
        let dot: f32 = value(from).iter().zip(value(to)).map(|(a, b)| a * b).sum();
        let is_flip = keys.property == Property::Rotation && dot < 0.0 && span < TIME_TOLERANCE;
        let steps = if is_flip {
            1.0
        } else {
            (span / SAMPLE_STEP).round()
        };
        for step in 1..steps as usize {
            let t = step as f32 / steps;
            // Hermite's basis.
            let blend = t * t * (3.0 - 2.0 * t);
            let (early, late) = (t * (1.0 - t) * (1.0 - t), t * t * (t - 1.0));
            let sample = (0..width).map(|i| {
                let tangents = early * leaving(from)[i] + late * arriving(to)[i];
                value(from)[i] + blend * (value(to)[i] - value(from)[i]) + span * tangents
            });
            track.push(keys.times[from] + span * t, &sample.collect::<Vec<_>>());
        }
        track.push(keys.times[to], value(to));
    }
    track
}
