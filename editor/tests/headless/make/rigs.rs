//! From the asset browser to a running, jumping character, on third-party rigs.

use crate::{
    bench::Bench,
    common::{
        download::{folder, Gltf},
        graph, named, Vec3,
    },
    game::{Game, FLIGHT},
    moves::knockdown::{get_ups, shows, OFFER},
};
use fyrox::{
    core::{
        futures::executor::block_on,
        math::curve::{CurveKey, CurveKeyKind},
    },
    generic_animation::{track::Track, value::ValueBinding},
    gui::message::KeyCode,
    resource::model::Model,
    scene::animation::AnimationPlayer,
};
use std::path::{Path, PathBuf};
use surefoot::CharacterAnimator;
use surefoot_editor::{Role, Survey};

fn rig(file: &str) -> PathBuf {
    let assets = std::env::var_os("SUREFOOT_ASSETS").expect("SUREFOOT_ASSETS is not set");
    Path::new(&assets).join("rigs").join(file)
}

/// Accepts all that the dialog proposes. `cast` has a clip for each role: a star for a built-in one, or
/// a dash for none.
fn make_player(files: &[&str], cast: &str, metres: f32) -> (Bench, Game) {
    let paths: Vec<_> = files.iter().map(|file| rig(file)).collect();
    make_from(Bench::new(files[0], &paths, |_| {}), files[0], cast, metres)
}

fn make_from(mut bench: Bench, file: &str, cast: &str, metres: f32) -> (Bench, Game) {
    bench.drag_into_scene(file);
    let (root, model) = (bench.scene_root(), bench.selected());
    let proposed = bench.editor.ask(move |editor| {
        let resources = editor.engine.resource_manager.clone();
        let mut survey = Survey::of(graph(editor), root, model).unwrap();
        survey.find_clips(graph(editor), &resources);
        survey.proposal(surefoot_editor::Control::Player).cast
    });
    let proposed = Role::ALL.map(|role| match proposed.get(&role) {
        Some(clip) if clip.starts_with("Built-in") => "*",
        clip => clip.map_or("-", String::as_str),
    });
    assert_eq!(proposed.join(" "), cast);
    bench.make("Make player");
    // Play is one more, and saves.
    assert!(bench.clicks < 6);
    bench.read("Set-up checks: all pass");
    let bytes = bench.save().len();

    // All 76 of the knight's clips would be 19 MB.
    assert!(bytes < 3_000_000, "the scene has {bytes} bytes");
    let mut game = Game::load("Player");
    let height = game.height();
    let animator = bench.script::<CharacterAnimator>("Player");
    let speeds = animator.map(|animator| animator.clip_speeds.to_vec());
    println!("{file}: {height:.2} m, {bytes} bytes, {speeds:?}");
    assert!((height / metres - 1.0).abs() < 0.1, "{height} m tall");
    (bench, game)
}

fn assert_plays(files: &[&str], cast: &str) {
    let (mut bench, mut game) = make_player(files, cast, 1.8);
    game.assert_runs_and_jumps("run", &FLIGHT);
    game.assert_crouches();
    game.assert_hangs_and_mantles();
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
         Jump_Start * Jump_Loop Jump_Land",
    );
}

const KNIGHT: &str = "Idle Walking_A Running_A * * * Jump_Start * Jump_Idle Jump_Land";

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_knight_runs_and_jumps() {
    assert_plays(&["Knight.glb"], KNIGHT);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_knight_with_shuffled_meshes_runs_and_jumps() {
    let (_bench, mut game) = make_player(&["Knight-as-published.glb"], KNIGHT, 1.8);
    game.assert_runs_and_jumps("run", &FLIGHT);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_robot_runs_and_jumps() {
    let cast = "Idle Walking Running * * * * Jump * *";
    let (mut bench, mut game) = make_player(&["RobotExpressive.glb"], cast, 1.8);
    game.assert_runs_and_jumps("run", &FLIGHT);
    assert_eq!(bench.editor.complaints("\"Player\""), [""; 0]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn mannequiny_runs_and_jumps() {
    let cast = "idle * run * * * * air_jump * air_land";
    assert_plays(&["mannequiny-0.3.0.glb"], cast);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_fox_in_centimetres_is_scaled_and_runs() {
    let (_bench, mut game) = make_player(&["Fox.glb"], "Survey Walk Run - - - - - - -", 0.77);
    game.assert_runs_and_jumps("run", &[]);
}

const FBX: [&str; 4] = [
    "mannequin.fbx",
    "mannequin-idle.fbx",
    "mannequin-jog.fbx",
    "mannequin-crouch.fbx",
];

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_fbx_with_its_clip_files_runs_jumps_and_crouches_whether_they_travel_or_not() {
    for travels in [false, true] {
        let bench = Bench::new("fbx", &FBX.map(rig), |_| {});
        // Nothing here writes FBX, so the travel is added to the loaded files. It is in cm/s.
        let _loaded = bench.editor.ask(move |editor| {
            let files = [(FBX[2], 570.0), (FBX[3], 80.0)]
                .into_iter()
                .filter(|_| travels);
            Vec::from_iter(files.map(|(file, speed)| {
                let request = editor
                    .engine
                    .resource_manager
                    .request::<Model>(format!("data/models/{file}"));
                let model = block_on(request).unwrap();
                add_travel(&mut model.data_ref(), speed);
                model
            }))
        });
        let (mut bench, mut game) = make_from(bench, FBX[0], "idle * jog * * crouch * * * *", 1.8);
        game.assert_runs_and_jumps("run", &FLIGHT);
        game.assert_crouches();
        let run = game.animator().clip_speeds[1].speed;
        assert!((run - if travels { 5.7 } else { 5.9 }).abs() < 0.1, "{run}");
        assert_eq!(bench.editor.complaints("\"Player\""), [""; 0]);
    }
}

fn add_travel(model: &mut Model, speed: f32) {
    let graph = &model.get_scene().graph;
    let player = graph
        .linear_iter()
        .find_map(|node| node.cast::<AnimationPlayer>());
    let clip = player.unwrap().animations().iter().next().unwrap();
    let hips = named(graph, "DEF-hips");
    let to_hips = surefoot::editor::world_matrix(graph, graph[hips].parent())
        .try_inverse()
        .unwrap();
    let velocity = to_hips.transform_vector(&(Vec3::z() * speed));
    let mut tracks = clip.tracks_data().data_ref();
    let moves_hips = |track: &&mut Track| {
        clip.track_bindings()[&track.id()].target == hips
            && *track.value_binding() == ValueBinding::Position
    };
    let track = tracks.tracks.iter_mut().find(moves_hips).unwrap();
    for (curve, speed) in track
        .data_container_mut()
        .curves_mut()
        .iter_mut()
        .zip(&velocity)
    {
        let key = |time: f32| {
            CurveKey::new(
                time,
                curve.value_at(time) + speed * time,
                CurveKeyKind::Linear,
            )
        };
        *curve =
            Vec::from_iter((0..=30).map(|frame| key(clip.length() * frame as f32 / 30.0))).into();
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn every_humanoid_with_no_clips_runs_jumps_crouches_and_climbs() {
    for (files, metres) in [
        (
            &[
                "AnimationLibrary_Godot_Standard.gltf",
                "AnimationLibrary_Godot_Standard.bin",
            ][..],
            1.8,
        ),
        (&["Knight.glb"], 1.8),
        (&["RobotExpressive.glb"], 1.8),
        (&["mannequiny-0.3.0.glb"], 1.8),
        (&["Cyberpunk.glb"], 1.38),
        (
            &["kenney/character.glb", "kenney/Textures/colormap.png"],
            1.1,
        ),
        (&["mannequin.fbx"], 1.8),
    ] {
        let mut paths = Vec::from_iter(files.iter().map(|file| rig(file)));
        let name = paths[0].file_name().unwrap().to_str().unwrap().to_owned();
        if !name.ends_with("fbx") {
            let mut model = Gltf::read(&paths[0]).without(&["animations"]);
            // The project has all of its files in one folder.
            if let Some(texture) = model.document.pointer_mut("/images/0/uri") {
                *texture = "colormap.png".into();
            }
            paths[0] = model.write(folder("bare").join(&name));
        }
        let bench = Bench::new(&format!("bare {name}"), &paths, |_| {});
        let (mut bench, mut game) = make_from(bench, &name, "* * * * * * * * * *", metres);
        game.assert_runs_and_jumps("run", &FLIGHT);
        game.assert_crouches();
        game.assert_hangs_and_mantles();
        let complaints = bench.editor.complaints("\"Player\"");
        assert_eq!(complaints, [""; 0]);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_models_own_swimming_clips_are_used_where_they_are() {
    let files = [
        "AnimationLibrary_Godot_Standard.gltf",
        "AnimationLibrary_Godot_Standard.bin",
    ];
    let mut bench = Bench::new("swimmer", &files.map(rig), |_| {});
    bench.drag_into_scene(files[0]);
    bench.make("Make player");
    let clips = bench
        .script::<CharacterAnimator>("Player")
        .unwrap()
        .move_clips;
    assert_eq!(
        [&*clips.swim, &*clips.tread],
        ["Swim_Fwd_Loop", "Swim_Idle_Loop"]
    );
    bench.save();
    Game::load("Player").assert_floats_with_its_head_out();
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_knight_gets_up_by_its_own_clip_and_an_animal_is_offered_no_knockdown() {
    let mut bench = Bench::new("risers", &["Knight.glb", "Fox.glb"].map(rig), |_| {});
    bench.drag_into_scene("Knight.glb");
    bench.open_dialog();
    bench.click(OFFER);
    bench.click("Make NPC");
    // It also has clips that stand up from a chair and from sitting on the floor.
    assert_eq!(get_ups(&bench, "Npc"), ["Lie_StandUp", ""]);
    bench.undo();
    bench.undo();

    bench.drag_into_scene("Fox.glb");
    bench.open_dialog();
    bench.read("Move by root motion");
    assert!(!shows(&bench, OFFER));
    bench.click("Cancel");
    let (root, fox) = (bench.scene_root(), bench.selected());
    let refusal = bench.graph(move |graph| {
        let survey = Survey::of(graph, root, fox).unwrap();
        let mut recipe = survey.proposal(surefoot_editor::Control::Npc);
        recipe.knockdown = true;
        survey.make(graph, &recipe).unwrap_err().to_string()
    });
    assert!(refusal.contains("not a humanoid"), "{refusal}");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn another_humanoids_clips_are_retargeted_when_they_are_added() {
    let mut bench = Bench::new(
        "lent",
        &[rig("Cyberpunk.glb"), rig(FBX[3]), rig("Fox.glb")],
        |_| {},
    );
    bench.drag_into_scene("Cyberpunk.glb");
    let (root, model) = (bench.scene_root(), bench.selected());
    bench.editor.ask(move |editor| {
        let (resources, graph) = (editor.engine.resource_manager.clone(), graph(editor));
        let mut survey = Survey::of(graph, root, model).unwrap();
        let refusal = survey.add_clips(graph, &resources, Path::new("data/models/Fox.glb"));
        assert!(refusal
            .unwrap_err()
            .to_string()
            .contains("another skeleton"));
        survey
            .add_clips(graph, &resources, Path::new("data/models"))
            .unwrap();
        let recipe = survey.proposal(surefoot_editor::Control::Player);
        assert_eq!(recipe.cast[&Role::CrouchWalk], "mannequin-crouch");
        survey.make(graph, &recipe).unwrap();
    });
    bench.save();
    Game::load("Player").assert_crouches();
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_built_in_run_closes_the_hands_and_every_other_clip_opens_them() {
    /// Plays on, and returns the metres from each wrist to the last joint of its middle finger.
    fn spans(game: &mut Game) -> [f32; 2] {
        (0..60).for_each(|_| game.step());
        let graph = &*game.graph();
        ["L", "R"].map(|side| {
            let [wrist, joint] = ["hand", "f_middle.03"]
                .map(|bone| graph[named(graph, &format!("DEF-{bone}.{side}"))].global_position());
            (joint - wrist).norm()
        })
    }
    let [model, data] =
        ["gltf", "bin"].map(|kind| format!("AnimationLibrary_Godot_Standard.{kind}"));
    let bare = Gltf::read(&rig(&model)).without(&["animations"]);
    let paths = [bare.write(folder("hands").join(&model)), rig(&data)];
    let bench = Bench::new("hands", &paths, |_| {});
    let (_bench, mut game) = make_from(bench, &model, "* * * * * * * * * *", 1.8);
    let open = spans(&mut game);
    let assert_closed = |game: &mut Game| {
        let now = spans(game);
        assert!((0..2).all(|side| now[side] < 0.8 * open[side]), "{now:?}");
    };
    let assert_open = |game: &mut Game| {
        let now = spans(game);
        assert!((0..2).all(|side| now[side] > 0.98 * open[side]), "{now:?}");
    };

    game.key(KeyCode::KeyW, true);
    assert_closed(&mut game);
    game.key(KeyCode::KeyC, true);
    assert_open(&mut game);
    game.key(KeyCode::KeyC, false);
    game.key(KeyCode::ShiftLeft, true);
    assert_closed(&mut game);
    game.key(KeyCode::ShiftLeft, false);
    *game.movement().move_speed = 1.2;
    assert_open(&mut game);
}
