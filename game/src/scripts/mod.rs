//! One file or folder for each script: its settings, its methods and its place in the engine's tick.

pub mod animator;
pub mod camera;
pub mod capsule;
pub mod checked;
pub mod cursor;
pub mod foot_placement;
pub mod gravity_zone;
pub mod input;
mod keeper;
pub mod level_checks;
pub mod movement;
pub mod path_follower;
pub mod platform;
pub mod plugin;
mod reload;
mod scene_link;
pub mod surface;
pub mod traversal;
pub mod water;
