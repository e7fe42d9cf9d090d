//! Seeded falls among clutter, on stairs and on slopes, from 30 to 144 Hz.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

/// A level, and where to stand in it.
fn level(kind: u64, random: &mut StdRng) -> (Vec<Block>, Vec3) {
    match kind % 4 {
        0 => (vec![wide_floor()], Vec3::zeros()),
        1 => (arena(random), Vec3::zeros()),
        2 => {
            let step = |it: usize| {
                Block::between(
                    v(-9.0, 0.0, 0.28 * it as f32),
                    v(9.0, 0.18 * (it + 1) as f32, 9.0),
                )
            };
            (
                (0..10).map(step).chain([wide_floor()]).collect(),
                v(0.0, 1.15, 1.5),
            )
        }
        _ => {
            let degrees = Vec3::x() * random.gen_range(10.0..30.0);
            (
                vec![wide_floor().turned(degrees, Vec3::zeros())],
                Vec3::y() * 0.1,
            )
        }
    }
}

/// A character that has been walking, and the blow that it is to take.
pub fn case(seed: u64, actor: Option<&Actor>) -> (Lab, Vec<Block>, Vec3) {
    let random = &mut StdRng::seed_from_u64(seed);
    let setting = Setting {
        hertz: rate_for(seed),
        made: Made::SOLID[(seed / 12 % 2) as usize],
        ..Default::default()
    };
    let (blocks, feet) = level(seed, random);
    let mut lab = Lab::faller_among(setting, actor, &blocks, feet);
    lab.steer(heading(random.gen_range(0.0..360.0)) * random.gen_range(0.0..1.0));
    lab.play(random.gen_range(0.1..0.5));
    lab.steer(Vec3::zeros());
    let blow = heading(random.gen_range(0.0..360.0)) * random.gen_range(0.0..5.0);
    (lab, blocks, blow + Vec3::y() * random.gen_range(0.0..2.0))
}

fn falls_rests_and_gets_up(seed: u64, actor: Option<&Actor>) {
    let (mut lab, blocks, blow) = case(seed, actor);
    let nodes = lab.graph().node_count();
    let lying = lab.fall_to_rest(blow).pop().unwrap();
    expect(
        "the deepest joint in the level",
        depth_in(&blocks, &lying),
        ..0.005,
    );
    let joints = lab.body_joints();
    assert_eq!(lab.play(1.0), []);
    expect(
        "the creep at rest",
        furthest(&lab.places(&joints), &lying),
        ..0.001,
    );

    lab.get_up();
    assert_eq!(lab.graph().node_count(), nodes);
    // This asserts that the capsule is clear of the level.
    lab.run(0.3);
}

#[test]
fn the_player_comes_to_rest_and_gets_up_anywhere() {
    for_each_seed(48, &[], |seed| falls_rests_and_gets_up(seed, None));
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn every_humanoid_comes_to_rest_and_gets_up_anywhere() {
    for actor in HUMANOIDS {
        println!("{}", actor.file);
        for_each_seed(24, &[], |seed| falls_rests_and_gets_up(seed, Some(actor)));
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_fbx_rig_and_one_with_shuffled_meshes_fall_and_get_up() {
    for (file, scale) in [("mannequin.fbx", 0.01), ("Knight-as-published.glb", 0.75)] {
        let (mut lab, _) = wearing(file, scale);
        let body = lab.body;
        lab.graph()[body].add_script(Knockdown::default());
        lab.play(0.5);
        let standing = lab.head().y;
        let lying = lab.fall_to_rest(v(0.0, 0.0, -3.0)).pop().unwrap();
        expect(file, extent(&lying, Vec3::y()).0, -0.005..);
        expect(file, lab.head().y, ..0.5 * standing);
        lab.get_up();
        expect_near(file, lab.head().y, standing, 0.05);
    }
}

#[test]
fn a_fall_from_high_up_or_a_hard_throw_does_not_go_through_a_thin_mesh() {
    for hertz in [30.0, 60.0, 144.0] {
        for (feet, blow) in [
            (Vec3::y() * 25.0, Vec3::zeros()),
            (Vec3::zeros(), v(0.0, 2.0, 25.0)),
        ] {
            let setting = Setting {
                hertz,
                made: Made::Mesh,
                ..Default::default()
            };
            let blocks = [
                wide_floor(),
                Block::between(v(-9.0, 0.0, 4.0), v(9.0, 9.0, 6.0)),
            ];
            let mut lab = Lab::faller_among(setting, None, &blocks, feet);
            lab.knockdown().fall(blow);
            let frames = lab.film_until(6.0, Knockdown::is_at_rest);
            expect(
                "the deepest joint on the way",
                depth_in(&blocks, frames.iter().flatten()),
                ..0.15,
            );
            expect(
                "the deepest at rest",
                depth_in(&blocks, frames.last().unwrap()),
                ..0.005,
            );
        }
    }
}

#[test]
fn a_hitch_at_any_stage_leaves_the_body_whole_and_on_the_floor() {
    for made in Made::SOLID.iter().copied() {
        for after in [0.0, 0.2, 0.5, 3.0] {
            let setting = Setting {
                made,
                ..Default::default()
            };
            let mut lab = Lab::faller_among(setting, None, &[wide_floor()], Vec3::zeros());
            lab.knockdown().fall(v(0.0, 0.0, 3.0));
            lab.play(after);
            (0..3).for_each(|_| step(&mut lab.engine, 1.0));
            let frames = lab.film_until(4.0, Knockdown::is_at_rest);
            expect(
                "the deepest joint",
                depth_in(&[wide_floor()], frames.iter().flatten()),
                ..0.05,
            );
            expect("the way that it has gone", lab.hips().norm(), ..3.0);
            lab.knockdown().get_up();
            lab.play(1.0);
            step(&mut lab.engine, 1.0);
            lab.play(2.0);
            expect("the head", lab.head().y, 1.5..);
        }
    }
}

#[test]
fn at_a_few_frames_a_second_it_stays_on_the_floor_and_the_camera_stays_with_it() {
    for_each_seed(16, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let setting = Setting {
            made: Made::SOLID[seed as usize % 2],
            ..Default::default()
        };
        let mut lab = Lab::faller_among(setting, None, &[wide_floor()], Vec3::zeros());
        let camera = lab.find::<fyrox::scene::camera::Camera>();
        let over_hips = |lab: &Lab| lab.shown_at(camera).y - lab.hips().y;
        let (usual, longest) = (over_hips(&lab), [0.1, 0.2, 0.5, 1.0][seed as usize / 2 % 4]);
        lab.fall_to_rest(-Vec3::z() * 2.5);
        match seed % 3 {
            0 => lab.knockdown().reset(),
            _ => lab.knockdown().get_up(),
        }
        for _ in 0..(6.0 / longest) as usize {
            step(&mut lab.engine, longest * random.gen_range(0.4..1.0));
            expect("the body's height", lab.position().y, -0.05..0.1);
            expect(
                "the camera's height over the hips",
                over_hips(&lab),
                0.0..usual + 0.3,
            );
        }
        expect("the head", lab.head().y, 1.5..);
    });
}

#[test]
fn it_falls_and_gets_up_under_any_gravity_at_any_size_and_far_out() {
    let case = |setting: Setting| {
        let mut lab = Lab::faller_among(setting, Some(&OWN), &[wide_floor()], Vec3::zeros());
        let standing = lab.head().y;
        let lying = lab.fall_to_rest(v(2.0, 0.0, 1.0)).pop().unwrap();
        let (low, high) = extent(&lying, Vec3::y());
        expect("the lowest joint", low, -0.005..0.1);
        expect("the highest joint", high, ..0.6);
        lab.get_up();
        expect_near("the head", lab.head().y, standing, 0.03);
    };
    sweep_worlds(&[Made::Boxes], case);
    case(Setting {
        origin: v(3000.0, 0.0, -4000.0),
        ..Default::default()
    });
}
