//! Reads a foot's steps from the clip: when the foot is down, and where it will next come down.

use super::context::Activity;
use crate::geometry::{ease, saved_fields};
use parry3d::glamx::Vec3A;

/// Metres that a clip's planted feet may hover by.
const MAX_HOVER: f32 = 0.04;
/// Metres per second at which the estimate of that hover rises, so that a low one is forgotten.
const FORGET_SPEED: f32 = 0.02;
/// Metres per second ahead of the body at which a foot is swinging, however low it is.
const SWING_SPEED: f32 = 0.15;
/// Metres over the floor under which a foot becomes planted.
pub const PLANT_HEIGHT: f32 = 0.02;
/// Metres over the floor at which a planted foot has lifted off.
pub const LIFT_OFF_HEIGHT: f32 = 0.035;
/// Seconds. A foot that is up for less has only bounced.
const SHORTEST_SWING: f32 = 0.09;
/// A foot that has gone less than this share of its last stride has only bounced too.
const WHOLE_SWING: f32 = 0.65;
/// Seconds over which the length of a stride is forgotten.
pub const STRIDE_MEMORY: f32 = 3.0;
/// The multiple of the last swing's time after which a swing is another kind of step.
const OVERDUE: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// The middle of the sole and its lift in the last tick.
    last: Option<(Vec3A, f32)>,
    /// Metres over the floor at which the clip plants the foot.
    hover: f32,
    /// Metres that the clip lifts the foot over that height.
    pub lift: f32,
    /// The foot's horizontal velocity relative to the body.
    pub velocity: Vec3A,
    pub is_swinging: bool,
    pub is_down: bool,
    /// Whether the foot is in the last centimetres of a swing.
    pub is_landing: bool,
    /// Seconds since the foot was last down.
    up_for: f32,
    /// Metres that the foot has gained on the body since it was furthest back.
    gain: f32,
    /// The gain that the foot had at its last step.
    stride: f32,
    /// Whether the pace has been steady since that step.
    is_steady: bool,
    /// The seconds that the last swing took, and the metres ahead of the hips at which it ended.
    last_swing: Option<(f32, f32)>,
}

saved_fields!(
    Gait: last, hover, lift, velocity, is_swinging, is_down, is_landing, up_for, gain, stride,
    is_steady, last_swing
);

/// The end of a swing, as predicted from the last swing.
pub struct Touchdown {
    pub seconds_left: f32,
    /// The horizontal way from the foot to the place.
    pub offset: Vec3A,
}

impl Gait {
    /// `middle` is the horizontal offset from the hips to the middle of the sole, and `lift` is the
    /// sole's height over the floor.
    pub fn read(&mut self, middle: Vec3A, lift: f32, body: &Activity, unit: f32, dt: f32) {
        let (last_middle, last_lift) = self.last.unwrap_or((middle, lift));
        self.last = Some((middle, lift));
        self.hover = (self.hover + FORGET_SPEED * unit * dt)
            .min(lift)
            .clamp(0.0, MAX_HOVER * unit);
        self.lift = lift - self.hover;
        self.velocity = (middle - last_middle) / dt;
        let forward_speed = self.velocity.dot(body.velocity.normalize_or_zero());
        self.is_landing =
            self.up_for >= SHORTEST_SWING && lift < last_lift && self.lift < PLANT_HEIGHT * unit;
        self.gain = (self.gain + forward_speed * dt).max(0.0);
        self.stride *= 1.0 - ease(dt, STRIDE_MEMORY);
        if !body.is_grounded || body.is_changing || body.is_on_the_spot {
            self.is_steady = false;
        }
        self.is_swinging = !body.is_on_the_spot && forward_speed > SWING_SPEED * unit;
    }

    /// Decides whether the foot is down, with `added_lift` metres on top of the clip's lift. Returns
    /// whether the foot has just ended a step.
    pub fn update_contact(&mut self, added_lift: f32, body: &Activity, unit: f32, dt: f32) -> bool {
        let threshold = if self.is_down {
            LIFT_OFF_HEIGHT
        } else {
            PLANT_HEIGHT
        };
        let is_low = self.lift + added_lift < unit * threshold;
        self.is_down = body.is_grounded && is_low && !self.is_swinging;
        if !self.is_down {
            self.up_for += dt;
            return false;
        }
        let swung_for = std::mem::take(&mut self.up_for);
        let is_whole = !self.is_steady || self.gain >= WHOLE_SWING * self.stride;
        let has_landed = swung_for >= SHORTEST_SWING && is_whole;
        if let Some((middle, _)) = self.last.filter(|_| has_landed) {
            self.stride = std::mem::take(&mut self.gain);
            self.is_steady = true;
            let ahead = middle.dot(body.velocity.normalize_or_zero());
            self.last_swing = Some((swung_for + dt, ahead));
        }
        has_landed
    }

    /// For a foot that is down, the share of the body's speed at which the clip slides it forward.
    pub fn slip(&self, body: &Activity) -> Option<f32> {
        if !self.is_down || body.is_on_the_spot {
            return None;
        }
        Some((self.velocity + body.velocity).dot(body.velocity) / body.velocity.length_squared())
    }

    /// `None` unless the foot is in a swing that is like its last.
    pub fn predict_touchdown(&self, body: &Activity) -> Option<Touchdown> {
        let (duration, ends_ahead) = self.last_swing?;
        let (middle, _) = self.last?;
        if self.is_down || body.is_on_the_spot || self.up_for >= OVERDUE * duration {
            return None;
        }
        let way = body.velocity.normalize_or_zero();
        let seconds_left = (duration - self.up_for).max(0.0);
        Some(Touchdown {
            seconds_left,
            offset: body.velocity * seconds_left + way * (ends_ahead - middle.dot(way)),
        })
    }
}
