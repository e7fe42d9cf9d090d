//! Takes and frees the window's cursor.
//!
//! A script hears nothing once its scene is disabled or removed, so it cannot let go then. A camera
//! therefore holds the cursor for one tick at a time, and the plugin frees it when none does.
//!
//! A browser has the last word. It may refuse the cursor, and takes it back on Esc without passing
//! on the key. The engine reports neither, so [`is_granted`] asks the page. Some browsers have no
//! pointer lock at all.

use fyrox::{
    engine::GraphicsContext,
    window::{CursorGrabMode, Window},
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The engine has one window, whose cursor every scene's cameras share.
static IS_HELD: AtomicBool = AtomicBool::new(false);
static IS_WANTED: AtomicBool = AtomicBool::new(false);
/// X11 reports each move of a confined mouse twice: to the desktop, and to the window that holds it.
static IS_HEARD_TWICE: AtomicBool = AtomicBool::new(false);

/// The share of a reported move of the mouse that is real.
pub fn motion_share() -> f32 {
    if IS_HEARD_TWICE.load(Relaxed) {
        0.5
    } else {
        1.0
    }
}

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

/// Whether a cursor that is held has really been given to the game.
#[cfg(not(target_arch = "wasm32"))]
pub fn is_granted() -> bool {
    true
}

/// Whether a cursor that is held has really been given to the game.
#[cfg(target_arch = "wasm32")]
pub fn is_granted() -> bool {
    let page = fyrox::core::web_sys::window().and_then(|window| window.document());
    page.is_some_and(|page| page.pointer_lock_element().is_some())
}

/// Makes the next [`hold`] ask again, if the cursor was refused or taken back. Call on a click:
/// a browser refuses at other times, and logs each refusal.
pub fn retry() {
    IS_HELD.fetch_and(is_granted(), Relaxed);
}

#[cfg(not(target_arch = "wasm32"))]
fn can_grab(_: &Window) -> bool {
    true
}

/// The engine calls the two pointer lock methods without asking whether they exist, which throws, as on an iPhone.
/// A browser that has them refuses, and logs an error, until the user has first clicked or pressed a key.
#[cfg(target_arch = "wasm32")]
fn can_grab(window: &Window) -> bool {
    use fyrox::{
        core::{
            js_sys::{global, Reflect},
            wasm_bindgen::JsValue,
        },
        platform::web::WindowExtWebSys,
    };
    let has = |object: &JsValue, method: &str| {
        Reflect::get(object, &method.into()).is_ok_and(|method| method.is_function())
    };
    let has_been_active = ["navigator", "userActivation", "hasBeenActive"]
        .into_iter()
        .try_fold(JsValue::from(global()), |object, name| {
            Reflect::get(&object, &name.into())
        });
    if has_been_active == Ok(JsValue::FALSE) {
        return false;
    }
    window.canvas().is_some_and(|canvas| {
        let page = canvas.owner_document();
        has(&canvas, "requestPointerLock") && page.is_some_and(|page| has(&page, "exitPointerLock"))
    })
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
    if can_grab(window) {
        let granted = modes
            .iter()
            .find(|mode| window.set_cursor_grab(**mode).is_ok());
        // Wayland and macOS lock the cursor, so a Unix that confines it runs X11.
        let is_x11_grab = cfg!(unix) && granted == Some(&CursorGrabMode::Confined);
        IS_HEARD_TWICE.store(is_x11_grab, Relaxed);
    }
    // A browser hides the cursor by itself, and only for as long as the lock is granted.
    if cfg!(not(target_arch = "wasm32")) {
        window.set_cursor_visible(!is_held);
    }
    IS_HELD.store(is_held, Relaxed);
}
