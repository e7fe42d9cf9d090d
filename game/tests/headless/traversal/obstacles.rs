//! Thin walls, fences, rims, ducts and cliffs.

use super::*;

/// A box, or with no thickness a single face of a mesh.
fn fence(setting: Setting, height: f32, thickness: f32) -> Lab {
    if thickness > 0.0 {
        return Lab::among(setting, &[ledge(height, thickness)]);
    }
    let mut lab = Lab::among(setting, &[]);
    let corners = [(-9.0, 0.0), (-9.0, height), (9.0, height), (9.0, 0.0)];
    lab.mesh([corners.map(|(x, y)| v(x, y, WALL))].into_iter());
    lab
}

fn is_beyond(now: &Sample) -> bool {
    now.position.z > WALL + 1.0 && stands_on(0.0)(now)
}

#[test]
fn a_fence_of_any_thinness_is_vaulted() {
    let case = |setting: Setting, height: f32, thickness: f32, degrees: f32| {
        println!("{height} m by {thickness} m at {degrees}°");
        let mut lab = fence(setting, height, thickness);
        lab.jump_at(heading(degrees), 0.9);
        assert_eq!(lab.run_until(1.5, is_beyond).moves(), ["vault"]);
    };
    for &made in Made::SOLID {
        let setting = Setting {
            made,
            ..Default::default()
        };
        for thickness in [0.0, 0.001, 0.004, 0.008, 0.012] {
            for (height, degrees) in [(0.6, 0.0), (1.0, 0.0), (1.0, 40.0), (1.25, -20.0)] {
                case(setting, height, thickness, degrees);
            }
        }
    }
    sweep_moves(&[Made::Mesh], |setting| case(setting, 1.0, 0.002, 0.0));
}

#[test]
fn a_wall_that_is_too_thin_to_stand_on_is_climbed_over_at_any_height_in_reach() {
    let case = |setting: Setting, height: f32, thickness: f32, degrees: f32| {
        println!("{height} m by {thickness} m at {degrees}°");
        let mut lab = fence(setting, height, thickness);
        lab.jump_at(heading(degrees), 0.7);
        let crossing = lab.run_until(3.5, is_beyond);
        assert!(!crossing.moves().is_empty());
        expect(
            "the speed",
            crossing.top_speed_in_moves() * setting.scale,
            ..TOP_SPEED,
        );
    };
    for &made in Made::SOLID {
        let setting = Setting {
            made,
            ..Default::default()
        };
        for thickness in [0.0, 0.05, 0.2, 0.3, 0.34, 0.38] {
            for (height, degrees) in [
                (1.5, 0.0),
                (2.0, 0.0),
                (2.3, 0.0),
                (2.5, 30.0),
                (3.0, 0.0),
                (3.3, 0.0),
            ] {
                case(setting, height, thickness, degrees);
            }
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, 2.75, 0.2, 0.0));
}

#[test]
fn a_thin_wall_is_still_shimmied_along() {
    for thickness in [0.0, 0.2] {
        let mut lab = fence(Setting::default(), 3.0, thickness);
        lab.hang();
        expect_near("the shimmy", lab.walk(Vec3::x(), 1.0).moved().x, 1.0, 0.05);
    }
}

#[test]
fn a_swimmer_climbs_over_a_thin_rim() {
    let case = |setting: Setting, over: f32, thickness: f32, drop: f32| {
        println!("{over} m over the water, {thickness} m thick, {drop} m down behind");
        let (rim, floor) = (3.0 + over, 3.0 + over - drop);
        let mut lab = Lab::among(setting, &[ledge(rim, thickness), ledge(floor, 9.0)]);
        lab.water(v(-9.0, 0.0, -9.0), v(9.0, 3.0, WALL));
        lab.movement().teleport(setting.to_world(v(0.0, 1.7, 1.5)));
        lab.run(0.3);
        lab.steer(Vec3::z());
        lab.run_until(4.0, |now| {
            now.position.z > WALL + 1.0 && stands_on(floor)(now)
        });
    };
    for thickness in [0.002, 0.06, 0.12, 0.2, 0.33] {
        for (over, drop) in [
            (0.3, 0.2),
            (0.3, 0.31),
            (0.3, 0.35),
            (0.3, 0.5),
            (0.1, 0.5),
            (0.8, 2.0),
        ] {
            case(Setting::default(), over, thickness, drop);
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, 0.3, 0.1, 0.5));
}

/// An opening 1 m wide in the wall.
fn duct(floor: f32, height: f32) -> [Block; 4] {
    let part = |x: [f32; 2], y: [f32; 2]| Block::between(v(x[0], y[0], WALL), v(x[1], y[1], 9.0));
    [
        part([-0.5, 0.5], [0.0, floor]),
        part([-0.5, 0.5], [floor + height, 7.0]),
        part([-5.0, -0.5], [0.0, 7.0]),
        part([0.5, 5.0], [0.0, 7.0]),
    ]
}

#[test]
fn a_duct_is_entered_crouched() {
    let enter = |mut lab: Lab, floor: f32, gap: f32| {
        lab.jump_at(Vec3::z(), gap);
        let entry = lab.run_until(4.0, |now| now.position.z > WALL + 1.5);
        assert!(entry.moves().contains(&"mantle"));
        expect_near("the height", entry.end().y, floor, 0.05);
        assert!(lab.movement().is_crouching());
        lab.walk(-Vec3::z(), 4.0);
        lab.stop(0.5);
        expect(
            "the height afterwards",
            lab.capsule_span().1 / lab.setting.scale,
            1.7..,
        );
    };
    for floor in [0.6, 1.1, 1.6, 2.1, 2.8] {
        for height in [1.1, 1.3, 1.7] {
            for gap in [0.6, 2.0] {
                println!("{height} m high, {floor} m up, from {gap} m");
                enter(
                    Lab::among(Setting::default(), &duct(floor, height)),
                    floor,
                    gap,
                );
            }
            println!("the player");
            let mut lab = Lab::with_player();
            lab.blocks(&duct(floor, height));
            enter(lab, floor, 0.6);
        }
    }
    sweep_moves(Made::SOLID, |setting| {
        enter(Lab::among(setting, &duct(1.6, 1.3)), 1.6, 0.6)
    });
}

#[test]
fn the_ledge_of_a_cliff_that_is_barely_a_wall_is_caught_from_any_run_up() {
    for &made in Made::SOLID {
        for (degrees, height) in [
            (60.0, 2.6),
            (62.0, 2.6),
            (62.0, 3.0),
            (64.0, 2.8),
            (64.0, 3.0),
            (70.0, 3.0),
            (80.0, 3.0),
        ] {
            for gap in (0..14).map(|step| 0.3 + 0.125 * step as f32) {
                println!("{made:?}, {degrees}°, {height} m, from {gap} m");
                let mut lab = Lab::new(Setting {
                    made,
                    ..Default::default()
                });
                let crest = WALL + height / tan(degrees);
                lab.ground(&[(-32.0, 0.0), (WALL, 0.0), (crest, height), (32.0, height)]);
                lab.climber_at(Vec3::zeros());
                lab.jump_at(Vec3::z(), gap);
                lab.run_until(2.5, stands_on(height));
            }
        }
    }
}
