//! Tells a foot's lock when to hold the foot, and where on the ground.

use super::{Alignment, Foot};
use crate::present::feet::{
    context::{ClipFoot, Context, Sole},
    ground::{Facet, GroundMove, HORIZONTAL},
    lock::{LockInput, Pin},
};
use parry3d::glamx::Vec3A;

/// Metres over its lowest point within which the sole bears weight.
const BEARING: f32 = 0.012;
/// The share of the leg's length by which a locked foot may be further from its hip than in the clip.
const EXTRA_REACH: f32 = 0.08;
/// The share of the leg's length that a locked foot may be from under its hip in any case.
const LEAST_REACH: f32 = 0.5;

/// The part of the sole that bears the weight. Keeping that still lets the foot roll from heel to toe.
pub struct BearingPoint {
    pub shown: Vec3A,
    in_clip: Vec3A,
}

impl Foot {
    pub(super) fn update_lock(
        &mut self,
        clip: &ClipFoot,
        context: &Context,
        alignment: &Alignment,
        ground_move: GroundMove,
        has_turn: bool,
    ) {
        let (body, probe) = (&context.activity, &context.probe);
        let pin = self
            .needs_lock(context)
            .then(|| self.pin(clip, alignment, ground_move, probe.unit));
        let input = LockInput {
            lift: self.gait.lift,
            is_swinging: self.gait.is_swinging,
            pin,
            has_turn,
            lead: self.lead.length(),
            is_climbing_steps: probe.is_on_steps && probe.base_gradient().dot(body.velocity) > 0.0,
        };
        self.lock.update(&input, body, probe.unit, context.dt);
        if self.lock.is_locked && !body.is_changing {
            self.keep_in_reach(clip, alignment, context);
        }
    }

    /// At a steady pace on a horizontal floor, the foot is left to a clip that may not fit the speed.
    fn needs_lock(&self, context: &Context) -> bool {
        let (body, probe) = (&context.activity, &context.probe);
        if !context.locks_feet || self.shown.is_empty() {
            return false;
        }
        let is_sloped = |ground: Facet| ground.normal.dot(probe.up) < HORIZONTAL;
        let is_uneven = probe.is_on_steps || self.height.ground.is_some_and(is_sloped);
        body.is_changing
            || (is_uneven || context.is_striding || self.lock.is_locked) && !body.is_on_the_spot
    }

    fn pin(
        &self,
        clip: &ClipFoot,
        alignment: &Alignment,
        ground_move: GroundMove,
        unit: f32,
    ) -> Pin {
        let yaw = clip.rotation.map_or(0.0, |rotation| {
            let change = ground_move.turn * self.clip_rotation * rotation.inverse();
            let twist = Vec3A::from(change.xyz()).dot(alignment.up) * change.w.signum();
            self.lock.yaw + 2.0 * twist.atan2(change.w.abs())
        });
        let bearing = self.bearing_point(&clip.sole, alignment, unit);
        let unlocked = alignment.apply(alignment.turn(yaw), bearing.in_clip);
        let shift =
            (ground_move.apply(bearing.shown) - unlocked).reject_from_normalized(alignment.up);
        Pin { shift, yaw }
    }

    pub(super) fn bearing_point(
        &self,
        sole: &Sole,
        alignment: &Alignment,
        unit: f32,
    ) -> BearingPoint {
        let (mut shown_sum, mut clip_sum) = (Vec3A::ZERO, Vec3A::ZERO);
        let mut total = 0.0;
        for (shown, point) in self.shown.iter().zip(sole) {
            let weight = (BEARING * unit + (alignment.pivot - *point).dot(alignment.up)).max(0.0);
            shown_sum += *shown * weight;
            clip_sum += *point * weight;
            total += weight;
        }
        if total > 0.0 {
            BearingPoint {
                shown: shown_sum / total,
                in_clip: clip_sum / total,
            }
        } else {
            // The foot stands on a point that was not measured in the last tick.
            BearingPoint {
                shown: self.shown[0],
                in_clip: sole[0],
            }
        }
    }

    /// A clip that is slower than the body would leave a locked foot where the leg cannot reach it.
    fn keep_in_reach(&mut self, clip: &ClipFoot, alignment: &Alignment, context: &Context) {
        let leg = clip.ankle - clip.hip + (alignment.place - alignment.pivot);
        let unlocked = context.probe.horizontal(leg);
        let drop = leg.dot(alignment.up) + self.height.rise - context.pelvis;
        let reach = (clip.leg_length.powi(2) - drop.powi(2))
            .max(0.0)
            .sqrt()
            .max(unlocked.length() + EXTRA_REACH * clip.leg_length)
            .max(LEAST_REACH * clip.leg_length);
        let locked = unlocked + self.lock.shift;
        if locked.length() > reach {
            self.lock.shift = locked.clamp_length_max(reach) - unlocked;
        }
    }
}
