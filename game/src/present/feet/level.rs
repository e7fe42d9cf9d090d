//! The height of the ground that a foot goes by. It follows a slope exactly, and glides over steps.
//!
//! ```text
//!                 . . . .___
//!           . .  ____|          It rises before a riser, and waits
//!     . .   ____|               at one that it is too low for.
//!   _______|
//! ```

use super::{
    gait::PLANTS,
    stride::Stride,
    terrain::{extent, Facet, Patch},
};
use crate::geometry::{ease, saved_fields};
use parry3d::glamx::Vec3A;

/// Seconds in which a swinging foot gets up to its full speed as it rises or sinks.
const SPEED_UP_TIME: f32 = 0.031;
/// Seconds that it takes to go back to the clip, in the air or over a drop.
const FADE_TIME: f32 = 0.06;
/// How far ahead a swinging foot looks for a step, in seconds and at most in metres.
const LOOK_AHEAD: (f32, f32) = (0.08, 0.25);
/// Metres of lift with which it clears a first step unseen.
const CLEARS: f32 = 0.15;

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

saved_fields!(Level: point, climb, rise, ground, sees_step);

impl Level {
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
                    Some(_)
                        if work.terrain.is_on_steps && !stride.is_down && !stride.is_landing =>
                    {
                        (along(&facet), along(&work.terrain.base))
                    }
                    Some(_) => (along(&facet), along(&facet)),
                    None => (work.floor + self.rise, work.floor + self.rise),
                };
                let wanted = self.look_ahead(stride, here, &facet);
                let mut height = stride.glide(was, on_course, wanted, here);
                let change = stride.follow_speed() * work.dt / SPEED_UP_TIME;
                let [least, most] =
                    [-change, change].map(|change| was + (self.climb + change) * work.dt);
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
