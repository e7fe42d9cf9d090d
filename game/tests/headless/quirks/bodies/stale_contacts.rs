//! Physics keeps the contact points of a shape that has been replaced.

use crate::lab::*;

#[test]
fn a_body_stands_on_its_old_shape_until_the_collider_is_linked_anew() {
    let mut lab = Lab::default();
    lab.floor();
    let capsule = |bottom: f32| ColliderShape::capsule(v(0.0, bottom + 0.3, 0.0), Vec3::y(), 0.3);
    let body = lab.add_body(RigidBodyType::Dynamic, capsule(0.0), Vec3::zeros(), 70.0);
    lab.rigid_body(body).lock_rotations(true);
    lab.rigid_body(body).set_can_sleep(false);
    lab.run_engine(60);
    let collider = lab.collider_of(body);
    lab.collider(collider).set_shape(capsule(0.015));
    lab.run_engine(60);
    expect_near(
        "the height on the old shape",
        lab.place_of(body).y,
        0.0,
        0.003,
    );
    lab.graph().link_nodes(collider, body);
    lab.run_engine(60);
    expect_near(
        "the height on the new shape",
        lab.place_of(body).y,
        -0.015,
        0.003,
    );
}
