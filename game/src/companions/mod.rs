//! Small optional scripts that drive or follow a character.

mod animator;
mod camera;
mod input;
mod machine;
mod platform;

pub use animator::{AnimatorParameters, CharacterAnimator, ClipSpeed};
pub use camera::FollowCamera;
pub use input::PlayerInput;
pub use platform::MovingPlatform;

use crate::{nodes, SlopeMovement};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

const NO_CHARACTER: &str = "neither this node nor one above it has a SlopeMovement. Put this \
                            script on the character's body, beside one.";

/// The nearest node at or above `node` that has a [`SlopeMovement`].
fn character_at(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let found = nodes::ancestry(graph, node).find(|(_, node)| node.has_script::<SlopeMovement>());
    found.map(|(handle, _)| handle)
}
