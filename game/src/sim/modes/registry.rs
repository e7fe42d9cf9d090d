//! The modes that one character knows, with their data as plain bytes.

use super::{air::Air, ground::Ground, Fly, Mode, ModeContext, ModeFlow};
use crate::sim::{moves, MovementEvent, Moves, Path, State};
use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

/// A hash of a mode's name, the same in every program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModeId(u32);

impl ModeId {
    /// 32-bit FNV-1a.
    fn of(name: &str) -> Self {
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(name.bytes().fold(0x811c_9dc5, mix))
    }
}

/// In two halves, since serde takes arrays of up to 32.
type Bytes = [[u8; 32]; 2];

/// A mode other than ground and air, and its data.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Running {
    id: ModeId,
    data: Bytes,
}

/// Why a mode has ended or not begun.
#[derive(Clone, Copy, Debug)]
pub enum ModeFault {
    Unknown,
    /// The data of the mode of this name is too large, or cannot be read back.
    Data(&'static str),
}

/// [`Mode`] without its type of data.
pub trait AnyMode: Send + Sync {
    fn name(&self) -> &'static str;
    fn can_crouch(&self) -> bool;
    fn start(&self, character: &ModeContext, is_forced: bool)
        -> Option<Result<Running, ModeFault>>;
    fn step(&self, character: &mut ModeContext, data: &Bytes)
        -> Result<Option<Running>, ModeFault>;
}

pub fn running<M: Mode>(data: &M::Data) -> Result<Running, ModeFault> {
    let (id, mut bytes) = (ModeId::of(M::NAME), Bytes::default());
    postcard::to_slice(data, bytes.as_flattened_mut()).map_err(|_| ModeFault::Data(M::NAME))?;
    Ok(Running { id, data: bytes })
}

impl<M: Mode> AnyMode for M {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn can_crouch(&self) -> bool {
        M::CAN_CROUCH
    }

    fn start(
        &self,
        character: &ModeContext,
        is_forced: bool,
    ) -> Option<Result<Running, ModeFault>> {
        let data = self
            .wants_to_start(character)
            .or_else(|| is_forced.then(Default::default));
        Some(running::<M>(&data?))
    }

    fn step(
        &self,
        character: &mut ModeContext,
        data: &Bytes,
    ) -> Result<Option<Running>, ModeFault> {
        let data = postcard::from_bytes(data.as_flattened());
        let mut data = data.map_err(|_| ModeFault::Data(M::NAME))?;
        let goes_on = Mode::step(self, character, &mut data) == ModeFlow::Continue;
        goes_on.then(|| running::<M>(&data)).transpose()
    }
}

#[derive(Clone, Default)]
pub struct Modes {
    /// By game code, in the order in which they are asked to start.
    added: Vec<Arc<dyn AnyMode>>,
    /// A `Traversal`'s settings. Its moves are asked after those.
    pub moves: Moves,
}

impl fmt::Debug for Modes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self.added.iter().map(|mode| mode.name()))
            .finish()
    }
}

impl Modes {
    /// Replaces any mode of the same name.
    pub fn add<M: Mode>(&mut self, mode: M) -> ModeId {
        match self.added.iter_mut().find(|known| known.name() == M::NAME) {
            Some(known) => *known = Arc::new(mode),
            None => self.added.push(Arc::new(mode)),
        }
        ModeId::of(M::NAME)
    }

    pub fn has_added(&self) -> bool {
        !self.added.is_empty()
    }

    fn find(&self, id: ModeId) -> Result<&dyn AnyMode, ModeFault> {
        let added = self.added.iter().map(Arc::as_ref);
        let mut all = added.chain(moves::ALL).chain([&Fly as &dyn AnyMode]);
        all.find(|mode| ModeId::of(mode.name()) == id)
            .ok_or(ModeFault::Unknown)
    }

    fn current(&self, state: &State) -> Option<&dyn AnyMode> {
        self.find(state.mode?.id).ok()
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

    pub(super) fn enter(
        &self,
        id: ModeId,
        character: &ModeContext,
    ) -> Result<Option<Running>, ModeFault> {
        self.find(id)?.start(character, true).transpose()
    }

    /// Reports the end of the move that `was` running and the start of the one that `is`.
    #[inline]
    pub(super) fn note_change(&self, was: Option<Running>, is: Option<Running>, path: &mut Path) {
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
        self.added.iter().any(|mode| ModeId::of(mode.name()) == id)
    }

    fn starting(&self, character: &ModeContext) -> Option<Result<Running, ModeFault>> {
        let added = self
            .added
            .iter()
            .find_map(|mode| mode.start(character, false));
        added.or_else(|| {
            self.moves.is_enabled.then_some(())?;
            let mut wanting = moves::ALL
                .iter()
                .filter_map(|mode| mode.start(character, false));
            wanting.find(|start| !start.is_ok_and(|running| self.is_replaced(running.id)))
        })
    }

    /// Lets the mode that is `running`, or else the first that wants to start, take a step.
    pub(super) fn step(
        &self,
        running: Option<Running>,
        character: &mut ModeContext,
    ) -> Result<Option<Running>, ModeFault> {
        let running = running.map(Ok).or_else(|| self.starting(character));
        let Some(running) = running.transpose()? else {
            return Ok(None);
        };
        let mut next = self.find(running.id)?.step(character, &running.data)?;
        if let Some(successor) = character.successor.take() {
            next = match self.is_replaced(successor.id) {
                true => self.enter(successor.id, character)?,
                false => Some(successor),
            };
        }
        Ok(next)
    }
}
