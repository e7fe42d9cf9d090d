//! The fields of bodies and colliders, and how they reach physics.

mod abandoned_ragdolls;
mod last_collider;
mod queued_forces;
mod stale_contacts;
mod unreported_mass;
mod unsynced_density;
