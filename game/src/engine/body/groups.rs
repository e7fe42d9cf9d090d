//! Takes colliders out of the solver, where rays and sensors still find them, or hides them from all.

use crate::engine::quirks::markers::{HIDDEN, INTANGIBLE};
use fyrox::core::pool::Handle;
use fyrox::scene::{
    base::{Property, PropertyValue},
    collider::{BitMask, Collider, InteractionGroups},
    graph::Graph,
    node::Node,
};

/// The node properties that hold a collider's own groups meanwhile, unless those are the default. A
/// property is saved and copied with its node.
const SOLVER: &str = "Surefoot solver groups";
const COLLISION: &str = "Surefoot collision groups";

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
    kept(collider, SOLVER)
}

/// The collision groups that the user gave the collider.
pub fn authored_collision(collider: &Collider) -> InteractionGroups {
    if collider.collision_groups() != HIDDEN {
        return collider.collision_groups();
    }
    kept(collider, COLLISION)
}

fn kept(collider: &Collider, property: &str) -> InteractionGroups {
    match collider.find_first_property_ref(property).map(|p| &p.value) {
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
    let groups = collider.set_solver_groups(INTANGIBLE);
    keep(collider, SOLVER, groups);
}

fn keep(collider: &mut Collider, property: &str, groups: InteractionGroups) {
    forget(collider, property);
    if groups != InteractionGroups::default() {
        let bits = u64::from(groups.memberships.0) << 32 | u64::from(groups.filter.0);
        let name = property.to_owned();
        let value = PropertyValue::U64(bits);
        collider.properties.push(Property { name, value });
    }
}

/// Groups that game code has set in the meantime stay.
pub fn make_tangible(collider: &mut Collider) {
    if collider.solver_groups() == INTANGIBLE {
        collider.set_solver_groups(authored(collider));
    }
    forget(collider, SOLVER);
}

/// Hides the body's solid colliders from all else, or shows them again. Groups that game code has set in
/// the meantime stay.
pub fn set_colliders_hidden(graph: &mut Graph, body: Handle<Node>, is_hidden: bool) {
    for child in graph[body].children().to_vec() {
        let Some(collider) = graph[child].cast_mut::<Collider>() else {
            continue;
        };
        let groups = authored_collision(collider);
        if is_hidden && !collider.is_sensor() {
            collider.set_collision_groups(HIDDEN);
            keep(collider, COLLISION, groups);
        } else {
            if collider.collision_groups() == HIDDEN {
                collider.set_collision_groups(groups);
            }
            forget(collider, COLLISION);
        }
    }
}

fn forget(collider: &mut Collider, property: &str) {
    if collider.find_first_property_ref(property).is_some() {
        collider.properties.retain(|p| p.name != property);
    }
}
