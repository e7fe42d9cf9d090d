//! What physics knows about bodies, gravity and time.

use crate::{engine::nodes, geometry::Vec3, sim::Push};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// The time that physics will advance by in a tick of `dt` seconds, unless it will stand still.
pub fn step_time(graph: &Graph, dt: f32) -> Option<f32> {
    step_length(graph, dt).filter(|_| *graph.physics.enabled)
}

/// As [`step_time`], whether or not physics is enabled.
pub fn step_length(graph: &Graph, dt: f32) -> Option<f32> {
    /// Seconds. Dividing a position's rounding error by less gives absurd velocities.
    const SHORTEST_TICK: f32 = 1.0e-4;
    let fixed = graph.physics.integration_parameters.dt;
    let dt = fixed.filter(|dt| *dt != 0.0).unwrap_or(dt);
    (dt.is_finite() && dt >= SHORTEST_TICK).then_some(dt)
}

pub fn body_of(graph: &Graph, collider: Handle<Node>) -> Handle<Node> {
    graph
        .try_get_node(collider)
        .map_or(Handle::NONE, |node| node.parent())
}

pub fn is_dynamic(graph: &Graph, body: Handle<Node>) -> bool {
    graph
        .try_get_of_type::<RigidBody>(body)
        .is_ok_and(|body| body.body_type() == RigidBodyType::Dynamic)
}

/// What the scene's gravity does to a body that is left to itself, in m/s².
pub fn falling_acceleration(graph: &Graph, body: Handle<Node>) -> Vec3 {
    match graph.try_get_of_type::<RigidBody>(body) {
        Ok(body) if body.body_type() == RigidBodyType::Dynamic && !body.is_translation_locked() => {
            *graph.physics.gravity * body.gravity_scale()
        }
        _ => Vec3::zeros(),
    }
}

/// Whether physics moves the body, and so knows its velocity.
pub fn is_simulated(graph: &Graph, body: Handle<Node>) -> bool {
    graph
        .try_get_of_type::<RigidBody>(body)
        .is_ok_and(|body| match body.body_type() {
            RigidBodyType::Dynamic => true,
            RigidBodyType::Static => false,
            _ => body.lin_vel() != Vec3::zeros() || body.ang_vel() != Vec3::zeros(),
        })
}

pub fn apply_push(graph: &mut Graph, push: &Push) {
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(push.body.into()) {
        body.wake_up();
        body.apply_force_at_point(push.force, push.point);
    }
}

/// The bodies that were right next to `collider` or its row in the last step, and whether each was in
/// contact.
pub fn neighbours(
    graph: &Graph,
    collider: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, bool)> + '_ {
    let node = graph.try_get_of_type::<Collider>(collider).ok();
    let row = super::row::members(graph, body_of(graph, collider));
    let colliders = node.map(|node| (collider, node)).into_iter().chain(row);
    colliders.flat_map(move |(handle, node)| {
        node.contacts(&graph.physics).map(move |pair| {
            let other = pair.other(handle.transmute()).to_base();
            (body_of(graph, other), pair.has_any_active_contact)
        })
    })
}

/// How a body moves.
#[derive(Clone, Copy, Debug)]
pub struct BodyMotion {
    /// Whether the body is kinematic, and is given poses rather than velocities.
    pub is_position_based: bool,
    /// Whether the body's node has moved since the engine last gave its pose to physics.
    pub is_unsynced: bool,
    /// Metres per second, as physics reports it: zero for a body that is moved by its transform.
    pub velocity: Vec3,
    /// Radians per second about each world axis.
    pub spin: Vec3,
    /// The centre of mass in world space, taken as the mean of the colliders' places.
    pub centre: Vec3,
}

impl BodyMotion {
    pub fn of(graph: &Graph, handle: Handle<Node>) -> Option<Self> {
        let body = graph.try_get_of_type::<RigidBody>(handle).ok()?;
        let pose = nodes::world_pose(graph, handle);
        // A static body keeps whatever velocity it was given, and never uses it.
        let (velocity, spin) = if body.body_type() == RigidBodyType::Static {
            (Vec3::zeros(), Vec3::zeros())
        } else {
            (body.lin_vel(), body.ang_vel())
        };
        // A level may be one body with thousands of colliders, and its centre is of no use.
        let can_turn = is_dynamic(graph, handle) || spin != Vec3::zeros();
        let (sum, count) = (if can_turn { body.children() } else { &[] })
            .iter()
            .filter_map(|child| graph.try_get_of_type::<Collider>(*child).ok())
            .fold((Vec3::zeros(), 0.0f32), |(sum, count), collider| {
                (sum + **collider.local_transform().position(), count + 1.0)
            });
        // The engine multiplies transforms in another order, which rounds differently.
        let rounding = 4.0 * f32::EPSILON * pose.translation.vector.amax().max(1.0);
        let unsynced = nodes::world_matrix(graph, handle) - body.global_transform();
        Some(Self {
            is_position_based: body.body_type() == RigidBodyType::KinematicPositionBased,
            is_unsynced: unsynced.amax() > rounding,
            velocity,
            spin,
            centre: pose.transform_point(&(sum / count.max(1.0)).into()).coords,
        })
    }
}
