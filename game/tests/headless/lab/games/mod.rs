//! What a game does to a running scene.

mod busy_scene;
mod falls;
mod fixtures;
mod pauses;
mod replay;
mod scenes;

pub use busy_scene::BusyScene;
pub use falls::*;
pub use fixtures::*;
pub use pauses::*;
pub use scenes::Shift;

use super::*;
