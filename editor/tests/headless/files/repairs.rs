//! Make Character on files that Fyrox misreads or cannot load, through their repaired copies.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        download::{folder, Gltf},
        named,
        project::{at, mannequin},
        remote::until_true,
        v, Vec3,
    },
    game::{Game, FLIGHT},
};
use fyrox::{
    core::algebra::UnitQuaternion,
    graph::SceneGraph,
    scene::{
        animation::absm::{AnimationBlendingStateMachine, AnimationBlendingStateMachineBuilder},
        graph::Graph,
        pivot::PivotBuilder,
        rigidbody::RigidBodyBuilder,
    },
};
use fyroxed_base::Message;
use serde_json::json;
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};
use surefoot::{editor::world_position, FollowCamera};

const ORIGINAL: &str = "data/models/Hero.glb";
const COPY: &str = "Hero.glb.repaired.glb";

/// The mannequin with no material on one of its three parts, which Fyrox then drops.
fn lacking_a_material() -> Gltf {
    let mut file = Gltf::read(&mannequin());
    let part = &mut file.document["meshes"][0]["primitives"][1];
    part.as_object_mut().unwrap().remove("material");
    file
}

/// The mannequin with a second scene that has no nodes, which Fyrox cannot load.
fn with_an_empty_scene() -> Gltf {
    let mut file = Gltf::read(&mannequin());
    let scenes = file.document["scenes"].as_array_mut().unwrap();
    scenes.push(json!({}));
    file
}

fn hero(test: &str, file: Gltf) -> [PathBuf; 1] {
    [file.write(folder(test).join("Hero.glb"))]
}

fn with_misread_hero(test: &str, build: impl FnOnce(&mut Graph)) -> Bench {
    let mut bench = Bench::new(test, &hero(test, lacking_a_material()), build);
    bench.drag_into_scene("Hero.glb");
    bench
}

fn parts(bench: &Bench) -> usize {
    bench.graph(|graph| graph[named(graph, "skin")].as_mesh().surfaces().len())
}

fn place(bench: &Bench, name: &'static str) -> Vec3 {
    bench.graph(|graph| world_position(graph, named(graph, name)))
}

fn assert_plays(bench: &Bench, character: &str) {
    bench.save();
    Game::load(character).assert_runs_and_jumps("run", &FLIGHT);
}

#[test]
fn a_misread_model_is_replaced_by_its_copy_with_no_more_clicks() {
    let mut bench = with_misread_hero("misread", |_| {});
    let original = fs::read(ORIGINAL).unwrap();
    assert_eq!(parts(&bench), 2);
    bench.click("Make Character...");
    assert!(bench.read(COPY).contains("a mesh has no material"));
    bench.click("Make player");
    assert_eq!(bench.clicks, 3);
    assert_eq!(parts(&bench), 3);
    assert_eq!(bench.children("Player")[0], COPY);
    assert_plays(&bench, "Player");
    assert!(fs::read(ORIGINAL).unwrap() == original);

    let steps = bench.undo_steps();
    bench.make("Make player");
    assert_eq!(bench.undo_steps(), steps, "the copy was replaced too");
}

#[test]
fn the_users_work_on_a_replaced_model_is_kept_and_one_undo_takes_it_all_back() {
    let mut bench = with_misread_hero("kept", |graph| {
        PivotBuilder::new(at("Sword", v(0.1, 0.0, 0.2))).build(graph);
        PivotBuilder::new(at("Spy", Vec3::zeros()).with_script(FollowCamera::default()))
            .build(graph);
    });
    let model = bench.selected();
    bench.graph(move |graph| {
        graph[model].set_name("Knight");
        graph[model].set_tag("hero".into());
        graph[model]
            .local_transform_mut()
            .set_position(v(3.0, 0.0, -2.0))
            .set_rotation(UnitQuaternion::new(Vec3::y()));
        let [sword, hand, spy, head] = ["Sword", "hand_r", "Spy", "head"].map(|n| named(graph, n));
        graph.link_nodes(sword, hand);
        *graph[spy]
            .try_get_script_mut::<FollowCamera>()
            .unwrap()
            .target = head;
    });
    let (before, sword) = (bench.save(), place(&bench, "Sword"));
    bench.open_dialog();
    bench.read(COPY);
    assert_same_scene(&bench.save(), &before);
    bench.click("Cancel");
    assert_same_scene(&bench.save(), &before);

    bench.make("Make NPC");
    let (after, knight) = (bench.save(), bench.node("Knight"));
    assert_ne!(knight, model);
    assert_eq!(bench.graph(move |graph| graph[knight].tag_owned()), "hero");
    assert_eq!(bench.children("hand_r"), ["Sword"]);
    assert!((place(&bench, "Sword") - sword).norm() < 1.0e-3);
    let target = *bench.script::<FollowCamera>("Spy").unwrap().target;
    assert_eq!(target, bench.node("head"));
    for _ in 0..2 {
        bench.undo();
        assert_eq!(bench.selected(), model);
        assert_same_scene(&bench.save(), &before);
        bench.redo();
        assert_same_scene(&bench.save(), &after);
    }
}

#[test]
fn a_model_under_a_body_is_replaced_there() {
    let mut bench = with_misread_hero("under_body", |graph| {
        RigidBodyBuilder::new(at("Body", Vec3::zeros())).build(graph);
    });
    let (model, body) = (bench.selected(), bench.node("Body"));
    bench.graph(move |graph| graph.link_nodes(model, body));
    let before = bench.save();
    bench.make("Make player");
    assert_eq!(bench.children("Body")[..2], [COPY, "Capsule"]);
    assert_plays(&bench, "Body");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn a_character_that_was_made_before_keeps_its_state_machine() {
    let files = hero("made_before", Gltf::read(&mannequin()));
    let mut bench = Bench::new("made_before", &files, |_| {});
    bench.drag_into_scene("Hero.glb");
    bench.make("Make player");
    let (machine, before) = (bench.node("StateMachine"), bench.save());
    lacking_a_material().write(ORIGINAL.into());

    bench.open_dialog();
    bench.read(COPY);
    bench.click("Make player");
    assert_eq!(bench.children("Player")[0], COPY);
    assert_eq!(bench.node("StateMachine"), machine);
    let player = bench.graph(move |graph| {
        let machine: &AnimationBlendingStateMachine = graph[machine].cast().unwrap();
        graph[machine.animation_player()].name_owned()
    });
    assert_eq!(player, "Clips");
    assert_plays(&bench, "Player");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn a_model_that_the_users_own_state_machine_plays_stays_and_the_dialog_says_why() {
    let mut bench = with_misread_hero("own_clips", |_| {});
    let model = bench.selected();
    bench.graph(move |graph| {
        let machine = AnimationBlendingStateMachineBuilder::new(at("Own", Vec3::zeros()))
            .with_animation_player(named(graph, "AnimationPlayer").transmute())
            .build(graph);
        graph.link_nodes(machine, model);
    });
    bench.open_dialog();
    assert!(bench
        .read("needs repair")
        .contains("your own state machine"));
    bench.click("Make NPC");
    assert_eq!(bench.children("Npc")[0], "Hero.glb");
}

#[test]
fn a_model_whose_nodes_have_no_names_is_replaced_and_what_it_carries_stays_in_place() {
    let mut file = Gltf::read(&mannequin());
    for node in file.document["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().remove("name");
    }
    let mut bench = Bench::new("nameless", &hero("nameless", file), |graph| {
        PivotBuilder::new(at("Hat", v(0.0, 0.2, 0.0))).build(graph);
    });
    bench.drag_into_scene("Hero.glb");
    let model = bench.selected();
    bench.graph(move |graph| {
        let height = |node: &_| (world_position(graph, *node).y * 1000.0) as i32;
        let highest = graph.traverse_handle_iter(model).max_by_key(height);
        graph.link_nodes(named(graph, "Hat"), highest.unwrap());
    });
    let hat = place(&bench, "Hat");
    bench.open_dialog();
    assert!(bench.read(COPY).contains("no names"));
    bench.click("Make player");
    assert!(hat.y > 1.5 && (place(&bench, "Hat") - hat).norm() < 1.0e-3);
    assert_plays(&bench, "Player");
}

#[test]
fn with_nothing_selected_a_model_file_is_asked_for() {
    let files = hero("asked", with_an_empty_scene());
    let mut bench = Bench::new("asked", &files, |_| {});
    let before = bench.save();
    for button in ["Cancel", "Make player"] {
        assert_same_scene(&bench.save(), &before);
        bench.open_dialog();
        bench.open_folder("models");
        bench.click_file("Hero.glb");
        bench.click("Open");
        assert!(bench.read(COPY).contains("a scene has no nodes"));
        bench.click(button);
    }
    assert_eq!(bench.undo_steps(), 1);
    assert_plays(&bench, "Player");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn the_repair_is_offered_for_a_file_that_is_selected_in_the_asset_browser() {
    let files = hero("offered", with_an_empty_scene());
    let mut bench = Bench::new("offered", &files, |_| {});
    bench.click("Hero.glb");
    assert!(bench.read("needs repair").contains("a scene has no nodes"));
    assert!(!Path::new("data/models").join(COPY).exists());
    bench.click("Make Character...");
    bench.click("Make player");
    assert_eq!(bench.clicks, 3);
    assert_plays(&bench, "Player");
}

#[test]
fn a_vrm_is_listed_and_dragging_it_in_places_its_copy() {
    let file = Gltf::read(&mannequin()).write(folder("vrm").join("Hero.vrm"));
    let mut bench = Bench::new("vrm", &[file], |_| {});
    let before = bench.save();
    bench.try_dragging("Hero.vrm");
    assert_eq!(bench.selected(), bench.node("Hero.vrm.repaired.glb"));
    assert!(place(&bench, "Hero.vrm.repaired.glb").norm() < 0.05);
    bench.undo();
    assert_same_scene(&bench.save(), &before);
    bench.redo();
    bench.click("Make Character...");
    bench.click("Make player");
    assert_eq!(bench.clicks, 3);
    assert_plays(&bench, "Player");
}

#[test]
fn a_copy_follows_its_original_while_the_editor_is_open_and_between_runs() {
    let with_parts = |count| {
        let mut file = with_an_empty_scene();
        let parts = &mut file.document["meshes"][0]["primitives"];
        parts.as_array_mut().unwrap().truncate(count);
        file.write(ORIGINAL.into());
    };
    let files = hero("follows", with_an_empty_scene());
    let mut bench = Bench::new("follows", &files, |_| {});
    bench.try_dragging("Hero.glb");
    bench.make("Make player");
    with_parts(2);
    until_true("the new copy", || parts(&bench) == 2);
    assert_plays(&bench, "Player");

    let bench = bench.restart(|| {
        with_parts(1);
        // As when an older file is put in its place.
        let original = File::options().write(true).open(ORIGINAL).unwrap();
        original.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    });
    until_true("the new copy", || parts(&bench) == 1);
    assert_plays(&bench, "Player");
}

#[test]
fn the_replacement_can_be_undone_after_the_copy_has_lost_a_bone() {
    let mut bench = with_misread_hero("lost_bone", |graph| {
        PivotBuilder::new(at("Hat", Vec3::zeros())).build(graph);
    });
    let model = bench.selected();
    bench.graph(|graph| graph.link_nodes(named(graph, "Hat"), named(graph, "head")));
    bench.make("Make NPC");
    // As the engine does when a file is loaded again without the bone.
    bench.graph(|graph| graph.remove_node(named(graph, "head")));
    bench.send(|_| Message::ForceSync);
    bench.undo();
    assert_eq!(bench.selected(), model);
    bench.redo();
    assert_eq!(bench.children("Npc")[0], COPY);
}
