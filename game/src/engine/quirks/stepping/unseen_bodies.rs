//! Queries find no body before its first physics step, and the step itself is private. Scripts wait out
//! a new scene's first ticks. For a loaded game we update the graph by no time instead.

use crate::engine::quirks::pause_detection::is_paused;
use fyrox::scene::graph::{Graph, GraphUpdateSwitches};

/// Physics learns of a new scene's bodies in one step, and of some of their colliders in the next.
pub const BLIND_TICKS: u8 = 2;

/// Lets physics learn of every body and collider, with nothing moved and no clip advanced.
pub fn step_in_no_time(graph: &mut Graph) {
    let was_paused = is_paused(graph);
    let statistics = graph.physics.performance_statistics.clone();
    let was_enabled = std::mem::replace(graph.physics.enabled.get_value_mut_silent(), true);
    // With no time to close a joint's gap in, the solver would throw its bodies apart.
    let parameters = graph.physics.integration_parameters.get_value_mut_silent();
    let usual = *parameters;
    parameters.num_internal_pgs_iterations = 0;
    parameters.num_internal_stabilization_iterations = 0;
    parameters.warmstart_coefficient = 0.0;
    // A collider that comes before its body in the graph is made in the second round.
    for physics in [false, true] {
        let switches = GraphUpdateSwitches {
            physics,
            physics_dt: false,
            physics2d: false,
            node_overrides: Some(Default::default()),
            delete_dead_nodes: false,
            paused: false,
        };
        graph.update(Default::default(), 0.0, switches);
    }
    *graph.physics.enabled.get_value_mut_silent() = was_enabled;
    *graph.physics.integration_parameters.get_value_mut_silent() = usual;
    graph.physics.performance_statistics = statistics;
    graph.sound_context.state().pause(was_paused);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::quirks::query_filters::for_each_collider_in;
    use fyrox::{
        core::algebra::Vector3,
        scene::{
            base::BaseBuilder, collider::ColliderBuilder, joint::JointBuilder,
            rigidbody::RigidBodyBuilder,
        },
    };
    use parry3d::{bounding_volume::Aabb, math::Vector};

    #[test]
    fn a_step_of_no_time_shows_a_new_body_to_queries_and_does_not_move_it() {
        let graph = &mut Graph::new();
        let collider = ColliderBuilder::new(BaseBuilder::new()).build(graph);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider)).build(graph);
        let count = |graph: &Graph| {
            let mut count = 0;
            for_each_collider_in(graph, &Aabb::new(-Vector::ONE, Vector::ONE), |_| count += 1);
            count
        };
        assert_eq!(count(graph), 0);
        step_in_no_time(graph);
        assert_eq!(count(graph), 1);
        assert_eq!(graph[body].local_transform().position().y, 0.0);
    }

    #[test]
    fn it_does_not_throw_apart_the_bodies_of_a_joint_that_is_stretched() {
        let graph = &mut Graph::new();
        let bodies = [0.0, 2.0].map(|x| {
            let collider = ColliderBuilder::new(BaseBuilder::new()).build(graph);
            let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider)).build(graph);
            graph[body].set_position(Vector3::x() * x);
            body
        });
        let joint = JointBuilder::new(BaseBuilder::new()).with_body1(bodies[0]);
        joint.with_body2(bodies[1]).build(graph);
        step_in_no_time(graph);
        graph[bodies[1]].set_position(Vector3::x() * 2.01);
        step_in_no_time(graph);
        assert_eq!(bodies.map(|body| graph[body].lin_vel().norm()), [0.0; 2]);
    }
}
