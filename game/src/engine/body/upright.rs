//! Which way is up, for a scene and for a body that has not yet been simulated.

use crate::{
    engine::{find, nodes},
    geometry::{direction, finite_within, Capsule, Vec3},
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// The cosine of 0.1°.
const PARALLEL: f32 = 0.999_998;
/// The cosine of 45°. A body that leans further from the scene's up stands by another gravity.
const LEANING: f32 = 0.707;

/// Against the scene's gravity, or +Y where there is none.
pub fn up(graph: &Graph) -> Vec3 {
    direction(-finite_within(*graph.physics.gravity, f32::MAX)).unwrap_or_else(Vec3::y)
}

/// The direction from a character's feet to its head, in the body's space. It is +Y, unless the
/// capsule or the model has been set up along `up` under a tilted body.
pub fn head_axis(graph: &Graph, body: Handle<Node>, capsule: Handle<Node>, up: Vec3) -> Vec3 {
    let rotation = nodes::world_pose(graph, body).rotation;
    let up_dot = (rotation * Vec3::y()).dot(&up);
    let is_built_along_up = |(foot, shape): (Vec3, Capsule)| {
        let model_stands = |model| (nodes::world_pose(graph, model) * Vec3::y()).dot(&up) > LEANING;
        let is_over_origin = (foot + shape.spine / 2.0).dot(&up) > shape.radius / 2.0;
        direction(shape.spine).is_some_and(|spine| spine.dot(&up) > PARALLEL)
            && (up_dot > -LEANING
                || is_over_origin
                || find::model(graph, body).is_some_and(model_stands))
    };
    if up_dot < PARALLEL && Capsule::read(graph, capsule, up).is_some_and(is_built_along_up) {
        rotation.inverse() * up
    } else {
        Vec3::y()
    }
}

/// The up direction of a body that nothing turns to follow gravity. It is the scene's up if the body
/// stands about that way, or else the up from `before`, or else the body's own head axis.
pub fn standing_up(
    graph: &Graph,
    body: Handle<Node>,
    capsule: Handle<Node>,
    before: Option<Vec3>,
) -> Vec3 {
    let up = up(graph);
    if before == Some(up) {
        return up;
    }
    let head = nodes::world_pose(graph, body) * head_axis(graph, body, capsule, up);
    if head.dot(&up) > LEANING {
        up
    } else {
        before.unwrap_or(head)
    }
}
