//! Crouching, the height that a mode gives the capsule, and waiting for headroom to stand.

use super::BodySize;
use crate::{
    geometry::{Capsule, Vec3},
    sim::{Mover, State},
};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Standing heights per second at which a locked capsule grows, or lets its tucked legs down.
const REGROW_SPEED: f32 = 2.2;
/// Seconds for which the height stays locked after a mode, while the mode's pose fades.
const LINGER: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Crouch {
    pub is_crouching: bool,
    /// The capsule's height before crouching or a mode lowered it, in metres.
    pub standing_height: Option<f32>,
    #[visit(rename = "Hold")]
    pub height_lock: Option<HeightLock>,
}

/// A mode has swept its path with a capsule of its own choice, so the pose has no say meanwhile.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct HeightLock {
    /// The height that a mode asked for in the last tick, in metres.
    pub height: Option<f32>,
    /// Seconds since a mode last asked for a height.
    pub idle_for: f32,
}

impl State {
    /// Gives the capsule this height from the next tick on.
    pub(in crate::sim) fn lock_height(&mut self, size: &BodySize, height: f32) {
        self.crouch.height_lock = Some(HeightLock {
            height: Some(height),
            idle_for: 0.0,
        });
        self.crouch.standing_height = Some(size.standing);
    }

    /// Returns whether the capsule has changed. A capsule that follows the pose is left to do so.
    pub(in crate::sim) fn update_crouch(
        &mut self,
        mover: &Mover,
        size: &BodySize,
        wants_to_crouch: bool,
        foot: Vec3,
        dt: f32,
    ) -> bool {
        let (shape, up) = (self.shape, self.up);
        let fitted = self.fitted.take();
        if let Some(lock) = self.crouch.height_lock {
            self.follow_lock(mover, size, lock, wants_to_crouch, foot, dt);
            return self.shape != shape || size.tuck > 0.0;
        }
        let crouch = &mut self.crouch;
        if let Some(fitted) = fitted {
            crouch.standing_height = None;
            crouch.is_crouching = wants_to_crouch
                || crouch.is_crouching && !mover.has_room(foot, fitted.standing_height);
            return false;
        }
        let height = match crouch.standing_height {
            _ if self.attitude.turn_speed.is_some() => None,
            None if wants_to_crouch => {
                crouch.standing_height = Some(shape.height(up));
                Some(size.crouched.min(shape.height(up)))
            }
            Some(standing) if !wants_to_crouch && mover.has_room(foot, standing) => {
                crouch.standing_height.take()
            }
            _ => None,
        };
        crouch.is_crouching = crouch.standing_height.is_some();
        self.shape = height.map_or(shape, |height| Capsule::upright(height, shape.radius, up));
        self.shape != shape
    }

    fn follow_lock(
        &mut self,
        mover: &Mover,
        size: &BodySize,
        mut lock: HeightLock,
        wants_to_crouch: bool,
        foot: Vec3,
        dt: f32,
    ) {
        let (shape, up) = (self.shape, self.up);
        let max_growth = REGROW_SPEED * size.standing * dt;
        let stays_low = wants_to_crouch || !mover.has_room(foot, size.standing);
        let afterwards = if stays_low {
            size.crouched
        } else {
            size.standing
        };
        let growth = lock.height.take().unwrap_or(afterwards) - shape.height(up);
        if size.is_upright && growth.abs() > mover.gap() / 10.0 {
            let wanted = growth.clamp(0.0, max_growth);
            let room = mover.world.room(shape, foot, up, wanted);
            self.shape = Capsule::upright(shape.height(up) + growth.min(room), shape.radius, up);
        }
        // The capsule stays where it is, and the body rises in it.
        self.foot_offset -= up * size.tuck.min(max_growth);
        lock.idle_for += dt;
        let can_crouch = self.shape.height(up) >= size.crouched - mover.gap();
        let is_over = lock.idle_for > LINGER && (can_crouch || !size.is_upright);
        self.crouch.height_lock = (!is_over).then_some(lock);
        self.crouch.is_crouching = stays_low && (wants_to_crouch || self.move_state.is_grounded());
        if is_over && !stays_low {
            self.crouch.standing_height.take_if(|standing| {
                (*standing - self.shape.height(up)).abs() <= mover.gap() / 10.0
            });
        }
    }
}

impl Mover<'_> {
    /// Whether the capsule could grow to this height. Growing may use up half of the contact gap, so
    /// that a doorway just tall enough will do.
    pub(in crate::sim) fn has_room(&self, foot: Vec3, height: f32) -> bool {
        let wanted = height - self.shape.height(self.up);
        wanted <= 0.0
            || self.world.room(self.shape, foot, self.up, wanted) >= wanted - self.gap() / 2.0
    }
}
