//! Rapier 0.32 breaks its broad phase in every other step in which removals leave exactly one collider,
//! as when a level is unloaded from under its player, and then panics or hangs. Going from two colliders
//! to one is safe, so that step gets a spare collider.

use crate::engine::{
    nodes,
    quirks::{markers::HIDDEN, query_filters::for_each_collider_in},
};
use fyrox::{
    core::{arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
    },
};
use parry3d::{bounding_volume::Aabb, math::Vector};

/// Metres from the origin within which colliders are looked for.
const EVERYWHERE: f32 = 1.0e9;
/// Metres.
const SPARE_RADIUS: f32 = 0.001;
const SPARE_NAME: &str = "Surefoot's spare collider";

#[derive(Default)]
pub struct LastCollider {
    /// Two colliders that physics has, each with its body. While both stay, nothing is searched for.
    witnesses: ArrayVec<(Handle<Node>, Handle<Node>), 2>,
    /// Whether physics may have lost a collider since its last step.
    may_have_lost: bool,
    /// The nodes that the last spare was made with.
    spare: [Handle<Node>; 3],
}

/// The collider's body, if physics will still have the collider in its coming step.
fn body_keeping(graph: &Graph, collider: Handle<Node>) -> Option<Handle<Node>> {
    let body = graph.try_get_node(collider).ok()?.parent();
    nodes::is_enabled(graph, collider).then_some(body)
}

impl LastCollider {
    pub fn begin_tick(&mut self, has_stepped: bool) {
        self.may_have_lost &= !has_stepped;
    }

    pub fn note_removal(&mut self, node: Handle<Node>) {
        self.may_have_lost |= !self.spare.contains(&node);
    }

    /// Call just before physics would step.
    pub fn guard(&mut self, graph: &mut Graph) {
        let had_two = self.witnesses.is_full();
        self.witnesses
            .retain(|(collider, body)| body_keeping(graph, *collider) == Some(*body));
        if self.witnesses.is_full() {
            return;
        }
        self.may_have_lost |= had_two;
        self.find_witnesses(graph);
        let is_needed = self.may_have_lost && *graph.physics.enabled;
        if is_needed && self.witnesses.len() == 1 && !graph.is_valid_handle(self.spare[0]) {
            self.spare = add_spare(graph);
        }
    }

    fn find_witnesses(&mut self, graph: &Graph) {
        self.witnesses.clear();
        let world = Aabb::from_half_extents(Vector::ZERO, Vector::splat(EVERYWHERE));
        for_each_collider_in(graph, &world, |collider| {
            if !self.witnesses.is_full() && !self.spare.contains(&collider) {
                match body_keeping(graph, collider) {
                    Some(body) => self.witnesses.push((collider, body)),
                    None => self.may_have_lost = true,
                }
            }
        });
    }
}

/// A collider that meets nothing, which the engine removes right after the step. It has a body of its own,
/// since physics would weigh a level's body anew, triangle by triangle. Returns the nodes, the body first.
fn add_spare(graph: &mut Graph) -> [Handle<Node>; 3] {
    let mut add_body = || {
        let base = BaseBuilder::new().with_name(SPARE_NAME).with_lifetime(0.0);
        let builder = RigidBodyBuilder::new(base).with_body_type(RigidBodyType::Static);
        builder.build(graph).to_base()
    };
    // Physics learns of a collider a step late if it comes before its body, so it is left the later slot.
    let mut slots: [Handle<Node>; 2] = [add_body(), add_body()];
    slots.sort_by_key(|slot| slot.index());
    let [body, later] = slots;
    graph.remove_node(later);
    let collider = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(ColliderShape::ball(SPARE_RADIUS))
        .with_sensor(true)
        .with_collision_groups(HIDDEN)
        .build(graph);
    graph.link_nodes(collider, body);
    [body, later, collider.to_base()]
}
