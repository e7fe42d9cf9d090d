//! A density reaches physics only with a new collider.

use crate::lab::*;

#[test]
fn a_density_counts_only_once_the_collider_is_linked_anew() {
    let mut lab = Lab::default();
    let ball = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.1),
        Vec3::zeros(),
        1.0,
    );
    *lab.graph().physics.gravity = Vec3::zeros();
    let collider = lab.collider_of(ball);
    let speed_from_a_push = |lab: &mut Lab| {
        lab.run_engine(3);
        let before = lab.rigid_body(ball).lin_vel().x;
        lab.rigid_body(ball).apply_impulse(Vec3::x());
        lab.run_engine(1);
        lab.rigid_body(ball).lin_vel().x - before
    };
    expect_near("the speed at first", speed_from_a_push(&mut lab), 1.0, 0.01);
    lab.collider(collider).set_density(Some(1.0e4));
    expect_near(
        "the speed when dense",
        speed_from_a_push(&mut lab),
        1.0,
        0.01,
    );
    lab.graph().link_nodes(collider, ball);
    expect(
        "the speed when renewed",
        speed_from_a_push(&mut lab),
        0.01..0.03,
    );
}
