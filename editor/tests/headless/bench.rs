//! A headless editor in a project of its own.

use crate::common::{
    game_scene, graph, named,
    project::{mannequin, Project, SCENE},
    remote::Remote,
    user::{Hand, Point, User},
};
use fyrox::{
    core::{pool::Handle, reflect::Reflect},
    graph::SceneGraph,
    gui::{
        dropdown_list::DropdownList,
        list_view::ListViewMessage,
        message::{ButtonState, KeyCode, KeyboardModifiers, MouseButton, OsEvent},
        text::Text,
        tree::{Tree, TreeExpansionStrategy, TreeMessage},
        UiNode,
    },
    scene::{graph::Graph, node::Node},
    script::ScriptTrait,
};
use fyroxed_base::{
    command::{CommandContext, SetPropertyCommand},
    scene::commands::GameSceneContext,
    Editor, Message,
};
use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
};

/// Feeds the interface the events that a window would.
pub struct Events;

fn send(editor: &Remote, event: OsEvent) {
    editor.ask(move |editor| {
        editor
            .engine
            .user_interfaces
            .first_mut()
            .process_os_event(&event)
    });
}

/// One frame handles an event and its commands, and the next shows the result.
fn settle(editor: &Remote) {
    (0..2).for_each(|_| editor.ask(|_| ()));
}

impl Hand for Events {
    fn settle(&self, editor: &Remote) {
        settle(editor)
    }
    fn move_to(&self, editor: &Remote, position: Point) {
        send(editor, OsEvent::CursorMoved { position });
    }

    fn set_button(&self, editor: &Remote, is_down: bool) {
        let state = match is_down {
            true => ButtonState::Pressed,
            false => ButtonState::Released,
        };
        let button = MouseButton::Left;
        send(editor, OsEvent::MouseInput { button, state });
    }
}

pub struct Bench(User<Events>, Project);

impl Deref for Bench {
    type Target = User<Events>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Bench {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Bench {
    pub fn new(name: &str, files: &[PathBuf], build: impl FnOnce(&mut Graph)) -> Self {
        let project = Project::new(name, files, build, |settings| {
            settings.log.log_info = false;
            settings.windows.window_size = Point::new(1600.0, 1000.0);
        });
        Self::start(project)
    }

    /// Closes the editor without saving, does something meanwhile, and starts it again.
    pub fn restart(self, meanwhile: impl FnOnce()) -> Self {
        let Self(user, project) = self;
        drop(user);
        meanwhile();
        Self::start(project)
    }

    fn start(project: Project) -> Self {
        let editor = Remote::start(Editor::run_headless);
        editor.wait_for_scene();
        let (hand, clicks) = (Events, 0);
        Self(
            User {
                editor,
                hand,
                clicks,
            },
            project,
        )
    }

    /// The mannequin, dropped into the level and selected.
    pub fn with_model(name: &str, build: impl FnOnce(&mut Graph)) -> Self {
        let mut bench = Self::new(name, &[mannequin()], build);
        bench.drag_into_scene("mannequin.glb");
        bench
    }

    pub fn with_player(name: &str, build: impl FnOnce(&mut Graph)) -> Self {
        let mut bench = Self::with_model(name, build);
        bench.make("Make player");
        bench
    }

    pub fn open_dialog(&mut self) {
        self.click("Utils");
        self.click("Make Character...");
    }

    /// Opens a role's list, scrolls to the clip, and clicks it.
    pub fn choose(&mut self, role: &str, clip: &'static str) {
        self.click(role);
        let item = self.scroll_to(role, clip);
        self.click_at(item);
    }

    /// Brings a clip into view in a role's open list, and returns where it is.
    pub fn scroll_to(&self, role: &str, clip: &'static str) -> Point {
        let role = role.to_owned();
        let item = self.editor.ask(move |editor| {
            let ui = editor.engine.user_interfaces.first();
            let (_, list) = ui.find_by_name_from_root(&role).unwrap();
            let list = list.cast::<DropdownList>().unwrap();
            let says = |(_, node): (_, &UiNode)| {
                node.cast::<Text>().is_some_and(|text| text.text() == clip)
            };
            let item = *list
                .items
                .iter()
                .find(|item| ui.traverse_iter(**item).any(says))
                .unwrap();
            ui.send(*list.list_view, ListViewMessage::BringItemIntoView(item));
            item
        });
        settle(&self.editor);
        let place = self.editor.ask(move |editor| {
            editor.engine.user_interfaces.first()[item]
                .screen_bounds()
                .center()
        });
        place + Point::new(3.0, 1.0)
    }

    /// In a window that asks for a file.
    pub fn open_folder(&mut self, name: &str) {
        self.click_file(name);
        let label = format!("{}{name}", if cfg!(windows) { "" } else { "/" });
        let place = self.locate(&label);
        self.editor.ask(move |editor| {
            let ui = editor.engine.user_interfaces.first();
            let is_tree = &mut |node: &UiNode| node.cast::<Tree>().is_some();
            let (folder, _) = ui.find_up(ui.hit_test(place), is_tree).unwrap();
            let expand = TreeMessage::Expand {
                expand: true,
                expansion_strategy: TreeExpansionStrategy::Direct,
            };
            ui.send(folder, expand);
        });
    }

    pub fn make(&mut self, button: &str) {
        self.open_dialog();
        self.click(button);
    }

    pub fn send(&self, message: impl FnOnce(&mut Editor) -> Message + Send + 'static) {
        self.editor.ask(|editor| {
            let message = message(editor);
            editor.message_sender.send(message)
        });
        settle(&self.editor);
    }

    /// By Ctrl+Z, which is heard only while some widget has the focus.
    pub fn undo(&self) {
        for (control, state) in [(true, ButtonState::Pressed), (false, ButtonState::Released)] {
            let modifiers = KeyboardModifiers {
                control,
                ..Default::default()
            };
            send(&self.editor, OsEvent::KeyboardModifiers(modifiers));
            let (button, text) = (KeyCode::KeyZ, String::new());
            send(
                &self.editor,
                OsEvent::KeyboardInput {
                    button,
                    state,
                    text,
                },
            );
        }
    }

    pub fn redo(&self) {
        self.send(|_| Message::RedoCurrentSceneCommand);
    }

    pub fn undo_steps(&self) -> usize {
        self.editor.ask(|editor| {
            editor
                .scenes
                .current_scene_entry_ref()
                .command_stack
                .commands
                .len()
        })
    }

    pub fn graph<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Graph) -> T + Send + 'static,
    ) -> T {
        self.editor.ask(|editor| job(graph(editor)))
    }

    pub fn node(&self, name: &'static str) -> Handle<Node> {
        self.graph(|graph| named(graph, name))
    }

    pub fn script<T: ScriptTrait + Clone>(&self, name: &'static str) -> Option<T> {
        self.graph(|graph| graph[named(graph, name)].try_get_script().cloned())
    }

    pub fn children(&self, name: &'static str) -> Vec<String> {
        self.graph(|graph| {
            let children = graph[named(graph, name)].children().iter();
            children.map(|child| graph[*child].name_owned()).collect()
        })
    }

    pub fn select(&self, node: Handle<Node>) {
        self.send(move |_| Message::SelectObject {
            handle: node.into(),
        });
    }

    pub fn selected(&self) -> Handle<Node> {
        self.editor.ask(|editor| {
            let selection = &editor.scenes.current_scene_entry_ref().selection;
            selection.as_graph().unwrap().nodes()[0]
        })
    }

    pub fn scene_root(&self) -> Handle<Node> {
        self.editor
            .ask(|editor| game_scene(editor).unwrap().scene_content_root)
    }

    /// Changes a script's setting by the command that the inspector sends.
    pub fn set<T: ScriptTrait>(&self, name: &'static str, path: &str, value: impl Reflect + Send) {
        fn getter<F: FnMut(&mut dyn CommandContext) -> Option<&mut dyn Reflect>>(f: F) -> F {
            f
        }
        let (node, path) = (self.node(name), path.to_owned());
        self.editor.ask(move |editor| {
            let script = getter(move |context| {
                let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
                Some(
                    graph
                        .try_get_node_mut(node)
                        .ok()?
                        .try_get_script_mut::<T>()?,
                )
            });
            let command = SetPropertyCommand::new(path, Box::new(value), script);
            editor.message_sender.do_command(command)
        });
        settle(&self.editor);
    }

    /// Saves the scene as Ctrl+S does, and returns the file's text.
    pub fn save(&self) -> String {
        self.send(|editor| Message::SaveScene {
            id: editor.scenes.current_scene_entry_ref().id,
            path: SCENE.into(),
        });
        std::fs::read_to_string(SCENE).unwrap()
    }
}

/// Says where two saved scenes differ, without printing them.
#[track_caller]
pub fn assert_same_scene(a: &str, b: &str) {
    let difference = a
        .lines()
        .zip(b.lines())
        .enumerate()
        .find(|(_, (a, b))| a != b);
    assert_eq!(difference, None);
    assert_eq!(a.len(), b.len());
}
