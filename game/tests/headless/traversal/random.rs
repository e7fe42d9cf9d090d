//! Seeded random keys, in random arenas and on a real level.

use super::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};
use std::collections::BTreeSet;

fn press_keys(lab: &mut Lab, random: &mut StdRng) {
    let hertz = f64::from(lab.setting.hertz);
    if random.gen_bool(1.2 / hertz) {
        let way = heading(random.gen_range(0.0..360.0));
        lab.steer(if random.gen_bool(0.9) {
            way
        } else {
            Vec3::zeros()
        });
        lab.movement().set_sprinting(random.gen_bool(0.5));
    }
    if random.gen_bool(1.5 / hertz) {
        lab.movement().jump();
    } else if random.gen_bool(2.0 / hertz) {
        lab.movement().release_jump();
    }
    if random.gen_bool(2.0 / hertz) {
        lab.movement().set_crouching(random.gen_bool(0.2));
    }
}

/// Returns the moves that were made. The lab itself asserts that the body is inside nothing.
fn play(lab: &mut Lab, random: &mut StdRng, seconds: f32) -> Vec<&'static str> {
    let mut open = Some(lab.movement().mode()).filter(|mode| *mode == "swim");
    let run = lab.run_with(seconds, |lab, _| press_keys(lab, random));
    expect("the speed in a move", run.top_speed_in_moves(), ..TOP_SPEED);
    for spell in run.samples.chunk_by(|a, b| a.mode == b.mode) {
        if ["mantle", "vault"].contains(&spell[0].mode) {
            expect(
                &format!("the time from {:?}", spell[0]),
                spell.len() as f32 * run.dt,
                ..1.5,
            );
        }
    }
    // Every start has its end, in order.
    for event in run.events() {
        match event {
            MovementEvent::MoveStarted { mode } => assert_eq!(open.replace(mode), None),
            MovementEvent::MoveEnded { mode } => assert_eq!(open.take(), Some(mode)),
            _ => {}
        }
    }
    lab.expect_same_replay(|lab, _| press_keys(lab, random));

    // A crouch lets go of anything. A crawler and a swimmer must be able to go somewhere.
    lab.movement().set_sprinting(false);
    lab.movement().set_crouching(true);
    lab.stop(3.5);
    match lab.movement().mode() {
        "ground" | "air" => {}
        "crawl" | "swim" => {
            let ways =
                [0.0, 90.0, 180.0, 270.0].map(|way| lab.walk(heading(way), 0.5).moved().norm());
            assert!(
                ways.iter().any(|way| *way > 0.1),
                "stuck at {:?}",
                lab.position()
            );
        }
        mode => panic!("stuck in a {mode} at {:?}", lab.position()),
    }
    run.moves()
}

/// The shipped player, or a plain capsule of any size.
fn enter(lab: &mut Lab, feet: Vec3, seed: u64, random: &mut StdRng) {
    if seed % 4 == 3 {
        let body = lab.instantiate("player.rgs");
        lab.pose(body, feet);
        lab.watch_first_character();
        lab.run(0.3);
    } else {
        lab.climber_at(feet);
        lab.resize([1.0, 0.5, random.gen_range(0.6..1.0)][seed as usize % 4]);
    }
}

#[test]
fn random_keys_in_random_arenas_never_break_a_move() {
    let made = for_each_seed(48, &[239, 629, 656], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let made = Made::SOLID[(seed / 12 % 2) as usize];
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            made,
            ..Default::default()
        });
        let mut blocks = arena(random);
        blocks.truncate(18);
        for kind in 0..16 {
            let mut between = |low: f32, high: f32| random.gen_range(low..high);
            let foot = heading(between(0.0, 360.0)) * between(3.0, 7.0);
            let (low, high) = match kind % 4 {
                0 => (
                    v(-1.5, 0.0, 0.0),
                    v(1.5, between(0.5, 1.4), between(0.02, 0.7)),
                ),
                1 => (
                    v(-1.0, between(0.85, 2.5), -1.0),
                    v(1.0, 2.6, between(-0.8, 1.5)),
                ),
                _ => (
                    v(-1.0, -0.5, -1.0),
                    v(between(-0.5, 1.5), between(1.0, 3.6), 1.0),
                ),
            };
            let block = Block::between(foot + low, foot + high)
                .turned(
                    heading(between(0.0, 360.0)) * between(-15.0, 25.0).max(0.0),
                    foot,
                )
                .turned(Vec3::y() * between(0.0, 360.0), foot);
            match kind {
                _ if block.distance(Vec3::y()) < 1.2 => {}
                3 | 4 | 7 => _ = lab.ladder(block),
                _ => blocks.push(block),
            }
        }
        lab.blocks(&blocks);
        if seed % 5 == 0 {
            lab.water(v(-9.0, 0.0, -9.0), v(9.0, random.gen_range(1.0..3.0), 9.0));
        }
        enter(&mut lab, Vec3::zeros(), seed, random);
        play(&mut lab, random, 25.0)
    });
    let made = BTreeSet::from_iter(made.into_iter().flatten());
    assert!(
        made.len() >= 6 || std::env::var_os("SUREFOOT_SEEDS").is_some(),
        "only {made:?}"
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn random_keys_on_a_real_level_never_break_a_move() {
    let made = for_each_seed(16, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            ..Default::default()
        });
        let bounds = piece(&mut lab, "playground.glb", Vec3::repeat(1.0), Vec3::zeros());
        lab.block(
            bounds.min - v(300.0, 1.0, 300.0),
            v(bounds.max.x + 300.0, bounds.min.y, bounds.max.z + 300.0),
        );
        let [x, z] = [0, 2].map(|axis| random.gen_range(bounds.min[axis]..bounds.max[axis]));
        enter(&mut lab, v(x, bounds.max.y + 0.5, z), seed, random);
        lab.run_until(9.0, |now| now.mode == "ground");
        play(&mut lab, random, 30.0)
    });
    assert!(made.concat().contains(&"mantle") || std::env::var_os("SUREFOOT_SEEDS").is_some());
}
