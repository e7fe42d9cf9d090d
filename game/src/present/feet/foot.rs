//! Where one foot goes: as high over the ground as the clip has it over the floor.

use super::{
    anchor::Carry,
    foothold,
    footwork::{Authored, Footwork, Sole},
    gait::{Gait, LIFTS, STRIDE_MEMORY},
    hold::{Footfall, Hold},
    level::Level,
    stride::Stride,
    terrain::{extent, Facet, Patch},
};
use crate::geometry::{ease, saved_fields, turn_between};
use parry3d::glamx::{Quat, Vec3A};

/// Metres over its lowest point within which the sole bears weight.
const BEARING: f32 = 0.012;
/// Metres of lift over which one ray tells enough of smooth ground.
const ALOFT: f32 = 0.06;
/// Seconds that the sole takes to lie along a new slope.
const ALIGN_TIME: f32 = 0.04;
/// The cosine of 2.5°. A floor that slopes less is level.
const LEVEL: f32 = 0.999;
/// Seconds that a stride takes to shift up a hill.
const UPHILL_TIME: f32 = 0.1;
/// The share of its stride that a held foot may lose to the body with no lead to make up for it.
const BEARABLE_LOSS: f32 = 0.25;
/// Metres of lead for each further metre that a foot loses, over the sine of the slope.
const LEAD_GAIN: f32 = 3.3;
/// The longest lead, as a share of the leg's length.
const MAX_LEAD: f32 = 0.6;
/// Metres that a foot goes to find a foothold, and how many times it tries while the body rests.
const SEEK: f32 = 0.3;
const SEEK_TRIES: u8 = 2;
/// Seconds between any further tries, for a clip that shuffles.
const SEEK_PERIOD: f32 = 3.0;
/// The shares of its leg's length by which a held foot may be further from its hip than the clip
/// has it, and may be from there in any case.
const TRAIL: (f32, f32) = (0.08, 0.5);
/// The share by which sprawling legs are drawn in on a slope of 45°, to have reach to spare.
const GATHER: f32 = 0.2;
/// Seconds before it lands at which the body starts to sink for it.
const FORESIGHT: f32 = 0.2;
/// Seconds before it lands after which it keeps to the foothold that it has chosen.
const COMMITTED: f32 = 0.07;

#[derive(Clone, Debug, Default)]
pub struct Foot {
    pub hold: Hold,
    pub level: Level,
    /// How the shin was last turned from the clip's. A sole with no bone of its own turns with it.
    pub shin_turn: Quat,
    pub gait: Gait,
    /// The sole as it was last shown, and the clip's axes for it.
    shown: Vec<Vec3A>,
    rotation: Quat,
    /// How that was turned from the clip's.
    turn: Quat,
    /// The normal that it lies along, less the up axis.
    tilt: Vec3A,
    /// Metres ahead of its hip or behind it that it has lately stood, and its shift for a hill.
    stride: f32,
    uphill: Vec3A,
    /// Its further shift up a hill, for a clip that is slower than the body.
    lead: Vec3A,
    /// Footholds that it has lately sought.
    seeks: f32,
}

saved_fields!(
    Foot: hold, level, shin_turn, gait, shown, rotation, turn, tilt, stride, uphill, lead, seeks
);

/// Where the foot is to be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed {
    pub ankle: Vec3A,
    pub turn: Quat,
    /// Metres over the ground.
    pub lift: f32,
    /// Metres that it has yet to go down by, beyond what the body will have by the time it lands.
    pub descent: f32,
    /// Where it has come down in this tick.
    pub footstep: Option<Facet>,
}

saved_fields!(Placed: ankle, turn, lift, descent; footstep);

/// Lays the clip's foot along the ground, turning it about the point under its middle.
#[derive(Clone, Copy)]
struct Laying {
    pivot: Vec3A,
    /// Where that goes.
    place: Vec3A,
    align: Quat,
    up: Vec3A,
}

impl Laying {
    fn turn(&self, yaw: f32) -> Quat {
        self.align * Quat::from_axis_angle(self.up.into(), yaw)
    }

    #[inline]
    fn of(&self, turn: Quat, point: Vec3A) -> Vec3A {
        self.place + turn * (point - self.pivot)
    }
}

impl Foot {
    /// It `has_turn` if few enough other feet are in the air for it to take a step.
    pub fn place(
        &mut self,
        clip: &Authored,
        work: &Footwork,
        carry: Carry,
        has_turn: bool,
    ) -> Placed {
        if self.shown.is_empty() {
            self.settle(clip, work, carry);
        }
        self.seeks = (self.seeks - work.dt / SEEK_PERIOD).max(0.0);
        let placed = self.step(clip, work, carry, has_turn);
        let normal = self
            .level
            .ground
            .map_or(work.terrain.up, |ground| ground.normal);
        self.tilt =
            (carry.turn * self.tilt).lerp(normal - work.terrain.up, ease(work.dt, ALIGN_TIME));
        placed
    }

    /// A foot that has only just come starts where it would end up.
    fn settle(&mut self, clip: &Authored, work: &Footwork, carry: Carry) {
        for _ in 0..=SEEK_TRIES {
            self.step(clip, work, carry, false);
            self.tilt = self
                .level
                .ground
                .map_or(Vec3A::ZERO, |ground| ground.normal - work.terrain.up);
            (self.level, self.hold.shift) = (Level::default(), self.hold.goal);
            self.shown.clear();
        }
    }

    fn step(&mut self, clip: &Authored, work: &Footwork, carry: Carry, has_turn: bool) -> Placed {
        let (terrain, body, up, unit) = (
            &work.terrain,
            &work.activity,
            work.terrain.up,
            work.terrain.unit,
        );
        let underside = &clip.sole[..clip.underside];
        let lowest = extent(&clip.sole, |point| point.dot(up))[0];
        let middle =
            terrain.level(underside.iter().sum::<Vec3A>() / underside.len() as f32 - work.centre);
        self.gait
            .read(middle, lowest - work.floor, body, unit, work.dt);

        // A stride is laid along a slope, as the body's speed is.
        let uphill = terrain.level(terrain.base.normal).normalize_or_zero();
        let pivot = terrain.level(work.centre) + middle + up * lowest;
        let place = pivot + uphill * middle.dot(uphill) * (terrain.base.normal.dot(up) - 1.0);
        let place = place + self.shift_uphill(clip, work) + self.lead_uphill(clip, work)
            - middle * GATHER * work.sprawl * terrain.base_slope().length().min(1.0);
        let align = match clip.rotation {
            Some(_) => turn_between(up, up + self.tilt),
            // Half way, since the shin's turn depends on this one.
            None => self.turn.lerp(self.shin_turn, 0.5),
        };
        let laying = Laying {
            pivot,
            place,
            align,
            up,
        };
        let footfall = Footfall {
            lift: self.gait.lift,
            is_swinging: self.gait.is_swinging,
            held: self
                .is_to_hold(work)
                .then(|| self.held(clip, &laying, carry, unit)),
            has_turn,
            lead: self.lead,
            is_climbing_steps: terrain.is_on_steps && terrain.base_slope().dot(body.velocity) > 0.0,
        };
        self.hold.update(&footfall, body, unit, work.dt);
        if self.hold.is_held && !body.is_changing {
            self.keep_in_reach(clip, place - pivot, work);
        }
        let has_landed = self.gait.touch(self.hold.lift, body, unit, work.dt);

        let (turn, shift) = (laying.turn(self.hold.yaw), self.hold.shift);
        let sole: Sole = clip
            .sole
            .iter()
            .map(|point| laying.of(turn, *point) + shift)
            .collect();
        let plane = Facet::new(place + shift, (up + self.tilt).normalize_or(up), up);
        let plane =
            plane.through(plane.point + up * extent(&sole, |point| plane.clearance(point))[0]);
        let landing = self.plan_landing(&sole, work);
        let patch = match body.is_grounded {
            true if self.gait.lift > ALOFT * unit && terrain.is_smooth => {
                terrain.below(plane.point).map(Patch::Flat)
            }
            true => terrain.survey(&sole, work.side, Vec3A::ZERO),
            false => None,
        };
        let mut stride = Stride {
            work,
            carry,
            patch,
            sole,
            shown: &self.shown,
            plane,
            velocity: self.gait.velocity + body.velocity,
            lift: lowest - work.floor + self.hold.lift,
            is_down: self.gait.is_down,
            is_landing: self.gait.is_landing,
            landing,
        };
        let push = self.level.follow(&mut stride);
        self.hold.shift += push;
        if body.is_at_rest && push != Vec3A::ZERO {
            // Or it would step back to where it is pushed from, for ever.
            self.hold.goal = self.hold.shift;
        }
        let (lift, raise) = (
            stride.lift,
            up * (work.floor + self.level.rise + stride.lift - plane.point.dot(up)),
        );
        let change = self.better_foothold(&stride);
        let sole = stride.sole;
        if let Some(change) = change {
            self.seeks += 1.0;
            self.aim(self.hold.shift + change, unit);
        }

        self.shown.clear();
        self.shown.extend(sole.iter().map(|point| *point + raise));
        self.rotation = clip.rotation.unwrap_or_default();
        let ground = self.level.ground.filter(|_| has_landed);
        let ankle = laying.of(turn, clip.ankle) + self.hold.shift + raise;
        self.turn = turn;
        let descent = landing.map_or(0.0, |(left, height)| {
            let with_body = terrain.base_slope().dot(body.velocity).min(0.0) * left;
            (work.floor + self.level.rise + lift + with_body - height).max(0.0)
                * f32::from(with_body < 0.0 && left < FORESIGHT)
        });
        Placed {
            ankle,
            turn,
            lift,
            descent,
            footstep: ground.zip(patch).map(|(ground, patch)| {
                let point = self.bearing_point(&clip.sole, &laying, unit).0;
                ground.under(patch.onto(&ground, point, unit), up)
            }),
        }
    }

    /// A long stride on a hill is taken further up it. Centred under the hip, its lower end would
    /// be out of reach, and the body would have to squat.
    fn shift_uphill(&mut self, clip: &Authored, work: &Footwork) -> Vec3A {
        let (body, terrain, leg) = (&work.activity, &work.terrain, clip.ankle - clip.hip);
        let way =
            body.velocity.normalize_or_zero() * f32::from(!body.is_on_the_spot && body.is_grounded);
        let now = leg.dot(way).abs() * f32::from(self.gait.is_down);
        self.stride = now.max(self.stride * (1.0 - ease(work.dt, STRIDE_MEMORY)));
        let height = (clip.hip.dot(terrain.up) - work.floor).max(0.0);
        let wanted = way * -way.dot(terrain.base.normal) * self.stride.min(height);
        self.uphill = self.uphill.lerp(wanted, ease(work.dt, UPHILL_TIME));
        terrain.level(self.uphill)
    }

    /// A clip that is slower than the body leaves a held foot behind, which on a climb is also far
    /// below. So the foot is put down further up, the more that it is going to lose.
    fn lead_uphill(&mut self, clip: &Authored, work: &Footwork) -> Vec3A {
        let (body, terrain) = (&work.activity, &work.terrain);
        let mut wanted = Vec3A::ZERO;
        if work.holds_feet && !body.is_on_the_spot {
            let way = body.velocity.normalize_or_zero();
            let steepness = (-way.dot(terrain.base.normal)).max(0.0);
            let lost_share = (work.slip / (1.0 - work.slip) - BEARABLE_LOSS).max(0.0);
            // `stride` is half of the way that the clip takes a planted foot.
            let lost = 2.0 * self.stride * lost_share;
            wanted = way * (LEAD_GAIN * lost * steepness).min(MAX_LEAD * clip.length);
        }
        self.lead = terrain.level(self.lead.lerp(wanted, ease(work.dt, UPHILL_TIME)));
        self.lead
    }

    /// A clip that is slower than the body would leave a held foot where the leg cannot reach it.
    /// The foot is already moved `by` this much.
    fn keep_in_reach(&mut self, clip: &Authored, by: Vec3A, work: &Footwork) {
        let (leg, terrain) = (clip.ankle - clip.hip + by, &work.terrain);
        let (authored, drop) = (
            terrain.level(leg),
            leg.dot(terrain.up) + self.level.rise - work.pelvis,
        );
        let most = (clip.length.powi(2) - drop.powi(2)).max(0.0).sqrt();
        let most = most
            .max(authored.length() + TRAIL.0 * clip.length)
            .max(TRAIL.1 * clip.length);
        let held = authored + self.hold.shift;
        if held.length() > most {
            self.hold.shift = held.clamp_length_max(most) - authored;
        }
    }

    /// At a steady pace on a level floor, the clip is left to its own devices.
    fn is_to_hold(&self, work: &Footwork) -> bool {
        let (body, up) = (&work.activity, work.terrain.up);
        let is_sloped = self
            .level
            .ground
            .is_some_and(|ground| ground.normal.dot(up) < LEVEL);
        let is_needed = work.terrain.is_on_steps || is_sloped || self.hold.is_held;
        work.holds_feet
            && !self.shown.is_empty()
            && (body.is_changing || is_needed && !body.is_on_the_spot)
    }

    /// The shift and the yaw that keep the foot where it was.
    fn held(&self, clip: &Authored, laying: &Laying, carry: Carry, unit: f32) -> (Vec3A, f32) {
        let yaw = clip.rotation.map_or(0.0, |rotation| {
            let change = carry.turn * self.rotation * rotation.inverse();
            let twist = Vec3A::from(change.xyz()).dot(laying.up) * change.w.signum();
            self.hold.yaw + 2.0 * twist.atan2(change.w.abs())
        });
        let (was, is) = self.bearing_point(&clip.sole, laying, unit);
        (
            (carry.of(was) - laying.of(laying.turn(yaw), is)).reject_from_normalized(laying.up),
            yaw,
        )
    }

    /// The part of the sole that bears the weight: where it was shown, and where the clip has it.
    /// Holding that still lets the foot roll from heel to toe.
    fn bearing_point(&self, sole: &Sole, laying: &Laying, unit: f32) -> (Vec3A, Vec3A) {
        let (mut was, mut is, mut total) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
        for (shown, point) in self.shown.iter().zip(sole) {
            let weight = (BEARING * unit + (laying.pivot - *point).dot(laying.up)).max(0.0);
            (was, is, total) = (was + *shown * weight, is + *point * weight, total + weight);
        }
        // It may stand on a point that was not measured in the last tick.
        if total > 0.0 {
            (was / total, is / total)
        } else {
            (self.shown[0], sole[0])
        }
    }

    fn aim(&mut self, goal: Vec3A, unit: f32) {
        if goal.length() < SEEK * unit {
            self.hold.goal = goal;
        }
    }

    /// Aims a swinging foot at a good part of a step. Returns when it lands, and at what height.
    fn plan_landing(&mut self, sole: &Sole, work: &Footwork) -> Option<(f32, f32)> {
        let body = &work.activity;
        let Some((left, way)) = self
            .gait
            .landing(body)
            .filter(|_| work.terrain.is_on_steps && body.is_grounded)
        else {
            if !body.is_at_rest {
                (self.hold.goal, self.seeks) = (Vec3A::ZERO, 0.0);
            }
            return None;
        };
        let offset = way + self.hold.goal - self.hold.shift;
        let there: Sole = sole.iter().map(|point| *point + offset).collect();
        let (change, height) = foothold::plan(
            &work.terrain,
            &there,
            work.side,
            body.velocity.normalize_or_zero(),
            left > COMMITTED,
        )?;
        self.aim(self.hold.goal + change, work.stair_unit);
        Some((left, height))
    }

    /// At rest, a foot that is only just on an edge, or over a drop, has somewhere better to be.
    fn better_foothold(&self, stride: &Stride) -> Option<Vec3A> {
        let (work, unit) = (stride.work, stride.work.terrain.unit);
        let is_settled = stride.is_down
            && !self.hold.is_stepping()
            && self.hold.shift.distance(self.hold.goal) < LIFTS * unit;
        if !work.activity.is_at_rest || !is_settled || self.seeks > f32::from(SEEK_TRIES - 1) {
            return None;
        }
        let change = match &stride.patch {
            Some(patch) => foothold::better(&work.terrain, patch, &stride.sole, Vec3A::ZERO),
            None => {
                let way = work
                    .terrain
                    .level(work.terrain.support.point - stride.plane.point);
                foothold::regain(&work.terrain, &stride.sole, work.side, way)?
            }
        };
        (change != Vec3A::ZERO).then_some(change)
    }
}
