//! Exact distances to one convex piece of a collider, in the collider's space.

use super::{Capsule, Hull};
use crate::geometry::{direction, Vec3, TINY};
use parry3d::{
    bounding_volume::Aabb,
    math::Pose,
    query::Ray,
    shape::{Ball, Cone, Cuboid, Cylinder, Segment, Shape},
};
use std::{f32::consts::PI, sync::Arc};

/// Halvings that place the nearest point on the capsule's axis to within 0.01 mm.
const BISECTIONS: usize = 18;
/// The sine of an angle that is only rounding.
const ROUNDING: f32 = 1.0e-6;
/// Newton's method needs about four rounds, and a few more for a glancing hit.
const MAX_ROUNDS: usize = 16;
/// Metres from the wanted distance at which a cast has arrived.
const ARRIVED: f32 = 2.0e-5;
/// The sine of the angle under which a motion counts as parallel to a surface.
const PARALLEL: f32 = 1.0e-3;
/// The cosine of 2°. A contact whose normal agrees this well with a face is on that face, to within
/// 0.2 mm.
const SAME_NORMAL: f32 = 0.9994;
/// Metres. A capsule with a smaller radius is an edge, as a wire is.
const SHARP: f32 = 0.013;
/// Metres by which a ray may miss a triangle and still hit, so that no ray slips between two
/// triangles.
const EDGE_SLACK: f32 = 5.0e-5;

#[derive(Clone, Debug)]
pub enum Piece {
    /// Half extents.
    Box(Vec3),
    /// Corners and unit normal.
    Triangle([Vec3; 3], Vec3),
    /// Any other primitive.
    Round(Round),
    /// One part of a polyhedron collider.
    Hull(Arc<Hull>),
}

/// The primitives other than a box and a triangle.
#[derive(Clone, Copy, Debug)]
pub enum Round {
    Ball(Ball),
    Cone(Cone),
    Cylinder(Cylinder),
    Capsule(parry3d::shape::Capsule),
    Segment(Segment),
}

impl Round {
    pub fn shape(&self) -> &dyn Shape {
        match self {
            Self::Ball(shape) => shape,
            Self::Cone(shape) => shape,
            Self::Cylinder(shape) => shape,
            Self::Capsule(shape) => shape,
            Self::Segment(shape) => shape,
        }
    }
}

/// A point on a surface, and the unit normal that leads from it towards the capsule.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Piece {
    pub fn triangle(corners: [Vec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let normal = (b - a).cross(&(c - a)).try_normalize(TINY * TINY)?;
        Some(Self::Triangle(corners, normal))
    }

    /// Asks a box or a round shape. Triangles and hulls are only ever surfaces.
    fn ask_solid<T: Default>(&self, ask: impl FnOnce(&dyn Shape) -> T) -> T {
        match self {
            Self::Box(half) => ask(&Cuboid::new((*half).into())),
            Self::Round(round) => ask(round.shape()),
            _ => T::default(),
        }
    }

    pub fn volume(&self) -> f32 {
        match self {
            // Asked of each character in every tick, and parry would work out the inertia too.
            Self::Round(Round::Capsule(capsule)) => {
                PI * capsule.radius.powi(2) * (capsule.height() + 4.0 / 3.0 * capsule.radius)
            }
            _ => self.ask_solid(|shape| shape.mass_properties(1.0).mass()),
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        match self {
            Self::Hull(hull) => hull.contains(point),
            _ => self.ask_solid(|shape| shape.contains_local_point(point.into())),
        }
    }

    /// For a piece with an inside, at `pose`.
    pub fn bounds_at(&self, pose: &Pose) -> Option<Aabb> {
        self.ask_solid(|shape| Some(shape.compute_aabb(pose)))
    }

    pub fn half_extents(&self) -> Vec3 {
        self.ask_solid(|shape| shape.compute_local_aabb().half_extents().into())
    }

    /// The nearest point of the surface.
    pub fn project(&self, from: Vec3) -> Touch {
        let towards = |point: Vec3, otherwise: Vec3| Touch {
            point,
            normal: direction(from - point).unwrap_or(otherwise),
        };
        match *self {
            Self::Box(half) => {
                let axis = (from.abs() - half).imax();
                let mut face = Vec3::zeros();
                face[axis] = from[axis].signum();
                let mut point = from.sup(&-half).inf(&half);
                if point == from {
                    point[axis] = half[axis] * face[axis];
                    return Touch {
                        point,
                        normal: face,
                    };
                }
                towards(point, face)
            }
            Self::Triangle(corners, normal) => {
                let height = (from - corners[0]).dot(&normal);
                // The nearest point is on an edge that `from` is outside of, if there is one.
                let mut nearest = None::<Vec3>;
                for (a, b) in edges(corners) {
                    let edge = b - a;
                    let arm = from - a;
                    if edge.cross(&arm).dot(&normal) < 0.0 {
                        let point =
                            a + edge * (arm.dot(&edge) / edge.norm_squared()).clamp(0.0, 1.0);
                        let distance = |point: Vec3| (point - from).norm_squared();
                        nearest = nearest
                            .filter(|other| distance(*other) < distance(point))
                            .or(Some(point));
                    }
                }
                match nearest {
                    Some(point) => towards(point, normal),
                    None => Touch {
                        point: from - normal * height,
                        normal: normal * height.signum(),
                    },
                }
            }
            // Every other character is a capsule, and parry's projection is slow.
            Self::Round(Round::Capsule(capsule)) => {
                let (a, b) = (Vec3::from(capsule.segment.a), Vec3::from(capsule.segment.b));
                let on_axis = Capsule::new(b - a, 0.0).axis_near(a, from);
                let across = || direction((b - a).cross(&Vec3::ith((b - a).iamin(), 1.0)));
                let normal = direction(from - on_axis)
                    .or_else(across)
                    .unwrap_or_else(Vec3::y);
                let point = on_axis + normal * capsule.radius;
                Touch { point, normal }
            }
            Self::Round(round) => {
                let projection = round.shape().project_local_point(from.into(), false);
                let touch = towards(projection.point.into(), Vec3::y());
                let sign = if projection.is_inside { -1.0 } else { 1.0 };
                Touch {
                    normal: touch.normal * sign,
                    ..touch
                }
            }
            Self::Hull(ref hull) => hull.project(from),
        }
    }

    /// The gap between the piece and the capsule's surface, and the piece's nearest point to the
    /// capsule's axis.
    pub fn nearest(&self, capsule: Capsule, foot: Vec3) -> (f32, Touch) {
        if capsule.is_row() {
            return self.nearest_to_row(capsule, foot);
        }
        // The distance to a convex piece has one minimum along the axis: where the normal stops
        // leaning one way. Where the distance is constant, as beside a wall, the lowest point is taken.
        let rounding = -ROUNDING * capsule.spine.norm();
        let at = |share: f32| self.project(foot + capsule.spine * share);
        let is_past = |touch: &Touch| touch.normal.dot(&capsule.spine) >= rounding;
        let mut touch = at(0.0);
        if !is_past(&touch) {
            // Beside a horizontal edge, such as a stair's, the nearest point is at the edge's height.
            touch = self.project(capsule.axis_near(foot, touch.point));
            let is_beside = touch.normal.dot(&capsule.spine).abs() <= -rounding;
            if !is_beside {
                touch = at(1.0);
            }
            if !is_beside && is_past(&touch) {
                touch = first_past(at, is_past, touch);
            }
        }
        let gap = capsule.gap(foot, touch.point, touch.normal);
        // Where the axis goes right through, the way out is the shorter of the two.
        let flipped = capsule.gap(foot, touch.point, -touch.normal);
        if matches!(self, Self::Triangle(..)) && flipped > gap {
            return (
                flipped,
                Touch {
                    normal: -touch.normal,
                    ..touch
                },
            );
        }
        (gap, touch)
    }

    /// The distance has a single minimum up the stack too, which is found by bisection in the same
    /// way.
    #[cold]
    fn nearest_to_row(&self, row: Capsule, foot: Vec3) -> (f32, Touch) {
        let at = |share: f32| self.nearest(row.lowest(), foot + row.stack * share);
        // An axis that is inside the piece is as near as can be.
        let is_past = |(gap, touch): &(f32, Touch)| {
            *gap <= -row.radius || touch.normal.dot(&row.stack) >= -ROUNDING * row.stack.norm()
        };
        let lowest = at(0.0);
        if is_past(&lowest) {
            return lowest;
        }
        let highest = at(1.0);
        if !is_past(&highest) {
            return highest;
        }
        first_past(at, is_past, highest)
    }

    /// As [`Self::cast`], if the capsule comes down on the inside of a triangle. That takes no search.
    #[inline]
    pub fn cast_at_face(
        &self,
        capsule: Capsule,
        foot: Vec3,
        heading: Vec3,
        margin: f32,
    ) -> Option<(f32, Touch)> {
        let Self::Triangle(corners, face) = *self else {
            return None;
        };
        let height = (foot - corners[0]).dot(&face);
        let normal = face * height.signum();
        let height = height.abs();
        let closing = -normal.dot(&heading);
        let leads_with_foot = capsule.spine.dot(&normal) >= 0.0 && !capsule.is_row();
        if closing < PARALLEL || !leads_with_foot {
            return None;
        }
        let distance = (height - capsule.radius - margin).max(0.0) / closing;
        let point = foot + heading * distance - normal * (height - distance * closing);
        covers(corners, face, point, 0.0).then_some((distance, Touch { point, normal }))
    }

    /// How far the capsule goes along `heading`, up to `length`, until it is `margin` away.
    pub fn cast(
        &self,
        capsule: Capsule,
        foot: Vec3,
        heading: Vec3,
        length: f32,
        margin: f32,
    ) -> Option<(f32, Touch)> {
        if self.is_beyond(capsule, foot, heading * length, margin) {
            return None;
        }
        if let Some(hit) = self.cast_at_face(capsule, foot, heading, margin) {
            return Some(hit).filter(|(distance, _)| *distance <= length);
        }
        let mut distance = 0.0;
        // The piece lies wholly behind the plane through its nearest point, so going as far as that
        // plane never overshoots.
        for round in 1..=MAX_ROUNDS {
            let (gap, touch) = self.nearest(capsule, foot + heading * distance);
            let closing = -touch.normal.dot(&heading);
            if closing < PARALLEL {
                return None;
            }
            distance += (gap - margin).max(0.0) / closing;
            if distance > length {
                return None;
            }
            if gap - margin < ARRIVED || round == MAX_ROUNDS {
                return Some((distance, touch));
            }
        }
        None
    }

    /// The normal of the face that `touch` is on, unless it is on an edge.
    pub fn face(&self, touch: &Touch) -> Option<Vec3> {
        let normal = match *self {
            Self::Box(_) => Vec3::ith(touch.normal.iamax(), 1.0),
            Self::Triangle(_, normal) => normal,
            Self::Hull(ref hull) => hull.face_most_like(touch.normal),
            Self::Round(Round::Capsule(capsule)) if capsule.radius > SHARP => {
                return Some(touch.normal)
            }
            Self::Round(_) => {
                // On an edge, a point that is moved sideways swings the normal round sharply.
                const OUT: f32 = 0.002;
                let side = direction(touch.normal.cross(&Vec3::y())).unwrap_or_else(Vec3::x);
                let across = side.cross(&touch.normal);
                let mut moved = [side, -side, across, -across].into_iter();
                let is_smooth = moved.all(|way| {
                    let from = touch.point + (touch.normal + way * 0.25) * OUT;
                    self.project(from).normal.dot(&touch.normal) > SAME_NORMAL
                });
                return is_smooth.then_some(touch.normal);
            }
        };
        let agreement = normal.dot(&touch.normal);
        (agreement.abs() > SAME_NORMAL).then(|| normal * agreement.signum())
    }

    /// The distance and the normal. The distance is zero from inside.
    pub fn ray(&self, from: Vec3, heading: Vec3, length: f32) -> Option<(f32, Vec3)> {
        let cast = |shape: &dyn Shape| {
            let ray = Ray::new(from.into(), heading.into());
            let hit = shape.cast_local_ray_and_get_normal(&ray, length, true)?;
            Some((hit.time_of_impact, hit.normal.into()))
        };
        match *self {
            Self::Box(_) | Self::Round(_)
                if self.is_beyond(Capsule::ball(0.0), from, heading * length, EDGE_SLACK) =>
            {
                None
            }
            Self::Box(half) => cast(&Cuboid::new(half.into())),
            Self::Round(round) => cast(round.shape()),
            Self::Hull(ref hull) => hull.ray(from, heading, length),
            Self::Triangle(corners, normal) => {
                let distance = (corners[0] - from).dot(&normal) / heading.dot(&normal);
                let is_hit = (0.0..=length).contains(&distance)
                    && covers(corners, normal, from + heading * distance, EDGE_SLACK);
                is_hit.then_some((distance, normal))
            }
        }
    }
}

pub(super) fn edges([a, b, c]: [Vec3; 3]) -> [(Vec3, Vec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Whether `point` is straight over or under the triangle, give or take `slack` metres.
#[inline]
fn covers(corners: [Vec3; 3], normal: Vec3, point: Vec3, slack: f32) -> bool {
    edges(corners)
        .iter()
        .all(|(a, b)| (b - a).cross(&(point - a)).dot(&normal) >= -slack * (b - a).amax())
}

/// Bisects the shares from 0 to 1 for the first value of `at` that `is_past`. `last` is the one at 1.
#[inline]
fn first_past<T>(at: impl Fn(f32) -> T, is_past: impl Fn(&T) -> bool, last: T) -> T {
    let (mut low, mut high, mut first) = (0.0, 1.0, last);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let found = at(middle);
        if is_past(&found) {
            high = middle;
            first = found;
        } else {
            low = middle;
        }
    }
    first
}
