//! A fallen body on things that move, in water and under a gravity of its own.

use crate::lab::*;

#[test]
fn it_falls_rests_and_gets_up_on_any_vehicle() {
    let deck = [Block::between(v(-6.0, -1.0, -6.0), v(6.0, 0.0, 6.0))];
    for build in Build::all().filter(|build| build.is_one_body) {
        let mut vehicle = Vehicle::new(build, &deck, Vec3::zeros());
        let body = vehicle.lab.body;
        vehicle.lab.wear(OWN.file, 1.0);
        vehicle.lab.play_clip("idle");
        vehicle.lab.graph()[body].add_script(Knockdown::default());
        vehicle.reach(v(9.0, 1.0, 4.0));
        let joints = vehicle.lab.body_joints();
        let play = |vehicle: &mut Vehicle, seconds: f32| -> Vec<Vec<Vec3>> {
            let tick = |_| {
                vehicle.drive();
                vehicle.lab.run_engine(1);
                let deck = vehicle.lab.shown_at(vehicle.bodies[0]);
                vehicle
                    .lab
                    .places(&joints)
                    .iter()
                    .map(|it| it - deck)
                    .collect()
            };
            (0..(seconds * build.setting.hertz) as usize)
                .map(tick)
                .collect()
        };
        vehicle.lab.knockdown().fall(Vec3::z() * 2.0);
        let lying = play(&mut vehicle, 4.0).pop().unwrap();
        assert!(vehicle.lab.knockdown().is_at_rest());
        expect("the way over the deck", lying[0].norm(), 0.3..2.0);
        expect("the lowest joint", extent(&lying, Vec3::y()).0, -0.005..0.1);
        let later = play(&mut vehicle, 2.0).pop().unwrap();
        expect("the creep", furthest(&lying, &later), ..0.01);

        vehicle.lab.knockdown().get_up();
        let frames = play(&mut vehicle, 3.5);
        expect("the longest leap", longest_leap(&frames), ..LONGEST_LEAP);
        expect(
            "the way from where it lay",
            (vehicle.spot() - lying[0]).norm(),
            ..0.7,
        );
        assert!(!vehicle.lab.knockdown().is_down());
    }
}

#[test]
fn it_rides_a_turning_lift() {
    let mut lab = Lab::default();
    let slab = ColliderShape::cuboid(5.0, 0.2, 5.0);
    let lift = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        slab,
        -Vec3::y() * 0.2,
        1.0,
    );
    let mut platform = MovingPlatform::default();
    (*platform.travel, *platform.pause, *platform.spin) = (v(1.0, 3.0, 0.0), 0.5, 20.0);
    lab.graph()[lift].add_script(platform);
    lab.add_faller(None, Vec3::x());
    lab.play(0.5);
    lab.fall_to_rest(Vec3::z() * 2.0);
    let on_lift = |lab: &Lab| {
        lab.node(lift)
            .global_transform()
            .try_inverse()
            .unwrap()
            .transform_point(&lab.head().into())
    };
    let before = on_lift(&lab);
    lab.play(10.0);
    expect(
        "the head's way over the lift",
        (on_lift(&lab) - before).norm(),
        ..0.1,
    );
}

#[test]
fn a_belt_carries_it_up_to_a_wall_or_off_its_end() {
    let wall = Block::between(v(16.0, 0.0, -9.0), v(17.0, 3.0, 9.0));
    for (hertz, has_wall) in [(30.0, true), (60.0, false), (60.0, true), (144.0, true)] {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        let mut belt = Surface::default();
        *belt.conveyor = Vec3::x() * 2.0;
        lab.block_with(Block::between(v(-9.0, -1.0, -9.0), v(16.0, 0.0, 9.0)), belt);
        lab.block(v(16.0, -2.0, -9.0), v(30.0, -1.0, 9.0));
        lab.blocks(&[wall][..has_wall as usize]);
        lab.add_faller(None, Vec3::zeros());
        lab.play(0.5);
        lab.fall_to_rest(Vec3::z() * 2.0);
        let start = lab.hips();
        lab.play(1.0);
        expect_near("the way in a second", (lab.hips() - start).x, 2.0, 0.2);

        lab.play(12.0);
        assert!(lab.knockdown().is_at_rest());
        let lying = lab.places(&lab.body_joints());
        if has_wall {
            expect("the deepest joint", depth_in(&[wall], &lying), ..0.005);
            expect("the hips' place", lab.hips().x, 15.0..16.0);
        } else {
            expect("the hips' height", lab.hips().y, ..-0.3);
        }
        lab.knockdown().get_up();
        lab.film_until(4.0, |it| !it.is_down());
    }
}

#[test]
fn a_body_at_rest_falls_when_its_floor_goes_and_gives_way_to_what_pushes_it() {
    for (hertz, wait) in [(30.0, 0.1), (144.0, 0.1), (60.0, 4.0)] {
        let lying = || {
            let mut lab = Lab::new(Setting {
                hertz,
                ..Default::default()
            });
            let slab = ColliderShape::cuboid(9.0, 0.5, 9.0);
            let floor = lab.add_body(RigidBodyType::Static, slab, -Vec3::y() * 0.5, 1.0);
            lab.add_faller(None, Vec3::zeros());
            lab.play(0.5);
            lab.fall_to_rest(Vec3::z() * 2.0);
            lab.play(wait);
            (lab, floor)
        };
        let (mut lab, floor) = lying();
        lab.graph().remove_node(floor);
        lab.play(1.0);
        expect("the height a second later", lab.hips().y, -5.2..-3.5);

        for speed in [0.1, 2.0] {
            let (mut lab, _) = lying();
            let (hips, blade) = (lab.hips(), ColliderShape::cuboid(0.2, 0.5, 3.0));
            let plough = lab.add_body(
                RigidBodyType::KinematicVelocityBased,
                blade,
                v(hips.x - 1.0, 0.5, hips.z),
                1.0,
            );
            lab.rigid_body(plough).set_lin_vel(Vec3::x() * speed);
            lab.play(1.3 / speed);
            let joints = lab.places(&lab.body_joints());
            expect(
                "the nearest joint to the blade",
                extent(&joints, Vec3::x()).0 - lab.place_of(plough).x,
                0.15..,
            );
        }
    }
}

#[test]
fn it_floats_drifts_and_swims_on_when_it_gets_up() {
    for hertz in [30.0, 144.0] {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        lab.blocks(&[wide_floor()]);
        let pool = lab.water(v(-20.0, 0.0, -20.0), v(20.0, 4.0, 20.0));
        lab.add_faller(None, Vec3::y() * 6.0);
        lab.play(0.2);
        lab.knockdown().fall(Vec3::z() * 2.0);
        lab.film_until(6.0, Knockdown::is_at_rest);
        lab.play(2.0);
        expect("the hips at the water line", lab.hips().y, 3.7..4.1);
        expect(
            "the skin that shows",
            extent(&lab.skin(|_| true), Vec3::y()).1,
            4.02..4.4,
        );
        *lab.script::<Water>(pool).current = Vec3::x();
        let before = lab.hips();
        lab.play(4.0);
        expect("the drift", lab.hips().x - before.x, 3.0..4.1);
        lab.get_up();
        lab.play(1.0);
        assert_eq!(lab.movement().mode(), "swim");
        expect("the head", lab.head().y, 3.7..4.4);
    }
}

#[test]
fn it_falls_along_its_own_gravity_or_a_zones_and_stands_up_against_it() {
    let pulls: [fn(&mut Lab); 2] = [
        |lab| lab.movement().set_gravity(Some(Vec3::x() * G)),
        |lab| {
            let mut zone = GravityZone::default();
            *zone.direction = Vec3::x();
            let sensor = lab.block_with(
                Block::between(Vec3::repeat(-20.0), Vec3::repeat(20.0)),
                zone,
            );
            lab.collider(sensor).set_is_sensor(true);
        },
    ];
    for pull in pulls {
        let wall = Block::between(v(4.0, -20.0, -20.0), v(5.0, 20.0, 20.0));
        let mut lab = Lab::faller_among(Setting::default(), None, &[wall], Vec3::y() * 10.0);
        lab.movement().launch(Vec3::zeros());
        lab.knockdown().fall(Vec3::zeros());
        lab.play(0.05);
        let start = lab.hips();
        pull(&mut lab);
        lab.play(0.6);
        expect_near("the fall in 0.6 s", lab.hips().x - start.x, G * 0.18, 0.25);
        lab.film_until(4.0, Knockdown::is_at_rest);
        expect("the hips from the wall", 4.0 - lab.hips().x, 0.05..0.5);
        lab.get_up();
        lab.play(0.5);
        expect("the head from the wall", 4.0 - lab.head().x, 1.5..1.8);
        lab.movement().turn_to(Vec3::z());
        lab.play(0.5);
        let [left, right] = ["thigh_l", "thigh_r"].map(|name| lab.shown_at(lab.bone(name)));
        expect(
            "the degrees that it faces amiss",
            degrees((left - right).cross(&-Vec3::x()), Vec3::z()),
            ..10.0,
        );
    }
}

#[test]
fn a_heap_of_bodies_comes_to_rest_and_all_get_up_clear_of_each_other() {
    let mut lab = Lab::default();
    lab.blocks(&[wide_floor()]);
    let ways = (0..6).map(|index| heading(60.0 * index as f32));
    let mut add = |way: Vec3| {
        lab.add_faller(Some(&OWN), way * 1.6);
        (lab.body, way)
    };
    let bodies: Vec<_> = ways.map(&mut add).collect();
    lab.play(0.5);
    for &(body, way) in &bodies {
        lab.script::<Knockdown>(body).fall(-way * 2.0);
    }
    lab.play(4.0);
    for &(body, _) in &bodies {
        assert!(lab.script::<Knockdown>(body).is_at_rest());
        lab.script::<Knockdown>(body).get_up();
    }
    lab.play(6.0);
    for &(body, _) in &bodies {
        (lab.body, lab.capsule) = (body, lab.collider_of(body));
        assert!(!lab.knockdown().is_down());
        expect("the head", lab.head().y, 1.5..1.75);
        lab.tick();
    }
}

/// One that stands on a floor with this grip, which is tilted by these degrees.
fn on_grip(hertz: f32, grip: f32, degrees: f32) -> Lab {
    let mut lab = Lab::new(Setting {
        hertz,
        ..Default::default()
    });
    let mut surface = Surface::default();
    *surface.grip = grip;
    let floor = wide_floor().turned(Vec3::x() * degrees, Vec3::zeros());
    let floor = lab.block_with(floor, surface);
    // The surface's grip counts, whatever the collider's friction.
    lab.collider(floor).set_friction(0.5);
    lab.add_faller(None, Vec3::zeros());
    lab.play(0.3);
    lab
}

#[test]
fn it_slides_far_on_ice_and_then_rests_and_gets_up() {
    for hertz in [30.0, 60.0, 144.0] {
        for (grip, way) in [(1.0, 0.3..2.5), (0.05, 4.0..12.0)] {
            let mut lab = on_grip(hertz, grip, 0.0);
            lab.knockdown().fall(Vec3::z() * 3.0);
            let frames = lab.film_until(8.0, Knockdown::is_at_rest);
            expect("the way slid", lab.hips().z, way);
            let last = &frames[frames.len() - 2..];
            expect("the last speed", longest_leap(last) * hertz, ..0.4);
            lab.get_up();
            expect("the head", lab.head().y, 1.5..);
        }
    }
}

#[test]
fn it_slides_on_a_second_sheet_of_ice_though_that_ones_collider_is_rough() {
    let mut lab = Lab::default();
    for (near, far, friction) in [(-5.0, 2.0, 0.0), (2.0, 30.0, 1.0)] {
        let mut ice = Surface::default();
        *ice.grip = 0.05;
        let sheet = lab.block_with(Block::between(v(-9.0, -1.0, near), v(9.0, 0.0, far)), ice);
        lab.collider(sheet).set_friction(friction);
    }
    lab.add_faller(None, Vec3::zeros());
    lab.play(0.3);
    lab.knockdown().fall(Vec3::z() * 4.0);
    lab.film_until(10.0, Knockdown::is_at_rest);
    let start = lab.hips().z;
    expect("the way onto the second sheet", start, 2.5..);
    lab.knockdown().fall(Vec3::z() * 3.0);
    lab.film_until(10.0, Knockdown::is_at_rest);
    expect("the way slid on it", lab.hips().z - start, 3.0..);
}

#[test]
fn across_the_edge_of_ice_each_limb_slides_by_what_is_under_it() {
    for is_icy_under_hips in [true, false] {
        // It falls along z, and the floor then changes at its waist.
        let mut lab = Lab::default();
        let old_floor = lab.block_with(wide_floor(), Surface::default());
        lab.add_faller(None, Vec3::zeros());
        lab.play(0.5);
        lab.fall_to_rest(Vec3::z() * 3.0);
        let waist = lab.hips().z + 0.15;
        for (near, far, is_icy) in [
            (-9.0, waist, is_icy_under_hips),
            (waist, 9.0, !is_icy_under_hips),
        ] {
            let mut surface = Surface::default();
            *surface.grip = if is_icy { 0.02 } else { 1.0 };
            lab.block_with(
                Block::between(v(-9.0, -1.0, near), v(9.0, 0.0, far)),
                surface,
            );
        }
        lab.graph().remove_node(old_floor);
        lab.play(1.0);

        let foot = lab.role(HumanoidBone::LeftFoot);
        let ends = [foot, lab.role(HumanoidBone::Head)];
        let before = lab.places(&ends);
        // As on a slope of 20° that falls away to its side.
        lab.graph().physics.gravity.x = 3.5;
        lab.knockdown().fall(Vec3::zeros());
        lab.play(1.5);
        let after = lab.places(&ends);
        let [feet, head] = [0, 1].map(|end| after[end].x - before[end].x);
        let lead = if is_icy_under_hips {
            feet - head
        } else {
            head - feet
        };
        expect("the lead of the end that is on ice", lead, 0.3..);
    }
}

#[test]
fn it_slides_down_an_icy_slope_that_it_would_lie_on() {
    for (grip, way) in [(1.0, 0.0..0.001), (0.05, 0.8..6.0)] {
        let mut lab = on_grip(60.0, grip, 15.0);
        lab.knockdown().fall(Vec3::zeros());
        lab.play(5.0);
        let start = lab.hips();
        lab.play(1.0);
        expect("the way in a second", (lab.hips() - start).norm(), way);
    }
}
