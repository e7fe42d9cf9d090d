//! A ragdoll does not give its character's body back.

use crate::lab::*;
use fyrox::scene::ragdoll::Ragdoll;

#[test]
fn a_ragdoll_that_is_removed_while_active_leaves_the_body_kinematic() {
    let mut lab = Lab::default();
    let ball = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.1),
        Vec3::zeros(),
        1.0,
    );
    let [ragdoll, _] = lab.add_ragdoll(ball);
    *lab.graph()[ragdoll]
        .cast_mut::<Ragdoll>()
        .unwrap()
        .is_active = true;
    lab.run_engine(3);
    lab.graph().remove_node(ragdoll);
    lab.run_engine(3);
    assert_eq!(
        lab.rigid_body(ball).body_type(),
        RigidBodyType::KinematicPositionBased
    );
}
