//! The outline of something that stands on the floor.

use crate::{
    geometry::Vec3,
    navigation::{axes::Flat, Axes},
};
use fyrox::core::visitor::prelude::*;

/// All that is within `radius` of four corners and what lies between them, when seen from above.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Obstacle {
    /// At the floor's height.
    pub middle: Vec3,
    /// From the middle to the middles of two sides. They are zero for a disc.
    pub spans: [Vec3; 2],
    pub radius: f32,
}

impl Obstacle {
    pub fn disc(middle: Vec3, radius: f32) -> Self {
        Self {
            middle,
            spans: Default::default(),
            radius,
        }
    }

    /// In their order round it. A disc has just one.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        let [a, b] = self.spans;
        let count = if a == b { 1 } else { 4 };
        let corners = [a + b, a - b, -a - b, b - a].map(|offset| self.middle + offset);
        corners.into_iter().take(count)
    }

    /// Metres from its rim to the nearest point of the segment from `start` to `end`.
    pub fn gap(&self, start: Vec3, end: Vec3, axes: &Axes) -> f32 {
        let line = axes.flat(end - start);
        let corners = self.corners().map(|corner| axes.flat(corner - start));
        let sides = corners.clone().zip(corners.cycle().skip(1));
        let gaps = sides.map(|(a, b)| {
            let crosses = line.perp(&a) * line.perp(&b) < 0.0
                && a.perp(&(b - a)) * (a - line).perp(&(b - a)) < 0.0;
            match crosses {
                true => 0.0,
                false => off_segment(a, line)
                    .min(off_segment(-a, b - a))
                    .min(off_segment(line - a, b - a)),
            }
        });
        gaps.fold(f32::MAX, f32::min) - self.radius
    }
}

/// The distance of a point from the segment between the origin and `end`.
fn off_segment(point: Flat, end: Flat) -> f32 {
    let share = point.dot(&end) / end.norm_squared().max(f32::MIN_POSITIVE);
    (point - end * share.clamp(0.0, 1.0)).norm()
}
