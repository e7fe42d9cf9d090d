//! Fits a capsule or a box to a limb's skin.

use super::{segments::Skin, Posture, Role};
use crate::geometry::Vec3;
use fyrox::core::algebra::{Isometry3, UnitQuaternion};
use parry3d::{query, shape::SharedShape};
use std::f32::consts::FRAC_PI_2;

// These are shares of the body's height.
/// The least radius of a limb, and of the trunk and the head. A thinner shape slips through a mesh.
const THINNEST_LIMB: f32 = 0.022;
const THINNEST_TRUNK: f32 = 0.045;
/// How deep the joint of a finger or a toe is inside its shape. The solver lets shapes sink a little.
const COVER: f32 = 0.008;
/// The solver gently parts two shapes that start less deep than this in each other.
const SHALLOW: f32 = 0.01;

/// Skin that is over this many radii outside its capsule is flat or has corners, and gets a box.
const MOST_OVERHANG: f32 = 0.55;
/// The share of a box's sides that is kept. Flesh gives a little, and does not fill the corners.
const GIVE: f32 = 0.92;

/// A box, or the capsule along Y that fills a box whose X and Z sides are equal.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub pose: Isometry3<f32>,
    pub half_size: Vec3,
    pub is_box: bool,
}

impl Shape {
    pub(super) fn round(skin: &Skin, role: Role, posture: Posture, height: f32) -> Self {
        let axes = skin.axes(posture);
        let to_axes = axes.inverse().to_rotation_matrix();
        let placed = skin
            .marks
            .iter()
            .map(|(node, at)| posture.point(*node, *at));
        let points: Vec<_> = placed.map(|point| to_axes * point).collect();
        let first = points.first().copied().unwrap_or_default();
        let corners = |(low, high): (Vec3, Vec3), point| (low.inf(point), high.sup(point));
        let (low, high) = points.iter().fold((first, first), corners);
        let middle = (low + high) / 2.0;
        let thinnest = match role {
            Role::Pelvis | Role::Chest | Role::Head => THINNEST_TRUNK,
            _ => THINNEST_LIMB,
        };
        let half = ((high - low) / 2.0).map(|side| side.max(thinnest * height));
        let pose = Isometry3::from_parts((axes * middle).into(), axes);

        let longest = half.imax();
        let radius = (half.sum() - half[longest]) / 2.0;
        let overhang = |point: &Vec3| {
            let mut off = (point - middle).abs();
            off[longest] = (off[longest] - (half[longest] - radius)).max(0.0);
            off.norm() - radius
        };
        let digits = skin
            .digits
            .iter()
            .map(|(node, at)| to_axes * posture.point(*node, *at));
        let has_corners = points
            .iter()
            .any(|it| overhang(it) > MOST_OVERHANG * radius)
            || digits.clone().any(|it| overhang(&it) > -COVER * height);
        // A trunk's flat back keeps a body from rolling on like a log.
        if role.is_trunk() || has_corners {
            let covered = digits.map(|it| (it - middle).abs().add_scalar(COVER * height));
            return Self {
                pose,
                half_size: covered.fold(half * GIVE, |half, needed| half.sup(&needed)),
                is_box: true,
            };
        }
        let onto_longest = Vec3::y().cross(&Vec3::ith(longest, FRAC_PI_2));
        Self {
            pose: pose * UnitQuaternion::new(onto_longest),
            half_size: Vec3::new(radius, half[longest], radius),
            is_box: false,
        }
    }

    /// For a capsule, from its middle to the centre of a ball.
    pub fn half_spine(&self) -> f32 {
        self.half_size.y - self.half_size.x
    }

    pub(super) fn is_inside(&self, other: &Self, height: f32) -> bool {
        let apart = (self.pose.translation.vector - other.pose.translation.vector).norm();
        if apart > self.half_size.norm() + other.half_size.norm() {
            return false;
        }
        let solid = |shape: &Self| match shape.half_size {
            half if shape.is_box => SharedShape::cuboid(half.x, half.y, half.z),
            half => SharedShape::capsule_y(shape.half_spine(), half.x),
        };
        let [own, others] = [self.pose.into(), other.pose.into()];
        let contact = query::contact(&own, &*solid(self), &others, &*solid(other), 0.0);
        matches!(contact, Ok(Some(contact)) if contact.dist < -SHALLOW * height)
    }
}
