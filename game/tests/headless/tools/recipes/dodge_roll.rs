use fyrox::scene::node::Node;
use surefoot::{BodyPart, CharacterAnimator, SlopeMovement};

/// Call when the dodge button is pressed.
pub fn dodge(character: &mut Node) {
    let movement = character.try_get_script::<SlopeMovement>();
    let is_grounded = movement.is_some_and(|movement| movement.is_grounded());
    if let Some(animator) = character.try_get_script_mut::<CharacterAnimator>() {
        if is_grounded && animator.action().is_none() {
            animator.play_action("Roll", BodyPart::Whole);
        }
    }
}

/// Ignore hits while this is true.
pub fn is_dodging(character: &Node) -> bool {
    let animator = character.try_get_script::<CharacterAnimator>();
    animator.is_some_and(|animator| animator.action() == Some("Roll"))
}
