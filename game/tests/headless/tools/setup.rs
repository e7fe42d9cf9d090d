//! A bad set-up or value gets one message that names the node and the fix.

use crate::lab::*;

#[track_caller]
fn says_once(name: &str, words: &str) {
    let warnings = warnings_about(&format!("\"{name}\""));
    assert!(
        matches!(&warnings[..], [only] if only.contains(words)),
        "{name}: {warnings:?}"
    );
}

fn broken(name: &str, damage: impl FnOnce(&mut Lab)) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].set_name(name);
    damage(&mut lab);
    lab.run_unchecked(30);
    assert!(lab.position().norm().is_finite());
    lab
}

#[test]
fn each_bad_set_up_gets_one_message() {
    type Case = (&'static str, fn(&mut Lab));
    let cases: [Case; 10] = [
        ("Add a Collider", |lab| {
            _ = lab
                .collider(lab.capsule)
                .set_shape(ColliderShape::ball(0.3))
        }),
        ("Is Sensor", |lab| {
            _ = lab.collider(lab.capsule).set_is_sensor(true)
        }),
        ("Body Type", |lab| {
            _ = lab
                .rigid_body(lab.body)
                .set_body_type(RigidBodyType::Static)
        }),
        ("Translation Locked", |lab| {
            _ = lab.rigid_body(lab.body).lock_translation(true)
        }),
        ("Gravity Scale", |lab| {
            _ = lab.rigid_body(lab.body).set_gravity_scale(f32::NAN)
        }),
        ("`collider`", |lab| *lab.movement().collider = lab.body),
        ("`facing.node`", |lab| {
            *lab.movement().facing.node = Handle::new(900, 1)
        }),
        ("`teleport`", |lab| {
            lab.movement().teleport(v(f32::NAN, 0.0, 0.0))
        }),
        ("rigged model", |lab| {
            lab.rigid_body(lab.body)
                .add_script(DynamicCapsule::default())
        }),
        ("State Machine", |lab| {
            lab.rigid_body(lab.body)
                .add_script(CharacterAnimator::default())
        }),
    ];
    for (index, (words, damage)) in cases.into_iter().enumerate() {
        let name = format!("Broken {index}");
        broken(&name, damage);
        says_once(&name, words);
    }
}

#[test]
fn a_script_on_the_wrong_node_says_where_it_belongs() {
    fn misplace<T: fyrox::script::ScriptTrait + Default>(name: &str, words: &str) {
        let mut lab = Lab::default();
        PivotBuilder::new(BaseBuilder::new().with_name(name).with_script(T::default()))
            .build(lab.graph());
        lab.run_unchecked(10);
        says_once(name, words);
    }
    misplace::<SlopeMovement>("Lost movement", "not a rigid body");
    misplace::<DynamicCapsule>("Lost capsule", "not a rigid body");
    misplace::<MovingPlatform>("Lost platform", "not a rigid body");
    misplace::<PlayerInput>("Lost input", "SlopeMovement");
    misplace::<CharacterAnimator>("Lost animator", "SlopeMovement");
    misplace::<FollowCamera>("Lost camera", "`target`");
}

#[test]
fn a_bad_value_is_replaced_in_use_and_kept_in_the_scene() {
    let mut lab = broken("Not a speed", |lab| *lab.movement().move_speed = f32::NAN);
    lab.walk(Vec3::z(), 0.5);
    expect_near("the speed", lab.run(1.0).speed(), SPEED, 0.01);
    assert!(lab.movement().move_speed.is_nan());
    says_once("Not a speed", "`move_speed` is NaN");

    let mut lab = broken("No brakes", |lab| *lab.movement().air.max_fall_speed = -5.0);
    assert_eq!(*lab.movement().air.max_fall_speed, -5.0);
    says_once(
        "No brakes",
        "`air.max_fall_speed` is -5; using 0.1. Set it between 0.1 and 500",
    );
}

#[test]
fn wild_commands_and_no_gravity_leave_the_body_finite() {
    let mut lab = Lab::on_floor(Setting::default());
    for wild in [
        f32::NAN,
        f32::INFINITY,
        f32::MAX,
        -f32::MAX,
        f32::MIN_POSITIVE,
    ] {
        let (movement, wild) = (lab.movement(), v(wild, wild, 1.0));
        movement.set_move_velocity(wild);
        movement.knock_back(wild);
        movement.launch(wild);
        movement.set_facing_direction(Some(wild));
        movement.set_root_motion(Some(wild));
        expect("the speed", lab.run(0.1).speed(), ..4000.0);
    }
    let mut lab = Lab::on_floor(Setting::default());
    *lab.graph().physics.gravity = Vec3::zeros();
    expect("the jump", lab.jump(1.0).hugs().apex(), ..0.001);
}

#[test]
fn a_mended_set_up_starts_working() {
    let mut lab = broken("Mended", |lab| {
        _ = lab
            .rigid_body(lab.body)
            .set_body_type(RigidBodyType::Static)
    });
    lab.rigid_body(lab.body)
        .set_body_type(RigidBodyType::Dynamic);
    expect("the walk", lab.walk(Vec3::z(), 1.0).hugs().moved().z, 3.7..);
}

#[test]
fn ground_that_is_removed_is_fallen_from() {
    let mut lab = Lab::default();
    let deck = lab.add_body(
        RigidBodyType::KinematicVelocityBased,
        ColliderShape::cuboid(2.0, 0.5, 2.0),
        v(0.0, -0.5, 0.0),
        1.0,
    );
    lab.stand_at(Vec3::zeros());
    lab.graph().remove_node(deck);
    let fall = lab.run(1.0);
    expect("the fall", fall.end().y, ..-5.0);
    assert_eq!(fall.events(), [MovementEvent::LeftGround]);
}

#[test]
fn debug_lines_do_not_pile_up_and_the_games_own_are_kept() {
    let (mut lab, _) = Lab::rigged(Setting::default());
    lab.block(v(-3.0, 0.0, 1.0), v(3.0, 3.0, 2.0));
    let lines = |lab: &Lab| lab.engine.scenes[lab.scene].drawing_context.lines.clone();
    let red = |lab: &Lab| {
        lines(lab)
            .iter()
            .filter(|line| line.color == fyrox::core::color::Color::RED)
            .count()
    };
    (*lab.movement().debug_draw, *lab.fitter().debug_draw) = (true, true);
    lab.tick();
    let count = lines(&lab).len();
    lab.engine.scenes[lab.scene]
        .drawing_context
        .draw_transform(Default::default());
    lab.run(0.5);
    assert_eq!((lines(&lab).len(), red(&lab)), (count + 3, 1));
    lab.walk(Vec3::z(), 1.0);
    assert_eq!(red(&lab), 5, "a rejected step is marked");
    (*lab.movement().debug_draw, *lab.fitter().debug_draw) = (false, false);
    lab.tick();
    assert_eq!(lines(&lab).len(), 3);
}
