//! A convex polyhedron, rebuilt from its support points.

mod wrap;

use super::{piece::edges, Piece, Touch};
use crate::geometry::{direction, Vec3};
use parry3d::bounding_volume::Aabb;
use wrap::wrap;

/// Metres. A corner that stands out from the others by less is left out.
const TOLERANCE: f32 = 2.0e-4;
/// Metres by which a point on a face may seem to be off it.
const ROUNDING: f32 = 1.0e-6;
/// A hull that is thinner than this share of its size is flat.
const FLAT: f32 = 0.01;
/// A round shape has no last corner, so the search must end somewhere.
const MAX_CORNERS: usize = 1024;

#[derive(Debug)]
pub struct Hull {
    /// Corners, and the unit normal that points outwards.
    faces: Vec<([Vec3; 3], Vec3)>,
    /// Whether the hull is so thin that the planes of its faces do not show where its edges are.
    is_flat: bool,
    pub bounds: Aabb,
}

impl Hull {
    /// Grows a hull from some of a shape's `corners`, until no face has anything beyond it.
    /// `support` gives the shape's furthest point in a direction.
    pub fn grow(
        mut corners: Vec<Vec3>,
        mut support: impl FnMut(Vec3) -> Option<Vec3>,
    ) -> Option<Self> {
        let mut tried = Vec::<Vec3>::new();
        loop {
            let hull = Self::around(&corners)?;
            let count = corners.len();
            for (point, outward) in hull.limits() {
                if tried.contains(&outward) {
                    continue;
                }
                tried.push(outward);
                let corner = support(outward)?;
                let is_new = (corner - point).dot(&outward) > TOLERANCE
                    && corners.iter().all(|c| (c - corner).norm() > TOLERANCE);
                corners.extend(is_new.then_some(corner));
            }
            if corners.len() == count || count > MAX_CORNERS {
                return Some(hull);
            }
        }
    }

    /// `None` if the first three corners are in line.
    pub fn around(corners: &[Vec3]) -> Option<Self> {
        let faces = wrap(corners)?;
        let bounds = Aabb::from_points(corners.iter().map(|corner| (*corner).into()));
        let thin = FLAT * bounds.extents().length();
        let is_near_all = |([on, ..], normal): &([Vec3; 3], Vec3)| {
            corners
                .iter()
                .all(|corner| (on - corner).dot(normal) < thin)
        };
        Some(Self {
            is_flat: faces.iter().any(is_near_all),
            faces,
            bounds,
        })
    }

    /// They wind anticlockwise seen from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.faces.iter().map(|(corners, _)| *corners)
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        !self.is_flat && self.highest_over(point).0 < 0.0
    }

    /// Cubic metres.
    pub fn volume(&self) -> f32 {
        let centre = Vec3::from(self.bounds.center());
        let faces = self.faces.iter();
        let corners = faces.map(|(corners, _)| corners.map(|corner| corner - centre));
        corners.map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum()
    }

    /// A point and a normal of each plane that bounds the hull. A flat hull is bounded at its edges
    /// too.
    fn limits(&self) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
        self.faces.iter().flat_map(move |&(corners, normal)| {
            let rim = edges(corners).into_iter().filter(|_| self.is_flat);
            rim.filter_map(move |(a, b)| Some((a, direction((b - a).cross(&normal))?)))
                .chain([(corners[0], normal)])
        })
    }

    /// The plane that `point` is furthest in front of: the distance and the normal.
    fn highest_over(&self, point: Vec3) -> (f32, Vec3) {
        let faces = self.faces.iter();
        let heights = faces.map(|(corners, normal)| ((point - corners[0]).dot(normal), *normal));
        heights.fold((f32::MIN, Vec3::y()), |a, b| if b.0 > a.0 { b } else { a })
    }

    /// The nearest point of the surface.
    pub(super) fn project(&self, from: Vec3) -> Touch {
        let (highest, normal) = self.highest_over(from);
        let on_plane = Touch {
            point: from - normal * highest,
            normal,
        };
        // Inside, or straight over a face.
        if !self.is_flat && (highest < 0.0 || self.highest_over(on_plane.point).0 < ROUNDING) {
            return on_plane;
        }
        let faces = self.faces.iter();
        let facing = faces.filter(|(corners, normal)| (from - corners[0]).dot(normal) >= -ROUNDING);
        let touches = facing.map(|&(corners, normal)| {
            let point = Piece::Triangle(corners, normal).project(from).point;
            let normal = direction(from - point).unwrap_or(normal);
            ((from - point).norm_squared(), Touch { point, normal })
        });
        let nearest = touches.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(on_plane, |(_, touch)| touch)
    }

    pub(super) fn face_most_like(&self, normal: Vec3) -> Vec3 {
        let normals = self.faces.iter().map(|(_, normal)| *normal);
        let likest = normals.max_by(|a, b| a.dot(&normal).total_cmp(&b.dot(&normal)));
        likest.unwrap_or(normal)
    }

    /// The distance and the normal. The distance is zero from inside.
    pub(super) fn ray(&self, from: Vec3, heading: Vec3, length: f32) -> Option<(f32, Vec3)> {
        if self.contains(from) {
            return Some((0.0, -heading));
        }
        let facing = self.faces.iter().filter(|(_, n)| n.dot(&heading) < 0.0);
        facing
            .filter_map(|&(corners, normal)| {
                Piece::Triangle(corners, normal).ray(from, heading, length)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

    fn furthest(points: &[Vec3], way: Vec3) -> Option<Vec3> {
        let points = points.iter().copied();
        points.max_by(|a, b| a.dot(&way).total_cmp(&b.dot(&way)))
    }

    /// A point is the nearest of a convex set if none of the set lies beyond the plane through it.
    #[test]
    fn a_hull_grown_from_three_corners_gives_the_nearest_point_of_solid_and_flat_clouds() {
        for seed in 0..200 {
            let random = &mut StdRng::seed_from_u64(seed);
            let mut point = |size: f32| Vec3::from_fn(|_, _| random.gen_range(-size..size));
            let squash = Vec3::new(1.0, (seed % 4) as f32, 1.0);
            let cloud: Vec<_> = (0..40).map(|_| point(1.0).component_mul(&squash)).collect();
            let hull = Hull::grow(cloud[..3].to_vec(), |way| furthest(&cloud, way)).unwrap();
            for _ in 0..50 {
                let from = point(3.0);
                let touch = hull.project(from);
                let beyond = furthest(&cloud, touch.normal).unwrap() - touch.point;
                assert!(beyond.dot(&touch.normal).abs() < 0.001, "seed {seed}");
                assert!((from - touch.point).cross(&touch.normal).norm() < 0.001);
                for way in (0..20).map(|_| point(1.0).normalize()) {
                    let outside = touch.point - furthest(&cloud, way).unwrap();
                    assert!(outside.dot(&way) < 0.001, "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_ray_meets_the_near_face_of_a_cube_and_is_stopped_at_once_inside_it() {
        let corners = |way: Vec3| Some(way.map(f32::signum));
        let start = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| axis * 2.0 - Vec3::repeat(1.0));
        let cube = Hull::grow(start.to_vec(), corners).unwrap();
        let down = |height: f32| cube.ray(Vec3::new(0.3, height, 0.2), -Vec3::y(), 5.0);
        assert_eq!(down(3.0), Some((2.0, Vec3::y())));
        assert_eq!(down(0.5).map(|(distance, _)| distance), Some(0.0));
        assert_eq!(down(-2.0), None);
    }
}
