//! Engine behaviour that the library works around. When one of these fails after an upgrade, the
//! workaround needs another look.

use crate::lab::*;
use fyrox::scene::{collider::QueryFilterFlags, graph::physics::QueryFilter};
use parry3d::shape::Ball;

/// Drops a ball of 0.3 m from `from`, and returns what it hit and how far it went.
fn drop_ball(lab: &mut Lab, from: Vec3, filter: QueryFilter) -> Option<(Handle<Node>, f32)> {
    let graph = &*lab.graph();
    let hit = graph.physics.cast_shape(
        graph,
        &Ball::new(0.3),
        &from.into(),
        &-Vec3::y(),
        9.0,
        true,
        filter,
    );
    hit.map(|(collider, hit)| (collider, hit.toi))
}

#[test]
fn query_filters_do_not_do_what_they_say() {
    let mut lab = Lab::on_floor(Setting::default());
    let no_sensors = QueryFilter {
        flags: QueryFilterFlags::EXCLUDE_SENSORS,
        ..Default::default()
    };
    assert_eq!(drop_ball(&mut lab, Vec3::y() * 3.0, no_sensors), None);
    let not_the_body = QueryFilter {
        exclude_rigid_body: Some(lab.body),
        ..Default::default()
    };
    assert_eq!(
        drop_ball(&mut lab, Vec3::y() * 3.0, not_the_body)
            .unwrap()
            .0,
        lab.capsule
    );
}

#[test]
fn a_shape_cast_on_a_large_box_is_millimetres_off_and_the_character_is_not() {
    let mut lab = Lab::default();
    lab.block(v(-200.0, -1.0, -200.0), v(200.0, 0.0, 200.0));
    lab.spawn(v(-50.0, 0.0, 7.0));
    assert_eq!(
        drop_ball(&mut lab, Vec3::y(), QueryFilter::default()),
        None,
        "nothing is seen before a step"
    );
    lab.run(0.1);
    let errors = (0..400).filter_map(|i| {
        drop_ball(
            &mut lab,
            v(i as f32 * 0.31, 1.0, 7.0),
            QueryFilter::default(),
        )
    });
    expect(
        "the worst error",
        errors
            .map(|(_, went)| (went - 0.7).abs())
            .fold(0.0, f32::max),
        0.002..,
    );
    let walk = lab.walk(heading(80.0), 30.0);
    expect(
        "the trembling",
        walk.hugs()
            .steps()
            .map(|step| step.y.abs())
            .fold(0.0, f32::max),
        ..0.0001,
    );
}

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

#[test]
fn a_collider_that_was_made_before_its_body_appears_on_the_second_step() {
    let mut lab = Lab::default();
    lab.floor();
    let seen = [0, 1].map(|_| {
        lab.run_unchecked(1);
        drop_ball(&mut lab, v(0.3, 1.0, 0.2), QueryFilter::default()).is_some()
    });
    assert_eq!(seen, [false, true]);
}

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

#[test]
fn a_body_that_replaces_a_moving_one_in_the_same_tick_starts_at_the_origin() {
    let mut lab = Lab::default();
    let add = |lab: &mut Lab| {
        let body = RigidBodyBuilder::new(at(Vec3::x() * 5.0)).with_mass(1.0);
        let body = body.build(lab.graph()).to_base();
        lab.run_unchecked(3);
        body
    };
    let first = add(&mut lab);
    assert_eq!(lab.place_of(first).x, 5.0);
    lab.graph().remove_node(first);
    let second = add(&mut lab);
    assert_eq!(lab.place_of(second).x, 0.0);
}

#[test]
fn a_builder_drops_the_instance_id_that_it_is_given() {
    let id = fyrox::scene::base::SceneNodeId(fyrox::core::Uuid::from_u128(7));
    let node = PivotBuilder::new(BaseBuilder::new().with_instance_id(id)).build_node();
    assert_ne!(node.instance_id(), id);
}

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
