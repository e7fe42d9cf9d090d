//! The level as seen from above.

use crate::geometry::{horizontal, Vec3};
use fyrox::core::algebra::Vector2;

/// A horizontal vector.
pub type Flat = Vector2<f32>;

/// Up, and two horizontal directions at right angles. The second is to the left of the first.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub up: Vec3,
    pub first: Vec3,
    pub second: Vec3,
}

impl Axes {
    /// `up` is a unit vector.
    pub fn new(up: Vec3) -> Self {
        let any = if up.x.abs() < 0.9 {
            Vec3::x()
        } else {
            Vec3::z()
        };
        let first = horizontal(any, up).normalize();
        Self {
            up,
            first,
            second: up.cross(&first),
        }
    }

    #[inline]
    pub fn flat(&self, vector: Vec3) -> Flat {
        Flat::new(vector.dot(&self.first), vector.dot(&self.second))
    }

    #[inline]
    pub fn height(&self, vector: Vec3) -> f32 {
        vector.dot(&self.up)
    }

    /// Positive if `point` is to the left of the line `from` one point `to` another. It is the
    /// distance from that line, times the line's length.
    #[inline]
    pub fn side(&self, from: Vec3, to: Vec3, point: Vec3) -> f32 {
        (to - from).cross(&(point - from)).dot(&self.up)
    }

    /// Whether two segments cross when seen from above, with less than `height` metres between them.
    pub fn cross(&self, [a, b]: [Vec3; 2], [c, d]: [Vec3; 2], height: f32) -> bool {
        let (at_a, at_b) = (self.side(c, d, a), self.side(c, d, b));
        let (at_c, at_d) = (self.side(a, b, c), self.side(a, b, d));
        if (at_a > 0.0) == (at_b > 0.0) || (at_c > 0.0) == (at_d > 0.0) {
            return false;
        }
        let between = a.lerp(&b, at_a / (at_a - at_b)) - c.lerp(&d, at_c / (at_c - at_d));
        self.height(between).abs() < height
    }
}
