//! The course. Each row runs at 30 to 240 Hz, at the origin and 5 km from it, under a tilted and
//! an inverted gravity, at a tenth and ten times the size, on each kind of collider that can form it,
//! and for each of its values. No row may sink into a solid.

use crate::lab::*;

macro_rules! course {
    ($($name:ident on $kinds:ident, for $value:pat in $values:expr, |$lab:ident| $case:block)*) => {$(
        #[test]
        fn $name() {
            for value in $values {
                println!("with {value:?}");
                let case = |setting| {
                    let ($value, $lab) = (value, &mut Lab::new(setting));
                    $case
                };
                sweep(Made::$kinds, case);
                sweep_worlds(Made::$kinds, case);
            }
        }
    )*};
}

const UP: Vec3 = Vec3::new(0.0, 0.0, 1.0);
const DOWN: Vec3 = Vec3::new(0.0, 0.0, -1.0);

/// Builds a long ramp and stands on it, `along` metres from its foot in plan.
fn on_ramp(lab: &mut Lab, degrees: f32, along: f32) {
    lab.ground(&ramp(degrees, 20.0));
    lab.stand_at(v(0.0, along * tan(degrees) + 0.15, 2.0 + along));
}

fn before(lab: &mut Lab, profile: &[(f32, f32)]) {
    lab.ground(profile);
    lab.stand_at(Vec3::zeros());
}

course! {
    letting_go_on_a_climb_gives_no_hop on ALL, for degrees in [15.0, 30.0, 40.0], |lab| {
        before(lab, &ramp(degrees, 20.0));
        expect("the climb", lab.walk(UP, 1.5).hugs().moved().y, 0.9..);
        lab.stop(0.5).hugs();
    }

    a_plateau_is_left_and_regained_without_a_bounce on ALL,
    for (degrees, speed) in [(35.0, 4.0), (40.0, 1.0), (20.0, 6.0), (35.0, 9.0)], |lab| {
        lab.ground(&ramp(degrees, 3.0));
        lab.stand_at(v(0.0, 3.0 * tan(degrees), 7.0));
        *lab.movement().move_speed = speed * lab.setting.scale;
        let (down, up) = (lab.walk(DOWN, 8.0 / speed), lab.walk(UP, 8.0 / speed + 0.5));
        expect("the bottom", down.hugs().end().y, ..0.03);
        expect("the top", up.hugs().end().z, 5.5..);
        for now in down.samples.iter().chain(&up.samples) {
            // The contact gap, and rounding at 5 km.
            expect("the gap", now.gaps.ground, ..0.012);
        }
    }

    standing_on_a_slope_does_not_creep on ALL, for degrees in [5.0, 35.0, 40.0], |lab| {
        on_ramp(lab, degrees, 5.0);
        expect("the movement", lab.run(10.0).hugs().path_length(), ..0.001);
    }

    speed_and_heading_hold_on_a_slope on ALL,
    for (degrees, way) in [(35.0, 0.0), (35.0, 180.0), (35.0, 90.0), (30.0, 45.0), (40.0, 200.0)], |lab| {
        on_ramp(lab, degrees, 10.0);
        lab.walk(heading(way), 0.5);
        let run = lab.run(1.0);
        expect_near("the speed", run.hugs().speed(), SPEED, 0.001 * SPEED);
        let bend = run.moved().xz().angle(&heading(way).xz());
        expect("the bend", bend.to_degrees(), ..0.1);
    }

    a_steep_face_is_not_climbed on ALL, for degrees in [41.0, 55.0, 80.0], |lab| {
        before(lab, &ramp(degrees, 4.0));
        expect("the gain", lab.walk(UP, 2.0).hugs().apex(), ..0.05);
        expect("the shaking", lab.run(1.0).path_length(), ..0.005);
    }

    a_steep_face_is_not_climbed_from_a_slope on ALL, for way in [0.0, 30.0, 70.0], |lab| {
        let knee = 2.0 * tan(25.0);
        before(lab, &[(-32.0, 0.0), (1.0, 0.0), (3.0, knee), (7.0, knee + 4.0 * tan(55.0)), (32.0, 7.0)]);
        let push = lab.walk(heading(way), 4.0);
        // A ball of 0.31 m that touches both faces has its bottom 5.4 cm under their joint.
        expect_near("the height reached", push.hugs().end().y, knee - 0.054, 0.01);
    }

    a_steep_face_is_slid_along on ALL, for degrees in [45.0, 55.0, 75.0], |lab| {
        before(lab, &ramp(degrees, 4.0));
        let approach = lab.walk(heading(45.0), 1.0);
        let slide = lab.run(2.0);
        expect("the speed", slide.hugs().speed(), 0.6 * SPEED..);
        expect("the gain", approach.apex() + slide.apex(), ..0.05);
    }

    a_ledge_holds_a_character_past_its_edge on SOLID, for past in [0.0, 0.15, 0.2], |lab| {
        lab.block(v(-5.0, -3.0, -5.0), v(5.0, 0.0, 0.0));
        lab.stand_at(v(0.0, 0.0, past));
        expect("the drift", (lab.position() - v(0.0, 0.0, past)).xz().norm(), ..0.001);
        expect("the movement", lab.run(2.0).stays_grounded().path_length(), ..0.001);
        expect("the jump", lab.jump(0.6).apex(), 1.17..);
    }

    a_jump_reaches_its_height_and_lands_once on ALL,
    for (height, degrees) in [(1.2, 0.0), (0.4, 0.0), (3.0, 0.0), (1.2, 35.0)], |lab| {
        on_ramp(lab, degrees, 5.0);
        *lab.movement().jump_height = height * lab.setting.scale;
        let jump = lab.jump(2.5);
        expect_near("the apex", jump.apex(), height, 0.005 * height);
        assert_eq!(jump.landings().len(), 1);
        expect("the slide after landing", jump.moved().norm(), ..0.005);
    }

    jumping_does_not_climb_a_steep_face on ALL, for degrees in [45.0, 55.0, 70.0], |lab| {
        before(lab, &ramp(degrees, 8.0));
        lab.steer(UP);
        let tries = lab.run_with(6.0, |lab, _| lab.movement().jump());
        expect("the height reached", tries.apex(), 1.0..1.2 * 1.02);
    }

    a_steep_face_is_slid_down on ALL, for degrees in [45.0, 55.0, 70.0], |lab| {
        lab.ground(&ramp(degrees, 8.0));
        lab.spawn(v(0.0, 4.0 + 0.33 / degrees.to_radians().cos() - 0.3, 2.0 + 4.0 / tan(degrees)));
        let slide = lab.walk(UP, 3.0);
        expect("the height", slide.end().y, ..0.05);
        let sliding = slide.samples.iter().filter(|s| (0.5..3.5).contains(&s.position.y));
        assert!(sliding.into_iter().all(|s| s.state == GroundState::Steep));
    }

    stairs_are_walked_up_and_down on SOLID,
    for (rise, run, way) in [(0.18, 0.28, 0.0), (0.18, 0.28, 50.0), (0.3, 0.35, 0.0), (0.2, 0.2, 20.0)], |lab| {
        before(lab, &stairs(rise, run, 10));
        lab.walk(heading(way), 0.3);
        let up = lab.run(2.5);
        expect_near("the top", up.stays_grounded().apex(), 10.0 * rise, 0.05);
        lab.walk(-heading(way), 0.3);
        let down = lab.run(2.5);
        expect_near("the bottom", down.stays_grounded().end().y, 0.0, 0.03);
        for flight in [up, down] {
            expect("the speed", flight.moved().xz().norm() / 2.5, 0.999 * SPEED..1.001 * SPEED);
        }
    }

    a_tall_step_is_refused on SOLID, for (height, way) in [(0.4, 0.0), (0.32, 0.0), (0.4, 60.0)], |lab| {
        before(lab, &stairs(height, 1.0, 1));
        expect("the gain", lab.walk(heading(way), 2.5).hugs().apex(), ..0.03);
    }

    a_wall_does_not_shorten_a_jump on SOLID, for way in [0.0, 45.0], |lab| {
        before(lab, &stairs(5.0, 1.0, 1));
        lab.walk(heading(way), 1.0);
        expect_near("the apex", lab.jump(1.2).apex(), 1.2, 0.024);
    }

    an_overhang_hardly_shortens_a_jump on SOLID, for degrees in [4.0, 10.0, 20.0], |lab| {
        let wall = Block::between(v(-9.0, -1.0, 2.0), v(9.0, 6.0, 3.0));
        lab.blocks(&[wall.turned(-Vec3::x() * degrees, v(0.0, 0.0, 2.0))]);
        lab.floor();
        lab.stand_at(Vec3::zeros());
        lab.walk(UP, 1.0);
        expect("the apex", lab.jump(1.2).apex(), 1.05..1.224);
    }

    a_door_in_proportion_is_passed on SOLID, for (width, height) in [(0.9, 2.0), (0.7, 1.9)], |lab| {
        lab.floor();
        lab.block(v(-5.0, 0.0, 2.0), v(-width / 2.0, 3.0, 2.2));
        lab.block(v(width / 2.0, 0.0, 2.0), v(5.0, 3.0, 2.2));
        lab.block(v(-5.0, height, 2.0), v(5.0, 3.0, 2.2));
        lab.stand_at(Vec3::zeros());
        expect("the way", lab.walk(UP, 1.0).hugs().end().z, 3.7..);
    }

    spiral_stairs_are_climbed_close_to_their_post on SOLID, for (post, inward) in [(0.1, 0.3), (0.1, 1.0), (0.25, 0.5)], |lab| {
        if lab.setting.made == Made::Mesh {
            lab.mesh((1..=24).flat_map(|step| {
                let (top, rise) = (Vec3::y() * 0.18 * step as f32, Vec3::y() * 0.18);
                let [front, back] = [step, step + 1].map(|edge| top + heading(22.5 * edge as f32));
                [[top, front, back, top], [top, front, front - rise, top - rise]]
            }));
        } else {
            // Any more, and the corners of the boxes would be in the way of the head.
            let step = |step| Block::between(Vec3::zeros(), v(0.5, 0.18 * step, 1.2)).turned(Vec3::y() * 22.5 * step, Vec3::zeros());
            lab.blocks(&(1..=10).map(|index| step(index as f32)).collect::<Vec<_>>());
        }
        lab.floor();
        let post = lab.add_body(RigidBodyType::Static, ColliderShape::cylinder(8.0, post), Vec3::zeros(), 1.0);
        let (post, turn) = (lab.collider_of(post), lab.setting.turn);
        lab.graph()[post].local_transform_mut().set_rotation(turn);
        lab.stand_at(v(-0.2, 0.0, 0.65));
        let climb = lab.run_with(4.0, |lab, _| {
            let out = v(lab.position().x, 0.0, lab.position().z).normalize();
            lab.steer((Vec3::y().cross(&out) - out * inward).normalize());
        });
        expect("the height", climb.apex(), if lab.setting.made == Made::Mesh { 4.3.. } else { 1.79.. });
    }

    a_corner_is_rested_in on SOLID, for (angle, way) in [(50.0, 0.0), (50.0, 15.0), (90.0, 10.0), (140.0, 5.0)], |lab| {
        let tip = v(0.0, 0.0, 3.0);
        lab.floor();
        lab.blocks(&[
            Block::between(v(0.0, 0.0, -5.0), v(1.0, 3.0, 4.0)).turned(-Vec3::y() * angle / 2.0, tip),
            Block::between(v(-1.0, 0.0, -5.0), v(0.0, 3.0, 4.0)).turned(Vec3::y() * angle / 2.0, tip),
        ]);
        lab.stand_at(Vec3::zeros());
        lab.walk(heading(way), 2.0);
        expect("the shaking", lab.run(1.0).hugs().path_length(), ..0.005);
    }

    a_long_fall_stops_on_thin_ground on ALL, for top_speed in [50.0, 300.0], |lab| {
        lab.floor();
        lab.spawn(v(0.1, 150.0, 0.2));
        *lab.movement().air.max_fall_speed = (top_speed * lab.setting.scale).min(500.0);
        let fall = lab.run(6.0);
        expect("the lowest point", fall.lowest(), -0.005..0.02);
        assert_eq!(fall.landings().len(), 1);
    }
}

#[test]
fn seams_in_a_flat_mesh_cost_no_speed() {
    for (hertz, way) in [(30.0, 0.0), (60.0, 45.0), (60.0, 90.0), (240.0, 17.0)] {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        lab.mesh((0..1600).map(|cell| {
            let corner = v((cell % 40) as f32, 0.0, (cell / 40) as f32) * 0.5 - v(2.0, 0.0, 2.0);
            [
                v(0.0, 0.0, 0.0),
                v(0.0, 0.0, 0.5),
                v(0.5, 0.0, 0.5),
                v(0.5, 0.0, 0.0),
            ]
            .map(|c| corner + c)
        }));
        lab.stand_at(Vec3::zeros());
        lab.walk(heading(way), 0.5);
        for step in lab.run(3.0).stays_grounded().steps() {
            expect_near("a tick's speed", step.norm() * hertz, SPEED, 0.001 * SPEED);
        }
    }
}

#[test]
fn a_character_of_10_cm_passes_a_door_in_proportion_with_any_step_height() {
    for step in [0.017, 0.09] {
        let mut lab = Lab::new(Setting {
            scale: 0.1 / HEIGHT,
            ..Default::default()
        });
        lab.floor();
        lab.block(v(-5.0, 0.0, 2.0), v(-0.45, 3.0, 2.2));
        lab.block(v(0.45, 0.0, 2.0), v(5.0, 3.0, 2.2));
        lab.block(v(-5.0, 2.0, 2.0), v(5.0, 3.0, 2.2));
        lab.stand_at(Vec3::zeros());
        *lab.movement().max_step_height = step;
        expect("the way", lab.walk(UP, 1.0).hugs().end().z, 3.7..);
    }
}

#[test]
fn an_animated_character_of_any_size_takes_stairs_a_door_and_a_low_roof_in_proportion() {
    let ends = [1.0, 0.1, 10.0].map(|scale| {
        println!("scaled by {scale}");
        let mut lab = Lab::new(Setting {
            scale,
            ..Default::default()
        });
        lab.ground(&stairs(0.18, 0.28, 5));
        lab.block(v(-5.0, 0.0, 5.0), v(-0.45, 4.0, 5.2));
        lab.block(v(0.45, 0.0, 5.0), v(5.0, 4.0, 5.2));
        lab.block(v(-5.0, 2.2, 8.0), v(5.0, 4.0, 9.0));
        let (body, mut fit) = (lab.spawn(Vec3::zeros()), DynamicCapsule::default());
        (*fit.radius_padding, *fit.untuck_speed, *fit.min_radius) =
            (0.02 * scale, (2.5 * scale).min(20.0), 0.02);
        lab.graph()[body].add_script(fit);
        lab.wear("mannequin.glb", scale);
        lab.play_clip("run");
        lab.run(0.5);
        lab.walk(UP, 3.0).stays_grounded().end()
    });
    for end in ends {
        expect("the miss", (end - v(0.0, 0.91, 7.7)).norm(), ..0.15);
        expect("the difference", (end - ends[0]).norm(), ..0.05);
    }
}

#[test]
fn a_sensor_is_no_floor() {
    let mut lab = Lab::default();
    let floor = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(5.0, 0.5, 5.0),
        v(0.0, -0.5, 0.0),
        1.0,
    );
    let collider = lab.node(floor).children()[0];
    lab.collider(collider).set_is_sensor(true);
    lab.spawn(Vec3::zeros());
    let fall = lab.run(1.0);
    expect("the height", fall.end().y, ..-4.0);
    assert!(fall.samples.iter().all(|s| s.state == GroundState::InAir));
}

#[test]
fn rolling_terrain_is_crossed_at_full_speed() {
    let hills =
        |x: f32, z: f32| 0.9 * (x * 0.5).sin() * (z * 0.6).sin() + 0.1 * (x * 1.3 + z).sin();
    sweep(&[Made::Terrain], |setting| {
        let mut lab = Lab::new(setting);
        lab.terrain(hills);
        lab.stand_at(v(0.0, 0.1, 0.0));
        for way in [25.0, 130.0, 270.0] {
            lab.walk(heading(way), 0.5);
            let run = lab.run(4.0);
            expect_near(
                "the speed",
                run.stays_grounded().path_length() / 4.0,
                SPEED,
                0.001 * SPEED,
            );
            for Sample { position: p, .. } in run.samples {
                expect(
                    "the height over the hills",
                    p.y - hills(p.x, p.z),
                    -0.03..0.11,
                );
            }
        }
    });
}
