//! A `Ragdoll` that the user has made, laid out as the editor's wizard does.

use crate::lab::*;
use fyrox::scene::{
    joint::{BallJoint, JointBuilder, JointParams},
    ragdoll::{Limb, Ragdoll, RagdollBuilder},
};

/// Adds the limb of a bone, whose capsule reaches this far along the bone's Y.
fn add_limb(
    lab: &mut Lab,
    ragdoll: Handle<Node>,
    name: &str,
    reach: f32,
    children: Vec<Limb>,
) -> Limb {
    let bone = lab.bone(name);
    let shape = ColliderShape::capsule(Vec3::zeros(), Vec3::y() * reach, 0.08);
    let body = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        shape,
        lab.shown_at(bone),
        8.0,
    );
    lab.graph().link_nodes(body, ragdoll);
    for child in &children {
        let joint = JointBuilder::new(at(lab.shown_at(child.bone)))
            .with_params(JointParams::BallJoint(BallJoint::default()))
            .with_body1(body.transmute())
            .with_body2(child.physical_bone)
            .with_contacts_enabled(false)
            .with_auto_rebinding_enabled(false);
        lab.attach(ragdoll, joint.build_node());
    }
    Limb {
        bone,
        physical_bone: body.transmute(),
        children,
    }
}

fn add_ragdoll(lab: &mut Lab) -> Handle<Node> {
    let body = lab.body;
    let root = lab.graph().get_root();
    let ragdoll = lab.add_pivot(root, Vec3::zeros());
    let mut children = Vec::new();
    for side in ["l", "r"] {
        let shin = add_limb(lab, ragdoll, &format!("shin_{side}"), -0.4, Vec::new());
        children.push(add_limb(
            lab,
            ragdoll,
            &format!("thigh_{side}"),
            -0.35,
            vec![shin],
        ));
    }
    let head = add_limb(lab, ragdoll, "head", 0.1, Vec::new());
    children.push(add_limb(lab, ragdoll, "spine", 0.35, vec![head]));
    let root = add_limb(lab, ragdoll, "hips", 0.02, children);
    // The engine's limbs follow their bones only if they come before their `Ragdoll` in the graph's pool.
    let base = lab
        .node(ragdoll)
        .children()
        .iter()
        .fold(BaseBuilder::new(), |it, child| it.with_child(*child));
    let ragdoll = RagdollBuilder::new(base)
        .with_character_rigid_body(body.transmute())
        .with_root_limb(root)
        .with_deactivate_colliders(true)
        .with_active(false);
    let ragdoll = ragdoll.build(lab.graph()).to_base();
    lab.play(0.2);
    ragdoll
}

#[test]
fn the_users_limbs_fall_in_place_of_made_ones_and_are_given_back() {
    for reloads in [false, true] {
        let mut lab = Lab::faller();
        let ragdoll = add_ragdoll(&mut lab);
        let (children, count) = (lab.node(ragdoll).children().len(), lab.graph().node_count());
        let own = lab.node(ragdoll).children().to_vec();
        for round in 0..2 {
            lab.knockdown().fall(heading(90.0 * round as f32) * 3.0);
            lab.play(0.3);
            if reloads {
                lab = lab.reloaded();
            }
            lab.film_until(4.0, Knockdown::is_at_rest);
            let limbs: Vec<_> = lab.knockdown().limbs().collect();
            assert!(limbs.len() == 7 && limbs.iter().all(|limb| own.contains(limb)));
            expect("the head", lab.head().y, 0.03..0.3);

            lab.get_up();
            let start = lab.position();
            lab.walk(Vec3::x(), 1.0);
            lab.stop(0.5);
            expect("the way walked", lab.position().x - start.x, 3.5..4.5);
            assert_eq!(
                (lab.node(ragdoll).children().len(), lab.graph().node_count()),
                (children, count)
            );
            let node: &Ragdoll = lab.node(ragdoll).cast().unwrap();
            assert!(node.is_enabled() && !*node.is_active);
            expect(
                "the first limb from the hips",
                (lab.shown_at(limbs[0]) - lab.hips()).norm(),
                ..0.03,
            );
        }
    }
}

#[test]
fn the_users_limbs_slide_on_ice_and_are_given_back_with_their_own_friction() {
    let (mut lab, mut ice) = (Lab::default(), Surface::default());
    *ice.grip = 0.05;
    lab.block_with(wide_floor(), ice);
    lab.add_faller(None, Vec3::zeros());
    let ragdoll = add_ragdoll(&mut lab);
    let mut limbs = lab.node(ragdoll).children().to_vec();
    limbs.retain(|limb| lab.node(*limb).is_rigid_body());
    let colliders = Vec::from_iter(limbs.iter().map(|limb| lab.collider_of(*limb)));
    for collider in &colliders {
        lab.collider(*collider).set_friction(0.8);
    }
    lab.knockdown().fall(Vec3::z() * 3.0);
    lab.play(1.0);
    lab = lab.reloaded();
    lab.film_until(10.0, Knockdown::is_at_rest);
    expect("the way slid", lab.hips().z, 4.0..);
    lab.get_up();
    for collider in colliders {
        assert_eq!(lab.collider(collider).friction(), 0.8);
    }
}
