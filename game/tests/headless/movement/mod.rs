//! `SlopeMovement`.

pub mod bodies;
pub mod code;
pub mod ground;
pub mod walking;
