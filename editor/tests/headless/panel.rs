//! The checks and the presets in the inspector.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{named, user::texts},
};
use fyrox::{
    graph::SceneGraph,
    gui::{
        numeric::{NumericUpDown, NumericUpDownMessage},
        text::Text,
        UiNode,
    },
};
use std::fs;
use surefoot::{preset::Preset, SlopeMovement};

fn settings(bench: &Bench) -> Preset {
    bench.graph(|graph| Preset::from_node(&graph[named(graph, "Player")]))
}

fn move_speed(bench: &Bench) -> f32 {
    *bench.script::<SlopeMovement>("Player").unwrap().move_speed
}

#[test]
fn the_checks_follow_edits_and_the_selection() {
    let bench = Bench::with_player("checks", |_| {});
    bench.read("Set-up checks: all pass");
    bench.set::<SlopeMovement>("Player", "max_step_height", 2.0f32);
    bench.read("Set-up checks: 1 to fix");
    assert!(bench
        .read("SlopeMovement on \"Player\"")
        .contains("max_step_height"));
    bench.undo();
    bench.read("Set-up checks: all pass");

    // Any part of the character stands for it.
    let capsule = bench.node("Capsule");
    bench.graph(move |graph| graph[capsule].as_collider_mut().set_is_sensor(true));
    bench.select(capsule);
    assert!(bench
        .read(" on \"Player\"")
        .to_lowercase()
        .contains("sensor"));

    bench.select(bench.node("Floor"));
    let shown = bench.editor.ask(texts);
    assert!(!shown.iter().any(|text| text.contains("Set-up checks")));
}

#[test]
fn each_shipped_preset_is_one_undo_step() {
    let mut bench = Bench::with_player("shipped", |_| {});
    let before = bench.save();
    for (button, (_, preset)) in ["Platformer", "Shooter", "Heavy"]
        .into_iter()
        .zip(Preset::shipped())
    {
        let mut expected = bench.graph(|graph| graph[named(graph, "Player")].clone());
        preset.apply_to(&mut expected);
        let preset = Preset::from_node(&expected);
        assert_ne!(settings(&bench), preset);
        bench.click(button);
        assert_eq!(settings(&bench), preset);
        bench.undo();
        assert_same_scene(&bench.save(), &before);
        bench.redo();
        assert_eq!(settings(&bench), preset);
        bench.undo();
    }
}

#[test]
fn the_inspector_still_edits_after_a_preset() {
    let mut bench = Bench::with_player("edit_after", |_| {});
    bench.click("Heavy");
    let steps = bench.undo_steps();
    bench.editor.ask(|editor| {
        let ui = editor.engine.user_interfaces.first();
        let is_label = |node: &UiNode| {
            node.cast::<Text>()
                .is_some_and(|t| t.text() == "Move Speed")
        };
        let (_, label) = ui
            .traverse_iter(ui.root())
            .find(|(_, node)| is_label(node))
            .unwrap();
        let row = ui
            .find_up(label.handle(), &mut |node| node.children().len() > 1)
            .unwrap()
            .0;
        let field = ui.find_handle(row, &mut |node| node.cast::<NumericUpDown<f32>>().is_some());
        ui.send(field, NumericUpDownMessage::Value(9.5f32));
    });
    assert_eq!(move_speed(&bench), 9.5);
    bench.undo();
    bench.undo();
    assert_eq!(move_speed(&bench), 4.0);
    assert_eq!(bench.undo_steps(), steps + 1);
}

#[test]
fn an_exported_preset_applies_again() {
    let mut bench = Bench::with_player("export", |_| {});
    bench.set::<SlopeMovement>("Player", "move_speed", 7.25f32);
    bench.click("Export preset...");
    bench.click("Save");
    assert_eq!(
        Preset::load("data/character.ron").unwrap(),
        settings(&bench)
    );

    bench.undo();
    assert_eq!(move_speed(&bench), 4.0);
    bench.click("Apply preset...");
    bench.click_file("character.ron");
    bench.click("Open");
    assert_eq!(move_speed(&bench), 7.25);
    bench.undo();
    assert_eq!(move_speed(&bench), 4.0);
}

#[test]
fn a_bad_preset_is_refused_with_its_file_and_line_and_changes_nothing() {
    let mut bench = Bench::with_player("bad_preset", |_| {});
    fs::create_dir_all(surefoot::preset::FOLDER).unwrap();
    let typo = "(\n  version: 1,\n  movement: (move_speed: 9, jump_hight: 2),\n)";
    fs::write("data/presets/typo.ron", typo).unwrap();
    let (before, steps) = (bench.save(), bench.undo_steps());
    bench.click("Apply preset...");
    bench.click_file("typo.ron");
    bench.click("Open");
    let complaint = bench.read("jump_hight");
    assert!(
        complaint.contains("typo.ron") && complaint.contains('3'),
        "{complaint}"
    );
    bench.click("OK");
    assert_eq!(bench.undo_steps(), steps);
    assert_same_scene(&bench.save(), &before);
}
