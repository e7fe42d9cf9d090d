//! How a node's transform reaches physics and scripts.

pub mod body_poses;
pub mod half_turns;
pub mod mounts;
pub mod navmesh_vertices;
pub mod reused_slots;
pub mod small_moves;
pub mod stale_transforms;
