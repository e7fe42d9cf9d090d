//! Third-party level pieces, from the folder that `SUREFOOT_ASSETS` names.

use crate::lab::*;

/// Walks from `start` until it is `distance` further along `way`, and says how long that took.
fn cross(lab: &mut Lab, way: Vec3, distance: f32) -> f32 {
    let start = lab.position();
    lab.movement().set_move_direction(way);
    for tick in 1..2000 {
        let sample = lab.tick();
        assert_eq!(sample.state, GroundState::Walkable, "{sample:?}");
        if (sample.position - start).dot(&way) >= distance {
            return tick as f32 / lab.setting.hertz;
        }
    }
    panic!("stuck at {:?}", lab.position());
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn stairs_are_climbed_and_descended() {
    for (file, way) in [
        ("Primitive_Stairs.gltf", -Vec3::x()),
        ("dungeon_stairs.glb", -Vec3::z()),
        ("dungeon_stairs_wood.glb", -Vec3::z()),
    ] {
        for (hertz, speed) in [(60.0, 4.0), (30.0, 7.0), (240.0, 0.8)] {
            let mut lab = Lab::new(Setting {
                hertz,
                ..Default::default()
            });
            lab.floor();
            let bounds = piece(&mut lab, file, Vec3::repeat(0.4), Vec3::zeros());
            println!("{file} at {hertz} Hz and {speed} m/s: {bounds:?}");
            let length = 2.0 * bounds.half_extents().dot(&way).abs();
            lab.stand_at(v(bounds.center().x, 0.0, bounds.center().z) - way * (length / 2.0 + 1.0));
            *lab.movement().move_speed = speed;
            *lab.movement().speed.acceleration = 1000.0;
            let distance = length + 0.9;
            expect(
                "the speed up",
                distance / cross(&mut lab, way, distance),
                0.75 * speed..,
            );
            expect_near("the top", lab.position().y, 1.6, 0.06);
            expect(
                "the speed down",
                distance / cross(&mut lab, -way, distance),
                0.75 * speed..,
            );
            expect_near("the bottom", lab.position().y, 0.0, 0.02);
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn ramps_are_climbed_only_when_squashed_to_a_walkable_angle() {
    // The corner piece slopes only from halfway up, so it is sunk to there.
    for (file, sunk) in [
        ("Primitive_Slope.gltf", 0.0),
        ("Primitive_Slope_Half_OuterCorner.gltf", 2.0),
    ] {
        for (degrees, climbs) in [(30.0, true), (39.0, true), (45.0, false), (55.0, false)] {
            let highest = [0.0, 90.0, 180.0, 270.0, 45.0, 135.0, 225.0, 315.0].map(|way| {
                let mut lab = Lab::default();
                lab.floor();
                let bounds = piece(
                    &mut lab,
                    file,
                    v(1.0, tan(degrees), 1.0),
                    -Vec3::y() * sunk * tan(degrees),
                );
                lab.stand_at(v(bounds.center().x, 0.0, bounds.center().z) - heading(way) * 4.0);
                lab.walk(heading(way), 2.5).apex()
            });
            println!("{file} at {degrees}°: {highest:?}");
            let highest = highest.into_iter().fold(0.0, f32::max);
            expect(
                "the gain",
                highest,
                if climbs { 1.0..9.0 } else { 0.0..0.31 },
            );
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_rocky_floor_costs_little_speed() {
    for (hertz, way) in [
        (60.0, 0.0),
        (60.0, 20.0),
        (30.0, 45.0),
        (240.0, 70.0),
        (60.0, 90.0),
    ] {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        for tile in 0..64 {
            let place = v((tile % 8) as f32, 0.0, (tile / 8) as f32) * 1.6;
            piece(
                &mut lab,
                "dungeon_floor_tile_large_rocks.glb",
                Vec3::repeat(0.4),
                place,
            );
        }
        lab.spawn(v(0.3, 0.4, 0.3));
        lab.run(1.0);
        expect(
            "the speed",
            10.0 / cross(&mut lab, heading(way), 10.0),
            0.75 * SPEED..,
        );
    }
}
