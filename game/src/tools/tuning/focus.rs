//! Which field has the keyboard.

use super::view::View;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{
        message::{KeyCode, MessageDirection, UiMessage},
        text_box::TextBox,
        widget::WidgetMessage,
        UiNode, UserInterface,
    },
};

/// Only a text field keeps the keyboard: a button that did would be pressed by each jump.
#[derive(Debug, Default)]
pub struct Focus {
    field: Option<Handle<UiNode>>,
    /// Whether the field has had no key and no whole click since it got the keyboard.
    is_untouched: bool,
}

impl Focus {
    pub fn is_typing(&self) -> bool {
        self.field.is_some()
    }

    /// Also makes the field hand over what has been typed in it.
    pub fn release(&mut self, ui: &UserInterface) {
        self.field = None;
        ui.send(ui.root(), WidgetMessage::Focus);
    }

    pub fn follow(&mut self, message: &UiMessage, view: &View, ui: &UserInterface) {
        let (widget, Some(data)) = (message.destination(), message.data()) else {
            return;
        };
        if message.direction() != MessageDirection::FromWidget {
            return;
        }
        match (data, self.field) {
            (WidgetMessage::Focus, field) if field != Some(widget) => {
                self.field = ui.try_get_of_type::<TextBox>(widget).ok().map(|_| widget);
                self.is_untouched = true;
            }
            // After a click on the game's view, no widget gets the focus.
            (WidgetMessage::Unfocus, Some(field)) if field == widget => self.field = None,
            (WidgetMessage::MouseUp { .. }, None) => self.release(ui),
            (WidgetMessage::MouseUp { .. }, Some(field)) if self.is_untouched => {
                self.is_untouched = false;
                select_all_unless_dragged(field, ui);
            }
            (
                WidgetMessage::KeyDown(KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape),
                _,
            ) => {
                self.release(ui);
            }
            (WidgetMessage::KeyDown(KeyCode::Tab), Some(field)) => go_to_next(field, view, ui),
            (WidgetMessage::KeyDown(_) | WidgetMessage::KeyUp(_), _) => self.is_untouched = false,
            _ => {}
        }
    }
}

/// A field selects its text when it hears that it has the focus, but the click then undoes that.
fn select_all_unless_dragged(field: Handle<UiNode>, ui: &UserInterface) {
    let text = ui.try_get_of_type::<TextBox>(field);
    let selection = text.ok().and_then(|text| *text.selection_range);
    if selection.is_none_or(|selection| selection.begin == selection.end) {
        ui.post(field, WidgetMessage::Focus);
    }
}

/// Down the panel, or up it with Shift, and round at its ends.
fn go_to_next(field: Handle<UiNode>, view: &View, ui: &UserInterface) {
    let mut fields = view.fields(ui);
    if ui.keyboard_modifiers().shift {
        fields.reverse();
    }
    if let Some(index) = fields.iter().position(|other| *other == field) {
        let next = fields[(index + 1) % fields.len()];
        ui.send(next, WidgetMessage::Focus);
        view.scroll_to(next, ui);
    }
}
