//! From the asset browser to a running, jumping character, on third-party rigs.

use crate::{bench::Bench, game::Game};
use std::path::{Path, PathBuf};
use surefoot::CharacterAnimator;
use surefoot_editor::{Role, Survey};

fn rig(file: &str) -> PathBuf {
    let assets = std::env::var_os("SUREFOOT_ASSETS").expect("SUREFOOT_ASSETS is not set");
    Path::new(&assets).join("rigs").join(file)
}

/// Accepts all that the dialog proposes. `cast` has a clip or a dash for each role.
fn make_player(files: &[&str], cast: &str, metres: f32) -> (Bench, Game) {
    let paths: Vec<_> = files.iter().map(|file| rig(file)).collect();
    let mut bench = Bench::new(files[0], &paths, |_| {});
    bench.drag_into_scene(files[0]);
    let (root, model) = (bench.scene_root(), bench.selected());
    let proposed = bench.graph(move |graph| {
        let survey = Survey::of(graph, root, model).unwrap();
        survey.proposal(surefoot_editor::Control::Player).cast
    });
    let proposed = Role::ALL.map(|role| proposed.get(&role).map_or("-", String::as_str));
    assert_eq!(proposed.join(" "), cast);
    bench.make("Make player");
    // Play is one more, and saves.
    assert!(bench.clicks + 1 < 10);
    bench.read("Set-up checks: all pass");
    let bytes = bench.save().len();

    // All 76 of the knight's clips would be 19 MB.
    assert!(bytes < 3_000_000, "the scene has {bytes} bytes");
    let mut game = Game::load("Player");
    let heights = game.fit().points.into_iter().map(|point| point.y);
    let height = heights.fold(f32::MIN, f32::max);
    let animator = bench.script::<CharacterAnimator>("Player");
    let speeds = animator.map(|animator| animator.clip_speeds.to_vec());
    println!("{}: {height:.2} m, {bytes} bytes, {speeds:?}", files[0]);
    assert!((height / metres - 1.0).abs() < 0.1, "{height} m tall");
    (bench, game)
}

fn assert_plays(files: &[&str], cast: &str, flight: &[&str]) {
    let (mut bench, mut game) = make_player(files, cast, 1.8);
    game.assert_runs_and_jumps("run", flight);
    // Every gait was measured, and no script has had anything to say.
    assert_eq!(bench.editor.complaints("\"Player\""), [""; 0]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_realistic_mannequin_runs_and_jumps() {
    assert_plays(
        &[
            "AnimationLibrary_Godot_Standard.gltf",
            "AnimationLibrary_Godot_Standard.bin",
        ],
        "Idle_Loop Walk_Loop Jog_Fwd_Loop Sprint_Loop Crouch_Idle_Loop Crouch_Fwd_Loop \
         Jump_Start - Jump_Loop Jump_Land",
        &["jump_start", "land"],
    );
}

const KNIGHT: &str = "Idle Walking_A Running_A - - - Jump_Start - Jump_Idle Jump_Land";

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_knight_runs_and_jumps() {
    assert_plays(&["Knight.glb"], KNIGHT, &["jump_start", "fall", "land"]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_knight_with_shuffled_meshes_runs_and_jumps() {
    let (_bench, mut game) = make_player(&["Knight-as-published.glb"], KNIGHT, 1.8);
    game.assert_runs_and_jumps("run", &["jump_start", "fall", "land"]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_robot_runs_and_jumps() {
    let cast = "Idle Walking Running - - - - Jump - -";
    let (mut bench, mut game) = make_player(&["RobotExpressive.glb"], cast, 1.8);
    game.assert_runs_and_jumps("run", &["tucked_air"]);
    // Its run's feet only flick at the ground.
    let complaints = bench.editor.complaints("\"Player\"");
    assert!(matches!(&complaints[..], [only] if only.contains("\"Running\" show no steady speed")));
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn mannequiny_runs_and_jumps() {
    let cast = "idle - run - - - - air_jump - air_land";
    assert_plays(&["mannequiny-0.3.0.glb"], cast, &["tucked_air", "land"]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_fox_in_centimetres_is_scaled_and_runs() {
    let (_bench, mut game) = make_player(&["Fox.glb"], "Survey Walk Run - - - - - - -", 0.77);
    game.assert_runs_and_jumps("run", &[]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_fbx_in_centimetres_with_no_clips_is_scaled_and_moves() {
    let (_bench, mut game) = make_player(&["mannequin.fbx"], "- - - - - - - - - -", 1.8);
    game.assert_no_faults();
    game.key(fyrox::gui::message::KeyCode::KeyW, true);
    assert!(game.run(1.0).travel.z > 3.5);
}
