//! The engine drops a move of under a millimetre.

use crate::lab::*;

#[test]
fn a_move_of_under_a_millimetre_is_dropped() {
    let mut lab = Lab::default();
    let kind = RigidBodyType::KinematicPositionBased;
    let lift = lab.add_body(kind, ColliderShape::ball(1.0), Vec3::zeros(), 1.0);
    for _ in 0..100 {
        lab.run_engine(1);
        lab.graph()[lift]
            .local_transform_mut()
            .offset(Vec3::y() * 0.0005);
    }
    expect("the rise", lab.place_of(lift).y, ..0.001);
}

#[test]
fn a_body_that_is_moved_by_under_a_millimetre_a_tick_carries_riders_and_props() {
    for kind in [RigidBodyType::Static, RigidBodyType::KinematicPositionBased] {
        let mut lab = Lab::default();
        let lift = lab.add_body(
            kind,
            ColliderShape::cuboid(3.0, 0.5, 3.0),
            -Vec3::y() * 0.5,
            1.0,
        );
        let (shape, place) = (ColliderShape::cuboid(0.2, 0.2, 0.2), v(2.0, 0.2, 0.0));
        let prop = lab.add_body(RigidBodyType::Dynamic, shape, place, 5.0);
        lab.rigid_body(prop).set_can_sleep(false);
        lab.stand_at(Vec3::zeros());
        lab.run_with(40.0, |lab, _| {
            _ = lab.graph()[lift]
                .local_transform_mut()
                .offset(Vec3::y() * 0.0005)
        });
        expect_near("the lift", lab.place_of(lift).y, 0.7, 0.005);
        expect_near("the rider", lab.position().y, 1.21, 0.005);
        expect_near("the prop", lab.place_of(prop).y, 1.4, 0.01);
    }
}
