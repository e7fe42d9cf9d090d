//! Reads a character's animation state machine, and plays clips over its pose.

mod action;
mod checks;
mod clip_speed;
mod cues;
mod directional;
pub mod machine;
mod overlay;
mod pace;
mod reactions;
mod stack;

pub use action::{ActionEnd, Actions, BodyPart, Character};
pub use checks::check_travel;
pub use clip_speed::{ClipSpeed, GaitSettings, FASTEST_PLAYBACK};
pub use cues::{CueInput, CuePlayer, MoveClips};
pub use directional::{DirectionalClip, Directions};
pub use overlay::{Overlay, OverlayOptions, Overlays, Rank};
pub use pace::{Pace, MOVING};
pub use reactions::{ReactionInput, ReactionSettings, Reactions};
pub use stack::{find_clip, OverlayStack};

use crate::{engine::rig::Search, geometry::Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Lists the nodes of a character's model, which stands along an up, with what its scripts know of
/// the model at rest.
pub type ModelSearch = for<'a> fn(&'a Graph, Handle<Node>, Vec3) -> Search<'a>;
