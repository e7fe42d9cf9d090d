//! What ties the plugin to a running editor: its selection, its undo stack and its asset browser.

pub mod actions;
pub mod assets;
pub mod commands;
pub mod copies;
pub mod draft;
pub mod focus;
pub mod guard;
pub mod plugin;
pub mod screening;
pub mod spare_colliders;
