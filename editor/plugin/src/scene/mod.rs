//! Reads and changes a scene's nodes, with or without an editor.

pub mod edits;
pub mod nodes;
pub mod players;
pub mod skin;
pub mod swap;
pub mod trial_faults;
