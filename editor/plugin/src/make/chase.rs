//! Sets an NPC on the player, whichever of the two is made first.

use super::Made;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::{Property, PropertyValue},
        graph::Graph,
        node::Node,
    },
};
use surefoot::{PathFollower, PlayerInput, SlopeMovement};

/// The property of a body that was made to chase the player. It tells such a follower from one that
/// the game's code sends somewhere.
const CHASES: &str = "Surefoot chases";

fn is_player(node: &Node) -> bool {
    let input = node.try_get_script::<PlayerInput>();
    input.is_some_and(|input| *input.enabled)
        && node.has_script::<SlopeMovement>()
        && node.is_globally_enabled()
}

fn target_of<'a>(graph: &'a Graph, body: &Node) -> Option<&'a Node> {
    let follower = body.try_get_script::<PathFollower>()?;
    graph.try_get_node(*follower.target).ok()
}

pub fn is_unsteered(graph: &Graph, body: Handle<Node>) -> bool {
    !is_player(&graph[body]) && target_of(graph, &graph[body]).is_none()
}

impl Made {
    /// With no player in the scene, the follower waits for [`Self::draw_chasers`].
    pub(super) fn add_chase(&mut self, graph: &mut Graph, scene_root: Handle<Node>) {
        let body = self.body;
        if !is_unsteered(graph, body) {
            return;
        }
        self.add_traversal(graph);
        if !graph[body].has_script::<PathFollower>() {
            let node = self.edits.scripts(graph, body);
            node.add_script(PathFollower::default());
            self.added.push("PathFollower");
        }
        if graph[body].find_first_property_ref(CHASES).is_none() {
            let mut properties = graph[body].properties.to_vec();
            properties.push(Property {
                name: CHASES.into(),
                value: PropertyValue::String("the player".into()),
            });
            self.edits.set_properties(graph, body, properties);
        }
        if let Some((player, _)) = graph.find(scene_root, &mut is_player) {
            self.set_target(graph, body, player);
            self.added.push("the player as its target");
        }
    }

    /// Makes this player the target of each chaser that has none, or whose player is switched off.
    pub(super) fn draw_chasers(&mut self, graph: &mut Graph, scene_root: Handle<Node>) {
        let is_retired = |node: &Node| node.has_script::<PlayerInput>() && !is_player(node);
        let is_waiting = |node: &Node| {
            node.find_first_property_ref(CHASES).is_some()
                && node.has_script::<PathFollower>()
                && target_of(graph, node).is_none_or(is_retired)
        };
        let waiting = graph
            .traverse_iter(scene_root)
            .filter(|(_, node)| is_waiting(node));
        let mut chasers: Vec<_> = waiting.map(|(handle, _)| handle).collect();
        chasers.retain(|chaser| *chaser != self.body);
        for &chaser in &chasers {
            self.set_target(graph, chaser, self.body);
        }
        if !chasers.is_empty() {
            self.added.push("a target for the NPCs that chase it");
        }
    }

    fn set_target(&mut self, graph: &mut Graph, chaser: Handle<Node>, player: Handle<Node>) {
        let node = self.edits.scripts(graph, chaser);
        if let Some(follower) = node.try_get_script_mut::<PathFollower>() {
            *follower.target = player;
        }
    }
}
