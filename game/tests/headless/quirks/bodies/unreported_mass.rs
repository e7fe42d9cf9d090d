//! A body's `mass` leaves out its colliders'.

use crate::lab::*;

#[test]
fn a_cubic_metre_of_collider_adds_a_kilogram_that_is_not_reported() {
    let mut lab = Lab::default();
    let cube = ColliderShape::cuboid(0.5, 0.5, 0.5);
    let body = lab.add_body(RigidBodyType::Dynamic, cube, Vec3::zeros(), 1.0);
    *lab.graph().physics.gravity = Vec3::zeros();
    lab.run_engine(3);
    lab.rigid_body(body).apply_impulse(Vec3::x());
    lab.run_engine(1);
    expect_near("the speed", lab.rigid_body(body).lin_vel().x, 0.5, 0.01);
    expect_near("the mass", lab.rigid_body(body).mass(), 1.0, 0.0);
}
