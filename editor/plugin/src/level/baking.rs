//! Bakes a navmesh on another thread, and adds it to its scene as one undo step.

use crate::{
    host::{commands::Undoable, focus::Focus, guard::attempt},
    make::Refusal,
    scene::edits::Edits,
    ui::progress::ProgressWindow,
};
use fyrox::{
    core::{log::Log, pool::Handle, Uuid},
    graph::SceneGraph,
    scene::{graph::Graph, navmesh::NavigationalMesh, node::Node},
};
use fyroxed_base::{command::Command, scene::GameScene, Editor, Message};
use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};
use surefoot::{
    editor::{BakeJob, BakeProgress, Baked},
    BakedNavmesh,
};

/// It must end in `finish` or `cancel`.
pub struct Bake {
    pub window: ProgressWindow,
    /// The editor's id of the scene, which need not stay the current one.
    scene: Uuid,
    character: String,
    progress: Arc<BakeProgress>,
    thread: JoinHandle<Result<Baked, Refusal>>,
}

fn failure(character: &str, cause: impl std::fmt::Display) -> Refusal {
    Refusal(format!(
        "The bake for \"{character}\" has failed ({cause})."
    ))
}

impl Bake {
    /// For the selected character.
    pub fn start(focus: Focus, editor: &mut Editor) -> Result<Self, Refusal> {
        let graph = &editor.engine.scenes[focus.scene].graph;
        let Ok(character) = graph
            .try_get_node(focus.character)
            .map(|it| it.name_owned())
        else {
            return Err(Refusal(
                "Select the character that the navmesh is for.".into(),
            ));
        };
        let job = BakeJob::gather(graph, focus.character).map_err(|it| Refusal(it.to_string()))?;
        let progress = Arc::new(BakeProgress::default());
        let (shared, name) = (progress.clone(), character.clone());
        let run = move || match attempt(|| job.run(&shared)) {
            Ok(outcome) => outcome.map_err(|error| Refusal(error.to_string())),
            Err(panic) => Err(failure(&name, panic)),
        };
        let thread = thread::Builder::new()
            .name("Surefoot bake".into())
            .spawn(run);
        let thread = thread.map_err(|error| failure(&character, error))?;
        let words = format!("Baking navigation for \"{character}\". You can go on working.");
        Ok(Self {
            window: ProgressWindow::open(&words, editor.engine.user_interfaces.first_mut()),
            scene: editor.scenes.current_scene_entry_ref().id,
            character,
            progress,
            thread,
        })
    }

    /// Whether its scene has been closed.
    pub fn is_orphaned(&self, editor: &Editor) -> bool {
        editor.scenes.entry_by_scene_id(self.scene).is_none()
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn show_progress(&self, editor: &Editor) {
        let ui = editor.engine.user_interfaces.first();
        self.window.show(self.progress.fraction(), ui);
    }

    /// The thread holds only copies, so it is left to end by itself.
    pub fn cancel(self, editor: &Editor) {
        self.progress.cancel();
        self.window.close(editor.engine.user_interfaces.first());
        Log::info(format!(
            "Surefoot: cancelled the bake for \"{}\"",
            self.character
        ));
    }

    /// The command goes straight to its own scene's stack. A message would go to whichever scene is
    /// current when it arrives.
    pub fn finish(self, editor: &mut Editor) -> Result<(), Refusal> {
        self.window.close(editor.engine.user_interfaces.first());
        let outcome = self.thread.join();
        let baked = outcome.map_err(|_| failure(&self.character, "its thread has stopped"))??;
        let Some(entry) = editor.scenes.entry_by_scene_id_mut(self.scene) else {
            return Ok(());
        };
        let Some(game) = entry.controller.downcast_ref::<GameScene>() else {
            return Ok(());
        };
        let (graph, mut edits) = (
            &mut editor.engine.scenes[game.scene].graph,
            Edits::default(),
        );
        let earlier = baked.replaces(graph);
        let navmesh = edits.add(graph, baked.into_node(), game.scene_content_root);
        if let Some(earlier) = earlier {
            edits.redirect(graph, game.scene_content_root, vec![(earlier, navmesh)]);
            retire(graph, &mut edits, earlier);
        }
        log(&graph[navmesh], &self.character);
        edits.undo(graph);

        let mut step = Undoable::new("Bake Navigation", edits);
        let selected = entry.selection.as_graph().map(|it| it.nodes().to_vec());
        let selected = selected.unwrap_or_default();
        let is_edited = entry.selection.as_navmesh().is_some();
        if earlier.is_some_and(|earlier| is_edited || selected.contains(&earlier)) {
            step = step.selecting(navmesh);
        }
        entry.has_unsaved_changes = true;
        let (stack, selection) = (&mut entry.command_stack, &mut entry.selection);
        entry
            .controller
            .do_command(stack, Command::new(step), selection, &mut editor.engine);
        editor.message_sender.send(Message::ForceSync);
        Ok(())
    }
}

/// A part of a prefab would come back at the next load if it were removed.
fn retire(graph: &mut Graph, edits: &mut Edits, navmesh: Handle<Node>) {
    let node = &graph[navmesh];
    match node.resource().is_some() && !node.is_resource_instance_root() {
        true => edits.disable(graph, navmesh),
        false => edits.remove(graph, navmesh),
    }
}

fn log(navmesh: &Node, character: &str) {
    let mesh = navmesh.cast::<NavigationalMesh>();
    let triangles = mesh.map_or(0, |mesh| mesh.navmesh_ref().triangles().len());
    let links = BakedNavmesh::links_of(navmesh).len();
    Log::info(format!(
        "Surefoot: baked navigation for \"{character}\": {triangles} triangles and {links} links"
    ));
}
