//! Physics knows no velocity for a body that is moved by its transform.

use crate::lab::*;

#[test]
fn a_body_moved_by_its_transform_reports_no_velocity() {
    let mut lab = Lab::default();
    let deck = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        ColliderShape::ball(1.0),
        Vec3::zeros(),
        1.0,
    );
    for tick in 0..5 {
        lab.pose(deck, Vec3::x() * tick as f32 * 0.1);
        lab.run_unchecked(1);
    }
    assert_eq!(lab.rigid_body(deck).lin_vel(), Vec3::zeros());
}
