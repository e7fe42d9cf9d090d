//! Reads a ragdoll's bodies into plain data for one tick, and writes back what has changed.

use super::Flow;
use crate::{
    engine::{
        mass_of, nodes,
        quirks::{mounts, small_moves},
        BodyMotion, SceneState,
    },
    geometry::{ease, saved_fields, RigidMove, Vec3},
};
use fyrox::{
    core::{algebra::Isometry3, arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        joint::Joint,
        node::Node,
        rigidbody::{RigidBody, RigidBodyMassPropertiesType},
    },
};

/// The water that a body displaces, over its own weight. A body floats with a little of it showing.
const BUOYANCY: f32 = 1.25;
/// The share of its weight that water bears for a body to count as afloat.
const AFLOAT: f32 = 0.8;
/// Seconds in which water takes a limb along with it.
const WATER_DRAG: f32 = 0.25;

/// Where a limb is under the holder, and how it moves in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct LimbMotion {
    pub pose: Isometry3<f32>,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// Radians per second.
    pub spin: Vec3,
}

saved_fields!(LimbMotion: pose, velocity, spin);

#[derive(Clone, Debug)]
pub struct Limb {
    pub body: Handle<Node>,
    pub mass: f32,
    /// About any axis. The engine does not tell that of a limb whose colliders give it.
    inertia: Option<f32>,
    /// In the limb's own space.
    centre: Vec3,
    /// The centres and the radii of the balls that just fit into the ends of its colliders.
    balls: ArrayVec<(Vec3, f32), 4>,
    /// The index of the limb that it is jointed to, and where, in its own space.
    pub joint: Option<(usize, Vec3)>,
    pub motion: LimbMotion,
    /// In world space.
    pub pose: Isometry3<f32>,
}

impl Limb {
    fn of(graph: &Graph, scene: &SceneState, body: Handle<Node>) -> Option<Self> {
        let centre = BodyMotion::of(graph, body)?.centre;
        let children = graph[body].children().iter();
        let colliders = children.filter_map(|child| graph[*child].cast::<Collider>());
        let balls = colliders.filter_map(end_balls).flatten();
        let (centre, inertia) = match graph[body].as_rigid_body().mass_properties_type() {
            RigidBodyMassPropertiesType::Additional {
                center_of_mass,
                principal_inertia,
            } => (center_of_mass, Some(principal_inertia.min())),
            RigidBodyMassPropertiesType::Default => {
                let pose = nodes::world_pose(graph, body);
                (pose.inverse_transform_point(&centre.into()).coords, None)
            }
        };
        Some(Self {
            body,
            mass: mass_of(graph, scene, body),
            inertia,
            centre,
            balls: balls.take(4).collect(),
            joint: None,
            motion: LimbMotion::default(),
            pose: Isometry3::identity(),
        })
    }

    /// Its centre of mass, in world space.
    pub fn centre(&self) -> Vec3 {
        self.pose.transform_point(&self.centre.into()).coords
    }

    /// The centre of each ball in world space, its radius, and its velocity.
    pub fn balls(&self) -> impl Iterator<Item = (Vec3, f32, Vec3)> + '_ {
        let centre = self.centre();
        self.balls.iter().map(move |(place, radius)| {
            let arm = self.pose.rotation * (place - self.centre);
            (
                centre + arm,
                *radius,
                self.motion.velocity + self.motion.spin.cross(&arm),
            )
        })
    }
}

fn end_balls(collider: &Collider) -> Option<[(Vec3, f32); 2]> {
    let (ends, radius) = match collider.shape() {
        ColliderShape::Ball(ball) => ([Vec3::zeros(); 2], ball.radius),
        ColliderShape::Capsule(capsule) => ([capsule.begin, capsule.end], capsule.radius),
        ColliderShape::Cuboid(cuboid) => {
            let half = cuboid.half_extents;
            let end = Vec3::ith(half.imax(), half.max() - half.min());
            ([end, -end], half.min())
        }
        _ => return None,
    };
    let pose = nodes::local_pose(collider);
    Some(ends.map(|end| (pose.transform_point(&end.into()).coords, radius)))
}

#[derive(Clone, Debug, Default)]
pub struct Limbs {
    pub holder: Handle<Node>,
    /// In the order of the holder's children. The first is the pelvis.
    pub list: Vec<Limb>,
}

impl Limbs {
    pub fn under(graph: &Graph, scene: &SceneState, holder: Handle<Node>) -> Self {
        let children = graph[holder].children().iter();
        let list =
            children.filter_map(|mount| Limb::of(graph, scene, *graph[*mount].children().first()?));
        Self {
            holder,
            list: list.collect(),
        }
    }

    /// False if game code has removed a limb, or one is not finite.
    pub fn read(&mut self, graph: &Graph) -> bool {
        let holder = nodes::world_pose(graph, self.holder);
        for limb in &mut self.list {
            let Ok(node) = graph.try_get_of_type::<RigidBody>(limb.body) else {
                return false;
            };
            limb.motion = LimbMotion {
                pose: mounts::pose(graph, limb.body),
                velocity: node.lin_vel(),
                spin: node.ang_vel(),
            };
            limb.pose = holder * limb.motion.pose;
            if !(limb.pose.translation.vector + limb.motion.velocity)
                .sum()
                .is_finite()
            {
                return false;
            }
        }
        !self.list.is_empty()
    }

    /// Setting a velocity wakes a body, so limbs that are being held at rest are given impulses instead.
    pub fn write(&self, graph: &mut Graph, is_held: bool) {
        for Limb {
            body,
            motion,
            mass,
            inertia,
            ..
        } in &self.list
        {
            let node = graph[*body].as_rigid_body_mut();
            if (node.lin_vel(), node.ang_vel()) != (motion.velocity, motion.spin) {
                if let Some(inertia) = inertia.filter(|_| is_held) {
                    node.apply_impulse((motion.velocity - node.lin_vel()) * *mass);
                    node.apply_torque_impulse((motion.spin - node.ang_vel()) * inertia);
                } else {
                    node.set_lin_vel(motion.velocity);
                    node.set_ang_vel(motion.spin);
                }
            }
            mounts::keep_up(
                graph,
                *body,
                &motion.pose,
                mounts::pose(graph, *body) != motion.pose,
            );
        }
    }

    /// Physics forgets a joint's motor whenever it makes the joint anew, as after a load.
    pub fn renew_motors(&self, graph: &mut Graph) {
        for child in graph[self.holder].children().to_vec() {
            if let Some(joint) = graph[child].cast_mut::<Joint>() {
                if *joint.motor_params() != Default::default() {
                    joint.set_motor_params(joint.motor_params().clone());
                }
            }
        }
    }

    pub fn pelvis(&self) -> &Limb {
        &self.list[0]
    }

    /// The height of the lowest point.
    pub fn lowest(&self, up: Vec3) -> f32 {
        let balls = self.list.iter().flat_map(Limb::balls);
        let heights = balls.map(|(centre, radius, _)| centre.dot(&up) - radius);
        heights.fold(self.pelvis().centre().dot(&up), f32::min)
    }

    /// The speed of the fastest end of any limb, against a flow.
    pub fn top_speed(&self, flow: &Flow) -> f32 {
        let balls = self.list.iter().flat_map(Limb::balls);
        let speeds = balls.map(|(centre, _, velocity)| (velocity - flow.at(centre)).norm());
        speeds.fold(self.hip_speed(flow), f32::max)
    }

    pub fn hip_speed(&self, flow: &Flow) -> f32 {
        (self.pelvis().motion.velocity - flow.at(self.pelvis().centre())).norm()
    }

    /// Multiplies all motion against a flow.
    pub fn scale_motion(&mut self, flow: &Flow, factor: f32) {
        for limb in &mut self.list {
            limb.motion.velocity = flow.at(limb.centre()).lerp(&limb.motion.velocity, factor);
            limb.motion.spin = flow.spin.lerp(&limb.motion.spin, factor);
        }
    }

    /// The velocity of the whole body's centre of mass, against a flow.
    pub fn velocity(&self, flow: &Flow) -> Vec3 {
        let momenta = self
            .list
            .iter()
            .map(|it| (it.motion.velocity - flow.at(it.centre())) * it.mass);
        momenta.sum::<Vec3>() / self.mass()
    }

    /// In kilograms.
    pub fn mass(&self) -> f32 {
        self.list.iter().map(|limb| limb.mass).sum()
    }

    /// Moves the holder in world space. The limbs go along unless they `have_moved` already.
    pub fn carry(&mut self, graph: &mut Graph, by: &RigidMove, have_moved: bool) {
        let holder = nodes::world_pose(graph, self.holder);
        nodes::shift_in_world(graph, self.holder, by.of(holder.translation.vector));
        nodes::set_world_rotation(graph, self.holder, by.turn * holder.rotation);
        let holder = nodes::world_pose(graph, self.holder);
        for limb in &mut self.list {
            match have_moved {
                true => limb.motion.pose = holder.inv_mul(&limb.pose),
                false => limb.pose = holder * limb.motion.pose,
            }
        }
    }

    /// Makes physics hear of the next poses that are written, even if those are the last.
    pub fn prepare_return(&self, graph: &mut Graph) {
        self.list
            .iter()
            .for_each(|limb| small_moves::prepare_return(graph, limb.body));
    }

    /// Gives the limbs these poses under the holder.
    pub fn put_at(&mut self, graph: &Graph, poses: &[Isometry3<f32>]) {
        let holder = nodes::world_pose(graph, self.holder);
        for (limb, pose) in self.list.iter_mut().zip(poses) {
            (limb.motion.pose, limb.pose) = (*pose, holder * pose);
        }
    }

    /// Moves the character's body by `shift`, and leaves the limbs where they are.
    pub fn move_body(&self, graph: &mut Graph, shift: Vec3) {
        let body = graph[self.holder].parent();
        let before = nodes::world_pose(graph, body);
        nodes::shift_in_world(graph, body, shift);
        // Far from the world's origin, the body has moved by a rounded amount.
        let moved = nodes::world_position(graph, body) - before.translation.vector;
        let back = before.rotation.inverse_transform_vector(&-moved);
        graph[self.holder].local_transform_mut().offset(back);
    }

    /// Gives every limb this gravity in the coming step. Physics has only the scene's, so any other
    /// direction takes a force.
    pub fn pull(&self, graph: &mut Graph, gravity: Vec3) {
        /// The share of a pull that may be aside of the scene's for it to count as in line.
        const IN_LINE: f32 = 1.0e-4;
        let usual = *graph.physics.gravity;
        let scale = gravity.dot(&usual) / usual.norm_squared();
        let is_in_line = (gravity - usual * scale).norm() <= IN_LINE * gravity.norm();
        for limb in &self.list {
            let node = graph[limb.body].as_rigid_body_mut();
            let scale = if is_in_line { scale } else { 0.0 };
            if node.gravity_scale() != scale {
                node.set_gravity_scale(scale);
            }
            if !is_in_line {
                node.apply_force(gravity * limb.mass);
            }
        }
    }

    pub fn wake(&self, graph: &mut Graph) {
        for limb in &self.list {
            graph[limb.body].as_rigid_body_mut().wake_up();
        }
    }

    /// Buoys up and drags the limbs that are in water. Returns the water's velocity, if that bears
    /// the body.
    pub fn float(&mut self, scene: &SceneState, gravity: Vec3, up: Vec3, dt: f32) -> Option<Vec3> {
        let (mut flow, mut unborne) = (None, 0.0);
        for limb in &mut self.list {
            let radius = limb.balls.first().map_or(0.0, |(_, radius)| *radius);
            unborne += limb.mass * AFLOAT;
            let Some(water) = scene
                .pools
                .at(limb.centre() - up * radius, up, 2.0 * radius)
            else {
                continue;
            };
            let wet = (water.depth / (2.0 * radius)).min(1.0);
            unborne -= limb.mass * BUOYANCY * wet;
            let current = *flow.insert(water.velocity + water.current);
            let (motion, drag) = (&mut limb.motion, ease(dt * wet, WATER_DRAG));
            motion.velocity = motion.velocity.lerp(&current, drag) - gravity * BUOYANCY * wet * dt;
            motion.spin *= 1.0 - drag;
        }
        flow.filter(|_| unborne < 0.0)
    }
}
