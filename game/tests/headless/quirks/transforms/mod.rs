//! How a node's transform reaches physics and scripts.

mod half_turns;
mod navmesh_vertices;
mod reused_slots;
mod small_moves;
mod stale_transforms;
mod unreported_velocity;
