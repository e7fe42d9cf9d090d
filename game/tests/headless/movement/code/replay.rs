//! Snapshots, commands and replay.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

fn run_and_jump(lab: &mut Lab, tick: usize) {
    lab.steer(heading(tick as f32 * 0.3));
    lab.movement().set_crouching((5..12).contains(&tick));
    match tick {
        15 => lab.movement().jump(),
        25 => lab.movement().release_jump(),
        _ => {}
    }
}

/// A plain capsule, or the playground's player with its scripts in either order.
fn spawn_kind(lab: &mut Lab, kind: u64) {
    if kind == 0 {
        lab.spawn(Vec3::zeros());
    } else {
        lab.instantiate("player.rgs");
        lab.watch_first_character();
    }
    if kind == 2 {
        let (body, movement) = (lab.body, lab.movement().clone());
        lab.graph()[body].remove_script(0);
        assert!(!lab.node(body).has_script::<SlopeMovement>());
        lab.graph()[body].add_script(movement);
    }
    lab.run(0.5);
}

#[test]
fn sixty_ticks_replay_over_slopes_stairs_and_jumps() {
    for profile in [ramp(30.0, 6.0), ramp(55.0, 3.0), stairs(0.18, 0.28, 20)] {
        for (made, kind) in Made::SOLID
            .iter()
            .flat_map(|made| [0, 1, 2].map(|kind| (*made, kind)))
        {
            println!("{made:?}, character {kind}");
            let mut lab = Lab::new(Setting {
                made,
                ..Default::default()
            });
            lab.ground(&profile);
            spawn_kind(&mut lab, kind);
            for _ in 0..3 {
                lab.expect_same_replay(run_and_jump);
            }
        }
    }
}

#[test]
fn a_replay_is_as_good_at_any_rate_and_far_from_the_origin() {
    sweep(Made::SOLID, |setting| {
        let mut lab = Lab::new(setting);
        lab.ground(&stairs(0.18, 0.28, 20));
        lab.stand_at(Vec3::zeros());
        (0..3).for_each(|_| lab.expect_same_replay(run_and_jump));
    });
}

#[test]
fn a_random_walk_replays() {
    for_each_seed(18, &[91, 92, 211, 387, 499, 985, 1418], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed / 3),
            ..Default::default()
        });
        lab.blocks(&arena(random));
        spawn_kind(&mut lab, seed % 3);
        for _ in 0..8 {
            lab.expect_same_replay(|lab, _| match random.gen_range(0..100) {
                0..=4 => lab.steer(heading(random.gen_range(0.0..360.0))),
                5 | 6 => lab.movement().jump(),
                7 => lab.movement().set_crouching(random.gen_bool(0.3)),
                8 => lab
                    .movement()
                    .knock_back(heading(random.gen_range(0.0..360.0)) * 2.0),
                _ => {}
            });
        }
    });
}

#[test]
fn play_goes_on_after_a_replay_as_if_there_had_been_none_and_no_event_comes_twice() {
    // A game may replay between ticks, or from a script once the character has had its update.
    let [plain, between, within] = [0, 1, 2].map(|when| {
        let mut lab = Lab::default();
        lab.ground(&stairs(0.18, 0.28, 10));
        lab.stand_at(Vec3::zeros());
        let (body, mut events, mut commands) = (lab.body, Vec::new(), Vec::new());
        let start = lab.snapshot();
        for tick in 0..120 {
            run_and_jump(&mut lab, tick % 60);
            if when == 2 {
                let mut commands = commands.clone();
                lab.later(move |graph| {
                    commands.push(
                        graph[body]
                            .try_get_script::<SlopeMovement>()
                            .unwrap()
                            .last_command(),
                    );
                    replay(graph, body, &start, &commands, 1.0 / 60.0);
                });
            }
            events.extend(lab.tick().events.iter().map(std::mem::discriminant));
            commands.push(lab.movement().last_command());
            if when == 1 {
                lab.replay(&start, &commands);
                assert_eq!(lab.movement().events(), []);
            }
        }
        (lab.position(), events)
    });
    assert_eq!(plain.1.len(), 6, "two jumps");
    for replayed in [between, within] {
        expect("the difference", (replayed.0 - plain.0).norm(), ..0.002);
        assert_eq!(replayed.1, plain.1);
    }
}

#[test]
fn a_crate_is_not_pushed_twice_and_is_in_the_way_as_it_was() {
    let [plain, replayed] = [false, true].map(|replays| {
        let mut lab = Lab::on_floor(Setting::default());
        let prop = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.5, 0.5, 0.5),
            v(0.0, 0.5, 1.5),
            40.0,
        );
        lab.walk(Vec3::z(), 0.1);
        match replays {
            true => lab.expect_same_replay(|_, _| {}),
            false => _ = lab.run(1.0),
        }
        lab.stop(1.0);
        lab.place_of(prop)
    });
    expect("the push", plain.z, 2.0..);
    expect("the difference", (replayed - plain).norm(), ..0.002);
}

#[test]
fn platforms_and_other_characters_are_where_they_were() {
    let mut lab = Lab::default();
    let deck = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(9.0, 0.2, 9.0),
        v(0.0, -0.2, 0.0),
        1.0,
    );
    let mut script = MovingPlatform::default();
    (*script.travel, *script.speed, *script.spin, *script.pause) =
        (v(20.0, 6.0, 0.0), 6.0, 20.0, 0.0);
    lab.graph()[deck].add_script(script);
    let other = lab.spawn(v(0.1, 0.0, 2.0));
    lab.stand_at(Vec3::zeros());
    lab.script::<SlopeMovement>(other)
        .set_move_direction(-Vec3::z() * 0.3);
    lab.expect_same_replay(|lab, _| lab.steer(Vec3::z()));
    lab.expect_same_replay(run_and_jump);

    for build in Build::all() {
        let blocks = [
            Block::between(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 9.0)),
            Block::between(v(-9.0, 0.0, 2.0), v(9.0, 3.0, 2.1)),
        ];
        let mut train = Vehicle::new(build, &blocks, Vec3::zeros());
        train.reach(Vec3::z() * 20.0);
        let (start, mut commands) = (train.lab.snapshot(), Vec::new());
        for tick in 0..60 {
            run_and_jump(&mut train.lab, tick);
            train.run(1.0 / build.setting.hertz);
            commands.push(train.lab.movement().last_command());
        }
        let end = train.spot();
        train.lab.replay(&start, &commands);
        expect("the error", (train.spot() - end).norm(), ..0.002);
        expect("the jerk", train.run(0.1).top_level_speed(), ..1.05 * SPEED);
    }
}

#[test]
fn teleports_pauses_planets_and_changes_of_gravity_replay() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.block(v(-9.0, 3.0, -9.0), v(9.0, 4.0, 9.0));
    planet(&mut lab, Vec3::y() * 30.0, 4.0);
    lab.expect_same_replay(|lab, tick| {
        lab.steer(Vec3::z());
        lab.switches.physics = !(10..20).contains(&tick);
        match tick {
            15 => lab.movement().teleport(v(2.0, 0.5, -6.0)),
            40 => *lab.graph().physics.gravity = Vec3::y() * 9.81,
            _ => {}
        }
    });
    lab.expect_same_replay(|lab, tick| {
        lab.movement()
            .set_gravity((tick > 30).then_some(v(3.0, -9.0, 0.0)))
    });
    lab.movement().set_gravity(None);
    lab.movement().teleport(Vec3::y() * 34.5);
    lab.run(0.5);
    for _ in 0..4 {
        lab.expect_same_replay(|lab, _| {
            lab.steer(Vec3::x().cross(&(lab.position() - Vec3::y() * 30.0)))
        });
    }
}

#[test]
fn a_snapshot_and_commands_carry_over_to_a_scene_whose_nodes_are_in_another_order() {
    let [mut first, mut second] = [0, 7].map(|extra| {
        let mut lab = Lab::default();
        (0..extra).for_each(|_| _ = lab.item(v(-20.0, 5.0, 0.0)));
        lab.ground(&stairs(0.18, 0.28, 10));
        spawn_kind(&mut lab, 1);
        lab
    });
    first.walk(Vec3::z(), 0.6);
    let (start, commands) = first.record(60, run_and_jump);
    second.replay(&start, &commands);
    expect(
        "the error of a replay",
        (second.position() - first.position()).norm(),
        ..0.002,
    );

    second.replay(&start, &[]);
    assert!(second.movement().ground().is_some());
    for command in commands {
        second.movement().set_command(command);
        second.tick();
    }
    expect(
        "the error of a server",
        (second.position() - first.position()).norm(),
        ..0.002,
    );
}

#[test]
fn a_server_takes_only_keys_from_a_client_that_it_does_not_trust() {
    let (mut cheat, mut server) = (
        Lab::on_floor(Setting::default()),
        Lab::on_floor(Setting::default()),
    );
    let (_, commands) = cheat.record(30, |lab, _| {
        lab.steer(Vec3::z());
        lab.movement().set_move_velocity(Vec3::z() * 20.0);
        lab.movement().knock_back(Vec3::x());
        lab.movement().teleport(Vec3::y() * 9.0);
        lab.movement().enter_mode(Fly);
    });
    let mut commands = commands.iter();
    let walk = server.run_with(0.5, |lab, _| {
        lab.movement()
            .set_command(commands.next().unwrap().player_input())
    });
    expect(
        "the way",
        (walk.hugs().moved() - Vec3::z() * 1.77).norm(),
        ..0.02,
    );
}

#[test]
fn what_the_server_sets_holds_through_a_players_input() {
    let (mut client, mut server) = (
        Lab::on_floor(Setting::default()),
        Lab::on_floor(Setting::default()),
    );
    let (_, commands) = client.record(1, |lab, _| lab.movement().jump());
    server.movement().set_move_velocity(Vec3::x() * 9.0);
    server.movement().set_jump_vetoed(true);
    let dash = server.run_with(0.5, |lab, _| {
        lab.movement().set_command(commands[0].player_input())
    });
    expect_near("the dash", dash.hugs().moved().x, 4.5, 0.01);
}

/// Each copy of `text` in which one number has been replaced.
fn with_each_number<'a>(text: &'a str, new: &'a str) -> impl Iterator<Item = String> + 'a {
    let is_digit = |c: char| c.is_ascii_digit() || c == '-' || c == '.';
    text.match_indices('.').map(move |(point, _)| {
        format!(
            "{}{new}{}",
            text[..point].trim_end_matches(is_digit),
            text[point..].trim_start_matches(is_digit)
        )
    })
}

#[test]
fn damaged_data_is_refused_or_does_no_harm() {
    let mut lab = Lab::with_player();
    lab.walk(Vec3::z(), 0.5);
    let (start, commands) = lab.record(1, |_, _| {});
    let texts = [
        ron::to_string(&start).unwrap(),
        ron::to_string(&commands[0]).unwrap(),
    ];
    let read = |index: usize, text: &str| match index {
        0 => ron::from_str(text).map(|snapshot| (snapshot, commands[0])),
        _ => ron::from_str(text).map(|command| (start, command)),
    };
    for (index, text) in texts.iter().enumerate() {
        assert!(
            !text.contains("index") && !text.contains("generation"),
            "a handle in {text}"
        );
        let newer = read(index, &text.replacen("version:6", "version:7", 1));
        assert!(newer.unwrap_err().to_string().contains("version 7"));
        assert!((0..text.len()).all(|end| read(index, &text[..end]).is_err()));
        for wild in ["NaN", "inf", "-inf"] {
            for damaged in with_each_number(text, wild) {
                assert!(read(index, &damaged).is_err(), "{damaged}");
            }
        }
        for odd in ["0.0", "-1.0", "1.0e-30", "900.0", "-5.0e6", "3.0e38"] {
            for damaged in with_each_number(text, odd) {
                if let Ok((snapshot, command)) = read(index, &damaged) {
                    lab.replay(&snapshot, &[command; 3]);
                    lab.run_unchecked(2);
                    assert!(lab.position().norm().is_finite(), "{damaged}");
                }
            }
        }
    }
    lab.replay(&start, &[]);
    lab.run(1.0);
    expect_near(
        "the speed",
        lab.run(1.0).stays_grounded().speed(),
        SPEED,
        0.05,
    );
}

#[test]
fn a_replay_that_cannot_run_restores_what_it_can() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Timeless");
    let (start, commands) = lab.record(30, run_and_jump);
    for dt in [0.0, -1.0, f32::NAN] {
        replay(lab.graph(), body, &start, &commands, dt);
        expect(
            "the error",
            (lab.position() - start.position()).norm(),
            ..1.0e-4,
        );
    }
    assert!(matches!(&warnings_about("Timeless")[..], [only] if only.contains("`dt`")));

    let capsule = lab.capsule;
    for nobody in [capsule, Handle::NONE] {
        assert!(snapshot(lab.graph(), nobody).is_none());
        replay(lab.graph(), nobody, &start, &commands, 0.02);
    }
    lab.graph().remove_node(body);
    let new = lab.spawn(v(5.0, 0.0, 5.0));
    assert!(snapshot(lab.graph(), new).is_none());
    lab.replay(&start, &[]);
    expect(
        "the error",
        (lab.run(0.5).end() - start.position()).norm(),
        ..0.002,
    );
}
