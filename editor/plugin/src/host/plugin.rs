//! Connects the dialog, the panel and the preview to the editor.

use crate::{
    host::{
        actions,
        assets::{self, ModelFile},
        copies::CopyWatcher,
        draft::{Draft, Subject},
        focus::Focus,
        guard::guard_loaders,
        spare_colliders,
    },
    import,
    level::LevelTools,
    preview::{Drawing, Preview},
    scene::players::QuietPlayers,
    ui::{
        dialog::{Answer, Dialog},
        echo::Mute,
        files::{ask_for_model, ask_for_preset, close, complain, is_message_closed, tell},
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
        window::Window,
    },
    scene::node::Node,
};
use fyroxed_base::{
    for_each_plugin, menu::create_menu_item, plugin::EditorPlugin,
    plugins::inspector::InspectorPlugin, Editor, Message,
};
use std::{
    cell::Ref,
    error::Error,
    path::{Path, PathBuf},
};
use surefoot::preset::Preset;

const MAKE_CHARACTER: Uuid = uuid!("9b1f4c62-7d3e-4a85-b0c9-5e2a8f61d437");

/// Surefoot's tools: Make Character, the preview, the set-up checks, presets and the level's tools.
#[derive(Default)]
pub struct SurefootEditorPlugin {
    menu_item: Handle<MenuItem>,
    panel: Option<Panel>,
    inspector: Handle<Inspector>,
    mute: Mute,
    dialog: Option<Dialog>,
    /// The open window that lists the faults of the last trial.
    faults: Handle<Window>,
    /// The open windows for a model, for a preset to apply, and for a file to export one to.
    choosing_model: Handle<FileSelector>,
    applying: Handle<FileSelector>,
    exporting: Handle<FileSelector>,
    level: LevelTools,
    preview: Preview,
    players: QuietPlayers,
    copies: CopyWatcher,
    /// The model file that is selected in the asset browser.
    selected_file: Option<ModelFile>,
    /// The character that was selected last, which the level stays marked for.
    last_character: Handle<Node>,
    /// Whether the panel still describes the scene.
    is_current: bool,
}

/// Its error is shown to the user.
type Outcome = Result<(), Box<dyn Error>>;

const NO_SCENE: &str = "Open a scene first.";

/// A window or a button that goes takes the keyboard's focus with it, and Ctrl+Z would go unheard.
fn return_keyboard(editor: &Editor) {
    let ui = editor.engine.user_interfaces.first();
    ui.send(editor.scene_viewer.frame(), WidgetMessage::Focus);
}

impl SurefootEditorPlugin {
    /// What is being painted over the scene's view.
    pub fn drawing(&self) -> Ref<'_, Drawing> {
        self.preview.drawing()
    }

    /// Ends any animation preview, which would later put its own copies of the nodes back over
    /// changes to them. Returns the focus as it is then.
    fn begin_editing(&mut self, editor: &mut Editor) -> Result<Focus, &'static str> {
        for_each_plugin!(editor.plugins => on_leave_preview_mode(editor));
        self.watch_players(editor);
        Focus::of(editor).ok_or(NO_SCENE)
    }

    fn serve(&mut self, request: Request, editor: &mut Editor) -> Outcome {
        let ui = editor.engine.user_interfaces.first_mut();
        match request {
            Request::Make => self.choose_subject(editor)?,
            Request::ApplyShipped(index) => {
                if let Some((name, preset)) = Preset::shipped().into_iter().nth(index) {
                    actions::apply_preset(name, &preset, self.begin_editing(editor)?, editor);
                }
            }
            Request::ApplyFile => self.applying = ask_for_preset(FileSelectorMode::Open, ui),
            Request::Export => {
                let default_file_name = "character.ron".into();
                self.exporting = ask_for_preset(FileSelectorMode::Save { default_file_name }, ui);
            }
        }
        Ok(())
    }

    /// The selected file or node, or else a file that the user is asked for.
    fn choose_subject(&mut self, editor: &mut Editor) -> Outcome {
        let focus = Focus::of(editor).ok_or(NO_SCENE)?;
        let selection = &editor.scenes.current_scene_entry_ref().selection;
        let has_nodes = selection
            .as_graph()
            .is_some_and(|graph| !graph.nodes().is_empty());
        if let Some(file) = self.selected_file.clone() {
            self.open_dialog_for_file(&file.path, editor)
        } else if has_nodes || focus.selected.is_some() {
            self.open_dialog(Subject::Selection, editor)
        } else {
            self.choosing_model = ask_for_model(editor.engine.user_interfaces.first_mut());
            Ok(())
        }
    }

    /// The model is to stand in the middle of the view.
    fn open_dialog_for_file(&mut self, path: &Path, editor: &mut Editor) -> Outcome {
        let ui = editor.engine.user_interfaces.first();
        let middle = editor.scene_viewer.frame_bounds(ui).center();
        let position = assets::point_seen_at(middle, editor).unwrap_or_default();
        self.open_dialog(Subject::File(path, position), editor)
    }

    fn open_dialog(&mut self, subject: Subject, editor: &mut Editor) -> Outcome {
        self.close_dialog(editor);
        close(self.faults, editor.engine.user_interfaces.first());
        let focus = self.begin_editing(editor)?;
        let draft = Draft::new(subject, focus, &mut editor.engine)?;
        self.dialog = Some(Dialog::open(draft, &mut editor.engine));
        Ok(())
    }

    fn end_dialog(&mut self, answer: Answer, editor: &mut Editor) -> Outcome {
        return_keyboard(editor);
        match (answer, Focus::of(editor)) {
            (Answer::Make(recipe), Some(focus)) => {
                if let Some(dialog) = self.dialog.take() {
                    let draft = dialog.close(&mut editor.engine);
                    if let Some(faults) = actions::make_character(draft, &recipe, focus, editor)? {
                        self.faults = tell(&faults, editor.engine.user_interfaces.first_mut());
                    }
                }
            }
            _ => self.close_dialog(editor),
        }
        Ok(())
    }

    fn use_preset_file(&mut self, path: &Path, is_export: bool, editor: &mut Editor) -> Outcome {
        let gone = "No character is selected. Select one and try again.";
        let focus = self.begin_editing(editor)?;
        let graph = &editor.engine.scenes[focus.scene].graph;
        let node = graph.try_get_node(focus.character).map_err(|_| gone)?;
        if is_export {
            Preset::from_node(node).save(path)?;
            let (name, path) = (node.name(), path.display());
            Log::info(format!("Surefoot: exported \"{name}\" to {path}"));
        } else {
            let preset = Preset::load(path)?;
            actions::apply_preset(&assets::file_name(path), &preset, focus, editor);
        }
        Ok(())
    }

    fn select_file(&mut self, path: PathBuf) {
        if self.selected_file.as_ref().map(|file| &file.path) != Some(&path) {
            self.selected_file = import::is_model(&path).then(|| ModelFile::read(path));
            self.is_current = false;
        }
    }

    fn handle(&mut self, message: &UiMessage, editor: &mut Editor) -> Outcome {
        let ui = editor.engine.user_interfaces.first();
        let request = self.panel.as_mut().and_then(|panel| {
            let was_marking = panel.shows_marks;
            let request = panel.handle(message, ui);
            self.is_current &= was_marking == panel.shows_marks;
            request
        });
        let dialog = self.dialog.as_mut();
        let answer = dialog.and_then(|dialog| dialog.handle(message, &mut editor.engine));
        let source = message.destination();
        if let Some(request) = request {
            self.serve(request, editor)?;
        } else if let Some(request) = self.level.request(message) {
            let focus = self.begin_editing(editor)?;
            return_keyboard(editor);
            self.level.serve(request, focus, editor)?;
        } else if let Some(answer) = answer {
            self.end_dialog(answer, editor)?;
        } else if matches!(message.data(), Some(MenuItemMessage::Click)) && source == self.menu_item
        {
            self.serve(Request::Make, editor)?;
        } else if let Some(FileSelectorMessage::Commit(path)) = message.data() {
            if source == self.choosing_model {
                self.open_dialog_for_file(path, editor)?;
            } else if source == self.applying || source == self.exporting {
                return_keyboard(editor);
                self.use_preset_file(path, source == self.exporting, editor)?;
            }
        } else if is_message_closed(message, editor.engine.user_interfaces.first()) {
            if self.dialog.is_none() {
                return_keyboard(editor);
            }
        } else if let Some(path) = assets::selected_by(message, editor) {
            self.select_file(path);
        } else if let Some(path) = assets::failed_drop(message, editor) {
            let pointer = editor.engine.user_interfaces.first().cursor_position();
            let position = assets::point_seen_at(pointer, editor).unwrap_or_default();
            return_keyboard(editor);
            actions::place_repaired(&path, position, self.begin_editing(editor)?, editor)?;
        }
        Ok(())
    }

    /// A copy that is loaded again changes the scene, so none is while the dialog is open.
    fn update_dialog_or_copies(&mut self, editor: &mut Editor) {
        if let Some(dialog) = &mut self.dialog {
            dialog.update(&mut editor.engine);
        } else if self.copies.update(&editor.engine.resource_manager) {
            editor.engine.handle_model_events();
            editor.message_sender.send(Message::ForceSync);
        }
    }

    fn watch_players(&mut self, editor: &mut Editor) {
        let game = editor.scenes.current_scene_controller_ref().downcast_ref();
        if let (Some(focus), Some(game)) = (Focus::of(editor), game) {
            let graph = &mut editor.engine.scenes[focus.scene].graph;
            self.players.update(game, graph, focus.character);
        }
    }

    /// The dialog's survey holds only while the scene stays as it is.
    fn close_dialog(&mut self, editor: &mut Editor) {
        if let Some(dialog) = self.dialog.take() {
            let draft = dialog.close(&mut editor.engine);
            draft.discard(&mut editor.engine.scenes);
        }
    }
}

impl EditorPlugin for SurefootEditorPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        guard_loaders(&editor.engine.resource_manager);
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        self.menu_item = create_menu_item("Make Character...", MAKE_CHARACTER, vec![], ctx);
        let utils = editor.menu.utils_menu.menu;
        ui.send(utils, MenuItemMessage::AddItem(self.menu_item));
        let inspector = editor.plugins.try_get::<InspectorPlugin>();
        self.inspector = inspector.map_or(Handle::NONE, |plugin| plugin.inspector);
        let head = inspector.map(|inspector| inspector.head);
        self.panel = head.map(|head| Panel::new(head, ui));
        self.level.start(head, editor);
    }

    fn on_exit(&mut self, editor: &mut Editor) {
        self.level.cancel_bake(editor);
        self.close_dialog(editor);
    }

    /// Keeps the frames coming while the dialog plays a clip, and while a bake runs.
    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        self.dialog.is_some() || self.level.is_baking()
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        spare_colliders::add(editor);
        self.update_dialog_or_copies(editor);
        // The dialog's survey holds only while the scene stays as it is.
        if let Err(cause) = self.level.update_bake(self.dialog.is_none(), editor) {
            complain(cause, editor.engine.user_interfaces.first_mut());
        }
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.is_current = false;
        if Focus::of(editor).is_some() {
            self.mute
                .begin(self.inspector, editor.engine.user_interfaces.first_mut());
        }
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        self.last_character = Handle::NONE;
        self.is_current = false;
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
            self.level.keep_pieces_whole(editor);
        }
        if let Message::UndoCurrentSceneCommand = message {
            close(self.faults, editor.engine.user_interfaces.first());
        }
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        if let Err(cause) = self.handle(message, editor) {
            complain(cause, editor.engine.user_interfaces.first_mut());
        }
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.mute
            .end(self.inspector, editor.engine.user_interfaces.first_mut());
        self.watch_players(editor);
        self.level.keep_pieces_whole(editor);
        let selection = &editor.scenes.current_scene_entry_ref().selection;
        if selection.is_empty() || selection.as_graph().is_some() {
            self.is_current &= self.selected_file.take().is_none();
        }
        if !self.is_current {
            self.level.show(editor);
        }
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
            let graph = &editor.engine.scenes[focus.scene].graph;
            let summary = focus.summary(graph, marked, self.selected_file.clone());
            panel.show(summary, editor.engine.user_interfaces.first());
        }
        let graph = &editor.engine.scenes[focus.scene].graph;
        self.preview
            .update_level(graph, focus.root, &self.level.navmeshes);
        let readings =
            self.preview
                .update(&mut editor.engine, game, gauged, marked, focus.selected);
        panel.show_readings(readings, editor.engine.user_interfaces.first());
    }
}
