//! One foot against the ground in one tick: what it rests on, and how it gets past an edge.

use super::{
    anchor::Carry,
    footwork::{Footwork, Sole},
    gait::PLANTS,
    terrain::{extent, Edge, Facet, Patch},
};
use crate::geometry::ease;
use parry3d::glamx::Vec3A;

/// Seconds that a foot takes to follow a step in the ground: planted, and swinging.
const FOLLOW_TIME: (f32, f32) = (0.008, 0.05);
/// The fastest that it does so, in m/s, beyond what the stairs as a whole ask for.
const FOLLOW_SPEED: f32 = 4.0;
/// The multiple of the body's speed that it may be, if that is more.
const RUSH: f32 = 1.5;
/// The multiple of the body's speed over which a foot is in the middle of its swing.
const SWINGING: f32 = 1.5;
/// Metres by which it may cut into the lift that the clip gives it.
const CORNER: f32 = 0.03;
/// Metres kept from a riser.
const RISER_GAP: f32 = 0.006;
/// Metres over a step's edge that a foot must bear weight at, and under which it is only just on.
const GRIP: (f32, f32) = (0.035, 0.08);

/// One foot in one tick.
pub struct Stride<'a> {
    pub work: &'a Footwork<'a>,
    pub carry: Carry,
    /// Turned and moved level to where it goes, but at the clip's height.
    pub sole: Sole,
    /// As it was shown in the last tick.
    pub shown: &'a [Vec3A],
    /// The plane that the sole rests on, by the point under its middle.
    pub plane: Facet,
    pub patch: Option<Patch>,
    /// Level, over the ground.
    pub velocity: Vec3A,
    pub lift: f32,
    pub is_down: bool,
    pub is_landing: bool,
    /// The seconds until it lands, and the height that it lands at.
    pub landing: Option<(f32, f32)>,
}

impl Stride<'_> {
    /// The height that puts the sole on the ground, and what it then rests on.
    pub fn ground(&self) -> Option<(f32, Facet)> {
        let (clearance, facet) = self.patch?.clearance(&self.sole)?;
        Some((
            self.plane.point.dot(self.work.terrain.up) - clearance,
            facet,
        ))
    }

    /// The fastest that it follows a step, in m/s.
    pub fn follow_speed(&self) -> f32 {
        (FOLLOW_SPEED * self.work.stair_unit).max(RUSH * self.work.activity.velocity.length())
    }

    /// From the height that it `was` at, or would have `on_course`, towards the one `wanted`.
    pub fn glide(&self, was: f32, on_course: f32, mut wanted: f32, here: f32) -> f32 {
        let (work, mut from) = (self.work, on_course);
        let is_low = self.is_low();
        let mut time = if is_low { FOLLOW_TIME.0 } else { FOLLOW_TIME.1 };
        if let Some((left, height)) = self.landing.filter(|_| !is_low) {
            // It goes no further than the step that it lands on, and is there in time.
            let (least, most) = (was.min(height), was.max(height));
            (from, wanted) = (from.clamp(least, most), wanted.min(height.max(here)));
            time = time.min(left / 2.0).max(FOLLOW_TIME.0);
        }
        let eased = from + (wanted - from) * ease(work.dt, time);
        let most = self.follow_speed() * work.dt;
        let rises = if self.is_down && self.is_new_to_step() {
            0.0
        } else {
            most
        };
        let lowest = here - self.lift.clamp(0.0, CORNER * work.terrain.unit);
        eased
            .max(lowest)
            .clamp(from.min(was) - most, from.max(was) + rises)
    }

    /// Whether it is down, or all but. Some clips skim the floor for a whole swing.
    pub fn is_low(&self) -> bool {
        self.is_down
            || self.is_landing
                && self.velocity.length() <= SWINGING * self.work.activity.velocity.length()
    }

    /// Moves a foot that would hang on the very edge of a step either on or off. It `was` at that height.
    pub fn leave_brink(&mut self, was: Vec3A) {
        let Some(
            patch @ Patch::Step {
                edge,
                high,
                low: Some(low),
            },
        ) = self.patch
        else {
            return;
        };
        let unit = self.work.terrain.unit;
        let most = self.overlap(edge);
        let rest = patch.clearance(&self.sole).filter(|_| most > 0.0);
        let Some((rest, _)) = rest else { return };
        let bearing = self
            .sole
            .iter()
            .filter(|point| high.clearance(**point) < rest + PLANTS * unit);
        let on = GRIP.0 * unit
            - bearing
                .map(|point| edge.overlap(*point))
                .fold(f32::MIN, f32::max);
        let off = most + RISER_GAP * unit;
        let is_high = high.clearance(was).abs() < low.clearance(was).abs();
        // A long foot that rolls over the edge is well on, though it bears on the edge alone.
        if on > 0.0 && (most < GRIP.1 * self.work.stair_unit || on < (GRIP.0 + PLANTS) * unit) {
            let goes_on = is_high && on < off + GRIP.0 * unit;
            self.push(edge.outward * if goes_on { -on } else { off });
        }
    }

    /// Metres that the sole reaches over the high side of an edge.
    fn overlap(&self, edge: Edge) -> f32 {
        extent(&self.sole, |point| edge.overlap(point))[1]
    }

    fn push(&mut self, by: Vec3A) {
        self.plane.point += by;
        self.sole.iter_mut().for_each(|point| *point += by);
    }

    /// Whether the sole has come over the edge of a step in this tick.
    fn is_new_to_step(&self) -> bool {
        let Some(Patch::Step {
            edge,
            low: Some(low),
            high,
        }) = self.patch
        else {
            return false;
        };
        let unit = self.work.terrain.unit;
        low.clearance(high.point) > 2.0 * PLANTS * unit
            && self.overlap(edge) > 0.0
            && extent(self.shown, |point| edge.overlap(self.carry.of(point)))[1] < RISER_GAP * unit
    }

    /// Puts a sole that has just run into a riser back in front of it.
    pub fn stop_at_riser(&mut self) -> bool {
        let Some(Patch::Step { edge, .. }) = self.patch.filter(|_| self.is_new_to_step()) else {
            return false;
        };
        let overlap = self.overlap(edge);
        self.push(edge.outward * (overlap + RISER_GAP * self.work.terrain.unit));
        true
    }
}
