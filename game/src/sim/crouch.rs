//! Crouching, the heights that moves give the capsule, and waiting for headroom to stand.

use super::{Config, Mover, State};
use crate::geometry::{Capsule, Vec3};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Standing heights per second at which a held capsule grows, or lets its tucked legs down.
const REGROW_SPEED: f32 = 2.2;
/// Seconds for which the capsule is held after a move, while the move's pose fades.
const LINGER: f32 = 0.3;
/// The share of its height that a crouching pose is expected to need.
const CROUCHED_POSE: f32 = 0.72;
/// How much taller than its sprint a character stands.
const STRAIGHTENED: f32 = 1.1;
/// The cosine of 5°. A capsule that leans more is lying down.
const UPRIGHT: f32 = 0.996;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Crouch {
    pub is_crouching: bool,
    /// The capsule's height before crouching or a move lowered it, in metres.
    pub standing_height: Option<f32>,
    #[visit(rename = "Hold")]
    pub height_lock: Option<HeightLock>,
}

/// A move has swept its path with a capsule of its own choice, so the pose has no say meanwhile.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct HeightLock {
    /// What a move has asked for in the last tick, in metres.
    pub height: Option<f32>,
    /// Seconds since one last did.
    pub idle_for: f32,
}

/// The character's size whatever its pose, in metres.
#[derive(Clone, Copy, Debug)]
pub struct BodySize {
    /// The capsule's heights.
    pub standing: f32,
    pub crouched: f32,
    /// How tall it is with its back straight.
    pub stature: f32,
    /// How far tucked legs have raised the capsule's bottom.
    pub tuck: f32,
    pub is_upright: bool,
    /// Whether crouching or a move has lowered the capsule, rather than its pose.
    pub is_lowered: bool,
}

impl State {
    /// Call before [`Self::update_crouch`].
    pub(super) fn build(&self, config: &Config) -> BodySize {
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
        self.fitted.map_or(plain, |fitted| {
            let standing = fitted.standing_height;
            BodySize {
                standing,
                crouched: CROUCHED_POSE * standing,
                stature: fitted.size.min(STRAIGHTENED * standing).max(standing),
                tuck: (self.foot_offset.dot(&up) - shape.radius - fitted.floor).max(0.0),
                ..plain
            }
        })
    }

    /// From the next tick on.
    pub(super) fn hold_height(&mut self, build: &BodySize, height: f32) {
        let (height, idle_for) = (Some(height), 0.0);
        self.crouch.height_lock = Some(HeightLock { height, idle_for });
        self.crouch.standing_height = Some(build.standing);
    }

    /// True if that has changed the capsule. One that follows the pose is left to do so.
    pub(super) fn update_crouch(
        &mut self,
        mover: &Mover,
        (config, build): (&Config, &BodySize),
        is_wanted: bool,
        foot: Vec3,
        dt: f32,
    ) -> bool {
        let (shape, up, fitted) = (self.shape, self.up, self.fitted.take());
        if let Some(height_lock) = self.crouch.height_lock {
            self.keep_hold(mover, build, height_lock, is_wanted, foot, dt);
            return self.shape != shape || build.tuck > 0.0;
        }
        let crouch = &mut self.crouch;
        if let Some(fitted) = fitted {
            crouch.standing_height = None;
            crouch.is_crouching =
                is_wanted || crouch.is_crouching && !mover.has_room(foot, fitted.standing_height);
            return false;
        }
        let height = match crouch.standing_height {
            _ if self.attitude.turn_speed.is_some() => None,
            None if is_wanted => {
                crouch.standing_height = Some(shape.height(up));
                Some(config.crouch_height.min(shape.height(up)))
            }
            Some(standing) if !is_wanted && mover.has_room(foot, standing) => {
                crouch.standing_height.take()
            }
            _ => None,
        };
        crouch.is_crouching = crouch.standing_height.is_some();
        self.shape = height.map_or(shape, |height| Capsule::upright(height, shape.radius, up));
        self.shape != shape
    }

    fn keep_hold(
        &mut self,
        mover: &Mover,
        build: &BodySize,
        mut height_lock: HeightLock,
        is_wanted: bool,
        foot: Vec3,
        dt: f32,
    ) {
        let (shape, up, most) = (self.shape, self.up, REGROW_SPEED * build.standing * dt);
        let is_low = is_wanted || !mover.has_room(foot, build.standing);
        let afterwards = if is_low {
            build.crouched
        } else {
            build.standing
        };
        let growth = height_lock.height.take().unwrap_or(afterwards) - shape.height(up);
        if build.is_upright && growth.abs() > mover.gap() / 10.0 {
            let room = mover.world.room(shape, foot, up, growth.clamp(0.0, most));
            self.shape = Capsule::upright(shape.height(up) + growth.min(room), shape.radius, up);
        }
        // The capsule stays where it is, and the body rises in it.
        self.foot_offset -= up * build.tuck.min(most);
        height_lock.idle_for += dt;
        let can_crouch = self.shape.height(up) >= build.crouched - mover.gap();
        let is_over = height_lock.idle_for > LINGER && (can_crouch || !build.is_upright);
        self.crouch.height_lock = (!is_over).then_some(height_lock);
        self.crouch.is_crouching = is_low && (is_wanted || self.travel.is_grounded());
        if is_over && !is_low {
            self.crouch.standing_height.take_if(|standing| {
                (*standing - self.shape.height(up)).abs() <= mover.gap() / 10.0
            });
        }
    }
}

impl Mover<'_> {
    /// Whether the capsule could grow to this height. That may use up half of the gap, so that a
    /// doorway just tall enough will do.
    pub(super) fn has_room(&self, foot: Vec3, height: f32) -> bool {
        let wanted = height - self.shape.height(self.up);
        wanted <= 0.0
            || self.world.room(self.shape, foot, self.up, wanted) >= wanted - self.gap() / 2.0
    }
}
