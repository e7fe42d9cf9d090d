//! The ways in which a character can move. One mode takes each step of time.

mod air;
mod context;
mod cue;
mod fly;
mod ground;
mod host;
mod jump;
mod own_move;
mod registry;
mod running;
mod steer;

pub use context::{Handhold, Input, ModeContext, ModeHit, Skim, Surroundings, SweepShape};
pub use cue::{Cue, Placement, ShownCue, Timing};
pub use fly::Fly;
pub use host::{drop_added_modes, has_modes_from_a_library, lasting_name};
pub use jump::JumpClock;
pub use registry::{ModeFault, ModeList, Modes};
pub use running::{ModeId, Running, DATA_LIMIT};
pub use steer::Wish;

use serde::{de::DeserializeOwned, Serialize};

/// A larger [`Mode::speed_factor`] counts as this.
const MAX_SPEED_FACTOR: f32 = 10.0;

/// A way of moving, such as flying or running along a wall.
///
/// While a mode runs, the character still collides, faces its way, fits its capsule and reports its
/// velocity. Give it to [`add_mode`](crate::SlopeMovement::add_mode) to let it start by itself, or to
/// [`enter_mode`](crate::SlopeMovement::enter_mode) to start it now.
///
/// A mode replays correctly as long as all that it remembers is in its [`Data`](Self::Data).
///
/// ```
/// use surefoot::{Mode, ModeContext, ModeFlow};
///
/// /// Hangs in the air for half a second.
/// struct Hover;
///
/// impl Mode for Hover {
///     const NAME: &'static str = "hover";
///     /// Seconds so far.
///     type Data = f32;
///
///     fn step(&self, character: &mut ModeContext, time: &mut f32) -> ModeFlow {
///         *time += character.dt();
///         if *time > 0.5 {
///             return ModeFlow::End;
///         }
///         character.slide(character.wanted_velocity());
///         ModeFlow::Continue
///     }
/// }
///
/// surefoot::SlopeMovement::default().enter_mode(Hover);
/// ```
pub trait Mode: Send + Sync + 'static {
    /// What [`SlopeMovement::mode`](crate::SlopeMovement::mode) reports, and what commands and
    /// snapshots know the mode by. `ground`, `air` and `fly` are taken.
    const NAME: &'static str;

    /// Modes are asked to start from the highest priority down, and then in the order that they were
    /// added. Of two with one name, the higher takes the other's place.
    /// [`Traversal`](crate::Traversal)'s moves have -1.
    const PRIORITY: i8 = 0;

    /// False if the mode has another use for the crouch button.
    const CAN_CROUCH: bool = true;

    /// What it remembers from step to step, in 128 bytes at most: 32 numbers. It is part of a
    /// snapshot. A NaN in it ends the mode.
    type Data: Default + Serialize + DeserializeOwned;

    /// Asked before each step on the ground or in the air. `Some` starts the mode with that data.
    fn wants_to_start(&self, _character: &ModeContext) -> Option<Self::Data> {
        None
    }

    /// Asked once a tick, whichever mode the character is in. The speed that input asks for is
    /// multiplied by the answer, from 0 to 10, as for wading.
    fn speed_factor(&self, _character: &ModeContext) -> f32 {
        1.0
    }

    /// Takes one step, of 1/60 s or less. If the mode ends without moving, the ground or the air
    /// takes the step instead.
    fn step(&self, character: &mut ModeContext, data: &mut Self::Data) -> ModeFlow;
}

/// What follows a step of a [`Mode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModeFlow {
    /// The mode takes the next step too.
    Continue,
    /// The character walks or falls on, at the velocity that it has.
    End,
}
