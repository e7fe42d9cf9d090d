//! What works on scripts from outside: checks, presets, retargeting, the tuning panel and the editor's needs.

pub mod checks;
mod edges;
pub mod editor;
pub mod preset;
pub mod retarget;
pub mod tuning;
