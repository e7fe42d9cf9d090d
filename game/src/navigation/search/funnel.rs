//! The length of a string that is pulled tight through a row of gates.
//!
//! ```text
//!              left
//!           .-'  |          A point between `left` and `right` is in sight of the apex.
//!   apex <       | gate     The string to any other bends at one of those two.
//!           '-.  |
//!              right
//! ```

use crate::{geometry::Vec3, navigation::Axes};

#[derive(Clone, Copy, Debug)]
pub struct Funnel {
    /// The string's last bend.
    apex: Vec3,
    /// Metres of string up to the apex.
    length: f32,
    left: Vec3,
    right: Vec3,
}

impl Funnel {
    /// One that sees all round.
    pub fn at(apex: Vec3, length: f32) -> Self {
        Self {
            apex,
            length,
            left: apex,
            right: apex,
        }
    }

    pub fn lengthen(&mut self, metres: f32) {
        self.length += metres;
    }

    /// The funnel once the string has also gone between `left` and `right`.
    #[inline]
    pub fn through(mut self, left: Vec3, right: Vec3, axes: &Axes) -> Self {
        let bend = if axes.side(self.apex, self.left, right) > 0.0 {
            self.left
        } else if axes.side(self.apex, self.right, left) < 0.0 {
            self.right
        } else {
            if axes.side(self.apex, self.left, left) <= 0.0 {
                self.left = left;
            }
            if axes.side(self.apex, self.right, right) >= 0.0 {
                self.right = right;
            }
            return self;
        };
        Self {
            apex: bend,
            length: self.length + (bend - self.apex).norm(),
            left,
            right,
        }
    }

    /// The last bend on the way to `point`, and the metres up to that bend.
    #[inline]
    fn last_bend(&self, point: Vec3, axes: &Axes) -> (Vec3, f32) {
        let bend = if axes.side(self.apex, self.left, point) > 0.0 {
            self.left
        } else if axes.side(self.apex, self.right, point) < 0.0 {
            self.right
        } else {
            return (self.apex, self.length);
        };
        (bend, self.length + (bend - self.apex).norm())
    }

    /// For a point just past the last gate.
    pub fn length_to(&self, point: Vec3, axes: &Axes) -> f32 {
        let (bend, length) = self.last_bend(point, axes);
        length + (point - bend).norm()
    }

    /// The point of the last `gate` through which the way to `aim` is shortest, and the metres up
    /// to that point.
    #[inline]
    pub fn crossing(&self, gate: [Vec3; 2], aim: Vec3, axes: &Axes) -> (Vec3, f32) {
        let mut point = shortest_through(self.apex, aim, gate, axes);
        let (bend, length) = self.last_bend(point, axes);
        if bend != self.apex {
            point = shortest_through(bend, aim, gate, axes);
        }
        (point, length + (point - bend).norm())
    }
}

/// The point of a gate through which the way `from` one point `to` another is shortest.
#[inline]
fn shortest_through(from: Vec3, to: Vec3, [a, b]: [Vec3; 2], axes: &Axes) -> Vec3 {
    let (along, from, to) = (axes.flat(b - a), axes.flat(from - a), axes.flat(to - a));
    let (from_off, to_off) = (along.perp(&from).abs(), along.perp(&to).abs());
    let on_line = from + (to - from) * (from_off / (from_off + to_off).max(f32::MIN_POSITIVE));
    let share = on_line.dot(&along) / along.norm_squared().max(f32::MIN_POSITIVE);
    a + (b - a) * share.clamp(0.0, 1.0)
}
