use fyrox::scene::animation::{absm::AnimationBlendingStateMachine, AnimationPlayer};
use fyrox::{graph::SceneGraph, scene::graph::Graph};
use surefoot::{FollowCamera, PlayerInput};

/// Call as the menu opens and as it closes.
pub fn set_paused(graph: &mut Graph, is_paused: bool) {
    *graph.physics.enabled = !is_paused;
    for node in graph.linear_iter_mut() {
        if let Some(input) = node.try_get_script_mut::<PlayerInput>() {
            *input.enabled = !is_paused;
        }
        if let Some(camera) = node.try_get_script_mut::<FollowCamera>() {
            *camera.capture_cursor = !is_paused;
        }
        let is_machine = node.cast::<AnimationBlendingStateMachine>().is_some();
        if is_machine || node.cast::<AnimationPlayer>().is_some() {
            node.set_enabled(!is_paused);
        }
    }
}
