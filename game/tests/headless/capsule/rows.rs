//! An animal's row of capsules moves and turns as one, follows the slope, and is never doubled.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

/// Degrees by which the row rises towards +Z.
fn pitch(lab: &Lab) -> f32 {
    let (a, b, _) = lab.capsule_shape();
    ((b.y - a.y) * (b.z - a.z).signum())
        .atan2((b - a).xz().norm())
        .to_degrees()
}

fn follows_a_hill(lab: &mut Lab) {
    let top = 8.0 * tan(25.0);
    lab.ground(&[(3.0, 0.0), (11.0, top), (16.0, top), (24.0, 0.0)]);
    for (z, slope) in [(7.0, 25.0), (13.5, 0.0), (20.0, -25.0), (28.0, 0.0)] {
        lab.steer(Vec3::z());
        for _ in 0..(4.0 * lab.setting.hertz) as usize {
            if lab.position().z < z {
                lab.run(1.0 / lab.setting.hertz).reports_grounded();
            }
        }
        expect("the distance", lab.position().z, z..);
        expect_near("the pitch on the move", pitch(lab), slope, 2.0);
        lab.stop(1.5);
        expect_near("the pitch", pitch(lab), slope, 1.5);
        lab.run(1.0).hugs();
    }
}

#[test]
fn it_is_as_narrow_as_the_animal_and_follows_a_hill() {
    sweep(Made::ALL, |setting| {
        let mut lab = Lab::with_beast(setting);
        assert!((2..=6).contains(&lab.capsules().len()));
        expect_near("the radius", lab.capsule_shape().2, 0.22, 0.01);
        expect_near("the top", lab.capsule_span().1, 1.3, 0.01);
        follows_a_hill(&mut lab);
    });
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn real_animals_follow_a_hill_and_people_keep_one_capsule() {
    for actor in ANIMALS {
        println!("{}", actor.file);
        follows_a_hill(&mut actor.on_floor(actor.gaits[0].0));
    }
    for actor in HUMANOIDS {
        let mut lab = actor.on_floor(actor.standing[0]);
        for (clip, _) in lab.clips() {
            lab.play_clip(&clip);
            lab.run_with(1.0, |lab, _| assert_eq!(lab.capsules().len(), 1, "{clip}"));
        }
    }
}

#[test]
fn it_rests_and_turns_on_a_slope() {
    let mut lab = Lab::with_beast(Setting::default());
    lab.ground(&ramp(30.0, 20.0));
    lab.walk(Vec3::z(), 2.5);
    let start = lab.stop(0.5).end();
    let model = lab.node(lab.body).children()[1];
    for way in [90.0, 180.0, 300.0, 0.0] {
        lab.movement().set_facing_direction(Some(heading(way)));
        let mut heights = Vec::new();
        lab.run_with(0.7, |lab, _| heights.push(lab.shown_at(model).y))
            .reports_grounded();
        expect(
            "the bobbing",
            heights
                .windows(2)
                .map(|pair| (pair[1] - pair[0]).abs())
                .fold(0.0, f32::max),
            ..0.03,
        );
        let (begin, end, _) = lab.capsule_shape();
        expect(
            "the row's width across its heading",
            (end - begin).dot(&heading(way + 90.0)).abs(),
            ..0.03,
        );
        expect("the creep", lab.run(1.0).hugs().path_length(), ..0.001);
    }
    expect("the drift", (lab.position() - start).norm(), ..0.02);
}

#[test]
fn one_that_lands_on_its_nose_on_a_steep_hill_lies_down_on_it() {
    let mut lab = Lab::default();
    lab.ground(&ramp(38.0, 20.0));
    lab.spawn_beast(v(0.0, 6.0 * tan(38.0), 6.0));
    lab.run(2.0);
    let (begin, end, _) = lab.capsule_shape();
    expect_near("the pitch", degrees(end - begin, Vec3::z()), 38.0, 1.0);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_horse_stands_on_stairs_whichever_end_of_its_row_bears_the_weight() {
    for (z, way) in (0..6).flat_map(|step| [0.0, 180.0].map(|way| (5.0 + 0.052 * step as f32, way)))
    {
        let lab = Take {
            z,
            ..Take::new(&HORSE, ("Idle", 0.0), way)
        }
        .start(Course::Stairs, true);
        for hoof in HORSE.soles(&lab) {
            expect_near(
                &format!("a hoof at {z}, {way}°"),
                Course::Stairs.clearance(&hoof),
                0.0,
                0.04,
            );
        }
    }
}

#[test]
fn it_takes_stairs_both_ways_and_lies_along_them() {
    sweep(Made::SOLID, |setting| {
        let mut lab = Lab::with_beast(setting);
        lab.ground(&stairs(0.17, 0.32, 20));
        lab.walk(Vec3::z(), 1.4).reports_grounded();
        lab.stop(0.5);
        expect_near("the pitch", pitch(&lab), 28.0, 4.0);
        expect("the creep", lab.run(1.0).path_length(), ..0.001);
        expect_near(
            "the top",
            lab.walk(Vec3::z(), 2.0).reports_grounded().end().y,
            3.41,
            0.01,
        );
        expect_near(
            "the bottom",
            lab.walk(-Vec3::z(), 3.5).reports_grounded().end().y,
            0.01,
            0.01,
        );
    });
}

#[test]
fn it_stays_level_with_its_head_over_a_drop() {
    let mut lab = Lab::default();
    lab.block(v(-5.0, -3.0, -5.0), v(5.0, 0.0, 0.4));
    lab.block(v(-5.0, -3.0, -5.0), v(5.0, -0.6, 9.0));
    lab.spawn_beast(Vec3::zeros());
    lab.run(0.2);
    lab.run(2.0).hugs();
    expect_near("the pitch", pitch(&lab), 0.0, 0.5);
}

#[test]
fn every_capsule_of_it_stops_at_a_bar_and_stops_a_ball() {
    for height in [0.5, 0.8, 1.2] {
        let mut lab = Lab::with_beast(Setting::default());
        lab.block(v(-5.0, height, 3.0), v(5.0, height + 0.03, 3.03));
        expect(
            "the walk",
            lab.walk(Vec3::z(), 1.5).hugs().end().z,
            1.8..2.2,
        );
        let place = lab.stop(0.5).end() + v(1.0, height.min(1.05), 0.0);
        let ball = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::ball(0.05),
            place,
            0.1,
        );
        lab.rigid_body(ball).set_gravity_scale(0.0);
        lab.rigid_body(ball).set_lin_vel(-Vec3::x() * 2.0);
        lab.run(0.8);
        expect("the ball's side", lab.place_of(ball).x, 0.1..);
    }
}

#[test]
fn a_copy_or_a_saved_game_has_the_same_row_and_keep_upright_has_none() {
    let mut lab = Lab::with_beast(Setting::default());
    let (count, body) = (lab.capsules().len(), lab.body);
    lab.save("beast.rgs");
    let mut copied = Lab::default();
    copied.floor();
    lab.graph().copy_node(
        body,
        copied.graph(),
        false,
        &mut |_, _| true,
        &mut |_, _| {},
        &mut |_, _, _| {},
    );
    copied.watch_first_character();
    let mut loaded = Lab::default();
    loaded.instantiate("beast.rgs");
    loaded.watch_first_character();
    for mut lab in [copied, loaded] {
        lab.run(0.5);
        expect("the walk", lab.walk(Vec3::x(), 1.0).hugs().moved().x, 3.5..);
        assert_eq!(lab.capsules().len(), count);
        *lab.fitter().keep_upright = true;
        lab.run(0.5);
        assert_eq!(lab.capsules(), [lab.capsule]);
    }
}

/// Every tick checks that no capsule of the row is in a solid.
#[test]
fn an_animal_that_runs_and_jumps_at_random_never_enters_the_level() {
    for_each_seed(30, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let made = Made::SOLID[seed as usize % 2];
        let mut lab = Lab::new(Setting {
            made,
            ..Default::default()
        });
        lab.blocks(&arena(random));
        lab.spawn_beast(Vec3::zeros());
        for _ in 0..16 {
            if random.gen_bool(0.25) {
                lab.movement().jump();
            }
            let walk = lab.walk(heading(random.gen_range(0.0..360.0)), 0.4);
            expect("the height", walk.end().y, -0.6..8.0);
        }
    });
}
