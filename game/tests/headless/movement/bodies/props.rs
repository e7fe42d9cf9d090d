//! Crates, seesaws, balls and other characters.

use crate::lab::*;
use fyrox::scene::joint::{JointBuilder, JointParams};

/// Runs a case for a 70 kg body and for one left at the engine's 1 kg.
fn for_each_mass(case: impl Fn(&mut Lab)) {
    for (hertz, mass) in [(60.0, 70.0), (60.0, 1.0), (30.0, 70.0), (240.0, 1.0)] {
        println!("{mass} kg at {hertz} Hz");
        let mut lab = Lab::on_floor(Setting {
            hertz,
            ..Default::default()
        });
        lab.rigid_body(lab.body).set_mass(mass);
        case(&mut lab);
    }
}

fn cube(lab: &mut Lab, size: f32, place: Vec3, mass: f32) -> Handle<Node> {
    let half = size / 2.0;
    lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::cuboid(half, half, half),
        place + Vec3::y() * half,
        mass,
    )
}

#[test]
fn a_light_crate_is_pushed_straight_and_not_climbed() {
    for aside in [0.0, 0.2] {
        for_each_mass(|lab| {
            let prop = cube(lab, 1.0, v(aside, 0.0, 2.0), 10.0);
            lab.walk(Vec3::z(), 1.0);
            let push = lab.run(3.0);
            expect("the speed", push.hugs().speed(), 1.5..1.02 * SPEED);
            expect("the veer", push.end().x.abs(), ..0.05);
            let ahead = lab.place_of(prop) - push.end();
            expect(
                "the crate's miss",
                (ahead - v(aside, 0.5, 0.85)).norm(),
                ..0.2,
            );
        });
    }
}

#[test]
fn a_heavy_crate_does_not_budge() {
    for_each_mass(|lab| {
        let prop = cube(lab, 1.0, v(0.0, 0.0, 2.0), 300.0);
        lab.walk(Vec3::z(), 2.0).hugs();
        expect("the shaking", lab.run(1.0).path_length(), ..0.005);
        expect("the crate's move", lab.place_of(prop).z - 2.0, ..0.02);
    });
}

#[test]
fn a_crate_is_stood_on_calmly_and_left_without_a_fling() {
    for (size, mass) in [(1.0, 10.0), (0.6, 1.0), (0.25, 0.1)] {
        println!("a crate of {size} m and {mass} kg");
        for_each_mass(|lab| {
            let prop = cube(lab, size, v(3.0, 0.0, 0.0), mass);
            lab.movement().teleport(v(3.05, size + 0.3, 0.0));
            lab.run(2.0);
            expect(
                "the movement",
                lab.run(3.0).stays_grounded().path_length(),
                ..0.005,
            );
            expect_near("the height", lab.position().y, size, 0.03);
            let leave = lab.walk(Vec3::z(), 1.0);
            expect("the top speed", leave.top_level_speed(), ..1.05 * SPEED);
            expect("the hop", leave.apex(), ..0.03);
            expect(
                "the crate's move",
                (lab.place_of(prop).xz() - v(3.0, 0.0, 0.0).xz()).norm(),
                ..0.3,
            );
        });
    }
}

#[test]
fn clutter_neither_flings_nor_stops_the_character() {
    for_each_mass(|lab| {
        for index in 0..12 {
            let place = v(
                (index % 3) as f32 * 0.15 - 0.15,
                0.0,
                1.0 + index as f32 * 0.7,
            );
            if index % 2 == 0 {
                cube(lab, 0.1 + 0.02 * index as f32, place, 0.3);
            } else {
                lab.add_body(
                    RigidBodyType::Dynamic,
                    ColliderShape::ball(0.12),
                    place + Vec3::y() * 0.12,
                    0.3,
                );
            }
        }
        let walk = lab.walk(Vec3::z(), 3.0);
        expect("the distance", walk.moved().z, 9.0..12.2);
        expect("the top speed", walk.top_level_speed(), ..1.25 * SPEED);
        expect("the height", walk.apex(), ..0.45);
    });
}

#[test]
fn a_seesaw_is_weighed_down_and_walked_over() {
    for_each_mass(|lab| {
        let pivot = v(0.0, 0.5, 6.0);
        let post = lab.add_body(
            RigidBodyType::Static,
            ColliderShape::ball(0.05),
            pivot - Vec3::y() * 0.4,
            1.0,
        );
        let plank = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.6, 0.05, 2.5),
            pivot,
            25.0,
        );
        JointBuilder::new(at(pivot))
            .with_params(JointParams::RevoluteJoint(Default::default()))
            .with_body1(post.transmute())
            .with_body2(plank.transmute())
            .build(lab.graph());
        let tilt = |lab: &Lab| {
            lab.node(plank)
                .local_transform()
                .rotation()
                .scaled_axis()
                .x
                .to_degrees()
        };
        lab.movement().teleport(v(0.0, 0.6, 4.2));
        // The plank stops at once when its end meets the floor.
        let may_stop = |lab: &mut Lab, _: f32| {
            let arm = (lab.position() - pivot).z.abs();
            lab.unforeseen = lab.rigid_body(plank).ang_vel().norm() * arm / lab.setting.hertz;
        };
        lab.run(0.2);
        lab.run_with(2.0, may_stop).stays_grounded();
        expect("the tilt", tilt(lab), ..-9.0);
        expect("the movement", lab.run(1.0).path_length(), ..0.01);
        for (pace, seconds) in [(0.4, 2.2), (0.0, 1.5)] {
            lab.movement().set_move_direction(Vec3::z() * pace);
            lab.run_with(seconds, may_stop).stays_grounded();
        }
        expect("the tilt", tilt(lab), 9.0..);
    });
}

#[test]
fn a_heavy_ball_shoves_and_a_light_one_does_not() {
    for (mass, shove) in [(300.0, 1.0..20.0), (0.5, -0.01..0.15)] {
        for_each_mass(|lab| {
            let ball = lab.add_body(
                RigidBodyType::Dynamic,
                ColliderShape::ball(0.5),
                v(0.0, 0.5, -2.0),
                mass,
            );
            lab.rigid_body(ball).set_lin_vel(Vec3::z() * 6.0);
            // The solver lets it in by up to a tick's travel before it stops it.
            lab.oracle.ignored.push(ball);
            let hit = lab.run_with(2.0, |lab, _| {
                let apart = (lab.place_of(ball) - lab.position()).xz().norm();
                expect("the depth", 0.5 + RADIUS - apart, ..6.0 / lab.setting.hertz);
            });
            expect("the shove", hit.stays_grounded().moved().z, shove.clone());
            expect("the top speed", hit.top_level_speed(), ..9.0);
        });
    }
}

#[test]
fn one_that_falls_on_a_falling_characters_head_does_not_sink_into_it() {
    sweep(&[Made::Boxes], |setting| {
        let mut lab = Lab::new(setting);
        lab.floor();
        let upper = lab.spawn(v(0.0, 4.0, 0.0));
        let (capsule, lower) = (lab.capsule, lab.spawn(v(0.02, 2.0, 0.0)));
        (lab.body, lab.capsule) = (upper, capsule);
        lab.movement().launch(-Vec3::y() * 2.0);
        expect_near("the height", lab.run(2.0).end().y, 1.82, 0.01);
        lab.script::<SlopeMovement>(lower)
            .set_move_direction(Vec3::x());
        expect_near(
            "the height once it has left",
            lab.run(2.0).end().y,
            0.01,
            0.01,
        );
    });
}

#[test]
fn two_characters_share_a_doorway() {
    let face_to_face = [(v(0.0, 0.0, -2.0), 1.0), (v(0.0, 0.0, 2.0), -1.0)];
    let side_by_side = [(v(-1.0, 0.0, -2.0), 1.0), (v(1.0, 0.0, -2.0), 1.0)];
    for (width, starts) in [
        (1.5, face_to_face),
        (0.9, face_to_face),
        (1.0, side_by_side),
    ] {
        println!("a door of {width} m");
        sweep(&[Made::Boxes], |setting| {
            let mut lab = Lab::new(setting);
            lab.floor();
            lab.block(v(-9.0, 0.0, -0.1), v(-width / 2.0, 3.0, 0.1));
            lab.block(v(width / 2.0, 0.0, -0.1), v(9.0, 3.0, 0.1));
            let walkers = starts.map(|(start, way)| (lab.stand_at(start), way));
            let meeting = lab.run_with(6.0, |lab, _| {
                for (body, way) in walkers {
                    let place = lab.place_of(body);
                    let goal = if place.z * way < 0.0 {
                        v(0.0, 0.0, way * 0.4)
                    } else {
                        v(place.x, 0.0, way * 30.0)
                    };
                    lab.script::<SlopeMovement>(body)
                        .set_move_direction((goal - place).normalize());
                }
                let apart = lab.place_of(walkers[0].0) - lab.place_of(walkers[1].0);
                expect(
                    "the distance between them",
                    apart.norm(),
                    2.0 * RADIUS - 0.05..,
                );
            });
            expect(
                "the top speed",
                meeting.hugs().top_level_speed(),
                ..1.25 * SPEED,
            );
            for (body, way) in walkers {
                expect("the way past the door", lab.place_of(body).z * way, 1.0..);
            }
        });
    }
}
