//! The trial, on a character that is made wrong on purpose.

use super::Character;
use crate::common::{download::Gltf, project::mannequin};
use surefoot::{FootPlacement, SlopeMovement};
use surefoot_editor::try_character;

#[test]
fn the_trial_finds_what_is_wrong() {
    let mut character = Character::of("faults", Gltf::read(&mannequin()), Vec::new());
    let faults = |character: &Character| {
        let report = try_character(&character.scene.graph, character.body);
        report.unwrap().faults().join("\n")
    };
    // Feet that are held would hide the slide.
    let feet = character.scene.graph[character.body].try_get_script_mut::<FootPlacement>();
    *feet.unwrap().hold_feet = false;
    for entry in character.animator().clip_speeds.iter_mut() {
        entry.speed *= 1.5;
    }
    assert!(faults(&character).contains("is running (\"run\"), a planted sole slides at"));
    // The feet now cover two thirds of the 4 m/s.
    character.report = try_character(&character.scene.graph, character.body).unwrap();
    assert!((character.row("running").slide.unwrap() - 4.0 / 3.0).abs() < 0.1);
    for entry in character.animator().clip_speeds.iter_mut() {
        entry.speed /= 1.5;
    }
    let movement = character.scene.graph[character.body].try_get_script_mut::<SlopeMovement>();
    *movement.unwrap().move_speed = 10.0;
    assert!(faults(&character).contains("steps a second"));
    let feet = character.scene.graph[character.body].try_get_script_mut::<FootPlacement>();
    *feet.unwrap().enabled = false;
    assert!(faults(&character).contains("is standing on a slope (\"idle\"), its soles are"));
}
