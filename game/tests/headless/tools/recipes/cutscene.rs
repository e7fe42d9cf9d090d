use fyrox::{core::algebra::Vector3, scene::node::Node};
use surefoot::{PlayerInput, SlopeMovement};

/// Call as the cutscene starts and as it ends.
pub fn set_in_cutscene(player: &mut Node, is_in_cutscene: bool) {
    if let Some(input) = player.try_get_script_mut::<PlayerInput>() {
        *input.enabled = !is_in_cutscene;
    }
    if let Some(movement) = player.try_get_script_mut::<SlopeMovement>() {
        movement.set_move_direction(Vector3::zeros());
    }
}

/// Call in each tick until it returns true.
pub fn walk_to(character: &mut Node, mark: Vector3<f32>) -> bool {
    let mut way = mark - character.global_position();
    way.y = 0.0;
    let has_arrived = way.norm() < 0.1;
    if let Some(movement) = character.try_get_script_mut::<SlopeMovement>() {
        movement.set_move_direction(match has_arrived {
            true => Vector3::zeros(),
            false => way.normalize() * 0.4, // A share of `move_speed`.
        });
    }
    has_arrived
}
