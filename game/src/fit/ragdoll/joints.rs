//! Where a ragdoll's joints are, and how far each turns.

use super::{axes, Posture, Role, Segment};
use crate::geometry::{direction, horizontal, Vec3};
use fyrox::core::algebra::UnitQuaternion;
use std::ops::Range;

/// Degrees that a knee or an elbow bends by at most.
const FULL_BEND: f32 = 135.0;
/// The sine of 10°. A straighter knee or elbow does not show its axis.
const NEARLY_STRAIGHT: f32 = 0.17;

/// Radians from the joint's middle.
#[derive(Clone, Debug)]
pub enum Limits {
    /// About X alone.
    Hinge(Range<f32>),
    /// About X, Y and Z: a swing to the front, a twist, and a swing to the side.
    Ball([Range<f32>; 3]),
}

#[derive(Clone, Debug)]
pub struct JointPlan {
    pub place: Vec3,
    /// The axes that the limb would have in the middle of its range, which turn with its parent.
    pub middle: UnitQuaternion<f32>,
    /// The axes that it has now.
    pub now: UnitQuaternion<f32>,
    /// They take in the pose that it has now.
    pub limits: Limits,
    /// The torque that it holds, as a share of what the whole body's weight gives at the end of a lever
    /// as long as the body. With none, a body crumples like a rag and never stops rocking.
    pub friction: f32,
}

impl JointPlan {
    pub(super) fn between(parent: &Segment, limb: &Segment, posture: Posture) -> Self {
        let rest = &parent.skins[0];
        let (up, front, out) = (rest.along.normalize(), rest.front, limb.outward);
        let as_at_rest = limb.skins[0].along;
        // The way that the limb points in the middle of its range, and its degrees to each side.
        let (along, degrees, friction) = match limb.role {
            Role::Forearm => return Self::hinge(parent, limb, posture, 1.0, 0.0002),
            Role::Shin => return Self::hinge(parent, limb, posture, -1.0, 0.0012),
            Role::Pelvis | Role::Chest => (up + front * 0.2, [30.0, 25.0, 20.0], 0.005),
            Role::Head => (up, [35.0, 45.0, 25.0], 0.0008),
            Role::UpperArm => (out + front * 0.5 - up * 0.45, [70.0, 50.0, 70.0], 0.0004),
            Role::Thigh => (front * 0.8 + out * 0.25 - up, [55.0, 25.0, 25.0], 0.002),
            Role::Foot => (as_at_rest - front * 0.2, [30.0, 12.0, 12.0], 0.0004),
        };
        let middle = axes(posture.way(rest.bone, along), posture.way(rest.bone, front));
        let now = limb.axes(posture);
        // Physics measures each angle by one part of this quaternion.
        let turn = middle.inverse() * now;
        let angles = turn
            .imag()
            .map(|sine| 2.0 * (sine * turn.w.signum()).clamp(-1.0, 1.0).asin());
        let range = |axis: usize| {
            let most = f32::to_radians(degrees[axis]);
            angles[axis].min(-most)..angles[axis].max(most)
        };
        Self {
            place: posture.point(limb.bone(), limb.joint),
            middle,
            now,
            limits: Limits::Ball([0, 1, 2].map(range)),
            friction,
        }
    }

    /// `sign` is 1 for a joint that bends to the front, and -1 for one that bends to the back.
    fn hinge(parent: &Segment, limb: &Segment, posture: Posture, sign: f32, friction: f32) -> Self {
        let upper_axes = parent.axes(posture);
        let (upper, lower) = (upper_axes * Vec3::y(), limb.axes(posture) * Vec3::y());
        // Clips often bend an elbow about another axis than the rest pose suggests.
        let (usual, shown) = (upper_axes * Vec3::x(), upper.cross(&lower) * sign);
        let is_shown = shown.norm() > NEARLY_STRAIGHT && shown.dot(&usual) > 0.0;
        let axis = if is_shown { shown } else { usual };
        let axis = direction(horizontal(axis, lower)).unwrap_or(usual);

        let straight = horizontal(upper, axis);
        let half = FULL_BEND.to_radians() / 2.0;
        let middle =
            UnitQuaternion::new(axis * half * sign) * axes(straight, axis.cross(&straight));
        let now = axes(lower, axis.cross(&lower));
        let angle = (middle.inverse() * now).scaled_axis().x;
        Self {
            place: posture.point(limb.bone(), limb.joint),
            middle,
            now,
            limits: Limits::Hinge(angle.min(-half)..angle.max(half)),
            friction,
        }
    }
}
