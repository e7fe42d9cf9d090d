//! Keeps the body's mass from changing with the capsule's size.

use crate::{
    engine::{
        self,
        quirks::{unreported_mass, unsynced_density::settle_density},
    },
    geometry::Piece,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Kilograms per cubic metre: too little to matter, yet physics still gets the shape's inertia.
pub const WEIGHTLESS: f32 = 1.0e-6;

/// Makes the capsule weightless. A mass that the user gave it by a density moves to the body.
pub fn make_weightless(graph: &mut Graph, body: Handle<Node>, capsule: Handle<Node>) {
    let Ok(collider) = graph.try_get_mut_of_type::<Collider>(capsule) else {
        return;
    };
    let density = collider.density();
    if density.is_some_and(|density| density <= WEIGHTLESS) {
        return;
    }
    let Some(piece) = Piece::of(collider.shape()) else {
        return;
    };
    let mass = piece.volume() * unreported_mass::density(collider);
    collider.set_density(Some(WEIGHTLESS));
    settle_density(collider);
    let Ok(node) = graph.try_get_mut_of_type::<RigidBody>(body) else {
        return;
    };
    if mass.is_finite() && (density.is_some() || node.mass() <= 0.0) {
        node.set_mass(node.mass() + mass);
    }
    engine::renew_collider(graph, capsule);
}
