//! Whatever is done to a character, physics stays finite and no message comes twice.

use crate::{
    lab::*,
    saving::{set, settings},
};
use fyrox::{
    core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng},
    resource::model::ModelResourceExtension,
    scene::{camera::Camera, mesh::Mesh},
};

const WILD: [f32; 9] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    -1.0,
    -1.0e30,
    0.0,
    1.0e-40,
    1.0e9,
    f32::MAX,
];

/// The shipped player, with all its scripts, on a moving platform beside a crate and stairs.
struct Stage {
    lab: Lab,
    name: String,
    platform: Handle<Node>,
    camera: Handle<Node>,
}

impl Stage {
    fn new(name: String) -> Self {
        let mut lab = Lab::with_player();
        lab.ground(&stairs(0.18, 0.28, 4));
        let slab = ColliderShape::cuboid(2.0, 0.1, 1.5);
        let platform = lab.add_body(
            RigidBodyType::KinematicPositionBased,
            slab,
            v(0.0, -0.05, 0.0),
            1.0,
        );
        let mut ride = MovingPlatform::default();
        *ride.travel = v(1.0, 0.2, 0.0);
        lab.graph()[platform].add_script(ride);
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.3, 0.3, 0.3),
            v(1.0, 0.4, 0.0),
            5.0,
        );
        let (body, camera) = (lab.body, lab.find::<Camera>());
        *lab.script::<PlayerInput>(body).enabled = false;
        for (node, role) in [(body, "body"), (camera, "camera"), (platform, "platform")] {
            lab.graph()[node].set_name(format!("{name} {role}"));
        }
        lab.run_unchecked(10);
        Self {
            lab,
            name,
            platform,
            camera,
        }
    }

    fn movement(&mut self) -> Option<&mut SlopeMovement> {
        let body = self.lab.body;
        self.lab
            .graph()
            .try_get_node_mut(body)
            .ok()?
            .try_get_script_mut()
    }

    #[track_caller]
    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.lab.run_unchecked(1);
            for node in self.lab.graph().linear_iter() {
                let mut sum = node.local_transform().matrix().sum();
                if let Some(body) = node.cast::<RigidBody>() {
                    sum += body.lin_vel().sum() + body.ang_vel().sum() + body.mass();
                }
                if let Some(ColliderShape::Capsule(shape)) = node.cast().map(Collider::shape) {
                    sum += shape.begin.sum() + shape.end.sum() + shape.radius;
                }
                assert!(
                    sum.is_finite(),
                    "{}: \"{}\" is not finite",
                    self.name,
                    node.name()
                );
            }
        }
    }

    /// What was logged about this stage, none of it twice.
    fn messages(&self) -> Vec<String> {
        let mut messages = warnings_about(&format!("on \"{} ", self.name));
        messages.sort();
        assert!(
            messages.windows(2).all(|pair| pair[0] != pair[1]),
            "{messages:?}"
        );
        messages
    }

    /// Every number among the settings, with its node.
    fn numbers(&self) -> Vec<(Handle<Node>, String)> {
        let of_node = |node| {
            let all = settings(self.lab.node(node)).into_iter();
            let numbers =
                all.filter(|(_, value)| value.contains('.') && value.parse::<f32>().is_ok());
            numbers.map(move |(name, _)| (node, name))
        };
        [self.lab.body, self.camera, self.platform]
            .into_iter()
            .flat_map(of_node)
            .collect()
    }
}

#[test]
fn every_setting_takes_every_wild_value_with_one_message() {
    let numbers = Stage::new("Listing".into()).numbers();
    expect("the number of settings", numbers.len() as f32, 40.0..);
    for (index, (_, setting)) in numbers.iter().enumerate() {
        let mut stage = Stage::new(format!("Wild {setting}"));
        let node = stage.numbers()[index].0;
        for (round, value) in WILD.into_iter().enumerate() {
            set(&mut stage.lab.graph()[node], setting, Box::new(value));
            stage
                .lab
                .movement()
                .set_move_direction(heading(round as f32 * 100.0));
            stage.lab.movement().set_crouching(round % 3 == 1);
            stage.lab.movement().jump();
            stage.play(8);
        }
        let (messages, field) = (stage.messages(), setting.split_once('.').unwrap().1);
        let about_it = messages
            .iter()
            .filter(|message| message.contains(&format!("`{field}` is")));
        assert_eq!(about_it.count(), 1, "{setting}: {messages:?}");
    }
}

fn wild_vector(random: &mut StdRng) -> Vec3 {
    Vec3::from_fn(|_, _| match random.gen_bool(0.5) {
        true => *WILD.choose(random).unwrap(),
        false => random.gen_range(-3.0..3.0),
    })
}

fn command(stage: &mut Stage, random: &mut StdRng) {
    let (vector, switch) = (wild_vector(random), random.gen_bool(0.5));
    let camera = stage.camera;
    if let Ok(camera) = stage.lab.graph().try_get_node_mut(camera) {
        camera
            .try_get_script_mut::<FollowCamera>()
            .unwrap()
            .orbit(vector.x, vector.y);
    }
    let Some(movement) = stage.movement() else {
        return;
    };
    match random.gen_range(0..10) {
        0 => movement.set_move_direction(vector),
        1 => movement.set_move_velocity(vector),
        2 => movement.set_root_motion(switch.then_some(vector)),
        3 => movement.set_facing_direction(switch.then_some(vector)),
        4 => movement.knock_back(vector),
        5 => movement.launch(vector),
        6 => movement.teleport(vector),
        7 => movement.set_crouching(switch),
        8 => movement.release_jump(),
        _ => movement.jump(),
    }
}

#[test]
fn every_method_takes_wild_arguments_and_the_character_recovers() {
    for seed in 0..20 {
        let (mut stage, random) = (
            Stage::new(format!("Commanded {seed}")),
            &mut StdRng::seed_from_u64(seed),
        );
        for _ in 0..40 {
            command(&mut stage, random);
            stage.play(3);
        }
        stage.messages();
        let lab = &mut stage.lab;
        lab.movement().set_root_motion(None);
        lab.movement().set_crouching(false);
        lab.movement().teleport(v(8.0, 0.1, -3.0));
        lab.movement().set_move_direction(Vec3::x());
        lab.run_unchecked(60);
        expect_near(
            "the speed afterwards",
            lab.run(0.5).hugs().speed(),
            SPEED,
            0.08,
        );
    }
}

/// Deletes, disables, scales, moves or copies some part of the scene, or changes its gravity.
fn meddle(stage: &mut Stage, random: &mut StdRng) {
    let (body, lab) = (stage.lab.body, &mut stage.lab);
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
        let (mut stage, random) = (
            Stage::new(format!("Meddled {seed}")),
            &mut StdRng::seed_from_u64(seed),
        );
        for round in 0..12 {
            meddle(&mut stage, random);
            if let Some(movement) = stage.movement() {
                movement.set_move_direction(heading(round as f32 * 70.0));
                movement.jump();
            }
            stage.play(6);
        }
        stage.messages();
    }
}

#[test]
fn losing_a_bone_the_model_or_the_platform_leaves_it_walking() {
    type Loss = fn(&mut Stage) -> Handle<Node>;
    let losses: [(&str, Loss, usize); 3] = [
        (
            "bone",
            |stage| {
                let skin: &Mesh = stage.lab.node(stage.lab.find::<Mesh>()).cast().unwrap();
                *skin.surfaces()[0].bones().last().unwrap()
            },
            0,
        ),
        (
            "model",
            |stage| {
                let mut above = std::iter::successors(Some(stage.lab.find::<Mesh>()), |node| {
                    Some(stage.lab.node(*node).parent())
                });
                above
                    .find(|node| stage.lab.node(*node).parent() == stage.lab.body)
                    .unwrap()
            },
            2,
        ),
        ("platform", |stage| stage.platform, 0),
    ];
    for (what, loss, most_messages) in losses {
        for deletes in [true, false] {
            let mut stage = Stage::new(format!("Bereft {what} {deletes}"));
            let node = loss(&mut stage);
            match deletes {
                true => stage.lab.graph().remove_node(node),
                false => _ = stage.lab.graph()[node].set_enabled(false),
            }
            stage.lab.movement().set_move_direction(-Vec3::x());
            stage.play(60);
            expect_near(what, stage.lab.run(0.5).hugs().speed(), SPEED, 0.08);
            assert!(
                stage.messages().len() <= most_messages,
                "{:?}",
                stage.messages()
            );
        }
    }
}

#[test]
fn a_capsule_or_a_body_that_is_disabled_and_enabled_again_goes_on() {
    for is_body in [true, false] {
        let mut stage = Stage::new(format!("Paused {is_body}"));
        let node = if is_body {
            stage.lab.body
        } else {
            stage.lab.capsule
        };
        stage.lab.movement().set_move_direction(-Vec3::x());
        stage.play(60);
        stage.lab.graph()[node].set_enabled(false);
        stage.play(10);
        stage.lab.graph()[node].set_enabled(true);
        stage.play(40);
        expect_near("the speed", stage.lab.run(0.5).hugs().speed(), SPEED, 0.08);
        assert_eq!(stage.messages().len(), usize::from(!is_body));
    }
}

#[test]
fn a_mirrored_model_is_fitted_and_one_scaled_to_nothing_is_waited_for() {
    let mut stage = Stage::new("Scaled".into());
    let (top, lab) = (stage.lab.capsule_span().1, &mut stage.lab);
    let model = lab.node(lab.find::<Mesh>()).parent();
    for scale in [v(-1.0, 1.0, 1.0), Vec3::zeros(), Vec3::repeat(1.0)] {
        lab.graph()[model].local_transform_mut().set_scale(scale);
        lab.run(0.5).stays_grounded(); expect_near("the top", lab.capsule_span().1, top, 0.02);
    }
    assert!(
        matches!(&stage.messages()[..], [only] if only.contains("scale")),
        "{:?}",
        stage.messages()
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
        // Physics takes two ticks to see a new level, and the character waits for that.
loaded.run(2.0 / 60.0);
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
