//! Fits a curve with as few keys as will do. A scene stores about 200 bytes for each.

use fyrox::core::{
    algebra::{Matrix2, Vector2},
    math::{
        cubicf,
        curve::{CurveKey, CurveKeyKind},
    },
};

/// A span goes on being lengthened until this many longer spans in a row have not fitted.
const PATIENCE: usize = 4;

/// The end tangents of the cubic that best follows the straight lines between the `keys`, if that
/// cubic is within `tolerance`. The engine multiplies tangents by the change of value.
fn span(keys: &[CurveKey], tolerance: f32) -> Option<[f32; 2]> {
    let (first, last) = (&keys[0], &keys[keys.len() - 1]);
    let change = last.value - first.value;
    let length = last.location - first.location;
    let points = keys.windows(2).flat_map(|pair| {
        let middle = (
            (pair[0].location + pair[1].location) / 2.0,
            (pair[0].value + pair[1].value) / 2.0,
        );
        [middle, (pair[1].location, pair[1].value)]
            .map(|(time, value)| ((time - first.location) / length, value))
    });
    let miss =
        |[a, b]: [f32; 2], (t, value): (f32, f32)| value - cubicf(first.value, last.value, t, a, b);
    let fits = |tangents: &[f32; 2]| {
        points
            .clone()
            .all(|point| miss(*tangents, point).abs() <= tolerance)
    };
    let least_squares = || {
        let mut normal = Matrix2::zeros();
        let mut sum = Vector2::zeros();
        for (t, value) in points.clone() {
            let basis = Vector2::new(t * (1.0 - t) * (1.0 - t), t * t * (t - 1.0));
            normal += basis * basis.transpose();
            sum += basis * miss([0.0; 2], (t, value));
        }
        let exact = normal.try_inverse()? * sum / change.abs();
        // A scene stores each as text, and further digits would not show.
        Some(exact.map(|slope| (slope * 100.0).round() / 100.0).into())
            .filter(|_| change.abs() > tolerance / 10.0)
    };
    Some([change.signum(); 2])
        .filter(fits)
        .or_else(|| least_squares().filter(fits))
}

/// Rounds the keys' times and values. A scene stores each as text, and further digits would not show.
pub fn shorten(keys: &mut [CurveKey], tolerance: f32) {
    const TIMES_PER_SECOND: f32 = 10_000.0;
    // A value moves by a twentieth of the tolerance at most.
    let values_per_unit = 10f32.powf((10.0 / tolerance).log10().ceil());
    for key in keys {
        key.location = (key.location * TIMES_PER_SECOND).round() / TIMES_PER_SECOND;
        key.value = (key.value * values_per_unit).round() / values_per_unit;
    }
}

/// Fewer keys, whose curve stays within `tolerance` of the straight lines between the `keys`. Two new
/// neighbours are at most `most_change` apart in value, unless they were neighbours before.
pub fn fit(keys: &[CurveKey], tolerance: f32, most_change: f32) -> Vec<CurveKey> {
    let values = keys.iter().map(|key| key.value);
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    if low.abs().max(high.abs()) <= tolerance {
        // The engine reads a curve with no keys as zero.
        return Vec::new();
    } else if high - low <= 2.0 * tolerance {
        return vec![CurveKey::new(
            keys[0].location,
            (low + high) / 2.0,
            CurveKeyKind::Linear,
        )];
    }
    let mut fitted = Vec::new();
    let mut start = 0;
    let mut left_tangent = 0.0;
    while start < keys.len() {
        let rise = keys
            .get(start + 1)
            .map_or(0.0, |next| next.value - keys[start].value);
        let mut end = start + 1;
        let mut tangents = [rise.signum(); 2];
        for longer in start + 2..keys.len() {
            if longer > end + PATIENCE
                || (keys[longer].value - keys[start].value).abs() > most_change
            {
                break;
            } else if let Some(found) = span(&keys[start..=longer], tolerance) {
                end = longer;
                tangents = found;
            }
        }
        let kind = CurveKeyKind::Cubic {
            left_tangent,
            right_tangent: tangents[0],
        };
        fitted.push(CurveKey::new(keys[start].location, keys[start].value, kind));
        start = end;
        left_tangent = tangents[1];
    }
    fitted
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::math::curve::Curve;

    #[test]
    fn a_fitted_curve_has_few_keys_and_keeps_its_waves_corners_and_rests() {
        let shapes: [fn(f32) -> f32; 5] = [
            |t| (6.3 * t).sin(),
            |t| (t - 0.4).abs(),
            |t| t.clamp(0.3, 0.6),
            |_| 2.0,
            |t| 0.003 * t,
        ];
        for shape in shapes {
            let times = (0..=60).map(|key| key as f32 / 60.0);
            let keys: Vec<_> = times
                .map(|t| CurveKey::new(t, shape(t), CurveKeyKind::Linear))
                .collect();
            let curve = Curve::from(fit(&keys, 0.004, f32::MAX));
            assert!(curve.keys.len() <= 6, "{}", curve.keys.len());
            for t in (0..=600).map(|step| step as f32 / 600.0) {
                assert!((curve.value_at(t) - shape(t)).abs() < 0.006, "at {t}");
            }
        }
    }
}
