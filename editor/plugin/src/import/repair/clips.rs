//! Shapes keys so that they come through the engine's glTF importer as they are meant.

use crate::import::content::{Clip, Property, Track};
use fyrox::core::algebra::{Quaternion, UnitQuaternion, Vector4};
use std::collections::HashSet;

/// The importer drops keys while a quaternion's parts stay within 0.017, which is 2° at each joint,
/// and drops a track that stays that near its node's rest. The engine normalises a rotation as it
/// plays it, so quaternions of this length lose only 0.25°, and no track. That matters where a
/// copy is loaded without this plugin, which restores every key.
const QUATERNION_LENGTH: f32 = 8.0;
/// Radians. The engine blends quaternions by their parts, which is within 0.1° of even up to here.
const WIDEST_TURN: f32 = 0.6;
/// Values that differ by less, or large ones by a smaller share, are the same but for rounding.
const STILL: f32 = 1.0e-6;

pub fn mend(clips: &mut [Clip]) {
    let mut names = HashSet::new();
    for (index, clip) in clips.iter_mut().enumerate() {
        while !names.insert(clip.name.clone()) {
            clip.name = format!("{} {index}", clip.name);
        }
        for track in &mut clip.tracks {
            *track = without_held_keys(track);
            if track.property == Property::Rotation {
                *track = with_even_turns(track, QUATERNION_LENGTH);
            }
        }
    }
}

pub fn is_still<'a>(first: f32, mut values: impl Iterator<Item = &'a f32>) -> bool {
    values.all(|value| (value - first).abs() <= STILL * first.abs().max(1.0))
}

/// A track that never moves needs only its first and last keys.
fn without_held_keys(track: &Track) -> Track {
    let last = track.times.len() - 1;
    let width = track.value(0).len();
    let part = |part: usize| track.values.iter().skip(part).step_by(width);
    if last < 2 || (0..width).any(|index| !is_still(track.values[index], part(index))) {
        return track.clone();
    }
    let mut ends = Track::new(track.node, track.property);
    for key in [0, last] {
        ends.push(track.times[key], track.value(key));
    }
    ends
}

/// Makes neighbouring keys agree in sign and have this length, and adds keys within wide turns.
pub fn with_even_turns(track: &Track, length: f32) -> Track {
    let mut even = Track::new(track.node, track.property);
    let mut add = |time, rotation: UnitQuaternion<f32>| {
        even.push(time, (rotation.coords * length).as_slice());
    };
    let mut last: Option<(f32, UnitQuaternion<f32>)> = None;
    for (key, time) in track.times.iter().enumerate() {
        let mut parts = Vector4::from_column_slice(track.value(key));
        if last.is_some_and(|(_, last)| last.coords.dot(&parts) < 0.0) {
            parts = -parts;
        }
        let rotation = UnitQuaternion::try_new(Quaternion::from(parts), STILL).unwrap_or_default();
        if let Some((start, from)) = last {
            let steps = (from.angle_to(&rotation) / WIDEST_TURN).ceil();
            for step in 1..steps as usize {
                let share = step as f32 / steps;
                add(start + (time - start) * share, from.slerp(&rotation, share));
            }
        }
        add(*time, rotation);
        last = Some((*time, rotation));
    }
    even
}
