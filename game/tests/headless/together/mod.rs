//! What holds for all the scripts at once.

pub mod allocations;
pub mod any_camera;
pub mod bad_input;
pub mod changing_game;
pub mod keeper;
pub mod layers;
pub mod the_lab;
