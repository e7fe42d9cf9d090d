//! What the skin shows of a clip: its stride, its floor, its take-off and its touchdown.
//!
//! Lengths in the constants are shares of the model's height.

use crate::{
    scene::{
        nodes::{direction, horizontal, Vec3},
        skin::{middle, span},
    },
    trial::{median, percentile, Footfalls, PLANTED},
};
use fyrox::core::algebra::Vector2;
use std::f32::consts::TAU;

/// Pairs of steps in one clip.
const MOST_CYCLES: u8 = 12;
/// A planted foot agrees with a velocity if it is within this share of it.
const AGREEMENT: f32 = 0.35;
/// Velocities that are tried for that.
const CANDIDATES: usize = 48;
/// How much a foot that goes forwards counts beside one that goes back: it may be dragged.
const DRAGGED: f32 = 0.6;
/// Heights per second. Slower feet belong to a clip that does not walk.
const MIN_PACE: f32 = 0.1;
/// How far a model must sink for a jump to have a wind-up.
const WIND_UP: f32 = 0.03;
/// Both soles over this are in the air, and over this in a jump.
const ALOFT: f32 = 0.03;
const LEAP: f32 = 0.08;
/// The share of a cycle for which a run is in the air, at least.
const FLIGHT: f32 = 0.1;
/// How far any part of a model that only breathes may move.
const CALM: f32 = 0.1;

/// A clip's poses at even steps from its start to its end, in world axes.
pub struct Motion {
    /// Seconds between two poses.
    pub step: f32,
    /// For each pose, vertices of the feet, and vertices from all over the body.
    pub soles: Vec<Vec<Vec3>>,
    pub samples: Vec<Vec<Vec3>>,
    /// The soles' vertices, in a list for each bone.
    pub feet: Vec<Vec<usize>>,
    /// For each pose, from the floor up to the lowest of the soles.
    pub lows: Vec<f32>,
    pub up: Vec3,
    pub floor: f32,
    pub height: f32,
}

/// How a gait's planted feet move.
#[derive(Clone, Copy)]
pub struct Stance {
    /// The velocity of a body under which they would stand still.
    pub velocity: Vec3,
    /// How far over the floor they are.
    pub hover: f32,
}

/// The cosine and sine parts of `values` that go round `cycles` times. The last value is the first again.
pub fn harmonic(values: &[f32], cycles: u8) -> Vector2<f32> {
    let count = values.len() - 1;
    let waves = values[..count].iter().enumerate().map(|(index, value)| {
        let angle = TAU * f32::from(cycles) * index as f32 / count as f32;
        Vector2::new(angle.cos(), angle.sin()) * *value
    });
    waves.sum()
}

impl Motion {
    /// How many times the feet go round in a gait: the strongest harmonic of their horizontal swing.
    pub fn cycles(&self) -> u8 {
        let swings = self.feet.iter().flat_map(|foot| {
            let path = self
                .soles
                .iter()
                .map(|pose| horizontal(pose[foot[0]], self.up));
            [0, 1, 2].map(|axis| Vec::from_iter(path.clone().map(|point| point[axis])))
        });
        let swings: Vec<_> = swings.collect();
        let strength = |cycles: u8| -> f32 {
            swings
                .iter()
                .map(|swing| harmonic(swing, cycles).norm_squared())
                .sum()
        };
        let strengths = (1..=MOST_CYCLES).map(|cycles| (cycles, strength(cycles)));
        strengths
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(1, |(cycles, _)| cycles)
    }

    pub fn low(&self, share: f32) -> f32 {
        percentile(self.lows.iter().copied(), share).unwrap_or(0.0)
    }

    /// For each step, the lowest vertex of each foot that is down.
    fn contacts(&self) -> Vec<Vec<Stance>> {
        // A clip may float or sink as a whole, and a swinging toe may dip under the floor.
        let ground = self.low(0.1).max(self.low(0.9).min(0.0));
        let steps = self.soles.windows(2).map(|pair| {
            let top = |at: &usize| pair[0][*at].dot(&self.up).max(pair[1][*at].dot(&self.up));
            let feet = self.feet.iter();
            let lowest =
                feet.filter_map(|foot| foot.iter().min_by(|a, b| top(a).total_cmp(&top(b))));
            let contacts = lowest.map(|at| Stance {
                velocity: horizontal(pair[0][*at] - pair[1][*at], self.up) / self.step,
                hover: top(at) - self.floor,
            });
            let down = contacts.filter(|contact| contact.hover < ground + PLANTED * self.height);
            down.collect()
        });
        steps.collect()
    }

    /// For each step, how fast the foot that bears the weight goes back, as a share of `velocity`. `None`
    /// in the air.
    pub fn paces(&self, velocity: Vec3) -> Vec<Option<f32>> {
        let pace = |contact: &Stance| contact.velocity.dot(&velocity) / velocity.norm_squared();
        let steps = self.contacts().into_iter().map(|mut contacts| {
            contacts.retain(|contact| pace(contact) > 0.0);
            let lowest = contacts.iter().min_by(|a, b| a.hover.total_cmp(&b.hover));
            lowest.map(pace)
        });
        steps.collect()
    }

    /// The speed over the ground that the lowest foot is under for this `share` of its time on the floor,
    /// as a share of the body's `velocity`.
    pub fn slide(&self, velocity: Vec3, share: f32) -> Option<f32> {
        let footfalls = Footfalls {
            frames: self.soles.iter().map(Vec::as_slice).collect(),
            step: self.step,
            up: self.up,
        };
        let contacts = footfalls.contacts(self.floor, self.height).into_iter();
        percentile(
            contacts.map(|foot| (foot + velocity).norm() / velocity.norm()),
            share,
        )
    }

    /// What most planted feet agree on, if they do. `front` is the likeliest way.
    pub fn stance(&self, front: Vec3) -> Option<Stance> {
        let contacts = self.contacts().concat();
        let agreeing = |velocity: Vec3| {
            let reach = AGREEMENT * velocity.norm();
            let near = move |contact: &&Stance| (contact.velocity - velocity).norm() < reach;
            contacts.iter().filter(near)
        };
        let candidates = contacts.iter().map(|contact| contact.velocity);
        let candidates = candidates.step_by(contacts.len().div_ceil(CANDIDATES).max(1));
        let candidates = candidates.filter(|velocity| velocity.norm() > MIN_PACE * self.height);
        let scored = candidates.map(|velocity| {
            let weight = if velocity.dot(&front) < 0.0 {
                DRAGGED
            } else {
                1.0
            };
            (velocity, agreeing(velocity).count() as f32 * weight)
        });
        let (rough, _) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let way = direction(agreeing(rough).map(|contact| contact.velocity).sum())?;
        let speeds = contacts.iter().map(|contact| contact.velocity.dot(&way));
        let speed = median(speeds.filter(|speed| *speed > 0.0))?;
        let steady: Vec<_> = agreeing(way * speed).collect();
        let stance = Stance {
            velocity: direction(steady.iter().map(|contact| contact.velocity).sum())? * speed,
            // The rest are coming down or leaving.
            hover: percentile(steady.iter().map(|contact| contact.hover), 0.25)?,
        };
        (speed > MIN_PACE * self.height).then_some(stance)
    }

    /// Whether it has a run's flight between its steps.
    pub fn leaves_ground(&self) -> bool {
        self.low(1.0 - FLIGHT) > self.low(0.25) + PLANTED * self.height
    }

    /// Whether it moves, but no more than one who stands and waits.
    pub fn is_calm(&self) -> bool {
        let moves = self.samples.iter().flat_map(|pose| {
            let pairs = pose.iter().zip(&self.samples[0]);
            pairs.map(|(now, first)| (now - first).norm())
        });
        let most = moves.fold(0.0, f32::max);
        most > 0.0 && most < CALM * self.height
    }

    /// The pose in which the soles are highest.
    fn peak(&self) -> usize {
        let poses = 0..self.lows.len();
        poses
            .max_by(|a, b| self.lows[*a].total_cmp(&self.lows[*b]))
            .unwrap_or(0)
    }

    /// The seconds of a landing's clip that pass before its feet are down. It may start with a whole jump.
    pub fn touchdown(&self) -> f32 {
        let (ground, peak) = (self.lows[self.lows.len() - 1], self.peak());
        let is_over = |pose: usize, share: f32| self.lows[pose] > ground + share * self.height;
        let from = if is_over(peak, LEAP) { peak } else { 0 };
        let down = (from..self.lows.len()).find(|pose| !is_over(*pose, PLANTED));
        down.filter(|_| is_over(from, ALOFT))
            .map_or(0.0, |pose| pose as f32 * self.step)
    }

    /// The seconds for which a jump's clip sinks before it pushes off. The body leaves the ground
    /// at once, so they would be played in the air. After a take-off's clip, the push is skipped too.
    pub fn wind_up(&self, skips_push: bool) -> Option<f32> {
        let tops: Vec<_> = self
            .samples
            .iter()
            .map(|pose| span(pose, self.up).1)
            .collect();
        let is_planted = |low: &&f32| **low < self.lows[0] + ALOFT * self.height;
        let lift_off = self.lows.iter().take_while(is_planted).count();
        let lowest = (0..lift_off).min_by(|a, b| tops[*a].total_cmp(&tops[*b]))?;
        let over_lowest = |top: &f32| *top > tops[lowest] + WIND_UP * self.height;
        let skipped = match skips_push {
            true => lift_off.min(tops.len() / 2).max(lowest),
            false => lowest,
        };
        let winds_up = over_lowest(&tops[0]) && tops[lowest..].iter().any(over_lowest);
        winds_up.then_some(skipped as f32 * self.step)
    }

    /// For a jump's clip that goes on to land, the seconds until it does. The body decides when that is.
    pub fn flight_end(&self) -> Option<f32> {
        let (peak, is_down) = (self.peak(), |pose: &usize| {
            self.lows[*pose] < ALOFT * self.height
        });
        let landed = (peak..self.lows.len()).find(is_down)?;
        (self.lows[peak] > LEAP * self.height).then_some(landed as f32 * self.step)
    }

    /// For each pose, how far the whole body is lifted over where it is in `standing`. Legs that are
    /// only tucked in do not count.
    pub fn lifts(&self, standing: &Self) -> Vec<f32> {
        let height = |pose: &[Vec3]| middle(pose).dot(&self.up);
        let poses = self.samples.iter().zip(&self.lows);
        let lifts = poses.map(|(pose, low)| low.min(height(pose) - height(&standing.samples[0])));
        lifts.collect()
    }
}
