use super::*;

/// From a jump at `gap` metres from the wall to well beyond it.
fn crossing(lab: &mut Lab, way: Vec3, gap: f32, jumps: bool) -> Recording {
    lab.jump_at(way, gap);
    if !jumps {
        lab.movement().set_jump_vetoed(true);
    }
    lab.run_until(4.0, |now| now.position.z > WALL + 4.0)
}

#[test]
fn a_low_thin_obstacle_is_vaulted_on_the_run_and_costs_under_a_quarter_of_a_second() {
    sweep_moves(Made::SOLID, |setting| {
        for (height, depth, angle, gap, sprints) in [
            (1.25, 0.6, 0.0, 1.2, false),
            (1.25, 0.6, 0.0, 0.45, true),
            (1.0, 0.03, 35.0, 0.8, false),
            (0.6, 0.3, -45.0, 0.9, true),
            // Too early: the jump meets it on the way down.
            (1.25, 0.3, 0.0, 3.3, false),
        ] {
            println!("{height} m by {depth} m at {angle}° from {gap} m");
            let [(free, _), (over, mut lab)] = [&[][..], &[ledge(height, depth)]].map(|blocks| {
                let mut lab = Lab::among(setting, blocks);
                lab.movement().teleport(setting.to_world(-Vec3::z() * 2.0));
                lab.movement().set_sprinting(sprints);
                (
                    crossing(&mut lab, heading(angle), gap, !blocks.is_empty()),
                    lab,
                )
            });
            assert_eq!(over.moves(), ["vault"]);
            let lost = (over.samples.len() as f32 - free.samples.len() as f32) * over.dt;
            expect("the time lost", lost, ..0.25);
            expect("the speed", over.top_speed_in_moves(), ..TOP_SPEED);
            expect(
                "the way off course",
                (over.end() - free.end()).xz().norm(),
                ..0.3,
            );
            lab.run(0.5);
            expect_near(
                "the capsule's top",
                lab.capsule_span().1 / setting.scale,
                HEIGHT,
                0.002,
            );
        }
    });
}

#[test]
fn a_character_of_another_size_loses_no_more_time_at_the_default_speed() {
    for size in [0.5, 2.0] {
        let [free, over] = [&[][..], &[ledge(1.25 * size, 0.6 * size)]].map(|blocks| {
            let mut lab = Lab::among(Setting::default(), blocks);
            lab.resize(size);
            crossing(&mut lab, Vec3::z(), 0.4 * size + 0.3, !blocks.is_empty())
        });
        assert_eq!(over.moves(), ["vault"]);
        expect(
            "the time lost",
            (over.samples.len() as f32 - free.samples.len() as f32) * over.dt,
            ..0.25,
        );
        expect("the speed", over.top_speed_in_moves(), ..TOP_SPEED);
    }
}

#[test]
fn it_fits_under_a_low_ceiling_and_through_a_window() {
    let ceiling = Block::between(v(-9.0, 2.4, -9.0), v(9.0, 2.6, 9.0));
    let lintel = Block::between(v(-9.0, 2.1, WALL), v(9.0, 5.0, WALL + 0.3));
    for blocks in [[ledge(1.2, 0.5), ceiling], [ledge(0.95, 0.3), lintel]] {
        let mut lab = Lab::among(Setting::default(), &blocks);
        assert_eq!(crossing(&mut lab, Vec3::z(), 1.0, true).moves(), ["vault"]);
    }
}

#[test]
fn what_is_too_deep_too_high_or_shut_in_is_not_vaulted() {
    let slot = Block::between(v(-9.0, 1.7, WALL), v(9.0, 5.0, WALL + 0.3));
    let behind = Block::between(v(-9.0, 0.0, WALL + 0.6), v(9.0, 5.0, WALL + 1.0));
    for blocks in [
        &[ledge(1.0, 0.8)][..],
        &[ledge(1.0, 0.3), slot],
        &[ledge(1.0, 0.3), behind],
    ] {
        let mut lab = Lab::among(Setting::default(), blocks);
        lab.jump_at(Vec3::z(), 1.0);
        assert!(!lab.run(2.0).moves().contains(&"vault"), "{blocks:?}");
    }
    let mut lab = Lab::among(Setting::default(), &[ledge(1.0, 0.3)]);
    expect(
        "the way made with no jump",
        lab.walk(Vec3::z(), 2.0).end().z,
        ..WALL,
    );
}
