//! An NPC that walks from waypoint to waypoint.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use surefoot::{PathFollower, PathStatus};

/// A character with this tag patrols.
pub const NPC_TAG: &str = "npc";
/// It visits the nodes with this tag, in the order in which they were made.
pub const WAYPOINT_TAG: &str = "waypoint";

/// Sends the character on to the next waypoint, once it is done with the last.
pub fn patrol(graph: &mut Graph, body: Handle<Node>) {
    let Some(follower) = graph[body].try_get_script::<PathFollower>() else {
        return graph[body].add_script(PathFollower::default());
    };
    if follower.status() == PathStatus::Walking {
        return;
    }
    let tagged = graph
        .pair_iter()
        .filter(|(_, node)| node.tag() == WAYPOINT_TAG);
    let waypoints: Vec<_> = tagged.map(|(handle, _)| handle).collect();
    let mut later = waypoints
        .iter()
        .skip_while(|waypoint| **waypoint != *follower.target);
    let next = later
        .nth(1)
        .or(waypoints.first())
        .copied()
        .unwrap_or_default();
    if let Some(follower) = graph[body].try_get_script_mut::<PathFollower>() {
        follower.follow(next);
    }
}
