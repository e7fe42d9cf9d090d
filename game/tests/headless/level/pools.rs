//! Water that moves, on a ship and with the world's origin, and the level's scripts after a load.

use crate::lab::*;

/// A tank of 12 by 40 m with a swimmer in its middle, out of reach of the walls.
fn pool_on_a_ship(build: Build) -> Vehicle {
    let blocks = [
        Block::between(v(-7.0, -1.0, -21.0), v(7.0, 0.0, 21.0)),
        Block::between(v(-7.0, 0.0, -21.0), v(7.0, 5.4, -20.0)),
        Block::between(v(-7.0, 0.0, 20.0), v(7.0, 5.4, 26.0)),
    ];
    let mut ship = Vehicle::new(build, &blocks, Vec3::zeros());
    let water = at(v(0.0, 2.5, 0.0)).with_script(Water::default());
    let water = ColliderBuilder::new(water).with_shape(ColliderShape::cuboid(6.0, 2.5, 20.0));
    ship.lab
        .attach(ship.bodies[0], water.with_sensor(true).build_node());
    ship.lab.add_moves();
    ship.run(6.0);
    ship
}

#[test]
fn a_pool_on_a_fast_ship_carries_its_swimmer_and_is_still_once_the_ship_stops_dead() {
    let builds = Build::all().filter(|build| build.is_one_body);
    for (build, speed) in builds.zip([15.0, 30.0].into_iter().cycle()) {
        let mut ship = pool_on_a_ship(build);
        ship.reach(Vec3::z() * speed);
        ship.run(1.5);
        let ride = ship.run(2.0);
        assert_eq!(ride.moves(), ["swim"]);
        expect("the drift", ride.path_length(), ..0.02);
        expect(
            "its own speed",
            ship.lab.movement().relative_velocity().norm(),
            ..0.02,
        );
        ship.walk(Vec3::z(), 1.5);
        expect_near("the speed of a swim", ship.run(1.0).moved().z, 2.0, 0.02);
        ship.walk(Vec3::zeros(), 1.0);

        ship.velocity = Vec3::zeros();
        ship.run(2.0);
        expect("the drift at rest", ship.run(2.0).path_length(), ..0.01);
    }
}

#[test]
fn a_swimmer_climbs_out_of_a_pool_on_a_fast_ship() {
    for build in Build::all().filter(|build| build.is_one_body && build.setting.hertz == 60.0) {
        let mut ship = pool_on_a_ship(build);
        ship.reach(Vec3::z() * 15.0);
        ship.lab.steer(Vec3::z());
        let mut moves = Vec::new();
        while ship.spot().z < 21.0 && moves.len() < 1000 {
            moves.push(ship.run(1.0 / 60.0).samples[0].mode);
        }
        moves.dedup();
        assert_eq!(moves, ["swim", "mantle", "ground"]);
        expect_near("the height", ship.spot().y, 5.41, 0.01);
    }
}

#[test]
fn a_shift_of_the_origin_is_no_current() {
    let build = Build::all().nth(1).unwrap();
    let cases = [(0.0, 20.0), (0.0, 1000.0), (15.0, -20.0), (15.0, 1000.0)];
    let ways = [Shift::RootNodes, Shift::OneParent];
    for ((speed, distance), how) in cases
        .into_iter()
        .flat_map(|case| ways.map(|how| (case, how)))
    {
        println!("{speed} m/s, shifted by {distance} m, {how:?}");
        let mut ship = pool_on_a_ship(build);
        ship.lab.shift_origin(how, Vec3::zeros());
        ship.reach(Vec3::z() * speed);
        ship.run(2.0);
        let before = ship.spot();
        ship.lab.shift_origin(how, v(0.6, 0.0, 0.8) * distance);
        for _ in 0..120 {
            ship.lab.run_engine(1);
            assert_eq!(ship.lab.movement().mode(), "swim");
        }
        expect("the drift", (ship.spot() - before).norm(), ..0.02);
    }
}

#[test]
fn a_pool_that_is_nudged_once_by_hand_throws_nobody() {
    let mut ship = pool_on_a_ship(Build::all().nth(1).unwrap());
    let (before, hull) = (ship.lab.position(), ship.bodies[0]);
    ship.lab.pose(hull, Vec3::x() * 0.4);
    ship.run(2.0);
    expect("the drift", (ship.lab.position() - before).norm(), ..0.01);
}

#[test]
fn a_turning_pool_takes_its_swimmer_round() {
    let mut ship = pool_on_a_ship(Build::all().nth(1).unwrap());
    ship.walk(Vec3::z(), 5.0);
    ship.walk(Vec3::zeros(), 1.0);
    let hull = ship.bodies[0];
    ship.lab.rigid_body(hull).set_ang_vel(Vec3::y() * 0.1);
    ship.run(1.5);
    let arm = ship.spot().xz().norm();
    expect_near("the speed", ship.run(1.0).speed(), 0.1 * arm, 0.02);
}

/// Asserts that `body` goes on in a loaded game and in both kinds of clone as it does in the original.
#[track_caller]
fn expect_same_in_copies(mut lab: Lab, tolerance: f32) {
    let copies = [lab.reloaded(), lab.cloned(true), lab.cloned(false)];
    let path = |mut lab: Lab| {
        let tick = |_| {
            lab.run_engine(1);
            lab.position()
        };
        Vec::from_iter((0..120).map(tick))
    };
    let original = path(lab);
    for copy in copies {
        expect(
            "the difference",
            furthest(&path(copy), &original),
            ..tolerance,
        );
    }
}

#[test]
fn a_swimmer_goes_on_after_a_load_or_a_clone_in_a_pool_that_sails_or_has_just_stopped() {
    for stops in [false, true] {
        // The water's node comes after the character's.
        let mut ship = pool_on_a_ship(Build::all().nth(1).unwrap());
        ship.reach(Vec3::z() * 15.0);
        ship.walk(heading(10.0), 1.0);
        if stops {
            ship.velocity = Vec3::zeros();
            ship.run(1.0 / 60.0);
        }
        expect_same_in_copies(ship.lab, 0.002);
    }
}

#[test]
fn a_zone_and_a_belt_that_come_after_the_character_work_in_the_first_tick_of_a_copy() {
    let mut lab = Lab::default();
    lab.spawn(Vec3::zeros());
    planet(&mut lab, Vec3::y() * 5.0, 5.0);
    lab.run_engine(30);
    lab.movement().jump();
    lab.run_engine(5);
    expect_same_in_copies(lab, 0.002);

    let mut lab = Lab::default();
    lab.spawn(Vec3::zeros());
    let mut belt = Surface::default();
    *belt.conveyor = Vec3::x() * 3.0;
    lab.block_with(
        Block::between(v(-20.0, -1.0, -2.0), v(20.0, 0.0, 2.0)),
        belt,
    );
    lab.run_engine(30);
    expect_same_in_copies(lab, 0.002);
}

#[test]
fn a_prop_falls_on_in_its_zone_after_a_load_or_a_clone() {
    let mut lab = Lab::default();
    lab.body = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.3),
        Vec3::zeros(),
        5.0,
    );
    let planet = planet(&mut lab, Vec3::y() * 9.0, 5.0);
    *lab.script::<GravityZone>(planet).strength = 1.0;
    lab.run_engine(20);
    expect_same_in_copies(lab, 0.002);
}
