//! What a saved game holds, and what comes of one that lacks a part or has a bad number.

use super::*;
use fyrox::{
    core::visitor::prelude::*,
    scene::animation::absm::{MachineLayer, PoseNode, State},
};

fn saved_text(lab: &mut Lab) -> String {
    let (mut visitor, scene) = (Visitor::new(), &mut lab.engine.scenes[lab.scene]);
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_string()
}

#[test]
fn a_save_holds_no_clips_and_a_scene_that_has_never_run_holds_no_state() {
    let mut lab = Lab::default();
    lab.floor();
    lab.add_player(Vec3::zeros());
    let before = saved_text(&mut lab);
    assert!(!before.contains("Playback") && !before.contains("Switches"));
    lab.run_engine(30);
    lab.animator().play_action("hard_land", BodyPart::Upper);
    lab.run_engine(9);
    let after = saved_text(&mut lab);
    assert!(after.contains("Playback") && after.contains("Switches"));
    // The clips are 2 MB.
    let growth = (after.len() - before.len()) as f32;
    println!("a save grows by {growth} bytes");
    expect("the growth in bytes", growth, ..100_000.0);
}

#[test]
fn a_saved_number_that_is_not_finite_is_refused_with_one_warning() {
    let mut lab = player(|_| {});
    let eye = lab.find::<Camera>();
    lab.graph()[eye].set_name("Garbled");
    lab.save("garbled.rgs");
    let text = std::fs::read_to_string("data/garbled.rgs").unwrap();
    let (before, rest) = text.split_once("Trail<f32:").unwrap();
    let after = rest.split_once('>').unwrap().1;
    std::fs::write("data/garbled.rgs", format!("{before}Trail<f32:NaN>{after}")).unwrap();
    let mut loaded = Lab::from_save("garbled.rgs");
    loaded.watch_first_character();
    loaded.run_engine(30);
    lab.run_engine(30);
    expect(
        "the gap",
        furthest(&picture(&loaded), &picture(&lab)),
        ..0.01,
    );
    assert_eq!(warnings_about("Garbled").len(), 1);
}

#[test]
fn a_game_that_was_saved_with_overlays_and_no_state_stands_as_usual() {
    let mut lab = player(|_| {});
    // Release 09366b3 played an overlay on a layer of the machine, from a copy of its clip.
    let mut copy = clip(&mut lab, "crouch_idle").clone();
    copy.set_name("Surefoot overlay 4");
    let copy = animation_player(&mut lab).animations_mut().add(copy);
    let mut layer = MachineLayer::new();
    let node = layer.add_node(PoseNode::make_play_animation(copy));
    let state = layer.add_state(State::new("", node));
    layer.set_entry_state(state);
    layer.set_name("Surefoot overlay 4");
    let machine = lab.find::<StateMachine>();
    let machine: &mut StateMachine = lab.graph()[machine].cast_mut().unwrap();
    machine.machine_mut().add_layer(layer);
    add_roll(&mut lab, "roll");
    lab.animator().play_action("roll", BodyPart::Whole);
    lab.run_engine(12);
    lab.save("stateless.rgs");
    let text = std::fs::read_to_string("data/stateless.rgs").unwrap();
    assert!(text.contains("Live["));
    std::fs::write("data/stateless.rgs", text.replace("Live[", "Unread[")).unwrap();
    let mut loaded = Lab::from_save("stateless.rgs");
    loaded.watch_first_character();
    assert_eq!(loaded.layer_count(), 2);
    let gap = furthest(
        &standing_pose(&mut loaded),
        &standing_pose(&mut player(|_| {})),
    );
    expect("the gap", gap, ..SAME);
}
