//! From a humanoid and its pose to a ragdoll: its limbs' shapes and masses, and its joints' limits.
//!
//! `segments` divides the body once for each model. `shapes` and `joints` fit it to one pose, so a
//! ragdoll starts with every joint where the pose has it, and nothing snaps.
//!
//! A limb's *axes* are Y along it, away from its joint, and Z to its front.

mod hit;
mod joints;
mod segments;
mod shapes;
#[cfg(test)]
mod tests;

pub use hit::Hit;
pub use joints::{JointPlan, Limits};
pub use segments::{Role, Segment, Segments, Skin};
pub use shapes::Shape;

use crate::geometry::{direction, horizontal, Vec3};
use fyrox::core::algebra::{Matrix4, UnitQuaternion};

/// The least that a limb is taken to be across for its inertia, as a share of the body's height. The
/// solver does not converge on a limb that turns far more easily than its neighbour.
const LEAST_SPAN: f32 = 0.1;

/// A pose, as a matrix for each node of the tree. It takes a point that follows the node from its
/// place at rest to its place now.
#[derive(Clone, Copy)]
pub struct Posture<'a>(pub &'a [Matrix4<f32>]);

impl Posture<'_> {
    pub fn point(&self, node: usize, at_rest: Vec3) -> Vec3 {
        self.0[node].transform_point(&at_rest.into()).coords
    }

    /// A unit vector.
    pub fn way(&self, node: usize, at_rest: Vec3) -> Vec3 {
        direction(self.0[node].transform_vector(&at_rest).normalize()).unwrap_or_else(Vec3::y)
    }
}

/// The rotation that has Y `along`, and Z as near to `front` as can be.
fn axes(along: Vec3, front: Vec3) -> UnitQuaternion<f32> {
    let along = direction(along).unwrap_or_else(Vec3::y);
    let mut fronts = [front, Vec3::z(), Vec3::x()].into_iter();
    let front = fronts.find_map(|front| direction(horizontal(front, along)));
    UnitQuaternion::face_towards(&front.unwrap_or_else(Vec3::z), &along)
}

/// One rigid body of a ragdoll, in the posture's space.
#[derive(Clone, Debug)]
pub struct LimbPlan {
    pub centre: Vec3,
    /// In kilograms, and in kg·m² about any axis.
    pub mass: f32,
    pub inertia: f32,
    pub shapes: Vec<Shape>,
    /// To its parent. The pelvis has none.
    pub joint: Option<JointPlan>,
    /// The earlier limbs, besides its parent, that it starts inside of and so must not collide with.
    pub overlaps: Vec<usize>,
}

impl Segments {
    /// A limb for each segment. `height` is the body's in metres, and `mass` in kilograms.
    pub fn plan(&self, posture: Posture, height: f32, mass: f32) -> Vec<LimbPlan> {
        let total: f32 = self.list.iter().map(|it| it.role.mass_share()).sum();
        let mut limbs: Vec<LimbPlan> = Vec::new();
        for segment in &self.list {
            let fit = |skin| Shape::round(skin, segment.role, posture, height);
            let shapes: Vec<_> = segment.skins.iter().map(fit).collect();
            let span = shapes[0].half_size.max().max(LEAST_SPAN * height);
            let mass = mass * segment.role.mass_share() / total;
            let is_inside = |index: &usize| {
                let meets = |shape: &Shape| shapes.iter().any(|own| own.is_inside(shape, height));
                Some(*index) != segment.parent && limbs[*index].shapes.iter().any(meets)
            };
            limbs.push(LimbPlan {
                centre: shapes[0].pose.translation.vector,
                mass,
                // As a solid ball.
                inertia: 0.4 * mass * span * span,
                joint: segment
                    .parent
                    .map(|parent| JointPlan::between(&self.list[parent], segment, posture)),
                overlaps: (0..limbs.len()).filter(is_inside).collect(),
                shapes,
            });
        }
        limbs
    }
}
