//! The faults that players of other controllers report.

use crate::lab::*;

fn on_solids(case: impl Fn(&mut Lab)) {
    sweep(Made::SOLID, |setting| case(&mut Lab::new(setting)));
}

fn on_a_floor(case: impl Fn(&mut Lab)) {
    sweep(Made::SOLID, |setting| case(&mut Lab::on_floor(setting)));
}

#[test]
fn a_groove_between_steep_faces_can_be_walked_along_and_jumped_out_of() {
    for (left, right) in [(55.0, 55.0), (45.0, 80.0)] {
        sweep(Made::ALL, |setting| {
            let mut lab = Lab::new(setting);
            lab.ground(&[
                (-32.0, 9.0),
                (-4.0, 4.0 * tan(left)),
                (0.0, 0.0),
                (4.0, 4.0 * tan(right)),
                (32.0, 9.0),
            ]);
            lab.spawn(v(0.0, 2.5, -0.5));
            assert_eq!(lab.run(2.0).landings().len(), 1);
            expect("the shaking", lab.run(1.0).hugs().path_length(), ..0.005);
            expect("the walk", lab.walk(Vec3::x(), 1.0).hugs().moved().x, 3.5..);
            lab.stop(0.3);
            expect_near("the jump", lab.jump(1.5).apex(), 1.2, 0.024);
        });
    }
}

#[test]
fn a_sloping_roof_stops_the_walk_without_pressing_it_into_the_floor() {
    for degrees in [8.0, 30.0, 60.0] {
        on_a_floor(|lab| {
            let roof = Block::between(v(-9.0, 1.8, -2.0), v(9.0, 2.3, 8.0));
            lab.blocks(&[roof.turned(Vec3::x() * degrees, v(0.0, 1.8, 3.0))]);
            let walk = lab.walk(Vec3::z(), 2.0);
            expect("the stop", walk.hugs().end().z, 2.5..3.0);
            expect("the shaking", lab.run(1.0).path_length(), ..0.005);
            expect("the way back", lab.walk(-Vec3::z(), 0.5).moved().z, ..-1.5);
        });
    }
}

#[test]
fn a_step_under_a_low_roof_is_taken_only_if_there_is_room() {
    for (roof, fits) in [(2.05, true), (1.9, false)] {
        on_a_floor(|lab| {
            lab.block(v(-9.0, roof, -3.0), v(9.0, 3.0, 12.0));
            lab.block(v(-9.0, 0.0, 2.0), v(9.0, 0.2, 12.0));
            let walk = lab.walk(Vec3::z(), 1.5);
            assert_eq!(
                walk.stays_grounded().end().z > 5.0,
                fits,
                "{:?}",
                walk.end()
            );
            if !fits {
                expect("the shaking", lab.run(1.0).path_length(), ..0.005);
            }
        });
    }
}

#[test]
fn a_jump_does_not_stick_to_the_roof() {
    on_a_floor(|lab| {
        lab.block(v(-9.0, 2.2, -9.0), v(9.0, 3.0, 9.0));
        lab.walk(Vec3::z(), 0.5);
        let jump = lab.jump(0.4);
        expect_near("the apex", jump.apex(), 0.38, 0.02);
        assert_eq!(jump.landings().len(), 1);
        expect("the run under it", jump.moved().z, 1.55..);
    });
}

#[test]
fn steps_are_mounted_at_any_speed_and_heading_by_any_capsule() {
    for (speed, way, height, radius) in [
        (0.2, 0.0, 0.3, 0.3),
        (0.2, 0.0, 0.3, 0.15),
        (1.0, 80.0, 0.25, 0.2),
        (12.0, 30.0, 0.3, 0.5),
        (0.5, 45.0, 0.05, 0.3),
    ] {
        println!("{speed} m/s at {way}° onto {height} m with a radius of {radius}");
        on_solids(|lab| {
            lab.ground(&stairs(height, 1.0, 1));
            lab.spawn(v(0.0, 0.0, 1.9 - radius));
            let shape = ColliderShape::capsule(v(0.0, radius, 0.0), v(0.0, 1.5, 0.0), radius);
            lab.collider(lab.capsule).set_shape(shape);
            lab.run(0.2);
            *lab.movement().move_speed = speed;
            let seconds = 0.4 + (radius + 0.3) / (speed * heading(way).z);
            expect_near(
                "the top",
                lab.walk(heading(way), seconds).stays_grounded().end().y,
                height,
                0.02,
            );
            lab.stop(0.4);
            expect_near(
                "the bottom",
                lab.walk(-heading(way), seconds + 0.3)
                    .stays_grounded()
                    .end()
                    .y,
                0.0,
                0.02,
            );
        });
    }
}

#[test]
fn a_stairs_edge_is_rested_on() {
    on_solids(|lab| {
        lab.ground(&stairs(0.18, 0.28, 10));
        lab.stand_at(v(0.0, 0.0, 1.6));
        for _ in 0..12 {
            lab.walk(Vec3::z() * 0.1, 0.15).stays_grounded();
            lab.stop(0.1);
            expect(
                "the movement",
                lab.run(0.3).stays_grounded().path_length(),
                ..0.001,
            );
        }
        expect("the climb", lab.position().y, 0.3..);
    });
}

#[test]
fn a_cliff_of_shallow_ledges_is_no_staircase() {
    for (rise, run) in [(0.25, 0.1), (0.2, 0.05), (0.1, 0.05), (0.25, 0.15)] {
        println!("ledges of {rise} by {run}");
        on_solids(|lab| {
            lab.ground(&stairs(rise, run, 30));
            lab.stand_at(Vec3::zeros());
            expect("the walk's gain", lab.walk(Vec3::z(), 2.0).apex(), ..0.12);
            let jumps = lab.run_with(4.0, |lab, _| lab.movement().jump());
            expect("the jumps' gain", jumps.apex(), ..1.35);
        });
    }
}

#[test]
fn ridges_and_cracks_do_not_stop_the_walk() {
    for way in [0.0, 35.0] {
        on_solids(|lab| {
            let mut blocks = vec![Block::between(v(-20.0, -3.0, -3.0), v(20.0, 0.0, 1.0))];
            for (index, crack) in [
                0.02, 0.1, 0.25, 0.05, 0.0, 0.0, 0.15, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
            ]
            .into_iter()
            .enumerate()
            {
                let z = 1.0 + index as f32;
                blocks.push(Block::between(
                    v(-20.0, -3.0, z + crack),
                    v(20.0, 0.02 * (index % 3) as f32, z + 1.0),
                ));
            }
            for (z, height, width) in [
                (5.5, 0.06, 0.01),
                (6.4, 0.15, 0.03),
                (8.5, 0.25, 0.005),
                (9.5, 0.1, 0.1),
            ] {
                blocks.push(Block::between(v(-20.0, 0.0, z), v(20.0, height, z + width)));
            }
            blocks.push(
                Block::between(v(-20.0, -0.1, 10.4), v(20.0, 0.1, 10.6))
                    .turned(Vec3::x() * 45.0, v(0.0, 0.0, 10.5)),
            );
            lab.blocks(&blocks);
            lab.stand_at(Vec3::zeros());
            let seconds = 3.0 / heading(way).z;
            let walk = lab.walk(heading(way), seconds);
            expect("the distance", walk.stays_grounded().moved().z, 11.0..12.0);
        });
    }
}

#[test]
fn a_wall_of_many_pieces_does_not_catch() {
    for (way, misfit) in [
        (45.0, 0.0),
        (10.0, 0.0),
        (2.0, 0.0),
        (45.0, 0.01),
        (20.0, 0.02),
    ] {
        println!("at {way}° along pieces that stick out by {misfit}");
        on_a_floor(|lab| {
            let piece = |index: usize| {
                let (x, z) = (0.35 + misfit * (index % 2) as f32, index as f32 * 0.5 - 1.0);
                Block::between(v(x, 0.0, z), v(1.0, 2.5, z + 0.5))
            };
            lab.blocks(&(0..40).map(piece).collect::<Vec<_>>());
            lab.walk(heading(way), 0.5);
            let free = SPEED * heading(way).z;
            let least = if misfit == 0.0 { 0.98 } else { 0.75 };
            expect("the speed", lab.run(3.0).hugs().speed(), least * free..);
        });
    }
}

#[test]
fn a_cliffs_edge_does_not_yank_the_body_down() {
    for (speed, depth) in [(1.0, 5.0), (4.0, 5.0), (9.0, 5.0), (4.0, 0.6), (9.0, 0.4)] {
        on_solids(|lab| {
            lab.ground(&[(-32.0, 0.0), (2.0, 0.0), (2.0, -depth), (32.0, -depth)]);
            lab.stand_at(Vec3::zeros());
            *lab.movement().move_speed = speed;
            let walk = lab.walk(Vec3::z(), 2.0 / speed + 1.5);
            let falls: Vec<_> = walk.steps().map(|step| -step.y / walk.dt).collect();
            for pair in falls.windows(2) {
                expect(
                    "the gain in falling speed",
                    pair[1] - pair[0],
                    ..15.0 * walk.dt + 0.15,
                );
            }
            expect_near("the end", walk.end().y, -depth, 0.02);
        });
    }
}

#[test]
fn a_landing_does_not_slide() {
    on_solids(|lab| {
        lab.ground(&ramp(38.0, 20.0));
        lab.spawn(v(0.0, 14.0, 8.0));
        expect("the slide", lab.run(3.0).moved().xz().norm(), ..0.002);
    });
}

#[test]
fn a_slope_does_not_swallow_a_jump() {
    for (way, speed) in [(0.0, 4.0), (0.0, 9.0), (180.0, 9.0)] {
        sweep(Made::ALL, |setting| {
            let mut lab = Lab::new(setting);
            lab.ground(&ramp(35.0, 28.0));
            lab.stand_at(v(0.0, 14.0 * tan(35.0) + 0.1, 16.0));
            *lab.movement().move_speed = speed;
            lab.walk(heading(way), 0.5);
            let jump = lab.jump(0.2);
            assert!(jump.samples.iter().all(|s| s.state == GroundState::InAir));
            expect("the rise", jump.apex(), 0.7..);
        });
    }
}

#[test]
fn a_character_that_spawns_in_the_floor_is_put_on_it() {
    for depth in [0.02, 0.3, 0.9, 1.3] {
        sweep(Made::ALL, |setting| {
            let mut lab = Lab::new(setting);
            lab.floor();
            lab.spawn(v(0.2, -depth, 0.1));
            lab.run_unchecked(3);
            let rest = lab.run(1.0);
            expect("the movement", rest.hugs().path_length(), ..0.02);
            expect_near("the height", rest.end().y, 0.0, 0.02);
        });
    }
}

#[test]
fn short_bevels_and_logs_are_stepped_over_but_a_pyramid_is_not_climbed() {
    on_solids(|lab| {
        lab.ground(&[(-32.0, 0.0), (2.0, 0.0), (2.15, 0.25), (32.0, 0.25)]);
        let log = ColliderShape::capsule(v(-5.0, 0.0, 0.0), v(5.0, 0.0, 0.0), 0.12);
        lab.add_body(RigidBodyType::Static, log, v(0.0, 0.37, 4.0), 1.0);
        lab.stand_at(Vec3::zeros());
        expect(
            "the distance",
            lab.walk(Vec3::z(), 2.0).stays_grounded().end().z,
            7.0..,
        );
    });
    // Its faces are 45° steep, but its edges only 35°.
    let mut lab = Lab::on_floor(Setting::default());
    let base = [
        v(0.0, 0.0, 1.0),
        v(-4.0, 0.0, 5.0),
        v(0.0, 0.0, 9.0),
        v(4.0, 0.0, 5.0),
    ];
    let tip = v(0.0, 8f32.sqrt(), 5.0);
    lab.mesh((0..4).map(|i| [base[i], base[(i + 1) % 4], tip, (tip + base[i]) / 2.0]));
    expect("the gain", lab.walk(Vec3::z(), 3.0).apex(), ..0.35);
}

#[test]
fn the_step_height_setting_is_the_limit() {
    for (limit, height, climbs) in [
        (0.0, 0.15, false),
        (0.1, 0.1, true),
        (0.1, 0.14, false),
        (0.6, 0.6, true),
        (0.6, 0.62, false),
    ] {
        println!("{height} m with a limit of {limit}");
        on_solids(|lab| {
            lab.ground(&stairs(height, 1.0, 1));
            lab.stand_at(Vec3::zeros());
            *lab.movement().max_step_height = limit;
            let walk = lab.walk(heading(20.0), 1.5);
            expect_near(
                "the gain",
                walk.stays_grounded().apex(),
                if climbs { height } else { 0.0 },
                0.005,
            );
            expect(
                "the way back",
                lab.walk(-Vec3::z(), 1.5).stays_grounded().end().z,
                ..1.0,
            );
        });
    }
}

#[test]
fn a_beam_at_head_height_does_not_lift_a_slim_character() {
    sweep(Made::SOLID, |setting| {
        let mut lab = Lab::on_floor(setting);
        let slim = ColliderShape::capsule(v(0.0, 0.2, 0.0), v(0.0, 1.6, 0.0), 0.2);
        lab.collider(lab.capsule).set_shape(slim);
        lab.block(v(-9.0, 1.35, 2.0), v(9.0, 2.5, 5.0));
        let walk = lab.walk(heading(10.0), 1.5);
        expect("the rise", walk.hugs().apex(), ..0.002);
        expect("the way made", walk.end().z, 1.75..1.8);
    });
}

/// Degrees of yaw, so that a face's normal is rounded.
const OFF_AXIS: f32 = 33.0;

/// Ground that climbs along Z beside a face that leans back from x = 0.6, each by its degrees.
fn beside_a_face(
    setting: Setting,
    (ground, climb): (Block, f32),
    (face, lean): (Block, f32),
) -> Lab {
    let blocks = [
        ground.turned(Vec3::x() * -climb, Vec3::zeros()),
        face.turned(Vec3::z() * -lean, v(0.6, 0.0, 0.0)),
    ];
    let mut lab = Lab::new(setting);
    lab.blocks(&blocks.map(|block| block.turned(Vec3::y() * OFF_AXIS, Vec3::zeros())));
    lab
}

#[test]
fn a_ledge_is_walked_off_while_pressing_on_a_steep_face_beside_it() {
    sweep(&[Made::Boxes, Made::Mesh], |setting| {
        for (climb, lean, aim) in [0.0, -10.0, 10.0].into_iter().flat_map(|climb| {
            [(20.0, 15.0), (26.0, 40.0), (38.0, 25.0)].map(|(lean, aim)| (climb, lean, aim))
        }) {
            println!("a ledge of {climb}°, a face that leans {lean}°, met at {aim}°");
            let ledge = Block::between(v(-3.0, -1.0, -4.0), v(3.0, 0.0, 2.0));
            let face = Block::between(v(0.6, -9.0, -4.0), v(1.6, 4.0, 20.0));
            let mut lab = beside_a_face(setting, (ledge, climb), (face, lean));
            lab.stand_at(Vec3::zeros());
            let end = lab.walk(heading(OFF_AXIS + aim), 1.5).end();
            expect("the height", end.y, ..-1.0);
        }
    });
}

#[test]
fn the_foot_of_a_steep_face_is_followed_up_and_down_a_hill() {
    sweep(Made::SOLID, |setting| {
        for climb in [-25.0, 0.0, 12.0, 25.0] {
            println!("a hill of {climb}°");
            let hill = Block::between(v(-3.0, -1.0, -4.0), v(9.0, 0.0, 20.0));
            let face = Block::between(v(0.6, -9.0, -4.0), v(1.6, 9.0, 20.0));
            let mut lab = beside_a_face(setting, (hill, climb), (face, 26.0));
            lab.spawn(v(0.0, 0.1, 0.0));
            lab.run(0.5);
            lab.walk(heading(OFF_AXIS + 30.0), 1.0);
            let walk = lab.run(1.5);
            expect("the speed", walk.hugs().speed(), 2.5..);
        }
    });
}
