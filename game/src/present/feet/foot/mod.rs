//! Where one foot goes: as high over the ground as the clip has it over the floor.

mod alignment;
mod planting;
mod seeking;

use super::{
    contact::Contact,
    context::{ClipFoot, Context, Sole},
    gait::Gait,
    ground::{extent, Facet, GroundMove, Patch},
    height::FootHeight,
    lock::FootLock,
};
use crate::geometry::{ease, saved_fields, visit_field, VisitState};
use alignment::Alignment;
use fyrox::core::visitor::{VisitResult, Visitor};
use parry3d::glamx::{Quat, Vec3A};
use seeking::descent;

/// Metres of lift over which one ray tells enough of smooth ground.
const ALOFT: f32 = 0.06;
/// Seconds that the sole takes to lie along a new slope.
const ALIGN_TIME: f32 = 0.04;
/// Seconds that a knee takes to straighten as its foot drops off a step. The last centimetres would
/// snap it back.
const UNFOLD_TIME: f32 = 0.014;
/// How many footholds a foot tries while the body rests.
const SEEK_TRIES: u8 = 2;
/// Seconds between any further tries, for a clip that shuffles.
const SEEK_PERIOD: f32 = 3.0;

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
}
