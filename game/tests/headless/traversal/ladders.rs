use super::*;

const TOP: f32 = 6.0;

/// A ladder of this height against a wall that is `TOP` high.
fn yard(setting: Setting, height: f32) -> Lab {
    let mut lab = Lab::among(setting, &[ledge(TOP, 9.0)]);
    lab.ladder(Block::between(
        v(-0.3, 0.0, WALL - 0.1),
        v(0.3, height, WALL),
    ));
    lab
}

#[test]
fn a_ladder_is_walked_into_climbed_at_two_metres_a_second_and_left_at_the_top() {
    sweep_moves(Made::SOLID, |setting| {
        let mut lab = yard(setting, TOP);
        lab.steer(heading(4.0));
        lab.run_until(2.0, |now| now.position.y > 1.0);
        expect_near("the speed", lab.run(1.0).moved().y, 2.0, 0.03);
        expect("the way made at rest", lab.stop(0.5).path_length(), ..0.01);
        expect_near(
            "the speed down",
            lab.walk(-Vec3::z(), 0.5).moved().y,
            -1.0,
            0.03,
        );
        lab.steer(Vec3::z());
        assert_eq!(
            lab.run_until(3.0, stands_on(TOP)).moves(),
            ["climb", "mantle"]
        );
    });
}

#[test]
fn it_is_got_onto_from_above_and_left_at_the_bottom() {
    sweep_moves(Made::SOLID, |setting| {
        for (height, sprints) in [
            (TOP, false),
            (TOP, true),
            (TOP - 0.3, false),
            (TOP + 1.0, false),
        ] {
            println!("{height} m");
            let mut lab = yard(setting, height);
            lab.movement()
                .teleport(setting.to_world(v(0.1, TOP, WALL + 2.0)));
            lab.movement().set_sprinting(sprints);
            lab.run(0.2);
            lab.steer(-Vec3::z());
            let descent = lab.run_until(7.0, |now| now.position.z < 1.0);
            assert_eq!(descent.moves().last(), Some(&"climb"));
            expect("the time on it", descent.time_in("climb"), 2.6..);
            assert!(descent
                .landings()
                .iter()
                .all(|impact| *impact < 2.5 * setting.scale));
            expect("the height", descent.end().y, ..0.03);
        }
    });
}

#[test]
fn ladders_that_end_short_stick_up_lean_or_have_rungs_are_climbed_to_the_top() {
    let expect_top = |mut lab: Lab| {
        lab.steer(Vec3::z());
        let climb = lab.run_until(7.0, |now| {
            now.position.z > WALL + 1.0 && stands_on(TOP)(now)
        });
        assert_eq!(climb.moves()[0], "climb");
        expect("the way aside", climb.end().x.abs(), ..0.5);
    };
    for height in [TOP - 0.6, TOP + 0.2, TOP + 1.0] {
        println!("{height} m");
        expect_top(yard(Setting::default(), height));
    }
    for degrees in [15.0, 30.0] {
        println!("{degrees}°");
        let mut lab = Lab::new(Setting::default());
        lab.floor();
        lab.blocks(&[ledge(TOP, 9.0)]);
        let upright = Block::between(v(-0.3, -2.0, WALL - 0.1), v(0.3, TOP, WALL));
        lab.ladder(upright.turned(Vec3::x() * degrees, v(0.0, TOP, WALL)));
        lab.climber_at(-Vec3::z() * 3.0);
        expect_top(lab);
    }
    let mut lab = Lab::among(Setting::default(), &[ledge(TOP, 9.0)]);
    let rails =
        [-0.3, 0.25].map(|x| Block::between(v(x, 0.0, WALL - 0.2), v(x + 0.05, TOP, WALL - 0.1)));
    let rungs = (1..21).map(|rung| 0.3 * rung as f32);
    let rungs =
        rungs.map(|y| Block::between(v(-0.25, y - 0.04, WALL - 0.17), v(0.25, y, WALL - 0.13)));
    let bars: Vec<_> = rungs.chain(rails).collect();
    let (body, mut surface) = (
        lab.mesh(bars.iter().flat_map(Block::quads)).body,
        Surface::default(),
    );
    *surface.climbable = true;
    lab.graph()[body].add_script(surface);
    lab.movement().teleport(Vec3::x() * 0.2);
    expect_top(lab);
}

#[test]
fn a_fence_is_climbed_over_and_down_the_other_side() {
    let mut lab = Lab::among(Setting::default(), &[]);
    lab.ladder(ledge(4.0, 0.06));
    lab.steer(Vec3::z());
    let over = lab.run_until(6.0, |now| now.position.z > WALL + 2.0);
    assert_eq!(over.moves(), ["climb", "vault", "climb"]);
    expect("the height", over.end().y, ..0.03);
}

#[test]
fn a_ladder_keeps_its_climber_and_a_wall_is_climbed_sideways_to_its_end() {
    let mut lab = yard(Setting::default(), TOP);
    lab.movement().teleport(Vec3::x() * 0.28);
    lab.walk(Vec3::z(), 1.5);
    for way in [Vec3::x(), -Vec3::x(), heading(45.0)] {
        expect("the way aside", lab.walk(way, 0.7).end().x.abs(), ..0.2);
    }
    expect_near("the speed at a slant", lab.run(0.3).moved().y, 0.6, 0.05);

    let mut lab = Lab::among(Setting::default(), &[]);
    lab.ladder(Block::between(v(-4.0, 0.0, WALL), v(4.0, TOP, 9.0)));
    lab.walk(Vec3::z(), 1.5);
    expect(
        "the miss",
        (lab.walk(Vec3::x(), 1.0).moved() - Vec3::x() * 2.0).norm(),
        ..0.05,
    );
    expect("the end", lab.run(2.0).end().x, 3.7..4.0);
    assert_eq!(lab.movement().mode(), "climb");
}

#[test]
fn it_is_jumped_off_dropped_from_and_caught_in_a_jump() {
    let mut lab = yard(Setting::default(), TOP);
    lab.walk(Vec3::z(), 2.0);
    lab.stop(0.1);
    let leap = lab.jump(1.6);
    assert!(
        leap.jumps() == 1 && leap.moved().z < -1.5 && leap.end().y < 0.03,
        "{:?}",
        leap.end()
    );

    lab.jump_at(Vec3::z(), 1.8);
    expect(
        "the height",
        lab.run_until(1.0, |now| now.mode == "climb").end().y,
        0.8..,
    );
    lab.run(0.5);
    lab.movement().set_crouching(true);
    assert_eq!(lab.run_until(1.0, stands_on(0.0)).moves(), [""; 0]);
}

#[test]
fn one_that_is_passed_or_ends_under_a_roof_holds_nobody() {
    let mut lab = yard(Setting::default(), TOP);
    lab.movement().teleport(v(-2.0, 0.0, WALL - 0.42));
    assert_eq!(lab.walk(Vec3::x(), 1.0).moves(), [""; 0]);

    let mut lab = yard(Setting::default(), TOP);
    lab.block(v(-9.0, 4.0, -9.0), v(9.0, 4.2, WALL));
    expect_near("the height", lab.walk(Vec3::z(), 3.0).end().y, 2.2, 0.05);
    expect("the way back", lab.walk(-Vec3::z(), 2.0).end().z, ..1.0);
}
