//! The fields of bodies and colliders, and how they reach physics.

pub mod abandoned_ragdolls;
pub mod joint_frames;
pub mod last_collider;
pub mod markers;
pub mod queued_forces;
pub mod stale_contacts;
pub mod sync_flags;
pub mod unreported_mass;
pub mod unsynced_density;
