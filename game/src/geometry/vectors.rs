//! Vector helpers that take "up" as a value.

use fyrox::core::algebra::{Unit, UnitQuaternion, Vector3};
use parry3d::glamx::Vec3A;

pub type Vec3 = Vector3<f32>;

/// Lengths (m) and speeds (m/s) under this have no usable direction.
pub const TINY: f32 = 1.0e-6;

/// The same vector, for the code that poses bones, where four lanes at once count.
#[inline]
pub fn glam(vector: Vec3) -> Vec3A {
    Vec3A::from_array(vector.into())
}

/// The inverse of [`glam`].
#[inline]
pub fn plain(vector: Vec3A) -> Vec3 {
    vector.to_array().into()
}

/// `None` for a vector that is too short to have a direction.
pub fn direction(vector: Vec3) -> Option<Vec3> {
    vector.try_normalize(TINY)
}

/// The part of `vector` at right angles to the unit vector `up`.
pub fn horizontal(vector: Vec3, up: Vec3) -> Vec3 {
    vector - up * vector.dot(&up)
}

/// `vector` turned into the horizontal plane, at its own length.
pub fn horizontal_keeping_length(vector: Vec3, up: Vec3) -> Vec3 {
    direction(horizontal(vector, up)).map_or(Vec3::zeros(), |heading| heading * vector.norm())
}

/// How far a plane rises over the horizontal `offset`.
pub fn rise(offset: Vec3, normal: Vec3, up: Vec3) -> f32 {
    -offset.dot(&normal) / normal.dot(&up)
}

/// The horizontal `offset`, raised or lowered onto a plane.
pub fn onto_plane(offset: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    offset + up * rise(offset, normal, up)
}

/// Zero for a vector that is not finite, and at most `max_length` long otherwise.
#[inline]
pub fn finite_within(vector: Vec3, max_length: f32) -> Vec3 {
    if vector.norm_squared() < max_length * max_length {
        return vector;
    }
    if !vector.iter().all(|part| part.is_finite()) {
        return Vec3::zeros();
    }
    // In f64, where the length of any f32 vector is finite.
    let capped = vector.cast::<f64>().cap_magnitude(max_length.into());
    capped.cast()
}

pub fn approach(from: Vec3, to: Vec3, max_change: f32) -> Vec3 {
    let change = to - from;
    if change.norm() <= max_change {
        to
    } else {
        from + change.cap_magnitude(max_change)
    }
}

/// The share of a gap that exponential smoothing closes in `dt`, the same at any tick rate.
pub fn ease(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 {
        1.0 - (-dt / time_constant).exp()
    } else {
        1.0
    }
}

/// From 0 to 1, with no jolt at either end.
pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The angle in radians, from -π to π, that turns `from` towards `to` about `up`.
pub fn angle_about(from: Vec3, to: Vec3, up: Vec3) -> f32 {
    let (from, to) = (horizontal(from, up), horizontal(to, up));
    from.cross(&to).dot(&up).atan2(from.dot(&to))
}

pub fn turn_about(up: Vec3, angle: f32) -> UnitQuaternion<f32> {
    UnitQuaternion::from_axis_angle(&Unit::new_unchecked(up), angle)
}

/// Radians between two rotations. Unlike `angle_to`, it is precise for the smallest too.
pub fn angle_between(a: &UnitQuaternion<f32>, b: &UnitQuaternion<f32>) -> f32 {
    let turn = a.inverse() * b;
    2.0 * turn.imag().norm().atan2(turn.w.abs())
}

/// Metres by which physics may be off in moving a body that is at `position`: a last digit for each
/// of the solver's four moves.
pub fn rounding_at(position: Vec3) -> f32 {
    4.0 * f32::EPSILON * position.norm().max(1.0)
}

/// The least turn from one unit vector to another. Between opposites it is a half turn about `axis`.
pub fn shortest_turn(from: Vec3, to: Vec3, axis: Vec3) -> UnitQuaternion<f32> {
    /// The sine of 1°. Nearer than this to opposite, only rounding and nudges would choose the axis.
    const OPPOSITE: f32 = 0.0175;
    let across = from.cross(&to);
    let along = from.dot(&to);
    let is_opposite = along < 0.0 && across.norm() < OPPOSITE;
    match direction(if is_opposite {
        horizontal(axis, from)
    } else {
        across
    }) {
        Some(axis) if is_opposite => {
            let half = turn_about(axis, std::f32::consts::PI);
            shortest_turn(half * from, to, axis) * half
        }
        Some(axis) => turn_about(axis, across.norm().atan2(along)),
        None => UnitQuaternion::identity(),
    }
}

/// A plane that moves: a motion must go at least `advance` along its unit normal to stay clear.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec3,
    pub advance: f32,
}

/// The motion closest to `motion` that stays clear of up to eight planes. `None` if they close in
/// on each other, so that there is no way out or only a far one.
pub fn solve_planes(motion: Vec3, planes: &[Plane]) -> Option<Vec3> {
    /// Planes that are 160° or less apart are solved in this many rounds.
    const ROUNDS: usize = 128;
    /// The error allowed, as a share of the deepest that a plane cuts into the motion.
    const SLACK: f32 = 1.0e-3;
    let depth = |motion: Vec3, plane: &Plane| plane.advance - motion.dot(&plane.normal);
    let deepest = planes
        .iter()
        .map(|plane| depth(motion, plane))
        .fold(0.0, f32::max);
    // Each plane in turn pushes as far as it must, or takes back what it need not have.
    let mut solved = motion;
    let mut pushes = [0.0f32; 8];
    for _ in 0..ROUNDS {
        let mut change = 0.0f32;
        for (plane, push) in planes.iter().zip(&mut pushes) {
            let more = depth(solved, plane).max(-*push);
            solved += plane.normal * more;
            *push += more;
            change = change.max(more.abs());
        }
        if change <= SLACK * deepest + TINY {
            return Some(solved);
        }
    }
    None
}

/// The motion closest to `motion` that enters none of the planes with these unit normals.
pub fn clip(motion: Vec3, normals: &[Vec3]) -> Vec3 {
    /// Rounding allowed, as a share of the motion's length.
    const SLACK: f32 = 1.0e-4;
    let limit = -SLACK * motion.norm();
    let is_free = |candidate: &Vec3| normals.iter().all(|n| candidate.dot(n) >= limit);
    if is_free(&motion) {
        return motion;
    }
    let along_faces = normals
        .iter()
        .filter(|n| motion.dot(n) < 0.0)
        .map(|n| horizontal(motion, *n));
    let along_creases = normals.iter().enumerate().flat_map(|(i, a)| {
        let creases = normals[..i].iter().filter_map(|b| direction(a.cross(b)));
        creases.map(|crease| crease * motion.dot(&crease))
    });
    along_faces
        .chain(along_creases)
        .filter(is_free)
        .max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
        .unwrap_or_default()
}
