//! A level that moves as a whole, in each way that the engine allows.

use super::*;
use fyrox::scene::collider::GeometrySource;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driven {
    Velocity,
    /// By game code that runs before the character's update, or after it.
    Transform,
    LateTransform,
    NextPosition,
    /// Dynamic bodies of 1,000 tonnes, with no gravity.
    Momentum,
}

#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub driven: Driven,
    pub is_one_body: bool,
    pub setting: Setting,
}

impl Build {
    /// Each way of driving, as one body and as several, from 30 to 144 Hz.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        use Driven::*;
        let ways = [Velocity, Transform, LateTransform, NextPosition, Momentum].into_iter();
        let builds = ways.flat_map(|driven| [(driven, true), (driven, false)]);
        builds.flat_map(|(driven, is_one_body)| {
            [30.0, 60.0, 144.0].map(|hertz| Self {
                driven,
                is_one_body,
                setting: Setting {
                    hertz,
                    ..Default::default()
                },
            })
        })
    }
}

pub struct Vehicle {
    pub lab: Lab,
    pub velocity: Vec3,
    driven: Driven,
    pub bodies: Vec<Handle<Node>>,
    /// Where they have last been sent.
    goal: Vec3,
}

impl Vehicle {
    /// At rest, with a character that stands at `feet`.
    pub fn new(build: Build, blocks: &[Block], feet: Vec3) -> Self {
        println!(
            "{:?}, one body: {}, {:?}",
            build.driven, build.is_one_body, build.setting
        );
        let mut lab = Lab::new(build.setting);
        let groups = blocks.chunks(if build.is_one_body { blocks.len() } else { 1 });
        let bodies = groups
            .map(|blocks| lab.add_hull(build.driven, blocks))
            .collect();
        lab.stand_at(feet);
        Self {
            lab,
            velocity: Vec3::zeros(),
            driven: build.driven,
            goal: Vec3::zeros(),
            bodies,
        }
    }

    /// How far it has gone.
    pub fn offset(&self) -> Vec3 {
        self.lab.place_of(self.bodies[0])
    }

    /// Where the character is, as seen from the vehicle.
    pub fn spot(&self) -> Vec3 {
        self.lab.position() - self.offset()
    }

    /// Moves it in the coming tick.
    pub fn drive(&mut self) {
        self.goal += self.velocity / self.lab.setting.hertz;
        let (bodies, goal) = (self.bodies.clone(), self.goal);
        for &handle in &bodies {
            let body = self.lab.rigid_body(handle);
            match self.driven {
                Driven::Velocity | Driven::Momentum => _ = body.set_lin_vel(self.velocity),
                Driven::NextPosition => body.set_next_kinematic_position(goal.into()),
                Driven::Transform => body.set_position(goal),
                Driven::LateTransform => {}
            }
        }
        if self.driven == Driven::LateTransform {
            self.lab.later(move |graph| {
                bodies
                    .iter()
                    .for_each(|body| graph[*body].set_position(goal))
            });
        }
    }

    /// Speeds up at 8 m/s², which keeps a loose load aboard.
    pub fn reach(&mut self, velocity: Vec3) {
        while self.velocity != velocity {
            let (missing, most) = (velocity - self.velocity, 8.0 / self.lab.setting.hertz);
            self.velocity = if missing.norm() <= most {
                velocity
            } else {
                self.velocity + missing.cap_magnitude(most)
            };
            self.drive();
            self.lab.tick();
        }
        self.run(0.2);
    }

    /// The recording is as seen from the vehicle.
    pub fn run(&mut self, seconds: f32) -> Recording {
        let (start, dt) = (self.spot(), 1.0 / self.lab.setting.hertz);
        let tick = |_| {
            self.drive();
            let sample = self.lab.tick();
            Sample {
                position: self.spot(),
                ..sample
            }
        };
        let samples = (0..(seconds / dt).round() as usize).map(tick).collect();
        Recording { start, dt, samples }
    }

    pub fn walk(&mut self, direction: Vec3, seconds: f32) -> Recording {
        self.lab.steer(direction);
        self.run(seconds)
    }

    pub fn jump(&mut self, seconds: f32) -> Recording {
        self.lab.movement().jump();
        self.run(seconds)
    }
}

impl Lab {
    /// One body at the origin, with a collider for each block.
    fn add_hull(&mut self, driven: Driven, blocks: &[Block]) -> Handle<Node> {
        let kind = match driven {
            Driven::Velocity => RigidBodyType::KinematicVelocityBased,
            Driven::Momentum => RigidBodyType::Dynamic,
            _ => RigidBodyType::KinematicPositionBased,
        };
        let body = RigidBodyBuilder::new(BaseBuilder::new())
            .with_body_type(kind)
            .with_mass(1.0e6)
            .with_gravity_scale(0.0)
            .with_locked_rotations(true)
            .with_can_sleep(false);
        let body = body.build(self.graph()).to_base();
        for block in blocks {
            // The parts overlap, and must not push each other.
            let collider =
                ColliderBuilder::new(BaseBuilder::new()).with_solver_groups(groups(2, !2));
            let collider = self.attach(body, collider.with_friction(1.0).build_node());
            if self.setting.made == Made::Mesh {
                let source = self.mesh_node(surface_of(block.quads()));
                self.collider(collider)
                    .set_shape(ColliderShape::trimesh(vec![GeometrySource(source)]));
            } else {
                let (collider, half) = (self.collider(collider), block.half);
                collider.set_shape(ColliderShape::cuboid(half.x, half.y, half.z));
                let transform = collider.local_transform_mut();
                transform
                    .set_position(block.pose.translation.vector)
                    .set_rotation(block.pose.rotation);
            }
        }
        body
    }
}
