//! Walking a straight line across the mesh, from triangle to triangle.

use super::{NavigationMesh, Side, Spot};
use crate::{geometry::Vec3, navigation::Axes};

/// Metres by which a line starts inside its triangle, and may end outside the mesh. So a line along
/// the border stays on the mesh.
const SLACK: f32 = 0.004;

/// Metres of height within which two triangles lie on each other.
const OVERLAP: f32 = 0.1;

/// An edge that is walked through, by the vertices on either hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    pub left: u32,
    pub right: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Trace {
    /// Where the line ends, or leaves the mesh.
    pub end: Spot,
    /// The share of the line that is on the mesh.
    pub share: f32,
    /// The edge at which it leaves the mesh.
    pub border: Option<Gate>,
}

impl NavigationMesh {
    /// Walks `from` a spot towards a point, whose height does not count.
    pub fn trace(&self, from: Spot, to: Vec3, axes: &Axes) -> Trace {
        self.trace_through(from, to, axes, |_| {})
    }

    /// As [`Self::trace`], and tells of each edge that is `passed`.
    pub fn trace_through(
        &self,
        from: Spot,
        to: Vec3,
        axes: &Axes,
        mut passed: impl FnMut(Gate),
    ) -> Trace {
        let [a, b, c] = self
            .corners(from.triangle)
            .map(|corner| corner - from.point);
        let inwards = ((a + b + c) / 3.0).cap_magnitude(SLACK / 2.0);
        let line = axes.flat(to - from.point - inwards);
        let length = line.norm();
        let heading = line / length.max(f32::MIN_POSITIVE);
        // Metres ahead on the line, and metres to its left.
        let seen = |vertex| {
            let offset = axes.flat(self.vertex(vertex) - from.point - inwards);
            (heading.dot(&offset), heading.perp(&offset))
        };

        let (mut triangle, mut entry) = (from.triangle, None);
        let (mut walked, mut border) = (0.0, None);
        // No line passes through a triangle twice.
        for _ in 0..self.triangles.len() {
            let mut exit: Option<(f32, Side, Gate)> = None;
            for side in (3 * triangle..3 * triangle + 3).filter(|side| Some(*side) != entry) {
                let [a, b] = self.ends(side);
                let ((a_ahead, a_left), (b_ahead, b_left)) = (seen(a), seen(b));
                if (a_left >= 0.0) != (b_left >= 0.0) {
                    let ahead = a_ahead + (b_ahead - a_ahead) * a_left / (a_left - b_left);
                    let (left, right) = if a_left >= 0.0 { (a, b) } else { (b, a) };
                    if exit.is_none_or(|(furthest, ..)| ahead > furthest) {
                        exit = Some((ahead, side, Gate { left, right }));
                    }
                }
            }
            let Some((ahead, side, gate)) = exit else {
                break;
            };
            walked = ahead.max(0.0);
            if walked >= length - SLACK {
                break;
            }
            entry = self.onward(side, gate, to, axes);
            let Some(next) = entry else {
                let beyond = from.point + (to - from.point) * ((walked + 2.0 * SLACK) / length);
                if let Some(other) = self.overlapping(triangle, beyond, axes) {
                    triangle = other;
                    continue;
                }
                border = Some(gate);
                break;
            };
            passed(gate);
            triangle = next / 3;
        }
        let share = match walked >= length - SLACK {
            true => 1.0,
            false => walked / length,
        };
        let point = self.nearest_on(triangle, from.point + (to - from.point) * share, axes);
        Trace {
            end: Spot { point, triangle },
            share,
            border,
        }
    }

    /// Whether a straight walk leads `from` one spot `to` another, and not to a floor over or under it.
    pub fn is_in_sight(&self, from: Spot, to: Vec3, axes: &Axes, height: f32) -> bool {
        let trace = self.trace(from, to, axes);
        trace.share == 1.0 && axes.height(trace.end.point - to).abs() <= height
    }

    /// Whether the triangle of `side` lies on the near side of a gate, so that entering it is to turn back.
    #[inline]
    pub fn folds_back(&self, side: Side, gate: Gate, axes: &Axes) -> bool {
        let (left, right) = (self.vertex(gate.left), self.vertex(gate.right));
        let behind = axes.side(right, left, self.vertex(self.opposite(side)));
        behind > 0.0 && behind * behind > SLACK * SLACK * (left - right).norm_squared()
    }

    /// The side through which a line goes on. Where the mesh forks, that is the branch that is
    /// nearer to the height of `to`.
    fn onward(&self, side: Side, gate: Gate, to: Vec3, axes: &Axes) -> Option<Side> {
        let off = |side: &Side| axes.height(self.nearest_on(side / 3, to, axes) - to).abs();
        let ahead = self
            .across(side)
            .filter(|next| !self.folds_back(*next, gate, axes));
        ahead.min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// The branches of a fork may lie on each other. This is a triangle that goes on at a point just
    /// `beyond` the border of another.
    fn overlapping(&self, triangle: u32, beyond: Vec3, axes: &Axes) -> Option<u32> {
        if !self.has_forks {
            return None;
        }
        let rim = self.nearest_on(triangle, beyond, axes);
        let spot = self.locate(beyond + axes.up * axes.height(rim - beyond), axes)?;
        let goes_on = spot.triangle != triangle
            && self.island_of(spot.triangle) == self.island_of(triangle)
            && axes.flat(spot.point - beyond).norm() < SLACK / 100.0
            && axes.height(spot.point - rim).abs() < OVERLAP;
        goes_on.then_some(spot.triangle)
    }

    /// Where a character is that was `before` at a spot a moment ago. `None` if it has not walked
    /// there on the mesh, to within `aside` metres and `height` metres.
    pub fn track(
        &self,
        before: Spot,
        feet: Vec3,
        axes: &Axes,
        aside: f32,
        height: f32,
    ) -> Option<Spot> {
        if before.triangle as usize >= self.triangles.len() {
            return None;
        }
        let mut spot = Spot {
            point: self.nearest_on(before.triangle, feet, axes),
            ..before
        };
        if axes.flat(spot.point - feet).norm_squared() > SLACK * SLACK {
            let point = self.nearest_on(before.triangle, before.point, axes);
            spot = self.trace(Spot { point, ..before }, feet, axes).end;
            spot.point = self.nearest_on(spot.triangle, feet, axes);
        }
        let offset = spot.point - feet;
        (axes.flat(offset).norm() <= aside && axes.height(offset).abs() <= height).then_some(spot)
    }
}
