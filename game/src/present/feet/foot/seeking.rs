//! Aims a foot at a better place: a tread while it swings, and firm ground while it rests.

use super::{Foot, SEEK_TRIES};
use crate::present::feet::{
    contact::{Contact, Landing},
    context::{Context, Sole},
    foothold,
    gait::LIFT_OFF_HEIGHT,
};
use parry3d::glamx::Vec3A;

/// Metres that a foot goes to find a foothold.
const MAX_SEEK: f32 = 0.3;
/// Seconds before a foot lands at which the body starts to sink for it.
const FORESIGHT: f32 = 0.2;
/// Seconds before a foot lands after which it keeps to the foothold that it has chosen.
const COMMITTED: f32 = 0.07;

impl Foot {
    pub(super) fn aim(&mut self, goal: Vec3A, unit: f32) {
        if goal.length() < MAX_SEEK * unit {
            self.lock.goal = goal;
        }
    }

    /// On stairs, aims a swinging foot at a good part of a tread.
    pub(super) fn plan_landing(&mut self, sole: &Sole, context: &Context) -> Option<Landing> {
        let (body, probe) = (&context.activity, &context.probe);
        let touchdown = self.gait.predict_touchdown(body);
        let Some(touchdown) = touchdown.filter(|_| probe.is_on_steps && body.is_grounded) else {
            if !body.is_at_rest {
                self.lock.goal = Vec3A::ZERO;
                self.seeks = 0.0;
            }
            return None;
        };
        let offset = touchdown.offset + self.lock.goal - self.lock.shift;
        let there: Sole = sole.iter().map(|point| *point + offset).collect();
        let way = body.velocity.normalize_or_zero();
        let may_move = touchdown.seconds_left > COMMITTED;
        let foothold = foothold::plan(probe, &there, context.side, way, may_move)?;
        self.aim(self.lock.goal + foothold.correction, context.stair_unit);
        Some(Landing {
            seconds_left: touchdown.seconds_left,
            height: foothold.height,
        })
    }

    /// At rest, the move to a better place for a foot that is only just on an edge, or over a drop.
    pub(super) fn better_foothold(&self, contact: &Contact) -> Option<Vec3A> {
        let context = contact.context;
        let probe = &context.probe;
        let is_settled = contact.is_down
            && !self.lock.is_stepping()
            && self.lock.shift.distance(self.lock.goal) < LIFT_OFF_HEIGHT * probe.unit;
        let has_tried_enough = self.seeks > f32::from(SEEK_TRIES - 1);
        if !context.activity.is_at_rest || !is_settled || has_tried_enough {
            return None;
        }
        let correction = match &contact.patch {
            Some(patch) => foothold::correction(probe, patch, &contact.sole, Vec3A::ZERO),
            None => {
                let to_support = probe.horizontal(probe.support.point - contact.plane.point);
                foothold::regain(probe, &contact.sole, context.side, to_support)?
            }
        };
        (correction != Vec3A::ZERO).then_some(correction)
    }
}

/// Metres that a sole has yet to go down by before it lands, beyond the body's own descent.
pub fn descent(sole_height: f32, landing: Landing, context: &Context) -> f32 {
    let climb_speed = context.probe.base_gradient().dot(context.activity.velocity);
    let body_rise = climb_speed * landing.seconds_left;
    if body_rise < 0.0 && landing.seconds_left < FORESIGHT {
        (sole_height + body_rise - landing.height).max(0.0)
    } else {
        0.0
    }
}
