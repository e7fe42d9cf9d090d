//! The capsule follows the pose.

use crate::lab::*;
use fyrox::scene::camera::CameraBuilder;

fn rigged() -> (Lab, Rig) {
    Lab::rigged(Setting::default())
}

#[test]
fn the_top_follows_the_head_and_the_padding_is_added() {
    let (mut lab, rig) = rigged();
    expect_near("the top", lab.capsule_span().1, 1.8, 0.001);
    lab.pose(rig.head, v(0.0, 0.4, 0.0));
    (*lab.fitter().height_padding, *lab.fitter().radius_padding) = (0.1, 0.1);
    expect("the movement", lab.run(1.5).hugs().path_length(), ..0.002);
    expect_near("the top", lab.capsule_span().1, 1.5, 0.001);
    expect_near("the bottom", lab.capsule_span().0, 0.0, 0.001);
    expect_near("the radius", lab.capsule_shape().2, 0.3, 0.015);
}

#[test]
fn spread_arms_a_stride_and_a_turn_do_not_fatten_it() {
    let (mut lab, rig) = rigged();
    lab.pose(rig.hands[0], v(0.9, 0.4, 0.0));
    lab.pose(rig.hands[1], v(-0.9, 0.4, 0.0));
    lab.walk(heading(45.0), 1.0);
    expect_near(
        "the radius with arms out",
        lab.capsule_shape().2,
        0.22,
        0.002,
    );
    lab.pose(rig.hands[0], v(0.2, 0.0, 0.0));
    lab.pose(rig.hands[1], v(-0.2, 0.0, 0.0));
    lab.pose(rig.feet[0], v(0.1, -1.0, 0.6));
    lab.pose(rig.feet[1], v(-0.1, -1.0, -0.6));
    lab.run(1.0);
    expect_near("the radius in a stride", lab.capsule_shape().2, 0.22, 0.002);
}

#[test]
fn the_centre_follows_the_pose_and_lying_down_makes_a_ball_if_kept_upright() {
    let (mut lab, rig) = rigged();
    *lab.fitter().keep_upright = true;
    lab.pose(rig.root, v(0.0, 0.0, 0.4));
    lab.run(1.5);
    expect_near("the centre", lab.capsule_shape().0.z, 0.4, 0.03);
    lab.lay_down(&rig);
    lab.run(1.5).hugs();
    expect_near("the top", lab.capsule_span().1, 0.4, 0.002);
    expect_near("the radius", lab.capsule_shape().2, 0.2, 0.002);
    expect("the length", lab.lying_length(), ..0.001);
}

#[test]
fn lifted_feet_do_not_move_the_bottom_on_the_ground() {
    let (mut lab, rig) = rigged();
    let run = lab.run_with(1.0, |lab, time| {
        lab.tuck(&rig, 0.25 * (time * 9.0).sin().abs())
    });
    expect("the movement", run.hugs().path_length(), ..0.001);
}

#[test]
fn a_tucked_jump_lifts_the_bottom_and_lands_once() {
    sweep(Made::SOLID, |setting| {
        for capsule_first in [false, true] {
            let (mut lab, rig) = Lab::rigged(setting);
            if capsule_first {
                let body = lab.body;
                lab.graph()[body].remove_all_scripts();
                lab.tick();
                lab.graph()[body].add_script(DynamicCapsule::default());
                lab.graph()[body].add_script(SlopeMovement::default());
                lab.run(0.5);
            }
            let rise = lab.jump(0.1);
            lab.tuck(&rig, 0.5);
            let flight = lab.run(0.6);
            expect_near("the apex", rise.apex() + flight.apex(), 1.2, 0.024);
            expect_near(
                "the bottom, with the root on the floor",
                lab.capsule_span().0,
                0.5,
                0.002,
            );
            let landing = lab.run(1.0);
            assert_eq!(landing.landings().len(), 1);
            expect("the dip", landing.lowest(), ..-0.4);
            for step in landing.steps() {
                expect("the rate of the return", step.y / landing.dt, ..2.7);
            }
            expect_near("the end", lab.run(0.2).hugs().end().y, 0.01, 0.005);
            expect_near("the bottom", lab.capsule_span().0, 0.0, 0.002);
        }
    });
}

#[test]
fn it_grows_only_into_free_space_and_says_so() {
    let (mut lab, rig) = rigged();
    lab.block(v(-3.0, 1.5, 1.0), v(3.0, 2.0, 4.0));
    lab.pose(rig.head, v(0.0, 0.35, 0.0));
    lab.walk(Vec3::z(), 0.6);
    lab.stop(0.3);
    lab.pose(rig.head, v(0.0, 0.8, 0.0));
    expect("the movement", lab.run(0.5).hugs().path_length(), ..0.001);
    assert!(lab.fitter().is_growth_blocked());
    expect_near("the top", lab.capsule_span().1, 1.48, 0.005);
    lab.walk(Vec3::z(), 1.0).hugs();
    assert!(!lab.fitter().is_growth_blocked());
    expect_near("the top", lab.capsule_span().1, 1.8, 0.002);

    lab.stop(0.3);
    let x = lab.position().x;
    lab.block(v(x + 0.3, 0.0, 0.0), v(x + 1.0, 3.0, 30.0));
    lab.tick();
    *lab.fitter().radius_padding = 0.3;
    expect("the movement", lab.run(1.0).path_length(), ..0.001);
    assert!(lab.fitter().is_growth_blocked());
}

#[test]
fn it_works_without_the_movement_script() {
    let (mut lab, rig) = rigged();
    let body = lab.body;
    lab.graph()[body].remove_script(0);
    lab.tick();
    lab.rigid_body(body).lock_rotations(true);
    lab.run(1.0);
    lab.pose(rig.head, v(0.0, 0.4, 0.0));
    lab.tuck(&rig, 0.2);
    expect("the movement", lab.run(1.0).path_length(), ..0.002);
    expect_near("the top", lab.capsule_span().1, 1.4, 0.002);
    lab.rigid_body(body).set_lin_vel(Vec3::y() * 4.0);
    lab.run(0.3);
    expect_near("the bottom in the air", lab.capsule_span().0, 0.2, 0.002);
    // With no movement script, the engine lets a landing sink in for a tick.
    lab.run_unchecked(120);
    expect_near("the end", lab.position().y, 0.0, 0.01);
}

#[test]
fn the_feet_are_found_wherever_the_origin_is() {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(v(0.0, 0.9, 0.0));
    lab.graph()[body].add_script(DynamicCapsule::default());
    lab.pose(lab.capsule, v(0.0, -0.5, 0.0));
    Rig::under(&mut lab, body, v(0.0, -0.9, 0.0));
    expect_near("the origin's height", lab.run(1.0).end().y, 0.91, 0.005);
    expect_near("the top", lab.capsule_span().1, 0.9, 0.002);
}

#[test]
fn cameras_ignored_nodes_and_whatever_is_outside_the_root_are_left_out() {
    let (mut lab, rig) = rigged();
    let top_is = |lab: &mut Lab, top: f32| {
        lab.run(0.1);
        expect_near("the top", lab.capsule_span().1, top, 0.002);
    };
    let camera = lab.attach(rig.head, CameraBuilder::new(at(Vec3::y())).build_node());
    lab.add_pivot(camera, Vec3::y());
    top_is(&mut lab, 1.8);
    let feather = lab.add_pivot(rig.head, Vec3::y() * 0.5);
    top_is(&mut lab, 2.3);
    lab.fitter().ignored_nodes.push(feather);
    top_is(&mut lab, 1.8);
    lab.add_pivot(lab.body, Vec3::y() * 3.0);
    *lab.fitter().skeleton_root = rig.root;
    top_is(&mut lab, 1.8);
    lab.graph().remove_node(rig.head);
    top_is(&mut lab, 1.3);
}

#[test]
fn stairs_and_slopes_do_not_change_the_size() {
    let (mut lab, _) = rigged();
    lab.ground(&stairs(0.18, 0.28, 10));
    lab.movement().set_move_direction(Vec3::z());
    let climb = lab.run_with(2.0, |lab, _| {
        expect_near("the top", lab.capsule_span().1, 1.8, 0.001)
    });
    expect_near("the climb", climb.stays_grounded().end().y, 1.81, 0.01);
}

#[test]
fn an_animated_character_stands_still_on_a_slope() {
    let mut lab = Lab::with_player();
    lab.ground(&ramp(35.0, 20.0));
    lab.movement().teleport(v(0.0, 5.0 * tan(35.0) + 0.1, 7.0));
    lab.run(5.0);
    expect("the movement", lab.run(10.0).hugs().path_length(), ..0.001);
}

#[test]
fn an_animated_character_rests_against_a_wall_and_in_a_corner() {
    for way in [0.0, 40.0] {
        let mut lab = Lab::with_player();
        lab.block(v(-9.0, 0.0, 2.0), v(9.0, 3.0, 3.0));
        lab.block(v(2.0, 0.0, -9.0), v(3.0, 3.0, 9.0));
        lab.walk(heading(way), 3.0).hugs();
        // The body follows a capsule that slims as the run gives way to the idle, but only one way.
        let push = lab.run(4.0);
        expect(
            "the shaking",
            push.hugs().path_length() - push.moved().norm(),
            ..0.005,
        );
    }
}
