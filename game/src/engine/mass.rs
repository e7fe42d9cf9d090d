//! Keeps the body's mass from changing with the capsule's size.

use super::bodies;
use crate::{engine, geometry::Piece};
use fyrox::{
    core::{pool::Handle, reflect::Reflect, variable::VariableFlags},
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Kilograms per cubic metre: too little to matter, yet physics still gets the shape's inertia.
pub const WEIGHTLESS: f32 = 1.0e-6;

/// The engine never syncs a density that has been set, and so tries again in every tick. That costs
/// time, and keeps the body awake.
pub fn settle_density(collider: &mut Collider) {
    collider.field_mut("density", &mut |density| {
        let Some(density) = density else { return };
        density.as_inheritable_variable_mut(&mut |variable| {
            if let Some(variable) = variable {
                variable.set_flags(variable.flags() - VariableFlags::NEED_SYNC);
            }
        });
    });
}

/// Makes the capsule weightless. A mass that the user gave it by a density moves to the body.
pub fn make_weightless(graph: &mut Graph, body: Handle<Node>, capsule: Handle<Node>) -> Option<()> {
    let collider = graph.try_get_mut_of_type::<Collider>(capsule).ok()?;
    let density = collider.density();
    if density.is_some_and(|density| density <= WEIGHTLESS) {
        return None;
    }
    let mass = Piece::of(collider.shape())?.volume() * bodies::density(collider);
    collider.set_density(Some(WEIGHTLESS));
    settle_density(collider);
    let node = graph.try_get_mut_of_type::<RigidBody>(body).ok()?;
    if mass.is_finite() && (density.is_some() || node.mass() <= 0.0) {
        node.set_mass(node.mass() + mass);
    }
    engine::renew_collider(graph, capsule)
}
