//! Takes colliders out of the solver, and puts them back. Rays and sensors still find them.

use crate::engine::quirks::markers::INTANGIBLE;
use fyrox::scene::{
    base::{Property, PropertyValue},
    collider::{BitMask, Collider, InteractionGroups},
};

/// The node property that holds an intangible collider's own groups, unless those are the default. A
/// property is saved and copied with its node.
const PROPERTY: &str = "Surefoot solver groups";

/// The engine's rule, for collision groups and solver groups alike.
pub fn meet(a: InteractionGroups, b: InteractionGroups) -> bool {
    a.memberships.0 & b.filter.0 != 0 && b.memberships.0 & a.filter.0 != 0
}

/// Whether the collider `other`, with the solver groups `others_solver`, stops a capsule that has
/// these `collision` and `solver` groups.
pub fn blocks(
    collision: InteractionGroups,
    solver: InteractionGroups,
    other: &Collider,
    others_solver: InteractionGroups,
) -> bool {
    !other.is_sensor()
        && other.is_globally_enabled()
        && meet(collision, other.collision_groups())
        && meet(solver, others_solver)
}

/// The solver groups that the user gave the collider.
pub fn authored(collider: &Collider) -> InteractionGroups {
    if collider.solver_groups() != INTANGIBLE {
        return collider.solver_groups();
    }
    match collider.find_first_property_ref(PROPERTY).map(|p| &p.value) {
        Some(&PropertyValue::U64(bits)) => {
            InteractionGroups::new(BitMask((bits >> 32) as u32), BitMask(bits as u32))
        }
        _ => InteractionGroups::default(),
    }
}

pub fn make_intangible(collider: &mut Collider) {
    if collider.solver_groups() == INTANGIBLE {
        return;
    }
    forget(collider);
    let groups = collider.set_solver_groups(INTANGIBLE);
    if groups != InteractionGroups::default() {
        let bits = u64::from(groups.memberships.0) << 32 | u64::from(groups.filter.0);
        let name = PROPERTY.to_owned();
        let value = PropertyValue::U64(bits);
        collider.properties.push(Property { name, value });
    }
}

/// Groups that game code has set in the meantime stay.
pub fn make_tangible(collider: &mut Collider) {
    if collider.solver_groups() == INTANGIBLE {
        collider.set_solver_groups(authored(collider));
    }
    forget(collider);
}

fn forget(collider: &mut Collider) {
    if collider.find_first_property_ref(PROPERTY).is_some() {
        collider.properties.retain(|p| p.name != PROPERTY);
    }
}
