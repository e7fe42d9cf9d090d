//! `CharacterAnimator` on a character that is built by hand, whose models bring their own state machines.

use crate::lab::*;
use fyrox::{
    generic_animation::machine::Parameter,
    scene::animation::absm::AnimationBlendingStateMachine as StateMachine,
};

/// A character that is built by hand, on a floor, and its model.
fn by_hand(clip: &str) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    spawn_by_hand(&mut lab, Vec3::zeros());
    let model = wear_animated(&mut lab, clip);
    (lab, model)
}

fn head_height(lab: &mut Lab, model: Handle<Node>) -> f32 {
    let (head, _) = lab.graph().find_by_name(model, "head").unwrap();
    lab.shown_at(head).y
}

#[test]
fn a_model_that_is_put_on_for_a_disabled_or_hidden_one_is_the_one_that_acts() {
    let switches: [fn(&mut Node, bool); 2] = [
        |node, is_on| _ = node.set_enabled(is_on),
        |node, is_on| _ = node.set_visibility(is_on),
    ];
    for switch in switches {
        let (mut lab, mut worn) = by_hand("idle");
        let mut spare = wear_animated(&mut lab, "idle");
        for _ in 0..3 {
            switch(&mut lab.graph()[worn], true);
            switch(&mut lab.graph()[spare], false);
            lab.run(0.5);
            lab.animator().play_action("crouch_idle", BodyPart::Upper);
            lab.run(0.3);
            let chest = lab.graph().find_by_name(worn, "chest").unwrap().0;
            expect("the lean", degrees(up_of(&lab, chest), Vec3::y()), 10.0..);
            lab.animator().play_action("crouch_idle", BodyPart::Whole);
            lab.run(0.4);
            expect("the head", head_height(&mut lab, worn), ..1.2);
            std::mem::swap(&mut worn, &mut spare);
        }
    }
}

#[test]
fn a_machine_that_is_taken_off_in_a_mode_is_not_left_in_it() {
    let (mut lab, first) = by_hand("idle");
    let machine = lab.find::<StateMachine>();
    let swims = |lab: &Lab| {
        let machine: &StateMachine = lab.node(machine).cast().unwrap();
        machine.machine().parameters().get("mode_swim") == Some(&Parameter::Rule(true))
    };
    lab.water(Vec3::repeat(-3.0), Vec3::repeat(3.0));
    lab.run_engine(30);
    assert!(swims(&lab));
    lab.graph()[first].set_enabled(false);
    wear_animated(&mut lab, "idle");
    lab.run_engine(2);
    assert!(!swims(&lab));
}

#[test]
fn a_weapon_s_machine_is_not_taken_for_the_character_s_after_a_load() {
    let (mut lab, _) = by_hand("idle");
    lab.run(0.5);
    let bow = lab.add_pivot(lab.bone("hand_l"), Vec3::zeros());
    add_machine(&mut lab, bow, "");
    lab.animator().play_action("crouch_idle", BodyPart::Upper);
    lab.run(0.3);
    let twins = [lab.reloaded(), lab.cloned(false)];
    lab.run_engine(10);
    for mut twin in twins {
        twin.run_engine(10);
        expect("the gap", furthest(&twin.joints(), &lab.joints()), ..0.001);
    }
}

#[test]
fn an_action_that_is_played_before_the_first_idle_leaves_the_height_as_it_is() {
    let (mut lab, _) = by_hand("idle");
    let mut stoop = clip(&mut lab, "idle").clone();
    stoop.set_name("stoop");
    let hips = lab.bone("hips");
    let stoop = editor::edit_positions(lab.graph(), &stoop, &[hips], |_, _| -Vec3::y() * 0.3);
    animation_player(&mut lab).animations_mut().add(stoop);
    lab.animator().play_action("stoop", BodyPart::Whole);
    lab.run_unchecked(60);
    expect("the top in the action", lab.capsule_span().1, 1.4..1.6);
    lab.animator().stop_action();
    lab.walk(Vec3::z(), 0.5);
    expect_near(
        "the height",
        lab.requested("standing_height"),
        HEIGHT,
        0.001,
    );
}

/// Switches the feet off, and returns the pose that is left, from the model's root.
fn bare_pose(lab: &mut Lab) -> Vec<Vec3> {
    *lab.feet().enabled = false;
    lab.run_engine(90);
    let pose = lab.pose_on_body();
    pose.iter().map(|bone| bone - pose[0]).collect()
}

#[test]
fn bones_that_the_machine_does_not_pose_keep_nothing_of_an_action_or_of_the_ground() {
    let start = || {
        let mut lab = Lab::default();
        Course::Slope(30.0).build(&mut lab);
        spawn_by_hand(&mut lab, v(0.0, 2.0, 5.0));
        wear_animated(&mut lab, "no clip");
        lab.run_engine(60);
        lab
    };
    let expected = bare_pose(&mut start());
    for loses_animator in [false, true] {
        let mut lab = start();
        lab.animator().play_action("crouch_idle", BodyPart::Whole);
        lab.run_engine(20);
        match loses_animator {
            true => lab.remove_script::<CharacterAnimator>(),
            false => lab.animator().stop_action(),
        }
        let gap = furthest(&bare_pose(&mut lab), &expected);
        expect(&format!("the gap, {loses_animator},"), gap, ..0.001);
    }
}
