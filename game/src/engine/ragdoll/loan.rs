//! Borrows the limbs of a `Ragdoll` that the user has made.
//!
//! An active `Ragdoll` gives every limb the same velocity, overwrites its bones' pre-rotations for good,
//! and moves the body to the hips. So it is disabled meanwhile, and its children go under the holder.

use super::{add_holder, LimbBone};
use crate::{
    engine::{nodes, quirks::mounts::new_mount, SceneState},
    geometry::saved_fields,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::Collider,
        graph::Graph,
        node::Node,
        ragdoll::{Limb, Ragdoll},
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// What must be put back.
#[derive(Clone, Debug, Default)]
pub struct Loan {
    /// Of each limb.
    gravity_scales: Vec<f32>,
}

saved_fields!(Loan: gravity_scales);

/// The `Ragdoll` nodes whose root bone is under `body`.
fn ragdolls_of<'a>(
    graph: &'a Graph,
    scene: &'a SceneState,
    body: Handle<Node>,
) -> impl Iterator<Item = &'a Ragdoll> {
    let all = scene
        .joint_index
        .nodes()
        .filter_map(|node| graph.try_get_of_type(node).ok());
    all.filter(move |it: &&Ragdoll| nodes::is_within(graph, it.root_limb.bone, body))
}

/// Each limb's body and its bone, parents first.
fn list(
    graph: &Graph,
    limb: &Limb,
    mut parent: Option<usize>,
    found: &mut Vec<(Handle<Node>, LimbBone)>,
) {
    if graph.try_get(limb.physical_bone).is_ok() && graph.is_valid_handle(limb.bone) {
        found.push((
            limb.physical_bone.to_base(),
            LimbBone {
                bone: limb.bone,
                parent,
            },
        ));
        parent = Some(found.len() - 1);
    }
    limb.children
        .iter()
        .for_each(|child| list(graph, child, parent, found));
}

impl Loan {
    /// The holder, and the bone of each limb. `None` if the character has no enabled `Ragdoll`.
    pub fn take(
        graph: &mut Graph,
        scene: &SceneState,
        body: Handle<Node>,
    ) -> Option<(Self, Handle<Node>, Vec<LimbBone>)> {
        let ragdoll = ragdolls_of(graph, scene, body).find(|it| it.is_globally_enabled())?;
        let (node, mut limbs) = (ragdoll.handle(), Vec::new());
        list(graph, &ragdoll.root_limb, None, &mut limbs);
        limbs.first()?;
        let makes_solid = *ragdoll.deactivate_colliders;
        let others = ragdoll.children().iter().copied();
        let others: Vec<_> = others
            .filter(|child| !graph[*child].is_rigid_body())
            .collect();

        // A joint that moves may be bound anew, so the holder takes the place of its old parent.
        let (holder, pose) = (add_holder(graph, body), nodes::world_pose(graph, node));
        nodes::set_world_position(graph, holder, pose.translation.vector);
        nodes::set_world_rotation(graph, holder, pose.rotation);
        let mut loan = Self::default();
        for &(limb, LimbBone { bone, .. }) in &limbs {
            let mount = graph.add_node(new_mount());
            graph.link_nodes(mount, holder);
            graph.link_nodes(limb, mount);
            let local = pose.inverse() * nodes::world_pose(graph, bone);
            let limb: &mut RigidBody = graph[limb].as_rigid_body_mut();
            limb.set_position(local.translation.vector);
            limb.set_rotation(local.rotation);
            limb.set_body_type(RigidBodyType::Dynamic);
            limb.wake_up();
            loan.gravity_scales.push(limb.gravity_scale());
            for child in limb.children().to_vec() {
                if let Some(collider) = graph[child].cast_mut::<Collider>().filter(|_| makes_solid)
                {
                    collider.set_is_sensor(false);
                }
            }
        }
        others
            .into_iter()
            .for_each(|child| graph.link_nodes(child, holder));
        switch(graph, node, true);
        Some((loan, holder, limbs.iter().map(|(_, bone)| *bone).collect()))
    }

    /// A copy of a character whose `Ragdoll` was not copied has nothing to give its limbs back to.
    pub fn give_back(&self, graph: &mut Graph, scene: &SceneState, holder: Handle<Node>) {
        let is_lender =
            |it: &&Ragdoll| nodes::is_within(graph, it.root_limb.physical_bone.to_base(), holder);
        let lender = ragdolls_of(graph, scene, graph[holder].parent()).find(is_lender);
        let Some(lender) = lender.map(|ragdoll| ragdoll.handle()) else {
            return;
        };
        let mut scales = self.gravity_scales.iter();
        for mut child in graph[holder].children().to_vec() {
            // The mounts come first.
            if let Some((scale, &body)) = scales.next().zip(graph[child].children().first()) {
                child = body;
                let limb = graph[body].as_rigid_body_mut();
                limb.set_gravity_scale(*scale);
                limb.set_body_type(RigidBodyType::KinematicPositionBased);
            }
            graph.link_nodes_keep_global_transform(child, lender);
        }
        switch(graph, lender, false);
    }
}

fn switch(graph: &mut Graph, ragdoll: Handle<Node>, is_lent: bool) {
    if let Some(ragdoll) = graph[ragdoll].cast_mut::<Ragdoll>() {
        *ragdoll.is_active = is_lent;
        ragdoll.set_enabled(!is_lent);
    }
}
