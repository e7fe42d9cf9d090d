//! Reads a foot's steps from the clip: when it is down, and where it will next come down.

use super::hold::Activity;
use crate::geometry::{ease, saved_fields};
use parry3d::glamx::Vec3A;

/// Metres that a clip's planted feet may hover by, and the m/s at which such a height is forgotten.
const MAX_HOVER: f32 = 0.04;
const FORGET_SPEED: f32 = 0.02;
/// Metres per second ahead of the body at which a foot is swinging, however low it is.
const SWING_SPEED: f32 = 0.15;
/// Metres over the floor at which a foot is planted, and at which it is no longer.
pub const PLANTS: f32 = 0.02;
pub const LIFTS: f32 = 0.035;
/// Seconds. A foot that is up for less has only bounced.
const SHORTEST_SWING: f32 = 0.09;
/// So has one that has gone less than this share of its last stride, which fades over some seconds.
const WHOLE_SWING: f32 = 0.65;
pub const STRIDE_MEMORY: f32 = 3.0;
/// The multiple of the last swing's time after which this one is another kind of step.
const OVERDUE: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// The middle of the sole and its lift in the last tick.
    last: Option<(Vec3A, f32)>,
    hover: f32,
    /// How high the clip lifts the foot over where it plants it, in metres.
    pub lift: f32,
    /// Level, and relative to the body.
    pub velocity: Vec3A,
    pub is_swinging: bool,
    pub is_down: bool,
    /// Whether it is in the last centimetres of a swing.
    pub is_landing: bool,
    /// Seconds since it was last down.
    up_for: f32,
    /// Metres that it has gained on the body since it was furthest back, and had at its last step.
    gain: f32,
    stride: f32,
    /// Whether the pace has been steady since then.
    is_steady: bool,
    /// How long the last swing took, and how far ahead of the hips it ended.
    last_swing: Option<(f32, f32)>,
}

saved_fields!(
    Gait: last, hover, lift, velocity, is_swinging, is_down, is_landing, up_for, gain, stride,
    is_steady, last_swing
);

impl Gait {
    /// `middle` is level, from the hips to the middle of the sole, which is `lift` over the floor.
    pub fn read(&mut self, middle: Vec3A, lift: f32, body: &Activity, unit: f32, dt: f32) {
        let (was_at, was_lifted) = self.last.unwrap_or((middle, lift));
        self.last = Some((middle, lift));
        self.hover = (self.hover + FORGET_SPEED * unit * dt)
            .min(lift)
            .clamp(0.0, MAX_HOVER * unit);
        (self.lift, self.velocity) = (lift - self.hover, (middle - was_at) / dt);
        let forward = self.velocity.dot(body.velocity.normalize_or_zero());
        self.is_landing =
            self.up_for >= SHORTEST_SWING && lift < was_lifted && self.lift < PLANTS * unit;
        self.gain = (self.gain + forward * dt).max(0.0);
        self.stride *= 1.0 - ease(dt, STRIDE_MEMORY);
        self.is_steady &= body.is_grounded && !body.is_changing && !body.is_on_the_spot;
        self.is_swinging = !body.is_on_the_spot && forward > SWING_SPEED * unit;
    }

    /// For a foot that has been given this much `more` lift. True if it has just come down.
    pub fn touch(&mut self, more: f32, body: &Activity, unit: f32, dt: f32) -> bool {
        let is_low = self.lift + more < unit * if self.is_down { LIFTS } else { PLANTS };
        self.is_down = body.is_grounded && is_low && !self.is_swinging;
        if !self.is_down {
            self.up_for += dt;
            return false;
        }
        let swung_for = std::mem::take(&mut self.up_for);
        let is_whole = !self.is_steady || self.gain >= WHOLE_SWING * self.stride;
        let has_landed = swung_for >= SHORTEST_SWING && is_whole;
        if let Some((middle, _)) = self.last.filter(|_| has_landed) {
            (self.stride, self.gain, self.is_steady) = (self.gain, 0.0, true);
            self.last_swing = Some((
                swung_for + dt,
                middle.dot(body.velocity.normalize_or_zero()),
            ));
        }
        has_landed
    }

    /// For a foot that is down, the share of the body's speed at which the clip slides it forward.
    pub fn slip(&self, body: &Activity) -> Option<f32> {
        let slide = (self.velocity + body.velocity).dot(body.velocity);
        (self.is_down && !body.is_on_the_spot).then(|| slide / body.velocity.length_squared())
    }

    /// The seconds until the foot comes down and the way to there, if this swing is like the last.
    pub fn landing(&self, body: &Activity) -> Option<(f32, Vec3A)> {
        let ((duration, reach), (middle, _)) = self.last_swing.zip(self.last)?;
        let (ahead, left) = (
            body.velocity.normalize_or_zero(),
            (duration - self.up_for).max(0.0),
        );
        let is_on_course =
            !self.is_down && !body.is_on_the_spot && self.up_for < OVERDUE * duration;
        is_on_course.then(|| {
            (
                left,
                body.velocity * left + ahead * (reach - middle.dot(ahead)),
            )
        })
    }
}
