//! Smooth curves through keys.

/// Seconds, in rising order, each with the values that are reached then.
pub type Keys<const N: usize> = &'static [(f32, [f32; N])];

/// The values at `time`, on a monotone cubic curve. Such a curve never overshoots, so a value stays
/// exactly still between two equal keys. It starts and ends at rest.
pub fn sample<const N: usize>(keys: Keys<N>, time: f32) -> [f32; N] {
    let next = keys.partition_point(|(at, _)| *at < time);
    let next = next.clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let span = end - start;
    let t = ((time - start) / span).clamp(0.0, 1.0);
    std::array::from_fn(|value| {
        let rise = to[value] - from[value];
        let [leaving, arriving] = [next - 1, next].map(|key| slope(keys, key, value) * span);
        // Hermite's cubic.
        let bulge = (1.0 - t) * (leaving - rise) + t * (rise - arriving);
        from[value] + rise * t + bulge * t * (1.0 - t)
    })
}

/// The harmonic mean of the slopes on the two sides of a key, or 0 where the curve turns or ends.
fn slope<const N: usize>(keys: Keys<N>, key: usize, value: usize) -> f32 {
    if key == 0 || key == keys.len() - 1 {
        return 0.0;
    }
    let [before, after] = [key - 1, key].map(|first| {
        let ((start, from), (end, to)) = (keys[first], keys[first + 1]);
        (to[value] - from[value]) / (end - start)
    });
    if before * after > 0.0 {
        2.0 * before * after / (before + after)
    } else {
        0.0
    }
}
