use super::*;

/// Jumps at the wall, and expects to stand on its top after one mantle.
#[track_caller]
fn expect_mantle(lab: &mut Lab, way: Vec3, height: f32) {
    lab.jump_at(way, 0.6);
    let climb = lab.run_until(1.3, stands_on(height));
    assert_eq!(climb.moves(), ["mantle"]);
    expect(
        "the speed",
        climb.top_speed_in_moves() * lab.setting.scale,
        ..TOP_SPEED,
    );
    expect_near("the height", lab.stop(0.4).hugs().end().y, height, 0.04);
}

/// Jumps at the wall and pushes on for a while, and expects to end at its foot.
#[track_caller]
fn expect_refusal(lab: &mut Lab) {
    lab.jump_at(Vec3::z(), 0.6);
    let attempt = lab.run(2.0);
    assert!(!attempt.moves().contains(&"mantle"));
    lab.movement().set_crouching(true);
    expect("the height", lab.stop(1.5).end().y, ..0.05);
}

#[test]
fn ledges_up_to_full_reach_are_mantled_up_to_fifty_degrees_off_square() {
    sweep_moves(Made::SOLID, |setting| {
        for (height, angle) in [
            (1.35, 0.0),
            (1.6, 50.0),
            (1.9, -30.0),
            (2.25, 0.0),
            (2.25, -50.0),
        ] {
            println!("{height} m at {angle}°");
            expect_mantle(
                &mut Lab::among(setting, &[ledge(height, 9.0)]),
                heading(angle),
                height,
            );
        }
    });
}

#[test]
fn a_cliff_of_terrain_is_mantled() {
    sweep_moves(&[Made::Terrain], |setting| {
        for (height, run, angle) in [
            (1.5, 0.5, 0.0),
            (2.25, 0.5, 40.0),
            (2.2, 1.0, 0.0),
            (1.8, 1.0, 0.0),
        ] {
            println!("{height} m over {run} m at {angle}°");
            let mut lab = Lab::new(setting);
            lab.ground(&[
                (-32.0, 0.0),
                (WALL, 0.0),
                (WALL + run, height),
                (32.0, height),
            ]);
            lab.climber_at(Vec3::zeros());
            expect_mantle(&mut lab, heading(angle), height);
        }
    });
}

#[test]
fn a_character_of_another_size_reaches_in_proportion_with_the_default_settings() {
    for (size, height, climbs) in [
        (0.5, 1.1, true),
        (0.5, 1.4, false),
        (2.0, 4.5, true),
        (2.0, 4.9, false),
    ] {
        let mut lab = Lab::among(Setting::default(), &[ledge(height, 9.0)]);
        lab.resize(size);
        *lab.movement().jump_height = 0.1;
        lab.jump_at(Vec3::z(), 0.55 * size);
        assert_eq!(
            lab.run(1.5).apex() > height - 0.02,
            climbs,
            "{size} times the size at {height} m"
        );
    }
}

#[test]
fn sloped_bevelled_and_overhanging_tops_are_mantled() {
    let floor = [(-32.0, 0.0), (WALL, 0.0)];
    let tops: [&[(f32, f32)]; 6] = [
        &[(WALL, 1.8), (WALL + 4.0, 1.8 + 4.0 * tan(35.0))],
        &[(WALL, 2.0), (WALL + 3.0, 2.0 - 3.0 * tan(25.0))],
        &[(WALL, 1.7), (WALL + 0.2, 1.9), (9.0, 1.9)],
        &[
            (WALL, 1.9),
            (WALL + 0.03, 2.0),
            (WALL + 0.1, 2.07),
            (WALL + 0.2, 2.1),
            (9.0, 2.1),
        ],
        // A trim half way up, and stairs that go on from the top.
        &[
            (WALL, 1.4),
            (WALL + 0.08, 1.4),
            (WALL + 0.08, 2.1),
            (9.0, 2.1),
        ],
        &[
            (WALL, 1.6),
            (WALL + 0.3, 1.6),
            (WALL + 0.3, 1.77),
            (WALL + 0.6, 1.77),
            (WALL + 0.6, 1.94),
            (9.0, 1.94),
        ],
    ];
    let expect_top = |lab: &mut Lab| {
        lab.jump_at(heading(15.0), 0.6);
        let climb = lab.run_until(1.5, |now| now.mode == "ground" && now.position.y > 1.5);
        assert_eq!(climb.moves(), ["mantle"]);
        expect(
            "the way in",
            lab.stop(0.5).stays_grounded().end().z,
            WALL + 0.1..,
        );
    };
    for &made in Made::SOLID {
        let setting = Setting {
            made,
            ..Default::default()
        };
        for top in tops {
            println!("{made:?}: {top:?}");
            let mut lab = Lab::new(setting);
            lab.ground(&[&floor[..], top].concat());
            // Those of a top that slopes down would stick out of the wall.
            lab.oracle.fillings.clear();
            lab.climber_at(Vec3::zeros());
            expect_top(&mut lab);
        }
        let lip = Block::between(v(-9.0, 2.1, WALL - 0.2), v(9.0, 2.2, 9.0));
        let table = Block::between(v(-9.0, 2.0, WALL), v(9.0, 2.1, 9.0));
        let askew = ledge(1.7, 9.0).turned(Vec3::z() * 20.0, v(0.7, 1.7, WALL));
        for blocks in [&[ledge(2.1, 9.0), lip][..], &[table], &[askew]] {
            println!("{made:?}: {blocks:?}");
            let mut lab = Lab::among(setting, blocks);
            lab.jump_at(heading(15.0), 0.6);
            let climb = lab.run_until(1.5, |now| now.mode == "ground" && now.position.y > 1.5);
            assert_eq!(climb.moves(), ["mantle"]);
        }
    }
}

#[test]
fn outer_and_inner_corners_are_mantled() {
    for &made in Made::SOLID {
        let setting = Setting {
            made,
            ..Default::default()
        };
        let square = |x: f32| Block::between(v(x, 0.0, WALL), v(x + 3.0, 1.9, WALL + 3.0));
        let corner = v(0.0, 0.0, WALL);
        for blocks in [
            &[square(0.0).turned(Vec3::y() * -45.0, corner)][..],
            &[square(-0.1).turned(Vec3::y() * -45.0, corner)],
            &[square(-0.05)],
            &[-45.0, 45.0].map(|turn| ledge(1.9, 9.0).turned(Vec3::y() * turn, corner)),
        ] {
            println!("{made:?}: {blocks:?}");
            expect_mantle(&mut Lab::among(setting, blocks), Vec3::z(), 1.9);
        }
    }
}

#[test]
fn a_plain_jump_is_made_where_it_will_do() {
    for (height, jump) in [(0.35, 1.2), (0.7, 1.2), (1.1, 1.2), (2.9, 3.0)] {
        let mut lab = Lab::among(Setting::default(), &[ledge(height, 9.0)]);
        *lab.movement().jump_height = jump;
        lab.jump_at(Vec3::z(), 0.6);
        let jump = lab.run_until(1.5, stands_on(height));
        assert_eq!((jump.jumps(), jump.moves()), (1, vec![]));
    }
    // One that cannot jump that high mantles anything above a step.
    let mut lab = Lab::among(Setting::default(), &[ledge(0.5, 9.0)]);
    *lab.movement().jump_height = 0.0;
    expect_mantle(&mut lab, Vec3::z(), 0.5);
}

#[test]
fn nothing_is_climbed_without_a_jump_or_without_a_push() {
    let mut lab = Lab::among(Setting::default(), &[ledge(1.6, 9.0)]);
    expect("the rise", lab.walk(Vec3::z(), 2.0).apex(), ..0.01);
    lab.stop(0.2);
    let jump = lab.jump(1.5);
    assert_eq!((jump.jumps(), jump.moves()), (1, vec![]));
    lab.steer(heading(75.0));
    assert_eq!(lab.jump(1.5).moves(), [""; 0]);
}

#[test]
fn stairs_and_steep_slopes_are_jumped_at_as_without_the_script() {
    for profile in [stairs(0.2, 0.28, 30), ramp(50.0, 1.5)] {
        let mut lab = Lab::new(Setting::default());
        lab.ground(&profile);
        lab.climber_at(Vec3::zeros());
        lab.steer(Vec3::z());
        let run = lab.run_with(4.0, |lab, time| match (time * 60.0) as usize % 25 {
            0 => lab.movement().jump(),
            4 => lab.movement().release_jump(),
            _ => {}
        });
        assert_eq!(run.moves(), [""; 0]);
    }
}

#[test]
fn a_ledge_that_is_met_in_the_air_is_mantled() {
    sweep_moves(Made::SOLID, |setting| {
        // From a long way off, and across a gap that is too wide.
        let mut lab = Lab::among(setting, &[ledge(2.0, 9.0)]);
        lab.jump_at(Vec3::z(), 2.2);
        assert_eq!(lab.run_until(2.0, stands_on(2.0)).moves(), ["mantle"]);

        let near = Block::between(v(-9.0, 0.0, -9.0), v(9.0, 6.0, -1.8));
        let mut lab = Lab::new(setting);
        lab.blocks(&[near, ledge(6.0, 9.0)]);
        lab.climber_at(v(0.0, 6.0, -5.0));
        lab.jump_at(Vec3::z(), 4.8);
        let leap = lab.run_until(2.5, |now| now.position.z > WALL && stands_on(6.0)(now));
        assert_eq!(leap.moves(), ["mantle"]);
    });
}

#[test]
fn what_cannot_be_stood_on_or_got_to_is_refused() {
    let slab =
        |low: f32, near: f32, far: f32| Block::between(v(-9.0, low, near), v(9.0, low + 0.05, far));
    let steep = Block::between(v(-9.0, 1.3, WALL), v(9.0, 1.5, 8.0))
        .turned(Vec3::x() * -50.0, v(0.0, 1.5, WALL));
    let behind = Block::between(v(-9.0, 0.0, WALL + 0.25), v(9.0, 9.0, 9.0));
    let post = Block::between(v(-0.1, 0.0, WALL), v(0.1, 1.9, WALL + 0.2));
    let jambs = [-1.0, 0.2].map(|x| Block::between(v(x, 1.9, WALL), v(x + 0.8, 6.0, WALL + 0.1)));
    let cases: [(&str, &[Block]); 8] = [
        ("too high", &[ledge(3.7, 9.0)]),
        ("too steep", &[ledge(1.5, 0.01), steep]),
        ("a shelf", &[ledge(1.9, 9.0), behind]),
        ("a post", &[post]),
        (
            "a roof over the top",
            &[ledge(1.9, 9.0), slab(2.9, 0.0, 9.0)],
        ),
        (
            "a roof over the start",
            &[ledge(1.9, 9.0), slab(2.3, 0.0, WALL - 0.3)],
        ),
        (
            "a slot at the edge",
            &[
                ledge(1.9, 9.0),
                Block::between(v(-9.0, 2.4, WALL - 0.3), v(9.0, 9.0, WALL - 0.1)),
            ],
        ),
        ("a narrow door", &[ledge(1.9, 9.0), jambs[0], jambs[1]]),
    ];
    for &made in Made::SOLID {
        for (what, blocks) in cases {
            println!("{what}, {made:?}");
            expect_refusal(&mut Lab::among(
                Setting {
                    made,
                    ..Default::default()
                },
                blocks,
            ));
        }
    }
}

#[test]
fn a_surface_can_forbid_it_and_nobody_is_climbed_onto() {
    for block in [ledge(1.9, 9.0), ledge(2.9, 9.0), ledge(1.25, 0.3)] {
        let (mut lab, mut slick) = (Lab::among(Setting::default(), &[]), Surface::default());
        *slick.no_mantling = true;
        lab.block_with(block, slick);
        lab.jump_at(Vec3::z(), 0.6);
        assert_eq!(lab.run(2.0).moves(), [""; 0]);
    }
    let mut lab = Lab::among(Setting::default(), &[]);
    let (body, capsule) = (lab.body, lab.capsule);
    lab.spawn(v(0.0, 0.0, WALL + RADIUS));
    (lab.body, lab.capsule) = (body, capsule);
    lab.jump_at(Vec3::z(), 0.6);
    assert_eq!(lab.run(2.0).moves(), [""; 0]);
}

#[test]
fn a_crouching_character_mantles_and_crouches_on() {
    let mut lab = Lab::among(Setting::default(), &[ledge(2.2, 9.0)]);
    lab.movement().set_crouching(true);
    expect_mantle(&mut lab, Vec3::z(), 2.2);
    expect_near("the capsule's top", lab.capsule_span().1, 1.1, 0.01);
    lab.movement().set_crouching(false);
    lab.run(0.1);
    expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
}

#[test]
fn the_player_reaches_no_further_for_tucking_its_legs_and_no_less_far_for_sprinting() {
    for (height, moves) in [
        (2.25, &["mantle"][..]),
        (3.4, &["hang", "mantle"]),
        (3.6, &[]),
    ] {
        let mut lab = Lab::with_player();
        lab.blocks(&[ledge(height, 9.0)]);
        lab.movement().teleport(-Vec3::z() * 20.0);
        lab.movement().set_sprinting(true);
        lab.jump_at(Vec3::z(), 0.9);
        assert_eq!(lab.run(2.0).moves(), moves, "{height} m");
    }
}

#[test]
fn a_ledge_on_a_small_planet_is_hung_from_and_mantled() {
    let (mut lab, centre) = (Lab::default(), -Vec3::y() * 12.0);
    lab.add_body(
        RigidBodyType::Static,
        ColliderShape::ball(12.0),
        centre,
        1.0,
    );
    let zone = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::ball(30.0),
        centre,
        1.0,
    );
    lab.collider(lab.collider_of(zone)).set_is_sensor(true);
    lab.graph()[zone].add_script(GravityZone::default());
    let block = Block::between(v(-2.0, -1.0, 0.0), v(2.0, 2.9, 3.0));
    lab.blocks(&[block.turned(Vec3::x() * 15.0, centre)]);
    lab.climber_at(Vec3::zeros());
    lab.jump_at(Vec3::z(), 0.6);
    let climb = lab.run_until(2.5, |now| {
        now.mode == "ground" && (now.position - centre).norm() > 14.8
    });
    assert_eq!(climb.moves(), ["hang", "mantle"]);
}

#[test]
fn a_heavy_crate_is_mantled() {
    let mut lab = Lab::among(Setting::default(), &[]);
    let shape = ColliderShape::cuboid(0.8, 0.8, 0.8);
    lab.add_body(
        RigidBodyType::Dynamic,
        shape,
        v(0.0, 0.8, WALL + 0.8),
        200.0,
    );
    expect_mantle(&mut lab, Vec3::z(), 1.6);
}
