//! When physics steps, and by how much.

mod gravity_substeps;
mod unseen_bodies;
