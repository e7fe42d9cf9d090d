//! Knows which bodies are a character's own, and what has been changed on them.
//!
//! A character owns the bodies under its own, such as hitboxes and held items, and its ragdoll's
//! limbs wherever they hang. A kinematic or static body there would push the capsule along for
//! ever, so it is kept out of the solver. The set is worked out anew before every step: a collider
//! that no character claims is given back, however it came to be free.

use super::{groups, joint_index::JointIndex};
use crate::engine::{nodes, quirks::markers::INTANGIBLE};
use fyrox::{
    core::pool::Handle,
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{
        collider::{Collider, InteractionGroups},
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// A character whose body a script is moving.
#[derive(Clone, Copy)]
pub struct Owner {
    pub capsule: Handle<Node>,
    /// The groups that the user gave the capsule, which is out of the solver while it is stuck.
    pub solver_groups: InteractionGroups,
}

#[derive(Default)]
pub struct OwnBodies {
    /// Each owner by its body, and whether the owner has made a claim in this tick.
    owners: FxHashMap<Handle<Node>, (Owner, bool)>,
    /// The colliders that are out of the solver.
    intangible: FxHashSet<Handle<Node>>,
    /// The colliders that are to be out of the solver in the coming step.
    claimed: FxHashSet<Handle<Node>>,
}

/// Whether the body `other` is the character's `body`, or a body that the character owns.
pub fn is_own(
    graph: &Graph,
    joint_index: &JointIndex,
    body: Handle<Node>,
    other: Handle<Node>,
) -> bool {
    let mut above = nodes::ancestry(graph, other);
    above.any(|(node, _)| node == body || joint_index.limbs.get(&node) == Some(&body))
}

impl OwnBodies {
    /// Keeps the character's own bodies out of the solver for the coming step.
    pub fn claim(&mut self, body: Handle<Node>, owner: Owner) {
        self.owners.insert(body, (owner, true));
    }

    /// The same for a character that has fallen, whose hitboxes would push its limbs.
    pub fn claim_for(&mut self, graph: &Graph, capsule: Handle<Node>) {
        if let Ok(collider) = graph.try_get_of_type::<Collider>(capsule) {
            let solver_groups = groups::authored(collider);
            self.claim(
                collider.parent(),
                Owner {
                    capsule,
                    solver_groups,
                },
            );
        }
    }

    /// Takes over a collider that was saved or copied while it was out of the solver.
    pub fn add(&mut self, handle: Handle<Node>, node: &Node) {
        let collider = node.cast::<Collider>();
        if collider.is_some_and(|collider| collider.solver_groups() == INTANGIBLE) {
            self.intangible.insert(handle);
        }
    }

    /// The groups by which a collider blocks characters.
    pub fn solver_groups(&self, handle: Handle<Node>, collider: &Collider) -> InteractionGroups {
        let groups = collider.solver_groups();
        if groups != INTANGIBLE {
            return groups;
        }
        match self.owners.get(&collider.parent()) {
            Some((owner, _)) if owner.capsule == handle => owner.solver_groups,
            _ => groups,
        }
    }

    /// Call once all scripts have run. `nested` has every body that is under another.
    pub fn settle(&mut self, graph: &mut Graph, joint_index: &JointIndex, nested: &[Handle<Node>]) {
        self.owners
            .retain(|_, (_, has_claimed)| std::mem::take(has_claimed));
        self.claimed.clear();
        for &handle in nested.iter().chain(joint_index.limbs.keys()) {
            let Some(node) = graph
                .try_get_node(handle)
                .ok()
                .filter(|node| is_placed_by_hand(node))
            else {
                continue;
            };
            let characters = nodes::ancestry(graph, handle)
                .flat_map(|(above, _)| [Some(above), joint_index.limbs.get(&above).copied()])
                .flatten()
                .filter(|body| *body != handle);
            for (owner, _) in characters.filter_map(|body| self.owners.get(&body)) {
                let colliders = node.children().iter();
                self.claimed
                    .extend(colliders.filter(|collider| owner.is_pushed_by(graph, **collider)));
            }
        }
        for &handle in self.intangible.union(&self.claimed) {
            let Ok(collider) = graph.try_get_mut_of_type::<Collider>(handle) else {
                continue;
            };
            let owner = self.owners.get(&collider.parent());
            if self.claimed.contains(&handle) {
                groups::make_intangible(collider);
            } else if owner.is_none_or(|(owner, _)| owner.capsule != handle) {
                groups::make_tangible(collider);
            }
        }
        std::mem::swap(&mut self.intangible, &mut self.claimed);
    }
}

/// True for a kinematic or a static body.
fn is_placed_by_hand(node: &Node) -> bool {
    let body = node.cast::<RigidBody>();
    body.is_some_and(|body| body.body_type() != RigidBodyType::Dynamic)
}

impl Owner {
    /// A collider whose groups the user has set so that it misses the capsule is left alone.
    fn is_pushed_by(&self, graph: &Graph, collider: Handle<Node>) -> bool {
        let collider_at = |handle| graph.try_get_of_type::<Collider>(handle);
        let (Ok(capsule), Ok(other)) = (collider_at(self.capsule), collider_at(collider)) else {
            return false;
        };
        let solver_groups = groups::authored(other);
        let meets = groups::meet(self.solver_groups, solver_groups)
            && groups::meet(
                groups::authored_collision(capsule),
                other.collision_groups(),
            );
        !other.is_sensor() && (meets || solver_groups == InteractionGroups::default())
    }
}
