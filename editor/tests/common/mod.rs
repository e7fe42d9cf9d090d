//! What the headless tests and the end-to-end test share. Each uses a part of it.

#![allow(dead_code)]

#[path = "../../src/main.rs"]
mod app;
pub mod chase;
pub mod download;
mod edits;
pub mod level_file;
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

/// Puts the editor's camera at `from`, looking at `to`.
pub fn look(editor: &mut Editor, from: Vec3, to: Vec3) {
    let controller = editor.scenes.current_scene_controller_mut();
    let game = controller.downcast_mut::<GameScene>().unwrap();
    let (camera, way) = (&mut game.camera_controller, to - from);
    camera.set_yaw(way.x.atan2(way.z));
    camera.set_pitch((-way.y).atan2(way.xz().norm()));
    camera.z_offset = 0.0;
    let pivot = &mut editor.engine.scenes[game.scene].graph[camera.pivot];
    pivot.local_transform_mut().set_position(from);
}

pub fn named(graph: &Graph, name: &str) -> Handle<Node> {
    let found = graph.find_by_name_from_root(name);
    found.unwrap_or_else(|| panic!("no node \"{name}\"")).0
}
