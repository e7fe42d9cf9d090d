//! Make Character with clip files, built-in clips, and a second time.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        download::{self, mixamo, Gltf},
        named,
        project::{at, mannequin},
        Vec3,
    },
    game::{Game, FLIGHT},
};
use fyrox::{
    core::algebra::UnitQuaternion,
    graph::SceneGraph,
    gui::message::KeyCode,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine, MachineLayer, PoseNode, State, Transition},
            AnimationPlayer,
        },
        graph::Graph,
        rigidbody::RigidBodyBuilder,
    },
};
use std::fs;
use surefoot::{BodyPart, CharacterAnimator, SlopeMovement};

fn with_hero(test: &str, files: usize) -> Bench {
    let mut bench = Bench::new(test, &mixamo(test)[..files], |_| {});
    bench.drag_into_scene("Hero.glb");
    bench
}

pub fn machine(graph: &mut Graph) -> &mut AnimationBlendingStateMachine {
    let node = named(graph, "StateMachine");
    graph[node].cast_mut().unwrap()
}

pub fn layer(graph: &mut Graph) -> &mut MachineLayer {
    &mut machine(graph).machine_mut().layers_mut()[0]
}

/// The player that the machine drives.
pub fn clips(graph: &mut Graph) -> &mut AnimationPlayer {
    let player = machine(graph).animation_player();
    &mut graph[player]
}

/// The name of the clip that a state plays, and its length.
fn clip_of(bench: &Bench, state: &'static str) -> Option<(String, f32)> {
    bench.graph(move |graph| {
        let layer = layer(graph);
        let clip = layer
            .animations_of_state(layer.find_state_by_name_ref(state)?.0)
            .next()?;
        let clips: &AnimationPlayer = graph[named(graph, "Clips")].cast()?;
        let clip = clips.animations().get(clip);
        Some((clip.name().to_owned(), clip.length()))
    })
}

#[test]
fn a_download_of_travelling_clips_runs_jumps_and_crouches_after_three_clicks() {
    let mut bench = with_hero("download", 8);
    bench.click("Make Character...");
    bench.read("7 clip files fit the model");
    bench.click("Make player");
    assert_eq!(bench.clicks, 3);
    bench.read("Set-up checks: all pass");
    for (state, clip) in [
        ("idle", "Breathing Idle"),
        ("run", "Running"),
        ("crouch_walk", "Crouched Walking"),
        ("fall", "Falling Idle"),
        ("sprint", "Built-in: sprint"),
    ] {
        assert_eq!(clip_of(&bench, state).unwrap().0, clip);
    }
    let animator = bench.script::<CharacterAnimator>("Player").unwrap();
    let speeds = Vec::from_iter(animator.clip_speeds.iter().map(|entry| entry.speed));
    assert_eq!(speeds, [1.5, 4.0, 6.5, 1.4]);
    let mut strafes = animator.directional_clips.iter();
    let left = strafes
        .find(|entry| entry.gait == "Running" && entry.angle == -90.0)
        .unwrap();
    assert_eq!((left.clip.as_str(), left.speed), ("Left Strafe", 3.4));

    bench.save();
    let mut game = Game::load("Player");
    game.assert_runs_and_jumps("run", &FLIGHT);
    game.assert_crouches();
    game.animator().play_action("Dodge", BodyPart::Whole);
    // It goes 3 m/s for 0.7 s, and the hips start 8 cm back.
    let dodge = game.run(0.72);
    assert!(
        (dodge.travel.z - 2.18).abs() < 0.02 && dodge.stray < 0.3,
        "{dodge:?}"
    );
    assert_eq!(bench.editor.complaints("\"Player\""), [""; 0]);
}

#[test]
fn a_model_that_was_downloaded_with_a_clip_plays_it_by_the_files_name() {
    let path = download::folder("with_skin").join("Running.glb");
    let model = Gltf::clip_with_skin("run", [0.0, 4.0]).write(path);
    let mut bench = Bench::new("with_skin", &[model], |_| {});
    bench.drag_into_scene("Running.glb");
    bench.make("Make player");
    assert_eq!(clip_of(&bench, "run").unwrap().0, "Running");
    let steps = bench.undo_steps();
    bench.make("Make player");
    assert_eq!(bench.undo_steps(), steps, "nothing was asked for");
    bench.save();
    Game::load("Player").assert_runs_and_jumps("run", &FLIGHT);
}

#[test]
fn root_motion_is_set_up_if_asked_for_and_can_be_taken_back() {
    let mut bench = with_hero("root_motion", 8);
    for uses_it in [true, false] {
        bench.open_dialog();
        bench.click("Move by root motion");
        bench.click("Make player");
        bench.save();
        let mut game = Game::load("Player");
        game.assert_no_faults();
        *game.movement().move_speed = 5.0;
        for (facing, speed) in [(None, 4.0), (Some(-Vec3::x()), 3.4)] {
            game.movement().set_facing_direction(facing);
            game.key(KeyCode::KeyW, true);
            game.run(1.0);
            let running = game.run(2.0);
            let speed = if uses_it { speed } else { 5.0 };
            assert!(
                (running.travel / 2.0 - Vec3::z() * speed).norm() < 0.1,
                "{running:?}"
            );
            assert!(running.stray < 0.3, "{running:?}");
        }
        game.key(KeyCode::KeyW, false);
        game.run(1.0);
        assert!(game.run(1.0).travel.norm() < 0.01);
    }
}

#[test]
fn a_second_run_changes_and_adds_clips_and_keeps_the_users_work() {
    let mut bench = with_hero("again", 1);
    bench.open_dialog();
    bench.choose("Sprint", "(none)");
    bench.click("Make player");
    bench.set::<CharacterAnimator>("Player", "run_speed", 2.2f32);
    bench.graph(|graph| {
        let layer = layer(graph);
        let [idle, crouch] =
            ["idle", "crouch_idle"].map(|name| layer.find_state_by_name_ref(name).unwrap().0);
        let clip = layer.animations_of_state(crouch).next().unwrap();
        let node = layer.add_node(PoseNode::make_play_animation(clip));
        let bow = layer.add_state(State::new("bow", node));
        layer.add_transition(Transition::new("take a bow", crouch, bow, 0.2, "applause"));
        layer.add_transition(Transition::new("rise", bow, idle, 0.2, "grounded"));
        let slow = layer.find_transition_by_name_mut("run > walk").unwrap().1;
        let condition = slow.condition().clone();
        *slow = Transition::new("run > walk", slow.source(), slow.dest(), 0.31, "");
        slow.set_condition(condition);
    });
    let (before, steps) = (bench.save(), bench.undo_steps());
    bench.make("Make player");
    assert_eq!(bench.undo_steps(), steps, "nothing was asked for");
    bench.open_dialog();
    bench.choose("Crouch", "(none)");
    bench.click("Make player");
    assert_eq!(
        bench
            .editor
            .complaints("your transition \"take a bow\"")
            .len(),
        1
    );
    bench.click("OK");
    assert_same_scene(&bench.save(), &before);

    fs::create_dir("data/moves").unwrap();
    Gltf::clip("sprint", [0.0, 6.5]).write("data/moves/Fast Run.glb".into());
    Gltf::clip("run", [0.0, 4.0]).write("data/moves/Jogging.glb".into());
    bench.open_dialog();
    bench.click("Add clip folder...");
    bench.click_file("moves");
    bench.click("Open");
    bench.read("2 clip files fit the model");
    bench.click("Make player");
    assert_eq!(bench.undo_steps(), steps + 1);
    assert_eq!(clip_of(&bench, "sprint").unwrap().0, "Fast Run");
    assert_eq!(clip_of(&bench, "run").unwrap().0, "Jogging");
    assert_eq!(
        *bench
            .script::<CharacterAnimator>("Player")
            .unwrap()
            .run_speed,
        2.2
    );
    let times = bench.graph(|graph| {
        ["take a bow", "rise", "run > walk"].map(|name| {
            layer(graph)
                .find_transition_by_name_ref(name)
                .unwrap()
                .1
                .transition_time()
        })
    });
    assert_eq!(times, [0.2, 0.2, 0.31]);
    let after = bench.save();
    assert!(!after.contains("\"Built-in: run\""));
    let mut game = Game::load("Player");
    game.assert_runs_and_jumps("run", &FLIGHT);
    game.key(KeyCode::KeyW, true);
    game.key(KeyCode::ShiftLeft, true);
    assert_eq!(game.run(1.0).states.last().unwrap(), "sprint");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
    bench.redo();
    assert_same_scene(&bench.save(), &after);

    Gltf::clip("walk", [0.0, 1.5]).write("data/moves/Jogging.glb".into());
    bench.open_dialog();
    bench.click("Import the clips again");
    bench.click("Make player");
    assert_eq!(clip_of(&bench, "run").unwrap(), ("Jogging".into(), 1.0));
    let animator = bench.script::<CharacterAnimator>("Player").unwrap();
    assert!(animator
        .clip_speeds
        .iter()
        .any(|entry| entry.clip == "Jogging" && entry.speed == 1.5));
    bench.read("Set-up checks: all pass");
}

#[test]
fn a_file_that_cannot_be_used_is_refused_by_name() {
    let bench = with_hero("bad_files", 1);
    let (root, model) = (bench.scene_root(), bench.selected());
    let outside =
        Gltf::clip("run", [0.0; 2]).write(download::folder("bad_files").join("outside.glb"));
    fs::write("data/models/broken.glb", "spine chest hips").unwrap();
    Gltf::read(&mannequin())
        .without(&["animations"])
        .write("data/models/still.glb".into());
    bench.editor.ask(move |editor| {
        let resources = editor.engine.resource_manager.clone();
        let graph = crate::common::graph(editor);
        let mut survey = surefoot_editor::Survey::of(graph, root, model).unwrap();
        survey.find_clips(graph, &resources);
        for (path, cause) in [
            ("data/models/broken.glb".into(), "broken.glb\" is damaged"),
            ("data/models/still.glb".into(), "still.glb\" has no clips"),
            ("data/nowhere".into(), "holds no FBX or glTF file"),
            (outside, "outside the project's data folder"),
        ] {
            let refusal = survey
                .add_clips(graph, &resources, &path)
                .unwrap_err()
                .to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    });
}

#[test]
fn a_model_that_looks_another_way_runs_forwards_on_a_body_of_the_users() {
    for (file, turn) in [("mannequin.glb", 180.0f32), ("Hero.glb", -90.0)] {
        let mut bench = Bench::new(
            "front",
            &[mannequin(), mixamo("front").remove(0)],
            |graph| {
                RigidBodyBuilder::new(at("Body", Vec3::zeros())).build(graph);
            },
        );
        bench.drag_into_scene(file);
        let (model, body) = (bench.selected(), bench.node("Body"));
        bench.graph(move |graph| {
            graph.link_nodes(model, body);
            let rotation = UnitQuaternion::new(Vec3::y() * turn.to_radians());
            graph[model].local_transform_mut().set_rotation(rotation);
        });
        bench.make("Make player");
        bench.save();
        let mut game = Game::load("Body");
        game.key(KeyCode::KeyW, true);
        let way = game.run(1.0).travel.normalize();
        let look = game.graph()[model].look_vector();
        assert!(
            look.dot(&way) > 0.999,
            "it looks along {look:?} and goes along {way:?}"
        );
        assert!(
            (way.z - turn.to_radians().cos()).abs() < 0.01,
            "the camera was not behind it"
        );
    }
}

#[test]
fn senseless_speeds_are_named_and_suited_ones_offered() {
    let mut bench = Bench::with_model("speeds_offered", |_| {});
    bench.open_dialog();
    bench.choose("Run", "crouch_walk");
    let warning = bench.read("is slower than the walk (1.5 m/s)");
    assert!(warning.contains("At 4.0 m/s the run takes 7 steps a second"));
    bench.choose("Run", "sprint");
    bench.read("At 4.0 m/s the run goes at 0.6");
    let offer = bench.read("Use speeds that suit the clips");
    bench.click(&offer);
    bench.click("Make player");
    let movement = bench.script::<SlopeMovement>("Player").unwrap();
    assert!((*movement.move_speed - 6.5).abs() < 0.2 && *movement.speed.sprint > 7.0);
}
