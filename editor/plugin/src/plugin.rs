//! Connects the dialog, the panel and the preview to the editor.

use crate::{
    commands::{Action, Undoable},
    make::{Recipe, Survey},
    nodes,
    players::QuietPlayers,
    preview::{Drawing, Preview},
    ui::{
        dialog::{Answer, Dialog},
        echo::Mute,
        files::{ask_for_preset, complain},
        panel::{Panel, Request, Summary},
    },
};
use fyrox::{
    core::{log::Log, pool::Handle, uuid, Uuid},
    engine::ApplicationLoopController,
    graph::SceneGraph,
    gui::{
        file_browser::{FileSelector, FileSelectorMessage, FileSelectorMode},
        inspector::Inspector,
        menu::{MenuItem, MenuItemMessage},
        message::UiMessage,
        widget::WidgetMessage,
    },
    scene::{graph::Graph, node::Node, rigidbody::RigidBody, Scene},
};
use fyroxed_base::{
    menu::create_menu_item, plugin::EditorPlugin, plugins::inspector::InspectorPlugin,
    scene::GameScene, Editor, Message,
};
use std::{cell::Ref, path::Path};
use surefoot::{checks, preset::Preset};

const MAKE_CHARACTER: Uuid = uuid!("9b1f4c62-7d3e-4a85-b0c9-5e2a8f61d437");

/// Surefoot's tools: Make Character, the preview, the set-up checks and presets.
#[derive(Default)]
pub struct SurefootEditorPlugin {
    menu_item: Handle<MenuItem>,
    panel: Option<Panel>,
    inspector: Handle<Inspector>,
    mute: Mute,
    dialog: Option<Dialog>,
    /// The open window for a file to apply, and the one for a file to export to.
    applying: Handle<FileSelector>,
    exporting: Handle<FileSelector>,
    preview: Preview,
    players: QuietPlayers,
    /// The character that was selected last, which the level stays marked for.
    last_character: Handle<Node>,
    /// Whether the panel still describes the scene.
    is_current: bool,
}

/// The scene being edited, and the one node that is selected in it, if there is one.
#[derive(Clone, Copy)]
struct Focus {
    scene: Handle<Scene>,
    root: Handle<Node>,
    selected: Handle<Node>,
    character: Handle<Node>,
}

impl Focus {
    fn of(editor: &Editor) -> Option<Self> {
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

    fn summary(&self, graph: &Graph, marked: Handle<Node>) -> Summary {
        let name = |node| graph.try_get_node(node).ok().map(|node| node.name_owned());
        let faults = || checks::check(graph, self.character).into_iter();
        let is_candidate = graph.try_get_node(self.selected).is_ok_and(|node| {
            let body = node.cast::<RigidBody>();
            let is_upright = || nodes::capsule(graph, self.selected).is_some();
            self.selected != self.root
                && (body.is_some() && is_upright()
                    || surefoot::editor::has_skin(graph, self.selected))
        });
        Summary {
            character: name(self.character)
                .map(|name| (name, faults().map(|fault| fault.to_string()).collect())),
            can_make: self.character.is_some() || is_candidate,
            marked_for: name(marked),
        }
    }
}

/// Sends the command, unless it would be an undo step that does nothing.
fn make_character(survey: Survey, recipe: Recipe, focus: Focus, editor: &mut Editor) {
    let graph = &mut editor.engine.scenes[focus.scene].graph;
    let ui = editor.engine.user_interfaces.first_mut();
    if survey.body.is_some() {
        let mut edits = match survey.make_undoably(graph, &recipe) {
            Ok(trial) => trial.edits,
            Err(refusal) => return complain(refusal, ui),
        };
        if edits.is_empty() {
            return Log::info(format!("Surefoot: \"{}\" lacks nothing", survey.name));
        }
        edits.undo(graph);
        edits.forget(graph);
    }
    let action = Action::MakeCharacter((survey, recipe).into());
    editor.message_sender.do_command(Undoable::new(action));
}

/// A window or a button that goes takes the keyboard's focus with it, and Ctrl+Z would go unheard.
fn return_keyboard(editor: &Editor) {
    let ui = editor.engine.user_interfaces.first();
    ui.send(editor.scene_viewer.frame(), WidgetMessage::Focus);
}

fn apply_preset(name: String, preset: Preset, body: Handle<Node>, editor: &Editor) {
    let preset = preset.into();
    let action = Action::ApplyPreset { name, preset, body };
    editor.message_sender.do_command(Undoable::new(action));
}

impl SurefootEditorPlugin {
    /// What is being painted over the scene's view.
    pub fn drawing(&self) -> Ref<'_, Drawing> {
        self.preview.drawing()
    }

    fn serve(&mut self, request: Request, editor: &mut Editor) {
        let Some(focus) = Focus::of(editor) else {
            let cause = "Open a scene and select a model first.";
            return complain(cause, editor.engine.user_interfaces.first_mut());
        };
        let graph = &editor.engine.scenes[focus.scene].graph;
        let ui = editor.engine.user_interfaces.first_mut();
        match request {
            Request::Make => match Survey::of(graph, focus.root, focus.selected) {
                Ok(mut survey) => {
                    survey.find_clips(graph, &editor.engine.resource_manager);
                    self.dialog = Some(Dialog::open(survey, graph, ui));
                }
                Err(refusal) => complain(refusal, ui),
            },
            Request::ApplyShipped(index) => {
                if let Some((name, preset)) = Preset::shipped().into_iter().nth(index) {
                    apply_preset(name.into(), preset, focus.character, editor);
                }
            }
            Request::ApplyFile => self.applying = ask_for_preset(FileSelectorMode::Open, ui),
            Request::Export => {
                let default_file_name = "character.ron".into();
                self.exporting = ask_for_preset(FileSelectorMode::Save { default_file_name }, ui);
            }
        }
    }

    fn use_file(path: &Path, is_export: bool, editor: &mut Editor) -> Result<(), String> {
        let gone = "No character is selected. Select one and try again.";
        let focus = Focus::of(editor).ok_or(gone)?;
        let graph = &editor.engine.scenes[focus.scene].graph;
        let node = graph.try_get_node(focus.character).map_err(|_| gone)?;
        if is_export {
            let preset = Preset::from_node(node);
            preset.save(path).map_err(|error| error.to_string())?;
            let (name, path) = (node.name(), path.display());
            Log::info(format!("Surefoot: exported \"{name}\" to {path}"));
        } else {
            let preset = Preset::load(path).map_err(|error| error.to_string())?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            apply_preset(name.into(), preset, focus.character, editor);
        }
        Ok(())
    }

    fn watch_players(&mut self, editor: &mut Editor) {
        let game = editor.scenes.current_scene_controller_ref().downcast_ref();
        if let (Some(focus), Some(game)) = (Focus::of(editor), game) {
            let graph = &mut editor.engine.scenes[focus.scene].graph;
            self.players.update(game, graph, focus.character);
        }
    }

    /// The dialog's survey holds only while the scene stays as it is.
    fn close_dialog(&mut self, editor: &Editor) {
        if let Some(dialog) = self.dialog.take() {
            dialog.close(editor.engine.user_interfaces.first());
        }
    }
}

impl EditorPlugin for SurefootEditorPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        self.menu_item = create_menu_item("Make Character...", MAKE_CHARACTER, vec![], ctx);
        let utils = editor.menu.utils_menu.menu;
        ui.send(utils, MenuItemMessage::AddItem(self.menu_item));
        let inspector = editor.plugins.try_get::<InspectorPlugin>();
        self.inspector = inspector.map_or(Handle::NONE, |plugin| plugin.inspector);
        self.panel = inspector.map(|inspector| Panel::new(inspector.head, ui));
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.is_current = false;
        if Focus::of(editor).is_some_and(|focus| focus.character.is_some()) {
            self.mute
                .begin(self.inspector, editor.engine.user_interfaces.first_mut());
        }
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        (self.last_character, self.is_current) = (Handle::NONE, false);
        self.players = Default::default();
        self.close_dialog(editor);
    }

    fn on_leave_preview_mode(&mut self, editor: &mut Editor) {
        self.watch_players(editor);
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        if let Message::DoCommand(_)
        | Message::UndoCurrentSceneCommand
        | Message::RedoCurrentSceneCommand = message
        {
            self.close_dialog(editor);
        }
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first();
        let request = self.panel.as_mut().and_then(|panel| {
            let was_marking = panel.shows_marks;
            let request = panel.handle(message, ui);
            self.is_current &= was_marking == panel.shows_marks;
            request
        });
        let answer = self.dialog.as_mut().and_then(|dialog| {
            let (scene, engine) = (Focus::of(editor)?.scene, &mut editor.engine);
            dialog.handle(
                message,
                &engine.scenes[scene].graph,
                &engine.resource_manager,
                engine.user_interfaces.first_mut(),
            )
        });
        let source = message.destination();
        if let Some(request) = request {
            self.serve(request, editor);
        } else if let Some(answer) = answer {
            self.dialog = None;
            return_keyboard(editor);
            if let (Answer::Make(choices), Some(focus)) = (answer, Focus::of(editor)) {
                make_character(choices.0, choices.1, focus, editor);
            }
        } else if let (Some(MenuItemMessage::Click), true) =
            (message.data(), source == self.menu_item)
        {
            self.serve(Request::Make, editor);
        } else if let Some(FileSelectorMessage::Commit(path)) = message.data() {
            if source == self.applying || source == self.exporting {
                return_keyboard(editor);
                if let Err(cause) = Self::use_file(path, source == self.exporting, editor) {
                    complain(cause, editor.engine.user_interfaces.first_mut());
                }
            }
        }
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.mute
            .end(self.inspector, editor.engine.user_interfaces.first_mut());
        self.watch_players(editor);
        let Some(panel) = &mut self.panel else {
            return;
        };
        let controller = editor.scenes.current_scene_controller_ref();
        let (Some(focus), Some(game)) = (Focus::of(editor), controller.downcast_ref()) else {
            return panel.show(Summary::default(), editor.engine.user_interfaces.first());
        };
        if focus.character.is_some() {
            self.last_character = focus.character;
        }
        let when = |is_on: bool, node| if is_on { node } else { Handle::NONE };
        let gauged = when(panel.shows_gauges, focus.character);
        let marked = when(panel.shows_marks, self.last_character);
        if !std::mem::replace(&mut self.is_current, true) {
            self.preview.forget();
            let summary = focus.summary(&editor.engine.scenes[focus.scene].graph, marked);
            panel.show(summary, editor.engine.user_interfaces.first());
        }
        let readings =
            self.preview
                .update(&mut editor.engine, game, gauged, marked, focus.selected);
        panel.show_readings(readings, editor.engine.user_interfaces.first());
    }
}
