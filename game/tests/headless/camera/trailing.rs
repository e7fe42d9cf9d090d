//! Lag, and recentring.

use super::*;
use fyrox::gui::message::KeyCode;

/// How far the camera is from where it would be with no lag.
fn trail(lab: &Lab) -> Vec3 {
    lab.eye_offset() + lab.view() * 4.0 - Vec3::y() * 0.85 * HEIGHT
}

#[test]
fn the_camera_trails_by_its_lag_at_any_rate_and_catches_up() {
    for setting in settings() {
        let mut lab = filmed(setting);
        expect(
            "the trail with no lag",
            {
                lab.walk(Vec3::x(), 1.0);
                trail(&lab).norm()
            },
            ..0.01,
        );
        lab.stop(0.5);
        *lab.camera().lag = 0.25;
        lab.steer(Vec3::x());
        let start = lab.eye().x;
        lab.run_with(2.0, |lab, _| {
            expect("the camera's way", lab.eye().x - start, -0.001..)
        });
        expect_near("the trail", trail(&lab).x, -0.25 * SPEED, 0.02);
        lab.stop(0.5);
        expect_near("the trail after 0.5 s", trail(&lab).x, -0.18, 0.04);
        lab.tick_by(1.0);
        lab.tick();
        expect("the trail after a hitch", trail(&lab).norm(), ..0.01);
    }
}

#[test]
fn a_long_lag_keeps_the_character_in_view_and_off_the_camera() {
    for way in [Vec3::x(), -Vec3::z()] {
        let mut lab = filmed(Setting::default());
        *lab.camera().lag = 2.0;
        lab.movement().set_sprinting(true);
        lab.walk(way, 4.0);
        expect(
            "the chest",
            lab.off_centre(lab.position() + Vec3::y()),
            ..0.6,
        );
        expect("the distance", flat(lab.eye_offset()).norm(), 2.3..);
    }
}

#[test]
fn a_teleport_leaves_no_trail_and_a_shift_of_the_origin_changes_none() {
    let running = || {
        let mut lab = filmed(Setting::default());
        *lab.camera().lag = 0.3;
        lab.walk(Vec3::x(), 1.0);
        lab
    };
    for by in [v(0.0, 0.0, 0.5), v(9.0, 2.0, 9.0)] {
        let mut lab = running();
        let place = lab.position() + by;
        lab.movement().teleport(place);
        lab.tick();
        expect("the trail after a teleport", trail(&lab).norm(), ..0.02);
    }
    let mut lab = running();
    let body = lab.body;
    lab.graph()[body].set_position(v(-9.0, 2.0, 9.0));
    lab.tick();
    expect("the trail after being put", trail(&lab).norm(), ..0.02);

    let (mut lab, mut twin) = (running(), running());
    lab.shift_origin(Shift::RootNodes, v(-100.0, 30.0, 50.0));
    for _ in 0..20 {
        lab.run_engine(1);
        twin.run_engine(1);
        expect("the change", (trail(&lab) - trail(&twin)).norm(), ..0.005);
    }
}

#[test]
fn a_ride_neither_makes_a_trail_nor_recentres() {
    let deck = [Block::between(v(-9.0, -0.5, -9.0), v(9.0, 0.0, 9.0))];
    for build in Build::all().filter(|build| build.is_one_body).take(6) {
        let mut ride = Vehicle::new(build, &deck, Vec3::zeros());
        ride.lab.add_camera();
        *ride.lab.camera().lag = 0.5;
        *ride.lab.camera().recentre_speed = 180.0;
        ride.reach(v(8.0, 1.0, 0.0));
        ride.run(2.0);
        expect("the trail", trail(&ride.lab).norm(), ..0.03);
        expect("the turn", degrees(ride.lab.view(), Vec3::z()), ..0.5);
    }
}

#[test]
fn on_a_turntable_the_view_turns_with_the_character_and_does_not_trail() {
    let mut lab = Lab::default();
    let shape = ColliderShape::cuboid(9.0, 0.5, 9.0);
    let table = lab.add_body(
        RigidBodyType::KinematicVelocityBased,
        shape,
        -Vec3::y() * 0.5,
        1.0,
    );
    lab.stand_at(v(3.0, 0.0, 0.0));
    lab.add_camera();
    *lab.camera().lag = 0.5;
    *lab.camera().recentre_speed = 180.0;
    lab.rigid_body(table).set_ang_vel(Vec3::y() * 0.5);
    lab.run(3.0);
    expect("the trail", trail(&lab).norm(), ..0.03);
    expect_near("the yaw", lab.camera().yaw(), 1.5f32.to_degrees(), 2.0);
}

#[test]
fn the_trail_stays_out_of_a_corner_that_the_character_rounds() {
    let wall = Block::between(v(-9.0, 0.0, 0.35), v(2.0, 5.0, 9.0));
    for yaw in [0.0, 90.0, 180.0, -90.0] {
        let mut lab = filmed(Setting::default());
        lab.blocks(&[wall]);
        lab.run(0.1);
        *lab.camera().lag = 1.0;
        lab.camera().set_yaw(yaw);
        lab.run_with(2.5, |lab, _| {
            lab.steer(if lab.position().x < 2.2 {
                Vec3::x()
            } else {
                Vec3::z()
            });
            expect("the clearance", wall.distance(lab.eye()), 0.14..);
        });
    }
}

#[test]
fn the_view_swings_behind_a_moving_character_alike_at_any_rate() {
    for setting in settings() {
        let mut lab = filmed(setting);
        lab.walk(Vec3::x(), 2.0);
        expect("the turn by default", degrees(lab.view(), Vec3::z()), ..0.1);
        *lab.camera().recentre_speed = 90.0;
        let (_, turn) = fastest(&mut lab, 1.0, |_, _| {});
        expect("the fastest turn", turn, 80.0..91.0);
        expect_near("the angle left", degrees(lab.view(), Vec3::x()), 23.5, 1.0);
        lab.run(3.0);
        expect("the angle left", degrees(lab.view(), Vec3::x()), ..1.0);
    }
}

#[test]
fn recentring_yields_to_the_mouse_and_leaves_a_standing_character_alone() {
    let mut lab = filmed(Setting::default());
    *lab.camera().recentre_speed = 180.0;
    lab.steer(Vec3::z());
    lab.run_with(2.0, |lab, _| lab.camera().orbit(-0.5, 0.0));
    lab.run(0.9);
    expect_near(
        "the yaw that the mouse gave",
        lab.camera().yaw(),
        60.0,
        0.01,
    );
    lab.run(2.5);
    expect_near("the yaw later", lab.camera().yaw(), 0.0, 1.0);
    lab.stop(0.5);
    lab.camera().set_yaw(60.0);
    lab.run(3.0);
    expect_near("the yaw at rest", lab.camera().yaw(), 60.0, 0.01);
}

#[test]
fn running_at_the_camera_does_not_spin_it() {
    let mut lab = Lab::with_player();
    *lab.camera().recentre_speed = 360.0;
    lab.script::<PlayerInput>(lab.body)
        .set_key(KeyCode::KeyS, true);
    expect(
        "the fastest turn",
        fastest(&mut lab, 4.0, |_, _| {}).1,
        ..0.1,
    );
    expect("the way", lab.position().z, ..-14.0);
}
