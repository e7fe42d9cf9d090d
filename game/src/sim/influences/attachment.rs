//! Ties a character to the body that its hands hold, which then carries it as the ground does.

use crate::{
    geometry::{turn_about, Capsule, Vec3},
    sim::{state::MoveState, BodyKind, Id, Mover, Solid},
};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// The share of the capsule's radius within which a solid must be of the point that is held.
const REACH: f32 = 0.25;
/// Seconds after letting go in which nothing is caught, so that a drop gets clear of its ledge.
pub const HOLD_COOLDOWN: f32 = 0.4;

/// A [`Handhold`](crate::Handhold) as it is kept between ticks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Attachment {
    #[serde(skip)]
    #[visit(skip)]
    pub body: Id,
    /// From the capsule's foot to the point that is held.
    #[visit(rename = "Point")]
    pub offset: Vec3,
    /// Towards the character.
    pub normal: Vec3,
}

impl Attachment {
    /// The body of a solid at `point` that passes the test, and that is no character.
    pub fn body_at(mover: &Mover, point: Vec3, test: impl Fn(&Solid) -> bool) -> Option<Id> {
        let keep = |solid: &Solid| solid.kind != BodyKind::Character && test(solid);
        let reach = REACH * mover.shape.radius;
        let world = mover.world.only(&keep);
        let (_, hit) = world.overlap(Capsule::ball(0.0), point, reach)?;
        Some(hit.owner.body)
    }

    /// Follows the body, which has gone `gain` further than the foot and turned by `turn` radians.
    pub fn follow(&mut self, gain: Vec3, turn: f32, up: Vec3) {
        self.offset += gain;
        if turn != 0.0 {
            self.normal = (turn_about(up, turn) * self.normal).normalize();
        }
    }
}

impl MoveState {
    /// For an attachment that is torn off.
    pub fn detach(&mut self) {
        if self.attachment.take().is_some() {
            self.hold_cooldown = HOLD_COOLDOWN;
        }
    }
}
