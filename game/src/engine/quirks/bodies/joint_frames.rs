//! A joint takes the pose that its bodies have in its first step for its angle of zero, and has no
//! setter for its frames. So a knee that is made while bent could not be told where straight is. We
//! let the engine work the frames out in a graph of our own, and copy the joint, which keeps them.

use crate::{engine::quirks::half_turns::readable, geometry::Vec3};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{
        base::BaseBuilder,
        graph::{Graph, GraphUpdateSwitches},
        joint::{Joint, JointBuilder},
        rigidbody::{RigidBody, RigidBodyBuilder},
    },
};

pub struct JointMaker {
    graph: Graph,
    bodies: [Handle<RigidBody>; 2],
    joint: Handle<Joint>,
}

impl Default for JointMaker {
    fn default() -> Self {
        let mut graph = Graph::new();
        let base = || BaseBuilder::new().with_name("Surefoot joint template");
        let bodies = [(); 2].map(|()| RigidBodyBuilder::new(base()).build(&mut graph));
        let joint = JointBuilder::new(base())
            .with_body1(bodies[0])
            .with_body2(bodies[1]);
        Self {
            joint: joint.build(&mut graph),
            graph,
            bodies,
        }
    }
}

impl JointMaker {
    /// A joint that has these frames, each in the space of its own body, wherever the bodies are.
    pub fn make(&mut self, base: BaseBuilder, frames: [Isometry3<f32>; 2]) -> Joint {
        // A joint is bound again whenever it has moved.
        let last = **self.graph[self.joint].local_transform().position();
        let place = Vec3::x() - last;
        self.graph[self.joint].set_position(place);
        for (body, frame) in self.bodies.into_iter().zip(frames) {
            let rotation = readable(frame.rotation.inverse(), Vec3::y());
            self.graph[body]
                .local_transform_mut()
                .set_position(place - rotation * frame.translation.vector)
                .set_rotation(rotation);
        }
        let switches = GraphUpdateSwitches {
            physics: false,
            physics2d: false,
            node_overrides: Some(Default::default()),
            ..Default::default()
        };
        self.graph.update(Default::default(), 0.0, switches);
        let mut joint = self.graph[self.joint].clone();
        *joint = base.build_base();
        joint.set_auto_rebinding(false);
        joint
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::{
        graph::SceneGraph,
        scene::{
            collider::ColliderBuilder,
            joint::{FixedJoint, JointParams},
            node::Node,
            rigidbody::RigidBodyType,
        },
    };

    #[test]
    fn a_made_joint_pulls_its_bodies_into_the_frames_that_it_was_given() {
        let mut maker = JointMaker::default();
        for angle in [0.5, -1.0, 2.0] {
            let graph = &mut Graph::new();
            let [post, arm] = [RigidBodyType::Static, RigidBodyType::Dynamic].map(|kind| {
                let collider = ColliderBuilder::new(BaseBuilder::new()).build(graph);
                let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider));
                body.with_body_type(kind).build(graph)
            });
            let frame = Isometry3::new(Vec3::z() * 2.0, Vec3::x() * angle);
            let mut joint = maker.make(BaseBuilder::new(), [frame, Isometry3::identity()]);
            joint.set_params(JointParams::FixedJoint(FixedJoint));
            joint.set_body1(post);
            joint.set_body2(arm);
            graph.add_node(Node::new(joint));
            (0..100).for_each(|_| graph.update(Default::default(), 0.02, Default::default()));
            let pose = crate::engine::nodes::local_pose(&graph[arm]);
            assert!((pose.translation.vector - frame.translation.vector).norm() < 0.01);
            assert!(pose.rotation.angle_to(&frame.rotation) < 0.01);
        }
    }
}
