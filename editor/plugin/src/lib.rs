//! Surefoot's tools for the Fyrox editor: they make characters and levels, and check them.
//!
//! Add both plugins in your editor's `main`, before it runs:
//!
//! ```no_run
//! # let mut editor = fyroxed_base::Editor::new(None);
//! editor.add_game_plugin(surefoot::SurefootPlugin);
//! editor.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());
//! ```
//!
//! The editor then has:
//!
//! - **Make Character**, which turns a rigged model into a player or an NPC.
//! - **Make Solid**, **Bake navigation**, and entries in the **Create** menu for ladders, water,
//!   platforms and gravity zones.
//! - A panel at the top of the inspector, with the selected character's set-up checks, preview and
//!   presets.
//!
//! # With no editor
//!
//! | To | Use |
//! |---|---|
//! | Make a player from a model file, with the dialog's defaults | [`make_character`] |
//! | Change those choices first | [`Survey`], [`Recipe`] |
//! | Play a character out of sight, and measure its feet and mesh | [`try_character`] |
//!
//! The package's `make-character` program makes and tries every model in a folder.

#![deny(missing_docs)]

mod command_line;
mod host;
mod import;
mod level;
mod make;
mod preview;
mod scene;
mod trial;
mod ui;

#[doc(hidden)]
pub use command_line::run as command_line;
pub use host::plugin::SurefootEditorPlugin;
#[doc(hidden)]
pub use import::open_model;
pub use make::{make_character, Cast, Control, Recipe, Refusal, Role, Survey};
pub use preview::{Drawing, Footing, Mark, NavigationDrawing};
pub use trial::{try_character, Measures, Report};
