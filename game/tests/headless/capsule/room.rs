//! The capsule never fights the level, the body's mass or game code.

use crate::lab::*;
use fyrox::{
    generic_animation::machine::Parameter, scene::animation::absm::AnimationBlendingStateMachine,
};

/// A roof 1.35 m up, from 2 m to 5 m ahead.
fn add_roof(lab: &mut Lab) {
    lab.block(v(-3.0, 1.35, 2.0), v(3.0, 2.5, 5.0));
}

fn is_told_to_crouch(lab: &Lab) -> bool {
    let node = lab.node(lab.find::<AnimationBlendingStateMachine>());
    let machine = node
        .cast::<AnimationBlendingStateMachine>()
        .unwrap()
        .machine();
    machine.parameters().get("crouching") == Some(&Parameter::Rule(true))
}

/// A rig with the capsule script alone, on a body of this kind.
fn alone(kind: RigidBodyType) -> (Lab, Rig) {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    let body = lab.body;
    lab.graph()[body].remove_script(0);
    lab.tick();
    lab.rigid_body(body).lock_rotations(true);
    lab.rigid_body(body).set_body_type(kind);
    lab.run(0.5);
    (lab, rig)
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_mannequin_passes_a_low_roof_only_crouched_and_cannot_stand_up_into_it() {
    let (mut lab, _) = wearing(MANNEQUIN, 1.0);
    add_roof(&mut lab);
    lab.play_clip("Walk_Loop");
    lab.run(0.3);
    expect(
        "the way made standing",
        lab.walk(Vec3::z(), 2.0).hugs().end().z,
        ..2.0,
    );
    lab.play_clip("Crouch_Fwd_Loop");
    lab.run(0.5).hugs();
    expect("the way made crouched", lab.stop(0.3).end().z, 2.8..4.5);
    assert!(!lab.fitter().is_growth_blocked());
    lab.play_clip("Idle_Loop");
    expect("the movement", lab.run(1.0).hugs().path_length(), ..0.002);
    assert!(lab.fitter().is_growth_blocked());
    expect_near(
        "the top",
        lab.position().y + lab.capsule_span().1,
        1.34,
        0.005,
    );
    expect(
        "the way out",
        lab.walk(Vec3::z(), 1.0).hugs().end().z,
        6.0..,
    );
    assert!(!lab.fitter().is_growth_blocked());
    expect("the top", lab.capsule_span().1, 1.7..);
}

#[test]
fn a_character_that_starts_under_a_low_roof_does_not_grow_into_it() {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(-3.0, 2.0, -3.0), v(3.0, 2.1, 3.0));
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].add_script(DynamicCapsule::default());
    let rig = Rig::under(&mut lab, body, Vec3::zeros());
    lab.pose(rig.head, v(0.0, 1.5, 0.0));
    let end = lab.run(1.0).end();
    expect("the movement", end.norm(), ..0.012);
    expect_near("the top", end.y + lab.capsule_span().1, 1.99, 0.005);
    assert!(lab.fitter().is_growth_blocked());
}

#[test]
fn the_animator_keeps_the_crouch_under_a_roof() {
    let mut lab = Lab::with_player();
    let (body, standing) = (lab.body, lab.capsule_span().1);
    lab.script::<PlayerInput>(body)
        .enabled
        .set_value_and_mark_modified(false);
    add_roof(&mut lab);
    lab.movement().set_crouching(true);
    lab.walk(Vec3::z(), 2.5);
    lab.stop(0.3);
    lab.movement().set_crouching(false);
    let wait = lab.run_with(1.0, |lab, _| assert!(is_told_to_crouch(lab)));
    expect("the movement", wait.hugs().path_length(), ..0.002);
    assert!(lab.fitter().is_growth_blocked());
    lab.walk(Vec3::z(), 2.5).hugs();
    lab.stop(1.0);
    assert!(!is_told_to_crouch(&lab) && !lab.fitter().is_growth_blocked());
    expect_near("the top", lab.capsule_span().1, standing, 0.03);
}

#[test]
fn the_animator_crouches_a_character_whose_pose_a_roof_refuses() {
    let mut lab = Lab::with_player();
    let body = lab.body;
    lab.script::<PlayerInput>(body)
        .enabled
        .set_value_and_mark_modified(false);
    add_roof(&mut lab);
    *lab.fitter().max_height = 1.0;
    lab.walk(Vec3::z(), 0.8);
    lab.stop(0.3);
    *lab.fitter().max_height = 100.0;
    lab.run(0.1);
    lab.run_with(2.0, |lab, _| assert!(is_told_to_crouch(lab)))
        .hugs();
    expect("the head", lab.skin_span(|_| true).1, ..1.35);
    lab.walk(Vec3::z(), 1.5).hugs();
    assert!(!is_told_to_crouch(&lab));
}

#[test]
fn a_pose_that_widens_in_a_corridor_waits_until_it_is_out() {
    sweep(Made::SOLID, |setting| {
        let (mut lab, rig) = Lab::rigged(setting);
        for x in [-0.5, 0.3] {
            lab.block(v(x, 0.0, -3.0), v(x + 0.2, 3.0, 2.0));
        }
        lab.run(0.1);
        lab.pose(rig.hands[0], v(0.8, 0.0, 0.0));
        lab.pose(rig.hands[1], v(-0.8, 0.0, 0.0));
        lab.pose(rig.feet[0], v(0.0, -1.0, 0.8));
        lab.pose(rig.feet[1], v(0.0, -1.0, -0.8));
        expect("the movement", lab.run(1.0).hugs().path_length(), ..0.002);
        assert!(lab.fitter().is_growth_blocked());
        expect("the radius", lab.capsule_shape().2, 0.25..0.3);
        expect(
            "the way out",
            lab.walk(Vec3::z(), 1.5).hugs().end().z,
            5.5..,
        );
        assert!(!lab.fitter().is_growth_blocked());
        expect("the radius", lab.capsule_shape().2, 0.4..);
    });
}

#[test]
fn a_tucked_jump_clears_a_bar_that_a_straight_one_hits() {
    sweep(Made::SOLID, |setting| {
        for (tuck, clears) in [(0.0, false), (0.6, true)] {
            let (mut lab, rig) = Lab::rigged(setting);
            lab.block(v(-3.0, 0.0, 4.0), v(3.0, 1.6, 4.1));
            lab.walk(Vec3::z(), 0.6);
            lab.jump(0.1);
            lab.tuck(&rig, tuck);
            let flight = lab.run(1.1);
            assert_eq!(flight.end().z > 4.5, clears, "tucked by {tuck}");
            lab.tuck(&rig, 0.0);
            let recovery = lab.stop(0.5);
            assert_eq!(flight.landings().len() + recovery.landings().len(), 1);
            expect(
                "the hop",
                recovery.hugs().start.y + recovery.apex(),
                ..0.015,
            );
            expect_near("the feet", recovery.end().y, 0.01, 0.005);
        }
    });
}

#[test]
fn turning_never_changes_the_size() {
    for turns_body in [false, true] {
        let mut lab = Lab::default();
        lab.floor();
        let body = lab.spawn(Vec3::zeros());
        lab.graph()[body].add_script(DynamicCapsule::default());
        lab.wear("mannequin.glb", 1.0);
        lab.play_clip("run");
        lab.run(0.3);
        let player = lab.find::<fyrox::scene::animation::AnimationPlayer>();
        lab.graph().remove_node(player);
        lab.run(1.0);
        let (radius, span) = (lab.capsule_shape().2, lab.capsule_span());
        lab.run_with(2.0, |lab, time| {
            if turns_body {
                let turn = UnitQuaternion::from_scaled_axis(Vec3::y() * time * 3.3);
                lab.graph()[body].local_transform_mut().set_rotation(turn);
            } else {
                lab.movement()
                    .set_facing_direction(Some(heading(time * 190.0)));
            }
            expect_near("the radius", lab.capsule_shape().2, radius, 1.0e-5);
            expect_near("the top", lab.capsule_span().1, span.1, 0.001);
        });
    }
}

#[test]
fn a_t_pose_of_one_frame_changes_nothing() {
    sweep(&[Made::Boxes], |setting| {
        let (mut lab, rig) = Lab::rigged(setting);
        let strike = |lab: &mut Lab, head: f32, hand: Vec3| {
            lab.pose(rig.head, v(0.0, head, 0.0));
            lab.pose(rig.hands[0], hand);
            lab.pose(rig.hands[1], v(-hand.x, hand.y, 0.0));
        };
        strike(&mut lab, 0.35, v(0.3, 0.0, 0.0));
        lab.run(0.5);
        let crouched = lab.capsule_shape();
        strike(&mut lab, 0.8, v(0.9, 0.5, 0.0));
        lab.tick();
        strike(&mut lab, 0.35, v(0.3, 0.0, 0.0));
        lab.run_with(0.3, |lab, _| assert_eq!(lab.capsule_shape(), crouched));
        strike(&mut lab, 0.8, v(0.9, 0.5, 0.0));
        lab.run_unchecked(2);
        expect_near(
            "the top in a T-pose that lasts",
            lab.capsule_span().1,
            1.8,
            0.002,
        );
    });
}

#[test]
fn a_steady_pose_writes_no_shape() {
    for lies in [false, true] {
        let (mut lab, rig) = Lab::rigged(Setting::default());
        if lies {
            lab.lay_down(&rig);
        }
        lab.walk(Vec3::z(), 2.0);
        // A write would undo a change too small to be worth one.
        let (begin, end, radius) = lab.capsule_shape();
        let marked = ColliderShape::capsule(begin, end, radius - 0.0001);
        lab.collider(lab.capsule).set_shape(marked.clone());
        lab.run(2.0);
        assert_eq!(lab.collider(lab.capsule).shape(), &marked);
    }
}

#[test]
fn the_mass_stays_the_same_whatever_the_size() {
    for (mass, density) in [(1.0, None), (70.0, None), (0.0, Some(150.0))] {
        let mut lab = Lab::default();
        lab.graph()
            .physics
            .gravity
            .set_value_and_mark_modified(Vec3::zeros());
        let (body, capsule) = (lab.spawn(Vec3::zeros()), lab.capsule);
        lab.graph()[body].remove_all_scripts();
        lab.rigid_body(body).set_mass(mass);
        lab.collider(capsule).set_density(density);
        let rig = Rig::under(&mut lab, body, Vec3::zeros());
        let weigh = |lab: &mut Lab| {
            lab.run(1.0);
            lab.rigid_body(body).wake_up();
            lab.rigid_body(body).apply_impulse(Vec3::x());
            lab.tick();
            1.0 / lab.rigid_body(body).set_lin_vel(Vec3::zeros()).x
        };
        let authored = weigh(&mut lab);
        lab.graph()[body].add_script(DynamicCapsule::default());
        let standing = weigh(&mut lab);
        expect_near(
            "the mass",
            standing,
            density.map_or(mass, |_| authored),
            0.001 * standing,
        );
        lab.pose(rig.head, Vec3::zeros());
        *lab.fitter().radius_padding = 0.3;
        expect_near("the mass", weigh(&mut lab), standing, 0.001 * standing);
    }
}

#[test]
fn it_works_beside_a_game_s_own_movement() {
    let (mut lab, rig) = alone(RigidBodyType::Dynamic);
    add_roof(&mut lab);
    let body = lab.body;
    let drive = |lab: &mut Lab, seconds| {
        lab.run_with(seconds, |lab, _| {
            let fall = lab.rigid_body(body).lin_vel().y;
            lab.rigid_body(body).set_lin_vel(v(0.0, fall, 2.0));
        })
    };
    lab.pose(rig.root, v(0.0, 0.0, 0.0));
    lab.pose(rig.head, v(0.0, 0.3, 0.0));
    drive(&mut lab, 1.7);
    lab.pose(rig.head, v(0.0, 0.8, 0.0));
    expect("the sinking", drive(&mut lab, 0.3).lowest(), -0.003..);
    assert!(lab.fitter().is_growth_blocked());
    expect("the way out", drive(&mut lab, 1.5).end().z, 6.0..);
    expect_near("the top", lab.capsule_span().1, 1.8, 0.002);
}

#[test]
fn a_kinematic_body_regrows_without_entering_the_floor() {
    /// What game code does with the body in each tick after the landing.
    type Hold = fn(&mut Lab, Vec3);
    let holds: [(Hold, f32); 3] = [
        (|_, _| {}, 0.01),
        (|lab, at| lab.pose(lab.body, at), -0.49),
        (
            |lab, at| lab.rigid_body(lab.body).set_next_kinematic_translation(at),
            -0.49,
        ),
    ];
    for (hold, end) in holds {
        let (mut lab, rig) = alone(RigidBodyType::KinematicPositionBased);
        lab.pose(lab.body, Vec3::y());
        lab.tuck(&rig, 0.5);
        lab.run(0.1);
        expect_near("the bottom in the air", lab.capsule_span().0, 0.5, 0.002);
        let landed = v(0.0, -0.49, 0.0);
        lab.pose(lab.body, landed);
        lab.tuck(&rig, 0.0);
        let regrowth = lab.run_with(0.5, |lab, _| hold(lab, landed));
        regrowth
            .samples
            .iter()
            .for_each(|sample| expect("the gap", sample.gaps.any, 0.0..));
        expect_near("the end", regrowth.end().y, end, 0.045);
    }
}
