//! Lets go of controls whose release the script may have missed.
//!
//! The script gets no events while its scene or its node is disabled, nor between a save and its load.

use super::{InputAction, PlayerInput};
use fyrox::{
    core::algebra::Vector2, gui::message::KeyCode, script::ScriptContext,
    utils::translate_key_from_ui,
};
use std::mem::take;

/// The updates for which a loaded game goes by the saved controls. Game code that sets them again
/// from a later script slot is then in time, so a held button is not taken for a new press.
const GRACE: u8 = 2;

/// The controls that game code has set since they were last checked.
#[derive(Clone, Debug, Default)]
pub struct Confirmed {
    pub keys: Vec<KeyCode>,
    pub actions: [bool; InputAction::ALL.len()],
    pub move_input: bool,
    pub look_input: bool,
}

impl PlayerInput {
    /// Call from `on_start`. A copy that runs on at once has missed nothing.
    pub(super) fn start_grace_period(&mut self, ctx: &ScriptContext) {
        let live = &mut *self.live;
        if live
            .next_update
            .take()
            .is_none_or(|due| ctx.elapsed_time > due)
        {
            live.grace = GRACE;
        }
    }

    /// Call as each update begins.
    pub(super) fn drop_missed_controls(&mut self, ctx: &ScriptContext) {
        let due = self.live.next_update.replace(ctx.elapsed_time + ctx.dt);
        if self.live.grace > 0 {
            self.live.grace -= 1;
            if self.live.grace > 0 {
                return;
            }
            self.drop_keys(ctx);
            self.drop_touches();
        } else if due.is_some_and(|due| ctx.elapsed_time > due) {
            self.drop_keys(ctx);
        }
        let mut keys = take(&mut self.live.confirmed.keys);
        keys.clear();
        self.live.confirmed = Confirmed {
            keys,
            ..Default::default()
        };
    }

    fn drop_keys(&mut self, ctx: &ScriptContext) {
        let live = &mut *self.live;
        live.holds_right_button &= ctx.input_state.is_right_mouse_button_down();
        live.held.retain(|key| {
            ctx.input_state.is_key_down(translate_key_from_ui(*key))
                || live.confirmed.keys.contains(key)
        });
    }

    fn drop_touches(&mut self) {
        let live = &mut *self.live;
        for (button, is_confirmed) in live.buttons.iter_mut().zip(live.confirmed.actions) {
            button.is_touched &= is_confirmed;
        }
        if !live.confirmed.move_input {
            live.move_input = Vector2::zeros();
        }
        if !live.confirmed.look_input {
            live.look_input = Vector2::zeros();
        }
    }
}
