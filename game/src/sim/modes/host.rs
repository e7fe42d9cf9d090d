//! Keeps track of every character's modes, whose code may be in a library that a hot reload unloads.
//!
//! A mode cannot be called or even dropped after that. So a character's list has no other pointer
//! into the library than each mode's code, which [`drop_added_modes`] drops just beforehand.

use super::registry::Entry;
use fyrox::core::parking_lot::{Mutex, RwLock};
use std::sync::{Arc, LazyLock, Weak};

/// One character's modes. One lock covers them all, since a lock for each showed in a crowd's cost.
pub type SharedEntries = Arc<RwLock<Vec<Entry>>>;

/// The host and the game's library each link Surefoot, and so each has its own copy of this static.
/// A script keeps the copy of the program that made it, which is the host.
static ROSTER: LazyLock<Arc<Mutex<Roster>>> = LazyLock::new(Default::default);

#[derive(Default)]
struct Roster {
    lists: Vec<Weak<RwLock<Vec<Entry>>>>,
    /// A copy of each mode's name, kept for ever: game code and the animator hold on to these.
    names: Vec<&'static str>,
    /// Whether another copy of Surefoot has added a mode.
    has_guests: bool,
}

impl Roster {
    fn lasting_name(&mut self, name: &str) -> &'static str {
        let known = self.names.iter().copied().find(|known| *known == name);
        known.unwrap_or_else(|| {
            let copy: &str = name.to_owned().leak();
            self.names.push(copy);
            copy
        })
    }
}

/// The program whose hot reloads drop a character's modes.
#[derive(Clone)]
pub struct Host(Arc<Mutex<Roster>>);

impl Default for Host {
    fn default() -> Self {
        Self(ROSTER.clone())
    }
}

impl Host {
    /// Takes note of a mode that is being added, and returns a name that outlives its library.
    pub fn welcome(&self, name: &str) -> &'static str {
        let mut roster = self.0.lock();
        roster.has_guests |= !Arc::ptr_eq(&self.0, &ROSTER);
        roster.lasting_name(name)
    }

    pub fn share(&self, entries: Vec<Entry>) -> SharedEntries {
        let shared = Arc::new(RwLock::new(entries));
        let lists = &mut self.0.lock().lists;
        // Only when the vector is full, and with as much room again, so that each call costs little.
        if lists.len() == lists.capacity() {
            lists.retain(|list| list.strong_count() > 0);
            lists.reserve(lists.len());
        }
        lists.push(Arc::downgrade(&shared));
        shared
    }
}

/// A mode's name as events carry it, for a name that has been read from a file.
pub fn lasting_name(name: &str) -> &'static str {
    ROSTER.lock().lasting_name(name)
}

/// Drops every mode that has been added, in any scene or prefab. A character that is in a mode keeps
/// the mode's data.
pub fn drop_added_modes() {
    let lists = ROSTER.lock().lists.clone();
    for list in lists.iter().filter_map(Weak::upgrade) {
        list.write().iter_mut().for_each(Entry::drop_code);
    }
}

/// Whether a dynamic library has ever added a mode.
pub fn has_modes_from_a_library() -> bool {
    ROSTER.lock().has_guests
}
