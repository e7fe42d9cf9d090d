//! After each step the engine finds a body's rotation under its parent from a matrix, and now and then
//! gets it tens of degrees wrong: see `half_turns`. A tumbling body's next rotation cannot be foreseen,
//! so it cannot be steered round the bad angles. But a small turn is always read rightly. So we hang
//! each such body on a *mount* of its own, a pivot that is turned to where the body is.

use crate::engine::nodes;
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{base::BaseBuilder, graph::Graph, node::Node, pivot::PivotBuilder},
};

/// The cosine of half of 40°, which leaves as much again for the coming step.
const NEAR: f32 = 0.94;

pub fn new_mount() -> Node {
    PivotBuilder::new(BaseBuilder::new().with_name("Mount")).build_node()
}

/// The body's pose under its mount's parent.
pub fn pose(graph: &Graph, body: Handle<Node>) -> Isometry3<f32> {
    let body = &graph[body];
    **graph[body.parent()].local_transform().rotation() * nodes::local_pose(body)
}

/// Gives the body this pose under its mount's parent, if it `has_changed`, and turns the mount if the
/// body has turned far from it.
pub fn keep_up(graph: &mut Graph, body: Handle<Node>, pose: &Isometry3<f32>, has_changed: bool) {
    let mount = graph[body].parent();
    let mut turn = **graph[mount].local_transform().rotation();
    if turn.dot(&pose.rotation).abs() < NEAR {
        turn = pose.rotation;
        turn.renormalize();
        graph[mount].set_rotation(turn);
    } else if !has_changed {
        return;
    }
    let local = turn.inverse() * pose;
    graph[body].set_position(local.translation.vector);
    graph[body].set_rotation(local.rotation);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{angle_between, turn_about, Vec3};
    use fyrox::{graph::SceneGraph, scene::rigidbody::RigidBodyBuilder};
    use std::f32::consts::PI;

    #[test]
    fn a_body_that_a_step_takes_to_a_half_turn_is_read_rightly_only_on_a_mount() {
        let worst_error = |has_mount: bool| {
            let errors = (-20..=20).map(|offset| {
                let graph = &mut Graph::new();
                let (start, turn) = (PI - 0.1, 0.1 + offset as f32 * 1.0e-6);
                let mount = graph.add_node(new_mount());
                let body = RigidBodyBuilder::new(BaseBuilder::new()).with_ang_vel(Vec3::y() * turn);
                let body = graph.add_node(body.with_gravity_scale(0.0).build_node());
                graph.link_nodes(body, mount);
                graph[body].set_rotation(turn_about(Vec3::y(), start));
                if has_mount {
                    keep_up(graph, body, &pose(graph, body), false);
                }
                graph.update(Default::default(), 1.0, Default::default());
                angle_between(
                    &pose(graph, body).rotation,
                    &turn_about(Vec3::y(), start + turn),
                )
            });
            errors.fold(0.0, f32::max)
        };
        assert!(worst_error(false) > 0.005);
        assert!(worst_error(true) < 0.001);
    }
}
