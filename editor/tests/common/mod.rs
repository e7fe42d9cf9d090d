//! What the headless tests and the end-to-end test share. Each uses a part of it.

#![allow(dead_code)]

#[path = "../../src/main.rs"]
mod app;
pub mod download;
mod edits;
pub mod project;
pub mod remote;
pub mod user;

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use fyroxed_base::{scene::GameScene, Editor};

pub type Vec3 = Vector3<f32>;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn game_scene(editor: &Editor) -> Option<&GameScene> {
    editor.scenes.current_scene_controller_ref().downcast_ref()
}

pub fn graph(editor: &mut Editor) -> &mut Graph {
    let scene = game_scene(editor).expect("no scene is open").scene;
    &mut editor.engine.scenes[scene].graph
}

pub fn named(graph: &Graph, name: &str) -> Handle<Node> {
    let found = graph.find_by_name_from_root(name);
    found.unwrap_or_else(|| panic!("no node \"{name}\"")).0
}
