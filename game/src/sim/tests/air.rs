use super::*;

#[test]
fn a_jump_reaches_its_height_unless_a_roof_or_the_button_cuts_it() {
    for case @ (height, roof, held_for, apex) in [
        (1.25, 9.0, 1.0, 1.25),
        (3.2, 9.0, 1.0, 3.2),
        (1.25, 2.3, 1.0, 0.5 - 2.0 * GAP),
        // 0.8 m in 0.2 s, and then half of the 3 m/s that are left.
        (1.25, 9.0, 0.2, 0.8 + 1.5 * 1.5 / 20.0),
    ] {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[floor(), block(-9.0, 9.0, roof, 10.0)]);
            it.config.jump_height = height;
            it.press_jump();
            it.run(held_for);
            it.command.jump_held = false;
            it.run(1.0);
            expect_near(it.apex - GAP, apex, 0.005, (case, hertz));
            assert!(it.state.move_state.is_grounded());
        }
    }
}

#[test]
fn a_drop_is_a_fall_only_past_the_threshold_and_lands_at_its_speed() {
    for case @ (depth, impact) in [
        (0.25, None),
        (0.44, None),
        (1.25, Some(5.0)),
        (5.0, Some(10.0)),
    ] {
        let upper = block(-9.0, 1.0, -9.0, 0.0);
        let mut it = Case::new(240.0, &[upper, block(1.0, 30.0, -9.0, -depth)]);
        expect_near(it.walk(Vec3::z(), 2.0).y, -depth, 0.003, case);
        match (&it.events[..], impact) {
            ([], None) => {}
            ([MovementEvent::LeftGround, MovementEvent::Landed { impact_speed }], Some(speed)) => {
                expect_near(*impact_speed, speed, 0.15, case)
            }
            (events, _) => panic!("{events:?}, for {case:?}"),
        }
    }
}

#[test]
fn a_late_press_jumps_within_the_coyote_time_or_with_an_air_jump() {
    for case @ (late_by, coyote_time, air_jumps, jumps) in [
        (0.05, 0.1, 0, 1),
        (0.15, 0.1, 0, 0),
        (0.05, 0.0, 0, 0),
        (0.15, 0.1, 1, 1),
    ] {
        let mut it = Case::new(60.0, &[block(-9.0, 1.0, -1.0, 0.0)]);
        (it.config.coyote_time, it.config.air_jumps) = (coyote_time, air_jumps);
        it.walk(Vec3::z(), 0.1);
        while it.state.move_state.support.is_some() {
            it.tick();
        }
        it.run(late_by);
        it.press_jump();
        it.run(0.5);
        assert_eq!(it.count(MovementEvent::Jumped), jumps, "{case:?}");
    }
}

#[test]
fn an_early_press_waits_for_the_ground_for_the_buffer_time() {
    for case @ (early_by, buffer_time, jumps) in [(0.1, 0.15, 2), (0.2, 0.15, 1), (0.1, 0.0, 1)] {
        let mut it = Case::new(60.0, &[floor()]);
        it.config.jump_buffer_time = buffer_time;
        // The jump takes a second.
        it.press_jump();
        it.run(1.0 - early_by);
        it.press_jump();
        it.run(0.5);
        assert_eq!(it.count(MovementEvent::Jumped), jumps, "{case:?}");
    }
}

#[test]
fn a_fall_follows_its_multiplier_up_to_its_top_speed() {
    for case @ (multiplier, top_speed, depth) in
        [(1.0, 50.0, 20.0), (2.0, 50.0, 40.0), (1.0, 10.0, 15.0)]
    {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[]);
            (it.config.fall_multiplier, it.config.max_fall_speed) = (multiplier, top_speed);
            expect_near(-it.run(2.0).y, depth, 0.01, (case, hertz));
        }
    }
}
