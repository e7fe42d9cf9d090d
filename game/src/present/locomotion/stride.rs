//! Stride warping: each foot goes further ahead and behind than in its clip, or less far.

use super::{Legs, LocomotionInput};
use crate::{
    fit::{Leg, LegPose},
    geometry::{ease, saved_fields, Spring},
};
use parry3d::glamx::{Quat, Vec3A};

/// The stiffness in 1/s with which the stride follows the speed.
const STIFFNESS: f32 = 24.0;
/// Seconds that its direction takes to follow a strafe's.
const TURN_TIME: f32 = 0.07;
/// The share of a foot's lift that goes with its stride. Short steps are low steps.
const LIFT_SHARE: f32 = 0.7;
/// The share of the way to straight that a leg goes before the hips sink.
const EXTENSION: f32 = 0.5;
/// The sine of the widest angle from upright at which a leg pulls the hips down.
const SPLAY: f32 = 0.75;

#[derive(Clone, Debug, Default)]
pub struct StrideWarp {
    /// In X, the share by which the stride is longer than the clip's.
    extra: Spring,
    /// The direction that is stretched. It is shorter than 1 while it changes.
    way: Vec3A,
}

saved_fields!(StrideWarp: extra, way);

impl StrideWarp {
    pub fn update(&mut self, scale: f32, input: &LocomotionInput) {
        self.extra
            .follow(Vec3A::X * (scale - 1.0), STIFFNESS, input.dt);
        let turned = Quat::from_axis_angle(input.up.into(), input.steered) * self.way;
        self.way = turned.lerp(input.way, ease(input.dt, TURN_TIME));
    }

    pub fn scale(&self) -> f32 {
        1.0 + self.extra.offset.x
    }

    /// The toe stays still on the ground for a whole stance, so scaling its way keeps the foot from sliding.
    pub fn stretch(&self, foot: &mut Footing, weight: f32) {
        let extra = self.extra.offset.x * weight;
        foot.place += self.way * self.way.dot(foot.toe_from_rest) * extra;
        foot.lift += foot.lift.max(0.0) * LIFT_SHARE * extra.min(0.0);
    }
}

/// One foot, as it is being moved from its pose.
#[derive(Clone, Copy)]
pub struct Footing {
    /// The ankle's horizontal place.
    pub place: Vec3A,
    /// Metres from the floor up to the sole.
    pub lift: f32,
    pub turn: Quat,
    /// Radians of that turn about the up axis that the body does not share.
    pub yaw: f32,
    /// The turn from the pose that lays the sole flat.
    flat: Quat,
    toe_from_rest: Vec3A,
}

impl Footing {
    pub fn read(legs: &Legs, side: usize, pose: &LegPose, up: Vec3A) -> Self {
        let (leg, rest) = (&legs.rig.legs[side], &legs.rests[side]);
        let model = &pose.matrices[legs.rig.model];
        let ankle = leg.ankle(pose);
        let toe = leg.sole(pose).nth(rest.toe).unwrap_or(ankle);
        Self {
            place: ankle.reject_from_normalized(up),
            lift: lowest(leg, pose, up) - pose.floor.dot(up),
            turn: Quat::IDENTITY,
            yaw: 0.0,
            flat: legs.flattening(side, pose),
            toe_from_rest: toe - model.transform_point3a(rest.toe_place),
        }
    }

    /// Goes this share of the way to standing flat on the floor.
    pub fn set_down(&mut self, share: f32) {
        self.turn = self.turn.lerp(self.flat, share);
        self.lift *= 1.0 - share;
    }

    pub fn twist(&mut self, up: Vec3A, angle: f32) {
        self.turn = Quat::from_axis_angle(up.into(), angle) * self.turn;
        self.yaw += angle;
    }

    pub fn turn_about_body(&mut self, turn: Quat) {
        self.place = turn * self.place;
        self.turn = turn * self.turn;
        self.flat = turn * self.flat;
    }

    /// Where the ankle is when the sole, as it is turned, has its lift.
    pub fn ankle(&self, legs: &Legs, side: usize, pose: &LegPose, up: Vec3A) -> Vec3A {
        let (leg, own_up) = (&legs.rig.legs[side], self.turn.inverse() * up);
        let over_sole = leg.ankle(pose).dot(own_up) - lowest(leg, pose, own_up);
        self.place + up * (pose.floor.dot(up) + self.lift + over_sole)
    }
}

fn lowest(leg: &Leg, pose: &LegPose, up: Vec3A) -> f32 {
    let underside = leg.sole(pose).take(leg.underside);
    underside
        .map(|point| point.dot(up))
        .fold(f32::MAX, f32::min)
}

/// Metres that the hip must sink by for the leg to reach `ankle` with a soft knee.
pub fn shortfall(leg: &Leg, pose: &LegPose, ankle: Vec3A, up: Vec3A) -> f32 {
    let chain = leg.chain(pose);
    let span = chain.span().length();
    let length = span + (chain.length() - span) * EXTENSION;
    let to_hip = chain.joints[0] - ankle;
    let widest = (SPLAY * length).max(chain.span().reject_from_normalized(up).length());
    let aside = to_hip.reject_from_normalized(up).length().min(widest);
    to_hip.dot(up) - (length * length - aside * aside).max(0.0).sqrt()
}
