//! Whatever values a character is given, physics stays finite and no message comes twice.

use crate::{
    lab::*,
    saving::settings::{set, settings},
};
use fyrox::{
    core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng},
    scene::camera::Camera,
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
pub struct Stage {
    pub lab: Lab,
    name: String,
    pub platform: Handle<Node>,
    camera: Handle<Node>,
}

impl Stage {
    pub fn new(name: String) -> Self {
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

    pub fn movement(&mut self) -> Option<&mut SlopeMovement> {
        let body = self.lab.body;
        self.lab
            .graph()
            .try_get_node_mut(body)
            .ok()?
            .try_get_script_mut()
    }

    #[track_caller]
    pub fn play(&mut self, ticks: usize) {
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
    pub fn messages(&self) -> Vec<String> {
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
