//! A pose as seen from above, and the most room that it has lately taken.

use super::bounds::{Flat, Heading};
use crate::{geometry::saved_fields, skeleton::support_points::Quad};
use parry3d::glamx::Vec4;
use std::f32::consts::FRAC_1_SQRT_2;

/// Seconds in each of the stretches that are remembered. Together they span a slow step.
const STRETCH: f32 = 0.3;
const STRETCHES: usize = 3;

/// An octagon: the least and the most of some points across, along, and on the two diagonals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outline {
    low: Vec4,
    high: Vec4,
}

saved_fields!(Outline: low, high);

fn on_each_axis(point: Flat) -> Vec4 {
    let [x, y] = point.into();
    Vec4::new(x, y, (x + y) * FRAC_1_SQRT_2, (x - y) * FRAC_1_SQRT_2)
}

/// The direction across the model that goes with the direction `along`.
pub fn across(along: Flat) -> Flat {
    Flat::new(along.y, -along.x)
}

impl Outline {
    /// The outlines of the quads up to each of the `ends`, which must rise. The points are measured
    /// across and along the unit vector `along`.
    pub fn up_to<const N: usize>(
        quads: &[Quad],
        ends: [usize; N],
        heading: Heading,
        along: Flat,
    ) -> [Self; N] {
        let [across, along] = [across(along), along].map(|way| heading.to_world(way));
        let (mut low, mut high) = ([Vec4::MAX; 4], [Vec4::MIN; 4]);
        let (mut outlines, mut start) = ([Self::default(); N], 0);
        // A plain loop, since a closure would keep the bounds in memory and not in registers.
        for (outline, end) in outlines.iter_mut().zip(ends) {
            for quad in &quads[std::mem::replace(&mut start, end)..end] {
                let (x, y) = (quad.along(across), quad.along(along));
                for (axis, values) in [x, y, x + y, x - y].into_iter().enumerate() {
                    (low[axis], high[axis]) = (low[axis].min(values), high[axis].max(values));
                }
            }
            let scale = Vec4::new(1.0, 1.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
            *outline = Self {
                low: Vec4::from(low.map(Vec4::min_element)) * scale,
                high: Vec4::from(high.map(Vec4::max_element)) * scale,
            };
        }
        outlines
    }

    pub fn circle(centre: Flat, radius: f32) -> Self {
        let centre = on_each_axis(centre);
        Self {
            low: centre - radius,
            high: centre + radius,
        }
    }

    pub fn centre(&self) -> Flat {
        let middle = (self.low + self.high) / 2.0;
        Flat::new(middle.x, middle.y)
    }

    /// Across and along.
    pub fn widths(&self) -> Flat {
        let widths = self.high - self.low;
        Flat::new(widths.x, widths.y)
    }

    pub fn narrowest(&self) -> f32 {
        (self.high - self.low).min_element()
    }

    /// How far the furthest side is from `centre`.
    pub fn radius(&self, centre: Flat) -> f32 {
        let centre = on_each_axis(centre);
        (self.high - centre).max(centre - self.low).max_element()
    }

    /// Grown to hold `other`, but by `most` metres at most on any side.
    fn with(self, other: &Self, most: f32) -> Self {
        Self {
            low: self.low.min(other.low.max(self.low - most)),
            high: self.high.max(other.high.min(self.high + most)),
        }
    }
}

/// Remembers the last few stretches of time. A capsule that holds all of a stride need not follow
/// each nod of the head, and so does not shake against a wall.
#[derive(Clone, Debug, Default)]
pub struct Envelope {
    /// The newest first.
    stretches: [Option<Outline>; STRETCHES],
    age: f32,
}

saved_fields!(Envelope: stretches, age);

impl Envelope {
    /// `now`, grown by up to `most` metres to hold the poses before it.
    pub fn hold(&mut self, now: Outline, most: f32, dt: f32) -> Outline {
        self.age += dt;
        while self.age >= STRETCH {
            self.age = (self.age - STRETCH).min(STRETCH * STRETCHES as f32);
            self.stretches.rotate_right(1);
            self.stretches[0] = None;
        }
        let newest = self.stretches[0].map_or(now, |newest| newest.with(&now, f32::MAX));
        self.stretches[0] = Some(newest);
        let all = self
            .stretches
            .iter()
            .flatten()
            .fold(now, |all, one| all.with(one, f32::MAX));
        now.with(&all, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nod_is_held_for_a_stride_and_then_forgotten() {
        let at = |along: f32| Outline::circle(Flat::new(0.0, along), 0.2);
        let mut envelope = Envelope::default();
        envelope.hold(at(0.05), 0.08, 0.1);
        let held = envelope.hold(at(0.0), 0.08, 0.5);
        assert!((held.widths() - Flat::new(0.4, 0.45)).norm() < 1.0e-6);
        assert_eq!(envelope.hold(at(0.0), 0.08, 0.5), at(0.0));
    }

    #[test]
    fn only_so_much_of_a_lunge_is_held() {
        let at = |along: f32| Outline::circle(Flat::new(0.0, along), 0.2);
        let mut envelope = Envelope::default();
        envelope.hold(at(1.0), 0.08, 0.1);
        let held = envelope.hold(at(0.0), 0.08, 0.1);
        assert!((held.radius(Flat::zeros()) - 0.28).abs() < 1.0e-6);
    }
}
