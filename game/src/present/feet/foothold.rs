//! Finds a better place for a foot that would stand badly on the edge of a step.

use super::{
    context::Sole,
    gait::PLANT_HEIGHT,
    ground::{extent, GroundProbe, Patch},
};
use parry3d::glamx::Vec3A;

/// A foot with less than this share of its length on a step goes off the step.
const GO_OFF_SHARE: f32 = 0.28;
/// A foot with more goes further on, until this share is on the step.
const SUPPORTED_SHARE: f32 = 0.5;
/// Metres of a small foot that must be on the step.
const LEAST_SUPPORT: f32 = 0.12;
/// Metres that a foot is moved beyond what it needs.
const SPARE: f32 = 0.03;
/// Metres by which a foot that goes down a step must pass the edge, to have time to come down.
const RUN_OUT: f32 = 0.07;

/// Where a swinging foot is going to land.
pub struct Foothold {
    /// The horizontal move from the place that the clip gives.
    pub correction: Vec3A,
    /// The height of the ground there.
    pub height: f32,
}

/// The horizontal move that gives a sole good support on a patch. `way` is the direction in which
/// the foot is going, or zero at rest.
pub fn correction(probe: &GroundProbe, patch: &Patch, sole: &[Vec3A], way: Vec3A) -> Vec3A {
    let Patch::Step { edge, low, .. } = patch else {
        return Vec3A::ZERO;
    };
    let unit = probe.unit;
    let mut overlap = extent(sole, |point| edge.overlap(point));
    // Both moves are in metres outward, so the move that takes the foot further on is negative.
    let move_off = overlap.most + (SPARE / 2.0 + RUN_OUT * way.dot(edge.outward).max(0.0)) * unit;
    if way == Vec3A::ZERO {
        // At rest, only what is low can bear weight: the tip of a slanting leg, not its shaft.
        let top = extent(sole, |point| point.dot(probe.up)).least + PLANT_HEIGHT * unit;
        let points = sole.iter().copied();
        let bearing: Sole = points.filter(|point| point.dot(probe.up) < top).collect();
        overlap = extent(&bearing, |point| edge.overlap(point));
    }
    // A paw or a tip goes on whole.
    let length = overlap.most - overlap.least;
    let needed = (length * SUPPORTED_SHARE).max((length + SPARE * unit).min(LEAST_SUPPORT * unit));
    let move_on = overlap.most - needed;
    let is_well_on = move_on >= 0.0;
    let is_well_off = low.is_some() && move_off <= 0.0;
    if is_well_on || is_well_off {
        return Vec3A::ZERO;
    }
    let longest_move_off = (move_off - move_on) * GO_OFF_SHARE / SUPPORTED_SHARE;
    if low.is_some() && move_off < longest_move_off {
        edge.outward * (move_off + SPARE / 2.0 * unit)
    } else {
        edge.outward * (move_on - SPARE * unit)
    }
}

/// The horizontal move that takes a sole from over a drop to the first ground along `to_support`,
/// which leads to the body's own ground.
pub fn regain(
    probe: &GroundProbe,
    sole: &[Vec3A],
    side: Vec3A,
    to_support: Vec3A,
) -> Option<Vec3A> {
    let try_move = |change: Vec3A| {
        let there: Sole = sole.iter().map(|point| *point + change).collect();
        let patch = probe.survey(&there, side, Vec3A::ZERO)?;
        Some((
            change + correction(probe, &patch, &there, Vec3A::ZERO),
            patch,
        ))
    };
    let mut shares = [0.25, 0.5, 0.75, 1.0].into_iter();
    let (change, patch) = shares.find_map(|share| try_move(to_support * share))?;
    // Straight over the edge is the shortest way, if there is ground there too.
    let straight = match patch {
        Patch::Step { edge, .. } => try_move(change.project_onto_normalized(edge.outward)),
        _ => None,
    };
    Some(straight.map_or(change, |(change, _)| change))
}

/// The foothold for a sole that is about to land where it is, going in the direction `way`.
pub fn plan(
    probe: &GroundProbe,
    sole: &[Vec3A],
    side: Vec3A,
    way: Vec3A,
    may_move: bool,
) -> Option<Foothold> {
    let is_going_down = way.dot(probe.base.normal) > 0.0;
    // Going down, the step to miss is behind the heel.
    let margin = if is_going_down {
        -way * (SPARE + RUN_OUT) * probe.unit
    } else {
        way * SPARE * probe.unit
    };
    let patch = probe.survey(sole, side, margin)?;
    let correction = if may_move {
        correction(probe, &patch, sole, way)
    } else {
        Vec3A::ZERO
    };
    let middle = sole.iter().sum::<Vec3A>() / sole.len() as f32 + correction;
    let facet = match patch {
        Patch::Step { high, low, edge } => {
            let overlap = extent(sole, |point| edge.overlap(point + correction));
            if overlap.most > 0.0 {
                high
            } else {
                low?
            }
        }
        _ => probe.below(middle)?,
    };
    let height = facet.under(middle, probe.up).point.dot(probe.up);
    Some(Foothold { correction, height })
}
