//! Each script's settings, its methods and its place in the engine's tick.
//!
//! `movement` and `capsule` are the core scripts. Neither they nor `shared` import any other script.

pub mod animator;
pub mod camera;
pub mod capsule;
pub mod foot_placement;
pub mod input;
pub mod knockdown;
pub mod level;
pub mod movement;
pub mod path_follower;
pub mod plugin;
pub mod property_editors;
pub mod shared;
pub mod traversal;
