use surefoot::{Action, BodyPart, CharacterAnimator};

/// Call in each tick, with the state of the block button.
pub fn block(animator: &mut CharacterAnimator, is_held: bool) {
    if !is_held {
        animator.cancel("Block");
    } else if animator.action().is_none() {
        let guard = Action::new("Block").on(BodyPart::Upper).holding();
        animator.play(guard.blending(0.06, 0.2));
    }
}

/// Whether the guard is up far enough to stop a hit.
pub fn is_blocking(animator: &CharacterAnimator) -> bool {
    animator.action_progress("Block").is_some_and(|it| it > 0.3)
}
