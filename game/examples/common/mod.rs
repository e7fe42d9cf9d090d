//! Builds the examples' scenes.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        node::Node,
        pivot::PivotBuilder,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
    },
};
use surefoot::SlopeMovement;

pub const DT: f32 = 1.0 / 60.0;

/// A static box between two corners.
pub fn add_block(graph: &mut Graph, low: [f32; 3], high: [f32; 3]) {
    let half = (Vector3::from(high) - Vector3::from(low)) / 2.0;
    let shape = ColliderShape::cuboid(half.x, half.y, half.z);
    let collider = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(shape)
        .build(graph);
    let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider));
    let body = body.with_body_type(RigidBodyType::Static).build(graph);
    graph[body].set_position(Vector3::from(low) + half);
}

/// A character at the origin. Its first child stands in for a model.
pub fn add_character(graph: &mut Graph, movement: SlopeMovement) -> Handle<Node> {
    let model = PivotBuilder::new(BaseBuilder::new()).build(graph);
    let shape = ColliderShape::capsule(Vector3::y() * 0.3, Vector3::y() * 1.5, 0.3);
    let capsule = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(shape)
        .build(graph);
    let base = BaseBuilder::new()
        .with_child(model)
        .with_child(capsule)
        .with_script(movement);
    RigidBodyBuilder::new(base)
        .with_mass(70.0)
        .build(graph)
        .to_base()
}

pub fn movement(graph: &mut Graph, body: Handle<Node>) -> &mut SlopeMovement {
    graph[body].try_get_script_mut().expect("a character")
}
