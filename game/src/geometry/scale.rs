//! How much larger or smaller than a person a character counts as.

/// Metres. Every length and speed in the library is written for a character this tall.
pub const HUMAN_HEIGHT: f32 = 1.8;
/// A character that is up to this many times larger or smaller lives among things made for people.
const HUMAN_RANGE: f32 = 2.5;

/// The factor on lengths and speeds for a character that is `size` metres long.
pub fn scale_of(size: f32) -> f32 {
    scale_for(size / HUMAN_HEIGHT)
}

/// 1 for a `ratio` of sizes near 1, the ratio itself far from it, and no jump between the two.
pub fn scale_for(ratio: f32) -> f32 {
    if ratio < 1.0 {
        (ratio * HUMAN_RANGE).powi(2).max(ratio).min(1.0)
    } else {
        (ratio / HUMAN_RANGE).powi(2).min(ratio).max(1.0)
    }
}
