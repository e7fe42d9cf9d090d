//! Builds, previews and checks Surefoot characters in the Fyrox editor.
//!
//! ```no_run
//! # let mut editor = fyroxed_base::Editor::new(None);
//! editor.add_game_plugin(surefoot::SurefootPlugin);
//! editor.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());
//! ```
//!
//! That adds **Utils > Make Character**, and a panel at the top of the inspector with the selected
//! character's set-up checks, preview and presets. A tool that writes scenes can make characters
//! with no editor, through [`Survey`].

#![deny(missing_docs)]

mod commands;
mod edits;
mod import;
mod make;
mod nodes;
mod players;
mod plugin;
mod preview;
mod ui;

pub use make::{Cast, Control, Recipe, Refusal, Role, Survey};
pub use plugin::SurefootEditorPlugin;
pub use preview::{Drawing, Footing, Mark};
