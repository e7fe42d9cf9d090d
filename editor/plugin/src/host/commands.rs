//! The entries on the editor's undo stack.

use crate::scene::edits::Edits;
use fyrox::{core::pool::Handle, scene::node::Node};
use fyroxed_base::{
    command::{CommandContext, CommandTrait},
    scene::{
        commands::{ChangeSelectionCommand, GameSceneContext},
        Selection,
    },
    world::selection::GraphSelection,
};

/// Edits that were made and then undone, so that the editor's stack is what applies them. That way
/// a step that fails or changes nothing never reaches the stack.
#[derive(Debug)]
pub struct Undoable {
    name: String,
    edits: Edits,
    selection: Option<ChangeSelectionCommand>,
}

impl Undoable {
    pub fn new(name: impl Into<String>, undone: Edits) -> Self {
        Self {
            name: name.into(),
            edits: undone,
            selection: None,
        }
    }

    pub fn selecting(mut self, node: Handle<Node>) -> Self {
        let selection = Selection::new(GraphSelection::single_or_empty(node));
        self.selection = Some(ChangeSelectionCommand::new(selection));
        self
    }
}

impl CommandTrait for Undoable {
    fn name(&mut self, _: &dyn CommandContext) -> String {
        self.name.clone()
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
        self.edits.redo(graph);
        if let Some(selection) = &mut self.selection {
            selection.execute(context);
        }
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        if let Some(selection) = &mut self.selection {
            selection.revert(context);
        }
        let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
        self.edits.undo(graph);
    }

    fn finalize(&mut self, context: &mut dyn CommandContext) {
        let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
        std::mem::take(&mut self.edits).forget(graph);
    }
}
