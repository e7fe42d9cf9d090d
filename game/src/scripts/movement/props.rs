//! What the character does to dynamic bodies, which its capsule never quite touches.

use super::SlopeMovement;
use crate::{
    engine::{self, BodyMotion, Hit},
    geometry::{direction, level, Vec3},
};
use fyrox::{
    core::{arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// The cosine of 25°. Within this of head-on, hands grip and a prop goes the way the character does.
const GRIP: f32 = 0.9;
/// The share of a body's mass that resists a push at its far end, as for a rod.
const END_MASS: f32 = 0.25;
/// The most weight put on a prop, as a multiple of its own. The solver's contacts are springs, so
/// more would press a light prop into the floor.
const MAX_LOAD: f32 = 20.0;
/// Radians per second. A light prop that tumbles faster than this takes nobody with it.
const TUMBLING: f32 = 1.0;

/// The most bodies that are pushed in one tick.
pub const MAX_PUSHES: usize = 6;

pub type Pushes = ArrayVec<Push, MAX_PUSHES>;

/// A force on a body for one step, in newtons.
pub struct Push {
    body: Handle<Node>,
    force: Vec3,
    point: Vec3,
}

impl Push {
    pub fn apply(&self, graph: &mut Graph) {
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(self.body) {
            body.wake_up();
            body.apply_force_at_point(self.force, self.point);
        }
    }
}

/// The character, as props feel it.
pub struct Presence {
    /// The world position that hits are measured from.
    pub origin: Vec3,
    pub up: Vec3,
    pub radius: f32,
    /// Horizontal: from there to the line that the character turns about.
    pub axis: Vec3,
    pub mass: f32,
    pub dt: f32,
}

fn prop(graph: &Graph, body: Handle<Node>) -> Option<(BodyMotion, f32)> {
    if !engine::is_dynamic(graph, body) || graph[body].has_script::<SlopeMovement>() {
        return None;
    }
    Some((BodyMotion::of(graph, body)?, engine::mass_of(graph, body)))
}

impl Presence {
    /// Brings the prop at `hit` towards `velocity`, with at most `force` newtons.
    pub fn push(&self, graph: &Graph, hit: &Hit, velocity: Vec3, force: f32) -> Option<Push> {
        let body = engine::body_of(graph, hit.collider);
        let (motion, mass) = prop(graph, body)?;
        let inward = direction(level(-hit.normal, self.up))?;
        let heading = direction(level(velocity, self.up))?;
        let grips = heading.dot(&inward) > GRIP;
        let along = if grips { heading } else { inward };
        // The push is as wide as the character and level with the prop's middle, so that a crate
        // neither spins away nor tips, while a door still swings.
        let arm = level(
            level(self.origin + hit.point - motion.centre, self.up),
            along,
        );
        let lever = arm - arm.cap_magnitude(self.radius);
        let point = motion.centre + lever;
        let mass = mass
            * if arm.norm() > self.radius {
                END_MASS
            } else {
                1.0
            };
        let closing = (velocity - motion.velocity_at(point)).dot(&along);
        (closing > 0.0).then(|| Push {
            body,
            force: along * (mass * closing / self.dt).min(force),
            point,
        })
    }

    /// The share of the ground's motion that carries the character, and the share that it keeps on
    /// leaving. A light prop cannot throw a heavy character.
    pub fn grip_on(&self, graph: &Graph, body: Handle<Node>) -> (f32, f32) {
        match prop(graph, body) {
            Some((motion, mass)) if mass < self.mass => {
                let tumbles = level(motion.spin, self.up).norm() > TUMBLING;
                (f32::from(!tumbles), f32::from(!tumbles) * mass / self.mass)
            }
            _ => (1.0, 1.0),
        }
    }
}

/// The force with which the character presses on a prop that it stands on. With gravity off, it
/// would otherwise weigh nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weight {
    body: Handle<Node>,
    newtons: f32,
    /// How fast the spot under the feet was sinking, in m/s.
    sinking: f32,
}

impl Weight {
    pub fn press(
        &mut self,
        graph: &Graph,
        who: &Presence,
        hit: Option<&Hit>,
        gravity: f32,
    ) -> Option<Push> {
        let before = std::mem::take(self);
        let hit = hit?;
        let body = engine::body_of(graph, hit.collider);
        let (motion, mass) = prop(graph, body)?;
        let point = who.origin + hit.point;
        let sinking = -motion.velocity_at(point).dot(&who.up);
        let (last_force, gives_way) = if before.body == body {
            (before.newtons, (sinking - before.sinking) / who.dt)
        } else {
            (0.0, 0.0)
        };
        // A rider presses with m·(g − a). Moving towards that by the prop's share of the joint
        // mass is stable however light the prop is.
        let target = who.mass * (gravity - gives_way);
        let share = END_MASS * mass / (END_MASS * mass + who.mass).max(f32::EPSILON);
        let heaviest = who.mass.min(MAX_LOAD * mass) * gravity;
        let newtons = (last_force + (target - last_force) * share)
            .min(heaviest)
            .max(0.0);
        *self = Self {
            body,
            newtons,
            sinking,
        };
        Some(Push {
            body,
            force: -who.up * newtons,
            point,
        })
    }
}
