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
    graph.physics.performance_statistics = statistics;
    graph.sound_context.state().pause(was_paused);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::quirks::query_filters::for_each_collider_in;
    use fyrox::scene::{base::BaseBuilder, collider::ColliderBuilder, rigidbody::RigidBodyBuilder};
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
}
