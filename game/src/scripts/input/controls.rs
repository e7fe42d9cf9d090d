//! Merges keys, a pad and touch controls into one state for each action.

use fyrox::core::visitor::prelude::*;

/// What a button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputAction {
    /// Jumps. Letting go early makes the jump shorter.
    Jump,
    /// Moves at the sprint speed.
    Sprint,
    /// Crouches.
    Crouch,
    /// Moves at a share of the usual speed.
    Walk,
    /// Puts the [`FollowCamera`](crate::FollowCamera) in its aim mode.
    Aim,
}

impl InputAction {
    pub(super) const ALL: [Self; 5] = [
        Self::Jump,
        Self::Sprint,
        Self::Crouch,
        Self::Walk,
        Self::Aim,
    ];
}

/// One action, whichever devices press it.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct ButtonState {
    /// Whether game code holds the action down, as for a touch control.
    pub is_touched: bool,
    pub is_down: bool,
    /// Changes with each press.
    pub is_toggled: bool,
    /// Whether the action went down since this flag was last taken.
    pub was_pressed: bool,
    /// Whether it then came up again.
    pub was_released: bool,
    /// Whether the last press counted. A release counts only if its press did.
    has_counted: bool,
}

impl ButtonState {
    /// A press while `counts` is false does nothing, even if it is still held when `counts` is true again.
    pub fn set(&mut self, is_down: bool, counts: bool) {
        if std::mem::replace(&mut self.is_down, is_down) != is_down {
            if is_down && counts {
                self.is_toggled = !self.is_toggled;
                self.was_pressed = true;
            }
            self.was_released = !is_down && self.has_counted;
            self.has_counted = counts;
        }
    }
}
