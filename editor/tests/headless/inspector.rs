//! A player's settings in the inspector.

use crate::{bench::Bench, common::user::texts};
use fyrox::{
    graph::SceneGraph,
    gui::{
        expander::{Expander, ExpanderMessage},
        numeric::{NumericUpDown, NumericUpDownMessage},
        text::Text,
        UiNode,
    },
};
use fyroxed_base::plugins::inspector::InspectorPlugin;
use surefoot::CharacterAnimator;

/// Pixels: the inspector's share of a window that is 1080 high.
const SCREEN: f32 = 950.0;

fn height(bench: &Bench) -> f32 {
    bench.editor.ask(|editor| {
        let inspector = editor.plugins.get::<InspectorPlugin>().inspector;
        editor.engine.user_interfaces.first()[inspector]
            .actual_local_size()
            .y
    })
}

fn shows(bench: &Bench, label: &str) -> bool {
    bench.editor.ask(texts).iter().any(|text| text == label)
}

/// Expands the group or the list that has this label, and lets the editor lay it out.
fn expand(bench: &Bench, label: &'static str) {
    bench.editor.ask(move |editor| {
        let ui = editor.engine.user_interfaces.first();
        let says =
            &mut |node: &UiNode| node.cast::<Text>().is_some_and(|text| text.text() == label);
        let text = ui.find_handle(ui.root(), says);
        let (section, _) = ui
            .find_up(text, &mut |node| node.cast::<Expander>().is_some())
            .unwrap();
        ui.send(section, ExpanderMessage::Expand(true));
    });
    (0..2).for_each(|_| bench.editor.ask(|_| ()));
}

#[test]
fn a_players_body_is_a_few_screens_long() {
    let bench = Bench::with_player("inspector_height", |_| {});
    bench.read("Clip Speeds");
    let collapsed = height(&bench);
    bench.editor.ask(|editor| {
        let inspector = editor.plugins.get::<InspectorPlugin>().inspector;
        let ui = editor.engine.user_interfaces.first();
        for (handle, node) in ui.traverse_iter(inspector) {
            if node.cast::<Expander>().is_some() {
                ui.send(handle, ExpanderMessage::Expand(true));
            }
        }
    });
    bench.read("Gait");
    let expanded = height(&bench);
    println!("{collapsed} pixels, and {expanded} with everything expanded");
    assert!(collapsed < 4.0 * SCREEN && expanded > 2.0 * collapsed);
}

#[test]
fn a_generated_list_starts_collapsed_and_stays_open_while_it_is_edited() {
    let bench = Bench::with_player("inspector_list", |_| {});
    bench.read("Clip Speeds");
    let steps = bench.undo_steps();
    assert!(!shows(&bench, "Clip") && !shows(&bench, "Gait"));
    expand(&bench, "Clip Speeds");
    assert!(shows(&bench, "Clip") && !shows(&bench, "Gait"));
    assert_eq!(bench.undo_steps(), steps, "expanding is no edit");

    let walk_speed = || {
        bench
            .script::<CharacterAnimator>("Player")
            .unwrap()
            .clip_speeds[0]
            .speed
    };
    let before = walk_speed();
    bench.editor.ask(|editor| {
        let ui = editor.engine.user_interfaces.first();
        let says = &mut |node: &UiNode| {
            node.cast::<Text>()
                .is_some_and(|text| text.text() == "Clip Speeds")
        };
        let text = ui.find_handle(ui.root(), says);
        let (list, _) = ui
            .find_up(text, &mut |node| node.cast::<Expander>().is_some())
            .unwrap();
        let field = ui.find_handle(list, &mut |node| {
            node.cast::<NumericUpDown<f32>>().is_some()
        });
        ui.send(field, NumericUpDownMessage::Value(2.25f32));
    });
    assert_eq!(walk_speed(), 2.25);
    bench.undo();
    assert_eq!(walk_speed(), before);
    assert!(shows(&bench, "Clip"));
}
