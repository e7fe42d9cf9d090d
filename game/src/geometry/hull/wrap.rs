//! The faces of the convex hull of some points, by exact arithmetic.
//!
//! A polyhedron's corners are mostly in a few planes, but for rounding. On such points parry's hull
//! now and then fails, or has a face that cuts through the solid.

use crate::geometry::Vec3;
use fyrox::core::algebra::Vector3;

/// Points are rounded to this many steps in a metre. Volumes then fit 128 bits up to 1,000 km.
const STEPS: f32 = (1 << 20) as f32;

type Point = Vector3<i128>;
type Face = [Point; 3];

fn normal([a, b, c]: &Face) -> Point {
    (b - a).cross(&(c - a))
}

/// Positive if `point` is in front of the face, and zero if it is in its plane.
fn side(face: &Face, point: &Point) -> i128 {
    normal(face).dot(&(point - face[0]))
}

/// Each face's corners and outward unit normal. `None` if the first three points are in line.
/// Points that are all in one plane get a thickness of one step.
pub fn wrap(points: &[Vec3]) -> Option<Vec<([Vec3; 3], Vec3)>> {
    let rounded = |point: &Vec3| point.map(|x| (x * STEPS).round() as i128);
    let points: Vec<_> = points.iter().map(rounded).collect();
    let [a, b, c] = *points.first_chunk()?;
    let beside = [Point::x(), Point::y(), Point::z()].map(|step| a + step);
    let mut candidates = points.iter().chain(&beside);
    let apex = candidates.find(|point| side(&[a, b, c], point) != 0)?;

    let mut faces = vec![[a, b, c], [c, b, a]];
    for point in [apex].into_iter().chain(&points) {
        // The faces that the point can see give way to a cone, from their outline to the point.
        let seen = faces.extract_if(.., |face| side(face, point) > 0);
        let edges: Vec<_> = seen
            .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
            .collect();
        let outline = edges.iter().filter(|[a, b]| !edges.contains(&[*b, *a]));
        faces.extend(outline.map(|[a, b]| [*a, *b, *point]));
    }
    let in_metres = |point: Point| point.map(|x| x as f32 / STEPS);
    let unit = |normal: Point| normal.map(|x| x as f64).normalize().cast();
    let faces = faces.iter();
    Some(
        faces
            .map(|face| (face.map(in_metres), unit(normal(face))))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::{
        algebra::UnitQuaternion,
        rand::{rngs::StdRng, Rng, SeedableRng},
    };

    #[test]
    fn the_faces_round_points_on_a_turned_grid_are_closed_and_have_no_point_outside() {
        for seed in 0..500 {
            let random = &mut StdRng::seed_from_u64(seed);
            let turn = UnitQuaternion::new(Vec3::from_fn(|_, _| random.gen_range(-2.0..2.0)));
            let others = (0..20).map(|_| Vec3::from_fn(|_, _| random.gen_range(0..3) as f32));
            let grid = [Vec3::zeros(), Vec3::x(), Vec3::y()]
                .into_iter()
                .chain(others);
            let points: Vec<_> = grid.map(|point| (turn * point).add_scalar(4.0)).collect();
            let mut opening = Vec3::zeros();
            for ([a, b, c], normal) in wrap(&points).unwrap() {
                let is_behind = |point: &Vec3| (point - a).dot(&normal) < 1.0e-5;
                assert!(points.iter().all(is_behind), "seed {seed}");
                opening += (b - a).cross(&(c - a));
            }
            assert!(opening.norm() < 1.0e-4, "seed {seed}");
        }
    }
}
