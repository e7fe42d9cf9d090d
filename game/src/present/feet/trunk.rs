//! How the body is carried over the feet: its tilt with the ground, its lean and its height.

use super::{hold::Activity, terrain::Terrain};
use crate::{
    fit::{LegPose, LegRig},
    geometry::{ease, saved_fields, turn_between},
};
use parry3d::glamx::{Quat, Vec3A};

/// Seconds for which feet are still held after a start, a stop or a turn: the clips blend meanwhile.
const CHANGE_TIME: f32 = 0.5;
/// Seconds after which a body that has stopped is at rest.
const REST_TIME: f32 = 0.2;
/// Seconds after which its feet have taken their last steps.
const LONG_REST: f32 = 1.5;
/// A change of velocity of this many m/s, or a turn of this many radians, is a change. A smaller
/// one is forgotten in `CHANGE_TIME`.
const NOTICED: (f32, f32) = (0.15, 0.03);
/// Metres per second under which the body stays on the spot.
const STILL: f32 = 0.1;
/// Seconds in each of the two stages that smooth the tilt and the lean.
const TILT_TIME: f32 = 0.06;
const LEAN_TIME: f32 = 0.07;
/// The tangent of the most lean at a setting of 1, and the m/s² that give half of it.
const MAX_LEAN: f32 = 0.17;
const HALF_LEAN: f32 = 8.0;
/// The share of a hill's slope that a climber leans by.
const CLIMB_LEAN: f32 = 0.35;
/// Metres each way over which the slope of a flight of stairs is measured: three treads in all.
const FLIGHT: f32 = 0.48;
/// The tangent of 45°: the steepest tilt.
const MAX_TILT: f32 = 1.0;
/// Seconds that the pelvis takes to sink, and to rise again. Rising slowly keeps it from bobbing
/// with every stride on a hill.
const SINK_TIME: f32 = 0.05;
const RISE_TIME: f32 = 0.12;

/// Smoothed twice, so that its speed never jumps either.
#[derive(Clone, Copy, Debug, Default)]
struct Smoothed {
    once: Vec3A,
    twice: Vec3A,
}

saved_fields!(Smoothed: once, twice);

impl Smoothed {
    fn follow(&mut self, wanted: Vec3A, share: f32) -> Vec3A {
        self.once = self.once.lerp(wanted, share);
        self.twice = self.twice.lerp(self.once, share);
        self.twice
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trunk {
    /// The level velocity and the model's side in the last tick, and of late.
    last: Option<(Vec3A, Vec3A)>,
    lately: (Vec3A, Vec3A),
    /// The m/s by which the horizontal speed has lately been less than the speed along the ground.
    slope_loss: f32,
    unchanged_for: f32,
    still_for: f32,
    slope: Smoothed,
    acceleration: Smoothed,
    climb: Smoothed,
    /// The normal of the ground that the body as a whole is over, less the up axis.
    ground: Smoothed,
    pub height: f32,
}

saved_fields!(
    Trunk: last, lately, slope_loss, unchanged_for, still_for, slope, acceleration, climb, ground, height
);

impl Trunk {
    /// `turn` is the ground's, since the last tick. Returns the level acceleration too.
    #[allow(clippy::too_many_arguments)]
    pub fn watch(
        &mut self,
        velocity: Vec3A,
        slope_loss: f32,
        side: Vec3A,
        turn: Quat,
        is_grounded: bool,
        unit: f32,
        dt: f32,
    ) -> (Activity, Vec3A) {
        let Some(last) = self.last.replace((velocity, side)) else {
            (self.lately, self.unchanged_for, self.still_for) =
                ((velocity, side), CHANGE_TIME, REST_TIME);
            return self.watch(
                velocity,
                slope_loss,
                side,
                Quat::IDENTITY,
                is_grounded,
                unit,
                dt,
            );
        };
        let (was_going, was_facing) = (turn * self.lately.0, turn * self.lately.1);
        let has_turned = side.distance(was_facing) > NOTICED.1;
        // Going onto a slope or off it changes the horizontal speed, but not the gait.
        let from_slope = (slope_loss - self.slope_loss).abs();
        let is_change = has_turned
            || velocity.distance(was_going) - from_slope
                > NOTICED.0 * unit.max(1.0) * (1.0 + velocity.length() / unit).min(4.0).sqrt();
        let share = if is_change {
            1.0
        } else {
            ease(dt, CHANGE_TIME)
        };
        self.slope_loss += (slope_loss - self.slope_loss) * share;
        self.lately = (
            was_going.lerp(velocity, share),
            was_facing.lerp(side, share),
        );
        self.unchanged_for = if is_change {
            0.0
        } else {
            self.unchanged_for + dt
        };
        let is_on_the_spot = velocity.length() < STILL * unit;
        self.still_for = if is_on_the_spot && !has_turned && is_grounded {
            self.still_for + dt
        } else {
            0.0
        };
        let activity = Activity {
            is_grounded,
            velocity,
            is_changing: self.unchanged_for < CHANGE_TIME,
            is_on_the_spot,
            is_at_rest: self.still_for >= REST_TIME,
            has_long_rested: self.still_for >= LONG_REST,
        };
        (activity, (velocity - turn * last.0) / dt)
    }

    /// The normal of the ground as a whole: on stairs, that of the flight along the way.
    pub fn ground_normal(
        &mut self,
        terrain: &Terrain,
        body: &Activity,
        unit: f32,
        dt: f32,
    ) -> Vec3A {
        let (up, mut normal) = (terrain.up, terrain.base.normal);
        if terrain.is_on_steps && body.is_grounded && !body.is_on_the_spot {
            let way = body.velocity.normalize_or_zero();
            let slope = terrain.slope_along(terrain.base.point, way * FLIGHT * unit);
            let across = (terrain.level(normal) / normal.dot(up)).reject_from_normalized(way);
            normal = (up - slope + across).normalize();
        }
        (up + self.ground.follow(normal - up, ease(dt, TILT_TIME))).normalize_or(up)
    }

    /// The way uphill under the body, as long as the rise over a metre. A person stays upright.
    pub fn slope(
        &mut self,
        rig: &LegRig,
        pose: &LegPose,
        terrain: &Terrain,
        is_grounded: bool,
        dt: f32,
    ) -> Vec3A {
        let model = &pose.matrices[rig.model];
        let wanted = match rig.stance {
            _ if !is_grounded => Vec3A::ZERO,
            Some(stance) => {
                let centre = model.transform_point3a(stance.centre);
                let reaches = stance.reaches.into_iter().flatten();
                let reaches = reaches.map(|reach| terrain.level(model.transform_vector3a(reach)));
                reaches
                    .map(|reach| terrain.slope_along(centre, reach))
                    .sum()
            }
            None if rig.legs.is_empty() => terrain.base_slope(),
            None => Vec3A::ZERO,
        };
        terrain.level(
            self.slope
                .follow(wanted.clamp_length_max(MAX_TILT), ease(dt, TILT_TIME)),
        )
    }

    /// Into the `acceleration`, by `amount` times the usual.
    pub fn lean(
        &mut self,
        acceleration: Vec3A,
        amount: f32,
        up: Vec3A,
        scale: f32,
        dt: f32,
    ) -> Quat {
        let felt = self
            .acceleration
            .follow(acceleration, ease(dt, LEAN_TIME))
            .reject_from_normalized(up);
        turn_between(
            up,
            up + felt * amount * MAX_LEAN / (felt.length() + HALF_LEAN * scale),
        )
    }

    /// How far to lean for each metre up, on a climb of this `slope`.
    pub fn climb(&mut self, slope: Vec3A, dt: f32) -> Vec3A {
        self.climb.follow(slope * CLIMB_LEAN, ease(dt, LEAN_TIME))
    }

    /// Brings the pelvis towards the height that is `wanted`, and never over the `highest`.
    pub fn settle(&mut self, wanted: f32, highest: f32, is_walking: bool, dt: f32) {
        let time = if wanted > self.height && is_walking {
            RISE_TIME
        } else {
            SINK_TIME
        };
        self.height = (self.height + (wanted - self.height) * ease(dt, time)).min(highest);
    }
}
