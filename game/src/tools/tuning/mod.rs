//! A panel that edits a character's settings while the game runs.
//!
//! ```no_run
//! # let mut executor = fyrox::engine::executor::Executor::new(None);
//! executor.add_plugin(surefoot::tuning::TuningPanel::default());
//! ```

#[cfg(target_arch = "wasm32")]
mod browser;
mod focus;
mod inspector;
mod library;
mod originals;
mod session;
mod settings;
mod view;

use crate::{scripts::shared::cursor, tools::preset, FollowCamera, PlayerInput};
use fyrox::{
    core::{reflect::prelude::*, visitor::prelude::*},
    event::{Event, WindowEvent},
    graph::SceneGraph,
    keyboard::KeyCode,
    plugin::{error::GameResult, Plugin, PluginContext},
};
use library::Library;
use originals::Originals;
use session::Session;
use std::path::PathBuf;

/// Shows the player's settings in the engine's inspector when F1 is pressed, and saves them as a
/// [preset](crate::preset). Add it to the executor.
///
/// It tunes the first character that has a [`PlayerInput`], preferably one that is switched on, or
/// else the first of all. The keyboard still plays the game, except while a field is being typed in.
#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct TuningPanel {
    #[visit(skip)]
    key: KeyCode,
    #[visit(skip)]
    library: Library,
    #[visit(skip)]
    wants_open: bool,
    /// Whether the last event was a key or a button, which the widgets have yet to act on.
    #[visit(skip)]
    has_input: bool,
    #[visit(skip)]
    originals: Originals,
    #[visit(skip)]
    session: Option<Session>,
}

impl Default for TuningPanel {
    fn default() -> Self {
        Self {
            key: KeyCode::F1,
            library: Library::new(preset::FOLDER.into()),
            wants_open: false,
            has_input: false,
            originals: Originals::default(),
            session: None,
        }
    }
}

impl TuningPanel {
    /// Opens and closes on this key in place of F1.
    pub fn with_key(self, key: KeyCode) -> Self {
        Self { key, ..self }
    }

    /// Keeps presets in this folder in place of [`preset::FOLDER`].
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        let library = Library::new(folder.into());
        Self { library, ..self }
    }

    /// Opens or closes the panel in the next update, as its key does.
    pub fn set_open(&mut self, open: bool) {
        self.wants_open = open;
    }

    /// True while the panel needs the cursor. Your own mouse-look should pause.
    pub fn is_open(&self) -> bool {
        self.session.is_some()
    }

    /// True while the keyboard goes to a field. Your own key handling should pause.
    pub fn is_typing(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_typing)
    }

    fn refresh(&mut self, context: &mut PluginContext) {
        if !self.wants_open && self.session.is_none() {
            return;
        }
        // The game may have cleared its interfaces, the panel's with them.
        self.session
            .take_if(|session| !session.exists(context.user_interfaces));
        let session = self.session.get_or_insert_with(|| {
            // The game's own code may have taken the cursor.
            cursor::free(context.graphics_context);
            Session::new(context.user_interfaces, &self.library.name)
        });
        if !self.wants_open {
            session.finish_typing(context.user_interfaces);
        }
        session.update(context, &mut self.library, &mut self.originals);
        if session.is_dismissed() {
            self.wants_open = false;
        }
        if let Some(session) = self.session.take_if(|_| !self.wants_open) {
            session.close(context.user_interfaces);
        }

        let (is_open, is_typing) = (self.is_open(), self.is_typing());
        for scene in context.scenes.iter_mut() {
            for node in scene.graph.linear_iter_mut() {
                if let Some(input) = node.try_get_script_mut::<PlayerInput>() {
                    input.lend_keyboard(is_typing);
                }
                if let Some(camera) = node.try_get_script_mut::<FollowCamera>() {
                    camera.lend_cursor(is_open);
                }
            }
        }
    }
}

impl Plugin for TuningPanel {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if context.input_state.is_key_pressed(self.key) {
            self.wants_open = !self.wants_open;
        }
        self.refresh(context);
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        let Event::WindowEvent { event, .. } = event else {
            return Ok(());
        };
        // A slow frame brings many events at once. A click must count before the cursor moves on,
        // and before scripts get a key that is meant for the field.
        use WindowEvent::{KeyboardInput, MouseInput};
        let is_input = matches!(event, KeyboardInput { .. } | MouseInput { .. });
        if std::mem::replace(&mut self.has_input, is_input) {
            self.refresh(&mut context);
        }
        Ok(())
    }
}
