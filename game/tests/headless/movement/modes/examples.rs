//! The zip line and the rope of `examples/`, which use only what the crate exports.

#[allow(dead_code, reason = "no test opens a window")]
#[path = "../../../../examples/playable/mod.rs"]
mod playable;
#[path = "../../../../examples/rope/rope.rs"]
mod rope;
#[path = "../../../../examples/zip_line/line.rs"]
mod zip_line;

use crate::lab::*;
use rope::Rope;
use zip_line::ZipLine;

/// Metres from the middle of a line to a wrist whose palm is round it.
const WRIST: std::ops::Range<f32> = 0.02..0.11;

fn player_in(set_up: fn(&mut Graph, Handle<Node>), hertz: f32) -> Lab {
    let mut lab = Lab::new(Setting {
        hertz,
        ..Default::default()
    });
    lab.instantiate("player.rgs");
    lab.watch_first_character();
    lab.remove_script::<PlayerInput>();
    let body = lab.body;
    set_up(lab.graph(), body);
    lab.run(0.3);
    lab
}

fn on_the_zip_line(hertz: f32) -> Lab {
    let mut lab = player_in(zip_line::set_up, hertz);
    lab.walk(Vec3::z(), 0.6);
    lab.movement().jump();
    lab.run_until(1.0, |now| now.mode == ZipLine::NAME);
    lab.stop(0.3);
    lab
}

fn on_the_rope(hertz: f32) -> Lab {
    let mut lab = player_in(rope::set_up, hertz);
    lab.steer(Vec3::z());
    lab.run_until(2.0, |now| now.mode == Rope::NAME);
    lab.run(0.3);
    lab
}

#[track_caller]
fn expect_hands_on(lab: &Lab, from: Vec3, to: Vec3) {
    let along = (to - from).normalize();
    for hand in ["hand_l", "hand_r"] {
        let offset = lab.shown_at(lab.bone(hand)) - from;
        expect(hand, (offset - along * offset.dot(&along)).norm(), WRIST);
    }
}

fn crane(lab: &mut Lab) -> Vec3 {
    let has_script = &mut |node: &Node| node.has_script::<MovingPlatform>();
    let (crane, _) = lab.graph().find_from_root(has_script).unwrap();
    lab.shown_at(crane)
}

/// The example's clips, and no built-in one, lift the knees this far towards the hips.
#[track_caller]
fn expect_knees_up(lab: &Lab) {
    let knees = ["shin_l", "shin_r"].map(|knee| lab.shown_at(lab.bone(knee)).y);
    let hips = lab.shown_at(lab.bone("hips")).y;
    expect("the higher knee", hips - knees[0].max(knees[1]), 0.1..0.36);
}

#[test]
fn the_zip_line_is_ridden_to_its_end_with_the_hands_on_it() {
    for hertz in [30.0, 60.0, 144.0] {
        let mut lab = on_the_zip_line(hertz);
        let ride = lab.run_with(2.5, |lab, _| {
            expect_hands_on(lab, v(0.0, 3.0, 2.0), v(0.0, -2.5, 28.0));
            expect_knees_up(lab);
        });
        expect("the mean speed", ride.speed(), 4.0..8.0);
        let rest = lab.run_until(4.0, |now| now.mode == "ground");
        expect("the way made", rest.end().z, 27.5..);
        let mode = ZipLine::NAME;
        assert_eq!(rest.events()[0], MovementEvent::MoveEnded { mode });
    }
}

#[test]
fn the_rope_is_climbed_up_and_down_with_the_hands_on_it_while_it_is_carried() {
    for hertz in [30.0, 60.0, 144.0] {
        let mut lab = on_the_rope(hertz);
        let mut carried = 0.0;
        for (way, seconds, rise) in [(1.0, 3.0, 3.3), (0.0, 4.0, 0.0), (-1.0, 2.0, -2.2)] {
            lab.steer(Vec3::z() * way);
            let climb = lab.run_with(seconds, |lab, _| {
                let top = crane(lab);
                expect_hands_on(lab, top, top - Vec3::y());
                expect_knees_up(lab);
            });
            expect_near("the rise", climb.moved().y, rise, 0.05);
            carried += climb.moved().z.abs();
        }
        expect("the way carried", carried, 5.0..);
        lab.run_until(2.0, |now| now.mode == "ground");
    }
}

#[test]
fn both_go_on_after_a_load_as_they_would_have() {
    let zip: fn(&mut SlopeMovement) = |movement| movement.add_mode(ZipLine);
    let rope: fn(&mut SlopeMovement) = |movement| movement.add_mode(Rope);
    for (mut lab, add_mode) in [(on_the_zip_line(60.0), zip), (on_the_rope(60.0), rope)] {
        lab.run(1.0);
        let mut loaded = lab.reloaded();
        add_mode(loaded.movement());
        for _ in 0..60 {
            assert_eq!(lab.tick().mode, loaded.tick().mode);
            let hand = |lab: &Lab| lab.shown_at(lab.bone("hand_l"));
            expect("the error", (hand(&lab) - hand(&loaded)).norm(), ..0.01);
        }
    }
}

#[test]
fn both_replay_with_a_jump_off() {
    for mut lab in [on_the_zip_line(60.0), on_the_rope(60.0)] {
        lab.expect_same_replay(|_, _| {});
        let mode = lab.movement().mode();
        lab.expect_same_replay(|lab, tick| {
            if tick == 45 {
                lab.movement().jump();
            }
        });
        assert!(mode != "air" && lab.movement().mode() == "air");
    }
}

#[test]
fn each_is_under_150_lines() {
    let zip_line = [
        include_str!("../../../../examples/zip_line/main.rs"),
        include_str!("../../../../examples/zip_line/line.rs"),
        include_str!("../../../../examples/zip_line/pose.rs"),
        include_str!("../../../../../executor/src/zip_line.rs"),
    ];
    let rope = [
        include_str!("../../../../examples/rope/main.rs"),
        include_str!("../../../../examples/rope/rope.rs"),
    ];
    for files in [&zip_line[..], &rope[..]] {
        assert!(files.concat().lines().count() < 150);
    }
}
