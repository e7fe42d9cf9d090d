use fyrox::core::algebra::Vector3;
use surefoot::{Action, CharacterAnimator};

const SWINGS: [&str; 3] = ["Slash 1", "Slash 2", "Slash 3"];
/// The share of a swing from which a press goes on to the next.
const WINDOW: f32 = 0.5;

/// Call when the attack button is pressed. `spot` is where to stand to hit the target, if there is one.
pub fn attack(animator: &mut CharacterAnimator, spot: Option<Vector3<f32>>) {
    let is_ripe = |swing: &str| {
        animator
            .action_progress(swing)
            .is_some_and(|it| it > WINDOW)
    };
    let next = match animator.action() {
        None => Some(SWINGS[0]),
        Some(_) => SWINGS.windows(2).find(|it| is_ripe(it[0])).map(|it| it[1]),
    };
    match (next.map(Action::new), spot) {
        (Some(swing), Some(spot)) => animator.play(swing.arriving_at(spot)),
        (Some(swing), None) => animator.play(swing),
        (None, _) => {}
    }
}

/// Call once a tick. The swing that hits in this tick, if any does.
pub fn hit(animator: &CharacterAnimator) -> Option<&str> {
    let signal = animator.signals().iter().find(|it| it.name == "hit")?;
    Some(&signal.clip)
}
