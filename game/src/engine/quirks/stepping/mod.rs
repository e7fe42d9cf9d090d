//! When physics steps, and by how much.

pub mod gravity_substeps;
pub mod pause_detection;
pub mod step_detection;
pub mod unseen_bodies;
