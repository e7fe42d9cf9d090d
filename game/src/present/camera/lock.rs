//! Lock-on: turns the view to a target, and keeps both it and the character in the picture.
//!
//! ```text
//!                          * target     The arm dips or rises by a part of the target's
//!                     . '               elevation. The camera backs off until the feet and
//!   camera o - - - - x focus            the target fit, and the view tilts off the arm by
//!              ' .  /|\                 as little as brings them in.
//!                  '/ \
//! ```

use super::{view::Look, Framing, Step, Viewpoint};
use crate::geometry::{
    angle_about, ease, horizontal, saved_fields, smoothstep, visit_as_saved, Spring, Vec3,
};
use fyrox::core::algebra::Vector2;
use parry3d::glamx::Vec3A;

/// 1/s. The view is within a tenth of its turn from the target after half a second.
const STIFFNESS: f32 = 8.0;
/// 1/s, for a view whose middle is to stay on a target that moves.
const AIM_STIFFNESS: f32 = 16.0;
/// Seconds in which a turn dies away when the lock ends in the middle of it.
const COAST_TIME: f32 = 0.06;
/// Degrees by which the arm looks down at a level target, so that it is seen over the character.
const LEVEL_PITCH: f32 = 15.0;
/// How far aside the camera is at least, in the character's heights, to see the target past it.
const SIDE: f32 = 0.5;
/// The share of the target's elevation that the arm follows.
const ELEVATION_SHARE: f32 = 0.5;
/// Degrees downwards. A lower arm would meet the floor.
const LEAST_PITCH: f32 = -5.0;
/// The share of the picture's height that the character and the target are kept within.
const FRAME_SHARE: f32 = 0.75;
/// The share of the picture's height that the focus never leaves, even if the target must.
const FOCUS_SHARE: f32 = 0.9;
/// Horizontal distances, in the character's heights, between which the view stops turning to the
/// target. Its direction would flip as the character passed it.
const TOO_NEAR: f32 = 0.15;
const NEAR: f32 = 0.4;
/// The same for a target above or below, as shares of how far above or below it is.
const TOO_STEEP: f32 = 0.1;
const STEEP: f32 = 0.3;
/// The keys read this tick's view in the next, the movement hears of it in the one after, and takes a
/// third to turn. A view that is that far ahead makes a strafe a circle, and no spiral.
const LEAD_TICKS: f32 = 3.0;
/// Seconds. A longer tick is a hitch, and says nothing of the next.
const LONGEST_TICK: f32 = 1.0 / 30.0;
/// The most that the shoulder offset may be of the target's distance, for the aim to allow for it.
const MAX_PARALLAX: f32 = 0.5;
/// How often the range of distances is halved. That leaves a few millimetres of 10 m.
const HALVINGS: usize = 12;

/// What is to be framed in one tick.
pub struct Sighting {
    /// From the focus to the target.
    pub to_target: Vec3,
    /// Metres from the character's feet up to the focus.
    pub focus_height: f32,
    /// The character's height, in metres.
    pub height: f32,
    /// The vertical field of view, in degrees.
    pub fov: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// Degrees per second at which the view is closing in on the target: to the left, and downwards.
    turn_rate: Vector2<f32>,
    /// Metres by which the camera is further to the right (x) and further back (y) than with no lock.
    shift: Spring,
    /// Degrees by which the view looks further down than the arm does (x).
    tilt: Spring,
}

saved_fields!(Lock: turn_rate, shift, tilt);
visit_as_saved!(Lock);

impl Sighting {
    /// How well the target's direction is defined, from 0 to 1.
    pub fn clarity(&self, up: Vec3) -> f32 {
        let (range, rise) = self.range_and_rise(up);
        let near = smoothstep((range / self.height - TOO_NEAR) / (NEAR - TOO_NEAR));
        let slope = range / rise.abs().max(f32::EPSILON);
        near * smoothstep((slope - TOO_STEEP) / (STEEP - TOO_STEEP))
    }

    fn range_and_rise(&self, up: Vec3) -> (f32, f32) {
        let range = horizontal(self.to_target, up).norm();
        (range, self.to_target.dot(&up))
    }

    /// Degrees below the arm's direction at which the topmost and the lowest of the feet, the focus and
    /// the target are seen from `distance` metres back.
    fn spread(&self, look: Look, distance: f32) -> (f32, f32) {
        let (range, rise) = self.range_and_rise(look.up);
        let (sin, cos) = look.pitch.to_radians().sin_cos();
        let below = |range: f32, rise: f32| {
            let depth = distance + range * cos - rise * sin;
            (-rise * cos - range * sin).atan2(depth).to_degrees()
        };
        let (target, feet) = (below(range, rise), below(0.0, -self.focus_height));
        (target.min(0.0), target.max(feet))
    }

    /// The least distance from `nearest` to `furthest` from which everything fits.
    fn fitting_distance(&self, look: Look, mut nearest: f32, mut furthest: f32) -> f32 {
        let fits = |distance| {
            let (top, bottom) = self.spread(look, distance);
            bottom - top <= self.fov * FRAME_SHARE
        };
        if fits(nearest) {
            return nearest;
        }
        for _ in 0..HALVINGS {
            let middle = (nearest + furthest) / 2.0;
            if fits(middle) {
                furthest = middle;
            } else {
                nearest = middle;
            }
        }
        furthest
    }

    /// The least tilt that brings everything in from `distance` metres back. If a wall leaves no room
    /// for that, the feet are given up first, and then the target.
    fn fitting_tilt(&self, look: Look, distance: f32) -> f32 {
        let (top, bottom) = self.spread(look, distance);
        let (frame, limit) = (self.fov * FRAME_SHARE / 2.0, self.fov * FOCUS_SHARE / 2.0);
        let tilt = (bottom - frame).max(0.0).min(top + frame);
        tilt.max(-limit).min(limit)
    }
}

impl Lock {
    pub fn tilt(&self) -> f32 {
        self.tilt.offset.x
    }

    pub fn clear_tilt(&mut self) {
        self.tilt = Spring::default();
    }

    /// Turns the view towards the target. `last` is the move that the character has just made.
    pub fn turn(
        &mut self,
        look: Look,
        sighting: &Sighting,
        last: Step,
        framing: &Framing,
        dt: f32,
    ) -> Look {
        let (up, clarity) = (look.up, sighting.clarity(look.up));
        let (range, rise) = sighting.range_and_rise(up);
        let elevation = |range: f32| rise.atan2(range).to_degrees();
        let (pitch, stiffness, lead_ticks) = if framing.viewpoint == Viewpoint::Behind {
            let elevation = elevation(range + sighting.height);
            let pitch = LEVEL_PITCH - ELEVATION_SHARE * elevation;
            (pitch.max(LEAST_PITCH), STIFFNESS, LEAD_TICKS)
        } else {
            (
                -elevation(range.max(NEAR * sighting.height)),
                AIM_STIFFNESS,
                0.0,
            )
        };
        let parallax = if framing.viewpoint == Viewpoint::Aiming {
            let share = framing.aim_shoulder_offset / range.max(f32::EPSILON);
            share.clamp(-MAX_PARALLAX, MAX_PARALLAX).asin().to_degrees()
        } else {
            0.0
        };

        // The character's own motion is followed exactly. Only the rest is left to the spring.
        let lead = last.own_velocity * lead_ticks * last.seconds.min(LONGEST_TICK);
        let now = sighting.to_target - lead;
        let before = now + last.own_velocity * last.seconds;
        let look = look.turned(angle_about(before, now, up).to_degrees() * clarity, 0.0);

        let yaw_error = angle_about(now, look.heading, up).to_degrees() - parallax;
        let pitch_error = look.pitch - look.turned(0.0, pitch - look.pitch).pitch;
        let error = Vec3A::new(yaw_error * clarity, pitch_error, 0.0);
        let mut spring = Spring {
            offset: error,
            velocity: Vec3A::new(self.turn_rate.x, self.turn_rate.y, 0.0),
        };
        spring.settle(stiffness, dt);
        self.turn_rate = Vector2::new(spring.velocity.x, spring.velocity.y);
        let turn = spring.offset - error;
        look.turned(turn.x, turn.y)
    }

    /// As [`Self::turn`], with no target.
    pub fn coast(&mut self, look: Look, dt: f32) -> Look {
        if self.turn_rate == Vector2::zeros() {
            return look;
        }
        let lost = self.turn_rate * ease(dt, COAST_TIME);
        self.turn_rate -= lost;
        look.turned(lost.x * COAST_TIME, lost.y * COAST_TIME)
    }

    /// How much further to the right and back the camera goes, from the `usual` offset.
    pub fn shift(
        &mut self,
        look: Look,
        sighting: Option<&Sighting>,
        usual: Vector2<f32>,
        framing: &Framing,
        dt: f32,
    ) -> Vector2<f32> {
        let goal = sighting.map_or(Vec3A::ZERO, |sighting| {
            let shoulder = if usual.x == 0.0 {
                framing.aim_shoulder_offset
            } else {
                usual.x
            };
            let side = usual.x.abs().max(SIDE * sighting.height).copysign(shoulder);
            let back = sighting.fitting_distance(look, usual.y, framing.max_distance.max(usual.y));
            Vec3A::new(side - usual.x, back - usual.y, 0.0)
        });
        let shift = self.shift.follow(goal, STIFFNESS, dt);
        Vector2::new(shift.x, shift.y)
    }

    /// The view from a camera that walls have let go `distance` metres along the arm.
    pub fn frame(
        &mut self,
        arm: Look,
        sighting: Option<&Sighting>,
        distance: f32,
        dt: f32,
    ) -> Look {
        let goal = sighting.map_or(0.0, |sighting| sighting.fitting_tilt(arm, distance));
        self.tilt.follow(Vec3A::X * goal, STIFFNESS, dt);
        arm.turned(0.0, self.tilt())
    }
}
