//! Gives the limbs the grip of the `Surface` that they lie on. Physics knows only the colliders' friction.

use super::Limbs;
use crate::geometry::{saved_fields, VisitState};
use fyrox::{
    core::visitor::prelude::*,
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::{physics::CoefficientCombineRule, Graph},
    },
};

/// What is under a ragdoll.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FloorFriction {
    /// The grip of the floor's `Surface`, or 1 if it has none.
    pub grip: f32,
    /// The friction of the floor's collider.
    pub friction: f32,
}

saved_fields!(FloorFriction: grip, friction);

#[derive(Clone, Debug, Default)]
pub struct Friction {
    /// The floor that the limbs are matched to. `None` for a floor with the usual grip.
    floor: Option<FloorFriction>,
    /// The own friction of each of the limbs' colliders, while another takes its place.
    own: Vec<(f32, CoefficientCombineRule)>,
}

saved_fields!(Friction: floor, own);

impl VisitState for CoefficientCombineRule {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.visit(name, visitor)
    }
}

fn for_each_collider(graph: &mut Graph, limbs: &Limbs, mut found: impl FnMut(&mut Collider)) {
    for limb in &limbs.list {
        let children = graph.try_get_node(limb.body);
        for child in children.map_or(Vec::new(), |body| body.children().to_vec()) {
            if let Some(collider) = graph[child].cast_mut() {
                found(collider);
            }
        }
    }
}

impl Friction {
    /// The floor's grip, up to the usual 1.
    pub fn grip(&self) -> f32 {
        self.floor.map_or(1.0, |floor| floor.grip.clamp(0.0, 1.0))
    }

    pub fn match_floor(&mut self, graph: &mut Graph, limbs: &Limbs, floor: FloorFriction) {
        let unusual = (floor.grip != 1.0).then_some(floor);
        if unusual == self.floor {
            return;
        }
        self.restore(graph, limbs);
        if unusual.is_none() {
            return;
        }
        self.floor = unusual;
        for_each_collider(graph, limbs, |collider| {
            self.own
                .push((collider.friction(), collider.friction_combine_rule()));
            let friction = collider.friction() * floor.grip;
            collider.set_friction(friction);
            // Physics combines the two colliders' frictions, and this rule makes it pick the limb's.
            collider.set_friction_combine_rule(match friction < floor.friction {
                true => CoefficientCombineRule::Min,
                false => CoefficientCombineRule::Max,
            });
        });
    }

    /// Gives the limbs their own friction back.
    pub fn restore(&mut self, graph: &mut Graph, limbs: &Limbs) {
        let mut own = std::mem::take(self).own.into_iter();
        for_each_collider(graph, limbs, |collider| {
            if let Some((friction, rule)) = own.next() {
                collider.set_friction(friction);
                collider.set_friction_combine_rule(rule);
            }
        });
    }
}
