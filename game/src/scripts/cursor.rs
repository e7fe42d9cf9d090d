//! Takes and frees the window's cursor.
//!
//! A script hears nothing once its scene is disabled or removed, so it cannot let go then. A camera
//! therefore holds the cursor for one tick at a time, and the plugin frees it when none does.

use fyrox::{engine::GraphicsContext, window::CursorGrabMode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The engine has one window, whose cursor every scene's cameras share.
static IS_HELD: AtomicBool = AtomicBool::new(false);
static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Hides the cursor and keeps it in the window, for this tick.
pub fn hold(graphics: &GraphicsContext) {
    IS_WANTED.store(true, Relaxed);
    if !IS_HELD.load(Relaxed) {
        set_held(graphics, true);
    }
}

/// Frees the cursor, whoever took it.
pub fn free(graphics: &GraphicsContext) {
    set_held(graphics, false);
}

/// Call once a tick.
pub fn free_if_abandoned(graphics: &GraphicsContext) {
    if !IS_WANTED.swap(false, Relaxed) && IS_HELD.load(Relaxed) {
        free(graphics);
    }
}

fn set_held(graphics: &GraphicsContext, is_held: bool) {
    let GraphicsContext::Initialized(graphics) = graphics else {
        return;
    };
    // Each platform supports only one of the two modes, and the view turns without either.
    let modes: &[_] = match is_held {
        true => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
        false => &[CursorGrabMode::None],
    };
    let window = &graphics.window;
    let _ = modes
        .iter()
        .any(|mode| window.set_cursor_grab(*mode).is_ok());
    window.set_cursor_visible(!is_held);
    IS_HELD.store(is_held, Relaxed);
}
