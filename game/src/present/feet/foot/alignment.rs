//! Lays a clip's foot along the ground, and shifts its stride up a hill.

use super::Foot;
use crate::{
    geometry::{ease, turn_between},
    present::feet::{
        context::{ClipFoot, Context},
        gait::STRIDE_MEMORY,
    },
};
use parry3d::glamx::{Quat, Vec3A};

/// Seconds that a stride takes to shift up a hill.
const UPHILL_TIME: f32 = 0.1;
/// The share of its stride that a locked foot may lose to the body with no lead to make up for it.
const BEARABLE_LOSS: f32 = 0.25;
/// Metres of lead for each further metre that a foot loses, over the sine of the slope.
const LEAD_GAIN: f32 = 3.3;
/// The longest lead, as a share of the leg's length.
const MAX_LEAD: f32 = 0.6;
/// The share by which sprawling legs are drawn in on a slope of 45°, to have reach to spare.
const GATHER: f32 = 0.2;

/// Lays the clip's foot along the ground, by turning it about the point under its middle.
#[derive(Clone, Copy)]
pub struct Alignment {
    pub pivot: Vec3A,
    /// Where the pivot goes.
    pub place: Vec3A,
    tilt: Quat,
    pub up: Vec3A,
}

impl Alignment {
    pub fn turn(&self, yaw: f32) -> Quat {
        self.tilt * Quat::from_axis_angle(self.up.into(), yaw)
    }

    #[inline]
    pub fn apply(&self, turn: Quat, point: Vec3A) -> Vec3A {
        self.place + turn * (point - self.pivot)
    }
}

impl Foot {
    /// `middle` is the horizontal offset from the hips to the sole, whose height is `lowest`.
    pub(super) fn align(
        &mut self,
        clip: &ClipFoot,
        context: &Context,
        middle: Vec3A,
        lowest: f32,
    ) -> Alignment {
        let probe = &context.probe;
        let up = probe.up;
        let pivot = probe.horizontal(context.centre) + middle + up * lowest;
        // A stride is laid along a slope, as the body's speed is, and so covers less ground.
        let fall_line = probe.horizontal(probe.base.normal).normalize_or_zero();
        let foreshortening = fall_line * middle.dot(fall_line) * (probe.base.normal.dot(up) - 1.0);
        let uphill = self.shift_uphill(clip, context);
        let lead = self.lead_uphill(clip, context);
        let gathered = middle * GATHER * context.sprawl * probe.base_gradient().length().min(1.0);
        let tilt = match clip.rotation {
            Some(_) => turn_between(up, up + self.tilt),
            // The sole goes only half way, since the shin's turn depends on the sole's.
            None => self.turn.lerp(self.shin_turn, 0.5),
        };
        Alignment {
            pivot,
            place: pivot + foreshortening + uphill + lead - gathered,
            tilt,
            up,
        }
    }

    /// A long stride on a hill is taken further up the hill. If the stride were centred under the
    /// hip, its lower end would be out of reach, and the body would have to squat.
    fn shift_uphill(&mut self, clip: &ClipFoot, context: &Context) -> Vec3A {
        let (body, probe) = (&context.activity, &context.probe);
        let way = if body.is_grounded && !body.is_on_the_spot {
            body.velocity.normalize_or_zero()
        } else {
            Vec3A::ZERO
        };
        self.half_stride *= 1.0 - ease(context.dt, STRIDE_MEMORY);
        if self.gait.is_down {
            self.half_stride = self.half_stride.max((clip.ankle - clip.hip).dot(way).abs());
        }
        let hip_height = (clip.hip.dot(probe.up) - context.floor).max(0.0);
        let wanted = way * -way.dot(probe.base.normal) * self.half_stride.min(hip_height);
        self.uphill = self.uphill.lerp(wanted, ease(context.dt, UPHILL_TIME));
        probe.horizontal(self.uphill)
    }

    /// A clip that is slower than the body leaves a locked foot behind, which on a climb is also far
    /// below. So the foot is put down further up, the more that it is going to lose.
    fn lead_uphill(&mut self, clip: &ClipFoot, context: &Context) -> Vec3A {
        let (body, probe) = (&context.activity, &context.probe);
        let mut wanted = Vec3A::ZERO;
        if context.locks_feet && !body.is_on_the_spot {
            let way = body.velocity.normalize_or_zero();
            let steepness = (-way.dot(probe.base.normal)).max(0.0);
            let lost_share = (context.slip / (1.0 - context.slip) - BEARABLE_LOSS).max(0.0);
            let lost = 2.0 * self.half_stride * lost_share;
            wanted = way * (LEAD_GAIN * lost * steepness).min(MAX_LEAD * clip.leg_length);
        }
        self.lead = probe.horizontal(self.lead.lerp(wanted, ease(context.dt, UPHILL_TIME)));
        self.lead
    }
}
