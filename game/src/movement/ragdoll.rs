//! The other bodies that are part of the character: ragdoll limbs and hitboxes.

use super::ownership::INTANGIBLE;
use crate::physics;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::SceneNodeId,
        collider::{Collider, InteractionGroups},
        graph::Graph,
        node::Node,
        ragdoll::{Limb, Ragdoll},
        rigidbody::RigidBody,
    },
};
use std::cell::RefCell;

thread_local! {
    static CENSUS: RefCell<Census> = RefCell::default();
}

/// What all characters need to know of the whole graph. Even counting its nodes walks it, so the
/// first character of a tick does that for the rest.
#[derive(Default)]
struct Census {
    /// The graph's root, and the body that asked last.
    asked_by: Option<(SceneNodeId, u32)>,
    node_count: u32,
    /// Each ragdoll's character, and the ragdoll.
    ragdolls: Vec<(Handle<Node>, Handle<Node>)>,
}

impl Census {
    fn refresh(&mut self, graph: &Graph, body: Handle<Node>) {
        let root = graph[graph.get_root()].instance_id();
        let last = self.asked_by.replace((root, body.index()));
        let last = last.filter(|(known, _)| *known == root);
        // Scripts run in the order of their nodes, so a later body is in the same tick.
        if last.is_some_and(|(_, index)| index < body.index()) {
            return;
        }
        let count = graph.node_count();
        if std::mem::replace(&mut self.node_count, count) != count || last.is_none() {
            self.ragdolls.clear();
            self.ragdolls
                .extend(graph.pair_iter().filter_map(|(handle, node)| {
                    Some((
                        node.cast::<Ragdoll>()?.character_rigid_body.to_base(),
                        handle,
                    ))
                }));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Limbs {
    ragdolls: Vec<Handle<Node>>,
    /// The bodies under the character's own, and those of its ragdolls wherever they hang.
    pub limbs: Vec<Handle<Node>>,
    /// The graph's node count at the last search.
    searched_at: Option<u32>,
}

impl Limbs {
    /// Searches again, and returns true, if nodes have come or gone.
    pub fn refresh(&mut self, graph: &Graph, body: Handle<Node>) -> bool {
        CENSUS.with_borrow_mut(|census| {
            census.refresh(graph, body);
            if self.searched_at.replace(census.node_count) == self.searched_at {
                return false;
            }
            self.limbs.clear();
            self.ragdolls.clear();
            self.add_bodies_under(graph, &graph[body]);
            for (_, handle) in census.ragdolls.iter().filter(|(owner, _)| *owner == body) {
                if let Ok(ragdoll) = graph.try_get_of_type::<Ragdoll>(*handle) {
                    self.ragdolls.push(*handle);
                    self.add(&ragdoll.root_limb);
                }
            }
            true
        })
    }

    fn add_bodies_under(&mut self, graph: &Graph, node: &Node) {
        for &child in node.children() {
            if graph[child].cast::<RigidBody>().is_some() {
                self.limbs.push(child);
            }
            self.add_bodies_under(graph, &graph[child]);
        }
    }

    fn add(&mut self, limb: &Limb) {
        if !self.limbs.contains(&limb.physical_bone.to_base()) {
            self.limbs.push(limb.physical_bone.to_base());
        }
        limb.children.iter().for_each(|child| self.add(child));
    }

    pub fn has_ragdoll(&self) -> bool {
        !self.ragdolls.is_empty()
    }

    pub fn is_limp(&self, graph: &Graph) -> bool {
        let ragdoll = |handle: &Handle<Node>| graph.try_get_of_type::<Ragdoll>(*handle).ok();
        let mut ragdolls = self.ragdolls.iter().filter_map(ragdoll);
        ragdolls.any(|ragdoll| *ragdoll.is_active)
    }

    /// A solid kinematic limb inside the capsule would push the body along for ever, so limbs are
    /// kept from the solver while the character walks. Rays still hit them. Limbs whose solver
    /// groups the user has set are left alone.
    pub fn set_tangible(&self, graph: &mut Graph, tangible: bool) {
        for limb in &self.limbs {
            let (from, to) = if tangible || physics::is_dynamic(graph, *limb) {
                (INTANGIBLE, InteractionGroups::default())
            } else {
                (InteractionGroups::default(), INTANGIBLE)
            };
            let children = graph.try_get_node(*limb).map_or(0, |n| n.children().len());
            for index in 0..children {
                let child = graph[*limb].children()[index];
                match graph.try_get_mut_of_type::<Collider>(child) {
                    Ok(collider) if collider.solver_groups() == from && !collider.is_sensor() => {
                        collider.set_solver_groups(to);
                    }
                    _ => {}
                }
            }
        }
    }
}
