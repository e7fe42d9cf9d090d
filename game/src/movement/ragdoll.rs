//! The other bodies that are part of the character: ragdoll limbs and hitboxes.

use super::ownership::INTANGIBLE;
use crate::physics;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{Collider, InteractionGroups},
        graph::Graph,
        node::Node,
        ragdoll::{Limb, Ragdoll},
        rigidbody::RigidBody,
    },
};

#[derive(Clone, Debug, Default)]
pub struct Limbs {
    ragdolls: Vec<Handle<Node>>,
    /// The bodies under the character's own, and those of its ragdolls wherever they hang.
    pub limbs: Vec<Handle<Node>>,
    /// The graph's node count at the last search.
    searched_at: Option<u32>,
}

impl Limbs {
    /// Searches again if nodes have come or gone.
    pub fn refresh(&mut self, graph: &Graph, body: Handle<Node>) {
        let count = Some(graph.node_count());
        if self.searched_at == count {
            return;
        }
        *self = Self {
            searched_at: count,
            ..Default::default()
        };
        let below = graph.traverse_iter(body).skip(1);
        let bodies = below.filter(|(_, node)| node.cast::<RigidBody>().is_some());
        self.limbs.extend(bodies.map(|(handle, _)| handle));
        for (handle, node) in graph.pair_iter() {
            let ragdoll = node.cast::<Ragdoll>();
            if let Some(ragdoll) = ragdoll.filter(|r| r.character_rigid_body.to_base() == body) {
                self.ragdolls.push(handle);
                self.add(&ragdoll.root_limb);
            }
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
