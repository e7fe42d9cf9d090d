//! All that reads the scene for a character or changes its body, with the workarounds for the engine.
//!
//! The engine's shape casts are centimetres off on large colliders and now and then miss a wall
//! altogether. So the engine only says which colliders are near and what shape they have, and the
//! distances to them are worked out in `geometry`.

mod bodies;
mod body_poses;
mod body_settings;
pub mod clips;
mod colliders;
mod control;
mod directory;
mod fault;
mod feedback;
pub mod find;
mod groups;
mod joint_index;
mod level;
mod mass;
mod materials;
mod motion_tracker;
mod nearby;
mod neighbours;
pub mod nodes;
mod own_bodies;
mod ranges;
mod report;
pub mod rig;
mod rotation;
pub mod row;
mod saved;
mod scene;
mod search;
mod signature;
mod text;
mod upright;
mod zones;

use bodies::body_of;
pub use bodies::BodyMotion;
pub use bodies::{
    apply_push, is_dynamic, is_paused, is_simulated, mass_of, neighbours, put_back, renew_collider,
    shift_push, step_length, step_time,
};
pub use body_settings::BodySettings;
pub use colliders::colliders_at;
pub use control::{BodyControl, Drive};
pub use directory::{Directory, SavedNavmeshes};
pub use fault::{Fault, FaultKind};
pub use feedback::Feedback;
pub use groups::blocks;
pub use joint_index::RagdollState;
pub use mass::make_weightless;
pub use materials::{find_material, material_of};
pub use motion_tracker::MotionTracker;
pub use nearby::{Nearby, Time};
pub use ranges::{in_range, KnownGood};
pub use report::{Named, Reported, Reporter};
pub use rotation::{cure as cure_rotation, misreading, readable};
pub use saved::{NodeName, Saved};
pub use scene::SceneState;
pub use signature::Signature;
pub use text::brief;
pub use upright::{head_axis, standing_up, up};
pub use zones::{sensors, volumes, Filling, Pool, Props, Pull, Volume};

/// Physics learns of a new scene's bodies in one step, and of some of their colliders in the next.
pub const BLIND_TICKS: u8 = 2;
