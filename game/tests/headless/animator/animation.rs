//! What `CharacterAnimator` plays over the state machine, judged by where the bones are.

use crate::lab::*;
use fyrox::{
    generic_animation::{AnimationSignal, RootMotionSettings},
    scene::animation::absm::AnimationBlendingStateMachine as StateMachine,
};

fn bone(lab: &Lab, name: &str) -> Vec3 {
    lab.shown_at(lab.bone(name)) - lab.shown_at(lab.body)
}

fn path(lab: &mut Lab, name: &str, seconds: f32) -> Vec<Vec3> {
    let mut places = Vec::new();
    lab.run_with(seconds, |lab, _| places.push(bone(lab, name)));
    places
}

fn ends(lab: &mut Lab, seconds: f32) -> Vec<(String, bool)> {
    let mut ends = Vec::new();
    lab.run_with(seconds, |lab, _| {
        let ended = lab.animator().ended_actions().iter();
        ends.extend(ended.map(|end| (end.clip.clone(), end.is_complete)));
    });
    ends
}

#[test]
fn feet_stay_planted_and_apart_in_every_direction_while_the_chest_looks_ahead() {
    for (share, crouches) in [(0.35, false), (1.0, false), (1.0, true)] {
        let mut lab = Lab::with_player();
        *lab.feet().enabled = false;
        lab.movement().set_facing_direction(Some(Vec3::z()));
        lab.movement().set_crouching(crouches);
        for angle in [45.0, -135.0, 90.0, -90.0, 180.0, 20.0, 135.0, -70.0, 160.0] {
            let what = |what: &str| {
                format!("{what} at {angle}°, {share} of the speed, crouching {crouches}")
            };
            lab.walk(heading(angle) * share, 0.7);
            let (mut toes, mut nearest, mut turned) = (Vec::new(), f32::MAX, 0.0f32);
            let speed = lab.run_with(1.5, |lab, _| {
                toes.push(lab.shown_at(lab.bone("toes_l")));
                nearest = nearest.min((bone(lab, "foot_l") - bone(lab, "foot_r")).norm());
                turned = turned.max(degrees(bone(lab, "arm_l") - bone(lab, "arm_r"), Vec3::x()));
            });
            let floor = extent(&toes, Vec3::y()).0;
            expect(&what("the toes' lowest"), floor, -0.03..0.02);
            let planted = toes
                .windows(2)
                .filter(|pair| pair.iter().all(|place| place.y < floor + 0.015));
            let mut slips: Vec<_> = planted
                .map(|pair| (pair[1] - pair[0]).xz().norm() * 60.0)
                .collect();
            slips.sort_by(f32::total_cmp);
            expect(
                &what("the slip"),
                slips[slips.len() / 2] / speed.speed(),
                ..0.2,
            );
            expect(&what("the ankles' gap"), nearest, 0.09..);
            expect(&what("the chest's turn"), turned, ..35.0);
        }
    }
}

#[test]
fn a_character_that_its_own_code_turns_strafes_too() {
    let mut lab = Lab::with_player();
    *lab.movement().facing.enabled = false;
    lab.walk(Vec3::x(), 1.0);
    let foot = path(&mut lab, "foot_l", 1.0);
    let [sideways, ahead] = [Vec3::x(), Vec3::z()]
        .map(|axis| extent(&foot, axis))
        .map(|(low, high)| high - low);
    assert!(sideways > 0.5 && ahead < 0.2, "{sideways} and {ahead}");
}

#[test]
fn an_action_with_travel_moves_the_body_and_reports_its_end_once() {
    let mut lab = Lab::with_player();
    add_roll(&mut lab, "roll");
    lab.walk(Vec3::x(), 0.5);
    lab.stop(0.5);
    let start = lab.position();
    lab.animator().play_action("roll", BodyPart::Whole);
    lab.run(0.05);
    assert_eq!(lab.jump(0.05).jumps(), 0);
    let hips = path(&mut lab, "hips", 0.4);
    expect("the hips' lowest", extent(&hips, Vec3::y()).0, ..0.6);
    assert!(
        hips.iter().all(|hips| hips.xz().norm() < 0.2),
        "the model has left its body"
    );
    assert_eq!(lab.animator().action(), Some("roll"));
    let mut ended = Vec::new();
    lab.run_with(0.25, |lab, _| {
        let gone = lab.position() - start;
        ended.extend(
            lab.animator()
                .ended_actions()
                .iter()
                .map(|end| (end.clone(), gone)),
        );
    });
    let [(end, gone)] = &ended[..] else {
        panic!("{ended:?}");
    };
    assert!(end.is_complete && end.clip == "roll");
    // The landing that it is made from starts with the hips 8 cm back.
    expect("the roll's miss", (gone - Vec3::x() * 3.08).norm(), ..0.02);
    assert_eq!(ends(&mut lab, 1.0), []);
    expect_near("the hips", bone(&lab, "hips").y, 0.97, 0.02);
    assert_eq!(lab.animator().action(), None);
    expect_near(
        "the speed after it",
        lab.walk(Vec3::z(), 1.0).moved().z,
        3.8,
        0.1,
    );
    assert_eq!(lab.jump(0.5).jumps(), 1);
}

#[test]
fn an_action_on_the_upper_half_leaves_the_legs_running() {
    let [mut plain, mut acting] = [(); 2].map(|()| Lab::with_player());
    add_roll(&mut acting, "roll");
    for lab in [&mut plain, &mut acting] {
        *lab.feet().enabled = false;
        lab.walk(Vec3::z(), 1.0);
    }
    clip(&mut acting, "roll").add_signal(AnimationSignal {
        name: "hit".into(),
        time: 0.2,
        enabled: true,
        ..Default::default()
    });
    acting.animator().play_action("roll", BodyPart::Upper);
    let [legs, same] = [&mut plain, &mut acting].map(|lab| path(lab, "foot_l", 0.25));
    expect("the legs' difference", furthest(&legs, &same), ..0.005);
    expect(
        "the hand's",
        (bone(&plain, "hand_l") - bone(&acting, "hand_l")).norm(),
        0.2..,
    );
    expect(
        "the bodies'",
        (plain.position() - acting.position()).norm(),
        ..0.005,
    );
    assert_eq!(clip(&mut acting, "roll").pop_event().unwrap().name, "hit");
    assert_eq!(ends(&mut acting, 1.0), [("roll".into(), true)]);
}

#[test]
fn every_action_ends_once_however_it_is_cut_short() {
    let mut lab = Lab::with_player();
    let body = lab.body;
    lab.graph()[body].set_name("Understudy");
    add_roll(&mut lab, "roll");
    let cut = |names: &[&str]| Vec::from_iter(names.iter().map(|name| (name.to_string(), false)));
    lab.animator().play_action("land", BodyPart::Whole);
    lab.animator().play_action("roll", BodyPart::Whole);
    assert_eq!(ends(&mut lab, 0.2), cut(&["land"]));
    for _ in 0..2 {
        lab.animator().play_action("somersault", BodyPart::Whole);
        assert_eq!(ends(&mut lab, 0.5).last(), cut(&["somersault"]).last());
    }
    assert!(matches!(&warnings_about("Understudy")[..], [only] if only.contains("\"somersault\"")));
    lab.animator().play_action("roll", BodyPart::Whole);
    lab.run(0.2);
    lab.animator().stop_action();
    let head = path(&mut lab, "head", 0.5);
    // A cut to the idle would be 0.9 m.
    expect(
        "the head's leap",
        furthest(&head[1..], &head[..head.len() - 1]),
        ..0.2,
    );
    expect("the speed", lab.run(0.2).speed(), ..0.001);

    lab.animator().play_action("roll", BodyPart::Whole);
    lab.run(0.2);
    lab.save("mid-action.rgs");
    let machine = lab.find::<StateMachine>();
    lab.graph().remove_node(machine);
    assert_eq!(ends(&mut lab, 0.5), cut(&["roll"]));
    expect("the speed with no machine", lab.run(0.2).speed(), ..0.001);

    let mut lab = Lab::from_save("mid-action.rgs");
    lab.watch_first_character();
    lab.run(1.5);
    expect_near("the hips in a saved game", bone(&lab, "hips").y, 0.97, 0.02);
}

#[test]
fn a_hard_landing_shows_on_the_run_and_a_plain_jump_has_none() {
    let lowest_hips = |height: f32| {
        let mut lab = Lab::with_player();
        lab.steer(Vec3::z());
        lab.movement().teleport(v(0.0, height, 0.0));
        let hips = path(&mut lab, "hips", 2.5);
        expect_near("the speed after it", lab.run(0.2).speed(), SPEED, 0.01);
        extent(&hips, Vec3::y()).0
    };
    expect("after 1.2 m", lowest_hips(1.2), 0.74..);
    expect("after 4 m", lowest_hips(4.0), ..0.72);
}

#[test]
fn a_slide_down_a_steep_face_has_its_own_pose() {
    let mut lab = Lab::default();
    lab.ground(&ramp(55.0, 10.0));
    lab.add_npc(v(0.0, 0.0, -5.0));
    lab.movement().teleport(v(0.0, 13.3, 11.0));
    lab.run(0.7);
    assert_eq!(lab.movement().ground_state(), GroundState::Steep);
    let stance = |lab: &Lab| (bone(lab, "foot_l") - bone(lab, "foot_r")).norm();
    let spread = |lab: &Lab| (bone(lab, "hand_l") - bone(lab, "hand_r")).norm();
    lab.run_with(0.4, |lab, _| {
        assert!(
            stance(lab) > 0.45 && spread(lab) > 1.1,
            "{}, {}",
            stance(lab),
            spread(lab)
        );
        let (sin, cos) = 55f32.to_radians().sin_cos();
        let face = -2.0 * sin;
        for sole in OWN.soles(lab) {
            expect(
                "a foot over the face",
                extent(&sole, v(0.0, cos, -sin)).0 - face,
                -0.03..0.15,
            );
        }
    });
    lab.run(4.0);
    expect("the hands at the bottom", spread(&lab), ..0.7);
}

#[test]
fn a_half_turn_keeps_its_gait_even_with_a_gap_between_the_keys() {
    for (share, gap, gait) in [(1.0, 0.0, "run"), (1.0, 0.1, "run"), (0.35, 0.0, "walk")] {
        let mut lab = Lab::with_player();
        lab.walk(Vec3::z() * share, 1.0);
        lab.run_with(1.0, |lab, time| {
            lab.steer(-Vec3::z() * share * f32::from(time >= gap));
            let machine: &StateMachine = lab.node(lab.find::<StateMachine>()).cast().unwrap();
            let layer = &machine.machine().layers()[0];
            let state = layer.states().try_borrow(layer.active_state()).ok();
            assert_eq!(
                state.map(|state| state.name.as_str()),
                Some(gait),
                "after {time} s"
            );
        });
    }
}

#[test]
fn a_clip_that_travels_with_no_root_motion_is_named() {
    let named = |lab: &mut Lab| {
        let body = lab.body;
        let faults = checks::check(lab.graph(), body).into_iter();
        Vec::from_iter(
            faults
                .filter(|fault| fault.kind == checks::FaultKind::TravellingClip)
                .map(|fault| fault.to_string()),
        )
    };
    // With a state machine, and with a bare animation player.
    let mut by_hand = Lab::default();
    by_hand.floor();
    OWN.enter(&mut by_hand, Vec3::zeros(), "run");
    for mut lab in [Lab::with_player(), by_hand] {
        assert_eq!(named(&mut lab), [""; 0]);
        *clip(&mut lab, "run") = travelling(&mut lab, "run", 2.7);
        assert!(matches!(&named(&mut lab)[..], [only] if only.contains("[\"run\"]")));
        let node = lab.bone("hips");
        clip(&mut lab, "run").set_root_motion_settings(Some(RootMotionSettings {
            node,
            ..Default::default()
        }));
        assert_eq!(named(&mut lab), [""; 0]);
    }
}
