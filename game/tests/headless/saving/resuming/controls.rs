//! Keys that are held and toggles that are on.

use super::*;
use fyrox::gui::message::KeyCode;

fn input(lab: &mut Lab) -> &mut PlayerInput {
    lab.script(lab.body)
}

fn hold_controls(lab: &mut Lab) {
    for key in [KeyCode::KeyW, KeyCode::Space, KeyCode::ShiftLeft] {
        input(lab).set_key(key, true);
    }
    input(lab).set_action(InputAction::Aim, true);
    input(lab).set_look_input(Vector2::x() * 0.5);
}

fn sprinter() -> Lab {
    let mut lab = player(|_| {});
    *input(&mut lab).toggle_sprint = true;
    hold_controls(&mut lab);
    lab
}

#[test]
fn controls_that_are_fed_again_are_no_new_presses() {
    assert_resumes(sprinter(), 100, 11, |lab, _| hold_controls(lab));
}

#[test]
fn controls_that_are_not_fed_again_after_a_load_come_up_and_toggles_stay() {
    let mut lab = sprinter();
    lab.run_engine(90);
    let mut lab = resumed(&mut lab, Way::Load);
    lab.run(1.0);
    let view = |lab: &Lab| lab.node(lab.find::<Camera>()).look_vector();
    let before = view(&lab);
    expect("the movement", lab.run(0.5).moved().norm(), ..0.001);
    expect("the view's turn", degrees(before, view(&lab)), ..0.01);
    assert!(!camera(&mut lab).is_aiming());
    input(&mut lab).set_key(KeyCode::KeyW, true);
    lab.run(0.5);
    expect_near("the speed", lab.run(0.5).speed(), 6.5, 0.01);
}

#[test]
fn a_clone_keeps_its_keys_unless_time_has_passed() {
    for (wait, speed) in [(0, SPEED), (30, 0.0)] {
        let mut lab = player(|_| {});
        input(&mut lab).set_key(KeyCode::KeyW, true);
        lab.run_engine(30);
        let checkpoint = lab.engine.scenes[lab.scene].clone();
        lab.run_engine(wait);
        lab.engine.scenes.remove(lab.scene);
        lab.scene = headless_engine::play(&mut lab.engine, checkpoint);
        lab.run_engine(30);
        let start = lab.position();
        lab.run_engine(60);
        expect_near("the speed", (lab.position() - start).norm(), speed, 0.01);
    }
}
