//! How far a body falls in one step.

use crate::lab::*;

#[test]
fn gravity_is_applied_in_as_many_parts_as_the_solver_has_iterations() {
    let mut lab = Lab::default();
    let ball = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.1),
        Vec3::zeros(),
        1.0,
    );
    step(&mut lab.engine, 1.0);
    expect_near("the drop", lab.place_of(ball).y, -9.81 * 5.0 / 8.0, 0.001);
    assert_eq!(
        lab.shown_at(ball).y,
        0.0,
        "global transforms are a tick old"
    );
}
