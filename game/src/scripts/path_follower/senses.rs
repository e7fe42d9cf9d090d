//! Reads the character, and the level round it, from the scene.

use super::PathFollower;
use crate::{
    engine::{nodes, Nearby, SceneState, Stance, Time},
    geometry::{horizontal, Capsule, Vec3},
    navigation::{Agent, Axes, Chasers, Destination, Level},
    ContactKind, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// The share of its speed under which a character is held up.
const HELD_UP: f32 = 0.3;
/// Shares of a character's height. A wall is looked for this far over the floor, which is over any
/// step, and a floor this far over and under where it is expected.
const WALL_HEIGHT: f32 = 0.4;
const FLOOR_RANGE: f32 = 0.3;
/// The share of its radius that a body is swept with, so that it may brush a wall.
const SLIMMED: f32 = 0.85;
/// Radii between the places at which a floor is looked for.
const FLOOR_SPACING: f32 = 0.5;
/// Radii before a point at which the looking ends. The point may be on a wall, or on a rim.
const SHORT_OF_END: f32 = 0.1;

/// A character's place is the ground under it, wherever its body's origin is.
pub fn destination_at(graph: &Graph, node: Handle<Node>) -> Destination {
    let movement = graph[node].try_get_script::<SlopeMovement>();
    let stance = movement.and_then(|it| Stance::read(graph, node, it.capsule(), it.up()?));
    Destination {
        point: stance.map_or_else(|| nodes::world_position(graph, node), |it| it.feet),
        radius: stance.map_or(0.0, |it| it.radius),
    }
}

impl PathFollower {
    /// `None` while the movement script does not hold the body.
    pub(super) fn agent(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        movement: &SlopeMovement,
        chasers: &Chasers,
        goal: Vec3,
    ) -> Option<Agent> {
        let up = movement.up()?;
        let Stance {
            feet,
            radius,
            height,
        } = Stance::read(graph, body, movement.capsule(), up)?;
        let (velocity, wanted) = (movement.relative_velocity(), movement.wanted_velocity());
        let is_touching = touched(graph, movement).next().is_some();
        let is_held_up = is_touching && velocity.dot(&wanted) < HELD_UP * wanted.norm_squared();
        let waits = |(node, _): (Handle<Node>, _)| chasers.waits_at(node.index(), goal, radius);
        Some(Agent {
            id: body.index(),
            feet,
            axes: Axes::new(up),
            radius,
            height,
            velocity: horizontal(velocity, up),
            top_speed: movement.top_speed(),
            acceleration: movement.acceleration(),
            braking: movement.braking(),
            stopping_distance: *self.stopping_distance,
            is_grounded: movement.is_grounded(),
            is_jammed: movement.is_jammed(),
            follows_node: self.target.is_some(),
            has_place: false,
            is_touching,
            is_held_up,
            meets_target: touched(graph, movement).any(|(node, _)| node == *self.target),
            meets_crowd: is_held_up && touched(graph, movement).any(waits),
        })
    }
}

/// The colliders that the character touches, except its floor, and all their ancestors.
fn touched<'a>(
    graph: &'a Graph,
    movement: &'a SlopeMovement,
) -> impl Iterator<Item = (Handle<Node>, &'a Node)> {
    let beside = movement
        .contacts()
        .iter()
        .filter(|contact| contact.kind != ContactKind::Floor);
    beside.flat_map(|contact| nodes::ancestry(graph, contact.collider.to_base()))
}

/// The colliders of the level that would stop one character.
pub struct Colliders<'a> {
    pub graph: &'a Graph,
    pub scene: &'a mut SceneState,
    pub capsule: Handle<Node>,
    pub agent: &'a Agent,
}

impl Colliders<'_> {
    fn meets(&mut self, from: Vec3, along: Vec3) -> bool {
        let Some(heading) = along.try_normalize(f32::EPSILON) else {
            return false;
        };
        let nearby = Nearby::new(self.graph, self.scene, self.capsule, from, Time::Still);
        let level = nearby.world(self.agent.height).level();
        level.ray(Vec3::zeros(), heading, along.norm()).is_some()
    }

    fn almost(&self, from: Vec3, to: Vec3) -> Vec3 {
        (to - from) - (to - from).cap_magnitude(SHORT_OF_END * self.agent.radius)
    }
}

impl Level for Colliders<'_> {
    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        let lift = self.agent.axes.up * (WALL_HEIGHT * self.agent.height);
        !self.meets(from + lift, self.almost(from, to))
    }

    fn has_room(&mut self, from: Vec3, to: Vec3) -> bool {
        let Agent { radius, height, .. } = *self.agent;
        let (up, legs) = (self.agent.axes.up, FLOOR_RANGE * height);
        let trunk = Capsule::upright((height - legs).max(2.0 * radius), SLIMMED * radius, up);
        let foot = from + up * (legs + trunk.radius);
        let nearby = Nearby::new(self.graph, self.scene, self.capsule, foot, Time::Still);
        let (level, length) = (nearby.world(height).level(), (to - from).norm() - radius);
        level
            .sweep(trunk, Vec3::zeros(), (to - from).normalize(), length)
            .is_none()
    }

    fn has_floor(&mut self, from: Vec3, to: Vec3) -> bool {
        let lift = self.agent.axes.up * (FLOOR_RANGE * self.agent.height);
        let way = self.almost(from, to);
        let count = (way.norm() / (FLOOR_SPACING * self.agent.radius)).ceil();
        (1..=count as u32)
            .all(|step| self.meets(from + way * (step as f32 / count) + lift, -2.0 * lift))
    }
}
