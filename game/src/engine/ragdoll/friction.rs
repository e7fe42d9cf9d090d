//! Gives each limb the grip of the `Surface` that it lies on. Physics knows only the colliders' friction.

use super::{limbs::Limb, Limbs};
use crate::geometry::{saved_fields, VisitState};
use fyrox::{
    core::visitor::prelude::*,
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::{physics::CoefficientCombineRule, Graph},
    },
};

/// What is under a limb.
#[derive(Clone, Copy, Debug)]
pub struct FloorFriction {
    /// The grip of the floor's `Surface`, or 1 if it has none.
    pub grip: f32,
    /// The friction of the floor's collider.
    pub friction: f32,
}

impl Default for FloorFriction {
    fn default() -> Self {
        Self {
            grip: 1.0,
            friction: 0.0,
        }
    }
}

saved_fields!(FloorFriction: grip, friction);

#[derive(Clone, Debug, Default)]
pub struct Friction {
    /// The floor that each limb was last over.
    floors: Vec<FloorFriction>,
    /// The own friction of each of the limbs' colliders. It is empty while all floors have the usual grip.
    own: Vec<(f32, CoefficientCombineRule)>,
}

saved_fields!(Friction: floors, own);

impl VisitState for CoefficientCombineRule {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.visit(name, visitor)
    }
}

/// Calls `found` with each collider, and the index of its limb.
fn for_each_collider(
    graph: &mut Graph,
    limbs: &Limbs,
    mut found: impl FnMut(usize, &mut Collider),
) {
    for (index, limb) in limbs.list.iter().enumerate() {
        let children = graph.try_get_node(limb.body);
        for child in children.map_or(Vec::new(), |body| body.children().to_vec()) {
            if let Some(collider) = graph[child].cast_mut() {
                found(index, collider);
            }
        }
    }
}

/// Physics works a collider's contacts out again whenever a value is set.
fn set(collider: &mut Collider, (friction, rule): (f32, CoefficientCombineRule)) {
    if (collider.friction(), collider.friction_combine_rule()) != (friction, rule) {
        collider.set_friction(friction);
        collider.set_friction_combine_rule(rule);
    }
}

impl Friction {
    /// The floors' grip, up to the usual 1, averaged over the body's mass.
    pub fn grip(&self, limbs: &Limbs) -> f32 {
        let limbs_on_floors = limbs.list.iter().zip(&self.floors);
        let sliding =
            limbs_on_floors.map(|(limb, floor)| limb.mass * (1.0 - floor.grip.clamp(0.0, 1.0)));
        (1.0 - sliding.sum::<f32>() / limbs.mass()).max(0.0)
    }

    /// Takes in the floor under each limb. A limb that is over none keeps its last.
    pub fn note_floors(&mut self, limbs: &Limbs, under: impl Fn(&Limb) -> Option<FloorFriction>) {
        self.floors.resize(limbs.list.len(), Default::default());
        for (floor, limb) in self.floors.iter_mut().zip(&limbs.list) {
            *floor = under(limb).unwrap_or(*floor);
        }
    }

    /// Call after [`Self::note_floors`].
    pub fn match_floors(&mut self, graph: &mut Graph, limbs: &Limbs) {
        if self.floors.iter().all(|floor| floor.grip == 1.0) {
            return self.restore(graph, limbs);
        }
        if self.own.is_empty() {
            for_each_collider(graph, limbs, |_, collider| {
                self.own
                    .push((collider.friction(), collider.friction_combine_rule()));
            });
        }
        let mut own = self.own.iter();
        for_each_collider(graph, limbs, |limb, collider| {
            if let Some(own) = own.next() {
                set(collider, self.floors[limb].applied_to(*own));
            }
        });
    }

    /// Gives the limbs their own friction back.
    pub fn restore(&mut self, graph: &mut Graph, limbs: &Limbs) {
        if self.own.is_empty() {
            return;
        }
        let mut own = self.own.drain(..);
        for_each_collider(graph, limbs, |_, collider| {
            if let Some(own) = own.next() {
                set(collider, own);
            }
        });
    }
}

impl FloorFriction {
    /// What a collider with this friction and rule of its own has on the floor.
    fn applied_to(self, own: (f32, CoefficientCombineRule)) -> (f32, CoefficientCombineRule) {
        if self.grip == 1.0 {
            return own;
        }
        let friction = own.0 * self.grip;
        // Physics combines the two colliders' frictions, and this rule makes it pick the limb's.
        match friction < self.friction {
            true => (friction, CoefficientCombineRule::Min),
            false => (friction, CoefficientCombineRule::Max),
        }
    }
}
