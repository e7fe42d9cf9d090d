//! Reads a character's animation state machine, and plays clips over its pose.

mod action;
mod checks;
mod clip_speed;
mod directional;
pub mod machine;
mod overlay;
mod pace;
mod reactions;
mod stack;

pub use action::{ActionEnd, Actions, BodyPart, Character};
pub use checks::check_travel;
pub use clip_speed::{ClipSpeed, GaitSettings, FASTEST_PLAYBACK};
pub use directional::{DirectionalClip, Directions};
pub use overlay::{Overlay, OverlayOptions, Overlays, Rank};
pub use pace::{Pace, MOVING};
pub use reactions::{ReactionInput, ReactionSettings, Reactions};
pub use stack::{find_clip, OverlayStack};
