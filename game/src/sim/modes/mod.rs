//! The ways in which a character can move. One mode takes each step of time.

mod added;
mod air;
mod context;
mod fly;
mod ground;
mod jump;
mod registry;
mod running;
mod steer;
mod travel;

pub use added::{drop_added_modes, has_modes_from_a_library};
pub use context::{Input, ModeContext, ModeHit};
pub use fly::Fly;
pub use jump::JumpClock;
pub use registry::{AnyMode, ModeFault, Modes};
pub use running::{running, ModeId, Running};

use serde::{de::DeserializeOwned, Serialize};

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
    /// snapshots know the mode by. `ground`, `air` and `fly` are taken, and one that has the name of
    /// a [`Traversal`](crate::Traversal) move takes its place.
    const NAME: &'static str;

    /// False if the mode has another use for the crouch button.
    const CAN_CROUCH: bool = true;

    /// What it remembers from step to step, in 64 bytes at most: 16 numbers. It is part of a snapshot.
    /// A NaN in it ends the mode.
    type Data: Default + Serialize + DeserializeOwned;

    /// Asked before each step on the ground or in the air. `Some` starts the mode with that data.
    fn wants_to_start(&self, _character: &ModeContext) -> Option<Self::Data> {
        None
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
