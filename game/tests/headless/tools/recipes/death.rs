use fyrox::{core::algebra::Vector3, scene::node::Node};
use surefoot::{Action, CharacterAnimator, SlopeMovement};

pub fn die(character: &mut Node) {
    if let Some(animator) = character.try_get_script_mut::<CharacterAnimator>() {
        animator.play(Action::new("Death").holding());
    }
}

pub fn respawn(character: &mut Node, checkpoint: Vector3<f32>) {
    if let Some(animator) = character.try_get_script_mut::<CharacterAnimator>() {
        animator.stop_action();
    }
    if let Some(movement) = character.try_get_script_mut::<SlopeMovement>() {
        movement.teleport(checkpoint);
    }
}
