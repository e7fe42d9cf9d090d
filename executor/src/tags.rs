//! The tags by which a scene tells the game what its nodes are. A zone is a body with a sensor.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// With a number, as in `checkpoint:2`: a zone whose origin a fallen player returns to. 0 is the start.
pub const CHECKPOINT: &str = "checkpoint:";
/// The zone that stops the clock.
pub const FINISH: &str = "finish";
/// A zone in which the player's capsule is drawn.
pub const SHOW_CAPSULE: &str = "show capsule";
/// A zone in which the enemies chase the player.
pub const GUARDED: &str = "guarded";
/// A character with a `PathFollower` and a `Knockdown`. Another scene may well have its own use for "enemy".
pub const ENEMY: &str = "playground enemy";
/// With an angle, as in `ramp:35`: a node that is coloured by whether it is walkable.
pub const RAMP: &str = "ramp:";

/// The nodes whose tag is `prefix` and a number, with that number.
pub(crate) fn numbered<'a, T: std::str::FromStr>(
    graph: &'a Graph,
    prefix: &'a str,
) -> impl Iterator<Item = (T, &'a Node)> {
    let number = move |node: &Node| node.tag().strip_prefix(prefix)?.parse().ok();
    graph
        .linear_iter()
        .filter_map(move |node| Some((number(node)?, node)))
}

/// The tags of the zones that a body is in.
pub(crate) fn around(graph: &Graph, body: Handle<Node>) -> Vec<String> {
    let children = graph[body].children().iter();
    let colliders = children.filter_map(|child| graph[*child].cast::<Collider>());
    let sensors = colliders.flat_map(|collider| collider.active_intersects(&graph.physics));
    let zones = sensors.filter_map(|sensor| {
        graph
            .try_get_node(graph.try_get(sensor).ok()?.parent())
            .ok()
    });
    zones.map(|zone| zone.tag().to_owned()).collect()
}
