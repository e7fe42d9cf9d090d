//! Checks for water, a gravity zone or a ladder whose body is left to fall.

use crate::{
    engine::{self, FaultKind, Reporter},
    geometry::Vec3,
    scripts::shared::checked::Round,
    MovingPlatform,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        joint::Joint,
        node::Node,
        rigidbody::RigidBody,
    },
};

/// A box that is thinner than this share of its length does not stay standing. A crate is thicker.
const THIN: f32 = 0.2;

/// For a script that fills a sensor. On a body that has a solid part, as a ship has, it is carried.
pub fn check_volume(graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
    let Some(body) = free_body(graph, node, round) else {
        return;
    };
    if engine::sensors(graph, node).next().is_some() && solids(graph, body).next().is_none() {
        report(body, "falls out of the world", reporter);
    }
}

/// For a climbable surface. A ladder that is a part of a vehicle is carried.
pub fn check_ladder(graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
    let Some(body) = free_body(graph, node, round) else {
        return;
    };
    let is_ladder = |collider: &Collider| {
        let is_climbed = node == body.handle() || node == collider.handle();
        is_climbed && is_thin(collider.shape())
    };
    let is_upright = body.is_x_rotation_locked() && body.is_z_rotation_locked();
    if !is_upright && solids(graph, body).next().is_some() && solids(graph, body).all(is_ladder) {
        report(body, "falls over", reporter);
    }
}

fn report(body: &RigidBody, fate: &str, reporter: &mut Reporter) {
    let name = body.name();
    let message =
        format_args!("the body \"{name}\" is dynamic, so it {fate}. Set its Body Type to Static.");
    reporter.fault_about(FaultKind::FallingVolume, "falling", message);
}

fn is_thin(shape: &ColliderShape) -> bool {
    match shape {
        ColliderShape::Cuboid(shape) => {
            shape.half_extents.amin() < THIN * shape.half_extents.amax()
        }
        ColliderShape::Trimesh(_) => true,
        _ => false,
    }
}

fn solids<'a>(graph: &'a Graph, body: &RigidBody) -> impl Iterator<Item = &'a Collider> {
    let colliders = engine::colliders_at(graph, body.handle()).map(|(_, collider)| collider);
    colliders.filter(|collider| !collider.is_sensor() && collider.is_enabled())
}

/// The body of the script on `node`, if gravity pulls it and neither a script nor a joint holds it.
/// Later in play that is the game's own doing.
fn free_body<'a>(graph: &'a Graph, node: Handle<Node>, round: Round) -> Option<&'a RigidBody> {
    if matches!(round, Round::Later) {
        return None;
    }
    let mut near = [node, graph[node].parent()].into_iter();
    let body = near.find_map(|node| graph.try_get_of_type::<RigidBody>(node).ok())?;
    let handle = body.handle();
    let holds = |joint: &Joint| [joint.body1(), joint.body2()].contains(&handle.to_variant());
    let is_free = engine::falling_acceleration(graph, handle) != Vec3::zeros()
        && !body.has_script::<MovingPlatform>()
        && !graph.linear_iter().filter_map(Node::cast).any(holds);
    is_free.then_some(body)
}
