//! The editor's animation preview leaves a player's Auto Apply on, and the scene is saved so. In the
//! game all of the model's clips would then play at once, against the state machine.

use crate::scene::nodes::all;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{animation::AnimationPlayer, graph::Graph, node::Node},
};
use fyroxed_base::scene::GameScene;

/// The character's players that had Auto Apply off, and for each whether it is being previewed.
#[derive(Default)]
pub struct QuietPlayers(Vec<(Handle<Node>, bool)>);

impl QuietPlayers {
    /// Switches Auto Apply off again where a preview has ended.
    pub fn update(&mut self, game: &GameScene, graph: &mut Graph, character: Handle<Node>) {
        let running = game.graph_switches.node_overrides.as_ref();
        self.0.retain_mut(|(handle, was_previewed)| {
            let is_previewed = running.is_some_and(|nodes| nodes.contains(handle));
            if std::mem::replace(was_previewed, is_previewed) && !is_previewed {
                if let Ok(player) = graph.try_get_mut_of_type::<AnimationPlayer>(*handle) {
                    player.set_auto_apply(false);
                }
            }
            is_previewed
        });
        if graph.is_valid_handle(character) {
            let quiet =
                all::<AnimationPlayer>(graph, character).filter(|(_, p)| !p.is_auto_apply());
            self.0.extend(quiet.map(|(handle, _)| (handle, false)));
        }
    }
}
