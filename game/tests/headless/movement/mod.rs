//! `SlopeMovement`.

mod bodies;
mod code;
mod ground;
mod modes;
mod walking;
