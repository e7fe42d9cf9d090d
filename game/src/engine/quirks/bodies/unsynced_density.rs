//! `set_density` never reaches a collider that physics already has, and the engine tries again in every
//! tick, which keeps the body awake. We stop those tries, and have physics build the collider anew.

use crate::engine::quirks::sync_flags;
use fyrox::scene::collider::Collider;

/// Stops the engine from trying to sync the density. Only a renewed collider takes the new value.
pub fn settle_density(collider: &mut Collider) {
    sync_flags::cancel_sync(collider, sync_flags::DENSITY);
}
