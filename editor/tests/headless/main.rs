//! The plugin in the real editor, with no window.

mod bad_files;
mod bench;
mod clips;
#[path = "../common/mod.rs"]
mod common;
mod dialog;
mod files;
mod game;
mod inspector;
mod level;
mod make;
mod moves;
mod panel;
mod placing;
mod preview;
mod repairs;
mod rigs;
mod sources;
mod trial;
mod upgrade;
