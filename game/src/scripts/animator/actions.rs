//! What game code asks of the animator's actions.

use super::CharacterAnimator;
use crate::present::animation::{Action, ActionEnd, BodyPart, ClipSignal};
use fyrox::core::algebra::Vector3;

/// Actions. A clip may be in any animation player under the character.
impl CharacterAnimator {
    /// Plays an action over whatever the state machine shows, in place of any other of its kind: on the
    /// whole body, on the upper body, or additive. One on the whole body also ends one on the upper body.
    ///
    /// ```
    /// use surefoot::{Action, CharacterAnimator};
    ///
    /// fn each_tick(animator: &mut CharacterAnimator, wants_to_slash: bool) {
    ///     if wants_to_slash && animator.action().is_none() {
    ///         animator.play(Action::new("Slash"));
    ///     }
    ///     for signal in animator.signals() {
    ///         println!("{} has come to {}", signal.clip, signal.name);
    ///     }
    /// }
    /// ```
    pub fn play(&mut self, action: Action) {
        self.live.actions.play(action);
    }

    /// Short for `play(Action::new(clip).on(part))`.
    pub fn play_action(&mut self, clip: &str, part: BodyPart) {
        self.play(Action::new(clip).on(part));
    }

    /// Fades all actions out. None of their signals fire from then on.
    pub fn stop_action(&mut self) {
        self.live.actions.stop(None);
    }

    /// As [`stop_action`](Self::stop_action), for only the action that plays this clip.
    pub fn cancel(&mut self, clip: &str) {
        self.live.actions.stop(Some(clip));
    }

    /// The clip of the action that is playing, or is about to. Of several, the one that is underneath.
    pub fn action(&self) -> Option<&str> {
        self.live.actions.current()
    }

    /// How much of this clip its action has played, from 0 to 1. `None` if no action plays it.
    pub fn action_progress(&self, clip: &str) -> Option<f32> {
        self.live.actions.progress(clip)
    }

    /// Changes the [rate](Action::at_rate) of the action that plays this clip. At 0 its pose and its
    /// travel stand still, for a hit-stop.
    pub fn set_action_rate(&mut self, clip: &str, rate: f32) {
        self.live.actions.set_rate(clip, rate);
    }

    /// Moves the point that an action is [arriving at](Action::arriving_at).
    pub fn set_arrival(&mut self, point: Vector3<f32>) {
        self.live.actions.set_arrival(point);
    }

    /// The actions that ended in the last update. Read it once a tick: every action is in it once,
    /// even one that could not be played.
    pub fn ended_actions(&self) -> &[ActionEnd] {
        &self.live.actions.ended
    }

    /// The signals that were passed in the last update by the clips of actions, strafes, jumps,
    /// landings, slides, moves and getting up. Read it once a tick.
    pub fn signals(&self) -> &[ClipSignal] {
        &self.pose.stages.overlays.signals
    }
}
