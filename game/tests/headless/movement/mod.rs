//! `SlopeMovement`.

mod bodies;
mod code;
mod ground;
mod walking;
