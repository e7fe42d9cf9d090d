//! The entries on the editor's undo stack.

use crate::{
    edits::Edits,
    make::{Recipe, Survey},
};
use fyrox::{
    core::{log::Log, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyroxed_base::{
    command::{CommandContext, CommandTrait},
    scene::{
        commands::{ChangeSelectionCommand, GameSceneContext},
        Selection,
    },
    world::selection::GraphSelection,
};
use surefoot::preset::Preset;

#[derive(Debug)]
pub enum Action {
    MakeCharacter(Box<(Survey, Recipe)>),
    ApplyPreset {
        name: String,
        preset: Box<Preset>,
        body: Handle<Node>,
    },
}

/// Acts when it is first executed, since only then has the editor left any animation preview,
/// which would put its own copies of the nodes back over the changes.
#[derive(Debug)]
pub struct Undoable {
    action: Action,
    edits: Option<Edits>,
    selection: Option<ChangeSelectionCommand>,
}

impl Undoable {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            edits: None,
            selection: None,
        }
    }

    fn act(&mut self, context: &mut GameSceneContext) -> Edits {
        let graph = &mut context.scene.graph;
        let mut edits = Edits::default();
        match &self.action {
            Action::MakeCharacter(choices) => match choices.0.make_undoably(graph, &choices.1) {
                Ok(made) => {
                    let (name, added) = (graph[made.body].name(), made.added.join(", "));
                    Log::info(format!("Surefoot: made \"{name}\". Added: [{added}]"));
                    for clip in made.unmeasured {
                        Log::warn(format!(
                            "Surefoot: the feet in \"{clip}\" show no steady speed, so \"{name}\" \
                             plays it as it is. If they skate, list it in CharacterAnimator's \
                             `clip_speeds`."
                        ));
                    }
                    let body = Selection::new(GraphSelection::single_or_empty(made.body));
                    self.selection = Some(ChangeSelectionCommand::new(body));
                    edits = made.edits;
                }
                Err(refusal) => Log::err(format!("Surefoot: {refusal}")),
            },
            Action::ApplyPreset { name, preset, body } if graph.is_valid_handle(*body) => {
                let node = edits.scripts(graph, *body);
                preset.apply_to(node);
                Log::info(format!("Surefoot: applied {name} to \"{}\"", node.name()));
            }
            Action::ApplyPreset { .. } => {}
        }
        edits
    }
}

impl CommandTrait for Undoable {
    fn name(&mut self, _: &dyn CommandContext) -> String {
        match &self.action {
            Action::MakeCharacter(..) => "Make Character".into(),
            Action::ApplyPreset { name, .. } => format!("Apply Preset {name}"),
        }
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        let game = context.get_mut::<GameSceneContext>();
        match &mut self.edits {
            Some(edits) => edits.redo(&mut game.scene.graph),
            None => self.edits = Some(self.act(game)),
        }
        if let Some(selection) = &mut self.selection {
            selection.execute(context);
        }
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        if let Some(selection) = &mut self.selection {
            selection.revert(context);
        }
        if let Some(edits) = &mut self.edits {
            edits.undo(&mut context.get_mut::<GameSceneContext>().scene.graph);
        }
    }

    fn finalize(&mut self, context: &mut dyn CommandContext) {
        if let Some(edits) = self.edits.take() {
            edits.forget(&mut context.get_mut::<GameSceneContext>().scene.graph);
        }
    }
}
