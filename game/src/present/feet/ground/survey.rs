//! Tells the shape of the ground from its height at a few places.

use super::{extent, Edge, Facet, GroundProbe, Patch, BULGE, FLUSH};
use crate::geometry::{glam, plain};
use parry3d::glamx::Vec3A;

/// Metres round a foot in which a step is looked for.
const SURROUND: f32 = 0.03;

impl GroundProbe<'_> {
    /// The gradient of the base: the way uphill, as long as the rise over a metre.
    pub fn base_gradient(&self) -> Vec3A {
        self.horizontal(self.base.depth)
    }

    /// The ground's gradient along `reach`, between the places that far to each side of `centre`.
    pub fn gradient_along(&self, centre: Vec3A, reach: Vec3A) -> Vec3A {
        let rise = match [-reach, reach].map(|end| self.below(centre + end)) {
            [Some(back), Some(front)] => (front.point - back.point).dot(self.up) / 2.0,
            _ => self.base_gradient().dot(reach),
        };
        reach * rise / reach.length_squared().max(f32::MIN_POSITIVE)
    }

    /// The normal of a plane that has this gradient along the unit vector `way`, and across `way`
    /// slopes as the plane with `normal` does.
    pub fn with_gradient(&self, normal: Vec3A, way: Vec3A, gradient: Vec3A) -> Vec3A {
        let across = (self.horizontal(normal) / normal.dot(self.up)).reject_from_normalized(way);
        (self.up - gradient + across).normalize()
    }

    /// The ground under the box round `sole`. The box has the horizontal `side` for an axis, and is
    /// drawn out by `margin`.
    pub fn survey(&self, sole: &[Vec3A], side: Vec3A, margin: Vec3A) -> Option<Patch> {
        let flush = FLUSH * self.unit;
        let corners = self.corners(sole, side, margin);
        let (first, second) = (self.below(corners[0]), self.below(corners[1]));
        if let (Some(a), Some(b), true) = (first, second, self.is_smooth) {
            if a.clearance(b.point).abs().max(b.clearance(a.point).abs()) < flush {
                return Some(Patch::Flat(a));
            }
        }
        let found = [
            first,
            second,
            self.below(corners[2]),
            self.below(corners[3]),
        ];
        let height = |facet: &Facet| facet.point.dot(self.up);
        let facets = found.into_iter().flatten();
        let high = facets.max_by(|a, b| height(a).total_cmp(&height(b)))?;

        // The corner that is furthest off the highest corner's plane tells the second plane.
        let off_plane = |facet: Option<Facet>| {
            facet.map_or(f32::MAX, |facet| high.clearance(facet.point).abs())
        };
        let (low_corner, low) = corners
            .into_iter()
            .zip(found)
            .max_by(|(_, a), (_, b)| off_plane(*a).total_cmp(&off_plane(*b)))?;
        if off_plane(low) < flush {
            return Some(Patch::Flat(high));
        }
        if let Some(low) = low {
            let low_over_high = high.clearance(low.point);
            if low_over_high > 0.0 {
                return Some(Patch::Hollow([high, low]));
            }
            if low_over_high < 0.0 && low.clearance(high.point) < flush {
                return Some(Patch::Crest([high, low]));
            }
        }
        let Some(edge) = self.find_edge(&high, low_corner) else {
            return Some(Patch::Flat(high));
        };
        // A long foot may reach over more than one step.
        let next_tread = self
            .below(edge.point + edge.outward * 4.0 * flush)
            .filter(|next| high.clearance(next.point) < -flush);
        let low = next_tread.or(low);
        Some(Patch::Step { high, low, edge })
    }

    /// The first two corners are opposite each other, and so are the last two.
    fn corners(&self, sole: &[Vec3A], side: Vec3A, margin: Vec3A) -> [Vec3A; 4] {
        let front = side.cross(self.up);
        let surround = SURROUND * self.unit;
        let [[left, right], [back, ahead]] = [side, front].map(|axis| {
            let along = extent(sole, |point| point.dot(axis));
            let more = margin.dot(axis);
            [
                along.least + more.min(0.0) - surround,
                along.most + more.max(0.0) + surround,
            ]
        });
        [(left, back), (right, ahead), (left, ahead), (right, back)]
            .map(|(x, z)| side * x + front * z)
    }

    /// The edge of `high` that faces `low_corner`. The ray goes just under the top, where an open
    /// stair has a side too.
    fn find_edge(&self, high: &Facet, low_corner: Vec3A) -> Option<Edge> {
        let flush = FLUSH * self.unit;
        let from = low_corner - self.up * (high.clearance(low_corner) + flush / 2.0);
        let to = high.point - self.up * flush / 2.0;
        let (way, length) = (to - from).normalize_and_length();
        let riser = self
            .world
            .ray(plain(from), plain(way), length)
            .filter(|ray| ray.distance > 0.0)?;
        let outward = self.horizontal(glam(riser.normal)).try_normalize()?;
        Some(Edge {
            point: glam(riser.point) + outward * BULGE * self.unit,
            outward,
        })
    }
}
