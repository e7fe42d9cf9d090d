//! Keeps every body of a scene off the rotations that the engine misreads: see `rotation`.

use super::{nodes, rotation};
use crate::geometry::Vec3;
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// The cosine of half of 80°. The engine reads any smaller turn rightly.
const SAFE: f32 = 0.766;

type Rotation = UnitQuaternion<f32>;

struct Watched {
    body: Handle<Node>,
    /// Its parent's rotation in the world and its own under that, when it was last looked at.
    seen: Option<[Rotation; 2]>,
    /// What its own was multiplied by to cure it.
    nudge: Option<Rotation>,
}

#[derive(Default)]
pub struct HalfTurns(Vec<Watched>);

impl HalfTurns {
    pub fn add(&mut self, body: Handle<Node>, node: &Node) {
        if node.is_rigid_body() {
            self.0.push(Watched {
                body,
                seen: None,
                nudge: None,
            });
        }
    }

    /// Call just before a step of `dt` seconds. A body that has not turned costs one comparison.
    pub fn cure(&mut self, graph: &mut Graph, dt: f32) {
        // Most bodies in a row have the same parent.
        let mut above = (Handle::NONE, Rotation::identity());
        self.0.retain_mut(|watched| {
            let Ok(node) = graph.try_get_node(watched.body) else {
                return false;
            };
            let (parent, own) = (node.parent(), **node.local_transform().rotation());
            if parent != above.0 {
                above = (parent, nodes::world_pose(graph, parent).rotation);
            }
            if watched.seen != Some([above.1, own]) {
                watched.cure(graph, above.1, dt);
            }
            true
        });
    }
}

impl Watched {
    fn cure(&mut self, graph: &mut Graph, above: Rotation, dt: f32) {
        let body = self.body;
        let own = |graph: &Graph| **graph[body].local_transform().rotation();
        // The nudges of a body that turns with its parent, as on a bone, must not add up.
        let was_carried = self.seen.is_some_and(|[before, _]| before != above);
        if let Some(nudge) = self.nudge.take().filter(|_| was_carried) {
            let authored = own(graph) * nudge.inverse();
            graph[body].local_transform_mut().set_rotation(authored);
        }
        let before = own(graph);
        let is_new = self.seen.is_none();
        if (is_new || (above * before).w.abs() < SAFE)
            && rotation::cure(graph, body, spin_of(graph, body) * dt)
        {
            self.nudge = Some(before.inverse() * own(graph));
        }
        self.seen = Some([above, own(graph)]);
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
