//! Gamepads, from `gilrs`'s events inwards, and the other ways to feed `PlayerInput`.

use crate::lab::*;
use fyrox::{
    core::algebra::Vector2,
    gui::{key::KeyBinding, message::KeyCode},
    scene::camera::Camera,
};
use gilrs::{Axis, Button, EventType};

fn input(lab: &mut Lab) -> &mut PlayerInput {
    lab.script(lab.body)
}

fn tap(lab: &mut Lab, key: KeyCode) {
    input(lab).set_key(key, true);
    input(lab).set_key(key, false);
}

/// The steady speed that the character comes to.
fn speed(lab: &mut Lab) -> f32 {
    lab.run(0.5);
    lab.run(0.5).speed()
}

struct Couch {
    lab: Lab,
    pads: Gamepads,
}

impl Couch {
    fn new() -> Self {
        let (lab, pads) = (Lab::with_player(), Gamepads::default());
        Self { lab, pads }
    }

    fn push(&mut self, pad: usize, axis: Axis, value: f32) {
        let code = Button::Mode.to_nec().unwrap();
        self.pads
            .hear(pad, EventType::AxisChanged(axis, value, code));
    }

    fn press(&mut self, pad: usize, button: Button, is_down: bool) {
        let event = if is_down {
            EventType::ButtonPressed
        } else {
            EventType::ButtonReleased
        };
        self.pads.hear(pad, event(button, button.to_nec().unwrap()));
    }

    fn run(&mut self, seconds: f32) -> Recording {
        let Self { lab, pads } = self;
        lab.run_with(seconds, |lab, _| pads.drive(lab.engine.scenes.iter_mut()))
    }

    fn velocity(&mut self) -> Vec3 {
        self.run(0.5);
        self.run(0.5).moved() * 2.0
    }
}

#[test]
fn the_left_stick_walks_as_fast_as_it_is_pushed_and_not_inside_its_dead_zone() {
    let mut couch = Couch::new();
    // The camera looks along +Z, so its right is -X.
    for (x, y, velocity) in [
        (0.1, -0.1, Vec3::zeros()),
        (0.0, 0.55, v(0.0, 0.0, 2.0)),
        (-0.33, 0.44, v(1.2, 0.0, 1.6)),
        (1.0, 1.0, heading(-45.0) * SPEED),
        (f32::NAN, 1.0, heading(-45.0) * SPEED),
    ] {
        couch.push(0, Axis::LeftStickX, x);
        couch.push(0, Axis::LeftStickY, y);
        expect("the miss", (couch.velocity() - velocity).norm(), ..0.02);
    }
    *input(&mut couch.lab).gamepad.dead_zone = 0.6;
    couch.push(0, Axis::LeftStickX, 0.0);
    couch.push(0, Axis::LeftStickY, 0.55);
    expect("the speed", couch.velocity().norm(), ..0.001);
}

#[test]
fn the_right_stick_turns_and_tilts_the_view() {
    let mut couch = Couch::new();
    let camera = couch.lab.find::<Camera>();
    couch.push(3, Axis::RightStickX, 1.0);
    couch.run(0.45);
    couch.push(3, Axis::RightStickX, 0.0);
    couch.run(0.1);
    let look = couch.lab.node(camera).look_vector();
    expect(
        "degrees off -X",
        degrees(v(look.x, 0.0, look.z), -Vec3::x()),
        ..0.5,
    );
    couch.push(3, Axis::RightStickY, 1.0);
    couch.run(0.3);
    expect(
        "the view's rise",
        couch.lab.node(camera).look_vector().y,
        0.2..,
    );
}

#[test]
fn buttons_can_be_rebound_and_a_tap_within_one_tick_counts() {
    let mut couch = Couch::new();
    couch.press(0, Button::South, true);
    expect_near("a held jump", couch.run(2.0).apex(), 1.2, 0.024);
    couch.press(0, Button::South, false);
    *input(&mut couch.lab).gamepad.jump = PadButton::RightBumper;
    couch.press(0, Button::South, true);
    assert_eq!(couch.run(0.3).jumps(), 0);
    couch.press(0, Button::RightTrigger, true);
    couch.press(0, Button::RightTrigger, false);
    expect_near("a tap", couch.run(2.0).apex(), 0.3, 0.02);

    couch.push(0, Axis::LeftStickY, 1.0);
    for (button, speed) in [(Button::LeftThumb, 6.5), (Button::East, 1.4)] {
        couch.press(0, button, true);
        expect_near("the speed", couch.velocity().z, speed, 0.02);
        couch.press(0, button, false);
    }
    let camera = couch.lab.find::<Camera>();
    couch.press(0, Button::LeftTrigger2, true);
    couch.run(1.0);
    expect(
        "the camera's distance",
        (couch.lab.position() - couch.lab.shown_at(camera)).z,
        ..2.0,
    );
}

#[test]
fn a_pad_that_is_pulled_out_lets_go_and_the_keyboard_works_throughout() {
    let mut couch = Couch::new();
    input(&mut couch.lab).set_key(KeyCode::KeyS, true);
    expect_near("with no pad", couch.velocity().z, -SPEED, 0.02);
    input(&mut couch.lab).set_key(KeyCode::KeyS, false);
    couch.pads.hear(0, EventType::Connected);
    couch.push(0, Axis::LeftStickY, 1.0);
    couch.press(0, Button::East, true);
    expect_near("plugged in", couch.velocity().z, 1.4, 0.02);
    couch.pads.hear(0, EventType::Disconnected);
    expect("pulled out", couch.velocity().norm(), ..0.001);
    input(&mut couch.lab).set_key(KeyCode::KeyW, true);
    expect_near("by the keys", couch.velocity().z, SPEED, 0.02);
}

#[test]
fn each_player_keeps_their_own_pad() {
    let mut couch = Couch::new();
    let second = couch.lab.instantiate("player.rgs");
    couch.lab.pose(second, v(5.0, 0.0, 0.0));
    let own = couch.lab.script::<PlayerInput>(second);
    (*own.gamepad.number, *own.keyboard) = (2, false);
    own.set_key(KeyCode::KeyA, true);
    let moves = |couch: &mut Couch| {
        couch.run(0.5);
        let start = couch.lab.place_of(second);
        let first = couch.run(0.5).moved();
        [first, couch.lab.place_of(second) - start].map(|way| [way.x.round(), way.z.round()])
    };
    couch.pads.hear(7, EventType::Connected);
    couch.pads.hear(2, EventType::Connected);
    couch.push(7, Axis::LeftStickY, 1.0);
    couch.push(2, Axis::LeftStickY, -1.0);
    assert_eq!(moves(&mut couch), [[0.0, 2.0], [0.0, -2.0]]);
    couch.pads.hear(7, EventType::Disconnected);
    assert_eq!(moves(&mut couch), [[0.0, 0.0], [0.0, -2.0]]);
    couch.push(9, Axis::LeftStickY, 1.0);
    assert_eq!(
        moves(&mut couch),
        [[0.0, 2.0], [0.0, -2.0]],
        "a spare pad takes the free place"
    );
}

#[test]
fn the_walk_key_walks_and_sprint_and_crouch_can_toggle() {
    let mut lab = Lab::with_player();
    let keys = input(&mut lab);
    (*keys.walk, *keys.walk_share) = (KeyBinding::Some(KeyCode::KeyX), 0.25);
    (*keys.toggle_sprint, *keys.toggle_crouch) = (true, true);
    keys.set_key(KeyCode::KeyW, true);
    keys.set_key(KeyCode::KeyX, true);
    expect_near("walking", speed(&mut lab), 1.0, 0.01);
    input(&mut lab).set_key(KeyCode::KeyX, false);
    for (key, toggled) in [(KeyCode::ShiftLeft, 6.5), (KeyCode::KeyC, 1.4)] {
        tap(&mut lab, key);
        expect_near("after one press", speed(&mut lab), toggled, 0.01);
        tap(&mut lab, key);
        expect_near("after two", speed(&mut lab), SPEED, 0.01);
    }
    *input(&mut lab).enabled = false;
    tap(&mut lab, KeyCode::KeyC);
    *input(&mut lab).enabled = true;
    expect_near("after a press in a menu", speed(&mut lab), SPEED, 0.01);
}

#[test]
fn touch_controls_feed_the_same_input() {
    let mut lab = Lab::with_player();
    input(&mut lab).set_look_input(Vector2::x());
    lab.run(0.45);
    input(&mut lab).set_look_input(Vector2::new(f32::NAN, 0.0));
    input(&mut lab).set_move_input(Vector2::new(0.0, 0.5));
    lab.run(0.5);
    expect(
        "the miss",
        (lab.run(1.0).moved() + Vec3::x() * 2.0).norm(),
        ..0.03,
    );
    input(&mut lab).set_move_input(Vector2::y() * 9.0);
    input(&mut lab).set_action(InputAction::Sprint, true);
    expect_near("the sprint", speed(&mut lab), 6.5, 0.01);
    input(&mut lab).set_move_input(Vector2::zeros());
    input(&mut lab).set_action(InputAction::Jump, true);
    expect_near("the jump", lab.run(2.0).apex(), 1.2, 0.024);
}

#[test]
fn muted_controls_do_not_cut_short_a_jump_that_code_has_made() {
    let mut lab = Lab::with_player();
    *input(&mut lab).enabled = false;
    let mut apex = lab.jump(0.1).end().y;
    tap(&mut lab, KeyCode::Space);
    apex += lab.run(1.0).apex();
    expect_near("the jump", apex, 1.2, 0.1);
}
