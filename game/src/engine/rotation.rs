//! The engine finds a body's rotation from its matrix by an iteration that fails for a few angles,
//! 180° among them. Such a body ends up tens of degrees off in physics.

use crate::{
    engine::nodes,
    geometry::{angle_between, level, turn_about, Vec3},
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix3, Matrix4, UnitQuaternion},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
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

/// Whether `now` is no more than what the engine makes of `before` in a tick. Near a half turn that
/// is a little off each time, and would add up.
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
        let (middle, spread) = (next(error), doubt + ROUNDING);
        let [low, high] = [-spread, spread].map(|off| (next(error + off) - middle).abs());
        (error, doubt) = (middle, low.max(high));
        if doubt > UNKNOWN {
            return None;
        }
    }
    let error = error.sin().atan2(error.cos());
    (error.abs() + doubt < f64::from(WRONG / 2.0)).then_some((error, doubt))
}

/// `rotation`, turned a little further if the engine could get it wrong: about `up` if that will do.
pub fn readable(rotation: UnitQuaternion<f32>, up: Vec3) -> UnitQuaternion<f32> {
    // A misread heading does no harm to a capsule, so it is kept as near as can be to what is aimed.
    let is_heading = level(rotation.imag(), up).norm() < WRONG / 2.0;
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

/// The world pose that physics gives the body, whose world transform is `matrix`.
pub fn read_by_physics(graph: &Graph, body: Handle<Node>, matrix: &Matrix4<f32>) -> Isometry3<f32> {
    let mut pose = nodes::without_scale(matrix);
    if pose.rotation.imag() != Vec3::zeros() && super::is_dynamic(graph, body) {
        return pose;
    }
    let basis = matrix.fixed_view::<3, 3>(0, 0).into_owned();
    pose.rotation = misread(&basis, &pose.rotation).unwrap_or(pose.rotation);
    pose
}

/// How far off physics has a body that a nudge would put right, in radians, and the rotation in the
/// world that does.
pub fn misreading(graph: &Graph, body: Handle<Node>) -> Option<(f32, UnitQuaternion<f32>)> {
    let matrix = nodes::world_matrix(graph, body);
    let basis = matrix.fixed_view::<3, 3>(0, 0).into_owned();
    let rotation = nodes::without_scale(&matrix).rotation;
    let error = misread(&basis, &rotation)?.angle_to(&rotation);
    // About its own axis, which keeps a wall upright and a floor level.
    let axis = rotation.axis()?.into_inner();
    let mut turns = (1..8).map(|step| turn_about(axis, NUDGE * step as f32));
    let turn = turns.find(|turn| {
        let nudged = turn * rotation;
        readable(nudged, axis) == nudged
            && misread(&(turn.to_rotation_matrix() * basis), &nudged).is_none()
    })?;
    (basis.determinant() > 0.0).then_some((error, turn * rotation))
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
