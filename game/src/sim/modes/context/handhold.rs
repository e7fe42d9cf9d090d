//! Holding on to a solid, which then carries the character.

use super::{surroundings::MAX_REACH, ModeContext, ModeHit};
use crate::{
    geometry::Vec3,
    sim::{
        influences::attachment::{Attachment, HOLD_COOLDOWN},
        wire, Id,
    },
};
use serde::{Deserialize, Serialize};

/// Seconds. A longer wait after letting go counts as this.
const LONGEST_COOLDOWN: f32 = 3600.0;

/// A point on a solid for the hands to hold: see [`ModeContext::hold`]. A [`ModeHit`] converts into it.
///
/// It may be in a mode's data, to get from `wants_to_start` to the first step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handhold {
    /// Measured from [`Surroundings::origin`](crate::Surroundings::origin).
    pub local_point: Vec3,
    /// The unit vector from the solid towards the character. It turns with the solid, about up.
    pub normal: Vec3,
    /// None after a trip through a mode's data, which names no node.
    #[serde(skip)]
    body: Id,
}

impl From<ModeHit> for Handhold {
    fn from(hit: ModeHit) -> Self {
        Self {
            local_point: hit.local_point,
            normal: hit.normal,
            body: hit.body,
        }
    }
}

/// Holding on.
impl ModeContext<'_> {
    /// Takes hold of a solid, or moves the hands along it. From the next tick on the solid carries
    /// and turns the character, as a platform does, and velocities are relative to it.
    ///
    /// The hands come off when the mode ends, after a knockback, and when the solid is removed or
    /// jerked away. Returns false, with nothing held, if there is no solid at the point.
    pub fn hold(&mut self, handhold: impl Into<Handhold>) -> bool {
        let handhold: Handhold = handhold.into();
        let is_sound = handhold.local_point.norm() <= MAX_REACH && wire::is_unit(handhold.normal);
        let body = match handhold.body {
            _ if !is_sound => None,
            body if body.is_some() => Some(body),
            _ => Attachment::body_at(self.mover, handhold.local_point, |_| true),
        };
        self.handhold = body.map(|body| Handhold { body, ..handhold });
        self.handhold.is_some()
    }

    /// What the hands hold, where it is now.
    pub fn handhold(&self) -> Option<Handhold> {
        self.handhold
    }

    /// Lets go, if anything is held. [`can_hold`](Self::can_hold) is then false for `cooldown` seconds.
    pub fn let_go(&mut self, cooldown: f32) {
        if self.handhold.take().is_some() && cooldown > 0.0 {
            self.move_state.hold_cooldown = cooldown.min(LONGEST_COOLDOWN);
        }
    }

    /// False for 0.4 s after the hands have come off something, so that a drop gets clear of it.
    pub fn can_hold(&self) -> bool {
        self.move_state.hold_cooldown <= 0.0
    }

    /// Call before a tick's steps. Lets go if the solid that was held is gone.
    pub(in crate::sim::modes) fn find_handhold(&mut self) {
        let Some(attachment) = self.move_state.attachment else {
            return;
        };
        let local_point = attachment.offset + self.move_result.foot;
        let same = Attachment::body_at(self.mover, local_point, |solid| {
            solid.body == attachment.body
        });
        let body = same.or_else(|| Attachment::body_at(self.mover, local_point, |_| true));
        self.handhold = Some(Handhold {
            local_point,
            normal: attachment.normal,
            body: body.unwrap_or_default(),
        });
        if body.is_none() {
            self.let_go(HOLD_COOLDOWN);
        }
    }

    /// Call after a tick's steps.
    pub(in crate::sim::modes) fn store_handhold(&mut self) {
        self.move_state.attachment = self.handhold.map(|handhold| Attachment {
            body: handhold.body,
            offset: handhold.local_point - self.move_result.foot,
            normal: handhold.normal,
        });
    }
}
