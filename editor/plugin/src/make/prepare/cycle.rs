//! Finds the part of a clip that is meant to be played.
//!
//! Lengths in the constants are shares of the model's height.

use super::motion::Motion;
use crate::{
    scene::{
        nodes::{horizontal, Vec3},
        skin::middle,
    },
    trial::percentile,
};
use std::ops::{Range, RangeInclusive};

/// Seconds at either end of a clip within which a reference pose may be kept.
const REFERENCE: f32 = 0.07;
/// A step to or from one is this many times the clip's usual fast step, and this long at least.
const JUMP: f32 = 3.0;
const LEAST_JUMP: f32 = 0.025;
/// Ends that are further apart than this, and than a few fast steps, do not join.
const SEAM: f32 = 0.03;
/// A gait whose ends move less than this share of its middle starts or stops.
const STANDING: f32 = 0.25;
/// Seconds for two steps.
const PERIOD: RangeInclusive<f32> = 0.45..=1.6;

impl Motion {
    /// How unlike two poses are, wherever each one stands: the mean distance between their vertices.
    fn gap(&self, a: usize, b: usize) -> f32 {
        let (a, b) = (&self.samples[a], &self.samples[b]);
        let shift: Vec3 = horizontal(middle(b) - middle(a), self.up);
        let gaps = a.iter().zip(b).map(|(a, b)| (b - a - shift).norm());
        gaps.sum::<f32>() / a.len() as f32 / self.height
    }

    fn steps(&self) -> Vec<f32> {
        (1..self.samples.len())
            .map(|pose| self.gap(pose - 1, pose))
            .collect()
    }

    fn seconds(&self, poses: Range<usize>) -> Range<f32> {
        poses.start as f32 * self.step..poses.end as f32 * self.step
    }

    /// The first pose and the last, without the T pose that some exports keep in a frame at an end.
    fn without_reference(&self, steps: &[f32]) -> Range<usize> {
        let fast = percentile(steps.iter().copied(), 0.8).unwrap_or(0.0);
        let reach = ((REFERENCE / self.step).ceil() as usize).min(steps.len() / 4);
        let is_jump = |step: &f32| *step > LEAST_JUMP.max(JUMP * fast);
        // The step after the last whole jump may still hold a part of one.
        let skipped = |at: usize| at + 2;
        let first = steps[..reach].iter().rposition(is_jump).map_or(0, skipped);
        let last = steps
            .iter()
            .rev()
            .take(reach)
            .rposition(is_jump)
            .map_or(0, skipped);
        first..steps.len() - last
    }

    /// The seconds of a clip that are no reference pose.
    pub fn performance(&self) -> Range<f32> {
        self.seconds(self.without_reference(&self.steps()))
    }

    /// The seconds of a gait that loop. A raw capture, which starts and stops, gives its liveliest cycle.
    pub fn cycle(&self) -> Range<f32> {
        let steps = self.steps();
        let whole = self.without_reference(&steps);
        // A capture may stand still for most of its length.
        let fast = percentile(steps.iter().copied(), 0.95).unwrap_or(0.0);
        let pace =
            |poses: Range<usize>| steps[poses.clone()].iter().sum::<f32>() / poses.len() as f32;
        let [shortest, longest] =
            [PERIOD.start(), PERIOD.end()].map(|time| (time / self.step).ceil() as usize);
        if whole.len() <= longest {
            return self.seconds(whole);
        }
        let ends = [
            whole.start..whole.start + shortest,
            whole.end - shortest..whole.end,
        ];
        let joins = self.gap(whole.start, whole.end) < SEAM.max(JUMP * fast);
        if joins && ends.into_iter().all(|end| pace(end) > STANDING * fast) {
            return self.seconds(whole);
        }
        let cycles = whole.clone().flat_map(|from| {
            (from + shortest..(from + longest).min(whole.end)).map(move |to| from..to)
        });
        // A pose comes twice in a cycle, so the next must match too.
        let cost = |cycle: &Range<usize>| {
            let seam = self.gap(cycle.start, cycle.end) + self.gap(cycle.start + 1, cycle.end + 1);
            (seam + fast) / pace(cycle.clone()).powi(2)
        };
        let costed = cycles.map(|cycle| (cost(&cycle), cycle));
        let best = costed.min_by(|a, b| a.0.total_cmp(&b.0));
        self.seconds(best.map_or(whole, |(_, cycle)| cycle))
    }
}
