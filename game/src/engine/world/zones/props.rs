//! Pulls the dynamic bodies in one gravity zone.
//!
//! Physics has only the scene's gravity, so each body gets a force that makes up the difference. A
//! sleeping body does too, since a blow may wake it within the step.

use super::sensors;
use crate::{
    engine::{self, nodes, SceneState},
    geometry::{finite_within, Vec3},
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Metres per second squared by which a pull must change to wake a prop.
const WAKING_CHANGE: f32 = 0.1;

/// A sensor, and a collider or a body that is in it.
type Pair = [Handle<Node>; 2];

#[derive(Clone, Debug, Default)]
pub struct Props {
    /// The colliders in the zone as physics last listed them, and their bodies.
    colliders: Vec<Pair>,
    bodies: Vec<(Pair, Option<Pulled>)>,
    /// The scene's gravity and its zones' revision when the forces were worked out.
    known_for: Option<(Vec3, u64)>,
}

#[derive(Clone, Copy, Debug)]
struct Pulled {
    /// The acceleration that the zone adds to the scene's gravity, in m/s².
    pull: Vec3,
    /// The force that gives the body that acceleration, in newtons.
    force: Vec3,
    local_position: Vec3,
}

impl Props {
    pub fn is_empty(&self) -> bool {
        self.colliders.is_empty()
    }

    /// Call when the zone's settings change.
    pub fn expire(&mut self) {
        self.known_for = None;
    }

    /// Finds what was in the sensors of `node` in the last step.
    pub fn find(&mut self, graph: &Graph, node: Handle<Node>) {
        let mut count = 0;
        let mut has_changed = false;
        for (sensor, collider) in sensors(graph, node) {
            for other in collider.active_intersects(&graph.physics) {
                let pair = [sensor, other.to_base()];
                if self.colliders.get(count) != Some(&pair) {
                    self.colliders.truncate(count);
                    self.colliders.push(pair);
                    has_changed = true;
                }
                count += 1;
            }
        }
        if has_changed || count < self.colliders.len() {
            self.colliders.truncate(count);
            let before: FxHashMap<_, _> = self.bodies.drain(..).collect();
            let with_body =
                |[sensor, collider]: &Pair| [*sensor, engine::body_of(graph, *collider)];
            let pairs = self.colliders.iter().map(with_body);
            self.bodies
                .extend(pairs.map(|pair| (pair, before.get(&pair).copied().flatten())));
            self.bodies
                .sort_unstable_by_key(|([sensor, body], _)| (body.index(), sensor.index()));
            self.bodies.dedup_by_key(|(pair, _)| *pair);
        }
    }

    /// `is_prop` passes the dynamic bodies that no script moves.
    pub fn pull(
        &mut self,
        graph: &mut Graph,
        scene: &SceneState,
        is_prop: impl Fn(&Graph, Handle<Node>) -> bool,
    ) {
        let now = (*graph.physics.gravity, scene.zones.revision);
        let is_known = self.known_for.replace(now) == Some(now);
        for ([sensor, handle], pulled) in &mut self.bodies {
            let Ok(body) = graph.try_get_of_type::<RigidBody>(*handle) else {
                continue;
            };
            let before = *pulled;
            let is_there = |it: Pulled| it.local_position == **body.local_transform().position();
            if !(is_known && body.is_sleeping() && before.is_some_and(is_there)) {
                *pulled = if is_prop(graph, *handle) {
                    Pulled::of(graph, scene, *sensor, body)
                } else {
                    None
                };
            }
            if let (Some(now), Ok(body)) = (pulled, graph.try_get_mut_of_type::<RigidBody>(*handle))
            {
                body.apply_force(now.force);
                if before.is_none_or(|before| (now.pull - before.pull).norm() >= WAKING_CHANGE) {
                    body.wake_up();
                }
            }
        }
    }
}

impl Pulled {
    /// `None` unless this sensor's zone is the smallest that holds the body.
    fn of(
        graph: &Graph,
        scene: &SceneState,
        sensor: Handle<Node>,
        body: &RigidBody,
    ) -> Option<Self> {
        let place = nodes::world_position(graph, body.handle());
        let zone = scene.zones.at(place).filter(|zone| zone.sensor == sensor)?;
        let pull = zone.field.at(place) - *graph.physics.gravity;
        let mass = engine::mass_of(graph, scene, body.handle());
        Some(Self {
            pull,
            force: finite_within(pull * body.gravity_scale() * mass, f32::MAX),
            local_position: **body.local_transform().position(),
        })
    }
}
