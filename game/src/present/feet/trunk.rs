//! How the body is carried over the feet: its tilt with the ground, its lean and its height.
//!
//! A gradient is the horizontal way uphill, as long as the rise over a metre.

use super::{context::Activity, ground::GroundProbe};
use crate::{
    fit::{LegPose, LegRig},
    geometry::{ease, saved_fields, turn_between},
};
use parry3d::glamx::{Quat, Vec3A};

/// Seconds for which feet are still locked after a start, a stop or a turn, while the clips blend.
/// A difference that is too small to be a change is forgotten in this time.
const CHANGE_TIME: f32 = 0.5;
/// Seconds after which a body that has stopped is at rest.
const REST_TIME: f32 = 0.2;
/// Seconds after which its feet have taken their last steps.
const LONG_REST: f32 = 1.5;
/// The m/s by which the velocity of a slow body must differ to have changed.
const NOTICED_SPEED: f32 = 0.15;
/// The radians by which the body must turn to have changed.
const NOTICED_TURN: f32 = 0.03;
/// Metres per second under which the body stays on the spot.
const STILL: f32 = 0.1;
/// Seconds in each of the two stages that smooth the tilt and the lean.
const TILT_TIME: f32 = 0.06;
const LEAN_TIME: f32 = 0.07;
/// The tangent of the most lean at a setting of 1.
const MAX_LEAN: f32 = 0.17;
/// The m/s² that give half of the most lean.
const HALF_LEAN: f32 = 8.0;
/// The share of a hill's slope that a climber leans by.
const CLIMB_LEAN: f32 = 0.35;
/// Metres each way over which the slope of a flight of stairs is measured: three treads in all.
const FLIGHT: f32 = 0.48;
/// The tangent of 45°: the steepest tilt.
const MAX_TILT: f32 = 1.0;
/// Seconds that the pelvis takes to sink.
const SINK_TIME: f32 = 0.05;
/// Seconds that the pelvis takes to rise in a walk. Rising slowly keeps it from bobbing with every
/// stride on a hill.
const RISE_TIME: f32 = 0.12;

/// A vector that is smoothed twice, so that its speed never jumps either.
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

/// How the body moves over the ground in one tick.
#[derive(Clone, Copy)]
pub struct BodyMotion {
    /// The horizontal velocity, in m/s.
    pub velocity: Vec3A,
    /// The m/s by which the horizontal speed is less than the speed along the ground.
    pub slope_loss: f32,
    /// A horizontal axis of the model.
    pub side: Vec3A,
    /// How the ground has turned since the last tick.
    pub ground_turn: Quat,
    pub is_grounded: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Trunk {
    /// The body's `velocity` and `side` in the last tick.
    last: Option<(Vec3A, Vec3A)>,
    /// The recent averages of the same two.
    lately: (Vec3A, Vec3A),
    /// The recent average of the body's `slope_loss`.
    slope_loss: f32,
    /// Seconds since the last start, stop or turn.
    unchanged_for: f32,
    /// Seconds for which the body has neither moved nor turned.
    still_for: f32,
    /// The gradient that an animal tilts with.
    slope: Smoothed,
    acceleration: Smoothed,
    /// The gradient that a climber leans by.
    climb: Smoothed,
    /// The normal of the ground that the body as a whole is over, less the up axis.
    ground: Smoothed,
    /// Metres by which the pelvis is raised.
    pub height: f32,
}

saved_fields!(
    Trunk: last, lately, slope_loss, unchanged_for, still_for, slope, acceleration, climb, ground,
    height
);

impl Trunk {
    /// Tells what the body is doing, and its horizontal acceleration.
    pub fn watch(&mut self, motion: BodyMotion, unit: f32, dt: f32) -> (Activity, Vec3A) {
        let BodyMotion {
            velocity,
            side,
            ground_turn,
            is_grounded,
            ..
        } = motion;
        let Some((last_velocity, _)) = self.last.replace((velocity, side)) else {
            // A new character counts as having gone on like this for some time.
            self.lately = (velocity, side);
            self.unchanged_for = CHANGE_TIME;
            self.still_for = REST_TIME;
            let ground_turn = Quat::IDENTITY;
            return self.watch(
                BodyMotion {
                    ground_turn,
                    ..motion
                },
                unit,
                dt,
            );
        };
        let (usual_velocity, usual_side) = self.lately;
        let (usual_velocity, usual_side) = (ground_turn * usual_velocity, ground_turn * usual_side);
        let has_turned = side.distance(usual_side) > NOTICED_TURN;
        // Going onto a slope or off it changes the horizontal speed, but not the gait.
        let from_slope = (motion.slope_loss - self.slope_loss).abs();
        // At speed, up to twice the difference goes unnoticed.
        let leniency = (1.0 + velocity.length() / unit).min(4.0).sqrt();
        let noticed = NOTICED_SPEED * unit.max(1.0) * leniency;
        let has_changed = has_turned || velocity.distance(usual_velocity) - from_slope > noticed;

        let share = if has_changed {
            1.0
        } else {
            ease(dt, CHANGE_TIME)
        };
        self.lately = (
            usual_velocity.lerp(velocity, share),
            usual_side.lerp(side, share),
        );
        self.slope_loss += (motion.slope_loss - self.slope_loss) * share;
        self.unchanged_for = if has_changed {
            0.0
        } else {
            self.unchanged_for + dt
        };
        let is_on_the_spot = velocity.length() < STILL * unit;
        let is_still = is_on_the_spot && !has_turned && is_grounded;
        self.still_for = if is_still { self.still_for + dt } else { 0.0 };

        let activity = Activity {
            is_grounded,
            velocity,
            is_changing: self.unchanged_for < CHANGE_TIME,
            is_on_the_spot,
            is_at_rest: self.still_for >= REST_TIME,
            has_long_rested: self.still_for >= LONG_REST,
        };
        (activity, (velocity - ground_turn * last_velocity) / dt)
    }

    /// The normal of the ground as a whole. On stairs it is the flight's, along the body's way.
    pub fn ground_normal(
        &mut self,
        probe: &GroundProbe,
        body: &Activity,
        stair_unit: f32,
        dt: f32,
    ) -> Vec3A {
        let up = probe.up;
        let mut normal = probe.base.normal;
        if probe.is_on_steps && body.is_grounded && !body.is_on_the_spot {
            let way = body.velocity.normalize_or_zero();
            let gradient = probe.gradient_along(probe.base.point, way * FLIGHT * stair_unit);
            normal = probe.with_gradient(normal, way, gradient);
        }
        (up + self.ground.follow(normal - up, ease(dt, TILT_TIME))).normalize_or(up)
    }

    /// The gradient that the body tilts with. A person stays upright.
    pub fn tilt_gradient(
        &mut self,
        rig: &LegRig,
        pose: &LegPose,
        probe: &GroundProbe,
        is_grounded: bool,
        dt: f32,
    ) -> Vec3A {
        let model = &pose.matrices[rig.model];
        let wanted = match rig.stance {
            _ if !is_grounded => Vec3A::ZERO,
            Some(stance) => {
                let centre = model.transform_point3a(stance.centre);
                let reaches = stance.reaches.into_iter().flatten();
                reaches
                    .map(|reach| probe.horizontal(model.transform_vector3a(reach)))
                    .map(|reach| probe.gradient_along(centre, reach))
                    .sum()
            }
            None if rig.legs.is_empty() => probe.base_gradient(),
            None => Vec3A::ZERO,
        };
        let wanted = wanted.clamp_length_max(MAX_TILT);
        probe.horizontal(self.slope.follow(wanted, ease(dt, TILT_TIME)))
    }

    /// The body's lean into an acceleration, at `amount` times the usual angle.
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

    /// How far the body leans for each metre of its height, on a climb of this gradient.
    pub fn climb_lean(&mut self, gradient: Vec3A, dt: f32) -> Vec3A {
        self.climb
            .follow(gradient * CLIMB_LEAN, ease(dt, LEAN_TIME))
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
