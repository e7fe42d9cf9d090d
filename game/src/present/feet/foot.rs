//! Where one foot goes: as high over the ground as the clip has it over the floor.

use super::{
    contact::{Contact, Landing},
    context::{ClipFoot, Context, Sole},
    foothold,
    gait::{Gait, LIFT_OFF_HEIGHT, STRIDE_MEMORY},
    ground::{extent, Facet, GroundMove, Patch, HORIZONTAL},
    height::FootHeight,
    lock::{FootLock, LockInput, Pin},
};
use crate::geometry::{ease, saved_fields, turn_between, visit_field, VisitState};
use fyrox::core::visitor::{VisitResult, Visitor};
use parry3d::glamx::{Quat, Vec3A};

/// Metres over its lowest point within which the sole bears weight.
const BEARING: f32 = 0.012;
/// Metres of lift over which one ray tells enough of smooth ground.
const ALOFT: f32 = 0.06;
/// Seconds that the sole takes to lie along a new slope.
const ALIGN_TIME: f32 = 0.04;
/// Seconds that a knee takes to straighten as its foot drops off a step. The last centimetres would
/// snap it back.
const UNFOLD_TIME: f32 = 0.014;
/// Seconds that a stride takes to shift up a hill.
const UPHILL_TIME: f32 = 0.1;
/// The share of its stride that a locked foot may lose to the body with no lead to make up for it.
const BEARABLE_LOSS: f32 = 0.25;
/// Metres of lead for each further metre that a foot loses, over the sine of the slope.
const LEAD_GAIN: f32 = 3.3;
/// The longest lead, as a share of the leg's length.
const MAX_LEAD: f32 = 0.6;
/// Metres that a foot goes to find a foothold.
const MAX_SEEK: f32 = 0.3;
/// How many footholds a foot tries while the body rests.
const SEEK_TRIES: u8 = 2;
/// Seconds between any further tries, for a clip that shuffles.
const SEEK_PERIOD: f32 = 3.0;
/// The share of the leg's length by which a locked foot may be further from its hip than in the clip.
const EXTRA_REACH: f32 = 0.08;
/// The share of the leg's length that a locked foot may be from under its hip in any case.
const LEAST_REACH: f32 = 0.5;
/// The share by which sprawling legs are drawn in on a slope of 45°, to have reach to spare.
const GATHER: f32 = 0.2;
/// Seconds before a foot lands at which the body starts to sink for it.
const FORESIGHT: f32 = 0.2;
/// Seconds before a foot lands after which it keeps to the foothold that it has chosen.
const COMMITTED: f32 = 0.07;

#[derive(Clone, Debug, Default)]
pub struct Foot {
    pub lock: FootLock,
    pub height: FootHeight,
    /// How the shin was last turned from the clip's pose. A sole with no bone turns with the shin.
    pub shin_turn: Quat,
    /// Metres by which the leg was last folded beyond the clip's pose, and the least for this tick.
    pub fold: f32,
    pub least_fold: f32,
    pub gait: Gait,
    /// The sole as it was last shown.
    shown: Vec<Vec3A>,
    /// The axes that the clip gave the foot in the last tick.
    clip_rotation: Quat,
    /// How the foot was turned from those axes.
    turn: Quat,
    /// The normal of the plane that the sole lies along, less the up axis.
    tilt: Vec3A,
    /// Metres ahead of its hip or behind it that the foot has lately stood.
    half_stride: f32,
    /// The foot's shift for a hill.
    uphill: Vec3A,
    /// The foot's further shift up a hill, for a clip that is slower than the body.
    lead: Vec3A,
    /// How many footholds the foot has lately sought.
    seeks: f32,
}

// Written out, since the saved names are not all those of the fields.
impl VisitState for Foot {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let Self {
            lock,
            height,
            shin_turn,
            fold,
            least_fold,
            gait,
            shown,
            clip_rotation,
            turn,
            tilt,
            half_stride,
            uphill,
            lead,
            seeks,
        } = self;
        let region = &mut *visitor.enter_region(name)?;
        visit_field(lock, "hold", region)?;
        visit_field(height, "level", region)?;
        visit_field(shin_turn, "shin_turn", region)?;
        visit_field(fold, "fold", region)?;
        visit_field(least_fold, "least_fold", region)?;
        visit_field(gait, "gait", region)?;
        visit_field(shown, "shown", region)?;
        visit_field(clip_rotation, "rotation", region)?;
        visit_field(turn, "turn", region)?;
        visit_field(tilt, "tilt", region)?;
        visit_field(half_stride, "stride", region)?;
        visit_field(uphill, "uphill", region)?;
        visit_field(lead, "lead", region)?;
        visit_field(seeks, "seeks", region)
    }
}

/// Where a foot is to be.
#[derive(Clone, Copy, Debug, Default)]
pub struct FootTarget {
    pub ankle: Vec3A,
    /// The foot's turn from the clip's pose.
    pub turn: Quat,
    /// Metres over the ground.
    pub lift: f32,
    /// Metres that the foot has yet to go down by before it lands, beyond the body's own descent.
    pub descent: f32,
    /// Where the foot has come down in this tick.
    pub footstep: Option<Facet>,
}

saved_fields!(FootTarget: ankle, turn, lift, descent; footstep);

/// Lays the clip's foot along the ground, by turning it about the point under its middle.
#[derive(Clone, Copy)]
struct Alignment {
    pivot: Vec3A,
    /// Where the pivot goes.
    place: Vec3A,
    tilt: Quat,
    up: Vec3A,
}

impl Alignment {
    fn turn(&self, yaw: f32) -> Quat {
        self.tilt * Quat::from_axis_angle(self.up.into(), yaw)
    }

    #[inline]
    fn apply(&self, turn: Quat, point: Vec3A) -> Vec3A {
        self.place + turn * (point - self.pivot)
    }
}

/// The part of the sole that bears the weight. Keeping that still lets the foot roll from heel to toe.
struct BearingPoint {
    shown: Vec3A,
    in_clip: Vec3A,
}

impl Foot {
    /// The foot `has_turn` if enough other feet are down for it to take a step.
    pub fn place(
        &mut self,
        clip: &ClipFoot,
        context: &Context,
        ground_move: GroundMove,
        has_turn: bool,
    ) -> FootTarget {
        if self.shown.is_empty() {
            self.settle(clip, context, ground_move);
        }
        self.least_fold = self.fold * (1.0 - ease(context.dt, UNFOLD_TIME));
        self.seeks = (self.seeks - context.dt / SEEK_PERIOD).max(0.0);
        let target = self.advance(clip, context, ground_move, has_turn);
        let share = ease(context.dt, ALIGN_TIME);
        self.tilt = (ground_move.turn * self.tilt).lerp(self.ground_tilt(context), share);
        target
    }

    fn ground_tilt(&self, context: &Context) -> Vec3A {
        let ground = self.height.ground;
        ground.map_or(Vec3A::ZERO, |ground| ground.normal - context.probe.up)
    }

    /// Starts a new foot where it would end up.
    fn settle(&mut self, clip: &ClipFoot, context: &Context, ground_move: GroundMove) {
        for _ in 0..=SEEK_TRIES {
            self.advance(clip, context, ground_move, false);
            self.tilt = self.ground_tilt(context);
            self.height = FootHeight::default();
            self.lock.shift = self.lock.goal;
            self.shown.clear();
        }
    }

    /// Reads the clip, places the foot horizontally, and then finds its height.
    fn advance(
        &mut self,
        clip: &ClipFoot,
        context: &Context,
        ground_move: GroundMove,
        has_turn: bool,
    ) -> FootTarget {
        let Context {
            probe,
            activity: body,
            dt,
            ..
        } = context;
        let (up, unit) = (probe.up, probe.unit);
        let lowest = extent(&clip.sole, |point| point.dot(up)).least;
        let underside = &clip.sole[..clip.underside];
        let middle = underside.iter().sum::<Vec3A>() / underside.len() as f32;
        let middle = probe.horizontal(middle - context.centre);
        self.gait
            .read(middle, lowest - context.floor, body, unit, *dt);

        let alignment = self.align(clip, context, middle, lowest);
        self.update_lock(clip, context, &alignment, ground_move, has_turn);
        let has_landed = self.gait.update_contact(self.lock.lift, body, unit, *dt);
        self.turn = alignment.turn(self.lock.yaw);
        self.clip_rotation = clip.rotation.unwrap_or_default();
        let placed = |point: &Vec3A| alignment.apply(self.turn, *point) + self.lock.shift;
        let sole: Sole = clip.sole.iter().map(placed).collect();

        let plane = self.sole_plane(&sole, &alignment);
        let landing = self.plan_landing(&sole, context);
        let patch = self.survey(&sole, &plane, context);
        let lift = lowest - context.floor + self.lock.lift;
        let mut contact = Contact {
            context,
            ground_move,
            patch,
            sole,
            shown: &self.shown,
            plane,
            velocity: self.gait.velocity + body.velocity,
            lift,
            is_down: self.gait.is_down,
            is_landing: self.gait.is_landing,
            landing,
        };
        let push = self.height.follow(&mut contact);
        self.lock.shift += push;
        if body.is_at_rest && push != Vec3A::ZERO {
            // Otherwise the foot would step back to where it is pushed from, for ever.
            self.lock.goal = self.lock.shift;
        }
        let correction = self.better_foothold(&contact);
        let sole = contact.sole;
        if let Some(correction) = correction {
            self.seeks += 1.0;
            self.aim(self.lock.shift + correction, unit);
        }

        let sole_height = context.floor + self.height.rise + lift;
        let raise = up * (sole_height - plane.point.dot(up));
        self.shown.clear();
        self.shown.extend(sole.iter().map(|point| *point + raise));
        let footstep = match (self.height.ground, patch) {
            (Some(ground), Some(patch)) if has_landed => {
                let point = self.bearing_point(&clip.sole, &alignment, unit).shown;
                Some(ground.under(patch.onto(&ground, point, unit), up))
            }
            _ => None,
        };
        FootTarget {
            ankle: alignment.apply(self.turn, clip.ankle) + self.lock.shift + raise,
            turn: self.turn,
            lift,
            descent: landing.map_or(0.0, |landing| descent(sole_height, landing, context)),
            footstep,
        }
    }

    /// `middle` is the horizontal offset from the hips to the sole, whose height is `lowest`.
    fn align(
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

    fn update_lock(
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

    fn bearing_point(&self, sole: &Sole, alignment: &Alignment, unit: f32) -> BearingPoint {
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

    /// The tilted plane that touches the sole from below.
    fn sole_plane(&self, sole: &Sole, alignment: &Alignment) -> Facet {
        let up = alignment.up;
        let normal = (up + self.tilt).normalize_or(up);
        let plane = Facet::new(alignment.place + self.lock.shift, normal, up);
        plane.through(plane.point + up * extent(sole, |point| plane.clearance(point)).least)
    }

    fn survey(&self, sole: &Sole, plane: &Facet, context: &Context) -> Option<Patch> {
        let probe = &context.probe;
        if !context.activity.is_grounded {
            None
        } else if probe.is_smooth && self.gait.lift > ALOFT * probe.unit {
            probe.below(plane.point).map(Patch::Flat)
        } else {
            probe.survey(sole, context.side, Vec3A::ZERO)
        }
    }

    fn aim(&mut self, goal: Vec3A, unit: f32) {
        if goal.length() < MAX_SEEK * unit {
            self.lock.goal = goal;
        }
    }

    /// On stairs, aims a swinging foot at a good part of a tread.
    fn plan_landing(&mut self, sole: &Sole, context: &Context) -> Option<Landing> {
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
    fn better_foothold(&self, contact: &Contact) -> Option<Vec3A> {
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
fn descent(sole_height: f32, landing: Landing, context: &Context) -> f32 {
    let climb_speed = context.probe.base_gradient().dot(context.activity.velocity);
    let body_rise = climb_speed * landing.seconds_left;
    if body_rise < 0.0 && landing.seconds_left < FORESIGHT {
        (sole_height + body_rise - landing.height).max(0.0)
    } else {
        0.0
    }
}
