//! Make Character's offer of a `Knockdown`, and the clips for getting up.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        download::{folder, mixamo, Gltf},
        named,
        user::texts,
        v,
    },
    game::Game,
    preview::assert_near,
};
use fyrox::scene::animation::{Animation, AnimationPlayer, BoundValueCollectionExt};
use surefoot::{editor::world_position, CharacterAnimator, Knockdown};

pub const OFFER: &str = "Add Knockdown, to fall as a ragdoll and get up";
/// Metres: where the hips start in the clips that lie on the floor.
const LYING: [f32; 3] = [0.0, 0.12, -0.6];

impl Game {
    fn knockdown(&mut self) -> &mut Knockdown {
        let body = self.body;
        self.graph()[body].try_get_script_mut().unwrap()
    }
}

/// The clips for face up and face down.
pub fn get_ups(bench: &Bench, body: &'static str) -> [String; 2] {
    let clips = bench.script::<CharacterAnimator>(body).unwrap().move_clips;
    [&clips.get_up_face_up, &clips.get_up_face_down].map(|clip| clip.to_string())
}

fn stored(bench: &Bench, name: &'static str) -> Option<Animation> {
    bench.graph(move |graph| {
        let nodes = graph.linear_iter();
        let mut players = nodes.filter_map(|node| node.cast::<AnimationPlayer>());
        players.find_map(|player| Some(player.animations().find_by_name_ref(name)?.1.clone()))
    })
}

pub fn shows(bench: &Bench, text: &str) -> bool {
    bench.editor.ask(texts).iter().any(|shown| shown == text)
}

/// A model in the scene, with clip files whose names mislead. The plainest names are of clips that
/// do not get up from the floor.
fn with_clip_files(test: &str) -> Bench {
    let mut files = mixamo(test)[..2].to_vec();
    let clips = [
        ("Getup", Gltf::rising([0.0, 0.5, -0.3], [0.0, 0.0])),
        ("Standup", Gltf::rising([0.0, 0.5, 0.0], [90.0, 0.0])),
        ("Rise", Gltf::rising(LYING, [-90.0, 90.0])),
        ("Get Up Front", Gltf::rising(LYING, [-90.0, 0.0])),
        ("Get Up Back", Gltf::rising(LYING, [90.0, 0.0])),
    ];
    files.extend(clips.map(|(name, clip)| clip.write(folder(test).join(format!("{name}.glb")))));
    let mut bench = Bench::new(test, &files, |_| {});
    bench.drag_into_scene("Hero.glb");
    bench
}

#[test]
fn a_knockdown_is_added_only_if_it_is_asked_for_and_one_undo_takes_it_back() {
    let mut bench = Bench::with_player("knockdown", |_| {});
    assert!(bench.script::<Knockdown>("Player").is_none());
    let before = bench.save();
    bench.open_dialog();
    assert!(!shows(&bench, "Face up"));
    bench.click(OFFER);
    bench.read("Face up");
    bench.click("Make player");
    assert!(bench.script::<Knockdown>("Player").is_some());
    assert_eq!(get_ups(&bench, "Player"), ["", ""]);
    bench.read("Set-up checks: all pass");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn an_npc_with_a_knockdown_falls_and_gets_up() {
    let mut bench = Bench::with_model("falls", |_| {});
    bench.open_dialog();
    bench.click(OFFER);
    bench.click("Make NPC");
    bench.save();
    let mut game = Game::load("Npc");
    let standing = game.go_apart();
    let top = |game: &mut Game| game.skin().iter().map(|at| at.y).fold(0.0, f32::max);
    game.knockdown().fall(v(0.0, 0.0, -4.0));
    game.run(3.0);
    assert!(top(&mut game) < 0.5 * standing);
    game.knockdown().get_up();
    game.run(4.0);
    assert!(!game.knockdown().is_down());
    assert_near(top(&mut game), standing, 0.05);
}

#[test]
fn an_npcs_get_ups_are_chosen_by_how_they_lie_and_keep_their_travel() {
    let mut bench = with_clip_files("get-ups");
    bench.open_dialog();
    bench.click(OFFER);
    let spares = bench.read("Import for actions");
    bench.click(&spares);
    bench.click("Make NPC");
    assert_eq!(get_ups(&bench, "Npc"), ["Get Up Front", "Get Up Back"]);
    assert!(stored(&bench, "Getup").is_none());
    bench.read("Set-up checks: all pass");

    for name in ["Get Up Front", "Get Up Back"] {
        let mut clip = stored(&bench, name).unwrap();
        assert!(!clip.is_loop());
        let ends = bench.graph(move |graph| {
            [0.0, clip.length()].map(|time| {
                clip.set_time_position(time).tick(0.0);
                for (node, pose) in clip.pose().poses() {
                    pose.values.apply(&mut graph[*node]);
                }
                let [hips, body] = ["hips", "Npc"].map(|node| named(graph, node));
                world_position(graph, hips) - world_position(graph, body)
            })
        });
        assert!(
            (ends[0] - v(0.0, LYING[1], LYING[2])).norm() < 0.02,
            "{ends:?}"
        );
        assert!((ends[1] - v(0.0, 0.97, 0.0)).norm() < 0.04, "{ends:?}");
    }
}

#[test]
fn a_later_run_adds_the_get_ups_and_then_keeps_what_the_user_has_set() {
    let mut bench = with_clip_files("later get-ups");
    bench.make("Make NPC");
    assert_eq!(get_ups(&bench, "Npc"), ["", ""]);
    // With no role, it is a clip for an action like any other.
    assert!(stored(&bench, "Get Up Back").is_some());

    bench.open_dialog();
    bench.click(OFFER);
    bench.choose("Face up", "(built-in)");
    bench.click("Make NPC");
    assert_eq!(get_ups(&bench, "Npc"), ["", "Get Up Back"]);

    bench.set::<Knockdown>("Npc", "gets_up_by_itself", true);
    bench.open_dialog();
    bench.read("Face down");
    assert!(!shows(&bench, OFFER));
    bench.click("Make player");
    assert_eq!(get_ups(&bench, "Npc"), ["", "Get Up Back"]);
    let settings = bench.graph(|graph| {
        let scripts = graph[named(graph, "Npc")].try_get_scripts::<Knockdown>();
        Vec::from_iter(scripts.map(|script| *script.gets_up_by_itself))
    });
    assert_eq!(settings, [true]);
}
