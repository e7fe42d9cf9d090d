//! The height of the ground that a foot goes by. It follows a slope exactly, and glides over steps.
//!
//! ```text
//!                 . . . .___
//!           . .  ____|          It rises before a riser, and waits
//!     . .   ____|               at one that it is too low for.
//!   _______|
//! ```

use super::{
    foot::{Carry, Footwork, Sole},
    gait::PLANTS,
    terrain::{extent, Facet, Patch},
};
use crate::geometry::ease;
use parry3d::glamx::Vec3A;

/// Seconds that a foot takes to follow a step in the ground: planted, and swinging.
const FOLLOW_TIME: (f32, f32) = (0.008, 0.05);
/// The fastest that it does so, in m/s, beyond what the stairs as a whole ask for.
const FOLLOW_SPEED: f32 = 4.0;
/// The most that a swinging foot speeds up by as it rises or sinks, in m/s². A runner may be quicker.
const LIFT_ACCELERATION: f32 = 130.0;
/// The multiple of the body's speed that it may be, if that is more.
const RUSH: f32 = 1.5;
/// The multiple of the body's speed over which a foot is in the middle of its swing.
const SWINGING: f32 = 1.5;
/// Seconds that it takes to go back to the clip, in the air or over a drop.
const FADE_TIME: f32 = 0.06;
/// How far ahead a swinging foot looks for a step, in seconds and at most in metres.
const LOOK_AHEAD: (f32, f32) = (0.08, 0.25);
/// Metres of lift with which it clears a first step unseen.
const CLEARS: f32 = 0.15;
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Level {
    /// Under the middle of the sole. `None` before the first tick.
    point: Option<Vec3A>,
    /// The m/s at which it last rose, beyond the slope under it.
    climb: f32,
    /// Metres over the clip's floor.
    pub rise: f32,
    pub ground: Option<Facet>,
    /// Whether there is a step close ahead.
    pub sees_step: bool,
}

impl Level {
    pub fn carry(&mut self, carry: Carry) {
        self.point = self.point.map(|point| carry.of(point));
    }

    /// Returns how far a riser has pushed the sole back.
    pub fn follow(&mut self, stride: &mut Stride) -> Vec3A {
        let (work, start) = (stride.work, stride.plane.point);
        let up = work.terrain.up;
        if let Some(point) = self.point.filter(|_| stride.is_down || stride.is_landing) {
            stride.leave_brink(stride.carry.of(point));
        }
        let mut ground = stride.ground();
        self.sees_step = matches!(stride.patch, Some(Patch::Step { .. }));
        let height = match (self.point, ground) {
            (None, _) => ground.map_or(work.floor, |(height, _)| height),
            (Some(_), None) => work.floor + self.rise * (1.0 - ease(work.dt, FADE_TIME)),
            (Some(point), Some((here, facet))) => {
                let from = stride.carry.of(point);
                let along = |plane: &Facet| {
                    plane
                        .through(from)
                        .under(stride.plane.point, up)
                        .point
                        .dot(up)
                };
                let (was, on_course) = match self.ground {
                    // A swinging foot keeps to the slope of the whole flight.
                    Some(_) if work.is_on_steps && !stride.is_down && !stride.is_landing => {
                        (along(&facet), along(&work.terrain.base))
                    }
                    Some(_) => (along(&facet), along(&facet)),
                    None => (work.floor + self.rise, work.floor + self.rise),
                };
                let wanted = self.look_ahead(stride, here, &facet);
                let mut height = stride.glide(was, on_course, wanted, here);
                let pace =
                    (work.activity.velocity.length() * RUSH / FOLLOW_SPEED).max(work.stair_unit);
                let [least, most] = [-1.0, 1.0].map(|sign| {
                    was + (self.climb + sign * LIFT_ACCELERATION * pace * work.dt) * work.dt
                });
                if !stride.is_low() {
                    height = height.max(least.min(was)).min(most.max(was));
                }
                self.climb = (height - was) / work.dt;
                if height + stride.lift.max(0.0) + PLANTS * work.terrain.unit < here
                    && stride.stop_at_riser()
                {
                    ground = stride.ground();
                    let here = ground.map_or(here, |(height, _)| height);
                    if stride.is_down {
                        stride.glide(was, was, here, here)
                    } else {
                        height
                    }
                } else {
                    height
                }
            }
        };
        self.point = Some(work.terrain.level(stride.plane.point) + up * height);
        (self.rise, self.ground) = (height - work.floor, ground.map(|(_, facet)| facet));
        stride.plane.point - start
    }

    /// The height to make for: that of the ground `here`, or for a swinging foot of a step ahead.
    fn look_ahead(&mut self, stride: &Stride, here: f32, facet: &Facet) -> f32 {
        let (work, centre) = (stride.work, stride.plane.point);
        let (way, speed) = stride.velocity.normalize_and_length();
        let distance = (speed * LOOK_AHEAD.0).min(LOOK_AHEAD.1 * work.stair_unit);
        let is_clear = work.terrain.is_smooth && stride.lift > CLEARS * work.stair_unit;
        if stride.is_down || is_clear || distance < PLANTS * work.terrain.unit {
            return here;
        }
        let toe = extent(&stride.sole, |point| (point - centre).dot(way))[1];
        let ahead = work.terrain.below(centre + way * (toe + distance));
        let step = ahead.map_or(0.0, |ahead| facet.clearance(ahead.point));
        self.sees_step |= step.abs() > PLANTS * work.terrain.unit;
        here + (step - stride.lift.max(0.0) / 2.0).max(0.0) * f32::from(!stride.is_low())
    }
}

impl Stride<'_> {
    /// The height that puts the sole on the ground, and what it then rests on.
    fn ground(&self) -> Option<(f32, Facet)> {
        let (clearance, facet) = self.patch?.clearance(&self.sole)?;
        Some((
            self.plane.point.dot(self.work.terrain.up) - clearance,
            facet,
        ))
    }

    /// From the height that it `was` at, or would have `on_course`, towards the one `wanted`.
    fn glide(&self, was: f32, on_course: f32, mut wanted: f32, here: f32) -> f32 {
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
        let most =
            (FOLLOW_SPEED * work.stair_unit).max(RUSH * work.activity.velocity.length()) * work.dt;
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
    fn is_low(&self) -> bool {
        self.is_down
            || self.is_landing
                && self.velocity.length() <= SWINGING * self.work.activity.velocity.length()
    }

    /// Moves a foot that would hang on the very edge of a step either on or off. It `was` at that height.
    fn leave_brink(&mut self, was: Vec3A) {
        let (
            Some(
                patch @ Patch::Step {
                    edge,
                    high,
                    low: Some(low),
                },
            ),
            unit,
        ) = (self.patch, self.work.terrain.unit)
        else {
            return;
        };
        let most = extent(&self.sole, |point| edge.overlap(point))[1];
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
            self.push(
                edge.outward
                    * if is_high && on < off + GRIP.0 * unit {
                        -on
                    } else {
                        off
                    },
            );
        }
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
            && extent(&self.sole, |point| edge.overlap(point))[1] > 0.0
            && extent(self.shown, |point| edge.overlap(self.carry.of(point)))[1] < RISER_GAP * unit
    }

    /// Puts a sole that has just run into a riser back in front of it.
    fn stop_at_riser(&mut self) -> bool {
        let Some(Patch::Step { edge, .. }) = self.patch.filter(|_| self.is_new_to_step()) else {
            return false;
        };
        let overlap = extent(&self.sole, |point| edge.overlap(point))[1];
        self.push(edge.outward * (overlap + RISER_GAP * self.work.terrain.unit));
        true
    }
}
