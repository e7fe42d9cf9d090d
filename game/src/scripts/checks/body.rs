//! Checks on the rigid body and its capsule.

use super::{handles, Checked, FaultKind};
use crate::{
    engine::{self, nodes, BodySettings, Reporter},
    geometry::Vec3,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBody,
    },
};

/// A scale this close to 1 is an exporter's rounding, and moves a model's top by 2 mm at most.
const SCALE_TOLERANCE: f32 = 0.001;

/// A fault of the body is told once: by its SlopeMovement, or else by whichever script meets it.
fn speaks_for(graph: &Graph, body: Handle<Node>, reporter: &Reporter) -> bool {
    reporter.script() == SlopeMovement::NAME || !graph[body].has_script::<SlopeMovement>()
}

/// An enabled capsule collider that has a size, and its height.
fn as_capsule(node: &Node) -> Option<(&Collider, f32)> {
    let collider = node.cast::<Collider>()?;
    let ColliderShape::Capsule(capsule) = collider.shape() else {
        return None;
    };
    let height = (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius;
    let is_sound = capsule.radius > 0.0 && height.is_finite();
    (is_sound && collider.is_enabled()).then_some((collider, height))
}

/// The assigned capsule if it is solid and the body's own, or else the tallest that is.
pub fn capsule_of(
    graph: &Graph,
    body: Handle<Node>,
    assigned: Handle<Node>,
) -> Option<Handle<Node>> {
    let solid = |handle: Handle<Node>| {
        let (collider, height) = as_capsule(graph.try_get_node(handle).ok()?)?;
        (!collider.is_sensor() && collider.parent() == body).then_some((handle, height))
    };
    let children = graph.try_get_of_type::<RigidBody>(body).ok()?.children();
    let tallest = || {
        let capsules = children.iter().filter_map(|child| solid(*child));
        capsules.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    solid(assigned).or_else(tallest).map(|(handle, _)| handle)
}

/// The capsule collider of the rigid body `body`, or `None` after saying why there is none.
pub fn find_capsule(
    graph: &Graph,
    body: Handle<Node>,
    assigned: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let Some(capsule) = capsule_of(graph, body, assigned) else {
        if speaks_for(graph, body, reporter) {
            explain_no_capsule(graph, body, reporter);
        }
        return None;
    };
    let wanted = "a solid capsule directly under this body";
    let fits = || capsule == assigned;
    handles::assigned(graph, "collider", assigned, wanted, fits, reporter);
    Some(capsule)
}

fn explain_no_capsule(graph: &Graph, body: Handle<Node>, reporter: &mut Reporter) {
    if !graph[body].is_rigid_body() {
        let message = "this node is not a rigid body. Move the script to the character's body.";
        return reporter.fault(FaultKind::NotOnRigidBody, message);
    }
    let mut children = graph[body].children().iter();
    if let Some((sensor, _)) = children.find_map(|child| as_capsule(&graph[*child])) {
        let name = sensor.name();
        let message = format_args!(
            "the capsule \"{name}\" is a sensor, so nothing stops it. Switch its Is Sensor off."
        );
        return reporter.fault_about(FaultKind::SensorCapsule, "sensor", message);
    }
    // One under another body is that body's own: a hitbox or a ragdoll's limb.
    let below = graph.traverse_iter(body);
    let mut capsules = below.filter_map(|(_, node)| as_capsule(node));
    match capsules.find(|(capsule, _)| !graph[capsule.parent()].is_rigid_body()) {
        Some((stray, _)) => {
            let name = stray.name();
            let message = format_args!(
                "the capsule \"{name}\" is not a direct child of the body, so physics ignores it. \
                 Move it directly under the body."
            );
            reporter.fault_about(FaultKind::CapsuleNotDirectChild, "stray", message);
        }
        None => reporter.fault(
            FaultKind::NoCapsule,
            "the body has no capsule. Add a Collider as its direct child, enabled, with a Capsule \
             shape whose radius is above zero.",
        ),
    }
}

/// False, after saying why, if setting the body's velocity would not move it. A ragdoll makes the
/// body kinematic on purpose.
pub fn can_move(
    graph: &Graph,
    body: Handle<Node>,
    has_ragdoll: impl FnOnce() -> bool,
    reporter: &mut Reporter,
) -> bool {
    if !engine::is_dynamic(graph, body) {
        if !has_ragdoll() {
            let message = "the body is not dynamic. Set its Body Type to Dynamic, or switch \
                           `enabled` off while your code moves it.";
            reporter.fault(FaultKind::WrongBodyType, message);
        }
        return false;
    }
    let body = graph.try_get_of_type::<RigidBody>(body);
    let is_locked = body.is_ok_and(RigidBody::is_translation_locked);
    if is_locked {
        let message = "the body cannot move. Switch its Translation Locked off.";
        reporter.fault(FaultKind::TranslationLocked, message);
    }
    !is_locked
}

/// `authored` is how the body is when the script lets go of it.
pub fn check_upright(
    graph: &Graph,
    body: Handle<Node>,
    authored: &BodySettings,
    reporter: &mut Reporter,
) {
    if engine::is_dynamic(graph, body) && authored.topples(engine::up(graph)) {
        let message = "the body topples whenever this script is switched off, as for a cutscene. \
                       Switch on its X, Y and Z Rotation Locked, and give the capsule a Friction of 1 \
                       so that it stops.";
        reporter.fault(FaultKind::Topples, message);
    }
}

pub fn check_scale(graph: &Graph, body: Handle<Node>, reporter: &mut Reporter) {
    let scale_of = |node: &Node| **node.local_transform().scale();
    let is_one = |scale: Vec3| scale.iter().all(|s| (s - 1.0).abs() <= SCALE_TOLERANCE);
    let line = || nodes::ancestry(graph, body).map(|(_, node)| node);
    let Some(scaled) = line().find(|node| !is_one(scale_of(node))) else {
        return;
    };
    let total = line().fold(Vec3::repeat(1.0), |s, node| {
        s.component_mul(&scale_of(node))
    });
    if is_one(total) || !graph[body].is_rigid_body() || !speaks_for(graph, body, reporter) {
        return;
    }
    let harm = if !total.iter().all(|s| s.is_normal()) {
        "leaves the body with no usable size"
    } else if total.min() < 0.0 {
        "mirrors the body, and physics cannot"
    } else {
        "scales the model but never the capsule"
    };
    let (name, [x, y, z]) = (scaled.name(), scale_of(scaled).into());
    let message = format_args!(
        "\"{name}\" has a scale of ({x}, {y}, {z}), which {harm}. Set it to 1, and scale the \
         model under the body instead."
    );
    reporter.fault_about(FaultKind::ScaledBody, "scale", message);
}

/// Both in metres.
pub fn check_step(step: f32, capsule_height: f32, reporter: &mut Reporter) {
    if step.is_finite() && step > capsule_height {
        let message = format_args!(
            "`max_step_height` is {step} m, which is taller than the capsule, so the character \
             would step onto walls. Lower it, or make the character taller."
        );
        // The topic of a value out of range, which has been told to come down already.
        reporter.fault_about(FaultKind::StepTallerThanCapsule, "max_step_height", message);
    }
}
