//! Scenes, prefabs, saved games and copies.

mod fixtures;
mod origin;
mod pose_state;
mod resuming;
mod saved_games;
mod settings;
mod twins;
