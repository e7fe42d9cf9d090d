//! Builds the body, the capsule and the camera.

use crate::scene::{
    edits::Edits,
    nodes::{self, ancestry, free_name, named, Vec3},
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::{
        camera::{CameraBuilder, PerspectiveProjection, Projection},
        collider::{ColliderBuilder, ColliderShape},
        graph::{physics::CoefficientCombineRule, Graph},
        node::Node,
        rigidbody::{RigidBody, RigidBodyBuilder},
    },
};
use surefoot::{
    checks::{self, Fault, FaultKind},
    editor::{self, HUMAN_HEIGHT},
    FollowCamera, FrontAxis, PoseFit, SlopeMovement,
};

/// Kilograms.
const MASS: f32 = 70.0;
/// While the script is off, this stops a run within a metre, and holds on a slope of up to 45°.
const FRICTION: f32 = 1.0;
/// Metres: the capsule's radius when there is no model to measure.
const HUMAN_RADIUS: f32 = 0.3;
/// Degrees: the camera's field of view, and how far down it looks at first.
const FIELD_OF_VIEW: f32 = 62.0;
const TILT: f32 = 14.0;

/// The model's parent, or the nearest node above it under which a body works: one that is not
/// scaled and not part of another body.
fn home(graph: &Graph, model: Handle<Node>, scene_root: Handle<Node>) -> Handle<Node> {
    let is_plain = |node: &Node| {
        **node.local_transform().scale() == Vec3::repeat(1.0) && node.cast::<RigidBody>().is_none()
    };
    let mut above = ancestry(graph, graph[model].parent()).map(|(handle, _)| handle);
    above
        .find(|node| *node == scene_root || ancestry(graph, *node).all(|(_, node)| is_plain(node)))
        .unwrap_or(scene_root)
}

/// Puts the model, where it stands, under a new body that looks the way it does. `front` is that
/// way, since not every model looks along its own +Z.
pub fn wrap(
    graph: &mut Graph,
    edits: &mut Edits,
    (model, scene_root): (Handle<Node>, Handle<Node>),
    name: &str,
    front: Option<Vec3>,
) -> Handle<Node> {
    let (up, turned) = (nodes::up(graph), nodes::world_rotation(graph, model));
    let axes = [Vec3::z(), Vec3::x(), Vec3::y()].map(|axis| turned * axis);
    let look = front.and_then(|front| {
        let ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
        ways.max_by(|a, b| a.dot(&front).total_cmp(&b.dot(&front)))
    });
    let heading = nodes::heading(look.unwrap_or(axes[0]), up);
    let facing = editor::readable(UnitQuaternion::face_towards(&heading, &up), up);

    let home = home(graph, model, scene_root);
    let to_home = nodes::world_matrix(graph, home).try_inverse();
    let position = nodes::world_position(graph, model);
    let position = to_home.map_or(position, |m| m.transform_point(&position.into()).coords);
    let base = named(&free_name(graph, name));
    let mut body = RigidBodyBuilder::new(base)
        .with_mass(MASS)
        .with_locked_rotations(true)
        .build_node();
    body.local_transform_mut()
        .set_position(position)
        .set_rotation(nodes::world_rotation(graph, home).inverse() * facing);
    let body = edits.add(graph, body, home);

    let scale = nodes::world_scale(graph, model).component_div(&nodes::world_scale(graph, home));
    edits.keep_place(graph, model);
    graph.link_nodes(model, body);
    let transform = graph[model].local_transform_mut();
    let rotation = transform.pre_rotation().inverse() * facing.inverse() * turned;
    transform.set_rotation(rotation).set_scale(scale);
    let origin = transform.matrix().column(3).xyz();
    transform.offset(-origin);
    body
}

/// The axis of `parent` that is nearest to `front`, which is in world space.
fn nearest_axis(graph: &Graph, parent: Handle<Node>, front: Vec3) -> FrontAxis {
    let front = nodes::world_rotation(graph, parent).inverse() * front;
    match (
        front.z.abs() >= front.x.abs(),
        front.z >= 0.0,
        front.x >= 0.0,
    ) {
        (true, true, _) => FrontAxis::PositiveZ,
        (true, false, _) => FrontAxis::NegativeZ,
        (false, _, true) => FrontAxis::PositiveX,
        (false, _, false) => FrontAxis::NegativeX,
    }
}

/// Tells a body that the user built which way its model looks. False if it knows, or they have said.
pub fn set_front(
    graph: &mut Graph,
    edits: &mut Edits,
    (body, model): (Handle<Node>, Handle<Node>),
    front: Vec3,
) -> bool {
    let Some(facing) = graph[body]
        .try_get_script::<SlopeMovement>()
        .map(|movement| &movement.facing)
    else {
        return false;
    };
    let turned = graph.try_get_node(*facing.node).unwrap_or(&graph[model]);
    let axis = nearest_axis(graph, turned.parent(), front);
    if *facing.front != FrontAxis::default() || axis == FrontAxis::default() {
        return false;
    }
    let movement = edits
        .scripts(graph, body)
        .try_get_script_mut::<SlopeMovement>();
    movement
        .map(|movement| *movement.facing.front = axis)
        .is_some()
}

pub fn add_capsule(
    graph: &mut Graph,
    edits: &mut Edits,
    body: Handle<Node>,
    fit: Option<&PoseFit>,
) {
    let (origin, up) = (nodes::world_position(graph, body), nodes::up(graph));
    let (begin, end, radius) = match fit {
        Some(fit) => (fit.begin - origin, fit.end - origin, fit.radius),
        None => (
            up * HUMAN_RADIUS,
            up * (HUMAN_HEIGHT - HUMAN_RADIUS),
            HUMAN_RADIUS,
        ),
    };
    // Node scale never scales a capsule.
    let to_body = nodes::world_rotation(graph, body).inverse();
    let shape = ColliderShape::capsule(to_body * begin, to_body * end, radius);
    let collider = ColliderBuilder::new(named("Capsule"))
        .with_shape(shape)
        .with_friction(FRICTION)
        .with_friction_combine_rule(CoefficientCombineRule::Max);
    edits.add(graph, collider.build_node(), body);
}

/// Makes a body that the user built stay upright and stop while the script is off. False if it does.
pub fn steady(graph: &mut Graph, edits: &mut Edits, body: Handle<Node>) -> bool {
    let topples = |fault: &Fault| fault.kind == FaultKind::Topples && fault.node == body;
    if !checks::check(graph, body).iter().any(topples) {
        return false;
    }
    edits.lock_rotations(graph, body);
    // The engine's default. Any other friction is the user's choice.
    if let Some((capsule, ..)) = nodes::capsule(graph, body).filter(|c| c.1.friction() == 0.0) {
        edits.set_friction(graph, capsule, FRICTION, CoefficientCombineRule::Max);
    }
    true
}

/// Adds a camera where it will be once the game runs: behind a model that looks along `front`, as far
/// back as suits the capsule's height.
pub fn add_camera(graph: &mut Graph, edits: &mut Edits, body: Handle<Node>, front: Option<Vec3>) {
    let (bottom, height) = nodes::capsule(graph, body).map_or((0.0, HUMAN_HEIGHT), |found| {
        let (_, collider, shape) = found;
        let foot = collider.local_transform().position().y + shape.begin.y.min(shape.end.y);
        let height = (shape.end.y - shape.begin.y).abs() + 2.0 * shape.radius;
        (foot - shape.radius, height)
    });
    let mut follow = FollowCamera::default();
    let distance = (*follow.distance * height / HUMAN_HEIGHT).round();
    *follow.distance = distance.clamp(*follow.distance / 2.0, 100.0);
    *follow.wheel_zooms = true;
    let axis = front.map(|front| nearest_axis(graph, body, front));
    let ahead = editor::front_vector(axis.unwrap_or_default());
    let tilt = UnitQuaternion::face_towards(&ahead, &Vec3::y())
        * UnitQuaternion::new(Vec3::x() * TILT.to_radians());
    let focus = Vec3::y() * (bottom + height * *follow.focus_height);
    let position = focus - tilt * Vec3::z() * *follow.distance;
    let mut camera = CameraBuilder::new(named("Camera").with_script(follow))
        .with_projection(Projection::Perspective(PerspectiveProjection {
            fov: FIELD_OF_VIEW.to_radians(),
            z_near: 0.05,
            z_far: 1000.0,
        }))
        .build_node();
    let transform = camera.local_transform_mut();
    transform.set_position(position).set_rotation(tilt);
    edits.add(graph, camera, body);
}
