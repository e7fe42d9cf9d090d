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
pub struct Switch {
    /// Whether game code holds it down.
    pub is_touched: bool,
    pub is_down: bool,
    /// Changes with each press.
    pub is_toggled: bool,
    /// Whether it went down, and whether it then came up, since these were last taken.
    pub was_pressed: bool,
    pub was_released: bool,
    /// Whether the last press counted. If not, nor does its release.
    has_counted: bool,
}

impl Switch {
    /// A press does nothing unless it `counts`, even once it does again.
    pub fn set(&mut self, is_down: bool, counts: bool) {
        if std::mem::replace(&mut self.is_down, is_down) != is_down {
            self.is_toggled ^= is_down && counts;
            self.was_pressed |= is_down && counts;
            self.was_released = !is_down && self.has_counted;
            self.has_counted = counts;
        }
    }
}
