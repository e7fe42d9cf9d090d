//! An active ragdoll makes its character's body kinematic. If the ragdoll is then disabled or removed,
//! the body stays kinematic. We make it dynamic again.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// A body that game code has given another type is left alone.
pub fn make_dynamic_again(graph: &mut Graph, body: Handle<Node>) {
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) {
        if body.body_type() == RigidBodyType::KinematicPositionBased {
            body.set_body_type(RigidBodyType::Dynamic);
        }
    }
}
