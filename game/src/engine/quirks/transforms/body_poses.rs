//! Watches every body in a scene, and applies the cures of `half_turns` and `small_moves` to each body
//! that has moved, so that physics gets the pose that the body's node has. The tests of those two
//! files cover it.

use crate::{
    engine::{
        is_simulated, nodes,
        quirks::{half_turns, small_moves},
    },
    geometry::{angle_between, rounding_at, Vec3},
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// The cosine of half of 80°. The engine reads any smaller turn rightly.
const SAFE: f32 = 0.766;

/// Where a body was when it was last looked at.
#[derive(Clone, Copy, PartialEq)]
struct Seen {
    /// The parent's pose in the world.
    above: Isometry3<f32>,
    /// The body's pose under its parent.
    own: Isometry3<f32>,
}

struct Watched {
    body: Handle<Node>,
    seen: Option<Seen>,
    /// The turn that was added to the body's local rotation to cure it.
    nudge: Option<UnitQuaternion<f32>>,
}

#[derive(Default)]
pub struct BodyPoses {
    watched: Vec<Watched>,
    nested: Vec<Handle<Node>>,
}

impl BodyPoses {
    pub fn add(&mut self, body: Handle<Node>, node: &Node) {
        if node.is_rigid_body() {
            self.watched.push(Watched {
                body,
                seen: None,
                nudge: None,
            });
        }
    }

    /// The bodies that the last [`Self::mend`] found under another body.
    pub fn nested(&self) -> &[Handle<Node>] {
        &self.nested
    }

    /// Call just before a step of `dt` seconds. A body that has not moved costs one comparison.
    pub fn mend(&mut self, graph: &mut Graph, dt: f32) {
        // Most bodies in a row have the same parent.
        let mut parent = Handle::NONE;
        let mut above = Isometry3::identity();
        let mut is_nested = false;
        self.nested.clear();
        self.watched.retain_mut(|watched| {
            let Ok(node) = graph.try_get_node(watched.body) else {
                return false;
            };
            if node.parent() != parent {
                parent = node.parent();
                above = nodes::world_pose(graph, parent);
                is_nested = nodes::ancestry(graph, parent).any(|(_, node)| node.is_rigid_body());
            }
            if is_nested {
                self.nested.push(watched.body);
            }
            let before = watched.seen;
            let mut now = Seen {
                above,
                own: nodes::local_pose(node),
            };
            if before == Some(now) {
                return true;
            }
            let has_turned = |before: Seen| {
                (before.above.rotation, before.own.rotation) != (above.rotation, now.own.rotation)
            };
            if before.is_none_or(has_turned) {
                watched.cure_half_turn(graph, &above.rotation, dt);
                now.own = nodes::local_pose(&graph[watched.body]);
            }
            if let Some(before) = before {
                pass_on_small_move(graph, watched.body, &before, &now);
            }
            watched.seen = Some(now);
            true
        });
    }
}

impl Watched {
    fn cure_half_turn(&mut self, graph: &mut Graph, above: &UnitQuaternion<f32>, dt: f32) {
        let body = self.body;
        let own = |graph: &Graph| **graph[body].local_transform().rotation();
        // The nudges of a body that turns with its parent, as on a bone, must not add up.
        let was_carried = self.seen.is_some_and(|seen| seen.above.rotation != *above);
        if let Some(nudge) = self.nudge.take().filter(|_| was_carried) {
            let authored = own(graph) * nudge.inverse();
            graph[body].local_transform_mut().set_rotation(authored);
        }
        let before = own(graph);
        let may_be_misread = self.seen.is_none() || (above * before).w.abs() < SAFE;
        // What a step does to a body that is turned little from its parent is read rightly.
        let coming = || match before.w.abs() < SAFE || above.w.abs() > SAFE {
            true => spin_of(graph, body) * dt,
            false => Vec3::zeros(),
        };
        let coming = may_be_misread.then(coming);
        if coming.is_some_and(|coming| half_turns::cure(graph, body, coming)) {
            self.nudge = Some(before.inverse() * own(graph));
        }
    }
}

/// For a body that game code or a clip moves by its transform. A slow lift would never set off.
fn pass_on_small_move(graph: &mut Graph, body: Handle<Node>, before: &Seen, now: &Seen) {
    /// Radians.
    const ROUNDING: f32 = 2.0e-6;
    if is_simulated(graph, body) {
        return;
    }
    let [from, to] = [before, now].map(|seen| seen.above * seen.own);
    let place = to.translation.vector;
    let has_moved = (place - from.translation.vector).norm() > rounding_at(place)
        || angle_between(&from.rotation, &to.rotation) > ROUNDING
            && !half_turns::has_drifted(&from.rotation, &to.rotation);
    if has_moved && small_moves::is_overlooked(graph, body) {
        small_moves::resend(graph, body);
    }
}

/// Radians per second about each world axis, for a body that physics turns by itself.
fn spin_of(graph: &Graph, body: Handle<Node>) -> Vec3 {
    use RigidBodyType::{Dynamic, KinematicVelocityBased};
    match graph.try_get_of_type::<RigidBody>(body) {
        Ok(body) if matches!(body.body_type(), Dynamic | KinematicVelocityBased) => body.ang_vel(),
        _ => Vec3::zeros(),
    }
}
