//! What the user is working on.

use crate::{
    host::assets::ModelFile,
    scene::{nodes, trial_faults},
    ui::panel::Summary,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody, Scene},
};
use fyroxed_base::{scene::GameScene, Editor};
use surefoot::checks;

/// The scene being edited, and the one node that is selected in it, if there is one.
#[derive(Clone, Copy)]
pub struct Focus {
    pub scene: Handle<Scene>,
    pub root: Handle<Node>,
    pub selected: Handle<Node>,
    pub character: Handle<Node>,
}

impl Focus {
    pub fn of(editor: &Editor) -> Option<Self> {
        let entry = editor.scenes.current_scene_entry_ref();
        let game = entry.controller.downcast_ref::<GameScene>()?;
        let selected = match entry.selection.as_graph().map(|graph| graph.nodes()) {
            Some([only]) => *only,
            Some(_) => Handle::NONE,
            None => Self::animated(editor).unwrap_or_default(),
        };
        let graph = &editor.engine.scenes[game.scene].graph;
        Some(Self {
            scene: game.scene,
            root: game.scene_content_root,
            selected,
            character: nodes::character_at(graph, selected).unwrap_or_default(),
        })
    }

    /// The animation and state machine editors replace the selection with one of their own.
    fn animated(editor: &Editor) -> Option<Handle<Node>> {
        let selection = &editor.scenes.current_scene_entry_ref().selection;
        let player = selection.as_animation::<Node>().map(|s| s.animation_player);
        player.or_else(|| selection.as_absm::<Node>().map(|s| s.absm_node_handle))
    }

    pub fn summary(&self, graph: &Graph, marked: Handle<Node>, file: Option<ModelFile>) -> Summary {
        let name = |node| graph.try_get_node(node).ok().map(|node| node.name_owned());
        let faults = || checks::check(graph, self.character).into_iter();
        let is_candidate = graph.try_get_node(self.selected).is_ok_and(|node| {
            let body = node.cast::<RigidBody>();
            let is_upright = || nodes::capsule(graph, self.selected).is_some();
            self.selected != self.root
                && (body.is_some() && is_upright()
                    || surefoot::editor::has_skin(graph, self.selected))
        });
        let is_readable = file.as_ref().is_some_and(|file| file.repairs.is_ok());
        Summary {
            character: name(self.character)
                .map(|name| (name, faults().map(|fault| fault.to_string()).collect())),
            trial_faults: trial_faults::of(graph, self.character),
            can_make: self.character.is_some() || is_candidate || is_readable,
            file,
            marked_for: name(marked),
        }
    }
}
