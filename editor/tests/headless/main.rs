//! The plugin in the real editor, with no window.

mod bench;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod game;
mod inspector;
mod level;
mod make;
mod moves;
mod panel;
mod preview;
mod sources;
