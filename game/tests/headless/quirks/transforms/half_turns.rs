//! The engine misreads a half turn and drops a small move. No scene that Surefoot runs in shows it.

use crate::lab::*;
use std::f32::consts::PI;

fn half_turn(axis: Vec3) -> UnitQuaternion<f32> {
    UnitQuaternion::from_scaled_axis(axis * PI)
}

/// Its near face is at z = 4.8.
fn wall(lab: &mut Lab, kind: RigidBodyType) -> Handle<Node> {
    let shape = ColliderShape::cuboid(4.0, 2.0, 0.2);
    lab.add_body(kind, shape, v(0.0, 2.0, 5.0), 1.0e5)
}

#[test]
fn a_wall_at_a_half_turn_blocks_where_it_is_drawn() {
    use RigidBodyType::*;
    for (axis, is_in_play) in [Vec3::x(), Vec3::y(), Vec3::z()]
        .into_iter()
        .flat_map(|axis| [(axis, false), (axis, true)])
    {
        for kind in [Static, KinematicPositionBased, Dynamic] {
            let mut lab = Lab::default();
            lab.floor();
            let wall = wall(&mut lab, kind);
            lab.graph()[wall].set_name("Half turned");
            lab.spawn(Vec3::x() * 2.0);
            if is_in_play {
                lab.run(0.5);
            }
            lab.graph()[wall].set_rotation(half_turn(axis));
            lab.walk(Vec3::z(), 2.0);
            expect_near("the stop", lab.position().z, 4.8 - RADIUS - 0.01, 0.02);
            // A static body may be a whole level, whose far end must stay put.
            let most = if kind == Static { 0.01 } else { 0.3 };
            let rotation = lab.node(wall).local_transform().rotation();
            let off = (rotation.inverse() * half_turn(axis)).imag().norm() * 2.0;
            expect("the degrees that it is turned by", off.to_degrees(), ..most);
        }
    }
    assert_eq!(warnings_about("Half turned"), [""; 0]);
}

#[test]
fn a_wall_whose_parent_makes_a_half_turn_blocks_from_that_tick_on() {
    let mut lab = Lab::on_floor(Setting::default());
    let (wall, root) = (
        wall(&mut lab, RigidBodyType::Static),
        lab.graph().get_root(),
    );
    let parent = lab.add_pivot(root, v(0.0, 2.0, 5.0));
    lab.graph().link_nodes(wall, parent);
    lab.pose(wall, Vec3::zeros());
    lab.walk(Vec3::z(), 2.0);
    lab.graph()[parent].set_rotation(half_turn(Vec3::y()));
    expect("the way on", lab.run(1.0).moved().norm(), ..0.002);
}

#[test]
fn a_body_that_spins_never_jumps() {
    for axis in [Vec3::y(), v(0.6, 0.0, 0.8)] {
        let mut lab = Lab::on_floor(Setting::default());
        let shape = ColliderShape::cuboid(1.0, 0.1, 0.2);
        let rotor = lab.add_body(
            RigidBodyType::KinematicVelocityBased,
            shape,
            Vec3::y() * 9.0,
            1.0,
        );
        lab.rigid_body(rotor).set_ang_vel(axis * PI / 4.0);
        let mut before = UnitQuaternion::identity();
        for _ in 0..60 * 60 {
            lab.run_engine(1);
            let now = **lab.node(rotor).local_transform().rotation();
            expect(
                "the degrees in a tick",
                now.angle_to(&before).to_degrees(),
                ..2.5,
            );
            before = now;
        }
    }
}

#[test]
fn a_graph_with_no_script_can_be_checked_and_cured_by_hand() {
    let mut lab = Lab::default();
    let wall = wall(&mut lab, RigidBodyType::Static);
    lab.graph()[wall].set_rotation(half_turn(Vec3::y()));
    let faults = checks::check_level(lab.graph());
    assert!(
        matches!(&faults[..], [only] if (only.node, only.kind) == (wall, checks::FaultKind::MisreadRotation))
    );
    checks::fix_rotation(lab.graph(), wall);
    assert_eq!(checks::check_level(lab.graph()), []);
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
