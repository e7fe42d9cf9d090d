//! The quaternions q and -q are one rotation, and files switch between them freely. The engine
//! blends each of the four parts by itself, so between two such keys it passes through zero and
//! throws the bone aside. It does take the short way between two clips, and never blends over the
//! seam of a loop, so only the keys within a track need to agree. We change their signs until they do.

use fyrox::{
    core::{
        algebra::Vector4,
        math::curve::{Curve, CurveKey, CurveKeyKind},
    },
    generic_animation::container::TrackValueKind,
    scene::animation::Animation,
};

/// How far from 1 the length of a sound track's quaternion can be between two keys.
const LENGTH_ERROR: f32 = 0.1;
/// Seconds. No bone is meant to make over half a turn in less, with no key on the way.
const QUICKEST_HALF_TURN: f32 = 0.2;
/// The quaternion's length is sampled in this many steps between two keys.
const PROBES: u8 = 16;
/// How far the glTF importer lets a part of a quaternion stray as it drops keys.
const IMPORT_ERROR: f32 = std::f32::consts::PI / 180.0;
/// A cubic whose tangents are over this many times its mean slope overshoots its keys.
const STEEPEST: f32 = 3.0;

/// Makes the keys of each rotation track agree in sign, in the data that all copies of the clip
/// share. A sound track stays exactly as it is. False if the data has not loaded yet.
pub fn repair_rotations(clip: &Animation) -> bool {
    let mut state = clip.tracks_data().state();
    let Some(data) = state.data() else {
        return false;
    };
    for track in &mut data.tracks {
        let track = track.data_container_mut();
        if track.value_kind() == TrackValueKind::UnitQuaternion {
            if let Ok(curves) = track.curves_mut().try_into() {
                repair_track(curves);
            }
        }
    }
    true
}

/// A time at which some part has a key, and what the track must be multiplied by there: 1 or -1.
#[derive(Clone, Copy)]
struct Frame {
    time: f32,
    sign: f32,
}

fn repair_track(curves: &mut [Curve; 4]) {
    let frames = frames_of(curves);
    if frames.iter().any(|frame| frame.sign < 0.0) {
        for curve in curves {
            curve.keys = with_signs(curve, &frames);
        }
    }
}

/// The importer thins each part of a quaternion by itself, so the four curves have their keys at
/// different times.
fn frames_of(curves: &[Curve; 4]) -> Vec<Frame> {
    let keys = curves.iter().flat_map(|curve| &curve.keys);
    let mut times: Vec<_> = keys.map(|key| key.location).collect();
    if times.iter().any(|time| !time.is_finite()) {
        return Vec::new();
    }
    times.sort_by(f32::total_cmp);
    times.dedup();

    let value_at = |time| Vector4::from_fn(|part, _| curves[part].value_at(time));
    // A stepped track leaps, which is harmless. A fitted cubic may rightly turn far between two keys.
    let is_thrown = |from: f32, to: f32| {
        let probe = |step: u8| value_at(from + (to - from) * f32::from(step) / f32::from(PROBES));
        let is_gradual = |step: u8| probe(step).dot(&probe(step + 1)) > 0.0;
        let is_distorted = (1..PROBES).any(|step| (probe(step).norm() - 1.0).abs() > LENGTH_ERROR);
        is_distorted || to - from < QUICKEST_HALF_TURN && (0..PROBES).all(is_gradual)
    };
    let mut frames: Vec<Frame> = Vec::with_capacity(times.len());
    let mut last_value = Vector4::zeros();
    for time in times {
        let value = value_at(time);
        let sign = match frames.last() {
            Some(last) if value.dot(&last_value) < 0.0 && is_thrown(last.time, time) => -last.sign,
            Some(last) => last.sign,
            None => 1.0,
        };
        frames.push(Frame { time, sign });
        last_value = value;
    }
    frames
}

fn with_signs(curve: &Curve, frames: &[Frame]) -> Vec<CurveKey> {
    let mut keys: Vec<CurveKey> = Vec::with_capacity(curve.keys.len());
    let mut last_index = 0;
    for key in &curve.keys {
        let index = frames.partition_point(|frame| frame.time < key.location);
        let mut key = signed(key, frames[index].sign);
        let span = frames.get(last_index..=index).unwrap_or_default();
        let has_flip = span.iter().any(|frame| frame.sign != span[0].sign);
        if let Some(last) = keys.last_mut().filter(|_| has_flip) {
            limit_tangents(last, &mut key);
            let samples = span.iter().map(|frame| Sample {
                time: frame.time,
                value: frame.sign * curve.value_at(frame.time),
            });
            restore_keys(&mut keys, &mut key, &samples.collect::<Vec<_>>());
        }
        keys.push(key);
        last_index = index;
    }
    keys
}

fn signed(key: &CurveKey, sign: f32) -> CurveKey {
    let mut key = key.clone();
    key.value *= sign;
    if let Some((left, right)) = tangents(&mut key) {
        *left *= sign;
        *right *= sign;
    }
    key
}

fn tangents(key: &mut CurveKey) -> Option<(&mut f32, &mut f32)> {
    match &mut key.kind {
        CurveKeyKind::Cubic {
            left_tangent,
            right_tangent,
        } => Some((left_tangent, right_tangent)),
        _ => None,
    }
}

/// The two tangents that shape the span between these keys.
fn inner_tangents<'a>(
    from: &'a mut CurveKey,
    to: &'a mut CurveKey,
) -> impl Iterator<Item = &'a mut f32> {
    let leaving = tangents(from).map(|(_, right)| right);
    let arriving = tangents(to).map(|(left, _)| left);
    leaving.into_iter().chain(arriving)
}

/// An exporter may have worked tangents out from the leap between the signs. The engine's tangents
/// are in changes of value for each span, and a file's in changes for each second, so the limit lets
/// a sound tangent of either kind through.
fn limit_tangents(from: &mut CurveKey, to: &mut CurveKey) {
    let slope = (to.value - from.value).abs() / (to.location - from.location);
    let most = STEEPEST * slope.max(1.0);
    for tangent in inner_tangents(from, to) {
        *tangent = tangent.clamp(-most, most);
    }
}

/// The value that a repaired curve is to have.
struct Sample {
    time: f32,
    value: f32,
}

/// A part that is near zero at a flip looks smooth to the importer, which drops the keys there. This
/// adds the keys that are needed between the last of `keys` and `end`.
fn restore_keys(keys: &mut Vec<CurveKey>, end: &mut CurveKey, samples: &[Sample]) {
    let Some(start) = keys.last_mut() else {
        return;
    };
    let miss = |sample: &Sample| {
        let share = (sample.time - start.location) / (end.location - start.location);
        (start.interpolate(end, share) - sample.value).abs()
    };
    let inner = 1..samples.len().saturating_sub(1);
    let misses = inner.map(|index| (index, miss(&samples[index])));
    let worst = misses.max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((index, _)) = worst.filter(|(_, miss)| *miss > IMPORT_ERROR) else {
        return;
    };
    let Sample { time, value } = samples[index];
    let mut middle = CurveKey::new(time, value, start.kind.clone());
    straighten(start, &mut middle);
    straighten(&mut middle, end);
    restore_keys(keys, &mut middle, &samples[..=index]);
    keys.push(middle);
    restore_keys(keys, end, &samples[index..]);
}

fn straighten(from: &mut CurveKey, to: &mut CurveKey) {
    let slope = (to.value - from.value).signum();
    inner_tangents(from, to).for_each(|tangent| *tangent = slope);
}
