//! `GravityZone`: planets and gravity rooms.

use crate::lab::*;
use fyrox::scene::camera::Camera;

fn zone(lab: &mut Lab, centre: Vec3, half: f32, down: Vec3) -> Handle<Node> {
    let body = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(half, half, half),
        centre,
        1.0,
    );
    let (sensor, mut script) = (lab.collider_of(body), GravityZone::default());
    *script.direction = down;
    lab.collider(sensor).set_is_sensor(true);
    lab.graph()[sensor].add_script(script);
    sensor
}

#[test]
fn two_characters_walk_round_opposite_sides_of_a_planet() {
    for (hertz, radius) in [(60.0, 5.0), (30.0, 3.0), (144.0, 20.0)] {
        println!("{hertz} Hz, a radius of {radius} m");
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        planet(&mut lab, Vec3::zeros(), radius);
        let walkers = [1.0, -1.0].map(|side| {
            let body = lab.spawn(Vec3::y() * side * (radius + 2.0));
            (body, lab.capsule)
        });
        lab.run(2.0);
        // Round and round, through every attitude of one great circle.
        let (axis, mut gone) = (v(0.6, 0.0, 0.8), 0.0);
        let mut last = lab.position();
        lab.run_with(35.0, |lab, time| {
            for (body, capsule) in walkers {
                let (place, gaps) = (lab.place_of(body), lab.gaps_of(capsule));
                expect("the gap", gaps.any, 0.0..0.03);
                expect(
                    "the tilt",
                    degrees(
                        **lab.node(body).local_transform().rotation() * Vec3::y(),
                        place,
                    ),
                    ..4.0,
                );
                lab.script::<SlopeMovement>(body)
                    .set_move_direction(axis.cross(&place));
            }
            gone += (lab.position() - last).norm() * f32::from(time >= 5.0);
            last = lab.position();
        });
        expect_near("the speed", gone / 30.0, SPEED, 0.1 * SPEED);
        expect(
            "the angle between them",
            degrees(lab.place_of(walkers[0].0), lab.place_of(walkers[1].0)),
            177.0..,
        );
        lab.stop(0.5);
        expect("the creep", lab.run(5.0).path_length(), ..0.001);
        lab.movement().jump();
        let highest = lab
            .run(1.5)
            .samples
            .iter()
            .map(|s| s.position.norm())
            .fold(0.0, f32::max);
        expect_near("the jump", highest - radius, 1.21, 0.03);
    }
}

#[test]
fn a_character_that_is_put_under_a_planet_unturned_stands_there_at_once() {
    let mut lab = Lab::default();
    planet(&mut lab, Vec3::y() * 5.0, 5.0);
    lab.spawn(Vec3::zeros());
    lab.run_unchecked(3);
    expect("the way from its place", lab.run(1.0).end().norm(), ..0.011);
    expect(
        "the tilt",
        degrees(up_of(&lab, lab.body), -Vec3::y()),
        ..0.5,
    );
}

#[test]
fn a_character_that_lies_crawls_round_a_planet() {
    let mut lab = Lab::default();
    planet(&mut lab, -Vec3::y() * 6.0, 6.0);
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].add_script(DynamicCapsule::default());
    let rig = Rig::under(&mut lab, body, Vec3::zeros());
    lab.run(0.3);
    lab.lay_down(&rig);
    lab.run(1.0);
    let crawl = lab.run_with(11.0, |lab, _| {
        expect("the length", lab.lying_length(), 1.2..);
        lab.steer(Vec3::x().cross(&(lab.position() + Vec3::y() * 6.0)));
    });
    assert!(crawl.samples.iter().all(|sample| sample.gaps.any < 0.03));
    expect("the far side", crawl.reports_grounded().lowest(), ..-11.9);
    expect(
        "the way",
        crawl.path_length() / 11.0,
        0.9 * SPEED..1.05 * SPEED,
    );
}

#[test]
fn holding_forward_takes_the_player_and_its_camera_round_a_planet() {
    let mut lab = Lab::default();
    planet(&mut lab, -Vec3::y() * 4.0, 4.0);
    lab.instantiate("player.rgs");
    lab.watch_first_character();
    lab.run(0.5);
    let (body, camera) = (lab.body, lab.find::<Camera>());
    lab.script::<PlayerInput>(body)
        .set_key(fyrox::gui::message::KeyCode::KeyW, true);
    let (mut look, mut lowest) = (lab.node(camera).look_vector(), 0.0f32);
    lab.run_with(14.0, |lab, _| {
        let (now, up) = (
            lab.node(camera).look_vector(),
            lab.position() + Vec3::y() * 4.0,
        );
        expect("the view's turn in a tick", degrees(now, look), ..1.5);
        expect("the camera's tilt", degrees(up_of(lab, camera), up), ..25.0);
        expect(
            "the way off the great circle",
            lab.position().x.abs(),
            ..0.1,
        );
        expect("the capsule's top", lab.capsule_span().1, 1.5..2.0);
        (look, lowest) = (now, lowest.min(lab.position().y));
    })
    .reports_grounded();
    expect("the far side", lowest, ..-7.9);
}

#[test]
fn the_smallest_zone_counts_and_a_characters_own_gravity_beats_all() {
    let mut lab = Lab::on_floor(Setting::default());
    let fall = |lab: &mut Lab| {
        lab.movement().teleport(Vec3::y() * 20.0);
        lab.run(0.1);
        let before = lab.run(0.6).moved();
        (lab.run(0.2).moved() - before / 30.0).normalize()
    };
    let small = zone(&mut lab, Vec3::y() * 20.0, 9.0, Vec3::z());
    let large = zone(&mut lab, Vec3::y() * 20.0, 15.0, Vec3::x());
    expect("the small zone", fall(&mut lab).z, 0.98..);
    lab.movement().set_gravity(Some(Vec3::y() * 5.0));
    expect("its own", fall(&mut lab).y, 0.98..);
    lab.movement().set_gravity(None);
    lab.graph().remove_node(small);
    expect("the large zone", fall(&mut lab).x, 0.98..);
    let turn = UnitQuaternion::from_scaled_axis(Vec3::y() * std::f32::consts::FRAC_PI_2);
    lab.graph()[large].local_transform_mut().set_rotation(turn);
    expect("the turned zone", fall(&mut lab).z, ..-0.98);
    lab.graph()[large].set_enabled(false);
    expect("the scene's", fall(&mut lab).y, ..-0.98);
}

#[test]
fn a_crate_falls_onto_a_planet_and_rests_there() {
    for pulls in [true, false] {
        let mut lab = Lab::default();
        let planet = planet(&mut lab, Vec3::zeros(), 5.0);
        *lab.script::<GravityZone>(planet).pulls_props = pulls;
        let prop = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.3, 0.3, 0.3),
            -Vec3::y() * 7.0,
            10.0,
        );
        lab.run_unchecked(300);
        assert_eq!((lab.place_of(prop) + Vec3::y() * 5.3).norm() < 0.05, pulls);
    }
}

/// Changes a zone, given its body and its sensor.
type Change = fn(&mut Graph, Handle<Node>, Handle<Node>);

fn sensor_of(graph: &mut Graph, sensor: Handle<Node>) -> &mut Collider {
    graph[sensor].cast_mut().unwrap()
}

fn far_away() -> Vec3 {
    Vec3::x() * 100.0
}

fn reaching_sensor() -> ColliderBuilder {
    let sensor = ColliderBuilder::new(at(-far_away())).with_sensor(true);
    sensor.with_shape(ColliderShape::cuboid(9.0, 9.0, 9.0))
}

#[test]
fn a_zone_that_nobody_has_been_in_pulls_as_soon_as_it_is_changed_to_reach_them() {
    let nothing: Change = |_, _, _| {};
    let bring: Change = |graph, body, _| graph[body].set_position(Vec3::zeros());
    let cases: [(&str, Change, Change); 8] = [
        ("moved", nothing, bring),
        ("offset", nothing, |graph, _, sensor| {
            graph[sensor].set_position(-far_away());
        }),
        ("grown", nothing, |graph, _, sensor| {
            sensor_of(graph, sensor).set_shape(ColliderShape::cuboid(120.0, 9.0, 9.0));
        }),
        (
            "moved by its parent",
            |graph, body, _| {
                let parent = PivotBuilder::new(BaseBuilder::new()).build(graph);
                graph.link_nodes(body, parent);
            },
            |graph, body, _| {
                let parent = graph[body].parent();
                graph[parent].set_position(-far_away());
            },
        ),
        (
            "switched on",
            |graph, body, sensor| {
                graph[body].set_position(Vec3::zeros());
                graph[sensor].set_enabled(false);
            },
            |graph, _, sensor| _ = graph[sensor].set_enabled(true),
        ),
        (
            "made a sensor",
            |graph, _, sensor| _ = sensor_of(graph, sensor).set_is_sensor(false),
            |graph, body, sensor| {
                graph[body].set_position(Vec3::zeros());
                sensor_of(graph, sensor).set_is_sensor(true);
            },
        ),
        ("given a new sensor", nothing, |graph, body, _| {
            let sensor = reaching_sensor().build(graph);
            graph.link_nodes(sensor, body);
        }),
        (
            "given another body's sensor",
            |graph, _, _| {
                let sensor = reaching_sensor().build(graph);
                graph[sensor].set_name("Spare");
                RigidBodyBuilder::new(at(-far_away()).with_child(sensor))
                    .with_body_type(RigidBodyType::Static)
                    .build(graph);
            },
            |graph, body, _| {
                let (spare, _) = graph.find_by_name_from_root("Spare").unwrap();
                graph.link_nodes(spare, body);
            },
        ),
    ];
    for (name, prepare, change) in cases {
        let mut lab = Lab::on_floor(Setting::default());
        *lab.movement().air.fall_multiplier = 1.0;
        let shape = ColliderShape::cuboid(0.3, 0.3, 0.3);
        let prop = lab.add_body(RigidBodyType::Dynamic, shape, v(3.0, 0.3, 0.0), 10.0);
        let sensor = zone(&mut lab, far_away(), 9.0, Vec3::y());
        let (body, script) = (
            lab.node(sensor).parent(),
            lab.script::<GravityZone>(sensor).clone(),
        );
        lab.graph()[sensor].remove_all_scripts();
        lab.graph()[body].add_script(script);
        prepare(lab.graph(), body, sensor);
        lab.run_unchecked(240);
        let falls = |lab: &mut Lab| {
            let prop: &RigidBody = lab.node(prop).cast().unwrap();
            [prop.lin_vel().y, lab.movement().velocity().y]
        };
        lab.later(move |graph| change(graph, body, sensor));
        lab.run_unchecked(1 + 12);
        for (what, speed) in ["crate", "character"].iter().zip(falls(&mut lab)) {
            let what = format!("the ticks that the {what} has fallen for in a zone that is {name}");
            expect_near(&what, speed / G * 60.0, 12.0, 0.6);
        }
    }
}

#[test]
fn a_character_that_is_switched_off_under_a_planet_stays_on_it() {
    let mut lab = Lab::with_player();
    planet(&mut lab, Vec3::y() * 7.0, 4.0);
    lab.movement().teleport(Vec3::y() * 1.2);
    lab.run(3.0);
    *lab.movement().enabled = false;
    expect_near(
        "the feet",
        (lab.run(2.0).end() - Vec3::y() * 7.0).norm(),
        4.0,
        0.02,
    );
    *lab.movement().enabled = true;
    expect("the movement", lab.run(2.0).path_length(), ..0.03);
    expect(
        "the tilt",
        degrees(up_of(&lab, lab.body), lab.position() - Vec3::y() * 7.0),
        ..2.0,
    );
}

#[test]
fn a_game_saved_under_a_planet_goes_on_there() {
    let mut lab = Lab::default();
    lab.instantiate("player.rgs");
    lab.watch_first_character();
    planet(&mut lab, Vec3::y() * 7.0, 4.0);
    lab.graph().physics.gravity.y = -G;
    lab.movement().teleport(Vec3::y() * 0.5);
    let place = lab.run(3.0).end();
    expect_near("the feet", place.y, 2.99, 0.02);
    lab.save("planet.rgs");

    let mut lab = Lab::default();
    lab.instantiate("planet.rgs");
    lab.watch_first_character();
    expect("the movement", lab.run(2.0).path_length(), ..0.02);
    expect(
        "the tilt",
        degrees(up_of(&lab, lab.body), -Vec3::y()),
        ..2.0,
    );
    expect("the capsule's top", lab.capsule_span().1, 1.6..2.0);
}

#[test]
fn a_zone_that_cannot_work_says_so_once_and_wild_gravity_does_no_harm() {
    let mut lab = Lab::on_floor(Setting::default());
    let sensor = zone(&mut lab, Vec3::zeros(), 5.0, v(f32::NAN, 0.0, 0.0));
    lab.graph()[sensor].set_name("Aimless");
    let solid = zone(&mut lab, Vec3::x() * 20.0, 1.0, Vec3::x());
    lab.graph()[solid].set_name("Senseless");
    lab.collider(solid).set_is_sensor(false);
    lab.run(1.0).hugs();
    for (node, name, advice) in [
        (sensor, "Aimless", "`direction`"),
        (solid, "Senseless", "Is Sensor"),
    ] {
        assert!(matches!(&warnings_about(name)[..], [only] if only.contains(advice)));
        assert_eq!(checks::check(lab.graph(), node).len(), 1);
    }
    for wild in [f32::NAN, f32::INFINITY, -f32::MAX, f32::MIN_POSITIVE] {
        lab.movement().set_gravity(Some(v(0.0, wild, 0.0)));
        expect("the movement", lab.run(0.2).path_length(), ..0.001);
    }
}
