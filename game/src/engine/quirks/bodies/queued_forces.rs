//! A force waits in a private queue until the next step, with its point in world space. If the body is
//! moved meanwhile, the force gains leverage from the old point. We add the opposite torque.

use crate::{geometry::Vec3, sim::Push};
use fyrox::{
    graph::SceneGraph,
    scene::{graph::Graph, rigidbody::RigidBody},
};

/// For a body that has been moved by `shift` since it was given the push.
pub fn shift_push(graph: &mut Graph, push: &Push, shift: Vec3) {
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(push.body.into()) {
        body.apply_torque(shift.cross(&push.force));
    }
}
