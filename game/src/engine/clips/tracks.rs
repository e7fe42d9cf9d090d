//! Makes tracks, and copies of clips with no more of them than they need.

use super::{curves, repair_rotations};
use fyrox::{
    asset::Resource,
    core::{
        algebra::{UnitQuaternion, Vector3},
        math::curve::{Curve, CurveKey, CurveKeyKind},
        pool::Handle,
        uuid::Uuid,
    },
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::{TrackValue, ValueBinding},
        AnimationTracksData,
    },
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node, transform::Transform},
};
use std::ops::Range;

/// How far a part of a quaternion may be off: a turn of 0.4°, or 6 mm at the end of a leg.
const TURN_TOLERANCE: f32 = 0.0035;
/// How far a scale or a position may be off, as a share of its own size.
const SIZE_TOLERANCE: f32 = 0.002;

/// What a track moves: a node, and its position, rotation or scale.
pub type Channel = (Handle<Node>, ValueBinding);

/// Calls `visit` with each track that is switched on, and the node that it moves.
pub fn for_each_track(clip: &Animation, mut visit: impl FnMut(Handle<Node>, &Track)) {
    let state = clip.tracks_data().state();
    for track in state.data_ref().iter().flat_map(|data| &data.tracks) {
        if let Some(binding) = clip.track_bindings().get(&track.id()).filter(|b| b.enabled) {
            visit(binding.target, track);
        }
    }
}

/// Gives `transform` the track's value at `time`, if the track is a position, a rotation or a scale.
pub fn apply_track(track: &Track, time: f32, transform: &mut Transform) {
    match (track.value_binding(), track.data_container().fetch(time)) {
        (ValueBinding::Position, Some(TrackValue::Vector3(at))) => transform.set_position(at),
        (ValueBinding::Scale, Some(TrackValue::Vector3(scale))) => transform.set_scale(scale),
        (ValueBinding::Rotation, Some(TrackValue::UnitQuaternion(turn))) => {
            transform.set_rotation(turn)
        }
        _ => transform,
    };
}

/// All that a clip moves.
pub fn channels(clip: &Animation) -> Vec<Channel> {
    let mut channels = Vec::new();
    for_each_track(clip, |node, track| {
        channels.push((node, track.value_binding().clone()))
    });
    channels
}

/// A copy of the clip with only these tracks, which no other clip shares.
pub fn with_tracks(clip: &Animation, tracks: Vec<(Handle<Node>, Track)>) -> Animation {
    let mut copy = clip.clone();
    copy.remove_tracks();
    copy.set_tracks_data(Resource::new_embedded(AnimationTracksData::default()));
    for (node, track) in tracks {
        copy.add_track_with_binding(TrackBinding::new(node), track);
    }
    copy
}

/// A copy of each track that is switched on, with the node that it moves.
pub fn tracks_of(clip: &Animation) -> Vec<(Handle<Node>, Track)> {
    let mut tracks = Vec::new();
    for_each_track(clip, |node, track| tracks.push((node, track.clone())));
    tracks
}

/// The track with fewer keys, and up to `slack` times the usual error.
pub fn thinned(mut track: Track, slack: f32) -> Track {
    let tolerance = slack * tolerance(&track);
    // The engine takes the short way round between two Euler angles.
    let is_euler = track.data_container().value_kind() == TrackValueKind::UnitQuaternionEuler;
    let most_change = if is_euler {
        std::f32::consts::FRAC_PI_2
    } else {
        f32::MAX
    };
    for curve in track.data_container_mut().curves_mut() {
        let keys = &curve.keys;
        if tolerance > 0.0
            && keys.len() > 1
            && keys.iter().all(|key| key.kind == CurveKeyKind::Linear)
        {
            curves::shorten(&mut curve.keys, tolerance);
            curve.keys = curves::fit(&curve.keys, tolerance, most_change);
        }
    }
    track
}

fn tolerance(track: &Track) -> f32 {
    let data = track.data_container();
    match (track.value_binding(), data.value_kind()) {
        (ValueBinding::Property { .. }, _) => 0.0,
        (_, TrackValueKind::UnitQuaternion) => TURN_TOLERANCE,
        (_, TrackValueKind::UnitQuaternionEuler) => 2.0 * TURN_TOLERANCE,
        _ => {
            let keys = data.curves_ref().iter().flat_map(|curve| &curve.keys);
            SIZE_TOLERANCE * keys.map(|key| key.value.abs()).fold(f32::EPSILON, f32::max)
        }
    }
}

/// A curve that goes in straight lines between these times and values.
pub fn linear_curve(keys: impl Iterator<Item = (f32, f32)>) -> Curve {
    // A random id for each key is a system call, and half of the time that retargeting takes.
    let first = Uuid::new_v4().as_u128();
    let keys = keys.zip(0..).map(|((location, value), index)| CurveKey {
        id: Uuid::from_u128(first ^ index),
        location,
        value,
        kind: CurveKeyKind::Linear,
    });
    Curve::from(keys.collect::<Vec<_>>())
}

/// A track that goes in straight lines from key to key. Each key is a time and a value's parts.
fn track<const N: usize>(
    binding: ValueBinding,
    kind: TrackValueKind,
    keys: &[(f32, [f32; N])],
) -> Track {
    let mut data = TrackDataContainer::new(kind);
    for (part, curve) in data.curves_mut().iter_mut().enumerate() {
        *curve = linear_curve(keys.iter().map(|(time, value)| (*time, value[part])));
    }
    Track::new(data, binding)
}

pub fn vector_track(
    binding: ValueBinding,
    keys: impl Iterator<Item = (f32, Vector3<f32>)>,
) -> Track {
    let keys: Vec<(_, [f32; 3])> = keys.map(|(time, value)| (time, value.into())).collect();
    track(binding, TrackValueKind::Vector3, &keys)
}

fn rotation_track(keys: impl Iterator<Item = (f32, UnitQuaternion<f32>)>) -> Track {
    // The engine blends the four parts one by one, so a change of sign would throw the bone aside.
    let mut last = UnitQuaternion::identity().coords;
    let keys = keys.map(|(time, rotation)| {
        last = rotation.coords * rotation.coords.dot(&last).signum();
        (time, <[f32; 4]>::from(last))
    });
    track(
        ValueBinding::Rotation,
        TrackValueKind::UnitQuaternion,
        &keys.collect::<Vec<_>>(),
    )
}

/// The track of one channel of these transforms. `None` for a property, which no transform has.
pub fn track_of(binding: &ValueBinding, keys: &[(f32, &Transform)]) -> Option<Track> {
    let binding = binding.clone();
    let keys = keys.iter();
    match binding {
        ValueBinding::Position => Some(vector_track(
            binding,
            keys.map(|(time, at)| (*time, **at.position())),
        )),
        ValueBinding::Scale => Some(vector_track(
            binding,
            keys.map(|(time, at)| (*time, **at.scale())),
        )),
        ValueBinding::Rotation => Some(rotation_track(
            keys.map(|(time, at)| (*time, **at.rotation())),
        )),
        ValueBinding::Property { .. } => None,
    }
}

/// Whether the track only holds its channel at the value that `transform` has.
pub fn is_idle(track: &Track, transform: &Transform) -> bool {
    let is_near =
        |a: Vector3<f32>, b: Vector3<f32>| (a - b).norm() <= SIZE_TOLERANCE * b.norm().max(1.0e-3);
    is_still(track)
        && match (track.value_binding(), track.data_container().fetch(0.0)) {
            (ValueBinding::Position, Some(TrackValue::Vector3(at))) => {
                is_near(at, **transform.position())
            }
            (ValueBinding::Scale, Some(TrackValue::Vector3(scale))) => {
                is_near(scale, **transform.scale())
            }
            (ValueBinding::Rotation, Some(TrackValue::UnitQuaternion(turn))) => {
                (turn.inverse() * **transform.rotation()).imag().norm() <= TURN_TOLERANCE
            }
            _ => false,
        }
}

/// The clip with only the tracks that `keep` passes. `keep` is given a track's node, and whether the
/// track's value changes.
pub fn only(clip: &Animation, keep: impl Fn(Handle<Node>, bool) -> bool) -> Animation {
    let mut tracks = tracks_of(clip);
    tracks.retain(|(node, track)| keep(*node, !is_still(track)));
    with_tracks(clip, tracks)
}

fn is_still(track: &Track) -> bool {
    let curves = track.data_container().curves_ref();
    curves.iter().all(|curve| curve.keys.len() <= 1)
}

/// The track without the keys that have no bearing on these times.
fn within(mut track: Track, times: Range<f32>) -> Track {
    for curve in track.data_container_mut().curves_mut() {
        let keys = &mut curve.keys;
        keys.truncate(keys.partition_point(|key| key.location < times.end) + 1);
        keys.drain(
            ..keys
                .partition_point(|key| key.location <= times.start)
                .saturating_sub(1),
        );
    }
    track
}

/// A copy for a scene to store: without the keys that change nothing, the tracks that leave a node
/// as it is in `graph`, and those that have no node there. `slack` multiplies a node's error.
pub fn own_copy(graph: &Graph, clip: &Animation, slack: impl Fn(Handle<Node>) -> f32) -> Animation {
    repair_rotations(clip);
    let tracks = tracks_of(clip).into_iter().filter_map(|(handle, track)| {
        let node = graph.try_get_node(handle).ok()?;
        let track = thinned(within(track, clip.time_slice()), slack(handle));
        (!is_idle(&track, node.local_transform())).then_some((handle, track))
    });
    with_tracks(clip, tracks.collect())
}

/// Tracks that hold these channels as they are in the graph.
pub fn still_tracks<'a>(
    graph: &Graph,
    channels: impl Iterator<Item = &'a Channel>,
) -> Vec<(Handle<Node>, Track)> {
    let tracks = channels.filter_map(|(node, binding)| {
        let transform = graph.try_get_node(*node).ok()?.local_transform();
        Some((*node, track_of(binding, &[(0.0, transform)])?))
    });
    tracks.collect()
}
