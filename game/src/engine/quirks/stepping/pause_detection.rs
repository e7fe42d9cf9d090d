//! Scripts run on while a scene is paused, and are not told of the pause. The engine does pass the
//! `paused` switch to the scene's sound, so we read it from there.

use fyrox::scene::graph::Graph;

/// True if the scene's last update had the `paused` switch on.
pub fn is_paused(graph: &Graph) -> bool {
    graph.sound_context.state().is_paused()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::scene::graph::GraphUpdateSwitches;

    #[test]
    fn the_sound_is_paused_after_a_paused_update_and_no_other() {
        let mut graph = Graph::new();
        assert!(!is_paused(&graph));
        for (paused, physics) in [(true, true), (false, false), (true, false), (false, true)] {
            let switches = GraphUpdateSwitches {
                paused,
                physics,
                ..Default::default()
            };
            graph.update(Default::default(), 0.02, switches);
            assert_eq!(is_paused(&graph), paused);
        }
    }
}
