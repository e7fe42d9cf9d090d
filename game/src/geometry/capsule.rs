//! A capsule as plain data.

use super::{horizontal, Vec3, TINY};
use fyrox::core::visitor::prelude::*;
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

/// A capsule's shape. Its place is given apart, as its "foot": the centre of its lower ball.
///
/// An animal is taller than it is wide, so it is a row of lying capsules, one over the other. The
/// shape is then all that the lowest would pass through on its way up to the highest, which is
/// convex and has no grooves to catch on things.
///
/// ```text
///      (o-----------o)
///       ^
///       | stack
///      (o---------->o)
///     foot   spine
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Capsule {
    /// From the foot to the centre of the upper ball.
    pub spine: Vec3,
    pub radius: f32,
    /// From the lowest capsule of a row to the highest. Zero for a single capsule.
    pub stack: Vec3,
}

impl Capsule {
    pub fn new(spine: Vec3, radius: f32) -> Self {
        let stack = Vec3::zeros();
        Self {
            spine,
            radius,
            stack,
        }
    }

    pub fn ball(radius: f32) -> Self {
        Self::new(Vec3::zeros(), radius)
    }

    pub fn upright(height: f32, radius: f32, up: Vec3) -> Self {
        Self::new(up * (height - 2.0 * radius).max(0.0), radius)
    }

    pub fn height(&self, up: Vec3) -> f32 {
        self.spine.dot(&up).abs() + self.stack.dot(&up).abs() + 2.0 * self.radius
    }

    #[inline]
    pub fn is_row(&self) -> bool {
        self.stack != Vec3::zeros()
    }

    /// The lowest capsule of a row, which has the same foot.
    pub fn lowest(self) -> Self {
        Self::new(self.spine, self.radius)
    }

    /// The feet of the capsules that stand for this shape in physics, measured from the shape's foot.
    pub fn row(self) -> impl ExactSizeIterator<Item = Vec3> {
        /// Enough for a body five times as tall as it is wide to have no gaps.
        const MOST: f32 = 6.0;
        /// Radii between neighbours. They overlap, so that nothing thin gets in between.
        const SPACING: f32 = 1.5;
        let gaps = (self.stack.norm() / (SPACING * self.radius))
            .ceil()
            .min(MOST - 1.0);
        (0..gaps as usize + 1).map(move |index| self.stack * index as f32 / gaps.max(1.0))
    }

    /// From the foot to the middle.
    pub fn middle(&self) -> Vec3 {
        (self.spine + self.stack) / 2.0
    }

    /// The point under its middle that is level with its bottom, if its foot is at `foot`.
    #[inline]
    pub fn feet(&self, foot: Vec3, up: Vec3) -> Vec3 {
        foot + super::horizontal(self.middle(), up) - up * self.radius
    }

    /// From the foot to the centre of the highest ball.
    pub fn head(&self) -> Vec3 {
        self.spine + self.stack
    }

    #[inline]
    pub fn turned(self, turn: impl Fn(Vec3) -> Vec3) -> Self {
        Self {
            spine: turn(self.spine),
            stack: if self.is_row() {
                turn(self.stack)
            } else {
                self.stack
            },
            ..self
        }
    }

    /// From tip to tip.
    pub fn length(&self) -> f32 {
        self.spine.norm() + 2.0 * self.radius
    }

    /// The same capsule in the same place, with the end that is lower along `up` as its foot.
    pub fn foot_down(mut self, mut foot: Vec3, up: Vec3) -> (Vec3, Self) {
        for side in [&mut self.spine, &mut self.stack] {
            if side.dot(&up) < 0.0 {
                foot += *side;
                *side = -*side;
            }
        }
        (foot, self)
    }

    /// True unless the capsule is upright.
    pub fn leans(&self, up: Vec3) -> bool {
        /// The horizontal distance between the ends, as a share of the length. Neither rounding nor
        /// the nudge that the engine needs for a half turn gives this much.
        const LEAN: f32 = 0.004;
        horizontal(self.spine, up).norm_squared() > (LEAN * self.length()).powi(2)
    }

    /// The part that can touch the ground: the lower ball, or all of a capsule that leans.
    pub fn sole(self, up: Vec3) -> Self {
        if self.leans(up) {
            self.lowest()
        } else {
            Self::ball(self.radius)
        }
    }

    /// A box round all that comes within `margin` of the capsule as it goes from `foot` by `motion`.
    #[inline]
    pub fn bounds(&self, foot: Vec3, motion: Vec3, margin: f32) -> Aabb {
        let sides = self.spine.abs() + self.stack.abs() + motion.abs();
        let half = (sides / 2.0).add_scalar(self.radius + margin);
        Aabb::from_half_extents((foot + self.middle() + motion / 2.0).into(), half.into())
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
        let nearest_corner = self.spine.dot(&normal).min(0.0) + self.stack.dot(&normal).min(0.0);
        (foot - point).dot(&normal) + nearest_corner - self.radius
    }
}
