//! A capsule as plain data.

use super::{level, Vec3, TINY};
use serde::{Deserialize, Serialize};

/// A capsule's shape. Its place is given apart, as its "foot": the centre of its lower ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capsule {
    /// From the foot to the centre of the upper ball.
    pub spine: Vec3,
    pub radius: f32,
}

impl Capsule {
    pub fn ball(radius: f32) -> Self {
        let spine = Vec3::zeros();
        Self { spine, radius }
    }

    pub fn upright(height: f32, radius: f32, up: Vec3) -> Self {
        let spine = up * (height - 2.0 * radius).max(0.0);
        Self { spine, radius }
    }

    pub fn height(&self, up: Vec3) -> f32 {
        self.spine.dot(&up).abs() + 2.0 * self.radius
    }

    /// From tip to tip.
    pub fn length(&self) -> f32 {
        self.spine.norm() + 2.0 * self.radius
    }

    /// The same capsule in the same place, with the end that is lower along `up` as its foot.
    pub fn foot_down(self, foot: Vec3, up: Vec3) -> (Vec3, Self) {
        let spine = -self.spine;
        match spine.dot(&up) > 0.0 {
            true => (foot - spine, Self { spine, ..self }),
            false => (foot, self),
        }
    }

    /// True unless it is upright.
    pub fn leans(&self, up: Vec3) -> bool {
        /// The share of its length between the ends, horizontally. Neither rounding nor the nudge
        /// that the engine needs for a half turn gives this much.
        const LEAN: f32 = 0.004;
        level(self.spine, up).norm_squared() > (LEAN * self.length()).powi(2)
    }

    /// The part that can touch the ground: the lower ball, or all of a capsule that leans.
    pub fn sole(self, up: Vec3) -> Self {
        match self.leans(up) {
            true => self,
            false => Self::ball(self.radius),
        }
    }

    pub fn widened(self, by: f32) -> Self {
        let radius = self.radius + by;
        Self { radius, ..self }
    }

    /// The point on the capsule's axis that is closest to `point`.
    pub fn axis_near(&self, foot: Vec3, point: Vec3) -> Vec3 {
        let share = (point - foot).dot(&self.spine) / self.spine.norm_squared().max(TINY);
        foot + self.spine * share.clamp(0.0, 1.0)
    }

    /// The distance from the capsule to a plane: negative when it reaches through.
    pub fn gap(&self, foot: Vec3, point: Vec3, normal: Vec3) -> f32 {
        (foot - point).dot(&normal) + self.spine.dot(&normal).min(0.0) - self.radius
    }
}
