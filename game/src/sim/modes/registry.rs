//! The modes that one character knows.

use super::{
    air, ground,
    host::{lasting_name, Host, SharedEntries},
    Fly, Mode, ModeContext, ModeFlow, ModeId, Running,
};
use crate::sim::State;
use fyrox::core::parking_lot::RwLockReadGuard;
use std::{any::TypeId, fmt, sync::Arc};

/// The most modes that take turns within one step, so that two which switch to each other still end.
const MAX_SWITCHES: usize = 8;

/// Why a mode has ended or not begun.
#[derive(Clone, Copy, Debug)]
pub enum ModeFault {
    Unknown,
    /// The data of the mode of this name is too large, holds a NaN, or cannot be read back.
    Data(&'static str),
}

/// The mode that takes the next step, if any.
pub type Next = Result<Option<Running>, ModeFault>;

/// [`Mode`] without its type of data.
trait AnyMode: Send + Sync {
    fn start(&self, character: &ModeContext, is_forced: bool) -> Next;
    fn step(&self, character: &mut ModeContext, running: &Running) -> Next;
    fn speed_factor(&self, character: &ModeContext) -> f32;
}

impl<M: Mode> AnyMode for M {
    fn start(&self, character: &ModeContext, is_forced: bool) -> Next {
        match self.wants_to_start(character) {
            Some(data) => Running::of::<M>(&data).map(Some),
            None if is_forced => Running::of::<M>(&Default::default()).map(Some),
            None => Ok(None),
        }
    }

    fn step(&self, character: &mut ModeContext, before: &Running) -> Next {
        let mut data = before.data::<M>()?;
        match Mode::step(self, character, &mut data) {
            ModeFlow::Continue => Running::of::<M>(&data).map(Some),
            ModeFlow::End => Ok(None),
        }
    }

    fn speed_factor(&self, character: &ModeContext) -> f32 {
        Mode::speed_factor(self, character)
    }
}

/// A mode that has been added. The entry outlives the mode's code, so that its end can be reported.
#[derive(Clone)]
pub struct Entry {
    id: ModeId,
    priority: i8,
    can_crouch: bool,
    name: &'static str,
    /// `None` once the mode has been removed, and after a load or a hot reload.
    code: Option<Arc<dyn AnyMode>>,
}

impl Entry {
    pub fn drop_code(&mut self) {
        self.code = None;
    }

    fn is<M: Mode>(&self) -> bool {
        self.id == const { ModeId::of(M::NAME) } && self.priority == M::PRIORITY
    }

    fn usable(&self) -> Option<Usable<'_>> {
        Some(Usable {
            name: self.name,
            can_crouch: self.can_crouch,
            code: self.code.as_deref()?,
        })
    }
}

/// A mode that can be run.
#[derive(Clone, Copy)]
struct Usable<'a> {
    name: &'static str,
    can_crouch: bool,
    code: &'a dyn AnyMode,
}

/// Every character knows how to fly.
const FLY: Usable = Usable {
    name: Fly::NAME,
    can_crouch: Fly::CAN_CROUCH,
    code: &Fly,
};
const FLY_ID: ModeId = ModeId::of(Fly::NAME);

#[derive(Default)]
pub struct Modes {
    /// In the order in which they are asked to start. `None` until the first is added.
    entries: Option<SharedEntries>,
    host: Host,
}

impl Clone for Modes {
    fn clone(&self) -> Self {
        let entries = self.entries.as_ref().map(|entries| entries.read().clone());
        Self {
            entries: entries.map(|entries| self.host.share(entries)),
            host: self.host.clone(),
        }
    }
}

impl fmt::Debug for Modes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = self.list();
        let names = list.entries().iter().map(|entry| entry.name);
        formatter.debug_list().entries(names).finish()
    }
}

impl Modes {
    /// Replaces any mode of the same name and priority.
    pub fn add<M: Mode>(&mut self, mode: M) -> ModeId {
        let id = ModeId::of(M::NAME);
        if TypeId::of::<M>() == TypeId::of::<Fly>() {
            self.remove::<Fly>();
            return id;
        }
        let entry = Entry {
            id,
            priority: M::PRIORITY,
            can_crouch: M::CAN_CROUCH,
            name: self.host.welcome(M::NAME),
            code: Some(Arc::new(mode)),
        };
        let shared = self
            .entries
            .get_or_insert_with(|| self.host.share(Vec::new()));
        let mut entries = shared.write();
        // A mode that has been removed gives up its place in the order.
        entries.retain(|known| known.code.is_some() || !known.is::<M>());
        match entries.iter_mut().find(|known| known.is::<M>()) {
            Some(known) => *known = entry,
            None => {
                let place = entries.partition_point(|known| known.priority >= M::PRIORITY);
                entries.insert(place, entry);
            }
        }
        id
    }

    /// For a saved game: lets the mode that is `running` be named before it has been added again.
    pub fn expect(&mut self, running: &Running, name: &str) {
        let entry = Entry {
            id: running.id,
            priority: running.priority,
            can_crouch: true,
            name: lasting_name(name),
            code: None,
        };
        self.entries = Some(self.host.share(vec![entry]));
    }

    pub fn remove<M: Mode>(&mut self) {
        if let Some(entries) = &self.entries {
            let mut entries = entries.write();
            let found = entries.iter_mut().filter(|entry| entry.is::<M>());
            found.for_each(Entry::drop_code);
        }
    }

    pub fn list(&self) -> ModeList<'_> {
        ModeList(self.entries.as_ref().map(|entries| entries.read()))
    }
}

/// A character's modes, kept from being dropped while this lasts.
pub struct ModeList<'a>(Option<RwLockReadGuard<'a, Vec<Entry>>>);

impl ModeList<'_> {
    fn entries(&self) -> &[Entry] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn loaded(&self) -> impl Iterator<Item = &Entry> {
        self.entries().iter().filter(|entry| entry.code.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.loaded().next().is_none()
    }

    pub fn has<M: Mode>(&self) -> bool {
        TypeId::of::<M>() == TypeId::of::<Fly>() || self.loaded().any(Entry::is::<M>)
    }

    /// Whether [`Self::enter`] would find a mode.
    pub fn knows(&self, id: ModeId) -> bool {
        self.named(id).is_some()
    }

    /// The mode that has this name and the highest priority.
    fn named(&self, id: ModeId) -> Option<Usable<'_>> {
        match self.loaded().find(|entry| entry.id == id) {
            Some(entry) => entry.usable(),
            None => (id == FLY_ID).then_some(FLY),
        }
    }

    fn entry_of(&self, running: &Running) -> Option<&Entry> {
        let mut entries = self.entries().iter();
        entries.find(|entry| entry.id == running.id && entry.priority == running.priority)
    }

    fn find(&self, running: &Running) -> Option<Usable<'_>> {
        let added = self.entry_of(running).and_then(Entry::usable);
        added.or(running.is::<Fly>().then_some(FLY))
    }

    /// Whether a mode of the same name and a higher priority has taken the place of this one.
    fn is_replaced(&self, id: ModeId, priority: i8) -> bool {
        self.loaded()
            .any(|entry| entry.id == id && entry.priority > priority)
    }

    /// False while the character is in a mode that game code has yet to add, as after a load or a
    /// hot reload.
    pub fn knows_current(&self, state: &State) -> bool {
        (state.mode.as_ref()).is_none_or(|running| self.find(running).is_some())
    }

    pub fn can_crouch(&self, state: &State) -> bool {
        let current = state.mode.as_ref().and_then(|running| self.find(running));
        current.is_none_or(|mode| mode.can_crouch)
    }

    /// `None` for a mode that this character has never had.
    pub fn name_of(&self, running: &Running) -> Option<&'static str> {
        let added = self.entry_of(running).map(|entry| entry.name);
        added.or(running.is::<Fly>().then_some(Fly::NAME))
    }

    /// The name of the mode that the character is in.
    pub fn name(&self, state: &State) -> &'static str {
        match state
            .mode
            .as_ref()
            .and_then(|running| self.name_of(running))
        {
            Some(name) => name,
            None if state.move_state.is_grounded() => ground::NAME,
            None => air::NAME,
        }
    }

    /// The product of the modes' [speed factors](Mode::speed_factor).
    pub(super) fn speed_factor(&self, character: &ModeContext) -> f32 {
        let mut product = 1.0;
        for entry in self.entries() {
            let code = entry.code.as_ref();
            let factor = code.map_or(1.0, |code| code.speed_factor(character));
            if factor != 1.0 && factor.is_finite() && !self.is_replaced(entry.id, entry.priority) {
                product *= factor.clamp(0.0, super::MAX_SPEED_FACTOR);
            }
        }
        product
    }

    /// Starts a mode whether or not it wants to.
    pub(super) fn enter(&self, id: ModeId, character: &ModeContext) -> Next {
        let mode = self.named(id).ok_or(ModeFault::Unknown)?;
        mode.code.start(character, true)
    }

    /// The first mode that wants to start.
    pub(super) fn starting(&self, character: &ModeContext) -> Next {
        for entry in self.entries() {
            let Some(code) = &entry.code else {
                continue;
            };
            let start = code.start(character, false);
            if !matches!(start, Ok(None)) && !self.is_replaced(entry.id, entry.priority) {
                return start;
            }
        }
        Ok(None)
    }

    /// Lets the mode that is `running` take a step, and then any mode that it switches to.
    pub(super) fn step(&self, mut running: Running, character: &mut ModeContext) -> Next {
        for _ in 0..MAX_SWITCHES {
            let mode = self.find(&running).ok_or(ModeFault::Unknown)?;
            let before = character.progress();
            let next = mode.code.step(character, &running);
            // A mode that ends in its first step, and has done nothing, has never begun.
            if matches!(next, Ok(Some(_))) || character.progress() != before {
                character.report_mode(Some(mode.name));
            }
            let Some(successor) = character.successor.take() else {
                return next;
            };
            running = successor?;
            if self.is_replaced(running.id, running.priority) {
                running = self.enter(running.id, character)?.unwrap_or(running);
            }
        }
        Ok(None)
    }
}
