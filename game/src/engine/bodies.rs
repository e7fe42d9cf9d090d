//! What physics knows about bodies, gravity and time.

use crate::{
    engine::{nodes, SceneState},
    geometry::{Piece, Vec3},
    sim::Push,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::{SceneGraph, SceneGraphNode},
    scene::{
        collider::Collider,
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// Metres. The engine does not tell physics of a smaller change to a body's transform.
const LEAST_MOVE: f32 = 0.001;

/// The time that physics will advance by in a tick of `dt` seconds, unless it will stand still.
pub fn step_time(graph: &Graph, dt: f32) -> Option<f32> {
    step_length(graph, dt).filter(|_| *graph.physics.enabled)
}

/// The same, whether or not physics is enabled.
pub fn step_length(graph: &Graph, dt: f32) -> Option<f32> {
    /// Seconds. Dividing a position's rounding error by less gives absurd velocities.
    const SHORTEST_TICK: f32 = 1.0e-4;
    let fixed = graph.physics.integration_parameters.dt;
    let dt = fixed.filter(|dt| *dt != 0.0).unwrap_or(dt);
    (dt.is_finite() && dt >= SHORTEST_TICK).then_some(dt)
}

/// True if the scene's last update had the `paused` switch on, which only its sound is told of.
pub fn is_paused(graph: &Graph) -> bool {
    graph.sound_context.state().is_paused()
}

/// What gravity does to a free body during one physics step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gravity {
    pub velocity: Vec3,
    pub distance: Vec3,
}

impl Gravity {
    pub fn over(graph: &Graph, scale: f32, dt: f32) -> Self {
        // The solver adds a share of gravity, then moves the body, once for each iteration.
        let parts = graph.physics.integration_parameters.num_solver_iterations;
        let parts = parts.max(1) as f32;
        let velocity = *graph.physics.gravity * scale * dt;
        let distance = velocity * dt * (parts + 1.0) / (2.0 * parts);
        Self { velocity, distance }
    }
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

/// For a body that has been moved by `shift` while physics had yet to take up the push. The engine
/// still applies it at the old point, so this cancels the leverage from there.
pub fn shift_push(graph: &mut Graph, push: &Push, shift: Vec3) {
    if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(push.body.into()) {
        body.apply_torque(shift.cross(&push.force));
    }
}

/// Kilograms. A body's `mass` comes on top of its colliders', which the engine does not report.
pub fn mass_of(graph: &Graph, scene: &SceneState, body: Handle<Node>) -> f32 {
    let Ok(body) = graph.try_get_of_type::<RigidBody>(body) else {
        return 0.0;
    };
    let mass = |collider: &Collider| match Piece::of(collider.shape()) {
        Some(piece) => piece.volume() * density(collider),
        None => scene.level.volume_of(graph, collider) * density(collider),
    };
    let colliders = body.children().iter();
    let colliders = colliders.filter_map(|c| graph.try_get_of_type::<Collider>(*c).ok());
    let added: f32 = colliders.filter(|c| c.is_enabled()).map(mass).sum();
    body.mass() + added
}

/// Kilograms per cubic metre.
pub fn density(collider: &Collider) -> f32 {
    collider.density().unwrap_or(1.0)
}

/// Makes physics build the collider anew. Only a new collider takes a density, and only a new one
/// forgets the points at which its last shape touched things.
pub fn renew_collider(graph: &mut Graph, collider: Handle<Node>) -> Option<()> {
    let body = body_of(graph, collider);
    let place = graph.try_get_node(body).ok()?.child_position(collider)?;
    graph.link_nodes(collider, body);
    graph[body].set_child_position(collider, place);
    Some(())
}

/// The engine overlooks the transform of a node that takes the pool slot of one that has just moved
/// and been removed. A character that respawns in one tick would start at the world's origin.
pub fn place_new_node(graph: &mut Graph, handle: Handle<Node>) {
    let Ok(known) = graph.try_get_node(handle).map(|n| n.global_transform()) else {
        return;
    };
    if (nodes::world_matrix(graph, handle) - known).amax() > LEAST_MOVE {
        graph.update_hierarchical_data_for_descendants(handle);
    }
}

/// True if the engine would take the body's node for not having moved since it last looked.
pub fn is_overlooked(graph: &Graph, body: Handle<Node>) -> bool {
    (nodes::world_matrix(graph, body) - graph[body].global_transform()).amax() <= LEAST_MOVE
}

/// Makes the engine give physics the pose of the body's node before the next step, however little
/// that has changed. The node is left as it is to the last digit.
pub fn resend(graph: &mut Graph, body: Handle<Node>) {
    let place = **graph[body].local_transform().position();
    nodes::shift_in_world(graph, body, Vec3::y());
    graph.update_hierarchical_data_for_descendants(body);
    graph[body].local_transform_mut().set_position(place);
}

/// Teleports a body, even by less than the engine would notice.
pub fn put_back(graph: &mut Graph, body: Handle<Node>, pose: &Isometry3<f32>) {
    nodes::set_world_position(graph, body, pose.translation.vector);
    nodes::set_world_rotation(graph, body, pose.rotation);
    resend(graph, body);
}

/// The bodies that were right next to `collider` or its row in the last step, and whether each touched it.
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
    /// Whether it is kinematic, and is given poses rather than velocities.
    pub is_sent: bool,
    /// Whether its node has moved since physics last heard from it.
    pub is_unsynced: bool,
    /// As physics reports it: zero for a body that is moved by its transform.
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
        let moves = f32::from(body.body_type() != RigidBodyType::Static);
        let (velocity, spin) = (body.lin_vel() * moves, body.ang_vel() * moves);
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
            is_sent: body.body_type() == RigidBodyType::KinematicPositionBased,
            is_unsynced: unsynced.amax() > rounding,
            velocity,
            spin,
            centre: pose.transform_point(&(sum / count.max(1.0)).into()).coords,
        })
    }
}
