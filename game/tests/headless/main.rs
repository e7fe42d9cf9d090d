//! Every test here runs the real engine, headless, and judges by where things end up.

mod lab;

mod allocations;
mod any_rig;
mod bad_input;
mod capsule;
mod capsule_room;
mod checks;
mod colliders;
mod companions;
mod course;
mod engine_quirks;
mod faults;
mod feel;
mod fixtures;
mod game_code;
mod lying;
mod meddling;
mod presets;
mod props;
mod random_walk;
mod real_levels;
mod real_rigs;
mod reference;
mod retrofit;
mod riding;
mod saving;
mod setup;
mod time;
mod tuning;
