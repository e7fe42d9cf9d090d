//! Makes a ragdoll's bodies, colliders and joints.

use super::add_holder;
use crate::{
    engine::{
        body::groups,
        quirks::{joint_frames::JointMaker, mounts::new_mount},
        SceneState,
    },
    fit::ragdoll::{JointPlan, LimbPlan, Limits, Segments, Shape},
    geometry::Vec3,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, Collider, ColliderBuilder, ColliderShape, InteractionGroups},
        graph::{physics::CoefficientCombineRule, Graph},
        joint::{BallJoint, JointMotorParams, JointParams, RevoluteJoint},
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyMassPropertiesType},
        transform::TransformBuilder,
    },
};

/// Clothes hold on a slope of 42°. The engine's colliders have no friction unless it is set, so the
/// greater of the two counts.
const FRICTION: f32 = 0.9;
/// Per second.
const SPIN_DAMPING: f32 = 2.0;
/// Radians per second. A joint that is loaded with less than its friction creeps more slowly than this.
const CREEP: f32 = 0.02;

/// Adds the limbs of `plans`, which are in world axes from the origin of the capsule's body. `torque` is
/// the body's weight times its height, in N·m. Returns the holder.
pub fn build(
    graph: &mut Graph,
    scene: &mut SceneState,
    capsule: Handle<Node>,
    segments: &Segments,
    plans: &[LimbPlan],
    torque: f32,
) -> Handle<Node> {
    let holder = add_holder(graph, graph[capsule].parent());
    let capsule = graph[capsule].as_collider();
    let (collision, solver) = (capsule.collision_groups(), groups::authored(capsule));
    let mounts: Vec<_> = plans.iter().map(|_| graph.add_node(new_mount())).collect();
    mounts
        .iter()
        .for_each(|mount| graph.link_nodes(*mount, holder));
    // Physics makes a collider or a joint a step late if it comes before its body in the pool.
    let count = plans
        .iter()
        .map(|it| 1 + it.shapes.len() + it.joint.iter().len());
    let mut handles = graph.generate_free_handles(count.sum());
    handles.sort_unstable_by_key(|handle| handle.index());
    let bodies = handles[..plans.len()].to_vec();

    let mut nodes = Vec::new();
    let name = |index: usize| format!("{:?}", segments.list[index].role);
    for (index, plan) in plans.iter().enumerate() {
        nodes.push((limb(&name(index), plan), mounts[index]));
    }
    let maker = scene.joint_maker.get_or_insert_default();
    for (index, plan) in plans.iter().enumerate() {
        for shape in &plan.shapes {
            let mut collider = collider(&name(index), shape, plan.centre);
            collider.set_collision_groups(collision);
            collider.set_solver_groups(solver_groups(solver, plans, index));
            nodes.push((Node::new(collider), bodies[index]));
        }
        if let Some((plan, parent)) = plan.joint.as_ref().zip(segments.list[index].parent) {
            let ends = [parent, index].map(|limb| (bodies[limb], plans[limb].centre));
            nodes.push((joint(maker, &name(index), plan, ends, torque), holder));
        }
    }
    for ((node, parent), handle) in nodes.into_iter().zip(handles) {
        graph.add_node_at_handle(node, handle);
        graph.link_nodes(handle, parent);
    }
    holder
}

fn base_at(name: &str, pose: Isometry3<f32>) -> BaseBuilder {
    let transform = TransformBuilder::new()
        .with_local_position(pose.translation.vector)
        .with_local_rotation(pose.rotation);
    BaseBuilder::new()
        .with_name(name)
        .with_local_transform(transform.build())
}

fn limb(name: &str, plan: &LimbPlan) -> Node {
    RigidBodyBuilder::new(base_at(name, plan.centre.into()))
        .with_mass(plan.mass)
        .with_mass_properties_type(RigidBodyMassPropertiesType::Additional {
            center_of_mass: Vec3::zeros(),
            principal_inertia: Vec3::repeat(plan.inertia),
        })
        .with_ang_damping(SPIN_DAMPING)
        .build_node()
}

fn collider(name: &str, shape: &Shape, centre: Vec3) -> Collider {
    let half = shape.half_size;
    let solid = if shape.is_box {
        ColliderShape::cuboid(half.x, half.y, half.z)
    } else {
        ColliderShape::capsule_y(shape.half_spine(), half.x)
    };
    ColliderBuilder::new(base_at(name, Isometry3::from(-centre) * shape.pose))
        .with_shape(solid)
        .with_density(Some(0.0))
        .with_friction(FRICTION)
        .with_friction_combine_rule(CoefficientCombineRule::Max)
        .build_collider()
}

/// Two limbs that start inside each other would be thrown apart, and only groups can keep them from
/// colliding. The later limb is in one of the highest groups alone, which the earlier leaves out.
fn solver_groups(own: InteractionGroups, plans: &[LimbPlan], index: usize) -> InteractionGroups {
    let group = |limb: usize| (1 << (31 - limb)) & own.memberships.0;
    let inside = (0..plans.len()).filter(|limb| plans[*limb].overlaps.contains(&index));
    let filter = inside.fold(own.filter.0, |filter, limb| filter & !group(limb));
    let is_apart = !plans[index].overlaps.is_empty() && group(index) != 0;
    let memberships = if is_apart {
        BitMask(group(index))
    } else {
        own.memberships
    };
    InteractionGroups::new(memberships, BitMask(filter))
}

/// `ends` are the parent's body and the limb's, with their places.
fn joint(
    maker: &mut JointMaker,
    name: &str,
    plan: &JointPlan,
    ends: [(Handle<Node>, Vec3); 2],
    torque: f32,
) -> Node {
    let frame = |end: usize, axes| Isometry3::from_parts((plan.place - ends[end].1).into(), axes);
    let base = base_at(&format!("{name} joint"), plan.place.into());
    let mut joint = maker.make(base, [frame(0, plan.middle), frame(1, plan.now)]);
    joint.set_body1(ends[0].0.transmute());
    joint.set_body2(ends[1].0.transmute());
    joint.set_contacts_enabled(false);
    joint.set_params(match plan.limits.clone() {
        Limits::Hinge(limits) => JointParams::RevoluteJoint(RevoluteJoint {
            limits_enabled: true,
            limits,
        }),
        Limits::Ball([x, y, z]) => JointParams::BallJoint(BallJoint {
            x_limits_enabled: true,
            x_limits_angles: x,
            y_limits_enabled: true,
            y_limits_angles: y,
            z_limits_enabled: true,
            z_limits_angles: z,
        }),
    });
    // A weak motor that aims at standing still is friction.
    joint.set_motor_params(JointMotorParams {
        damping: plan.friction * torque / CREEP,
        max_force: plan.friction * torque,
        ..Default::default()
    });
    Node::new(joint)
}
