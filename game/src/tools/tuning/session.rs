//! The panel from its opening to its closing.

use super::{
    focus::Focus,
    inspector::ScriptInspector,
    library::Library,
    originals::Originals,
    settings::{Find, SCRIPTS},
    view::{self, Command, View},
};
use crate::{PlayerInput, SlopeMovement};
use fyrox::{
    core::{algebra::Vector2, log::Log, pool::Handle},
    engine::GraphicsContext,
    graph::SceneGraph,
    gui::{text::TextMessage, widget::WidgetMessage, UiContainer, UserInterface},
    plugin::PluginContext,
    scene::{node::Node, Scene, SceneContainer},
};
use std::cmp::Reverse;

const HINT: &str = "The keys still play. Hold the right button to look around. Point at a \
                    setting's name to read about it.";

/// The character to tune.
fn find_character(scenes: &SceneContainer) -> Option<(Handle<Scene>, Handle<Node>)> {
    let playing = scenes.pair_iter().filter(|(_, scene)| *scene.enabled);
    let nodes = playing.flat_map(|(handle, scene)| {
        let nodes = scene.graph.pair_iter();
        nodes.map(move |(body, node)| (handle, body, node))
    });
    let (scene, body, _) = nodes
        .filter(|(.., node)| node.has_script::<SlopeMovement>() && node.is_globally_enabled())
        .min_by_key(|(.., node)| {
            let input = node.try_get_script::<PlayerInput>();
            Reverse(input.map(|input| *input.enabled))
        })?;
    Some((scene, body))
}

/// The screen's pixels for each pixel of a screen of the usual density.
fn density(graphics: &GraphicsContext) -> f32 {
    match graphics {
        GraphicsContext::Initialized(graphics) => graphics.window.scale_factor() as f32,
        GraphicsContext::Uninitialized(_) => 1.0,
    }
}

/// Which character the inspectors are for, and which of [`SCRIPTS`] it has.
type Subject = Option<((Handle<Scene>, Handle<Node>), [bool; SCRIPTS.len()])>;

#[derive(Debug)]
pub struct Session {
    ui: Handle<UserInterface>,
    view: View,
    /// `None` until the first update.
    subject: Option<Subject>,
    inspectors: Vec<(Find, ScriptInspector)>,
    focus: Focus,
    is_dismissed: bool,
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
            focus: Focus::default(),
            is_dismissed: false,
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
        self.focus.is_typing()
    }

    /// Whether Close has been clicked.
    pub fn is_dismissed(&self) -> bool {
        self.is_dismissed
    }

    /// Makes a field hand over what has been typed in it.
    pub fn finish_typing(&mut self, interfaces: &UiContainer) {
        self.focus.release(&interfaces[self.ui]);
    }

    pub fn update(
        &mut self,
        context: &mut PluginContext,
        library: &mut Library,
        originals: &mut Originals,
    ) {
        let ui = &mut context.user_interfaces[self.ui];
        self.view.fit(density(context.graphics_context), ui);
        let found = find_character(context.scenes);
        let mut character = found.map(|(scene, body)| &mut context.scenes[scene].graph[body]);
        let scripts = character
            .as_mut()
            .map(|node| SCRIPTS.map(|(_, find)| find(node).is_some()));
        let subject = found.zip(scripts);
        if self.subject.replace(subject) != Some(subject) {
            self.rebuild(ui, character.as_deref_mut());
        }

        let Some(node) = character else {
            self.take_messages(ui, None, library);
            return;
        };
        let commands = originals.record(node, |node| self.take_messages(ui, Some(node), library));
        for command in commands {
            let outcome = match command {
                Command::Shipped(name, preset) => {
                    originals.record(node, |node| preset.apply_to(node));
                    Ok(format!("Applied the {name} preset."))
                }
                Command::Revert => {
                    originals.restore(node);
                    Ok("Back to the settings from before any tuning.".into())
                }
                Command::Load => originals.record(node, |node| library.load(node)),
                Command::Save => library.save(node),
            };
            self.view.tell(outcome, ui);
        }
        #[cfg(target_arch = "wasm32")]
        if let Some(outcome) = originals.record(node, |node| library.finish_loading(node)) {
            self.view.tell(outcome, ui);
        }
        for (find, inspector) in &mut self.inspectors {
            if let Some(script) = find(node) {
                inspector.show(script, ui);
            }
        }
        while ui.poll_message().is_some() {}
    }

    /// Makes the user's edits, and returns the commands of the buttons that were clicked.
    ///
    /// Messages are taken here, or the engine would pass them to the game's plugins, whose own
    /// widgets have the same handles.
    fn take_messages(
        &mut self,
        ui: &mut UserInterface,
        mut character: Option<&mut Node>,
        library: &mut Library,
    ) -> Vec<Command> {
        let mut commands = Vec::new();
        while let Some(message) = ui.poll_message() {
            self.focus.follow(&message, &self.view, ui);
            if let Some(TextMessage::Text(name)) = message.data_from(self.view.name) {
                library.name.clone_from(name);
            }
            for (find, inspector) in &mut self.inspectors {
                if let Some(script) = character.as_deref_mut().and_then(*find) {
                    inspector.edit(script, &message, ui);
                }
            }
            commands.extend(self.view.command(&message).cloned());
            self.is_dismissed |= self.view.is_closed_by(&message);
        }
        commands
    }

    fn rebuild(&mut self, ui: &mut UserInterface, character: Option<&mut Node>) {
        self.inspectors.clear();
        self.focus.release(ui);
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
}
