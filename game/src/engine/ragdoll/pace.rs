//! Keeps a ragdoll from going through the level.
//!
//! Physics finds a contact only once two shapes touch, and a forearm falls further in one step than it
//! is thick. So in a step in which a limb would sink deep into something, the whole ragdoll makes only
//! a share of its move, at a share of its velocity. The next step has the contact, and the full
//! velocity again. The engine's CCD stops single limbs, which their joints then pull through, and it
//! splits the step for the whole scene.

use super::{limbs::Limb, Limbs};
use crate::{
    geometry::{Capsule, Vec3},
    sim::World,
};

/// Seconds. Joints come apart in a longer step, so in a hitch a ragdoll falls behind.
pub const LONGEST_STEP: f32 = 1.0 / 24.0;
/// The share of its radius that a limb may sink in by.
const SINKING: f32 = 0.6;
/// Metres within which the solver has a contact already.
const TOUCHING: f32 = 0.001;
/// The least share of a step that is made, so that a ragdoll never hangs still.
const SLOWEST: f32 = 0.05;

/// The share of a step of `dt` seconds that the limbs can safely make. `flow` is the velocity of what
/// they are among, and `gravity` what will pull them.
pub fn safe_pace(limbs: &Limbs, world: World, flow: Vec3, gravity: Vec3, dt: f32) -> f32 {
    let longest = dt.min(LONGEST_STEP);
    let mut share = 1f32;
    for (centre, radius, velocity) in limbs.list.iter().flat_map(Limb::balls) {
        let motion = (velocity - flow + gravity * longest) * longest;
        let reach = motion.norm() * share - SINKING * radius;
        if reach > TOUCHING {
            world.for_each_within(
                Capsule::ball(radius),
                centre - world.origin,
                reach,
                |gap, hit| {
                    let approach = -motion.dot(&hit.normal);
                    if gap > TOUCHING && approach > 0.0 {
                        share = share.min((gap + SINKING * radius) / approach);
                    }
                },
            );
        }
    }
    share.max(SLOWEST) * longest / dt
}
