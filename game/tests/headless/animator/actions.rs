//! Actions: how they end, blend, stack and signal, judged by the bones and the body's path.

use crate::lab::*;
use fyrox::scene::{
    animation::absm::AnimationBlendingStateMachine as StateMachine,
    ragdoll::{Limb, Ragdoll, RagdollBuilder},
};

fn bone(lab: &Lab, name: &str) -> Vec3 {
    lab.shown_at(lab.bone(name)) - lab.shown_at(lab.body)
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_roll_goes_straight_and_an_attack_stays_whatever_the_stick_says() {
    for (clip, reach) in [("Roll_RM", 2.0..6.0), ("Sword_Attack", -0.05..0.05)] {
        let mut lab = REALISTIC.with_own_machine(Setting::default());
        lab.animator().play(Action::new(clip));
        lab.steer(Vec3::x());
        lab.run(0.3);
        lab.movement().jump();
        lab.movement().set_move_velocity(Vec3::x() * 3.0);
        while lab.animator().action().is_some() {
            assert_eq!(lab.tick().state, GroundState::Walkable);
        }
        expect("the way ahead", lab.position().z, reach);
        expect("the way aside", lab.position().x.abs(), ..0.05);
        expect(
            "the turn",
            degrees(lab.movement().front().unwrap(), Vec3::z()),
            ..1.0,
        );
        expect("the way afterwards", lab.run(0.5).moved().x, 1.0..);
    }
}

#[test]
fn input_moves_and_turns_an_action_that_lets_it() {
    for (moves, turns) in [(true, false), (false, true), (true, true)] {
        let mut lab = Lab::with_player();
        let mut action = Action::new("crouch_idle");
        if moves {
            action = action.moved_by_input();
        }
        if turns {
            action = action.turned_by_input();
        }
        lab.animator().play(action);
        let moved = lab.walk(Vec3::x(), 1.0).moved().x;
        let turned = degrees(lab.movement().front().unwrap(), Vec3::z());
        assert_eq!(
            (moved > 3.0, turned > 89.0),
            (moves, turns),
            "{moved} m, {turned}°"
        );
        assert_eq!(
            (moved < 0.05, turned < 1.0),
            (!moves, !turns),
            "{moved} m, {turned}°"
        );
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_dead_stay_down_until_they_are_told_and_an_aim_pose_loops() {
    let mut lab = REALISTIC.with_own_machine(Setting::default());
    lab.animator().play(Action::new("Death01").holding());
    lab.walk(Vec3::x(), 3.0);
    let lying = lab.position();
    lab.run_with(4.0, |lab, _| {
        expect("the head", bone(lab, "DEF-head").y, ..0.45)
    });
    expect(
        "the way that it creeps",
        (lab.position() - lying).norm(),
        ..0.01,
    );
    assert_eq!(lab.animator().action_progress("Death01"), Some(1.0));
    lab.animator().stop_action();
    lab.stop(1.0);
    expect("the head afterwards", bone(&lab, "DEF-head").y, 1.4..);

    lab.animator().play(
        Action::new("Pistol_Idle_Loop")
            .on(BodyPart::Upper)
            .looping(),
    );
    lab.run(0.3);
    lab.run_with(6.0, |lab, _| {
        expect("the hand", bone(lab, "DEF-hand.R").y, 1.2..)
    });
}

#[test]
fn an_action_blends_in_and_out_in_the_times_that_it_is_given() {
    let mut lab = Lab::with_player();
    let standing = bone(&lab, "hips").y;
    let sunk = |lab: &Lab| (standing - bone(lab, "hips").y) / (standing - 0.54);
    lab.animator()
        .play(Action::new("crouch_idle").blending(1.0, 0.5));
    for (seconds, share) in [(0.5, 0.5), (0.52, 1.0)] {
        lab.run(seconds);
        expect_near("the way down", sunk(&lab), share, 0.06);
    }
    lab.animator().stop_action();
    for (seconds, share) in [(0.27, 0.5), (0.25, 0.0)] {
        lab.run(seconds);
        expect_near("the way back", sunk(&lab), share, 0.06);
    }
}

#[test]
fn an_action_from_a_run_has_its_own_pose_once_it_has_blended_in() {
    let [standing, running] = [0.0, 1.0].map(|speed| {
        let mut lab = Lab::with_player();
        lab.remove_script::<FootPlacement>();
        lab.walk(Vec3::z() * speed, 1.0);
        lab.animator().play(Action::new("hard_land"));
        lab.run(0.25);
        ["hand_l", "hand_r", "foot_l", "foot_r", "head"].map(|name| bone(&lab, name))
    });
    expect("the difference", furthest(&standing, &running), ..0.005);
}

#[test]
fn a_bone_that_an_action_and_the_idle_hold_alike_keeps_nothing_of_the_run_before() {
    for extra_ticks in (0..40).step_by(5) {
        let mut lab = Lab::with_player();
        lab.remove_script::<FootPlacement>();
        lab.walk(Vec3::z(), 1.0 + extra_ticks as f32 / 60.0);
        lab.animator().play(Action::new("hard_land").holding());
        lab.stop(1.5);
        lab.animator().stop_action();
        lab.run_with(0.3, |lab, _| {
            for toes in ["toes_l", "toes_r"] {
                let bend = lab
                    .node(lab.bone(toes))
                    .local_transform()
                    .rotation()
                    .angle();
                expect("the toes' bend", bend, ..0.002);
            }
        });
    }
}

#[test]
fn the_standing_pose_does_not_show_between_two_actions() {
    let mut lab = Lab::with_player();
    lab.animator().play(Action::new("crouch_idle"));
    lab.run(0.5);
    lab.animator()
        .play(Action::new("crouch_walk").blending(0.3, 0.3));
    lab.run_with(0.4, |lab, _| {
        expect("the hips", bone(lab, "hips").y, ..0.63)
    });
}

#[test]
fn a_hit_stop_freezes_the_pose_and_the_travel_and_loses_none_of_either() {
    let stops: [fn(&mut Lab, f32); 2] = [
        |lab, rate| lab.animator().set_action_rate("roll", rate),
        |lab, rate| _ = clip(lab, "roll").set_speed(rate),
    ];
    for set_rate in stops {
        let mut lab = Lab::with_player();
        *lab.feet().enabled = false;
        add_roll(&mut lab, "roll");
        lab.animator().play(Action::new("roll"));
        lab.run(0.3);
        set_rate(&mut lab, 0.0);
        lab.run(0.05);
        let (frozen, progress) = (lab.skin(|_| true), lab.animator().action_progress("roll"));
        expect_near("the progress", progress.unwrap(), 0.3 / 0.7, 0.03);
        lab.run_with(0.5, |lab, _| {
            expect(
                "the skin's move",
                furthest(&lab.skin(|_| true), &frozen),
                ..0.002,
            )
        });
        assert_eq!(lab.animator().action_progress("roll"), progress);
        set_rate(&mut lab, 2.0);
        lab.run(0.22);
        assert_eq!(lab.animator().action(), None);
        expect_near("the whole way", lab.position().z, 3.08, 0.15);
    }
}

#[test]
fn a_signal_fires_once_under_its_clip_s_name_and_never_after_a_cancel() {
    for hertz in [30.0, 144.0] {
        let mut lab = Lab::with_player();
        lab.setting.hertz = hertz;
        for (name, share) in [("start", 0.0), ("end", 1.0), ("hit", 0.4)] {
            add_signal(&mut lab, "hard_land", name, share);
        }
        lab.animator().play(Action::new("hard_land"));
        assert_eq!(
            signals(&mut lab, 1.0),
            ["hard_land start", "hard_land hit", "hard_land end"]
        );
        assert_eq!(clip(&mut lab, "hard_land").take_events().len(), 3);

        let cancels: [fn(&mut CharacterAnimator); 3] = [
            CharacterAnimator::stop_action,
            |animator| animator.cancel("hard_land"),
            |animator| animator.play(Action::new("land").blending(0.3, 0.1)),
        ];
        for cancel in cancels {
            lab.animator().play(Action::new("hard_land"));
            assert_eq!(signals(&mut lab, 0.25), ["hard_land start"]);
            cancel(lab.animator());
            assert_eq!(signals(&mut lab, 1.0), [""; 0]);
            let clips = animation_player(&mut lab).animations_mut().iter_mut();
            assert_eq!(clips.flat_map(|clip| clip.take_events()).count(), 1);
        }
        lab.animator().play(Action::new("hard_land").looping());
        let heard = signals(&mut lab, 2.0);
        assert_eq!(heard.iter().filter(|name| name.ends_with("hit")).count(), 3);
    }
}

#[test]
fn the_signals_of_a_strafe_a_hard_landing_and_a_move_fire() {
    let mut lab = Lab::with_player();
    for clip in ["run_left", "run_right", "hard_land", "crouch_walk"] {
        add_signal(&mut lab, clip, "step", 0.3);
    }
    lab.movement().set_facing_direction(Some(Vec3::z()));
    lab.walk(Vec3::x(), 0.5);
    let heard = signals(&mut lab, 2.0);
    assert!(
        (2..=4).contains(&heard.len()) && heard.iter().all(|it| it == "run_left step"),
        "{heard:?}"
    );
    lab.stop(1.0);
    lab.movement().teleport(Vec3::y() * 5.0);
    assert_eq!(signals(&mut lab, 2.5), ["hard_land step"]);
    *lab.animator().move_clips.tread = "crouch_walk".into();
    lab.water(Vec3::repeat(-3.0), Vec3::repeat(3.0));
    assert!(signals(&mut lab, 2.0).contains(&"crouch_walk step".into()));
}

#[test]
fn an_upper_or_an_additive_action_plays_over_a_whole_one_and_leaves_it_its_travel() {
    let over = [
        Action::new("fall").on(BodyPart::Upper),
        Action::new("tucked_air").on(BodyPart::Upper).additive(),
    ];
    for action in over {
        let [mut plain, mut lab] = [(); 2].map(|()| {
            let mut lab = Lab::with_player();
            add_roll(&mut lab, "roll");
            add_signal(&mut lab, "roll", "hit", 0.8);
            lab.animator().play(Action::new("roll"));
            lab.run(0.1);
            lab
        });
        lab.animator().play(action);
        [&mut plain, &mut lab]
            .into_iter()
            .for_each(|lab| _ = lab.run(0.22));
        let gap = |name| (bone(&lab, name) - bone(&plain, name)).norm();
        expect("the hand's difference", gap("hand_l"), 0.08..);
        expect("the foot's", gap("foot_l"), ..0.005);
        assert_eq!(signals(&mut lab, 1.0), ["roll hit"]);
        plain.run(1.0);
        expect(
            "the bodies'",
            (lab.position() - plain.position()).norm(),
            ..0.001,
        );
    }
}

#[test]
fn an_upper_action_points_the_same_way_whichever_way_the_legs_go() {
    let mut lab = Lab::with_player();
    *lab.feet().lean = 0.0;
    lab.movement().set_facing_direction(Some(Vec3::z()));
    lab.animator()
        .play(Action::new("hard_land").on(BodyPart::Upper).at_rate(0.0));
    lab.run(0.5);
    let arm = |lab: &Lab| bone(lab, "hand_r") - bone(lab, "forearm_r");
    let standing = arm(&lab);
    for angle in [0.0, 90.0, -90.0, 135.0, 180.0] {
        lab.walk(heading(angle), 0.8);
        lab.run_with(0.7, |lab, _| {
            expect(
                &format!("the arm's miss at {angle}°"),
                degrees(arm(lab), standing),
                ..3.0,
            )
        });
    }
}

#[test]
fn an_action_in_a_swim_or_a_mantle_keeps_the_model_where_the_move_has_it() {
    for mode in ["swim", "mantle"] {
        let [mut plain, mut lab] = [(); 2].map(|()| {
            let mut lab = Lab::with_player();
            if mode == "swim" {
                lab.water(v(-9.0, -1.0, -9.0), v(9.0, 3.0, 9.0));
                lab.run(2.0);
            } else {
                lab.block(v(-9.0, 0.0, WALL), v(9.0, 2.0, 9.0));
                lab.jump_at(Vec3::z(), 1.0);
            }
            lab.run_until(3.0, |now| now.mode == mode);
            lab
        });
        lab.animator().play(Action::new("crouch_idle"));
        for _ in 0..25 {
            [&mut plain, &mut lab]
                .into_iter()
                .for_each(|lab| _ = lab.tick());
            expect(
                &format!("the hips' gap in a {mode}"),
                (bone(&lab, "hips") - bone(&plain, "hips")).norm(),
                ..0.15,
            );
        }
    }
}

#[test]
fn a_get_up_clip_blends_from_where_a_ragdoll_lies() {
    for delay in [0, 3] {
        let mut lab = Lab::with_player();
        let (body, hips) = (lab.body, lab.bone("hips"));
        let limb = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.12, 0.12, 0.12),
            v(0.0, 0.97, 0.0),
            10.0,
        );
        let colliders = [lab.capsule, lab.collider_of(limb)];
        lab.collider(colliders[0])
            .set_collision_groups(groups(1, !2));
        lab.collider(colliders[1])
            .set_collision_groups(groups(2, !0));
        let ragdoll = RagdollBuilder::new(BaseBuilder::new().with_child(limb))
            .with_character_rigid_body(body.transmute())
            .with_root_limb(Limb {
                bone: hips,
                physical_bone: limb.transmute(),
                children: Vec::new(),
            })
            .with_active(false);
        let ragdoll: Handle<Node> = ragdoll.build(lab.graph()).to_base();
        let machine = lab.find::<StateMachine>();
        let switch = |lab: &mut Lab, is_limp: bool| {
            *lab.graph()[ragdoll]
                .cast_mut::<Ragdoll>()
                .unwrap()
                .is_active = is_limp;
            lab.graph()[machine].set_enabled(!is_limp);
        };
        lab.run_unchecked(5);
        switch(&mut lab, true);
        lab.run_unchecked(60);
        let lying = UnitQuaternion::from_scaled_axis(Vec3::x() * std::f32::consts::FRAC_PI_2);
        lab.graph()[limb].local_transform_mut().set_rotation(lying);
        lab.run_unchecked(60);
        let head = |lab: &Lab| lab.shown_at(lab.bone("head"));
        let mut path = vec![head(&lab)];
        expect("the head as it lies", path[0].y, ..0.3);
        switch(&mut lab, false);
        for tick in 0..120 {
            if tick == delay {
                lab.animator().play(Action::new("crouch_idle").at_rate(4.0));
            }
            lab.run_unchecked(1);
            path.push(head(&lab));
        }
        expect(
            "the head's leap",
            furthest(&path[1..], &path[..120]),
            ..0.15,
        );

        expect("its end", path[120].y, 1.5..);
    }
}

#[test]
fn numbers_that_are_not_finite_do_no_harm() {
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        let mut lab = Lab::with_player();
        add_roll(&mut lab, "roll");
        let action = Action::new("roll")
            .blending(bad, bad)
            .at_rate(bad)
            .arriving_at(Vec3::repeat(bad));
        lab.animator().play(action);
        lab.run(0.2);
        lab.animator().set_arrival(Vec3::repeat(bad));
        lab.animator().set_action_rate("roll", 1.0);
        lab.run(1.5);
        assert!(lab.joints().iter().all(|joint| joint.norm().is_finite()));
        assert_eq!(lab.animator().action(), None);
    }
}
