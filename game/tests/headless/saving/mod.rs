//! Scenes, prefabs, saved games and copies.

pub mod fixtures;
pub mod origin;
pub mod pose_state;
pub mod resuming;
pub mod saved_games;
pub mod settings;
pub mod twins;
