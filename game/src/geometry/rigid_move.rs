//! How a rigid body gets from one pose to another.

use super::Vec3;
use fyrox::core::{
    algebra::{Isometry3, UnitQuaternion},
    visitor::prelude::*,
};

/// A turn about `pivot`, and a shift. Unlike an isometry, it is as precise far from the world's
/// origin as near it.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct RigidMove {
    pub shift: Vec3,
    pub turn: UnitQuaternion<f32>,
    pub pivot: Vec3,
}

impl RigidMove {
    pub fn between(from: &Isometry3<f32>, to: &Isometry3<f32>) -> Self {
        Self {
            shift: to.translation.vector - from.translation.vector,
            turn: if from.rotation == to.rotation {
                UnitQuaternion::identity()
            } else {
                to.rotation * from.rotation.inverse()
            },
            pivot: from.translation.vector,
        }
    }

    /// How far the move takes a point.
    pub fn of(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.shift + (self.turn * arm - arm)
    }

    /// The larger of the difference in shift, in metres, and the difference in turn, in radians.
    pub fn distance_to(&self, other: &Self) -> f32 {
        (self.shift - other.shift)
            .norm()
            .max(self.turn.angle_to(&other.turn))
    }
}
