//! What a person's legs and hips do beyond their clips: the stride is stretched to the speed, a stop
//! plants a foot, a turn starts in the head, a running jump leaps and a landing sinks.
//!
//! All of it comes after the capsule has measured the pose, so none of it changes the body's path.
//! Positions are in world axes from the body's origin.

mod brake;
mod gaits;
mod leap;
mod legs;
mod stride;

pub use gaits::{ClipSpeed, GaitSettings, Gaits, FASTEST_PLAYBACK};
pub use legs::Legs;

use super::{
    animation::{OverlayStack, Rank},
    pose::{LegTarget, LegWriter},
};
use crate::{
    fit::LegPose,
    geometry::{ease, saved_fields, smoothstep, visit_as_saved, Spring},
};
use brake::Brake;
use leap::Leap;
use parry3d::glamx::{Quat, Vec3A};
use stride::{Footing, StrideWarp};

/// The stiffness in 1/s with which the hips follow the model's turns. They are 2 / this seconds behind.
const TURN_STIFFNESS: f32 = 30.0;
/// Radians of lag in a curve that the body takes as one piece.
const GENTLE_TURN: f32 = 0.15;
/// The share of any further lag that the chest makes up.
const CHEST_LEAD: f32 = 0.6;
/// The stiffness in 1/s of the knees under a load.
const KNEE_STIFFNESS: f32 = 10.5;
/// The share of a landing's speed with which the hips go on down.
const LANDING_SINK: f32 = 0.7;
/// The share of a stop's speed with which they do.
const BRAKING_SINK: f32 = 0.3;
/// The most m/s of either, which takes a person's hips 12 cm down.
const FASTEST_SINK: f32 = 3.5;
/// Radians that the trunk leans into a start or a pivot, at most.
const MOST_BEND: f32 = 0.45;
/// The m/s that are yet to be gained at which it leans that far.
const FULL_EFFORT: f32 = 4.0;
/// The m/s² under which a character is not starting.
const LEAST_ACCELERATION: f32 = 3.0;
/// The stiffness in 1/s with which it follows.
const BEND_STIFFNESS: f32 = 14.0;
/// Seconds in which the hips sink for a long stride, and in which they rise again.
const SINK_TIME: f32 = 0.04;
const RISE_TIME: f32 = 0.35;
/// The share by which a stride must be stretched to count as long.
const STRETCHED: f32 = 0.01;
/// Seconds in which the gait hands the legs over to a jump or a landing.
const HAND_OVER_TIME: f32 = 0.15;
/// Metres by which a clip may have a sole under the floor.
const SUNK: f32 = 0.005;
/// An offset of under this many metres or radians is not worth a pose.
const UNSEEN: f32 = 1.0e-4;

/// What the character does in this tick.
#[derive(Clone, Copy, Default)]
pub struct LocomotionInput {
    pub up: Vec3A,
    /// Over the ground, and horizontal.
    pub velocity: Vec3A,
    pub wanted_velocity: Vec3A,
    /// In m/s, upwards.
    pub vertical_speed: f32,
    /// The m/s² at which the character slows down.
    pub braking: f32,
    pub front: Vec3A,
    /// The way that the gait's clips go: the model's front, or the way of a strafe.
    pub way: Vec3A,
    pub is_strafing: bool,
    /// Radians that the model has been steered by, other than to line it up for a move.
    pub steered: f32,
    pub is_grounded: bool,
    pub is_airborne: bool,
    /// False on ice and on a belt.
    pub has_firm_footing: bool,
    pub is_running: bool,
    pub has_jumped: bool,
    /// In m/s, on the tick of a landing.
    pub impact: Option<f32>,
    /// The height of the capsule's bottom, in the air.
    pub bottom: Option<f32>,
    /// The length of the character's legs over a person's.
    pub unit: f32,
    /// Its size over a person's, which is over 0.
    pub scale: f32,
    pub dt: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Locomotion {
    stride: StrideWarp,
    brake: Option<Brake>,
    /// Whether input asked for the way that the character was going, in the last tick.
    was_driving: bool,
    leap: Leap,
    /// The hips' turn from the model, as a rotation vector.
    lag: Spring,
    /// The hips' shift under a load.
    dip: Spring,
    /// Metres that the hips are lowered by for the legs to reach.
    sink: f32,
    bend: Spring,
    last_velocity: Vec3A,
    /// The share of the pose that no move or action makes.
    own_share: f32,
    /// How far a jump, a landing or a slide has taken over from the gait. Those cut in at once.
    reaction: f32,
    leap_weight: f32,
    /// Whether inertialization is under way, which may carry a foot through the floor or a knee backwards.
    is_coasting: bool,
}

saved_fields!(
    Locomotion: stride, brake, was_driving, leap, lag, dip, sink, bend, last_velocity, own_share, reaction, leap_weight, is_coasting
);
visit_as_saved!(Locomotion);

impl Locomotion {
    /// Call after the gaits have been played, and before the pose is drawn.
    pub fn update(
        &mut self,
        input: &LocomotionInput,
        settings: &GaitSettings,
        gaits: &mut Gaits,
        stack: &mut OverlayStack,
    ) {
        let (up, dt) = (input.up, input.dt);
        self.leap.update(input, settings, gaits, stack);
        self.is_coasting = stack.stages.inertia.is_active();
        let overlays = &stack.stages.overlays;
        self.own_share = 1.0 - overlays.cover(&[Rank::Move, Rank::WholeAction]);
        self.leap_weight = overlays.cover(&[Rank::Leap]);
        let reaction = overlays.cover(&[Rank::Reaction]) * (1.0 - self.leap_weight);
        self.reaction +=
            (reaction - self.reaction).clamp(-dt / HAND_OVER_TIME, dt / HAND_OVER_TIME);
        self.stride.update(
            self.leap.stride(input, settings).unwrap_or(gaits.stride),
            input,
        );

        let mut load = input.impact.map_or(0.0, |impact| impact * LANDING_SINK);
        let is_driving = brake::is_driving(input);
        let has_let_go = std::mem::replace(&mut self.was_driving, is_driving) && !is_driving;
        if has_let_go && gaits.is_playing() && self.gait_share() > 0.5 && self.brake.is_none() {
            self.brake = Brake::start(input, gaits, stack);
            if self.brake.is_some() {
                load += input.velocity.length() * BRAKING_SINK;
            }
        }

        self.dip.velocity -= up * load.min(FASTEST_SINK * input.unit);
        self.dip.settle(KNEE_STIFFNESS, dt);

        let hips_turn = self.follow_turn(input);
        self.brake.take_if(|brake| !brake.update(input, hips_turn));

        self.lean_into_start(input, gaits.is_playing());
    }

    /// Returns the radians that the hips turn by, as they follow the model on a spring.
    fn follow_turn(&mut self, input: &LocomotionInput) -> f32 {
        // An aim must not lag.
        let rate = if input.is_strafing {
            Vec3A::ZERO
        } else {
            input.up * input.steered / input.dt
        };
        let last_lag = self.lag.offset;
        // The spring keeps the hips' own velocity. Seen from a model that turns steadily, it settles
        // a fixed angle behind.
        self.lag.velocity -= rate;
        self.lag
            .follow(rate * -2.0 / TURN_STIFFNESS, TURN_STIFFNESS, input.dt);
        self.lag.velocity += rate;
        input.steered + (self.lag.offset - last_lag).dot(input.up)
    }

    /// Only speed that is being gained counts, or the trunk would lean into a wall that it runs along.
    fn lean_into_start(&mut self, input: &LocomotionInput, is_striding: bool) {
        let gained = input.velocity - std::mem::replace(&mut self.last_velocity, input.velocity);
        let to_gain = input.wanted_velocity - input.velocity;
        let is_gaining = gained.dot(to_gain.normalize_or_zero()) > LEAST_ACCELERATION * input.dt;
        let pushes_off = is_striding && input.is_grounded && input.has_firm_footing;
        let mut effort = Vec3A::ZERO;
        if pushes_off && is_gaining && to_gain.dot(input.wanted_velocity) > 0.0 {
            effort = (to_gain / FULL_EFFORT).clamp_length_max(1.0);
        }
        // A long trunk or a big head on short legs would dive.
        let most = MOST_BEND * (input.unit / input.scale).clamp(0.0, 1.0).powi(2);
        self.bend.follow(effort * most, BEND_STIFFNESS, input.dt);
    }

    fn gait_share(&self) -> f32 {
        self.own_share * (1.0 - smoothstep(self.reaction))
    }

    /// Radians about `up` by which the chest leads the hips.
    pub fn twist(&self, up: Vec3A) -> f32 {
        let lag = self.lag.offset.dot(up);
        (lag.clamp(-GENTLE_TURN, GENTLE_TURN) - lag) * CHEST_LEAD
    }

    /// The trunk's lean, as long as its angle in radians.
    pub fn bend(&self) -> Vec3A {
        self.bend.offset * self.own_share
    }

    /// The leg whose foot is on its way down to brake.
    pub fn braking_side(&self) -> Option<usize> {
        let landing = self.brake.filter(Brake::is_landing);
        landing.map(|brake| brake.side.min(1))
    }

    /// Whether [`Self::pose`] would change anything.
    pub fn has_work(&self) -> bool {
        let offsets = self.dip.offset.length() + self.sink;
        let change = offsets + (self.stride.scale() - 1.0).abs() + self.leap_weight;
        let has_own = change > UNSEEN || self.brake.is_some() || self.is_coasting;
        has_own && self.own_share > 0.0 || self.lag.offset.length() > UNSEEN
    }

    pub fn pose(&mut self, legs: &Legs, mut writer: LegWriter, input: &LocomotionInput) {
        let (pose, up) = (writer.pose, input.up);
        let lag = Quat::from_axis_angle(up.into(), self.lag.offset.dot(up));
        let floor = pose.floor.dot(up);
        let mut feet = [0, 1].map(|side| Footing::read(legs, side, pose, up));
        for (side, foot) in feet.iter_mut().enumerate() {
            if self.is_coasting && input.is_grounded {
                foot.lift += (-SUNK * input.unit - foot.lift).max(0.0) * self.own_share;
            }
            self.stride.stretch(foot, self.gait_share());
            foot.turn_about_body(lag);
            match &mut self.brake {
                Some(brake) if brake.side == side => brake.plant(foot, self.own_share, input),
                Some(brake) => brake.bring_down(foot, self.own_share),
                None => {}
            }
            // A leap's feet stay in the capsule, which has drawn up with the jump's own clip.
            let clearance = input.bottom.map_or(0.0, |bottom| bottom - floor);
            foot.lift += (clearance - foot.lift).max(0.0) * self.leap_weight;
        }
        let ankles = [0, 1].map(|side| feet[side].ankle(legs, side, pose, up));
        let dip = self.dip.offset.dot(up) * self.gait_share();
        self.follow_reach(
            legs,
            pose,
            &feet,
            ankles.map(|it| lag.inverse() * it - up * dip),
            input,
        );

        writer.carriage = (lag, up * (dip - self.sink * self.own_share));
        writer.carry_body();
        for ((leg, foot), ankle) in legs.rig.legs.iter().zip(feet).zip(ankles) {
            writer.bend(
                leg,
                LegTarget {
                    ankle,
                    turn: foot.turn,
                    yaw: foot.yaw,
                    mends_knee: self.is_coasting,
                    least_fold: 0.0,
                },
            );
        }
    }

    /// Lowers the hips as far as the feet that are down need. The `ankles` are as the pose sees them.
    fn follow_reach(
        &mut self,
        legs: &Legs,
        pose: &LegPose,
        feet: &[Footing; 2],
        ankles: [Vec3A; 2],
        input: &LocomotionInput,
    ) {
        let needs = [0, 1].map(|side| {
            stride::shortfall(&legs.rig.legs[side], pose, ankles[side], input.up)
                - feet[side].lift.max(0.0)
        });
        let wanted = if input.is_grounded {
            needs[0].max(needs[1]).max(0.0)
        } else {
            0.0
        };
        // Between two long strides the hips stay low, or they would bob.
        let is_stretched = self.stride.scale() > 1.0 + STRETCHED;
        let time = if wanted < self.sink && is_stretched {
            RISE_TIME
        } else {
            SINK_TIME
        };
        self.sink += (wanted - self.sink) * ease(input.dt, time);
    }
}
