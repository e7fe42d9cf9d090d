//! Checks that there is something to stand on.

use super::{FaultKind, Round};
use crate::{
    engine::{nodes, Reporter},
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{BitMask, Collider},
        graph::Graph,
        node::Node,
    },
};

pub fn check_mask(
    graph: &Graph,
    body: Handle<Node>,
    mask: BitMask,
    round: Round,
    reporter: &mut Reporter,
) {
    if mask.0 == 0 || mask.0 != u32::MAX && misses_the_level(graph, body, mask, round) {
        reporter.fault(
            FaultKind::GroundMaskMatchesNothing,
            "no collider is in `ground.groups`, so there is nothing to stand on. Switch on a \
             group that is among the level's collision group memberships.",
        );
    }
}

/// False where there is no level to judge by, as in a prefab.
fn misses_the_level(graph: &Graph, body: Handle<Node>, mask: BitMask, round: Round) -> bool {
    let is_character =
        |(handle, node): (_, &Node)| handle == body || node.has_script::<SlopeMovement>();
    let mut has_level = false;
    // Backwards first. In play, an earlier character with the same mask answers for this one, so
    // that a whole crowd costs one walk of the graph and gets one message.
    for index in (0..body.index())
        .rev()
        .chain(body.index()..graph.capacity())
    {
        let handle = graph.handle_from_index(index);
        let Ok(node) = graph.try_get_node(handle) else {
            continue;
        };
        if round != Round::Listing && index < body.index() {
            let other = node.try_get_script::<SlopeMovement>();
            if other.is_some_and(|other| *other.ground.groups == mask && node.is_globally_enabled())
            {
                return false;
            }
        }
        let Some(solid) = node.cast::<Collider>().filter(|c| !c.is_sensor()) else {
            continue;
        };
        if !nodes::ancestry(graph, handle).any(is_character) {
            if solid.collision_groups().memberships.0 & mask.0 != 0 {
                return false;
            }
            has_level = true;
        }
    }
    has_level
}
