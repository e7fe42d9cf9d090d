//! Changes when a clip's poses come, or which way they look.

use crate::scene::nodes;
use fyrox::{
    core::{algebra::UnitQuaternion, math::lerpf, pool::Handle},
    generic_animation::{
        container::TrackValueKind,
        track::Track,
        value::ValueBinding::{Position, Rotation},
    },
    scene::{animation::Animation, graph::Graph, node::Node, transform::Transform},
};
use surefoot::editor::{
    apply_track, linear_curve, only, own_copy, replace_tracks, track_of, tracks_of, with_tracks,
    KEY_RATE,
};

/// A copy of `clip`, which is cut into even steps that each take so many times as long as they did.
pub fn retimed(clip: &Animation, stretches: &[f32]) -> Animation {
    let (start, step) = (
        clip.time_slice().start,
        clip.length() / stretches.len() as f32,
    );
    let ends = stretches.iter().scan(0.0, |time, stretch| {
        *time += stretch * step;
        Some(*time)
    });
    let times: Vec<_> = [0.0].into_iter().chain(ends).collect();
    let mut tracks = tracks_of(clip);
    for (_, track) in &mut tracks {
        let data = track.data_container_mut();
        let is_angle = data.value_kind() == TrackValueKind::UnitQuaternionEuler;
        for curve in data
            .curves_mut()
            .iter_mut()
            .filter(|curve| curve.keys.len() > 1)
        {
            let keys = times.iter().enumerate().map(|(index, time)| {
                let was = start + index as f32 * step;
                let value = if is_angle {
                    curve.angle_at(was)
                } else {
                    curve.value_at(was)
                };
                (*time, value)
            });
            *curve = linear_curve(keys);
        }
    }
    let mut copy = with_tracks(clip, tracks);
    for signal in copy.signals_mut() {
        let place = ((signal.time - start) / step).clamp(0.0, stretches.len() as f32);
        signal.time = lerpf(
            times[place as usize],
            times[place.ceil() as usize],
            place.fract(),
        );
    }
    copy.set_time_slice(0.0..times[stretches.len()]);
    copy.rewind();
    copy
}

/// A clip of the legs, with the rest of the body from `upper`. The legs set the length, if they move.
pub fn joined(graph: &Graph, lower: &Animation, upper: &Animation) -> Animation {
    // Without the tracks that leave the other half at rest.
    let [lower, upper] = [lower, upper].map(|half| own_copy(graph, half, |_| 0.0));
    let legs_move = !tracks_of(&only(&lower, |_, moves| moves)).is_empty();
    let length = if legs_move {
        lower.length()
    } else {
        upper.length()
    };
    let [lower, upper] = [lower, upper].map(|half| {
        let steps = (length * KEY_RATE).ceil().max(1.0) as usize;
        match half.length() > 0.0 {
            true => retimed(&half, &vec![length / half.length(); steps]),
            false => half,
        }
    });
    let mut whole = replace_tracks(&with_tracks(&lower, tracks_of(&upper)), tracks_of(&lower));
    whole.set_time_slice(0.0..length);
    whole
}

/// Turns a node about its own origin. `turn` is in world space, in which its `parent` is turned so.
pub fn turn_in_parent(
    local: &mut Transform,
    parent: UnitQuaternion<f32>,
    turn: UnitQuaternion<f32>,
) {
    let frame = parent * **local.pre_rotation();
    local.set_rotation(frame.inverse() * turn * frame * **local.rotation());
}

/// A copy of `clip` in which `movers`, which are a model's children, are turned about the model's origin.
/// `turn` is in world space.
pub fn turned(
    graph: &Graph,
    clip: &Animation,
    movers: &[Handle<Node>],
    turn: UnitQuaternion<f32>,
) -> Animation {
    let (start, steps) = (
        clip.time_slice().start,
        (clip.length() * KEY_RATE).ceil().max(1.0),
    );
    let mut tracks = tracks_of(clip);
    for &node in movers {
        let frame = nodes::world_rotation(graph, graph[node].parent());
        let in_frame = frame.inverse() * turn * frame;
        let is_replaced = |(other, track): &mut (Handle<Node>, Track)| {
            *other == node && matches!(track.value_binding(), Position | Rotation)
        };
        let given: Vec<_> = tracks.extract_if(.., is_replaced).collect();
        let poses = (0..=steps as usize).map(|step| {
            let time = start + clip.length() * step as f32 / steps;
            let mut local = graph[node].local_transform().clone();
            given
                .iter()
                .for_each(|(_, track)| apply_track(track, time, &mut local));
            local.set_position(in_frame * **local.position());
            turn_in_parent(&mut local, frame, turn);
            (time, local)
        });
        let poses: Vec<_> = poses.collect();
        let keys: Vec<_> = poses.iter().map(|(time, local)| (*time, local)).collect();
        tracks.extend(
            [Position, Rotation]
                .iter()
                .filter_map(|channel| Some((node, track_of(channel, &keys)?))),
        );
    }
    with_tracks(clip, tracks)
}
