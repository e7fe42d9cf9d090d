use super::*;

#[test]
fn input_gives_its_speed_and_the_same_distance_at_any_rate() {
    for case @ (push, sprint, crouch, speed) in [
        (1.0, false, false, 4.0),
        (0.5, false, false, 2.0),
        (1.0, true, false, 6.0),
        (1.0, true, true, 1.0),
    ] {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[floor()]);
            (it.command.sprint, it.command.crouch) = (sprint, crouch);
            let lost_to_speeding_up = speed * speed / (2.0 * it.config.acceleration);
            let moved = it.walk(Vec3::z() * push, 1.0).z;
            expect_near(moved, speed - lost_to_speeding_up, 0.003, (case, hertz));
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_the_step_height_and_blocks_above_it() {
    for case @ (height, limit, climbs) in [
        (0.05, 0.3, true),
        (0.3, 0.3, true),
        (0.32, 0.3, false),
        (0.5, 0.5, true),
        (0.2, 0.1, false),
        (3.0, 0.3, false),
    ] {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[floor(), block(2.0, 30.0, 0.0, height)]);
            it.config.max_step_height = limit;
            let moved = it.walk(Vec3::z(), 1.5);
            expect_near(
                moved.y,
                if climbs { height } else { 0.0 },
                0.003,
                (case, hertz),
            );
            assert_eq!(moved.z > 2.0, climbs, "{case:?}");
            assert_eq!(it.events, [], "{case:?}");
        }
    }
}

#[test]
fn a_slope_is_walked_at_full_speed_up_to_the_limit_and_blocks_beyond_it() {
    for case @ (degrees, speed) in [
        (5.0, 4.0),
        (25.0, 4.0),
        (40.0, 4.0),
        (41.0, 0.0),
        (75.0, 0.0),
    ] {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[floor(), ramp(degrees)]);
            it.walk(Vec3::z(), 1.0);
            expect_near(it.run(1.0).norm(), speed, 0.01, (case, hertz));
        }
    }
}

#[test]
fn a_wall_takes_only_the_part_of_a_walk_that_goes_into_it() {
    for degrees in [0.0f32, 20.0, 45.0, 80.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut it = Case::new(60.0, &[floor(), block(0.5, 2.0, 0.0, 3.0)]);
        it.walk(v(sin, 0.0, cos), 1.0);
        expect_near(it.run(1.0).x, 4.0 * sin, 0.01, degrees);
        expect_near(it.state.position.z, 0.2 - GAP, 0.002, degrees);
    }
}

#[test]
fn a_knockback_skids_for_its_braking_distance() {
    for case @ (speed, braking) in [(2.0, 10.0), (8.0, 10.0), (8.0, 40.0)] {
        for hertz in RATES {
            let mut it = Case::new(hertz, &[floor()]);
            it.config.knockback_braking = braking;
            it.command.knockback = Vec3::x() * speed;
            let distance = speed * speed / (2.0 * braking);
            expect_near(it.run(2.0).x, distance, 0.01, (case, hertz));
        }
    }
}

#[test]
fn a_crouch_stands_up_only_with_headroom() {
    for case @ (roof, height) in [(1.2, 1.1), (1.79, 1.1), (1.83, 1.8)] {
        let mut it = Case::new(60.0, &[floor(), block(1.0, 30.0, roof, 3.0)]);
        it.command.crouch = true;
        it.walk(Vec3::z(), 2.0);
        it.command.crouch = false;
        it.walk(Vec3::zeros(), 0.2);
        expect_near(it.state.shape.length(), height, 0.001, case);
    }
}

#[test]
fn a_body_that_starts_in_a_solid_is_put_outside_it() {
    for case @ (start, end) in [
        (v(0.0, -0.1, 0.0), v(0.0, GAP, 0.0)),
        (v(0.0, -0.9, 0.0), v(0.0, GAP, 0.0)),
        (v(0.0, GAP, 1.85), v(0.0, GAP, 1.7 - GAP)),
    ] {
        let mut it = Case::new(60.0, &[floor(), block(2.0, 5.0, 0.0, 3.0)]);
        it.state.position = start;
        it.run(0.2);
        expect_near((it.state.position - end).norm(), 0.0, 0.003, case);
    }
}
