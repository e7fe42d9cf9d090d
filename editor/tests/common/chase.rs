//! The second tutorial: from an imported level and two models to an enemy that chases the player up
//! a ladder.

use super::{
    download::Gltf,
    game_scene,
    level_file::{write_level, Block},
    named,
    project::{empty_scene, mannequin, save},
    user::{Hand, User},
    v,
};
use fyroxed_base::Message;
use std::{fs, path::Path};
use surefoot::{checks, SlopeMovement, Traversal};

const FOLDER: &str = "data/chase";
pub const SCENE: &str = "data/chase.rgs";

/// Metres: more than a jump and a grab reach from the ground.
const TOWER_HEIGHT: f32 = 4.5;
pub const YARD: [Block; 3] = [
    (
        "Ground",
        [-12.0, -1.0, -8.0],
        [12.0, 0.0, 16.0],
        [0.35, 0.42, 0.3],
    ),
    (
        "Tower",
        [-3.0, 0.0, 4.0],
        [3.0, TOWER_HEIGHT, 10.0],
        [0.55, 0.55, 0.6],
    ),
    (
        "Crate",
        [-6.0, 0.0, 0.0],
        [-4.5, 1.5, 1.5],
        [0.45, 0.3, 0.15],
    ),
];

/// Call in the project's folder, before the editor starts.
pub fn write_files() {
    let folder = Path::new(FOLDER);
    fs::create_dir_all(folder).unwrap();
    write_level(folder.join("Yard.glb"), &YARD);
    for name in ["Knight.glb", "Enemy.glb"] {
        let model = Gltf::read(&mannequin()).without(&["animations"]);
        model.write(folder.join(name));
    }
    save(&mut empty_scene(), SCENE);
}

/// The view is of the place where the tower's wall will be.
pub fn open_empty_scene(user: &User<impl Hand>) {
    user.editor.ask(|editor| {
        let sender = &editor.message_sender;
        sender.send(Message::LoadScene(SCENE.into()));
        sender.send(Message::SetAssetBrowserCurrentDir(FOLDER.into()));
    });
    user.editor.wait_for("the empty scene", |editor| {
        let path = editor.scenes.current_scene_entry_ref().path.as_deref();
        path == Some(Path::new(SCENE)) && game_scene(editor).is_some()
    });
    user.editor.wait_for_scene();
    user.look(v(0.0, 8.0, -6.0), v(0.0, 2.0, 4.0));
}

/// The tutorial's steps, up to the save.
pub fn build(user: &mut User<impl Hand>) {
    user.drag_to("Yard.glb", Some(v(0.0, 0.0, 0.0)));
    user.click("Make Solid");

    user.click("Create");
    user.click("Ladder");
    user.read("Surefoot: Ladder\nSet-up checks: all pass");

    user.drag_to("Knight.glb", Some(v(-1.0, TOWER_HEIGHT, 8.0)));
    user.click("Make Character...");
    user.click("Make player");
    user.read("Surefoot: Player");

    user.drag_to("Enemy.glb", Some(v(5.0, 0.0, 3.0)));
    user.click("Make Character...");
    user.click("An NPC chases the player");
    user.click("Make NPC");
    user.read("Surefoot: Npc");

    user.click("Bake navigation");
    user.read("Climb ");
    user.read("Set-up checks: all pass");
}

/// Plays the saved scene with no window.
pub fn assert_enemy_climbs_to_player() {
    const HERTZ: usize = 60;
    const SECONDS: usize = 10;
    let mut engine = headless_engine::start(surefoot::register);
    let scene = headless_engine::load(&engine, SCENE);
    assert_eq!(checks::check(&scene.graph, scene.graph.get_root()), []);
    let [player, enemy, ladder] = ["Player", "Npc", "Ladder"].map(|name| named(&scene.graph, name));
    let scene = headless_engine::play(&mut engine, scene);
    let mut path = Vec::new();
    for _ in 0..SECONDS * HERTZ {
        headless_engine::step(&mut engine, 1.0 / HERTZ as f32);
        let body = &engine.scenes[scene].graph[enemy];
        let mode = body.try_get_script::<SlopeMovement>().unwrap().mode();
        path.push((body.global_position(), mode));
    }
    let graph = &engine.scenes[scene].graph;
    let [player, enemy, ladder] = [player, enemy, ladder].map(|node| graph[node].global_position());
    assert!(path[0].0.y < 0.1 && (player.y - TOWER_HEIGHT).abs() < 0.1);
    assert!(
        (enemy.y - TOWER_HEIGHT).abs() < 0.1 && (enemy - player).norm() < 1.5,
        "the enemy is at {enemy:?}, and the player at {player:?}"
    );
    let (under_the_top, mode) = path.iter().rfind(|(at, _)| at.y < 2.8).unwrap();
    assert_eq!(*mode, Traversal::CLIMB_MODE);
    assert!((under_the_top - ladder).xz().norm() < 0.7);
}
