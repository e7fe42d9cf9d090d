//! An index of the ragdolls and joints in a graph, and of the bodies that they connect.

use crate::engine::ragdoll::is_holder;
use fyrox::{
    core::pool::Handle,
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{
        graph::Graph,
        joint::{Joint, JointParams},
        node::Node,
        ragdoll::{Limb, Ragdoll},
    },
};

/// What a character's ragdolls are doing. A later variant has more control over the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum RagdollState {
    #[default]
    None,
    /// Disabled while active. The ragdoll has left the body kinematic, and will not change it back.
    Abandoned,
    /// The limbs follow the animation.
    Animated,
    /// The limbs fall, and take the body with them.
    Limp,
}

impl RagdollState {
    pub fn of(ragdoll: &Ragdoll) -> Self {
        match (ragdoll.is_globally_enabled(), *ragdoll.is_active) {
            (true, true) => Self::Limp,
            (true, false) => Self::Animated,
            (false, true) => Self::Abandoned,
            (false, false) => Self::None,
        }
    }
}

#[derive(Default)]
pub struct JointIndex {
    /// Every ragdoll, holder and joint in the graph, but for the joints in holders.
    nodes: FxHashSet<Handle<Node>>,
    /// Each ragdoll's limbs, and the character's body that they belong to.
    pub limbs: FxHashMap<Handle<Node>, Handle<Node>>,
    /// The bodies that have a holder.
    fallen: FxHashSet<Handle<Node>>,
    ragdolls: FxHashMap<Handle<Node>, RagdollState>,
    /// Pairs of jointed bodies, both ways round, and whether the two bodies can block each other.
    joints: FxHashMap<[Handle<Node>; 2], bool>,
    jointed: FxHashSet<Handle<Node>>,
}

impl JointIndex {
    pub fn add(&mut self, graph: &Graph, handle: Handle<Node>, node: &Node) {
        let is_joint = node.cast::<Joint>().is_some() && !is_holder(&graph[node.parent()]);
        if is_joint || node.cast::<Ragdoll>().is_some() || is_holder(node) {
            self.nodes.insert(handle);
        }
    }

    pub fn remove(&mut self, handle: Handle<Node>) {
        self.nodes.remove(&handle);
    }

    /// Reads each ragdoll and joint again: game code may change any of their fields.
    pub fn refresh(&mut self, graph: &Graph) {
        self.limbs.clear();
        self.ragdolls.clear();
        self.joints.clear();
        self.jointed.clear();
        self.fallen.clear();
        for node in self.nodes.iter().flat_map(|h| graph.try_get_node(*h)) {
            if is_holder(node) {
                self.fallen.insert(node.parent());
                self.ragdolls.insert(node.parent(), RagdollState::Limp);
            }
            if let Some(ragdoll) = node.cast::<Ragdoll>() {
                let body = ragdoll.character_rigid_body.to_base();
                let state = RagdollState::of(ragdoll);
                let known = self.ragdolls.entry(body).or_default();
                if state > *known {
                    *known = state;
                }
                add_limbs(&mut self.limbs, &ragdoll.root_limb, body);
            }
            if let Some(joint) = node.cast::<Joint>().filter(|j| j.is_globally_enabled()) {
                let (a, b) = (joint.body1().to_base(), joint.body2().to_base());
                // Two bodies that are fixed together move as one, with or without contacts.
                let blocks = joint.is_contacts_enabled()
                    && !matches!(joint.params(), JointParams::FixedJoint(_));
                for pair in [[a, b], [b, a]] {
                    *self.joints.entry(pair).or_insert(true) &= blocks;
                }
                self.jointed.extend([a, b]);
            }
        }
    }

    pub fn ragdoll(&self, body: Handle<Node>) -> RagdollState {
        self.ragdolls.get(&body).copied().unwrap_or_default()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.nodes.iter().copied()
    }

    /// Whether the character is limp with its limbs under a holder, rather than in an active `Ragdoll`.
    pub fn has_fallen(&self, body: Handle<Node>) -> bool {
        self.fallen.contains(&body)
    }

    /// True if a joint keeps the two bodies from blocking each other.
    pub fn excuses(&self, a: Handle<Node>, b: Handle<Node>) -> bool {
        self.joints.get(&[a, b]) == Some(&false)
    }

    pub fn is_jointed(&self, body: Handle<Node>) -> bool {
        self.jointed.contains(&body)
    }
}

fn add_limbs(limbs: &mut FxHashMap<Handle<Node>, Handle<Node>>, limb: &Limb, body: Handle<Node>) {
    limbs.insert(limb.physical_bone.to_base(), body);
    for child in &limb.children {
        add_limbs(limbs, child, body);
    }
}
