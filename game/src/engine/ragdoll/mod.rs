//! The bodies of a character that has fallen.
//!
//! They hang under one node, the *holder*, which is a child of the character's body. So they are saved,
//! copied, disabled, moved and removed with it.
//!
//! `build` makes them, and `loan` borrows those of the user's own `Ragdoll`. `motion` takes them from
//! step to step, with the help of the other files.

mod build;
mod drag;
mod friction;
mod limbs;
mod loan;
mod motion;
mod pace;
mod rescue;
mod rest;
mod support;
mod timeless;

pub use build::build;
use drag::Drag;
use friction::{FloorFriction, Friction};
use limbs::LimbMotion;
pub use limbs::Limbs;
pub use loan::Loan;
pub use motion::{RagdollMotion, Site};
use pace::safe_pace;
pub use pace::LONGEST_STEP;
use rest::{Rest, Step};
use support::{Flow, Support};
use timeless::Timeless;

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::{Base, BaseBuilder},
        graph::Graph,
        node::Node,
        pivot::PivotBuilder,
    },
};

/// The holder's name, and its tag.
const HOLDER: &str = "Surefoot ragdoll";

/// Metres, and radians. The engine does not tell physics of a move of a millimetre, and the cure for that
/// is slow, so small moves are added up until they are over this.
pub const NOTICED_MOVE: f32 = 0.0025;

/// The bone that a limb moves, and the index of the limb that it is jointed to.
#[derive(Clone, Copy)]
pub struct LimbBone {
    pub bone: Handle<Node>,
    pub parent: Option<usize>,
}

pub fn is_holder(node: &Base) -> bool {
    node.tag() == HOLDER
}

/// Whether the body is one of a fallen character's.
pub fn is_limb(graph: &Graph, body: Handle<Node>) -> bool {
    let mut above = super::nodes::ancestry(graph, body);
    above.nth(2).is_some_and(|(_, parent)| is_holder(parent))
}

/// `None` unless the character on `body` has fallen.
pub fn holder_of(graph: &Graph, body: Handle<Node>) -> Option<Handle<Node>> {
    let mut children = graph.try_get_node(body).ok()?.children().iter().copied();
    children.rfind(|child| is_holder(&graph[*child]))
}

/// The holder starts at the body's origin, with the world's axes.
fn add_holder(graph: &mut Graph, body: Handle<Node>) -> Handle<Node> {
    let base = BaseBuilder::new()
        .with_name(HOLDER)
        .with_tag(HOLDER.to_owned());
    let holder = PivotBuilder::new(base).build(graph).to_base();
    graph.link_nodes(holder, body);
    super::nodes::set_world_rotation(graph, holder, Default::default());
    holder
}
