//! A character's movement as a function of plain data: see [`simulate`].
//!
//! Positions are those of the capsule's *foot*, the centre of its lower ball, and are measured from
//! the [`World`]'s origin unless they say otherwise.

mod command;
mod config;
mod influences;
mod modes;
mod mover;
mod output;
mod shape;
mod state;
mod step;
#[cfg(test)]
pub mod tests;
mod wire;
mod world;

pub use command::{Command, ModeChange, SPEED_LIMIT};
pub use config::Config;
pub use influences::shoving::Shove;
pub use influences::{
    attitude::Attitude,
    gravity::GRAVITY_LIMIT,
    props::{Push, Pushes},
};
pub use modes::{
    drop_added_modes, has_modes_from_a_library, lasting_name, Cue, Fly, Handhold, Mode,
    ModeContext, ModeFault, ModeFlow, ModeHit, Modes, Placement, ShownCue, Skim, Surroundings,
    SweepShape, Timing, DATA_LIMIT,
};
pub use mover::{Footing, Mover, Support, SLOPE_TOLERANCE};
pub use output::{Events, GroundState, MoveResult, MovementEvent, Output};
pub use shape::{
    reshape, stands, BodySize, RoomSearch, ShapeAnswer, ShapeRequest, CROUCHED_POSE, STATURE,
};
pub use state::State;
pub use step::simulate;
pub use wire::{Snapshot, LONGEST_TICK};
pub use world::{
    BakedPieces, BodyKind, ContactKind, Hit, Id, Immersion, Material, Motion, Neighbour, Prop,
    RayHit, Rules, Solid, Source, SurfaceTag, World, MAX_CONTACTS, TOUCHING,
};
