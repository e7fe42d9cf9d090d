//! The scripts that go on the level rather than on a character, and the checks on the level.

pub mod checks;
mod falling;
pub mod gravity_zone;
pub mod navmesh;
pub mod platform;
pub mod surface;
pub mod water;

use crate::{engine::ragdoll, SlopeMovement};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Whether a body is a character's, or a limb of a fallen character. A character rides a belt and follows
/// a zone's gravity by itself, so the level's scripts must not take such a body for a prop.
fn is_of_character(graph: &Graph, body: Handle<Node>) -> bool {
    graph[body].has_script::<SlopeMovement>() || ragdoll::is_limb(graph, body)
}
