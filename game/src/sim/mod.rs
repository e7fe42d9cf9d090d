//! A character's movement as a function of plain data: see [`simulate`].
//!
//! Positions are those of the capsule's *foot*, the centre of its lower ball, and are measured from
//! the [`World`]'s origin unless they say otherwise.

mod attitude;
mod casts;
mod command;
mod config;
mod contacts;
mod crouch;
mod gravity;
mod influences;
mod modes;
mod mover;
mod moves;
mod output;
mod pitch;
mod reshape;
mod room;
mod state;
mod step;
mod surface;
mod wire;
mod world;

pub use attitude::Attitude;
pub use casts::{Hit, RayHit};
pub use command::{Command, ModeChange, SPEED_LIMIT};
pub use config::Config;
pub use contacts::{ContactKind, MAX_CONTACTS};
pub use gravity::GRAVITY_LIMIT;
pub use influences::props::{Push, Pushes};
pub use modes::{drop_added_modes, has_modes_from_a_library};
pub use modes::{Fly, Mode, ModeContext, ModeFault, ModeFlow, ModeHit, Modes};
pub use mover::{Footing, Mover, Support, SLOPE_TOLERANCE};
pub use moves::{ledge_at, names as move_names, Act, Cue, Moves, FULL_REACH, STATURE};
pub use output::{Events, GroundState, MoveResult, MovementEvent, Output};
pub use reshape::{reshape, ShapeAnswer, ShapeRequest};
pub use room::stands;
pub use state::State;
pub use step::simulate;
pub use surface::{Immersion, Material, Rules, SurfaceTag};
pub use wire::{Snapshot, LONGEST_TICK};
pub use world::{BakedPieces, BodyKind, Id, Motion, Neighbour, Prop, Solid, Source, World};

#[cfg(test)]
mod tests;
