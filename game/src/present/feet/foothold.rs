//! Moves a foot that would stand badly on the edge of a step.

use super::{
    footwork::Sole,
    gait::PLANTS,
    terrain::{extent, Patch, Terrain},
};
use parry3d::glamx::Vec3A;

/// A foot goes off an edge that is under less than the first share of it, and otherwise further
/// on, until the second is.
const FOOTHOLD: (f32, f32) = (0.28, 0.5);
/// Metres of a small foot that must be on.
const LEAST_HOLD: f32 = 0.12;
/// Metres that it then has to spare.
const SPARE: f32 = 0.03;
/// Metres by which a foot that goes down a step must pass it, to have time to come down behind it.
const RUN_OUT: f32 = 0.07;

/// The level move that gives the `sole` a good foothold on the `patch`. It is going the `way` given.
pub fn better(terrain: &Terrain, patch: &Patch, sole: &[Vec3A], way: Vec3A) -> Vec3A {
    let Patch::Step { edge, low, .. } = patch else {
        return Vec3A::ZERO;
    };
    let (unit, [mut least, mut most]) = (terrain.unit, extent(sole, |point| edge.overlap(point)));
    let off = most + (SPARE / 2.0 + RUN_OUT * way.dot(edge.outward).max(0.0)) * unit;
    if way == Vec3A::ZERO {
        // At rest, only what is low can bear weight: the tip of a slanting leg, not its shaft.
        let low = extent(sole, |point| point.dot(terrain.up))[0] + PLANTS * unit;
        let bearing: Sole = sole
            .iter()
            .copied()
            .filter(|point| point.dot(terrain.up) < low)
            .collect();
        [least, most] = extent(&bearing, |point| edge.overlap(point));
    }
    // A paw or a tip goes on whole.
    let width = most - least;
    let on = most - (width * FOOTHOLD.1).max((width + SPARE * unit).min(LEAST_HOLD * unit));
    let share = (off - on) * FOOTHOLD.0 / FOOTHOLD.1;
    edge.outward
        * match low {
            _ if on >= 0.0 => 0.0,
            Some(_) if off <= 0.0 => 0.0,
            Some(_) if off < share => off + SPARE / 2.0 * unit,
            _ => on - SPARE * unit,
        }
}

/// The same for a `sole` that is over a drop: to the first ground on the `way` to the body's own.
pub fn regain(terrain: &Terrain, sole: &[Vec3A], side: Vec3A, way: Vec3A) -> Option<Vec3A> {
    let after = |change: Vec3A| {
        let there: Sole = sole.iter().map(|point| *point + change).collect();
        let patch = terrain.survey(&there, side, Vec3A::ZERO)?;
        Some((change + better(terrain, &patch, &there, Vec3A::ZERO), patch))
    };
    let mut tries = [0.25, 0.5, 0.75, 1.0].into_iter();
    let (change, patch) = tries.find_map(|share| after(way * share))?;
    // Straight over the edge is the shortest way, if there is ground there too.
    let straight = match patch {
        Patch::Step { edge, .. } => after(change.project_onto_normalized(edge.outward)),
        _ => None,
    };
    Some(straight.map_or(change, |(change, _)| change))
}

/// For a `sole` that is about to land: that move, and the height of the ground that it then has.
pub fn plan(
    terrain: &Terrain,
    sole: &[Vec3A],
    side: Vec3A,
    way: Vec3A,
    may_move: bool,
) -> Option<(Vec3A, f32)> {
    // Going down, the step to miss is behind the heel.
    let margin = match way.dot(terrain.base.normal) > 0.0 {
        true => -way * (SPARE + RUN_OUT) * terrain.unit,
        false => way * SPARE * terrain.unit,
    };
    let patch = terrain.survey(sole, side, margin)?;
    let change = better(terrain, &patch, sole, way) * f32::from(may_move);
    let middle = sole.iter().sum::<Vec3A>() / sole.len() as f32 + change;
    let facet = match patch {
        Patch::Step { high, low, edge } => {
            match extent(sole, |point| edge.overlap(point + change))[1] > 0.0 {
                true => high,
                false => low?,
            }
        }
        _ => terrain.below(middle)?,
    };
    Some((
        change,
        facet.under(middle, terrain.up).point.dot(terrain.up),
    ))
}
