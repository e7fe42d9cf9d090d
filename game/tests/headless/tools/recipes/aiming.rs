use fyrox::core::algebra::Vector3;
use fyrox::scene::node::Node;
use surefoot::{Action, BodyPart, CharacterAnimator, SlopeMovement};

/// Call when the pistol is drawn.
pub fn draw(character: &mut Node) {
    if let Some(animator) = character.try_get_script_mut::<CharacterAnimator>() {
        animator.play(Action::new("Pistol").on(BodyPart::Upper).looping());
    }
}

/// For an NPC: call each tick with the place to shoot at, or with `None` to stand down.
pub fn cover(character: &mut Node, target: Option<Vector3<f32>>) {
    let way = target.map(|target| target - character.global_position());
    if let Some(movement) = character.try_get_script_mut::<SlopeMovement>() {
        movement.set_facing_direction(way);
    }
    if let Some(animator) = character.try_get_script_mut::<CharacterAnimator>() {
        animator.aim_at(target);
    }
}
