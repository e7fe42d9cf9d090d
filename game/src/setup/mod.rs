//! Set-up checks, and the one message that each fault gets.

mod ranges;

pub use ranges::in_range;

use fyrox::{
    core::{log::Log, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBody,
    },
};
use std::fmt::Display;

/// The faults that a script has already told the user about.
#[derive(Clone, Debug, Default)]
pub struct Reported(Vec<String>);

/// Tells the user about the faults of one script on one node, once each.
pub struct Reporter<'a> {
    reported: &'a mut Reported,
    script: &'static str,
    node: &'a str,
}

impl Reported {
    pub fn on<'a>(&'a mut self, script: &'static str, node: &'a Node) -> Reporter<'a> {
        Reporter {
            reported: self,
            script,
            node: node.name(),
        }
    }
}

impl Reporter<'_> {
    /// `message` says what is wrong and how to fix it.
    pub fn warn(&mut self, message: &str) {
        self.warn_about(message, message);
    }

    /// For a message whose wording may change from tick to tick while its `topic` stays.
    pub fn warn_about(&mut self, topic: &str, message: impl Display) {
        if !self.reported.0.iter().any(|known| known == topic) {
            self.reported.0.push(topic.to_owned());
            Log::warn(format!("{} on \"{}\": {message}", self.script, self.node));
        }
    }
}

/// The capsule collider of the rigid body `body`, or `None` after saying why there is none.
pub fn find_capsule(
    graph: &Graph,
    body: Handle<Node>,
    assigned: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    if graph.try_get_of_type::<RigidBody>(body).is_err() {
        reporter.warn("this node is not a rigid body. Move the script to the character's body.");
        return None;
    }
    let solid_capsule = |handle: Handle<Node>| {
        let collider = graph.try_get_of_type::<Collider>(handle).ok()?;
        let ColliderShape::Capsule(capsule) = collider.shape() else {
            return None;
        };
        let height = (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius;
        let is_sound = capsule.radius > 0.0 && height.is_finite();
        let is_solid = collider.is_enabled() && !collider.is_sensor();
        (is_sound && is_solid && collider.parent() == body).then_some((handle, height))
    };
    if assigned.is_some() {
        if solid_capsule(assigned).is_some() {
            return Some(assigned);
        }
        reporter.warn(
            "`collider` is not a solid capsule directly under this body, so it is ignored. \
             Assign one that is, or clear it.",
        );
    }
    let tallest = graph[body]
        .children()
        .iter()
        .filter_map(|child| solid_capsule(*child))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    if tallest.is_none() {
        reporter.warn(
            "the body has no capsule. Add a Collider as its direct child, with a Capsule shape \
             whose radius is above zero, and with Is Sensor off.",
        );
    }
    tallest.map(|(handle, _)| handle)
}
