//! The machine's gamepads.

use super::gamepads::Gamepads;
use fyrox::{
    core::{log::Log, parking_lot::Mutex},
    scene::SceneContainer,
};
use gilrs::{EventType, Gilrs};
use std::sync::LazyLock;

/// One for the process, as the devices are. The plugin is a unit struct, and cannot hold it.
static DEVICES: LazyLock<Mutex<Option<(Gilrs, Gamepads)>>> = LazyLock::new(|| open().into());

fn open() -> Option<(Gilrs, Gamepads)> {
    let complain = |error: &_| {
        Log::warn(format!(
            "Surefoot: gamepads cannot be read, so only the keyboard works: {error}"
        ))
    };
    let gilrs = Gilrs::new().inspect_err(complain).ok()?;
    let mut pads = Gamepads::default();
    for (id, _) in gilrs.gamepads() {
        pads.hear(id.into(), EventType::Connected);
    }
    Some((gilrs, pads))
}

/// Hands what the pads have done since the last call to the players.
pub fn poll(scenes: &mut SceneContainer) {
    if let Some((gilrs, pads)) = &mut *DEVICES.lock() {
        while let Some(event) = gilrs.next_event() {
            pads.hear(event.id.into(), event.event);
        }
        pads.drive(scenes.iter_mut());
    }
}
