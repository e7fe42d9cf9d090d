//! Whatever values a character is given, physics stays finite and no message comes twice.

use crate::lab::{inspector::set, *};
use fyrox::core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng};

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

#[test]
fn every_setting_takes_every_wild_value_with_one_message() {
    let numbers = BusyScene::new("Listing".into()).numbers();
    expect("the number of settings", numbers.len() as f32, 40.0..);
    for (index, (_, setting)) in numbers.iter().enumerate() {
        let mut scene = BusyScene::new(format!("Wild {setting}"));
        let node = scene.numbers()[index].0;
        for (round, value) in WILD.into_iter().enumerate() {
            set(&mut scene.lab.graph()[node], setting, Box::new(value));
            scene
                .lab
                .movement()
                .set_move_direction(heading(round as f32 * 100.0));
            scene.lab.movement().set_crouching(round % 3 == 1);
            scene.lab.movement().jump();
            scene.play(8);
        }
        let (messages, field) = (scene.messages(), setting.split_once('.').unwrap().1);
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

fn command(scene: &mut BusyScene, random: &mut StdRng) {
    let (vector, switch) = (wild_vector(random), random.gen_bool(0.5));
    let camera = scene.camera;
    if let Ok(camera) = scene.lab.graph().try_get_node_mut(camera) {
        camera
            .try_get_script_mut::<FollowCamera>()
            .unwrap()
            .orbit(vector.x, vector.y);
    }
    let Some(movement) = scene.movement() else {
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
        let (mut scene, random) = (
            BusyScene::new(format!("Commanded {seed}")),
            &mut StdRng::seed_from_u64(seed),
        );
        for _ in 0..40 {
            command(&mut scene, random);
            scene.play(3);
        }
        scene.messages();
        let lab = &mut scene.lab;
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
