//! The modes that one character knows.

use super::{
    added::{Added, Host},
    air::Air,
    ground::Ground,
    running, Fly, Mode, ModeContext, ModeFlow, ModeId, Running,
};
use crate::sim::{moves, MoveResult, MovementEvent, Moves, State};
use std::{any::TypeId, fmt, sync::Arc};

/// Why a mode has ended or not begun.
#[derive(Clone, Copy, Debug)]
pub enum ModeFault {
    Unknown,
    /// The data of the mode of this name is too large, holds a NaN, or cannot be read back.
    Data(&'static str),
}

/// The mode that takes the next step, if any.
type Next = Result<Option<Running>, ModeFault>;

/// [`Mode`] without its type of data.
pub trait AnyMode: Send + Sync {
    fn name(&self) -> &'static str;
    fn can_crouch(&self) -> bool;
    fn start(&self, character: &ModeContext, is_forced: bool) -> Next;
    fn step(&self, character: &mut ModeContext, running: &Running) -> Next;
}

impl<M: Mode> AnyMode for M {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn can_crouch(&self) -> bool {
        M::CAN_CROUCH
    }

    fn start(&self, character: &ModeContext, is_forced: bool) -> Next {
        let data = self
            .wants_to_start(character)
            .or_else(|| is_forced.then(Default::default));
        data.as_ref().map(running::<M>).transpose()
    }

    fn step(&self, character: &mut ModeContext, before: &Running) -> Next {
        let mut data = before.data::<M>()?;
        let goes_on = Mode::step(self, character, &mut data) == ModeFlow::Continue;
        goes_on.then(|| running::<M>(&data)).transpose()
    }
}

impl Added {
    /// A mode that has been dropped neither starts nor goes on.
    fn run(&self, job: impl FnOnce(&dyn AnyMode) -> Next) -> Next {
        let mut next = self.with(job).unwrap_or(Ok(None))?;
        if let Some(next) = &mut next {
            next.is_added = true;
        }
        Ok(next)
    }
}

impl AnyMode for Added {
    fn name(&self) -> &'static str {
        self.name
    }

    fn can_crouch(&self) -> bool {
        self.can_crouch
    }

    fn start(&self, character: &ModeContext, is_forced: bool) -> Next {
        self.run(|mode| mode.start(character, is_forced))
    }

    fn step(&self, character: &mut ModeContext, running: &Running) -> Next {
        self.run(|mode| mode.step(character, running))
    }
}

#[derive(Clone, Default)]
pub struct Modes {
    /// By game code, in the order in which they are asked to start.
    added: Vec<Arc<Added>>,
    host: Host,
    /// A `Traversal`'s settings. Its moves are asked after those.
    pub moves: Moves,
}

impl fmt::Debug for Modes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self.added.iter().map(|mode| mode.name))
            .finish()
    }
}

fn built_in(id: ModeId) -> Option<&'static dyn AnyMode> {
    let mut all = moves::ALL.into_iter().chain([&Fly as &dyn AnyMode]);
    all.find(|mode| ModeId::of(mode.name()) == id)
}

impl Modes {
    /// Replaces any mode of the same name.
    pub fn add<M: Mode>(&mut self, mode: M) -> ModeId {
        let id = ModeId::of(M::NAME);
        // Every character knows how to fly.
        if TypeId::of::<M>() == TypeId::of::<Fly>() {
            self.added.retain(|known| known.id != id);
            return id;
        }
        let mode = self.host.add(mode);
        match self.added.iter_mut().find(|known| known.id == id) {
            Some(known) => *known = mode,
            None => self.added.push(mode),
        }
        id
    }

    pub fn has_added(&self) -> bool {
        self.added.iter().any(|mode| mode.is_loaded())
    }

    fn find_added(&self, id: ModeId) -> Option<&dyn AnyMode> {
        let found = self.added.iter().find(|mode| mode.id == id)?;
        found.is_loaded().then_some(&**found)
    }

    fn find(&self, running: &Running) -> Option<&dyn AnyMode> {
        match running.is_added {
            true => self.find_added(running.id),
            false => built_in(running.id),
        }
    }

    fn current(&self, state: &State) -> Option<&dyn AnyMode> {
        self.find(state.mode.as_ref()?)
    }

    /// False while the character is in a mode that game code has yet to add, as after a load or a
    /// hot reload.
    pub fn knows_current(&self, state: &State) -> bool {
        state.mode.is_none() || self.current(state).is_some()
    }

    pub fn can_crouch(&self, state: &State) -> bool {
        self.current(state).is_none_or(AnyMode::can_crouch)
    }

    /// The name of the mode that the character is in.
    pub fn name(&self, state: &State) -> &'static str {
        match self.current(state) {
            Some(mode) => mode.name(),
            None if state.travel.is_grounded() => Ground::NAME,
            None => Air::NAME,
        }
    }

    pub(super) fn enter(&self, id: ModeId, character: &ModeContext) -> Next {
        let mode = self.find_added(id).or_else(|| built_in(id));
        mode.ok_or(ModeFault::Unknown)?.start(character, true)
    }

    /// Reports the end of the move that `was` running and the start of the one that `is`.
    #[inline]
    pub(super) fn note_change(
        &self,
        was: Option<Running>,
        is: Option<Running>,
        path: &mut MoveResult,
    ) {
        let [was, is] = [was, is].map(|running| running.map(|running| running.id));
        if was != is {
            let name = |id| {
                moves::ALL
                    .map(AnyMode::name)
                    .into_iter()
                    .find(|name| Some(ModeId::of(name)) == id)
            };
            let ended = name(was).map(|mode| MovementEvent::MoveEnded { mode });
            let started = name(is).map(|mode| MovementEvent::MoveStarted { mode });
            ended
                .into_iter()
                .chain(started)
                .for_each(|event| path.note(event));
        }
    }

    fn is_replaced(&self, id: ModeId) -> bool {
        self.find_added(id).is_some()
    }

    /// The first mode that wants to start.
    pub(super) fn starting(&self, character: &ModeContext) -> Option<Result<Running, ModeFault>> {
        let ask = |mode: &dyn AnyMode| mode.start(character, false).transpose();
        let added = self.added.iter().find_map(|mode| ask(&**mode));
        if added.is_some() || !self.moves.is_enabled {
            return added;
        }
        let mut wanting = moves::ALL.into_iter().filter_map(ask);
        wanting.find(|start| !start.is_ok_and(|running| self.is_replaced(running.id)))
    }

    /// Lets the mode that is `running`, or else the first that wants to start, take a step.
    pub(super) fn step(&self, running: Option<Running>, character: &mut ModeContext) -> Next {
        let running = running.map(Ok).or_else(|| self.starting(character));
        let Some(running) = running.transpose()? else {
            return Ok(None);
        };
        let mode = self.find(&running).ok_or(ModeFault::Unknown)?;
        let next = mode.step(character, &running)?;
        match character.successor.take() {
            Some(successor) if self.is_replaced(successor.id) => {
                self.enter(successor.id, character)
            }
            successor => Ok(successor.or(next)),
        }
    }
}
