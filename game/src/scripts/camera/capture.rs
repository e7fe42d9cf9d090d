//! Whether a camera has the cursor, and so turns with the mouse.

use crate::scripts::shared::cursor;
use fyrox::{
    engine::GraphicsContext,
    event::{MouseButton, WindowEvent},
    keyboard::KeyCode,
};

#[derive(Clone, Debug, Default)]
pub struct CursorCapture {
    /// Whether the player has freed the cursor, by Esc or by leaving the window.
    is_freed: bool,
    /// Whether the tuning panel has the cursor.
    is_lent: bool,
    /// Whether the right button is down while the cursor is lent, which turns the view meanwhile.
    is_dragging: bool,
    is_held: bool,
}

impl CursorCapture {
    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    pub fn lend(&mut self, is_lent: bool) {
        self.is_lent = is_lent;
        if !is_lent {
            self.is_dragging = false;
        }
    }

    pub fn has_mouse(&self) -> bool {
        self.is_held && cursor::is_granted()
    }

    /// Notes whether the player wants the camera to have the cursor.
    pub fn on_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::MouseInput { state, button, .. } if self.is_lent => {
                self.is_dragging = *button == MouseButton::Right && state.is_pressed();
            }
            WindowEvent::Focused(false) if self.is_lent => self.is_dragging = false,
            _ if self.is_lent => {}
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => self.is_freed = false,
            WindowEvent::KeyboardInput { event, .. }
                if event.physical_key == KeyCode::Escape && event.state.is_pressed() =>
            {
                self.is_freed = true;
            }
            WindowEvent::Focused(false) => self.is_freed = true,
            _ => {}
        }
    }

    /// Takes the cursor or frees it. `captures` is the script's setting.
    pub fn update(&mut self, graphics: &GraphicsContext, is_playing: bool, captures: bool) {
        let is_wanted = if self.is_lent {
            self.is_dragging
        } else {
            captures && !self.is_freed
        };
        if is_playing && is_wanted {
            cursor::hold(graphics);
            self.is_held = true;
        } else {
            self.release(graphics);
        }
    }

    pub fn release(&mut self, graphics: &GraphicsContext) {
        if self.is_held {
            cursor::free(graphics);
            self.is_held = false;
        }
    }
}
