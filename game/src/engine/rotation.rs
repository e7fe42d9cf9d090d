//! The engine finds a body's rotation from its matrix by an iteration that fails for a few angles,
//! 180° among them. Such a body ends up tens of degrees off in physics.

use crate::{
    engine::nodes,
    geometry::{turn_about, Vec3},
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
/// The sine of half the angle at which the engine's answer counts as wrong: about 0.05°.
const WRONG: f32 = 0.0005;

/// The engine's answer, if it is not `rotation`.
fn misread(basis: &Matrix3<f32>, rotation: &UnitQuaternion<f32>) -> Option<UnitQuaternion<f32>> {
    let volume = basis.determinant();
    if volume > 0.0 && rotation.imag() == Vec3::zeros() || !volume.is_normal() {
        return None;
    }
    let read = UnitQuaternion::from_matrix_eps(basis, f32::EPSILON, 16, UnitQuaternion::identity());
    ((read.inverse() * rotation).imag().norm() > WRONG).then_some(read)
}

/// `rotation`, turned a little further if the engine could get it wrong: about `up` if that will do.
pub fn readable(rotation: UnitQuaternion<f32>, up: Vec3) -> UnitQuaternion<f32> {
    let is_safe = |rotation: &UnitQuaternion<f32>| {
        // Rounding decides the closest cases, so its neighbours must be read rightly too.
        [0.0, -0.01 * NUDGE, 0.01 * NUDGE].iter().all(|off| {
            let near = turn_about(up, *off) * rotation;
            misread(near.to_rotation_matrix().matrix(), &near).is_none()
        })
    };
    // Upside down is a half turn at any heading, so there the nudge has to be a tilt.
    let axes = [up]
        .into_iter()
        .chain(rotation.axis().map(|axis| axis.into_inner()));
    let mut nudged = axes
        .flat_map(|axis| (0..8).map(move |step| turn_about(axis, NUDGE * step as f32) * rotation));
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
