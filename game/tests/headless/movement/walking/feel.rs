//! Acceleration, jumping, crouching, facing and smoothing.

use crate::lab::*;
use fyrox::scene::camera::CameraBuilder;

fn at_a_cliff(depth: f32) -> Lab {
    let mut lab = Lab::default();
    lab.ground(&[(-32.0, 0.0), (2.0, 0.0), (2.0, -depth), (32.0, -depth)]);
    lab.stand_at(Vec3::zeros());
    lab
}

fn walk_off(lab: &mut Lab) {
    lab.movement().set_move_direction(Vec3::z());
    assert!((0..120).any(|_| lab.tick().state == GroundState::InAir));
}

fn flat() -> Lab {
    Lab::on_floor(Setting::default())
}

#[test]
fn speed_builds_and_falls_at_the_set_rates() {
    let mut lab = flat();
    (
        *lab.movement().speed.acceleration,
        *lab.movement().speed.braking,
    ) = (4.0, 8.0);
    expect_near("the run-up", lab.walk(Vec3::z(), 1.0).moved().z, 2.0, 0.01);
    expect_near("the stop", lab.stop(1.0).moved().z, 1.0, 0.01);
}

#[test]
fn sprinting_and_crouching_have_their_own_speeds() {
    for (sprint, crouch, speed) in [(true, false, 6.5), (false, true, 1.4), (true, true, 1.4)] {
        let mut lab = flat();
        lab.movement().set_sprinting(sprint);
        lab.movement().set_crouching(crouch);
        lab.walk(Vec3::z(), 0.5);
        expect_near("the speed", lab.run(1.0).speed(), speed, 0.01);
    }
}

#[test]
fn a_direction_is_capped_levelled_and_checked() {
    for (given, speed) in [
        (v(0.0, 0.0, 50.0), 4.0),
        (v(0.0, 0.3, 0.4), 2.0),
        (v(0.0, 0.0, 1e30), 4.0),
        (v(f32::NAN, 0.0, 1.0), 0.0),
        (v(0.0, 0.0, f32::INFINITY), 0.0),
        (Vec3::y(), 0.0),
    ] {
        let mut lab = flat();
        lab.walk(given, 0.5);
        expect_near("the speed", lab.run(1.0).hugs().moved().z, speed, 0.01);
    }
}

#[test]
fn air_control_steers_as_hard_as_it_is_set_to() {
    for (control, distance) in [(0.0, 0.0), (4.0, 0.5)] {
        let mut lab = flat();
        *lab.movement().air.control = control;
        lab.jump(0.1);
        expect_near(
            "the steering",
            lab.walk(Vec3::x(), 0.5).moved().x,
            distance,
            0.01,
        );
    }
}

#[test]
fn a_jump_works_just_after_the_edge_and_no_later() {
    for (wait, jumps) in [(0.08, 1), (0.2, 0)] {
        let mut lab = at_a_cliff(20.0);
        walk_off(&mut lab);
        lab.run(wait);
        assert_eq!(lab.jump(0.5).jumps(), jumps);
    }
}

#[test]
fn a_press_just_before_landing_is_kept_and_an_earlier_one_is_not() {
    // A jump takes 0.9 s.
    for (wait, jumps) in [(0.8, 1), (0.6, 0), (0.05, 0)] {
        let mut lab = flat();
        lab.jump(wait);
        assert_eq!(lab.jump(1.0).jumps(), jumps);
    }
}

#[test]
fn letting_go_early_shortens_a_jump() {
    let mut lab = flat();
    let held = lab.jump(0.1);
    lab.movement().release_jump();
    let apex = held.apex() + lab.run(1.0).apex();
    expect_near(
        "the apex",
        apex,
        held.apex() + (1.2 - held.apex()) / 4.0,
        0.01,
    );
    expect_near("the next jump", lab.jump(1.0).apex(), 1.2, 0.01);
}

#[test]
fn a_fall_is_faster_than_the_rise_and_has_a_top_speed() {
    let impact = flat().jump(1.5).landings()[0];
    expect_near(
        "the impact",
        impact,
        (2.0f32 * 9.81 * 1.5 * 1.2).sqrt(),
        0.15,
    );

    let mut lab = Lab::default();
    lab.spawn(Vec3::zeros());
    *lab.movement().air.max_fall_speed = 12.0;
    lab.run(2.0);
    expect_near("the falling speed", lab.run(1.0).speed(), 12.0, 0.01);
}

#[test]
fn air_jumps_are_counted_and_return_on_landing() {
    let mut lab = flat();
    *lab.movement().jumping.air_jumps = 1;
    for _ in 0..2 {
        let jumps: Vec<_> = (0..3).map(|_| lab.jump(0.4).jumps()).collect();
        assert_eq!(jumps, [1, 1, 0]);
        assert_eq!(lab.run(1.5).landings().len(), 1);
    }
}

#[test]
fn the_cooldown_the_landing_lock_and_a_veto_each_refuse_jumps() {
    let jumps_in_five_seconds = |change: fn(&mut SlopeMovement)| {
        let mut lab = flat();
        change(lab.movement());
        lab.run_with(5.0, |lab, _| lab.movement().jump()).jumps()
    };
    assert_eq!(jumps_in_five_seconds(|_| {}), 6);
    assert_eq!(jumps_in_five_seconds(|m| *m.jumping.cooldown = 2.0), 3);
    assert_eq!(jumps_in_five_seconds(|m| *m.jumping.landing_lock = 0.5), 4);
    assert_eq!(jumps_in_five_seconds(|m| m.set_jump_vetoed(true)), 0);
}

#[test]
fn a_small_drop_is_not_a_fall_and_a_cliff_is() {
    let small = at_a_cliff(0.42).walk(Vec3::z(), 2.0);
    assert_eq!(small.reports_grounded().events(), []);
    expect_near("the bottom", small.end().y, -0.42, 0.02);

    let cliff = at_a_cliff(0.6).walk(Vec3::z(), 2.0);
    assert!(matches!(
        cliff.events()[..],
        [MovementEvent::LeftGround, MovementEvent::Landed { .. }]
    ));
    assert!(cliff.samples.iter().any(|s| s.state == GroundState::InAir));
}

#[test]
fn crouching_lowers_the_capsule_and_standing_waits_for_headroom() {
    let mut lab = flat();
    let camera = lab.attach(
        lab.body,
        CameraBuilder::new(at(v(0.0, 1.7, 0.0))).build_node(),
    );
    lab.block(v(-3.0, 1.3, 1.0), v(3.0, 2.0, 4.0));
    expect("the walk upright", lab.walk(Vec3::z(), 1.0).end().z, ..0.8);
    lab.movement().set_crouching(true);
    lab.run(1.0);
    lab.movement().set_crouching(false);
    lab.run(0.5);
    assert!(lab.movement().is_crouching());
    expect_near("the top", lab.capsule_span().1, 1.1, 0.001);
    expect_near("the eye", lab.shown_at(camera).y, 1.0, 0.02);
    lab.run(2.5).hugs();
    assert!(!lab.movement().is_crouching());
    expect_near("the top", lab.capsule_span().1, HEIGHT, 0.001);
    expect_near("the eye", lab.shown_at(camera).y, 1.7, 0.02);
}

fn yaw_of(lab: &Lab, node: Handle<Node>, authored: UnitQuaternion<f32>) -> f32 {
    let turn = **lab.node(node).local_transform().rotation() * authored.inverse();
    expect("the tilt", turn.scaled_axis().xz().norm(), ..0.001);
    turn.scaled_axis().y.to_degrees()
}

#[test]
fn the_model_turns_at_its_rate_on_top_of_its_authored_transform() {
    let authored = UnitQuaternion::from_euler_angles(-1.57, 0.4, 0.0);
    for (front, yaw) in [
        (FrontAxis::PositiveZ, 90.0f32),
        (FrontAxis::NegativeZ, -90.0),
        (FrontAxis::PositiveX, 0.0),
    ] {
        let mut lab = flat();
        let model = lab.add_pivot(lab.body, Vec3::zeros());
        lab.graph()[model]
            .local_transform_mut()
            .set_rotation(authored);
        (
            *lab.movement().facing.turn_rate,
            *lab.movement().facing.front,
        ) = (90.0, front);
        lab.walk(Vec3::x(), 0.5);
        expect_near(
            "half of the turn",
            yaw_of(&lab, model, authored),
            yaw / 2.0,
            0.1,
        );
        lab.stop(1.0);
        expect_near("the turn", yaw_of(&lab, model, authored), yaw, 0.1);
    }
}

#[test]
fn facing_can_be_given_assigned_or_switched_off() {
    let unturned = UnitQuaternion::identity();
    let mut lab = flat();
    let pivot = lab.add_pivot(lab.body, Vec3::zeros());
    let model = lab.add_pivot(pivot, Vec3::zeros());
    *lab.movement().facing.node = model;
    lab.movement().set_facing_direction(Some(-Vec3::x()));
    lab.walk(Vec3::z(), 1.0);
    expect_near("strafing", yaw_of(&lab, model, unturned), -90.0, 0.1);
    lab.movement().set_facing_direction(None);
    *lab.movement().facing.enabled = false;
    lab.run(1.0);
    expect_near("switched off", yaw_of(&lab, model, unturned), -90.0, 0.1);
    assert_eq!(yaw_of(&lab, pivot, unturned), 0.0);
}

#[test]
fn the_model_and_a_users_camera_glide_over_stairs() {
    for speed in [1.5, 4.0] {
        let mut lab = Lab::default();
        lab.ground(&stairs(0.18, 0.28, 14));
        lab.spawn(Vec3::zeros());
        let model = lab.add_pivot(lab.body, Vec3::zeros());
        let camera = lab.attach(
            lab.body,
            CameraBuilder::new(at(v(0.0, 1.7, 0.0))).build_node(),
        );
        *lab.movement().move_speed = speed;
        for way in [1.0, -1.0] {
            lab.movement().set_move_direction(Vec3::z() * way);
            let mut shown = Vec::new();
            lab.run_with(8.0 / speed, |lab, _| {
                shown.push([lab.body, model, camera].map(|node| lab.shown_at(node)))
            });
            let jolt = |node: usize| {
                let changes = shown[5..]
                    .windows(3)
                    .map(|w| (w[0][node].y - 2.0 * w[1][node].y + w[2][node].y).abs());
                changes.fold(0.0, f32::max)
            };
            println!(
                "{speed} m/s, {way}: body {}, model {}, camera {}",
                jolt(0),
                jolt(1),
                jolt(2)
            );
            expect("the model's share of the jolt", jolt(1) / jolt(0), ..0.4);
            expect("the camera's share of the jolt", jolt(2) / jolt(0), ..0.25);
            for [_, feet, _] in shown
                .iter()
                .filter(|nodes| (2.8..5.0).contains(&nodes[0].z))
            {
                let mid_tread = (feet.z - 2.0) * 0.18 / 0.28 + 0.09;
                expect_near("the feet", feet.y, mid_tread, 0.09);
            }
            lab.stop(1.0);
            expect_near(
                "the eye at rest",
                lab.shown_at(camera).y - lab.position().y,
                1.7,
                0.001,
            );
        }
    }
}

#[test]
fn the_feet_neither_float_over_nor_sink_into_a_slope() {
    let mut lab = Lab::default();
    lab.ground(&ramp(35.0, 20.0));
    lab.spawn(Vec3::zeros());
    let model = lab.add_pivot(lab.body, Vec3::zeros());
    for way in [1.0, 0.0, -0.5] {
        lab.walk(Vec3::z() * way, 1.5);
        let feet = lab.shown_at(model);
        expect_near("the feet", feet.y, (feet.z - 2.0) * tan(35.0), 0.005);
    }
}
