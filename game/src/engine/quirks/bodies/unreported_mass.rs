//! A body's `mass` comes on top of its colliders', and the engine does not report the sum.

use crate::{engine::SceneState, geometry::Piece};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Kilograms, with the colliders'.
pub fn mass_of(graph: &Graph, scene: &SceneState, body: Handle<Node>) -> f32 {
    let Ok(body) = graph.try_get_of_type::<RigidBody>(body) else {
        return 0.0;
    };
    let mass = |collider: &Collider| match Piece::of(collider.shape()) {
        Some(piece) => piece.volume() * density(collider),
        None => scene.baked.volume_of(graph, collider) * density(collider),
    };
    let colliders = body.children().iter();
    let colliders = colliders.filter_map(|c| graph.try_get_of_type::<Collider>(*c).ok());
    let added: f32 = colliders.filter(|c| c.is_enabled()).map(mass).sum();
    body.mass() + added
}

/// Kilograms per cubic metre.
pub fn density(collider: &Collider) -> f32 {
    collider.density().unwrap_or(1.0)
}
