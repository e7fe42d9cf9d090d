//! Reads a character's animation state machine, and plays clips over its pose.

mod actions;
mod checks;
mod cues;
mod directional;
pub mod machine;
mod overlay;
mod pace;
mod reactions;

pub use actions::{Action, ActionEnd, Actions, BodyPart, Course, CourseInput};
pub use checks::check_travel;
pub use cues::{CueInput, CuePlayer, MoveClips};
pub use directional::{DirectionalClip, Directions};
pub use overlay::{
    find_clip, BlendTimes, BoundClip, Character, ClipSignal, Overlay, OverlayId, OverlayOptions,
    OverlayStack, Overlays, Pass, Played, Rank,
};
pub use pace::{Pace, MOVING};
pub use reactions::{ReactionInput, ReactionSettings, Reactions};

use crate::{engine::rig::Search, geometry::Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Lists the nodes of a character's model, which stands along an up, with what its scripts know of
/// the model at rest.
pub type ModelSearch = for<'a> fn(&'a Graph, Handle<Node>, Vec3) -> Search<'a>;
