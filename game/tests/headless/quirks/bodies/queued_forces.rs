//! A force keeps its point in world space while it waits for the step.

use crate::lab::*;

#[test]
fn a_force_at_the_centre_spins_a_body_that_is_moved_before_the_step() {
    for shift in [0.0, 1.0] {
        let mut lab = Lab::default();
        let ball = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::ball(0.1),
            Vec3::zeros(),
            1.0,
        );
        *lab.graph().physics.gravity = Vec3::zeros();
        lab.run_engine(3);
        lab.rigid_body(ball)
            .apply_force_at_point(Vec3::x(), Vec3::zeros());
        lab.pose(ball, Vec3::z() * shift);
        lab.run_engine(1);
        let spin = lab.rigid_body(ball).ang_vel().norm();
        assert_eq!(spin > 0.1, shift > 0.0, "{spin}");
    }
}
