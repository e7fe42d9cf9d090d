//! The machine's gamepads.

use super::gamepads::Gamepads;
use fyrox::{
    core::{log::Log, parking_lot::Mutex},
    scene::SceneContainer,
};
use gilrs::{EventType, Gilrs, GilrsBuilder};

type Devices = Mutex<Option<(Gilrs, Gamepads)>>;

/// The state belongs to the process, as the devices do. The plugin is a unit struct, and cannot hold it.
#[cfg(not(target_arch = "wasm32"))]
fn with_devices(job: impl FnOnce(&Devices)) {
    use std::sync::LazyLock;
    static DEVICES: LazyLock<Devices> = LazyLock::new(|| open().into());
    job(&DEVICES);
}

/// In a browser `Gilrs` is tied to its thread, which is the only one.
#[cfg(target_arch = "wasm32")]
fn with_devices(job: impl FnOnce(&Devices)) {
    thread_local!(static DEVICES: Devices = open().into());
    DEVICES.with(job);
}

fn open() -> Option<(Gilrs, Gamepads)> {
    let complain = |error: &_| {
        Log::warn(format!(
            "Surefoot: gamepads cannot be read, so only the keyboard works: {error}"
        ))
    };
    let builder = GilrsBuilder::new().with_default_filters(false);
    let gilrs = builder
        .set_update_state(false)
        .build()
        .inspect_err(complain)
        .ok()?;
    let mut pads = Gamepads::default();
    for (id, _) in gilrs.gamepads() {
        pads.hear(id.into(), EventType::Connected);
    }
    Some((gilrs, pads))
}

/// Hands what the pads have done since the last call to the players.
pub fn poll(scenes: &mut SceneContainer) {
    with_devices(|devices| {
        if let Some((gilrs, pads)) = &mut *devices.lock() {
            pads.poll(gilrs);
            pads.drive(scenes.iter_mut());
        }
    });
}
