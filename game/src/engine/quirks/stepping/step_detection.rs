//! Scripts are not told whether physics has stepped since their last update. But each step replaces
//! the duration in physics' statistics, so we write a marker there and see whether it survives.

use fyrox::scene::graph::Graph;
use std::time::Duration;

/// Written over the last step's duration. No step is this quick.
const NO_STEP: Duration = Duration::from_nanos(1);

/// Call just before physics would step.
pub fn mark(graph: &mut Graph) {
    graph.physics.performance_statistics.step_time = NO_STEP;
}

/// Whether physics has been updated since [`mark`]. A disabled physics world is updated too, though
/// nothing moves in it.
pub fn has_run_since_mark(graph: &Graph) -> bool {
    graph.physics.performance_statistics.step_time != NO_STEP
}

/// For a graph that has not been marked yet.
pub fn has_ever_run(graph: &Graph) -> bool {
    !graph.physics.performance_statistics.step_time.is_zero()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::scene::graph::GraphUpdateSwitches;

    #[test]
    fn only_an_update_of_physics_replaces_the_marker() {
        for (paused, physics) in [(false, true), (true, true), (false, false)] {
            for is_enabled in [true, false] {
                let mut graph = Graph::new();
                *graph.physics.enabled = is_enabled;
                mark(&mut graph);
                let switches = GraphUpdateSwitches {
                    paused,
                    physics,
                    ..Default::default()
                };
                graph.update(Default::default(), 0.02, switches);
                assert_eq!(has_run_since_mark(&graph), physics && !paused);
            }
        }
    }

    #[test]
    fn a_graph_has_no_step_time_until_its_first_step() {
        let mut graph = Graph::new();
        assert!(!has_ever_run(&graph));
        graph.update(Default::default(), 0.02, Default::default());
        assert!(has_ever_run(&graph));
    }
}
