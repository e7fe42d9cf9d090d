//! Turns what was drawn in an exercise into figures.

use super::{
    course::{Course, Recording, Tick, BLEND, DT},
    Exercise,
};
use crate::scene::{
    nodes::{direction, horizontal, Vec3},
    skin::{middle, span},
};

/// The share of the model's height, over the floor, within which a sole is planted: 2.5 cm on a person.
pub const PLANTED: f32 = 0.014;
/// The share of its swing by which a foot must pass the middle for that to count as a step.
const HYSTERESIS: f32 = 0.15;
/// An edge that is less than this many times as long as it was has only stretched with a joint.
const ELASTIC: f32 = 2.5;

/// What one exercise of a trial has shown. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// Such as "running" or "strafing left".
    pub name: &'static str,
    /// The clip that played.
    pub clip: String,
    /// Of the body over the ground, in m/s.
    pub speed: f32,
    /// From the floor up to the lower sole. In a run that is at its lowest, and after a jump at its
    /// highest once the body has landed. Otherwise it is the median.
    pub soles: Option<f32>,
    /// In a gait, the median speed of a planted sole, in m/s. `None` too if none is ever planted.
    pub slide: Option<f32>,
    /// In a gait, steps a second.
    pub steps: Option<f32>,
    /// The most that any part jumps aside for a single tick.
    pub flick: f32,
    /// The most that an edge of the skin grows by, beyond what joints do to it.
    pub tear: f32,
    /// How far the skin's middle goes from where it stands on the body, horizontally.
    pub stray: f32,
    pub(crate) exercise: Exercise,
    /// The bones at which it tears and flicks most.
    pub(crate) torn_bone: String,
    pub(crate) flicked_bone: String,
}

/// The value that this `share` of them are under.
pub fn percentile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied()
}

pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    percentile(values, 0.5)
}

/// The places of the soles' vertices at even steps of time.
pub struct Footfalls<'a> {
    pub frames: Vec<&'a [Vec3]>,
    /// Seconds between two frames.
    pub step: f32,
    pub up: Vec3,
}

impl Footfalls<'_> {
    /// The height of the lowest vertex in each frame.
    pub fn lows(&self) -> impl Iterator<Item = f32> + '_ {
        self.frames.iter().map(|frame| span(frame, self.up).0)
    }

    /// The horizontal velocity of the lowest vertex, whenever that is on the `floor` of a model of this `height`.
    pub fn contacts(&self, floor: f32, height: f32) -> Vec<Vec3> {
        let contacts = self.frames.windows(2).filter_map(|pair| {
            let top = |at: &usize| pair[0][*at].dot(&self.up).max(pair[1][*at].dot(&self.up));
            let lowest = (0..pair[0].len()).min_by(|a, b| top(a).total_cmp(&top(b)))?;
            let velocity = horizontal(pair[1][lowest] - pair[0][lowest], self.up) / self.step;
            (top(&lowest) < floor + PLANTED * height).then_some(velocity)
        });
        contacts.collect()
    }
}

/// Steps a second, from how often the foot that swings most along `way` passes the middle of its swing.
fn cadence(ticks: &[Tick], way: Vec3) -> Option<f32> {
    let path = |at: usize| {
        let ticks = ticks.iter();
        ticks.map(move |tick| (tick.soles[at] - tick.body).dot(&way))
    };
    let ends = |at: usize| {
        let (back, ahead) = (path(at).reduce(f32::min), path(at).reduce(f32::max));
        (back.unwrap_or(0.0), ahead.unwrap_or(0.0))
    };
    let swings = (0..ticks.first()?.soles.len()).step_by(8);
    let swings = swings.map(|at| (at, ends(at)));
    let (foot, (back, ahead)) =
        swings.max_by(|a, b| (a.1 .1 - a.1 .0).total_cmp(&(b.1 .1 - b.1 .0)))?;
    let (mut side, mut passes) = (None, Vec::new());
    for (tick, place) in path(foot).enumerate() {
        let share = (place - back) / (ahead - back) - 0.5;
        if share.abs() > HYSTERESIS && side.replace(share > 0.0) == Some(share < 0.0) {
            passes.push(tick);
        }
    }
    // A foot goes back more slowly than it comes forward, so only whole cycles are timed.
    let steps = passes.len().saturating_sub(1) / 2 * 2;
    Some(match steps {
        0 => passes.len() as f32 / (ticks.len() as f32 * DT),
        _ => steps as f32 / ((passes[steps] - passes[0]) as f32 * DT),
    })
}

/// The furthest that a vertex goes in one tick and comes back in the next, and which of the samples it is.
fn flick(ticks: &[Tick]) -> (f32, usize) {
    let mut worst = (0.0, 0);
    for three in ticks.windows(3) {
        for at in 0..three[0].samples.len() {
            let [before, now, after] =
                [0, 1, 2].map(|tick| three[tick].samples[at] - three[tick].body);
            let (there, back) = (now - before, after - now);
            let length = there.norm().min(back.norm());
            if there.dot(&back) < 0.0 && length > worst.0 {
                worst = (length, at);
            }
        }
    }
    worst
}

/// The most that an edge has grown by since the model stood, and a vertex of it.
fn tear(ticks: &[Tick], course: &Course) -> (f32, usize) {
    let mut worst = (0.0, 0);
    for skin in ticks.iter().filter_map(|tick| tick.skin.as_ref()) {
        for &[a, b, c] in &course.skin.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let now = (skin[from] - skin[to]).norm();
                if now > worst.0 {
                    let stood = (course.standing[from] - course.standing[to]).norm();
                    let is_worst = now > ELASTIC * stood && now - stood > worst.0;
                    if is_worst && !course.skin.are_rigid(from, to) {
                        worst = (now - stood, from);
                    }
                }
            }
        }
    }
    worst
}

impl Measures {
    pub(super) fn of(recording: &Recording, course: &Course) -> Self {
        let (exercise, ticks) = (recording.exercise, &recording.ticks[..]);
        let up = exercise.normal();
        let floor = exercise.start().dot(&up);
        let footfalls = Footfalls {
            frames: ticks.iter().map(|tick| &tick.soles[..]).collect(),
            step: DT,
            up,
        };
        let lows = footfalls.lows().map(|low| low - floor);
        let soles = match exercise {
            _ if exercise.is_gait() && !course.has_legs => lows.reduce(f32::min),
            Exercise::Run | Exercise::Sprint | Exercise::Strafe(_) => lows.reduce(f32::min),
            Exercise::Jump | Exercise::Drop => {
                let landed = ticks.iter().rposition(|tick| !tick.is_grounded);
                lows.skip(landed.unwrap_or(0) + (BLEND / DT) as usize)
                    .reduce(f32::max)
            }
            Exercise::Mantle => None,
            _ => median(lows),
        };
        let travel = horizontal(ticks[ticks.len() - 1].body - ticks[0].body, Vec3::y());
        let way = direction(travel).filter(|_| exercise.is_gait() && course.has_legs);
        let slides = footfalls.contacts(floor, course.height).into_iter();
        let stands_at = middle(&course.standing);
        let whole = ticks
            .iter()
            .filter_map(|tick| Some(middle(tick.skin.as_ref()?) - tick.body));
        let strays = whole.map(|middle| horizontal(middle - stands_at, Vec3::y()).norm());
        let ((tear, torn), (flick, flicked)) = (tear(ticks, course), flick(ticks));
        Self {
            name: exercise.name(),
            clip: recording.clip.clone(),
            speed: travel.norm() / ((ticks.len() - 1).max(1) as f32 * DT),
            soles,
            slide: way.and_then(|_| median(slides.map(|slide| slide.norm()))),
            steps: way.and_then(|way| cadence(ticks, way)),
            flick,
            tear,
            stray: strays.fold(0.0, f32::max),
            exercise,
            torn_bone: course.bone_name(&course.skin, torn),
            flicked_bone: course.bone_name(&course.samples, flicked),
        }
    }
}
