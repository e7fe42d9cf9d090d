//! What holds for all the scripts at once.

mod allocations;
mod any_camera;
mod bad_input;
mod changing_game;
mod keeper;
mod layers;
mod the_lab;
