//! The scene changes under a character, or other code reaches for its body.

use crate::lab::*;
use fyrox::{
    core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng},
    resource::model::ModelResourceExtension,
    scene::mesh::Mesh,
};

/// Deletes, disables, scales, moves or copies some part of the scene, or changes its gravity.
fn meddle(scene: &mut BusyScene, random: &mut StdRng) {
    let (body, lab) = (scene.lab.body, &mut scene.lab);
    let root = lab.graph().get_root();
    let mut is_wanted = |node: &Node| random.gen_bool(0.1) || !node.is_pivot();
    let nodes = lab
        .graph()
        .pair_iter()
        .filter(|(handle, node)| *handle != root && is_wanted(node));
    let Some(&node) = nodes
        .map(|(handle, _)| handle)
        .collect::<Vec<_>>()
        .choose(random)
    else {
        return;
    };
    let graph = lab.graph();
    match random.gen_range(0..9) {
        0 if node != body => graph.remove_node(node),
        1 | 2 => {
            let is_enabled = graph[node].is_enabled();
            graph[node].set_enabled(!is_enabled);
        }
        3 => _ = graph[node].set_visibility(random.gen_bool(0.5)),
        4 | 5 => {
            let scale = Vec3::from_fn(|_, _| *[0.0, -1.0, 1.0, 1.0, 50.0].choose(random).unwrap());
            graph[node].local_transform_mut().set_scale(scale);
        }
        6 => {
            let gravity = [
                Vec3::zeros(),
                v(0.0, -9.81, 0.0),
                v(9.81, 0.0, 0.0),
                v(0.0, 500.0, 0.0),
            ];
            *graph.physics.gravity = *gravity.choose(random).unwrap();
        }
        7 if graph.is_valid_handle(body) => {
            let (copy, _) = graph.copy_node_inplace(body, &mut |_, _| true);
            for (index, node) in graph
                .traverse_handle_iter(copy)
                .collect::<Vec<_>>()
                .into_iter()
                .enumerate()
            {
                graph[node].set_name(format!("Copy {index}"));
            }
        }
        _ => {}
    }
}

#[test]
fn any_part_of_the_scene_can_go_or_change_during_play() {
    for seed in 0..60 {
        println!("seed {seed}");
        let (mut scene, random) = (
            BusyScene::new(format!("Meddled {seed}")),
            &mut StdRng::seed_from_u64(seed),
        );
        for round in 0..12 {
            meddle(&mut scene, random);
            if let Some(movement) = scene.movement() {
                movement.set_move_direction(heading(round as f32 * 70.0));
                movement.jump();
            }
            scene.play(6);
        }
        scene.messages();
    }
}

#[test]
fn losing_a_bone_the_model_or_the_platform_leaves_it_walking() {
    type Loss = fn(&mut BusyScene) -> Handle<Node>;
    let losses: [(&str, Loss, usize); 3] = [
        (
            "bone",
            |scene| {
                let skin: &Mesh = scene.lab.node(scene.lab.find::<Mesh>()).cast().unwrap();
                *skin.surfaces()[0].bones().last().unwrap()
            },
            0,
        ),
        (
            "model",
            |scene| {
                let mut above = std::iter::successors(Some(scene.lab.find::<Mesh>()), |node| {
                    Some(scene.lab.node(*node).parent())
                });
                above
                    .find(|node| scene.lab.node(*node).parent() == scene.lab.body)
                    .unwrap()
            },
            2,
        ),
        ("platform", |scene| scene.platform, 0),
    ];
    for (what, loss, most_messages) in losses {
        for deletes in [true, false] {
            let mut scene = BusyScene::new(format!("Bereft {what} {deletes}"));
            let node = loss(&mut scene);
            match deletes {
                true => scene.lab.graph().remove_node(node),
                false => _ = scene.lab.graph()[node].set_enabled(false),
            }
            scene.lab.movement().set_move_direction(-Vec3::x());
            scene.play(60);
            expect_near(what, scene.lab.run(0.5).hugs().speed(), SPEED, 0.08);
            assert!(
                scene.messages().len() <= most_messages,
                "{:?}",
                scene.messages()
            );
        }
    }
}

#[test]
fn a_capsule_or_a_body_that_is_disabled_and_enabled_again_goes_on() {
    for is_body in [true, false] {
        let mut scene = BusyScene::new(format!("Paused {is_body}"));
        let node = if is_body {
            scene.lab.body
        } else {
            scene.lab.capsule
        };
        scene.lab.movement().set_move_direction(-Vec3::x());
        scene.play(60);
        scene.lab.graph()[node].set_enabled(false);
        scene.play(10);
        scene.lab.graph()[node].set_enabled(true);
        scene.play(40);
        expect_near("the speed", scene.lab.run(0.5).hugs().speed(), SPEED, 0.08);
        assert_eq!(scene.messages().len(), usize::from(!is_body));
    }
}

#[test]
fn a_mirrored_model_is_fitted_and_one_scaled_to_nothing_is_waited_for() {
    let mut scene = BusyScene::new("Scaled".into());
    let (top, lab) = (scene.lab.capsule_span().1, &mut scene.lab);
    let model = lab.node(lab.find::<Mesh>()).parent();
    for scale in [v(-1.0, 1.0, 1.0), Vec3::zeros(), Vec3::repeat(1.0)] {
        lab.graph()[model].local_transform_mut().set_scale(scale);
        lab.run(0.5).stays_grounded();
        expect_near("the top", lab.capsule_span().1, top, 0.02);
    }
    assert!(
        matches!(&scene.messages()[..], [only] if only.contains("scale")),
        "{:?}",
        scene.messages()
    );
}

#[test]
fn a_prefab_under_a_moved_and_turned_node_walks_in_world_space() {
    let random = &mut StdRng::seed_from_u64(1);
    for _ in 0..12 {
        let mut lab = Lab::default();
        lab.ground(&ramp(30.0, 20.0));
        let root = lab.graph().get_root();
        let parent = lab.add_pivot(root, Vec3::from_fn(|_, _| random.gen_range(-50.0..50.0)));
        let turn =
            UnitQuaternion::from_scaled_axis(Vec3::from_fn(|_, _| random.gen_range(-1.5..1.5)));
        lab.graph()[parent].local_transform_mut().set_rotation(turn);
        let body = lab
            .load("npc.rgs")
            .instantiate(&mut lab.engine.scenes[lab.scene]);
        lab.graph().link_nodes(body, parent);
        lab.watch_first_character();
        lab.movement().teleport(v(0.0, 0.05, 0.0));
        lab.movement().set_move_direction(Vec3::z());
        lab.run_unchecked(90);
        let start = lab.shown_at(body);
        lab.run_unchecked(60);
        let climb = (lab.shown_at(body) - start) / *lab.movement().move_speed;
        expect(
            "the error in the climb",
            (climb - v(0.0, 0.5, 0.866)).norm(),
            ..0.02,
        );
        expect(
            "the lean",
            lab.node(body).up_vector().normalize().y,
            0.9999..,
        );
        assert!(lab.movement().is_grounded());
    }
}

#[test]
fn with_no_gravity_it_walks_on_a_floor_and_floats_off_one() {
    let mut lab = Lab::on_floor(Setting::default());
    *lab.graph().physics.gravity = Vec3::zeros();
    expect("the walk", lab.walk(Vec3::z(), 1.0).hugs().moved().z, 3.7..);
    lab.movement().teleport(Vec3::y() * 3.0);
    expect_near("the height", lab.stop(1.0).end().y, 3.0, 0.001);
}

#[test]
fn a_game_saved_in_mid_jump_finishes_the_jump() {
    for seconds in [0.1, 0.3, 0.7] {
        let mut lab = Lab::with_player();
        let body = lab.body;
        *lab.script::<PlayerInput>(body).enabled = false;
        lab.walk(Vec3::z(), 0.5);
        lab.jump(seconds);
        let file = format!("mid-jump-{seconds}.rgs");
        lab.save(&file);
        let unsaved = lab.run(1.5);

        let mut loaded = Lab::default();
        loaded.instantiate(&file);
        loaded.watch_first_character();
        loaded.movement().set_move_direction(Vec3::z());
        let flight = loaded.run(1.5);
        expect_near("the apex", flight.apex(), unsaved.apex(), 0.03);
        expect(
            "the landing place",
            (flight.end() - unsaved.end()).norm(),
            ..0.15,
        );
        assert_eq!(flight.landings().len(), 1);
    }
}

#[test]
fn code_that_keeps_writing_the_velocity_gets_one_warning_and_a_force_none() {
    type Rival = fn(&mut RigidBody);
    let rivals: [(&str, Rival, usize); 4] = [
        (
            "Steered",
            |body| _ = body.set_lin_vel(v(2.0, body.lin_vel().y, 0.0)),
            1,
        ),
        (
            "Held",
            |body| _ = body.set_lin_vel(v(0.0, body.lin_vel().y, 0.0)),
            1,
        ),
        ("Blown", |body| body.apply_force(Vec3::x() * 300.0), 0),
        ("Left alone", |_| {}, 0),
    ];
    for (name, rival, expected) in rivals {
        let mut lab = Lab::on_floor(Setting::default());
        let body = lab.body;
        lab.graph()[body].set_name(name);
        lab.movement().set_move_direction(Vec3::z());
        lab.run_with(3.0, |lab, _| rival(lab.rigid_body(body)));
        assert_eq!(
            warnings_about(&format!("\"{name}\"")).len(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn a_second_movement_script_stands_aside_with_one_warning() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Doubled");
    lab.graph()[body].add_script(SlopeMovement::default());
    expect("the walk", lab.walk(Vec3::z(), 1.0).hugs().moved().z, 3.7..);
    expect_near("the jump", lab.jump(1.5).apex(), 1.2, 0.024);
    assert_eq!(warnings_about("\"Doubled\"").len(), 1);
}
