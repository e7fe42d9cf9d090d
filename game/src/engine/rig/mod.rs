//! Finds the model under a body, and ties its nodes to the description that all its copies share.
//!
//! `search` lists the nodes, `rest` says how each stands at rest, `instance` reads them into a
//! [`Skeleton`](crate::skeleton::Skeleton) from `shared`, and `tracker` does that again when they change.

mod instance;
mod move_clips;
mod rest;
mod roles;
mod search;
mod shared;
mod skin;
mod tracker;

pub use instance::{Instance, Posed};
pub use move_clips::STEPS;
pub use rest::RestMemory;
pub use roles::HumanoidBone;
pub use search::Search;
pub use tracker::{report_unfit, Tracker, NO_SKELETON};
