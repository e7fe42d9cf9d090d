//! What the hands hold on to. It carries the character as the ground does.

use crate::{
    geometry::{turn_about, Capsule, Vec3},
    sim::{state::MoveState, BodyKind, Id, Mover, Solid},
};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// The share of the capsule's radius within which something solid must be of the point held.
const REACH: f32 = 0.25;
/// Seconds after letting go in which nothing is caught, so that a drop gets clear of its ledge.
const REGRIP_TIME: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Grip {
    #[serde(skip)]
    #[visit(skip)]
    pub body: Id,
    /// From the world's origin during the character's own move, and from the foot otherwise.
    pub point: Vec3,
    /// Level, and towards the character.
    pub normal: Vec3,
}

impl Grip {
    /// Whether there is anything to hold at `point` that passes the test, and on which body.
    pub fn body_at(mover: &Mover, point: Vec3, test: impl Fn(&Solid) -> bool) -> Option<Id> {
        let keep = |solid: &Solid| solid.kind != BodyKind::Character && test(solid);
        let (world, reach) = (mover.world.only(&keep), REACH * mover.shape.radius);
        let (_, hit) = world.overlap(Capsule::ball(0.0), point, reach)?;
        Some(hit.owner.body)
    }

    /// Follows its body, which has gone this much further than the foot and turned by `turn` radians.
    pub fn follow(&mut self, gain: Vec3, turn: f32, up: Vec3) {
        self.point += gain;
        if turn != 0.0 {
            self.normal = (turn_about(up, turn) * self.normal).normalize();
        }
    }

    /// To the right of a character that faces the wall.
    pub fn right(&self, up: Vec3) -> Vec3 {
        up.cross(&self.normal)
    }
}

impl MoveState {
    pub fn let_go(&mut self) {
        if self.grip.take().is_some() {
            self.regrip_in = REGRIP_TIME;
        }
    }

    /// Measures the grip from the world's origin, and lets go if what it held is gone.
    pub fn find_grip(&mut self, mover: &Mover, foot: Vec3) {
        let Some(grip) = &mut self.grip else {
            return;
        };
        grip.point += foot;
        let same = Grip::body_at(mover, grip.point, |solid| solid.body == grip.body);
        match same.or_else(|| Grip::body_at(mover, grip.point, |_| true)) {
            Some(body) => grip.body = body,
            None => self.let_go(),
        }
    }
}
