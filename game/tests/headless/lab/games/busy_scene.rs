//! A scene with every script of a player at work, for the tests that feed it bad input.

use super::*;
use fyrox::scene::camera::Camera;

/// The shipped player, with all its scripts, on a moving platform beside a crate and stairs.
pub struct BusyScene {
    pub lab: Lab,
    name: String,
    pub platform: Handle<Node>,
    pub camera: Handle<Node>,
}

impl BusyScene {
    pub fn new(name: String) -> Self {
        let mut lab = Lab::with_player();
        lab.ground(&stairs(0.18, 0.28, 4));
        let slab = ColliderShape::cuboid(2.0, 0.1, 1.5);
        let platform = lab.add_body(
            RigidBodyType::KinematicPositionBased,
            slab,
            v(0.0, -0.05, 0.0),
            1.0,
        );
        let mut ride = MovingPlatform::default();
        *ride.travel = v(1.0, 0.2, 0.0);
        lab.graph()[platform].add_script(ride);
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.3, 0.3, 0.3),
            v(1.0, 0.4, 0.0),
            5.0,
        );
        let (body, camera) = (lab.body, lab.find::<Camera>());
        *lab.script::<PlayerInput>(body).enabled = false;
        for (node, role) in [(body, "body"), (camera, "camera"), (platform, "platform")] {
            lab.graph()[node].set_name(format!("{name} {role}"));
        }
        lab.run_unchecked(10);
        Self {
            lab,
            name,
            platform,
            camera,
        }
    }

    pub fn movement(&mut self) -> Option<&mut SlopeMovement> {
        let body = self.lab.body;
        self.lab
            .graph()
            .try_get_node_mut(body)
            .ok()?
            .try_get_script_mut()
    }

    #[track_caller]
    pub fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.lab.run_unchecked(1);
            for node in self.lab.graph().linear_iter() {
                let mut sum = node.local_transform().matrix().sum();
                if let Some(body) = node.cast::<RigidBody>() {
                    sum += body.lin_vel().sum() + body.ang_vel().sum() + body.mass();
                }
                if let Some(ColliderShape::Capsule(shape)) = node.cast().map(Collider::shape) {
                    sum += shape.begin.sum() + shape.end.sum() + shape.radius;
                }
                assert!(
                    sum.is_finite(),
                    "{}: \"{}\" is not finite",
                    self.name,
                    node.name()
                );
            }
        }
    }

    /// What was logged about this scene, none of it twice.
    pub fn messages(&self) -> Vec<String> {
        let mut messages = warnings_about(&format!("on \"{} ", self.name));
        messages.sort();
        assert!(
            messages.windows(2).all(|pair| pair[0] != pair[1]),
            "{messages:?}"
        );
        messages
    }

    /// Every number among the settings, with its node.
    pub fn numbers(&self) -> Vec<(Handle<Node>, String)> {
        let of_node = |node| {
            let all = inspector::settings(self.lab.node(node)).into_iter();
            let numbers =
                all.filter(|(_, value)| value.contains('.') && value.parse::<f32>().is_ok());
            numbers.map(move |(name, _)| (node, name))
        };
        [self.lab.body, self.camera, self.platform]
            .into_iter()
            .flat_map(of_node)
            .collect()
    }
}
