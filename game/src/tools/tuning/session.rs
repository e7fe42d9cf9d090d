//! The panel from its opening to its closing.

use super::{
    inspector::ScriptInspector,
    library::{Library, Outcome},
    view::{self, Command, View},
};
use crate::{tools::preset::Preset, DynamicCapsule, PlayerInput, SlopeMovement, Traversal};
use fyrox::{
    core::{algebra::Vector2, log::Log, pool::Handle, reflect::Reflect},
    graph::SceneGraph,
    gui::{
        message::{KeyCode, MessageDirection, UiMessage},
        text::TextMessage,
        text_box::TextBox,
        widget::WidgetMessage,
        UiContainer, UserInterface,
    },
    plugin::PluginContext,
    scene::{node::Node, Scene, SceneContainer},
};
use std::cmp::Reverse;

const HINT: &str = "The keys still play. Hold the right button to look around. Point at a \
                    setting's name to read about it.";

type Find = fn(&mut Node) -> Option<&mut dyn Reflect>;
const SCRIPTS: [(&str, Find); 3] = [
    ("SlopeMovement", |node| {
        Some(node.try_get_script_mut::<SlopeMovement>()?)
    }),
    ("DynamicCapsule", |node| {
        Some(node.try_get_script_mut::<DynamicCapsule>()?)
    }),
    ("Traversal", |node| {
        Some(node.try_get_script_mut::<Traversal>()?)
    }),
];

/// The character that is tuned.
#[derive(Debug)]
pub struct Target {
    scene: Handle<Scene>,
    body: Handle<Node>,
    untuned: Preset,
}

impl Target {
    pub fn keep_or_find(known: Option<Self>, scenes: &SceneContainer) -> Option<Self> {
        let playing = scenes.pair_iter().filter(|(_, scene)| *scene.enabled);
        let nodes = playing.flat_map(|(handle, scene)| {
            let nodes = scene.graph.pair_iter();
            nodes.map(move |(body, node)| (handle, body, node))
        });
        let (scene, body, node) = nodes
            .filter(|(.., node)| node.has_script::<SlopeMovement>() && node.is_globally_enabled())
            .min_by_key(|(.., node)| {
                Reverse(
                    node.try_get_script::<PlayerInput>()
                        .map(|input| *input.enabled),
                )
            })?;
        let known = known.filter(|known| (known.scene, known.body) == (scene, body));
        Some(known.unwrap_or_else(|| Self {
            scene,
            body,
            untuned: Preset::from_node(node),
        }))
    }
}

/// Which character the inspectors are for, and which of [`SCRIPTS`] it has.
type Subject = Option<(Handle<Scene>, Handle<Node>, [bool; SCRIPTS.len()])>;

#[derive(Debug)]
pub struct Session {
    ui: Handle<UserInterface>,
    view: View,
    /// `None` until the first update.
    subject: Option<Subject>,
    inspectors: Vec<(Find, ScriptInspector)>,
    is_typing: bool,
}

impl Session {
    /// The panel has an interface of its own, so that a game needs none, and the game's is untouched.
    pub fn new(interfaces: &mut UiContainer, name: &str) -> Self {
        // The engine resizes it to the window, if there is one.
        let mut ui = UserInterface::new(Vector2::new(1280.0, 720.0));
        let view = View::new(name, &mut ui.build_ctx());
        Self {
            ui: interfaces.add(ui),
            view,
            subject: None,
            inspectors: Vec::new(),
            is_typing: false,
        }
    }

    pub fn exists(&self, interfaces: &UiContainer) -> bool {
        let ui = interfaces.try_get(self.ui);
        ui.is_ok_and(|ui| self.view.is_in(ui))
    }

    pub fn close(self, interfaces: &mut UiContainer) {
        interfaces.remove(self.ui);
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Makes a field hand over what has been typed in it.
    pub fn finish_typing(&self, interfaces: &UiContainer) {
        drop_focus(&interfaces[self.ui]);
    }

    pub fn update(
        &mut self,
        context: &mut PluginContext,
        target: Option<&Target>,
        library: &mut Library,
    ) {
        let ui = &mut context.user_interfaces[self.ui];
        let mut character = target.map(|t| (t, &mut context.scenes[t.scene].graph[t.body]));
        let subject = character.as_mut().map(|(target, node)| {
            let scripts = SCRIPTS.map(|(_, find)| find(node).is_some());
            (target.scene, target.body, scripts)
        });
        if self.subject.replace(subject) != Some(subject) {
            self.rebuild(ui, character.as_mut().map(|(_, node)| &mut **node));
        }

        // Messages are taken here, or the engine would pass them to the game's plugins, whose own
        // widgets have the same handles.
        while let Some(message) = ui.poll_message() {
            self.follow_focus(ui, &message);
            if let Some(TextMessage::Text(name)) = message.data_from(self.view.name) {
                library.name.clone_from(name);
            }
            let Some((target, node)) = &mut character else {
                continue;
            };
            for (find, inspector) in &mut self.inspectors {
                if let Some(script) = find(node) {
                    inspector.edit(script, &message, ui);
                }
            }
            if let Some(command) = self.view.command(&message) {
                self.view
                    .tell(run_command(command, target, node, library), ui);
            }
        }
        if let Some((_, node)) = character {
            for (find, inspector) in &mut self.inspectors {
                if let Some(script) = find(node) {
                    inspector.show(script, ui);
                }
            }
            while ui.poll_message().is_some() {}
        }
    }

    fn rebuild(&mut self, ui: &mut UserInterface, character: Option<&mut Node>) {
        self.inspectors.clear();
        self.is_typing = false;
        drop_focus(ui);
        for old in ui[self.view.list].children() {
            ui.send(*old, WidgetMessage::Remove);
        }
        let Some(node) = character else {
            ui.send(self.view.title, TextMessage::Text("Tuning".into()));
            let problem = "No node has a SlopeMovement, so there is nothing to tune.";
            return self.view.tell(Err(problem.into()), ui);
        };
        for (name, find) in SCRIPTS {
            if let Some(script) = find(node) {
                let ctx = &mut ui.build_ctx();
                let heading = view::heading(name, ctx);
                let inspector = ScriptInspector::new(script, ctx);
                ctx.link(heading, self.view.list);
                ctx.link(inspector.widget, self.view.list);
                self.inspectors.push((find, inspector));
            }
        }
        let name = node.name();
        ui.send(self.view.title, TextMessage::Text(format!("Tuning {name}")));
        self.view.tell(Ok(HINT.into()), ui);
        Log::info(format!("Tuning panel opened for \"{name}\""));
    }

    /// Only a text field keeps the keyboard: a button that did would be pressed by each jump.
    fn follow_focus(&mut self, ui: &UserInterface, message: &UiMessage) {
        match message.data() {
            Some(WidgetMessage::Focus) if message.direction() == MessageDirection::FromWidget => {
                let focused = ui.try_get_of_type::<TextBox>(message.destination());
                self.is_typing = focused.is_ok();
            }
            Some(WidgetMessage::MouseUp { .. }) if !self.is_typing => drop_focus(ui),
            Some(WidgetMessage::KeyDown(
                KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape,
            )) => drop_focus(ui),
            _ => {}
        }
    }
}

fn drop_focus(ui: &UserInterface) {
    ui.send(ui.root(), WidgetMessage::Focus);
}

fn run_command(
    command: &Command,
    target: &Target,
    node: &mut Node,
    library: &mut Library,
) -> Outcome {
    match command {
        Command::Shipped(name, preset) => {
            preset.apply_to(node);
            Ok(format!("Applied the {name} preset."))
        }
        Command::Revert => {
            target.untuned.apply_to(node);
            Ok("Back to the settings from before any tuning.".into())
        }
        Command::Load => library.load(node),
        Command::Save => library.save(node),
    }
}
