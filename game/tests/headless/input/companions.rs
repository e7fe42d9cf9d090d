//! Keyboard, camera and animator, on the shipped player prefab.

use crate::lab::*;
use fyrox::{
    generic_animation::machine::Parameter,
    gui::{key::KeyBinding, message::KeyCode},
    scene::{
        animation::absm::{AnimationBlendingStateMachine as StateMachine, Transition},
        camera::Camera,
    },
};

fn key(lab: &mut Lab, key: KeyCode, down: bool) {
    lab.script::<PlayerInput>(lab.body).set_key(key, down);
}

fn machine(lab: &Lab) -> &fyrox::scene::animation::absm::Machine {
    lab.node(lab.find::<StateMachine>())
        .cast::<StateMachine>()
        .unwrap()
        .machine()
}

fn parameter(lab: &Lab, name: &str) -> f32 {
    match machine(lab).parameters().get(name) {
        Some(Parameter::Rule(rule)) => f32::from(*rule),
        Some(Parameter::Weight(weight)) => *weight,
        other => panic!("{name} is {other:?}"),
    }
}

/// The state that the machine is in or on its way to.
fn state(lab: &Lab) -> String {
    let layer = &machine(lab).layers()[0];
    let blend = layer.transitions().try_borrow(layer.active_transition());
    layer
        .state(blend.map_or(layer.active_state(), |blend| blend.dest()))
        .name
        .clone()
}

#[test]
fn keys_move_relative_to_the_camera_and_no_faster_on_diagonals() {
    let mut lab = Lab::with_player();
    lab.script::<FollowCamera>(lab.find::<Camera>())
        .orbit(90.0, 60.0);
    // Turned right from +Z, the camera looks along -X, and its right is -Z.
    for (keys, way, speed) in [
        (&[KeyCode::KeyW][..], -90.0, SPEED),
        (&[KeyCode::KeyS, KeyCode::KeyD], 135.0, SPEED),
        (&[KeyCode::KeyA, KeyCode::ShiftLeft], 0.0, 6.5),
        (&[KeyCode::KeyS, KeyCode::KeyC], 90.0, 1.4),
        (&[KeyCode::KeyS, KeyCode::KeyW], 0.0, 0.0),
    ] {
        keys.iter().for_each(|code| key(&mut lab, *code, true));
        lab.run(0.5);
        expect(
            "the miss",
            (lab.run(1.0).moved() - heading(way) * speed).norm(),
            ..0.02,
        );
        keys.iter().for_each(|code| key(&mut lab, *code, false));
    }
}

#[test]
fn keys_can_be_rebound_and_a_tap_is_a_short_jump() {
    let mut lab = Lab::with_player();
    *lab.script::<PlayerInput>(lab.body).jump = KeyBinding::Some(KeyCode::KeyJ);
    key(&mut lab, KeyCode::Space, true);
    assert_eq!(lab.run(0.3).jumps(), 0);
    key(&mut lab, KeyCode::KeyJ, true);
    expect_near("a held jump", lab.run(2.0).apex(), 1.2, 0.024);
    for down in [false, true, false] {
        key(&mut lab, KeyCode::KeyJ, down);
    }
    expect_near("a tap", lab.run(2.0).apex(), 0.3, 0.02);
}

#[test]
fn the_camera_stays_on_this_side_of_a_wall_and_returns() {
    let mut lab = Lab::with_player();
    let camera = lab.find::<Camera>();
    expect_near("the distance", lab.shown_at(camera).z, -3.88, 0.05);
    lab.block(v(-9.0, 0.0, -1.6), v(9.0, 9.0, -1.5));
    lab.run(0.05);
    for _ in 0..180 {
        lab.script::<FollowCamera>(camera).orbit(4.0, -0.5);
        lab.tick();
        let place = lab.shown_at(camera);
        assert!(
            place.z > -1.4 && place.y > 0.1,
            "the camera is at {place:?}"
        );
    }
    lab.script::<FollowCamera>(camera).orbit(0.0, 70.0);
    lab.walk(Vec3::z(), 3.0);
    expect_near(
        "the distance",
        (lab.shown_at(camera) - lab.shown_at(lab.body)).z,
        -4.0,
        0.05,
    );
}

#[test]
fn the_animator_reports_a_jump_on_its_very_tick_in_any_script_order() {
    for animator_first in [false, true] {
        let mut lab = Lab::with_player();
        if animator_first {
            let (body, movement) = (lab.body, lab.movement().clone());
            lab.graph()[body].remove_script(0);
            lab.graph()[body].add_script(movement);
            lab.run(1.0);
        }
        lab.movement().jump();
        lab.tick();
        assert_eq!(
            (parameter(&lab, "jump_start"), parameter(&lab, "grounded")),
            (1.0, 0.0)
        );
        expect_near(
            "the vertical speed",
            parameter(&lab, "vertical_speed"),
            4.7,
            0.1,
        );
        let (mut states, mut landed) = (Vec::new(), 0.0);
        let flight = lab.run_with(2.0, |lab, _| {
            states.push(state(lab));
            landed += parameter(lab, "landed");
        });
        states.dedup();
        assert_eq!(states, ["fall", "idle"]);
        assert_eq!((flight.landings().len(), landed), (1, 1.0));
    }
}

#[test]
fn a_jump_during_a_blend_still_reaches_the_machine() {
    let mut lab = Lab::with_player();
    let node = lab.find::<StateMachine>();
    let node: &mut StateMachine = lab.graph()[node].cast_mut().unwrap();
    let layer = &mut node.machine_mut().layers_mut()[0];
    let [idle, run, sprint] =
        ["idle", "run", "sprint"].map(|name| layer.find_state_by_name_ref(name).unwrap().0);
    layer.transitions_mut().clear();
    layer.add_transition(Transition::new("", idle, run, 0.15, "moving"));
    layer.add_transition(Transition::new("", run, sprint, 0.15, "jump_start"));
    lab.walk(Vec3::z(), 0.04);
    lab.jump(0.18);
    assert_eq!(state(&lab), "sprint");
}

#[test]
fn planted_feet_do_not_skate_at_any_speed() {
    for (speed, sprint, crouch, clip) in [
        (0.8, false, false, "walk"),
        (2.0, false, false, "walk"),
        (3.0, false, false, "run"),
        (5.0, false, false, "run"),
        (4.0, true, false, "sprint"),
        (1.0, false, true, "crouch_walk"),
    ] {
        let mut lab = Lab::with_player();
        *lab.movement().move_speed = speed;
        lab.movement().set_sprinting(sprint);
        lab.movement().set_crouching(crouch);
        lab.walk(Vec3::z(), 1.0);
        assert_eq!(state(&lab), clip);
        let speed = if sprint { 6.5 } else { speed };
        expect_near("the speed parameter", parameter(&lab, "speed"), speed, 0.01);
        assert_eq!(
            (parameter(&lab, "moving"), parameter(&lab, "crouching")),
            (1.0, f32::from(crouch))
        );

        let body = lab.body;
        let (toes, _) = lab.graph().find_by_name(body, "toes_l").unwrap();
        let mut places = Vec::new();
        lab.run_with(3.0, |lab, _| places.push(lab.shown_at(toes)));
        let planted = places
            .windows(2)
            .filter(|pair| pair.iter().all(|place| place.y < 0.012));
        let mut slips: Vec<_> = planted
            .map(|pair| (pair[1].z - pair[0].z) * 60.0 / speed)
            .collect();
        assert!(
            slips.len() > 15,
            "{clip}: the foot is down for only {} ticks",
            slips.len()
        );
        // The median, since the first and last ticks near the floor belong to the swing.
        slips.sort_by(f32::total_cmp);
        let slip = slips[slips.len() / 2];
        expect_near(
            &format!("{clip}: the planted foot's share of the speed"),
            slip,
            0.0,
            0.1,
        );
    }
}

#[test]
fn a_named_state_vetoes_a_jump() {
    let mut lab = Lab::with_player();
    lab.script::<CharacterAnimator>(lab.body)
        .no_jump_states
        .push("crouch_idle".into());
    lab.movement().set_crouching(true);
    lab.run(0.5);
    assert_eq!(lab.jump(0.5).jumps(), 0);
    lab.movement().set_crouching(false);
    lab.run(0.5);
    assert_eq!(lab.jump(0.5).jumps(), 1);
}

#[test]
fn a_misspelt_parameter_is_named_once_and_an_empty_one_is_unused() {
    let mut lab = Lab::with_player();
    let body = lab.body;
    lab.graph()[body].set_name("Bad speller");
    let names = &mut lab.script::<CharacterAnimator>(body).parameters;
    (*names.speed, *names.moving) = ("sped".into(), String::new());
    lab.walk(Vec3::z(), 1.0);
    assert_eq!(parameter(&lab, "moving"), 0.0);
    assert!(machine(&lab).parameters().get("sped").is_none());
    assert!(matches!(&warnings_about("Bad speller")[..], [only] if only.contains("\"sped\"")));
}

#[test]
fn a_held_key_does_not_end_a_dash() {
    let mut lab = Lab::with_player();
    key(&mut lab, KeyCode::KeyW, true);
    lab.movement().set_move_velocity(Vec3::x() * 15.0);
    expect_near("the dash", lab.run(0.2).moved().x, 3.0, 0.01);
    lab.stop(1.0);
    expect_near("the walk after it", lab.run(1.0).moved().z, SPEED, 0.01);
}
