//! Tick rates, hitches and repeatability.

use crate::lab::*;

/// A run over stairs, a turn, a jump off the top and a stop.
fn tour(hertz: f32) -> Vec<Vec3> {
    let mut lab = Lab::new(Setting {
        hertz,
        ..Default::default()
    });
    let mut profile = stairs(0.18, 0.28, 8);
    profile.splice(profile.len() - 1.., [(6.0, 1.44), (9.0, 0.0), (32.0, 0.0)]);
    lab.ground(&profile);
    lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::cuboid(0.5, 0.5, 0.5),
        v(0.0, 0.5, 22.0),
        10.0,
    );
    lab.stand_at(Vec3::zeros());
    let legs = [
        lab.walk(Vec3::z(), 1.0),
        lab.walk(heading(30.0), 0.5),
        lab.jump(0.5),
        lab.walk(heading(-20.0), 1.5),
        lab.stop(0.5),
    ];
    legs.iter().map(Recording::end).collect()
}

#[test]
fn the_result_is_the_same_at_every_rate() {
    let reference = tour(60.0);
    for hertz in [30.0, 50.0, 90.0, 144.0, 240.0] {
        for (place, expected) in tour(hertz).iter().zip(&reference) {
            expect(
                "the share missed",
                (place - expected).norm() / expected.norm(),
                ..0.02,
            );
        }
    }
}

#[test]
fn the_same_input_gives_the_same_path() {
    assert_eq!(tour(60.0), tour(60.0));
}

#[test]
fn a_hitch_neither_launches_nor_tunnels() {
    for moment in 0..30 {
        for &made in Made::SOLID {
            let mut lab = Lab::new(Setting {
                made,
                ..Default::default()
            });
            lab.ground(&stairs(0.18, 0.28, 6));
            lab.block(v(-9.0, 0.0, 7.0), v(9.0, 9.0, 7.02));
            lab.stand_at(Vec3::zeros());
            lab.movement().set_move_direction(Vec3::z());
            let mut highest = 0.0f32;
            for tick in 0..150 {
                if tick == 70 {
                    lab.movement().jump();
                }
                let place = lab
                    .tick_by(if tick == moment * 4 { 0.5 } else { 1.0 / 60.0 })
                    .position;
                highest = highest.max(place.y);
            }
            expect("the highest point", highest, ..1.09 + 1.21);
            expect(
                "the miss",
                (lab.position() - v(0.0, 1.09, 6.69)).norm(),
                ..0.01,
            );
        }
    }
}

#[test]
fn a_hitch_on_the_first_tick_or_in_a_fall_does_not_lose_the_floor() {
    let mut lab = Lab::new(Setting {
        made: Made::Mesh,
        ..Default::default()
    });
    lab.floor();
    lab.spawn(v(0.0, 8.0, 0.0));
    for _ in 0..6 {
        expect("the height", lab.tick_by(0.5).position.y, 0.0..);
    }
    assert!(lab.movement().is_grounded());
}

#[test]
fn a_hitch_while_being_hit_does_not_go_through_a_wall() {
    for moment in 10..22 {
        let mut lab = Lab::on_floor(Setting {
            made: Made::Mesh,
            ..Default::default()
        });
        lab.block(v(-20.0, 0.0, 1.5), v(20.0, 9.0, 1.52));
        let ball = lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::ball(0.5),
            v(0.2, 0.5, -2.5),
            300.0,
        );
        lab.rigid_body(ball).set_lin_vel(Vec3::z() * 8.0);
        println!("at tick {moment}");
        lab.run_unchecked(moment);
        step(&mut lab.engine, 0.5);
        lab.run_unchecked(60);
        expect("the side of the wall", lab.position().z, ..1.3);
        expect("the height", lab.position().y, -0.01..1.1);
    }
}

#[test]
fn a_tick_of_no_length_changes_nothing() {
    let path = |pauses: bool| {
        let mut lab = Lab::default();
        lab.ground(&ramp(30.0, 3.0));
        lab.stand_at(Vec3::zeros());
        lab.movement().set_move_direction(Vec3::z());
        let run = lab.run_with(2.5, |lab, time| {
            if time == 1.0 {
                lab.movement().jump();
            }
            if pauses {
                lab.tick_by(0.0);
            }
        });
        (run.end(), run.apex(), run.landings().len())
    };
    let (with, without) = (path(true), path(false));
    expect(
        "the miss",
        (with.0 - without.0).norm() + (with.1 - without.1).abs(),
        ..0.001,
    );
    assert_eq!(with.2, 1);
}

#[test]
fn a_fixed_physics_step_is_respected() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.graph().physics.integration_parameters.dt = Some(1.0 / 120.0);
    expect_near("the apex", lab.jump(2.5).apex(), 1.2, 0.01);
}
