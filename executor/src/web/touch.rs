//! Passes the page's touch controls to the player.

use super::js;
use crate::attack;
use fyrox::{graph::SceneGraph, plugin::PluginContext};
use surefoot::{FollowCamera, InputAction, PlayerInput};

/// The page's names for the buttons that are held.
const BUTTONS: [(&str, InputAction); 3] = [
    ("jump", InputAction::Jump),
    ("crouch", InputAction::Crouch),
    ("sprint", InputAction::Sprint),
];

/// Every control is set in every tick, so that one stays held through a quick-load.
pub fn apply(context: &mut PluginContext) {
    let Some(controls) = js::call("takeTouchControls", &[]) else {
        return;
    };
    let is_down = |button| js::get(&controls, button).is_truthy();
    let [stick, turn] = ["stick", "turn"]
        .map(|name| js::vector::<2>(&js::get(&controls, name)).unwrap_or_default());
    for scene in context.scenes.iter_mut() {
        for node in scene.graph.linear_iter_mut() {
            if let Some(input) = node.try_get_script_mut::<PlayerInput>() {
                input.set_move_input(stick);
                for (button, action) in BUTTONS {
                    input.set_action(action, is_down(button));
                }
            }
            // A turn of nothing would still put off the camera's recentring.
            let camera = node.try_get_script_mut::<FollowCamera>();
            if let Some(camera) = camera.filter(|_| turn.norm() > 0.0) {
                camera.orbit(turn.x, turn.y);
            }
        }
        if is_down("attack") {
            attack(&mut scene.graph);
        }
    }
}
