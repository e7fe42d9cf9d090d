//! A capsule, in the terms that a pose is fitted in.

use super::{level, Capsule, Vec3};
use serde::{Deserialize, Serialize};

/// Metres. A smaller change is not worth giving physics a new shape.
pub const NEGLIGIBLE: f32 = 0.0005;

/// Measured from the body's origin. With no `reach` it is upright; with a radius of half its height
/// it lies level; and between the two it leans.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub bottom: f32,
    pub top: f32,
    pub radius: f32,
    /// Horizontal.
    pub centre: Vec3,
    /// Horizontal: from the centre to the upper ball.
    pub reach: Vec3,
}

impl Fit {
    pub fn of(foot: Vec3, shape: Capsule, up: Vec3) -> Self {
        Self {
            bottom: foot.dot(&up) - shape.radius,
            top: (foot + shape.spine).dot(&up) + shape.radius,
            radius: shape.radius,
            centre: level(foot + shape.spine / 2.0, up),
            reach: level(shape.spine / 2.0, up),
        }
    }

    /// The foot and the shape.
    pub fn shape(&self, up: Vec3) -> (Vec3, Capsule) {
        let height = self.top - self.bottom;
        let radius = self.radius.min(height / 2.0);
        let foot = self.centre - self.reach + up * (self.bottom + radius);
        let mut shape = Capsule::upright(height, radius, up);
        shape.spine += 2.0 * self.reach;
        (foot, shape)
    }

    pub fn is_level(&self) -> bool {
        self.top - self.bottom - 2.0 * self.radius < NEGLIGIBLE
    }

    /// The same capsule, with the end that agrees with `other` as its upper one if it lies level.
    pub fn aligned_with(mut self, other: &Self) -> Self {
        if self.is_level() && self.reach.dot(&other.reach) < 0.0 {
            self.reach = -self.reach;
        }
        self
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let changes = [
            self.bottom - other.bottom,
            self.top - other.top,
            self.radius - other.radius,
            (self.centre - other.centre).norm(),
            (self.reach - other.reach).norm(),
        ];
        changes.iter().any(|change| change.abs() > NEGLIGIBLE)
    }
}
