//! A character's size, whatever its pose.

use crate::sim::{Config, State};

/// Metres: the height of the person that lengths are written for.
pub const STATURE: f32 = 1.8;
/// The share of its height that a crouching pose is expected to need.
pub const CROUCHED_POSE: f32 = 0.72;
/// How many times its standing capsule's height a character is with its back straight, at most.
const STRAIGHTENED: f32 = 1.1;
/// The cosine of 5°. A capsule that leans more is lying down.
const UPRIGHT: f32 = 0.996;

/// A character's size whatever its pose, in metres: see [`ModeContext::size`](crate::ModeContext::size).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodySize {
    /// The capsule's height when standing.
    pub standing: f32,
    /// The capsule's height when crouching.
    pub crouched: f32,
    /// How tall the character is with its back straight.
    pub stature: f32,
    /// How far tucked legs have raised the capsule's bottom.
    pub tuck: f32,
    /// False for an animal, and for a body that lies or is turning over.
    pub is_upright: bool,
    /// Whether crouching or a mode has lowered the capsule, rather than the pose.
    pub is_lowered: bool,
}

impl BodySize {
    /// The stature over that of a person of 1.8 m. Multiply a mode's lengths by it.
    pub fn scale(&self) -> f32 {
        self.stature / STATURE
    }
}

impl State {
    /// Call before [`Self::update_crouch`], which forgets the fitted pose.
    pub fn body_size(&self, config: &Config) -> BodySize {
        let (shape, up) = (&self.shape, self.up);
        let rise = shape.spine.dot(&up);
        let standing = self.crouch.standing_height;
        let standing = standing.unwrap_or(rise + 2.0 * shape.radius);
        let plain = BodySize {
            standing,
            crouched: config.crouch_height.min(standing),
            stature: standing,
            tuck: 0.0,
            is_upright: !self.is_row
                && self.attitude.turn_speed.is_none()
                && rise.powi(2) >= UPRIGHT.powi(2) * shape.spine.norm_squared(),
            is_lowered: self.crouch.standing_height.is_some(),
        };
        let Some(fitted) = self.fitted else {
            return plain;
        };
        let standing = fitted.standing_height;
        BodySize {
            standing,
            crouched: CROUCHED_POSE * standing,
            stature: fitted.size.min(STRAIGHTENED * standing).max(standing),
            tuck: (self.foot_offset.dot(&up) - shape.radius - fitted.floor).max(0.0),
            ..plain
        }
    }
}
