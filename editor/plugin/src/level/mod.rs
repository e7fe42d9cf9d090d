//! The tools for a level: Make Solid, the pieces in the Create menu, and Bake navigation.

mod baking;
mod looks;
mod pieces;
mod placing;
mod resizing;
mod scenery;
mod solid;
mod summary;
mod wall;

use crate::{
    host::{assets, commands::Undoable, focus::Focus},
    make::Refusal,
    scene::edits::Edits,
    ui::{
        files::tell,
        level_panel::{LevelPanel, LevelSummary},
    },
};
use baking::Bake;
use fyrox::{
    core::{log::Log, pool::Handle, Uuid},
    gui::{
        menu::{MenuItem, MenuItemMessage, SortingPredicate},
        message::UiMessage,
        stack_panel::StackPanel,
    },
    scene::node::Node,
};
use fyroxed_base::{menu::create_menu_item, Editor};
use pieces::Piece;
use surefoot::BakedNavmesh;

#[derive(Clone, Copy)]
pub enum Request {
    MakeSolid,
    Create(Piece),
    Bake,
    CancelBake,
}

#[derive(Default)]
pub struct LevelTools {
    /// Those that are drawn for the selection.
    pub navmeshes: Vec<Handle<Node>>,
    menu_items: Vec<(Handle<MenuItem>, Request)>,
    panel: Option<LevelPanel>,
    bake: Option<Bake>,
    /// Whether the editor's own drawing of navmeshes has been switched off since it started.
    has_hidden_vertices: bool,
}

impl LevelTools {
    /// `head` is the top of the inspector.
    pub fn start(&mut self, head: Option<Handle<StackPanel>>, editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let mut item = |text: &str, request| {
            let item = create_menu_item(text, Uuid::new_v4(), vec![], ctx);
            self.menu_items.push((item, request));
            item
        };
        let utils = [
            item("Make Solid", Request::MakeSolid),
            item("Bake Navigation", Request::Bake),
        ];
        let pieces = Piece::ALL.map(|piece| item(piece.name(), Request::Create(piece)));
        let create = editor.menu.create_entity_menu.menu;
        for item in pieces {
            ui.send(create, MenuItemMessage::AddItem(item));
        }
        ui.send(
            create,
            MenuItemMessage::Sort(SortingPredicate::sort_by_text()),
        );
        for item in utils {
            ui.send(editor.menu.utils_menu.menu, MenuItemMessage::AddItem(item));
        }
        self.panel = head.map(|head| LevelPanel::new(head, ui));
    }

    pub fn request(&self, message: &UiMessage) -> Option<Request> {
        if let Some(MenuItemMessage::Click) = message.data() {
            let mut items = self.menu_items.iter();
            items.find_map(|(item, request)| (message.destination() == *item).then_some(*request))
        } else if self
            .bake
            .as_ref()
            .is_some_and(|bake| bake.window.is_cancel(message))
        {
            Some(Request::CancelBake)
        } else {
            self.panel.as_ref()?.handle(message)
        }
    }

    pub fn serve(
        &mut self,
        request: Request,
        focus: Focus,
        editor: &mut Editor,
    ) -> Result<(), Refusal> {
        match request {
            Request::MakeSolid => make_solid(focus, editor)?,
            Request::Create(piece) => create(piece, focus, editor),
            Request::Bake if self.is_baking() => {
                return Err(Refusal(
                    "A bake is running. Wait for it, or cancel it.".into(),
                ));
            }
            Request::Bake => self.bake = Some(Bake::start(focus, editor)?),
            Request::CancelBake => self.cancel_bake(editor),
        }
        Ok(())
    }

    pub fn is_baking(&self) -> bool {
        self.bake.is_some()
    }

    pub fn cancel_bake(&mut self, editor: &Editor) {
        if let Some(bake) = self.bake.take() {
            bake.cancel(editor);
        }
    }

    /// Call every frame. A finished bake waits for a frame in which it `may_edit` the scene.
    pub fn update_bake(&mut self, may_edit: bool, editor: &mut Editor) -> Result<(), Refusal> {
        if let Some(bake) = self.bake.take_if(|bake| bake.is_orphaned(editor)) {
            bake.cancel(editor);
        }
        if let Some(bake) = &self.bake {
            bake.show_progress(editor);
        }
        let may_edit = may_edit && editor.mode.is_edit();
        match self.bake.take_if(|bake| may_edit && bake.is_finished()) {
            Some(bake) => bake.finish(editor),
            None => Ok(()),
        }
    }

    /// Call every frame, and before each command, while the selection is still the one that was edited.
    pub fn keep_pieces_whole(&self, editor: &mut Editor) {
        if let Some(focus) = Focus::of(editor) {
            let selection = editor.scenes.current_scene_entry_ref().selection.as_graph();
            let selected = selection.map_or(&[][..], |selection| selection.nodes());
            resizing::update(&mut editor.engine.scenes[focus.scene].graph, selected);
        }
    }

    /// Call after the scene or the selection has changed.
    pub fn show(&mut self, editor: &mut Editor) {
        let mut summary = LevelSummary::default();
        self.navmeshes.clear();
        if let Some(focus) = Focus::of(editor) {
            self.hide_vertices(focus, editor);
            let graph = &editor.engine.scenes[focus.scene].graph;
            self.navmeshes = summary::navmeshes(graph, focus);
            summary = summary::of(graph, focus, &self.navmeshes);
        }
        if let Some(panel) = &mut self.panel {
            panel.show(summary, editor.engine.user_interfaces.first());
        }
    }

    /// By default the editor draws a ball of hundreds of lines round every vertex of every navmesh.
    /// On a baked one those hide the level, and take most of each frame.
    fn hide_vertices(&mut self, focus: Focus, editor: &mut Editor) {
        if self.has_hidden_vertices || !editor.settings.navmesh.draw_all {
            return;
        }
        let graph = &editor.engine.scenes[focus.scene].graph;
        if graph
            .linear_iter()
            .any(|node| node.has_script::<BakedNavmesh>())
        {
            self.has_hidden_vertices = true;
            editor.settings.navmesh.draw_all = false;
            Log::info(
                "Surefoot: switched off Draw All, under Navmesh in the editor's settings, which is \
                 slow for a baked navmesh. Select a navmesh or a follower to see it.",
            );
        }
    }
}

fn make_solid(focus: Focus, editor: &mut Editor) -> Result<(), Refusal> {
    let (graph, mut edits) = (
        &mut editor.engine.scenes[focus.scene].graph,
        Edits::default(),
    );
    let solid = solid::make_solid(graph, &mut edits, focus.root, focus.selected)?;
    Log::info(format!(
        "Surefoot: made \"{}\" solid. Colliders added: {}",
        graph[focus.selected].name(),
        solid.colliders
    ));
    edits.undo(graph);
    editor
        .message_sender
        .do_command(Undoable::new("Make Solid", edits));
    if let Some(warning) = solid.warning {
        Log::warn(format!("Surefoot: {warning}"));
        tell(&warning, editor.engine.user_interfaces.first_mut());
    }
    Ok(())
}

fn create(piece: Piece, focus: Focus, editor: &mut Editor) {
    let Some(sight) = assets::line_of_sight(editor) else {
        return;
    };
    let (graph, mut edits) = (
        &mut editor.engine.scenes[focus.scene].graph,
        Edits::default(),
    );
    let place = placing::place(piece, graph, focus.root, &sight);
    let body = piece.build(&place, graph, focus.root);
    edits.note_added(body);
    Log::info(format!(
        "Surefoot: put \"{}\" {}",
        graph[body].name(),
        place.story
    ));
    edits.undo(graph);
    let command = Undoable::new(format!("Create {}", piece.name()), edits);
    editor.message_sender.do_command(command.selecting(body));
}
