//! Plays the parts of a clip faster or slower, with its poses unchanged.

use fyrox::{
    core::math::{
        curve::{Curve, CurveKey, CurveKeyKind},
        lerpf,
    },
    generic_animation::container::TrackValueKind,
    scene::animation::Animation,
};
use surefoot::editor::{tracks_of, with_tracks};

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
                CurveKey::new(*time, value, CurveKeyKind::Linear)
            });
            *curve = Curve::from(keys.collect::<Vec<_>>());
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
