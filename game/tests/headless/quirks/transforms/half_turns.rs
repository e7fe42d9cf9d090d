//! The engine misreads a half turn. No scene that Surefoot runs in shows it.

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
fn a_half_turn_confuses_the_engine_but_not_the_character_or_a_turntable() {
    let half_turn =
        UnitQuaternion::new_unchecked(fyrox::core::algebra::Quaternion::new(0.0, 0.0, 1.0, 0.0));
    let mut lab = Lab::default();
    let ball = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.1),
        v(9.0, 0.0, 0.0),
        1.0,
    );
    let deck = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cylinder(0.1, 3.0),
        v(0.0, -0.1, 0.0),
        1.0,
    );
    let error = |lab: &Lab, node| {
        lab.node(node)
            .local_transform()
            .rotation()
            .angle_to(&half_turn)
            .to_degrees()
    };
    // No script runs yet to cure it.
    lab.graph()[ball].set_rotation(half_turn);
    lab.run_engine(6);
    expect("the engine's error", error(&lab, ball), 10.0..);
    let body = lab.spawn(v(2.0, 0.0, 0.0));
    lab.graph()[body].set_rotation(half_turn);
    lab.run(0.1);
    expect("the character's", error(&lab, body), ..0.2);

    let mut script = MovingPlatform::default();
    (*script.travel, *script.spin) = (Vec3::zeros(), 45.0);
    lab.graph()[deck].add_script(script);
    lab.run(0.5);
    // The rider goes round at 1.6 m/s; a misread rotation would throw it at a hundred.
    expect(
        "the top speed",
        lab.run(13.0).stays_grounded().top_level_speed(),
        ..2.5,
    );
}
