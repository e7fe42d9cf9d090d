//! How tall a character stands.
//!
//! The standing height is the height in the bind pose, unless the character is seen to stand lower when
//! idle: a hunched creature is built upright. Once it has stood idle as tall as it was built, the height
//! is final.

use super::Bounds;
use crate::geometry::saved_fields;

/// Seconds of standing idle that make one reading. A reading is the least height in that time, so a
/// wave of the hand adds nothing.
const READING_TIME: f32 = 0.4;
/// An idle pose within this share of the bind pose's height is that height: knees give, and chests heave.
const SAME_HEIGHT: f32 = 0.03;
/// An idle pose under this share of the bind pose's height is sitting, kneeling or lying.
const LOWEST_STANCE: f32 = 0.75;

/// Heights are shares of the bind pose's height.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stature {
    /// The highest reading so far.
    learnt: Option<f32>,
    /// The seconds that the next reading has had, and the least height in that time.
    reading: Option<(f32, f32)>,
    /// Whether the rest pose has been seen to be right, or has been taken again.
    is_rest_checked: bool,
    is_final: bool,
}

saved_fields!(Stature: learnt, reading, is_rest_checked, is_final);

/// A model's bind pose at its present scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct RestSize {
    /// Metres from the soles to the crown.
    pub height: f32,
    /// Metres from the floor to the crown. This differs from `height` for a model that hovers.
    pub top: f32,
    /// Metres along its longest side.
    pub length: f32,
    /// Whether an origin marks the floor, rather than the lowest point.
    pub has_marked_floor: bool,
}

impl Stature {
    /// In metres.
    pub fn standing_height(&self, rest: &RestSize) -> f32 {
        let share = self.learnt.unwrap_or(1.0).max(LOWEST_STANCE);
        (share * rest.height).min(rest.top.max(rest.height))
    }

    pub fn drop_reading(&mut self) {
        self.reading = None;
    }

    /// Call once a tick. True if the model should be taken as it stands now for its rest pose, where no
    /// file gives one: the pose that it was first seen in may have been a move's.
    pub fn watch(&mut self, pose: &Bounds, is_idle: bool, dt: f32) -> bool {
        if self.is_final || !is_idle {
            self.reading = None;
            return false;
        }
        let share = (pose.high - pose.floor) / pose.rest.height;
        let (time, least) = self.reading.take().unwrap_or((0.0, share));
        let time = time + dt;
        let least = least.min(share);
        if time < READING_TIME {
            self.reading = Some((time, least));
            return false;
        }
        let is_doubtful = least > 1.0 + SAME_HEIGHT || !pose.rest.has_marked_floor;
        if is_doubtful && !self.is_rest_checked {
            self.learnt = None;
            self.is_rest_checked = true;
            return true;
        }
        if (least - 1.0).abs() <= SAME_HEIGHT {
            self.learnt = None;
            self.is_rest_checked = true;
            self.is_final = true;
        } else if least >= LOWEST_STANCE {
            self.learnt = Some(self.learnt.map_or(least, |learnt| learnt.max(least)));
        }
        false
    }
}
