//! The modes that game code adds, whose code may be in a library that a hot reload unloads.
//!
//! A mode cannot be called or even dropped after that. So characters hold each through a slot that
//! has no pointer into the library, and [`drop_added_modes`] empties the slots just beforehand.

use super::{AnyMode, Mode, ModeId};
use fyrox::core::parking_lot::{Mutex, RwLock};
use std::sync::{Arc, LazyLock, Weak};

/// The host and the game's library each link Surefoot, and so each has one of these. A script
/// keeps that of the program which made it, which is the host.
static SLOTS: LazyLock<Arc<Mutex<Slots>>> = LazyLock::new(Default::default);

#[derive(Default)]
struct Slots {
    filled: Vec<Weak<Added>>,
    /// A copy of each mode's name, kept for ever: game code and the animator hold on to these.
    names: Vec<&'static str>,
    /// Whether another copy of Surefoot has filled any.
    has_guests: bool,
}

pub struct Added {
    pub id: ModeId,
    pub name: &'static str,
    pub can_crouch: bool,
    mode: RwLock<Option<Box<dyn AnyMode>>>,
}

impl Added {
    pub fn is_loaded(&self) -> bool {
        self.mode.read().is_some()
    }

    /// `None` once the mode has been dropped.
    pub fn with<T>(&self, job: impl FnOnce(&dyn AnyMode) -> T) -> Option<T> {
        self.mode.read().as_deref().map(job)
    }
}

/// The program whose hot reloads drop a character's modes.
#[derive(Clone)]
pub struct Host(Arc<Mutex<Slots>>);

impl Default for Host {
    fn default() -> Self {
        Self(SLOTS.clone())
    }
}

impl Host {
    pub fn add<M: Mode>(&self, mode: M) -> Arc<Added> {
        let slots = &mut *self.0.lock();
        slots.has_guests |= !Arc::ptr_eq(&self.0, &SLOTS);
        let Slots { filled, names, .. } = slots;
        let known = names.iter().copied().find(|name| *name == M::NAME);
        let name = known.unwrap_or_else(|| {
            let copy: &str = M::NAME.to_owned().leak();
            names.push(copy);
            copy
        });
        let added = Arc::new(Added {
            id: ModeId::of(name),
            name,
            can_crouch: M::CAN_CROUCH,
            mode: RwLock::new(Some(Box::new(mode))),
        });
        // Only when the list is full, and with as much room again, so that each add costs little.
        if filled.len() == filled.capacity() {
            filled.retain(|slot| slot.strong_count() > 0);
            filled.reserve(filled.len());
        }
        filled.push(Arc::downgrade(&added));
        added
    }
}

/// Drops every mode that game code has added, in any scene or prefab. A character that is in one
/// keeps its data.
pub fn drop_added_modes() {
    let filled = std::mem::take(&mut SLOTS.lock().filled);
    for slot in filled.iter().filter_map(Weak::upgrade) {
        slot.mode.write().take();
    }
}

/// Whether a dynamic library has ever added a mode.
pub fn has_modes_from_a_library() -> bool {
    SLOTS.lock().has_guests
}
