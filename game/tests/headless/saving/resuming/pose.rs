//! Gaits, actions, moves and the view go on.

use super::*;
use fyrox::{
    generic_animation::{AnimationSignal, RootMotionSettings},
    scene::animation::absm::{BlendPose, PoseNode},
};

fn run_jump_and_strafe(lab: &mut Lab, tick: usize) {
    match tick {
        0 => lab.steer(Vec3::z()),
        20 => lab.movement().jump(),
        85 => camera(lab).set_aiming(true),
        90 => lab.steer(Vec3::x()),
        110 => camera(lab).orbit(40.0, 10.0),
        130 => camera(lab).set_aiming(false),
        135 => camera(lab).zoom(3.0),
        140 => lab.movement().launch(Vec3::y() * 9.0),
        _ => {}
    }
}

#[test]
fn gaits_transitions_strafes_a_hard_landing_and_the_view_go_on() {
    assert_resumes(player(|_| {}), 300, 5, run_jump_and_strafe);
}

fn act(lab: &mut Lab, tick: usize) {
    match tick {
        0 => lab.steer(Vec3::x()),
        10 => lab.animator().play_action("hard_land", BodyPart::Upper),
        30 => lab.animator().play_action("roll", BodyPart::Whole),
        90 => lab.animator().play_action("roll", BodyPart::Whole),
        105 => lab.animator().stop_action(),
        _ => {}
    }
}

#[test]
fn actions_go_on_with_their_travel() {
    let mut lab = player(|_| {});
    add_roll(&mut lab, "roll");
    assert_resumes(lab, 140, 7, act);
}

#[test]
fn actions_that_hold_loop_stack_arrive_or_stand_still_go_on() {
    let mut lab = player(|_| {});
    add_roll(&mut lab, "roll");
    assert_resumes(lab, 170, 7, |lab, tick| match tick {
        0 => lab
            .animator()
            .play(Action::new("roll").arriving_at(v(-2.0, 0.0, -1.0))),
        10 => lab
            .animator()
            .play(Action::new("fall").on(BodyPart::Upper).looping()),
        15 => lab.animator().set_action_rate("roll", 0.0),
        25 => lab.animator().set_action_rate("roll", 1.3),
        30 => lab.animator().play(Action::new("tucked_air").additive()),
        60 => lab.steer(Vec3::x()),
        70 => lab.animator().play(Action::new("tucked_air").holding()),
        120 => lab.animator().stop_action(),
        _ => {}
    });
}

#[test]
fn a_stop_a_pivot_and_a_second_jump_go_on() {
    let mut lab = player(|_| {});
    *lab.movement().jumping.air_jumps = 1;
    assert_resumes(lab, 200, 5, |lab, tick| match tick {
        0 | 75 => lab.steer(-Vec3::z()),
        35 => lab.steer(Vec3::zeros()),
        100 => lab.steer(Vec3::z()),
        125 | 150 => lab.movement().jump(),
        _ => {}
    });
}

#[test]
fn an_actions_signal_and_its_end_are_each_told_once() {
    let mut lab = player(|_| {});
    let (_, clip) = clips(&mut lab).find_by_name_mut("hard_land").unwrap();
    clip.set_time_slice(0.0..0.2);
    clip.add_signal(AnimationSignal {
        time: 0.1,
        enabled: true,
        ..Default::default()
    });
    lab.animator().play_action("hard_land", BodyPart::Whole);
    for saved_in in 0..16 {
        let (mut game, mut signals, mut ends) = (resumed(&mut lab, Way::Clone), 0, 0);
        for tick in 0..20 {
            if tick == saved_in {
                game = resumed(&mut game, [Way::Load, Way::Copy][tick % 2]);
            }
            let (_, clip) = clips(&mut game).find_by_name_mut("hard_land").unwrap();
            signals += clip.take_events().len();
            ends += game.animator().ended_actions().len();
            game.run_engine(1);
        }
        assert_eq!((signals, ends), (1, 1), "saved in tick {saved_in}");
    }
}

#[test]
fn root_motion_goes_on() {
    let mut lab = player(|_| {});
    let hips = lab.bone("hips");
    let run = clips(&mut lab).find_by_name_ref("run").unwrap().1.clone();
    let mut run = editor::edit_positions(lab.graph(), &run, &[hips], |time, _| {
        Vec3::z() * (4.0 * time + 0.1 * (20.0 * time).sin())
    });
    run.set_root_motion_settings(Some(RootMotionSettings {
        node: hips,
        ignore_y_movement: true,
        ignore_rotations: true,
        ..Default::default()
    }));
    *clips(&mut lab).find_by_name_mut("run").unwrap().1 = run;
    *lab.animator().root_motion = true;
    lab.steer(Vec3::z());
    lab.run_engine(30);
    expect("the run", lab.position().z, 1.0..);
    let mut blended = lab.cloned(true);
    let play: Play = |lab, tick| match tick {
        50 => lab.steer(Vec3::zeros()),
        70 => lab.steer(Vec3::x()),
        _ => {}
    };
    assert_resumes(lab, 120, 3, play);

    let machine = blended.find::<StateMachine>();
    let machine: &mut StateMachine = blended.graph()[machine].cast_mut().unwrap();
    let layer = &mut machine.machine_mut().layers_mut()[0];
    let (run, state) = layer.find_state_by_name_ref("run").unwrap();
    let half = BlendPose::with_constant_weight(0.5, state.root);
    layer.state_mut(run).root = layer.add_node(PoseNode::make_blend_animations(vec![half; 2]));
    blended.run_engine(9);
    // What a blend inside a state keeps of its earlier root motion is only estimated.
    assert_resumes_within(0.003, blended, 60, 5, play);
}

#[test]
fn the_moves_clips_go_on() {
    let (mut lab, mut modes) = (player(ledge_and_pool), Vec::new());
    for tick in 0..300 {
        advance(&mut lab, hang_mantle_and_swim, tick);
        modes.push(lab.movement().mode());
    }
    for mode in ["hang", "mantle", "swim"] {
        assert!(modes.contains(&mode), "no {mode} in {modes:?}");
    }
    assert_resumes(player(ledge_and_pool), 300, 8, hang_mantle_and_swim);
}

#[test]
fn a_character_with_no_animator_keeps_its_clips_time_and_its_transition() {
    let mut with_machine = player(|_| {});
    with_machine.remove_script::<CharacterAnimator>();
    let mut bare = Lab::on_floor(Setting::default());
    bare.wear("mannequin.glb", 1.0);
    for mut lab in [with_machine, bare] {
        for tick in 0..24 {
            let machine = lab.find::<StateMachine>();
            if let (12, Ok(machine)) = (
                tick,
                lab.graph().try_get_mut_of_type::<StateMachine>(machine),
            ) {
                let moving = fyrox::generic_animation::machine::Parameter::Rule(true);
                machine.machine_mut().set_parameter("moving", moving);
            }
            lab.run_engine(1);
            if tick % 4 == 3 {
                let mut copies =
                    [Way::Load, Way::SlowLoad, Way::Clone].map(|way| resumed(&mut lab, way));
                lab.run_engine(3);
                for copy in &mut copies {
                    copy.run_engine(3);
                    expect("the gap", furthest(&picture(copy), &picture(&lab)), ..SAME);
                }
            }
        }
    }
}

#[test]
fn a_shift_just_after_a_load_leaves_the_feet_and_the_view_as_they_were() {
    let by = v(100.0, 20.0, -50.0);
    for saved_in in [6, 30] {
        let mut twin = player(|_| {});
        *twin.feet().enabled = true;
        for tick in 0..saved_in {
            advance(&mut twin, run_jump_and_strafe, tick);
        }
        let mut lab = twin.reloaded();
        lab.shift_origin(Shift::RootNodes, by);
        for tick in saved_in..saved_in + 45 {
            let mut shown = advance(&mut lab, run_jump_and_strafe, tick);
            shown.iter_mut().for_each(|place| *place -= by);
            let gap = furthest(&shown, &advance(&mut twin, run_jump_and_strafe, tick));
            expect(&format!("the gap in tick {tick}"), gap, ..SAME);
        }
    }
}

#[test]
fn a_shift_of_the_origin_leaves_the_pose_and_the_view_as_they_were() {
    assert_a_shift_changes_nothing(|| player(|_| {}), 300, run_jump_and_strafe);
    assert_a_shift_changes_nothing(|| player(ledge_and_pool), 300, hang_mantle_and_swim);
}
