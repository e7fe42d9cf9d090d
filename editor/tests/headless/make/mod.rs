//! Make Character.

mod clips;
mod dialog;
mod placing;
mod rigs;
mod trial;
mod upgrade;

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        named,
        project::{at, mannequin},
        v, Vec3,
    },
    game::{Game, FLIGHT},
};
use clips::{clips, layer};
use fyrox::{
    core::uuid::Uuid,
    generic_animation::AnimationSignal,
    graph::SceneGraph,
    gui::message::KeyCode,
    scene::{
        animation::absm::{AnimationBlendingStateMachine, State},
        camera::CameraBuilder,
        collider::{ColliderBuilder, ColliderShape},
        pivot::PivotBuilder,
        rigidbody::RigidBodyBuilder,
    },
};
use surefoot::{
    CharacterAnimator, DynamicCapsule, FollowCamera, FootPlacement, PlayerInput, SlopeMovement,
};
use surefoot_editor::{Control, Role, Survey};

/// The capsule's bottom and top over the body's origin, and its radius.
pub fn capsule(bench: &Bench) -> [f32; 3] {
    bench.graph(
        |graph| match graph[named(graph, "Capsule")].as_collider().shape() {
            ColliderShape::Capsule(s) => [s.begin.y - s.radius, s.end.y + s.radius, s.radius],
            other => panic!("{other:?}"),
        },
    )
}

#[test]
fn a_dropped_model_runs_and_jumps_after_three_clicks_and_play() {
    let mut bench = Bench::with_model("player", |_| {});
    bench.click("Make Character...");
    bench.click("Make player");
    assert_eq!(bench.clicks, 3);
    assert_eq!(bench.selected(), bench.node("Player"));
    assert_eq!(
        bench.children("Player")[1..],
        ["Capsule", "StateMachine", "Camera"]
    );
    let [bottom, top, radius] = capsule(&bench);
    assert!(
        bottom.abs() < 0.02 && (top - 1.8).abs() < 0.04,
        "{bottom} to {top}"
    );
    assert!((0.1..0.4).contains(&radius), "{radius}");

    bench.save();
    let mut game = Game::load("Player");
    game.assert_runs_and_jumps("run", &FLIGHT);
    game.key(KeyCode::KeyW, true);
    for (key, state) in [
        (KeyCode::ShiftLeft, "sprint"),
        (KeyCode::KeyC, "crouch_walk"),
    ] {
        game.key(key, true);
        assert_eq!(game.run(1.0).states.last().unwrap(), state);
        game.key(key, false);
    }
    assert_eq!(bench.editor.complaints("\"Player\""), [""; 0]);
}

#[test]
fn a_jump_plays_its_take_off_its_flight_and_its_landing_in_turn() {
    let bench = Bench::with_player("jump_clips", |_| {});
    bench.graph(|graph| {
        for clip in clips(graph).animations_mut().iter_mut() {
            clip.add_signal(AnimationSignal::new(Uuid::new_v4(), "begun", 0.03));
        }
    });
    bench.save();
    let mut game = Game::load("Player");
    game.key(KeyCode::Space, true);
    let mut played = Vec::new();
    for _ in 0..120 {
        game.step();
        played.extend(
            game.animator()
                .signals()
                .iter()
                .map(|signal| signal.clip.clone()),
        );
    }
    let animator = game.animator();
    let named = [
        &animator.take_off_clip,
        &animator.jump_clip,
        &animator.landing_clip,
    ];
    assert_eq!(played, named.map(|clip| clip.to_string()));
}

#[test]
fn each_gait_gets_the_speed_that_it_was_made_for() {
    let bench = Bench::with_player("speeds", |_| {});
    let animator = bench.script::<CharacterAnimator>("Player").unwrap();
    // From the mannequin's generator.
    let made_for = [
        ("walk", 1.5),
        ("run", 4.0),
        ("sprint", 6.5),
        ("crouch_walk", 1.4),
    ];
    assert_eq!(animator.clip_speeds.len(), made_for.len());
    for (measured, (clip, speed)) in animator.clip_speeds.iter().zip(made_for) {
        assert_eq!(measured.clip, clip);
        assert!((measured.speed / speed - 1.0).abs() < 0.05, "{measured:?}");
    }
}

#[test]
fn one_undo_takes_it_all_back_and_one_redo_returns_it() {
    let mut bench = Bench::with_model("undo", |graph| {
        CameraBuilder::new(at("Overview", v(0.0, 9.0, 0.0))).build(graph);
    });
    let (model, root) = (bench.selected(), bench.scene_root());
    bench.graph(move |graph| {
        graph[model]
            .local_transform_mut()
            .set_scale(Vec3::repeat(100.0));
        let later = PivotBuilder::new(at("Later sibling", Vec3::zeros())).build(graph);
        graph.link_nodes(later, root);
    });
    let before = bench.save();
    bench.make("Make player");
    let after = bench.save();
    assert!(before != after);
    assert!(!bench.graph(|graph| graph[named(graph, "Overview")].as_camera().is_enabled()));

    for _ in 0..2 {
        bench.undo();
        assert_eq!(bench.selected(), model);
        assert_same_scene(&bench.save(), &before);
        bench.redo();
        assert_eq!(bench.selected(), bench.node("Player"));
        assert_same_scene(&bench.save(), &after);
    }
    Game::load("Player").assert_runs_and_jumps("run", &FLIGHT);

    // A new command drops the undone one for good.
    bench.undo();
    bench.make("Make NPC");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn an_npc_has_no_input_or_camera_until_it_is_made_a_player() {
    let mut bench = Bench::with_model("npc", |_| {});
    bench.make("Make NPC");
    assert_eq!(bench.children("Npc")[1..], ["Capsule", "StateMachine"]);
    assert!(bench.script::<PlayerInput>("Npc").is_none());
    let npc = bench.save();
    let mut game = Game::load("Npc");
    game.movement().set_move_direction(Vec3::x() * 0.3);
    assert_eq!(game.run(1.0).states.last().unwrap(), "walk");

    let steps = bench.undo_steps();
    bench.make("Make NPC");
    assert_eq!(bench.undo_steps(), steps, "nothing was missing");
    assert_same_scene(&bench.save(), &npc);

    bench.make("Make player");
    assert_eq!(
        bench.children("Npc")[1..],
        ["Capsule", "StateMachine", "Camera"]
    );
    assert!(bench.script::<FollowCamera>("Camera").is_some());
    assert_eq!(
        bench.graph(|graph| graph[named(graph, "Npc")].script_count()),
        6
    );
    bench.undo();
    assert_same_scene(&bench.save(), &npc);
}

#[test]
fn an_existing_body_keeps_what_it_has() {
    let mut bench = Bench::with_model("existing", |graph| {
        let shape = ColliderShape::capsule(v(0.0, 0.4, 0.0), v(0.0, 1.2, 0.0), 0.4);
        let capsule = ColliderBuilder::new(at("Capsule", Vec3::zeros())).with_shape(shape);
        let eyes = CameraBuilder::new(at("Eyes", v(0.0, 1.6, 0.0))).build(graph);
        let mut movement = SlopeMovement::default();
        *movement.max_slope_angle = 33.0;
        let base = at("Hero", Vec3::zeros())
            .with_child(capsule.build(graph))
            .with_child(eyes);
        RigidBodyBuilder::new(base.with_script(movement)).build(graph);
    });
    let (model, hero) = (bench.selected(), bench.node("Hero"));
    bench.graph(move |graph| graph.link_nodes(model, hero));
    let (before, shape) = (bench.save(), capsule(&bench));
    // With the model selected, not the body.
    bench.open_dialog();
    bench.read("\"Hero\" is a body already");
    bench.click("Make player");

    assert_eq!(bench.children("Hero")[3..], ["StateMachine"]);
    assert_eq!(capsule(&bench), shape);
    assert_eq!(
        *bench
            .script::<SlopeMovement>("Hero")
            .unwrap()
            .max_slope_angle,
        33.0
    );
    assert!(bench.script::<DynamicCapsule>("Hero").is_some());
    assert!(bench.script::<FootPlacement>("Hero").is_some());
    assert_eq!(bench.graph(move |graph| graph[hero].script_count()), 6);
    bench.save();
    Game::load("Hero").assert_runs_and_jumps("run", &FLIGHT);
    Game::load("Hero").assert_stops_upright_when_switched_off();
    bench.undo();
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn a_new_player_stops_upright_when_it_is_switched_off() {
    let bench = Bench::with_player("cutscene", |_| {});
    bench.save();
    Game::load("Player").assert_stops_upright_when_switched_off();
}

#[test]
fn a_bare_body_gets_a_capsule_and_moves() {
    let mut bench = Bench::new("bare", &[], |graph| {
        RigidBodyBuilder::new(at("Hero", Vec3::zeros())).build(graph);
    });
    bench.select(bench.node("Hero"));
    bench.make("Make player");
    bench.save();
    let mut game = Game::load("Hero");
    game.assert_no_faults();
    game.key(KeyCode::KeyW, true);
    assert!(game.run(1.0).travel.z > 3.5);
}

#[test]
fn the_users_own_state_machine_is_fed_and_left_alone() {
    let mut bench = Bench::with_player("own_machine", |_| {});
    let player = bench.node("Player");
    bench.graph(move |graph| {
        graph[player].remove_script(3);
    });
    assert!(bench.script::<CharacterAnimator>("Player").is_none());
    bench.open_dialog();
    bench.read("already has a state machine");
    bench.click("Make player");
    assert_eq!(bench.children("Player").len(), 4);
    bench.save();
    Game::load("Player").assert_runs_and_jumps("run", &FLIGHT);
}

#[test]
fn a_second_player_takes_over_unless_told_not_to() {
    for takes_over in [true, false] {
        let mut bench = Bench::with_player("second", |_| {});
        bench.select(bench.node("Floor"));
        bench.drag_into_scene("mannequin.glb");
        bench.open_dialog();
        bench.read("other cameras or players: \"Player\", \"Camera\"");
        if !takes_over {
            bench.click("A new player switches their view and input off");
        }
        bench.click("Make player");
        assert!(*bench.script::<PlayerInput>("Player 2").unwrap().enabled);
        assert_eq!(
            *bench.script::<PlayerInput>("Player").unwrap().enabled,
            !takes_over
        );
        bench.undo();
        assert!(*bench.script::<PlayerInput>("Player").unwrap().enabled);
    }
}

#[test]
fn the_user_corrects_a_proposed_clip() {
    let mut bench = Bench::with_model("correct", |_| {});
    bench.open_dialog();
    for (role, clip) in [("Run", "sprint"), ("Land", "(none)")] {
        bench.choose(role, clip);
    }
    bench.click("Make player");
    let animator = bench.script::<CharacterAnimator>("Player").unwrap();
    assert!(animator.clip_speeds.iter().all(|entry| entry.clip != "run"));
    assert!(animator.clip_speeds[1].speed > 6.0);
    bench.save();
    Game::load("Player").assert_runs_and_jumps("run", &FLIGHT[..3]);
}

#[test]
fn a_lone_idle_with_a_state_of_the_users_beside_it_takes_more_clips() {
    let bench = Bench::with_model("lone_idle", |_| {});
    let (model, root) = (bench.selected(), bench.scene_root());
    let size = bench.graph(move |graph| {
        let survey = Survey::of(graph, root, model).unwrap();
        let whole = survey.proposal(Control::Npc);
        let mut recipe = whole.clone();
        recipe
            .cast
            .retain(|role, _| matches!(role, Role::Idle | Role::Jump));
        let body = survey.make(graph, &recipe).unwrap();
        layer(graph).add_state(State::new("bow", Default::default()));
        Survey::of(graph, root, body)
            .unwrap()
            .make(graph, &whole)
            .unwrap();
        let layer = layer(graph);
        (
            layer.states().alive_count(),
            layer.transitions().alive_count(),
        )
    });
    assert_eq!(size, (8, 20));
}

#[test]
fn any_choice_of_roles_makes_a_sound_machine() {
    let bench = Bench::with_model("roles", |_| {});
    let (model, root) = (bench.selected(), bench.scene_root());
    let faults = bench.graph(move |original| {
        let mut faults = Vec::new();
        // Steps of 7 leave each role in and out with each other role.
        for choice in (0..512).step_by(7) {
            let mut graph = original
                .clone_ex(
                    root,
                    true,
                    &mut |_, _| true,
                    &mut |_, _| {},
                    &mut |_, _, _| {},
                )
                .0;
            let survey = Survey::of(&graph, root, model).unwrap();
            let mut recipe = survey.proposal(Control::Npc);
            recipe
                .cast
                .retain(|role, _| (2 * choice + 1) >> *role as usize & 1 == 1);
            let body = survey.make(&mut graph, &recipe).unwrap();
            faults.extend(
                surefoot::checks::check(&graph, body)
                    .iter()
                    .map(|f| format!("{choice}: {f}")),
            );
            let machine =
                graph[named(&graph, "StateMachine")].cast::<AnimationBlendingStateMachine>();
            let layer = &machine.unwrap().machine().layers()[0];
            let animator = graph[body].try_get_script::<CharacterAnimator>().unwrap();
            let played_once = [
                &animator.take_off_clip,
                &animator.jump_clip,
                &animator.landing_clip,
            ];
            let played_once = played_once.iter().filter(|clip| !clip.is_empty()).count();
            assert_eq!(
                layer.states().alive_count() as usize + played_once,
                recipe.cast.len()
            );
            assert!(layer.transitions().alive_count() <= 20);
            let idle = layer.find_state_by_name_ref(Role::Idle.state()).unwrap().0;
            for (state, _) in layer
                .states()
                .pair_iter()
                .filter(|(state, _)| *state != idle)
            {
                let mut ways_out = layer.transitions().iter().filter(|t| t.source() == state);
                assert!(ways_out.next().is_some(), "{choice}: a dead end");
            }
        }
        faults
    });
    assert_eq!(faults, [""; 0]);
}

#[test]
fn what_cannot_be_a_character_is_refused_by_name() {
    let mut bench = Bench::new("refused", &[mannequin()], |graph| {
        PivotBuilder::new(at("Marker", Vec3::zeros())).build(graph);
        let floor = named(graph, "Floor");
        PivotBuilder::new(at("Level", Vec3::zeros()).with_child(floor)).build(graph);
    });
    let before = bench.save();
    for (node, cause) in [
        (bench.scene_root(), "is the scene's root"),
        (bench.node("Marker"), "\"Marker\" has no mesh"),
        (bench.node("Level"), "\"Level\" holds characters or scenery"),
    ] {
        bench.select(node);
        bench.open_dialog();
        assert_eq!(bench.editor.complaints(cause).len(), 1, "{cause}");
        bench.click("OK");
    }
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn cancel_and_bad_recipes_change_nothing() {
    let mut bench = Bench::with_model("cancel", |_| {});
    let (before, model, root) = (bench.save(), bench.selected(), bench.scene_root());
    bench.make("Cancel");
    bench.graph(move |graph| {
        let survey = Survey::of(graph, root, model).unwrap();
        for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            let mut recipe = survey.proposal(Control::Npc);
            recipe.scale = scale;
            let refusal = survey.make(graph, &recipe).unwrap_err().to_string();
            assert!(refusal.contains("cannot be scaled"), "{refusal}");
        }
        let mut recipe = survey.proposal(Control::Npc);
        recipe.cast.insert(Role::Run, "gallop".into());
        let refusal = survey.make(graph, &recipe).unwrap_err().to_string();
        assert!(refusal.contains("no clip \"gallop\""), "{refusal}");
    });
    assert_same_scene(&bench.save(), &before);
}
