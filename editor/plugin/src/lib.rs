//! Builds, previews and checks Surefoot characters in the Fyrox editor.
//!
//! ```no_run
//! # let mut editor = fyroxed_base::Editor::new(None);
//! editor.add_game_plugin(surefoot::SurefootPlugin);
//! editor.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());
//! ```
//!
//! That adds **Utils > Make Character**, and a panel at the top of the inspector with the selected
//! character's set-up checks, preview and presets. For the level it adds **Make Solid**, entries in
//! the **Create** menu, and **Bake navigation**. A tool that writes scenes can make characters
//! with no editor, through [`make_character`], or through [`Survey`] to change the choices.

#![deny(missing_docs)]

mod actions;
mod assets;
mod command_line;
mod commands;
mod copies;
mod draft;
mod edits;
mod focus;
mod guard;
mod import;
mod level;
mod make;
mod nodes;
mod players;
mod plugin;
mod preview;
mod screening;
mod skin;
mod swap;
mod trial;
mod trial_faults;
mod ui;

#[doc(hidden)]
pub use command_line::run as command_line;
#[doc(hidden)]
pub use import::open_model;
pub use make::{make_character, Cast, Control, Recipe, Refusal, Role, Survey};
pub use plugin::SurefootEditorPlugin;
pub use preview::{Drawing, Footing, Mark, NavigationDrawing};
pub use trial::{try_character, Measures, Report};
