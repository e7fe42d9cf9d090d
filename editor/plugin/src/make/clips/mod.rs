//! The clips that a model could be given, and what their names say that they are for.

pub mod files;
pub mod get_ups;
pub mod library;
pub mod moves;
pub mod names;
pub mod roles;
