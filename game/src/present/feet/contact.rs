//! One foot against the ground in one tick: what it rests on, and how an edge pushes it.

use super::{
    context::{Context, Sole},
    gait::PLANT_HEIGHT,
    ground::{extent, Edge, Facet, GroundMove, Patch},
};
use parry3d::glamx::Vec3A;

/// The multiple of the body's speed over which a foot is in the middle of its swing.
const MID_SWING: f32 = 1.5;
/// Metres kept from a riser.
const RISER_GAP: f32 = 0.006;
/// Metres in from a step's edge at which a foot must bear weight.
const LEAST_BEARING: f32 = 0.035;
/// A foot that reaches less than this many metres over a step is only just on.
const BARELY_ON: f32 = 0.08;

/// The planned end of a swing on stairs.
#[derive(Clone, Copy)]
pub struct Landing {
    pub seconds_left: f32,
    /// The height of the tread.
    pub height: f32,
}

pub struct Contact<'a> {
    pub context: &'a Context<'a>,
    pub ground_move: GroundMove,
    /// The sole, turned and moved horizontally to its place, but still at the clip's height.
    pub sole: Sole,
    /// The sole as it was shown in the last tick.
    pub shown: &'a [Vec3A],
    /// The plane of the sole's underside, given by the point under its middle.
    pub plane: Facet,
    pub patch: Option<Patch>,
    /// The foot's horizontal velocity over the ground.
    pub velocity: Vec3A,
    /// Metres that the sole is to be over the ground.
    pub lift: f32,
    pub is_down: bool,
    pub is_landing: bool,
    pub landing: Option<Landing>,
}

/// What a sole would stand on.
#[derive(Clone, Copy)]
pub struct Support {
    /// The height of the sole's middle when the sole is on the ground.
    pub height: f32,
    pub facet: Facet,
}

impl Contact<'_> {
    pub fn support(&self) -> Option<Support> {
        let rest = self.patch?.rest(&self.sole)?;
        Some(Support {
            height: self.plane.point.dot(self.context.probe.up) - rest.clearance,
            facet: rest.facet,
        })
    }

    /// Whether the foot is down, or all but. Some clips skim the floor for a whole swing.
    pub fn is_low(&self) -> bool {
        let mid_swing_speed = MID_SWING * self.context.activity.velocity.length();
        self.is_down || self.is_landing && self.velocity.length() <= mid_swing_speed
    }

    /// Moves a foot that would hang on the very edge of a step either on or off. `last_point` is
    /// where the middle of the sole was, which tells the side that the foot came from.
    pub fn leave_brink(&mut self, last_point: Vec3A) {
        let Some(patch) = self.patch else {
            return;
        };
        let Patch::Step {
            edge,
            high,
            low: Some(low),
        } = patch
        else {
            return;
        };
        let unit = self.context.probe.unit;
        let overlap = self.overlap(edge);
        let Some(rest) = patch.rest(&self.sole).filter(|_| overlap > 0.0) else {
            return;
        };
        let bearing_overlap = self
            .sole
            .iter()
            .filter(|point| high.clearance(**point) < rest.clearance + PLANT_HEIGHT * unit)
            .map(|point| edge.overlap(*point))
            .fold(f32::MIN, f32::max);
        let move_on = LEAST_BEARING * unit - bearing_overlap;
        let move_off = overlap + RISER_GAP * unit;
        // A long foot that rolls over the edge is well on, though it bears on the edge alone.
        let is_on_brink = move_on > 0.0
            && (overlap < BARELY_ON * self.context.stair_unit
                || move_on < (LEAST_BEARING + PLANT_HEIGHT) * unit);
        if !is_on_brink {
            return;
        }
        let was_on_top = high.clearance(last_point).abs() < low.clearance(last_point).abs();
        if was_on_top && move_on < move_off + LEAST_BEARING * unit {
            self.push(edge.outward * -move_on);
        } else {
            self.push(edge.outward * move_off);
        }
    }

    /// The edge of a step that the sole has come over in this tick.
    pub fn new_riser(&self) -> Option<Edge> {
        let Some(Patch::Step {
            edge,
            high,
            low: Some(low),
        }) = self.patch
        else {
            return None;
        };
        let unit = self.context.probe.unit;
        let last_overlap = || {
            extent(self.shown, |point| {
                edge.overlap(self.ground_move.apply(point))
            })
            .most
        };
        let is_new = low.clearance(high.point) > 2.0 * PLANT_HEIGHT * unit
            && self.overlap(edge) > 0.0
            && last_overlap() < RISER_GAP * unit;
        is_new.then_some(edge)
    }

    /// Puts the sole back in front of a riser.
    pub fn stop_at(&mut self, riser: Edge) {
        self.push(riser.outward * (self.overlap(riser) + RISER_GAP * self.context.probe.unit));
    }

    /// Metres that the sole reaches over the high side of an edge.
    fn overlap(&self, edge: Edge) -> f32 {
        extent(&self.sole, |point| edge.overlap(point)).most
    }

    fn push(&mut self, offset: Vec3A) {
        self.plane.point += offset;
        for point in &mut self.sole {
            *point += offset;
        }
    }
}
