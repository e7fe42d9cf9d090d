//! Finds the nodes that a script works on, and says what is wrong where one is missing or unfit.

use crate::{
    engine::{self, nodes, row, BodySettings, FaultKind, Reporter},
    geometry::Vec3,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        camera::Camera,
        collider::{Collider, ColliderShape},
        graph::Graph,
        joint::Joint,
        mesh::Mesh,
        node::Node,
        pivot::Pivot,
        ragdoll::Ragdoll,
        rigidbody::RigidBody,
    },
};

/// A scale this close to 1 is an exporter's rounding, and moves a model's top by 2 mm at most.
const SCALE_TOLERANCE: f32 = 0.001;

/// An enabled capsule collider that has a size, and its height.
fn as_capsule(node: &Node) -> Option<(&Collider, f32)> {
    let collider = node.cast::<Collider>()?;
    let ColliderShape::Capsule(capsule) = collider.shape() else {
        return None;
    };
    let height = (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius;
    let is_sound = capsule.radius > 0.0 && height.is_finite();
    (is_sound && collider.is_enabled() && !row::is_member(collider)).then_some((collider, height))
}

/// The assigned capsule if it is solid and a child of the body, or else the tallest such capsule.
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

pub fn explain_no_capsule(graph: &Graph, body: Handle<Node>, reporter: &mut Reporter) {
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
    // A capsule under another body belongs to that body: a hitbox or a ragdoll's limb.
    let below = graph.traverse_iter(body);
    let mut capsules = below.filter_map(|(_, node)| as_capsule(node));
    match capsules.find(|(capsule, _)| !graph[capsule.parent()].is_rigid_body()) {
        Some((misplaced, _)) => {
            let name = misplaced.name();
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

/// `authored` has the settings that the body gets back when the script is switched off.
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
    if is_one(total) || !graph[body].is_rigid_body() {
        return;
    }
    let harm = if !total.iter().all(|s| s.is_normal()) {
        "leaves the body with no usable size"
    } else if total.min() < 0.0 {
        "mirrors the body, and physics cannot"
    } else {
        "scales the model but never the capsule"
    };
    let name = scaled.name();
    let [x, y, z] = scale_of(scaled).into();
    let message = format_args!(
        "\"{name}\" has a scale of ({x}, {y}, {z}), which {harm}. Set it to 1, and scale the \
         model under the body instead."
    );
    reporter.fault_about(FaultKind::ScaledBody, "scale", message);
}

/// `step` and `capsule_height` are in metres.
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

/// The handle if it is assigned, alive and `fits`. `wanted` describes a fitting node, for the
/// message.
pub fn assigned(
    graph: &Graph,
    setting: &str,
    handle: Handle<Node>,
    wanted: &str,
    fits: impl FnOnce() -> bool,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    if handle.is_none() {
        return None;
    }
    match graph.try_get_node(handle) {
        Ok(_) if fits() => return Some(handle),
        Ok(node) => {
            let name = node.name();
            let message = format_args!(
                "`{setting}` is \"{name}\", which is not {wanted}, so it is ignored. Assign one \
                 that is, or clear it."
            );
            reporter.fault_about(FaultKind::WrongNode, setting, message);
        }
        Err(_) => {
            let message = format_args!(
                "`{setting}` points to a node that no longer exists, so it is ignored. Assign \
                 {wanted}, or clear it."
            );
            reporter.fault_about(FaultKind::DeadHandle, setting, message);
        }
    }
    None
}

/// `facing.node`, if it is to be used.
pub fn facing_node(
    graph: &Graph,
    body: Handle<Node>,
    node: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || node != body && nodes::is_within(graph, node, body);
    let wanted = "a model under this body";
    assigned(graph, "facing.node", node, wanted, fits, reporter)
}

/// `skeleton_root`, if it is to be used.
pub fn skeleton_root(
    graph: &Graph,
    body: Handle<Node>,
    root: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || nodes::is_within(graph, root, body);
    let wanted = "a model or a bone under this body";
    assigned(graph, "skeleton_root", root, wanted, fits, reporter)
}

pub fn is_camera(node: &Node) -> bool {
    node.cast::<Camera>().is_some()
}

/// `None` unless the node is a camera that is switched on.
pub fn enabled_camera(node: &Node) -> Option<&Camera> {
    let camera = node.cast::<Camera>();
    camera.filter(|camera| camera.is_enabled() && node.is_globally_enabled())
}

fn is_mesh(node: &Node) -> bool {
    node.cast::<Mesh>().is_some()
}

fn is_skin(node: &Node) -> bool {
    let mesh = node.cast::<Mesh>();
    mesh.is_some_and(|mesh| mesh.surfaces().iter().any(|s| !s.bones().is_empty()))
}

/// True if a skinned mesh is at or under `node`.
pub fn has_skin(graph: &Graph, node: Handle<Node>) -> bool {
    nodes::contains(graph, node, is_skin)
}

pub fn is_physical(node: &Node) -> bool {
    node.cast::<Collider>().is_some()
        || node.cast::<RigidBody>().is_some()
        || node.cast::<Ragdoll>().is_some()
        || node.cast::<Joint>().is_some()
        || engine::ragdoll::is_holder(node)
}

pub fn is_shown(node: &Node) -> bool {
    node.is_enabled() && node.visibility()
}

/// True if `node` or a descendant passes the `test`. The search goes only through nodes that pass
/// `counts`.
fn contains_through(
    graph: &Graph,
    node: Handle<Node>,
    test: fn(&Node) -> bool,
    counts: fn(&Node) -> bool,
) -> bool {
    let node = &graph[node];
    let mut children = node.children().iter();
    counts(node)
        && (test(node) || children.any(|child| contains_through(graph, *child, test, counts)))
}

/// The highest node under `parent` that holds the model and no camera. A shown model comes before a
/// hidden or disabled model.
pub fn model(graph: &Graph, parent: Handle<Node>) -> Option<Handle<Node>> {
    let children = || {
        let children = graph[parent].children().iter().copied();
        children.filter(|child| !is_physical(&graph[*child]))
    };
    let holding = |test: fn(&Node) -> bool, counts: fn(&Node) -> bool| {
        children().find_map(|child| {
            if is_camera(&graph[child]) || !contains_through(graph, child, test, counts) {
                None
            } else if nodes::contains(graph, child, is_camera) {
                model(graph, child).filter(|found| has_skin(graph, *found))
            } else {
                Some(child)
            }
        })
    };
    // A pivot with no mesh yet stands in for a model, but beside a camera it is more likely a
    // muzzle or a hand.
    let stand_in = || {
        let pivots = children().filter(|child| graph[*child].cast::<Pivot>().is_some());
        let largest = pivots
            .rev()
            .max_by_key(|child| (graph[*child].is_enabled(), graph[*child].children().len()));
        largest.filter(|_| !nodes::contains(graph, parent, is_camera))
    };
    let is_enabled = |node: &Node| node.is_enabled();
    holding(is_skin, is_shown)
        .or_else(|| holding(is_skin, is_enabled))
        .or_else(|| holding(is_mesh, is_shown))
        .or_else(|| holding(is_mesh, is_enabled))
        .or_else(|| holding(is_skin, |_| true))
        .or_else(|| holding(is_mesh, |_| true))
        .or_else(stand_in)
}
