//! The engine finds a body's rotation from its matrix by an iteration that fails for a few angles,
//! 180° among them. Such a body ends up tens of degrees off in physics. We repeat the engine's
//! calculation, and turn the body a little further until the answer is right.

use crate::{
    engine::{is_dynamic, nodes, quirks::small_moves},
    geometry::{angle_between, horizontal, turn_about, Vec3},
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix3, Matrix4, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// Radians by which a rotation is moved off a bad angle: about 0.1°.
const NUDGE: f32 = 0.002;
/// The widest band of bad angles is left in fewer nudges than this.
const MAX_NUDGES: usize = 12;
/// Radians by which the engine's answer must be off to count as wrong: about 0.05°.
const WRONG: f32 = 0.001;

/// Rounds of the engine's iteration.
const ITERATIONS: usize = 16;

/// The engine's own calculation.
fn read(basis: &Matrix3<f32>) -> UnitQuaternion<f32> {
    UnitQuaternion::from_matrix_eps(basis, f32::EPSILON, ITERATIONS, UnitQuaternion::identity())
}

/// The engine's answer, if it is not `rotation`.
fn misread(basis: &Matrix3<f32>, rotation: &UnitQuaternion<f32>) -> Option<UnitQuaternion<f32>> {
    let volume = basis.determinant();
    if volume > 0.0 && rotation.imag() == Vec3::zeros() || !volume.is_normal() {
        return None;
    }
    Some(read(basis)).filter(|read| angle_between(read, rotation) > WRONG)
}

/// How far off a moving body is after one tick. Its rotation is read on the way into physics, and
/// again on the way back to its node.
fn round_trip_error(rotation: &UnitQuaternion<f32>) -> f32 {
    let in_physics = read(rotation.to_rotation_matrix().matrix());
    let on_node = read(in_physics.to_rotation_matrix().matrix());
    angle_between(&in_physics, rotation).max(angle_between(&on_node, rotation))
}

/// Whether `now` differs from `before` only by the engine's own error in a tick. Near a half turn
/// that error is small, but would add up.
pub fn has_drifted(before: &UnitQuaternion<f32>, now: &UnitQuaternion<f32>) -> bool {
    /// Rounding alone gives less than this.
    const NOTICEABLE: f32 = 2.0e-6;
    let drift = angle_between(before, now);
    (NOTICEABLE..WRONG).contains(&drift) && drift < 2.0 * round_trip_error(before)
}

/// By how many radians the engine will be off for a rotation by `angle`, give or take the `doubt`
/// that is returned with it. `None` if it may be wrong.
///
/// Its iteration depends on the angle alone. It stalls at an error of 180° and leaps wildly at 120°,
/// and where it comes near either, rounding decides the outcome. So trying it would prove nothing.
fn foresee_error(mut error: f64, mut doubt: f64) -> Option<(f64, f64)> {
    /// Radians that rounding may add in each round, and the doubt at which the outcome is unknown.
    const ROUNDING: f64 = 1.0e-6;
    const UNKNOWN: f64 = 0.02;
    let next = |error: f64| error - 2.0 * error.sin() / (1.0 + 2.0 * error.cos()).abs();
    for _ in 0..ITERATIONS {
        let middle = next(error);
        let spread = doubt + ROUNDING;
        let [low, high] = [-spread, spread].map(|off| (next(error + off) - middle).abs());
        error = middle;
        doubt = low.max(high);
        if doubt > UNKNOWN {
            return None;
        }
    }
    let error = error.sin().atan2(error.cos());
    (error.abs() + doubt < f64::from(WRONG / 2.0)).then_some((error, doubt))
}

/// `rotation`, turned a little further if the engine could misread it. The turn is about `up` where
/// that is enough.
pub fn readable(rotation: UnitQuaternion<f32>, up: Vec3) -> UnitQuaternion<f32> {
    // A misread heading does no harm to a capsule, so it is kept as near as can be to what is aimed.
    let is_heading = horizontal(rotation.imag(), up).norm() < WRONG / 2.0;
    let is_safe = |rotation: &UnitQuaternion<f32>| {
        if is_heading {
            let near = |off: f32| turn_about(up, off * NUDGE) * rotation;
            return rotation.imag() == Vec3::zeros()
                || [0.0, -0.01, 0.01]
                    .iter()
                    .all(|off| round_trip_error(&near(*off)) < WRONG);
        }
        let angle = f64::from(angle_between(&UnitQuaternion::identity(), rotation));
        let in_physics = foresee_error(angle, 0.0);
        in_physics
            .and_then(|(error, doubt)| foresee_error(angle - error, doubt))
            .is_some()
    };
    // Upside down is a half turn at any heading, so there the nudge has to be a tilt.
    let axes = [up]
        .into_iter()
        .chain(rotation.axis().map(|axis| axis.into_inner()));
    let angles =
        (0..MAX_NUDGES).flat_map(|count| [1.0, -1.0].map(|sign| sign * NUDGE * count as f32));
    let mut nudged = axes.flat_map(|axis| {
        angles
            .clone()
            .map(move |angle| turn_about(axis, angle) * rotation)
    });
    nudged.find(is_safe).unwrap_or(rotation)
}

/// The world pose that physics gives the body, whose world transform is `matrix`, once it is cured.
pub fn read_by_physics(graph: &Graph, body: Handle<Node>, matrix: &Matrix4<f32>) -> Isometry3<f32> {
    let mut pose = nodes::without_scale(matrix);
    if pose.rotation.imag() != Vec3::zeros() && is_dynamic(graph, body) {
        return pose;
    }
    let basis = basis_of(matrix);
    let rotation = pose.rotation;
    if let Some(wrong) = misread(&basis, &rotation) {
        if nudged(&basis, &rotation).is_none() {
            pose.rotation = wrong;
        }
    }
    pose
}

fn basis_of(matrix: &Matrix4<f32>) -> Matrix3<f32> {
    matrix.fixed_view::<3, 3>(0, 0).into_owned()
}

/// How far off physics has a body that [`cure`] would put right, in radians.
pub fn misreading(graph: &Graph, body: Handle<Node>) -> Option<f32> {
    let matrix = nodes::world_matrix(graph, body);
    let basis = basis_of(&matrix);
    let rotation = nodes::without_scale(&matrix).rotation;
    let error = misread(&basis, &rotation)?.angle_to(&rotation);
    nudged(&basis, &rotation).and(Some(error))
}

/// Turns a body a little further if the engine would misread it, now or after the `coming` turn that
/// its next step gives it, in radians about each world axis. False if it is left as it is.
pub fn cure(graph: &mut Graph, body: Handle<Node>, coming: Vec3) -> bool {
    let basis = basis_of(&as_multiplied(graph, body));
    let rotation = nodes::world_pose(graph, body).rotation;
    // The engine gives physics the rotation of such a body anew in each tick.
    if coming.norm() > WRONG && basis.determinant() > 0.0 {
        return cure_spinning(graph, body, &basis, &rotation, coming);
    }
    let Some(cured) = misread(&basis, &rotation).and_then(|_| nudged(&basis, &rotation)) else {
        return false;
    };
    let is_static = graph
        .try_get_of_type::<RigidBody>(body)
        .is_ok_and(|body| body.body_type() == RigidBodyType::Static);
    if !(is_static && turn_least(graph, body, &rotation)) {
        nodes::set_world_rotation(graph, body, cured);
    }
    // Physics may have it wrong already, and would not hear of a small turn.
    small_moves::resend(graph, body);
    true
}

/// Turns that grow from `least` radians to about 1.4°, to either side in turn.
fn growing_turns(least: f32) -> impl Iterator<Item = f32> {
    /// Each is this many times the one before.
    const GROWTH: f32 = -1.1;
    let angles = std::iter::successors(Some(least), |angle| Some(angle * GROWTH));
    angles.take_while(|angle| angle.abs() < NUDGE * MAX_NUDGES as f32)
}

/// A body that spins passes through the bad angles. It is turned on by as little as possible, since a
/// rider follows a tick late.
fn cure_spinning(
    graph: &mut Graph,
    body: Handle<Node>,
    basis: &Matrix3<f32>,
    rotation: &UnitQuaternion<f32>,
    coming: Vec3,
) -> bool {
    /// Radians: the first turn that is tried, and what rounding may add to where the step ends.
    const LEAST: f32 = 2.0e-4;
    const ROUNDING: [f32; 5] = [0.0, 4.0e-7, -4.0e-7, 2.0e-6, -2.0e-6];
    let (step, Some(axis)) = (UnitQuaternion::new(coming), rotation.axis()) else {
        return false;
    };
    let is_read_twice = |angle: &f32| {
        let turn = turn_about(*axis, *angle);
        let is_read_at = |off: &f32| {
            let turn = turn_about(*axis, *off) * turn;
            let in_physics = read(&(turn.to_rotation_matrix() * basis));
            let end = step * in_physics;
            angle_between(&in_physics, &(turn * rotation)) < WRONG
                && angle_between(&read(end.to_rotation_matrix().matrix()), &end) < WRONG
        };
        ROUNDING.iter().all(is_read_at)
    };
    let is_sure = |rotation: UnitQuaternion<f32>| {
        let angle = angle_between(&UnitQuaternion::identity(), &rotation);
        foresee_error(angle.into(), 0.0).is_some()
    };
    if is_sure(*rotation) && is_sure(step * rotation) || is_read_twice(&0.0) {
        return false;
    }
    let cure = growing_turns(LEAST).find(is_read_twice);
    if let Some(angle) = cure {
        nodes::set_world_rotation(graph, body, turn_about(*axis, angle) * rotation);
    }
    cure.is_some()
}

/// The node's world transform, multiplied in the engine's order and so with its rounding.
fn as_multiplied(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    graph
        .try_get_node(node)
        .map_or(Matrix4::identity(), |node| {
            as_multiplied(graph, node.parent()) * node.local_transform().matrix()
        })
}

/// A static body may be a whole level, whose far end a nudge would move by a metre. Its rotation is
/// read only once, so the least turn that is read rightly can be found by trying.
fn turn_least(graph: &mut Graph, body: Handle<Node>, rotation: &UnitQuaternion<f32>) -> bool {
    /// Radians: the first turn that is tried.
    const LEAST: f32 = 1.0e-5;
    let Some(axis) = rotation.axis() else {
        return false;
    };
    growing_turns(LEAST)
        .take_while(|angle| angle.abs() < NUDGE)
        .any(|angle| {
            let turned = turn_about(*axis, angle) * rotation;
            nodes::set_world_rotation(graph, body, turned);
            angle_between(&read(&basis_of(&as_multiplied(graph, body))), &turned) < angle.abs()
        })
}

/// `rotation`, turned about its own axis until the engine reads it rightly. That axis keeps a wall
/// upright and a floor horizontal. `None` for a mirrored body.
fn nudged(basis: &Matrix3<f32>, rotation: &UnitQuaternion<f32>) -> Option<UnitQuaternion<f32>> {
    let axis = rotation.axis().filter(|_| basis.determinant() > 0.0)?;
    let angles = (1..MAX_NUDGES).flat_map(|count| [1.0, -1.0].map(|sign| sign * count as f32));
    let mut turns = angles.map(|count| turn_about(*axis, NUDGE * count));
    let turn = turns.find(|turn| {
        let start = turn * rotation;
        readable(start, *axis) == start
            && misread(&(turn.to_rotation_matrix() * basis), &start).is_none()
    })?;
    Some(turn * rotation)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

    #[test]
    fn any_rotation_is_made_readable_by_about_a_degree_at_most() {
        let random = &mut StdRng::seed_from_u64(0);
        for index in 0..100_000 {
            let axis = Vec3::from_fn(|_, _| random.gen_range(-1.0..1.0)).normalize();
            let short_of_half = [0.0, 0.01, 1.6, 1.6][index % 4] * random.gen::<f32>();
            let wanted = turn_about(axis, std::f32::consts::PI - short_of_half);
            let given = readable(wanted, wanted * Vec3::y());
            assert!(angle_between(&given, &wanted) < 0.024, "{wanted:?}");
            assert!(round_trip_error(&given) < WRONG, "{wanted:?}");
        }
    }
}
