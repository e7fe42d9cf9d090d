//! Trains, lifts and carts: what moves with the character is as if it stood still.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

/// A room of 4 by 10 m, whose front wall is at z = 5.
fn cabin(height: f32) -> Vec<Block> {
    let (low, high) = (v(-2.0, 0.0, -5.0), v(2.0, height, 5.0));
    let sides = (0..3).flat_map(|axis| [(axis, true), (axis, false)]);
    let wall = |(axis, is_low): (usize, bool)| {
        let (mut from, mut to) = (low.add_scalar(-0.1), high.add_scalar(0.1));
        match is_low {
            true => to[axis] = low[axis],
            false => from[axis] = high[axis],
        }
        Block::between(from, to)
    };
    sides.map(wall).collect()
}

fn deck() -> Block {
    Block::between(v(-4.0, -0.3, -8.0), v(4.0, 0.0, 8.0))
}

fn seconds_aloft(jump: &Recording) -> f32 {
    jump.samples
        .iter()
        .filter(|s| s.position.y > jump.start.y + 0.005)
        .count() as f32
        * jump.dt
}

#[test]
fn a_jump_in_a_cabin_lands_where_it_began_even_against_the_front_wall() {
    for build in Build::all() {
        for (speed, z) in [(5.0, 4.69), (30.0, 0.0), (30.0, 4.69), (30.0, -4.69)] {
            let mut train = Vehicle::new(build, &cabin(3.5), v(0.0, 0.0, z));
            train.reach(Vec3::z() * speed);
            train.walk(Vec3::z() * z, 0.2);
            train.walk(Vec3::zeros(), 0.2);
            let jump = train.jump(1.5);
            expect_near("the apex", jump.apex(), 1.2, 0.024);
            expect("the drift", jump.moved().norm(), ..0.02);
        }
    }
}

#[test]
fn a_crate_on_a_deck_is_hopped_onto_as_at_rest() {
    let blocks = [deck(), Block::between(v(-1.0, 0.0, 1.0), v(1.0, 0.8, 4.0))];
    for build in Build::all() {
        let ends = [0.0, 5.0, 10.0, -10.0].map(|speed| {
            let mut ferry = Vehicle::new(build, &blocks, Vec3::zeros());
            ferry.reach(Vec3::z() * speed);
            ferry.walk(Vec3::z(), 0.5);
            ferry.jump(0.6);
            ferry.walk(Vec3::zeros(), 0.6).end()
        });
        for end in ends {
            expect_near("the height", end.y, 0.81, 0.005);
            expect("the difference", (end - ends[0]).norm(), ..0.02);
        }
    }
}

#[test]
fn a_loose_crate_on_a_deck_is_crossed_and_jumped_from_as_at_rest() {
    for build in Build::all().filter(|build| build.is_one_body && build.driven == Driven::Velocity)
    {
        let [still, moving] = [0.0, 10.0].map(|speed| {
            let mut ferry = Vehicle::new(build, &[deck()], Vec3::zeros());
            let load = ferry.lab.add_body(
                RigidBodyType::Dynamic,
                ColliderShape::cuboid(1.0, 0.4, 1.0),
                v(0.0, 0.4, 2.5),
                30.0,
            );
            ferry
                .lab
                .collider(ferry.lab.collider_of(load))
                .set_friction(2.0);
            ferry.lab.rigid_body(load).set_can_sleep(false);
            ferry.reach(Vec3::z() * speed);
            ferry.walk(Vec3::z(), 0.1);
            ferry.jump(0.6);
            expect_near(
                "the height",
                ferry.walk(Vec3::zeros(), 0.6).end().y,
                0.81,
                0.01,
            );
            expect("the drift", ferry.jump(1.2).moved().norm(), ..0.05);
            ferry.walk(Vec3::z(), 1.0).end()
        });
        expect("the difference", (moving - still).norm(), ..0.05);
    }
}

#[test]
fn the_walls_of_a_fast_cabin_are_reached() {
    for build in Build::all() {
        let mut train = Vehicle::new(build, &cabin(2.4), Vec3::zeros());
        train.reach(Vec3::z() * 30.0);
        for way in [1.0, -1.0] {
            let walk = train.walk(Vec3::z() * way, 3.0);
            expect_near("the end", walk.hugs().end().z, 4.69 * way, 0.005);
        }
        assert!(!train.lab.movement().is_crushed());
    }
}

#[test]
fn a_jump_into_the_roof_of_a_rising_lift_takes_as_long_as_at_rest() {
    for build in Build::all() {
        let [still, rising] = [0.0, 6.0].map(|speed| {
            let mut lift = Vehicle::new(build, &cabin(2.4), Vec3::zeros());
            lift.reach(Vec3::y() * speed);
            lift.jump(1.0)
        });
        expect_near("the time at rest", seconds_aloft(&still), 0.4, 0.04);
        expect_near(
            "the time",
            seconds_aloft(&rising),
            seconds_aloft(&still),
            1.01 * still.dt,
        );
        expect("the lowest point", rising.lowest(), 0.0..);
        expect_near("the impact", rising.landings()[0], still.landings()[0], 0.3);
    }
}

#[test]
fn a_fall_onto_a_rising_lift_ends_on_it_and_not_in_it() {
    for mut build in Build::all() {
        // Physics has no use for a dynamic mesh.
        if build.driven != Driven::Momentum {
            build.setting.made = Made::Mesh;
        }
        for height in [2.0, 2.07, 2.15, 6.0] {
            let mut lift = Vehicle::new(build, &[deck()], Vec3::zeros());
            lift.reach(Vec3::y() * 5.0);
            let above = lift.offset() + Vec3::y() * height;
            lift.lab.movement().teleport(above);
            let fall = lift.run(1.5);
            expect("the lowest point", fall.lowest(), 0.0..);
            assert!(
                matches!(fall.landings()[..], [speed] if speed > 7.0),
                "{:?}",
                fall.landings()
            );
        }
    }
}

#[test]
fn a_cabin_that_starts_at_full_speed_takes_its_rider_along() {
    // Nothing tells of the other two ways until the move has been made.
    let is_foreseen =
        |build: &Build| !matches!(build.driven, Driven::LateTransform | Driven::NextPosition);
    for build in Build::all().filter(is_foreseen) {
        for velocity in [Vec3::z() * 30.0, Vec3::y() * 30.0] {
            let mut train = Vehicle::new(build, &cabin(3.5), v(0.0, 0.0, -4.69));
            train.velocity = velocity;
            expect("the slip", train.run(0.2).hugs().path_length(), ..0.02);
            expect("the drift", train.jump(1.5).moved().norm(), ..0.02);
        }
    }
}

#[test]
fn a_character_that_is_put_on_a_fast_train_stays_where_it_was_put() {
    for build in Build::all().filter(|build| build.driven != Driven::LateTransform) {
        // With the train's velocity too, as a saved game gives it.
        for share in [0.0, 1.0] {
            let mut train = Vehicle::new(build, &cabin(2.4), v(1.0, 0.0, 3.0));
            train.reach(Vec3::z() * 30.0);
            let body = train.lab.spawn(train.offset() + v(0.0, 0.0, -4.0));
            train
                .lab
                .rigid_body(body)
                .set_lin_vel(train.velocity * share);
            for _ in 0..3 {
                train.drive();
                train.lab.run_unchecked(1);
            }
            expect(
                "the slip",
                (train.run(1.0).hugs().end() - v(0.0, 0.01, -4.0)).norm(),
                ..0.02,
            );
        }
    }
}

#[test]
fn a_jump_off_a_train_keeps_its_speed_until_a_wall_by_the_track_takes_it() {
    for build in Build::all().filter(|build| build.is_one_body) {
        let mut train = Vehicle::new(build, &[deck()], v(3.5, 0.0, 0.0));
        train.reach(Vec3::z() * 20.0);
        let start = train.offset().z;
        train
            .lab
            .block(v(4.5, -3.0, start), v(20.0, -2.0, start + 40.0));
        train
            .lab
            .block(v(4.5, -3.0, start + 15.0), v(20.0, 9.0, start + 15.1));
        train.lab.steer(Vec3::x());
        train.jump(0.5);
        expect_near("the way flown", train.lab.position().z - start, 10.0, 0.1);
        train.run(1.5);
        let end = train.lab.position();
        expect(
            "the miss",
            (end.yz() - v(0.0, -1.99, start + 14.69).yz()).norm(),
            ..0.01,
        );
    }
}

#[test]
fn two_characters_meet_on_a_fast_train_as_they_do_at_rest() {
    for build in Build::all().filter(|build| build.is_one_body) {
        let [still, moving] = [0.0, 30.0].map(|speed| {
            let mut train = Vehicle::new(build, &cabin(2.4), v(0.0, 0.0, 1.0));
            train.lab.stand_at(v(0.0, 0.0, -1.0));
            train.reach(Vec3::z() * speed);
            train.walk(Vec3::z(), 1.0).end()
        });
        expect_near("the place at rest", still.z, 0.39, 0.005);
        expect("the difference", (moving - still).norm(), ..0.02);
    }
}

#[test]
fn a_random_level_that_moves_steadily_gives_the_same_path_as_at_rest() {
    let builds: Vec<_> = Build::all().collect();
    let strayed = [140, 208, 821, 1260, 1376, 1435, 1874, 2293, 2562, 2722];
    let tied = [1683, 2093, 2758];
    for_each_seed(60, &[&strayed[..], &tied].concat(), |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let (build, blocks) = (builds[seed as usize % builds.len()], arena(random));
        let mut between = |low: f32, high: f32| random.gen_range(low..high);
        let (ways, jump_at) = (
            [0; 2].map(|_| heading(between(0.0, 360.0))),
            between(0.1, 1.0),
        );
        let way = heading(between(0.0, 360.0)) * between(0.0, 1.0)
            + Vec3::y() * between(-1.0, 1.0).max(0.0);
        // Everything but the floor is displaced by `nudge`.
        let path = |speed: f32, nudge: Vec3| {
            let mut blocks = blocks.clone();
            for block in &mut blocks[1..] {
                block.pose.translation.vector += nudge;
            }
            let mut level = Vehicle::new(build, &blocks, Vec3::zeros());
            level.reach(way.normalize() * speed);
            let mut samples = level.walk(ways[0], jump_at).samples;
            level.lab.steer(ways[1]);
            samples.extend(level.jump(2.0 - jump_at).samples);
            Vec::from_iter(samples.iter().map(|sample| sample.position))
        };
        let moving = path(between(1.0, 30.0), Vec3::zeros());
        let miss = |nudge: Vec3| furthest(&path(0.0, nudge), &moving);
        if !tied.contains(&seed) {
            return expect("the difference", miss(Vec3::zeros()), ..0.05);
        }
        // Rounding decides whether an edge holds the character, or in which tick it lands or leaves
        // the ground. The level at rest gives this very path too, once it is a hair to one side.
        let axes = [Vec3::x(), Vec3::y(), Vec3::z()].into_iter();
        let mut nudges = axes.flat_map(|axis| [5.0e-5, -5.0e-5, 5.0e-4, -5.0e-4].map(|m| axis * m));
        assert!(nudges.any(|nudge| miss(nudge) < 0.001));
    });
}

#[test]
fn a_lift_that_stops_throws_its_rider_only_if_that_is_switched_on() {
    for build in Build::all().filter(|build| build.is_one_body) {
        for (is_on, braking, height) in [
            (true, 1000.0, 1.83),
            (true, 30.0, 1.23),
            (true, 8.0, 0.0),
            (false, 1000.0, 0.0),
        ] {
            println!("on: {is_on}, braking at {braking} m/s²");
            let mut lift = Vehicle::new(build, &[deck()], Vec3::zeros());
            *lift.lab.movement().thrown_by_lifts = is_on;
            lift.reach(Vec3::y() * 6.0);
            let (dt, mut highest, mut landings) = (1.0 / build.setting.hertz, 0.0f32, 0);
            for _ in 0..(2.0 / dt) as usize {
                lift.velocity.y = (lift.velocity.y - braking * dt).max(0.0);
                let tick = lift.run(dt);
                (highest, landings) = (highest.max(tick.end().y), landings + tick.landings().len());
            }
            // A free body's rise of v²/2g, less the lift's own. The stop may be noticed a tick late.
            expect_near("the height", highest, height, 0.06 + 2.0 * 6.0 * dt);
            assert_eq!(landings, usize::from(height > 0.0));
        }
    }
}

#[test]
fn pushing_a_crate_against_the_front_of_a_free_cart_leaves_the_cart_where_it_is() {
    for hertz in [30.0, 60.0, 144.0] {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        lab.floor();
        let floor = lab
            .graph()
            .pair_iter()
            .filter(|(_, node)| node.is_collider());
        for collider in floor.map(|(handle, _)| handle).collect::<Vec<_>>() {
            lab.collider(collider).set_friction(0.0);
            lab.collider(collider).set_friction_combine_rule(
                fyrox::scene::graph::physics::CoefficientCombineRule::Min,
            );
        }
        let cart = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(1.5, 0.1, 2.0),
            v(0.0, 0.1, 0.0),
            200.0,
        );
        let wall = ColliderBuilder::new(at(v(0.0, 0.6, 1.9)))
            .with_shape(ColliderShape::cuboid(1.5, 0.5, 0.1));
        lab.attach(cart, wall.build_node());
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.4, 0.4, 0.4),
            v(0.0, 0.6, 1.35),
            10.0,
        );
        lab.stand_at(v(0.0, 0.2, 0.0));
        lab.walk(Vec3::z(), 5.0).stays_grounded();
        expect("the cart's move", lab.place_of(cart).xz().norm(), ..0.1);
    }
}

#[test]
fn one_that_lands_off_centre_on_a_loose_ball_rests_or_falls_off() {
    for (hertz, radius, aside) in [30.0, 60.0, 144.0].into_iter().flat_map(|hertz| {
        [
            (hertz, 0.5, 0.03),
            (hertz, 0.3, 0.03),
            (hertz, 0.5, 0.1),
            (hertz, 1.0, 0.01),
            (hertz, 0.2, 0.05),
        ]
    }) {
        println!("{hertz} Hz, {aside} m off a ball of {radius} m");
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        lab.block(v(-300.0, -1.0, -300.0), v(300.0, 0.0, 300.0));
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::ball(radius),
            Vec3::y() * radius,
            10.0,
        );
        lab.spawn(v(aside, 2.0 * radius + 0.5, 0.0));
        expect("the way gone", lab.run(6.0).moved().xz().norm(), ..3.0);
        expect(
            "the movement",
            lab.run(2.0).stays_grounded().path_length(),
            ..0.01,
        );
    }
}

#[test]
fn a_piece_that_is_nudged_once_by_hand_throws_nobody() {
    let mut lab = Lab::on_floor(Setting::default());
    let wall = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(0.2, 3.0, 4.0),
        v(-0.6, 3.0, 0.0),
        1.0,
    );
    lab.jump(0.2);
    lab.pose(wall, v(-0.3, 3.0, 0.0));
    expect("the way pushed", lab.run(2.0).moved().x, 0.2..0.3);
}
