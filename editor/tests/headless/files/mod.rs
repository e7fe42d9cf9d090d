//! Files that Fyrox misreads become characters, in scenes that a game opens without the plugin.

mod repairs;
mod unreadable;

use crate::{
    common::{
        download::{folder, Gltf},
        project::{mannequin, Project, SCENE},
    },
    game::{Game, FLIGHT},
};
use fyrox::core::visitor::Visitor;
use serde_json::{json, Value};
use std::{fs, path::Path};
use surefoot_editor::make_character;

/// Makes the mannequin a player from a changed file, and plays the saved scene with that file gone.
fn assert_plays(name: &str, change: impl FnOnce(&mut Value)) {
    let mut file = Gltf::read(&mannequin());
    change(&mut file.document);
    let file = file.write(folder("files").join(name));
    let _project = Project::new(name, &[file], |_| {}, |_| {});
    let engine = headless_engine::start(surefoot::register);
    let mut scene = headless_engine::load(&engine, SCENE);
    let path = Path::new("data/models").join(name);
    let body = make_character(&mut scene, &engine.resource_manager, &path).unwrap();
    scene.graph[body].set_name("Hero");
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_file(SCENE).unwrap();
    fs::remove_file(path).unwrap();

    let mut game = Game::load("Hero");
    let height = game.height();
    assert!((height - 1.8).abs() < 0.05, "{height} m tall");
    game.assert_runs_and_jumps("run", &FLIGHT);
}

#[test]
fn a_vrm_becomes_a_player() {
    assert_plays("Avatar.vrm", |_| ());
}

#[test]
fn a_file_with_an_empty_scene_and_no_materials_becomes_a_player() {
    assert_plays("Bare.glb", |document| {
        document["scenes"].as_array_mut().unwrap().push(json!({}));
        for primitive in document["meshes"][0]["primitives"].as_array_mut().unwrap() {
            primitive.as_object_mut().unwrap().remove("material");
        }
    });
}

#[test]
fn a_file_whose_nodes_have_no_names_becomes_a_player() {
    assert_plays("Nameless.glb", |document| {
        for node in document["nodes"].as_array_mut().unwrap() {
            node.as_object_mut().unwrap().remove("name");
        }
    });
}
