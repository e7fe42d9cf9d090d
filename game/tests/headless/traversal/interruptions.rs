//! Moves on a level that moves, and what cuts them short.

use super::*;

/// Each move that holds on to something, its block, and the seconds into it at which it is disturbed.
fn grips() -> [(&'static str, Block, f32); 4] {
    [
        ("mantle", ledge(2.2, 9.0), 0.3),
        ("vault", ledge(1.2, 0.5), 0.15),
        ("hang", ledge(3.2, 9.0), 0.2),
        ("climb", ledge(7.0, 9.0), 0.8),
    ]
}

/// In the middle of a move, with the body that it holds.
fn in_move((mode, block, seconds): (&'static str, Block, f32)) -> (Lab, Handle<Node>) {
    println!("{mode}");
    let (mut lab, mut surface) = (Lab::among(Setting::default(), &[]), Surface::default());
    *surface.climbable = mode == "climb";
    let collider = lab.block_with(block, surface);
    let body = lab.node(collider).parent();
    lab.rigid_body(body)
        .set_body_type(RigidBodyType::KinematicPositionBased);
    lab.jump_at(Vec3::z(), 0.7);
    lab.run_until(1.0, |now| now.mode == mode);
    lab.run(seconds);
    lab.steer(Vec3::zeros());
    (lab, body)
}

#[track_caller]
fn expect_clean_end(lab: &mut Lab, mode: &'static str) -> Recording {
    let after = lab.run(2.0);
    expect("the time still in it", after.time_in(mode), ..0.06);
    assert_eq!(
        after
            .events()
            .iter()
            .filter(|event| **event == MovementEvent::MoveEnded { mode })
            .count(),
        1
    );
    assert!(
        stands_on(0.0)(after.samples.last().unwrap()),
        "{:?}",
        after.end()
    );
    expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
    after
}

#[test]
fn a_knockback_a_launch_or_a_teleport_ends_a_move() {
    for grip in grips() {
        let (mut lab, _) = in_move(grip);
        lab.movement().knock_back(-Vec3::z() * 5.0);
        expect(
            "the way back",
            expect_clean_end(&mut lab, grip.0).moved().z,
            ..-1.0,
        );

        let (mut lab, _) = in_move(grip);
        lab.movement().launch(v(0.0, 3.0, -3.0));
        expect(
            "the rise",
            expect_clean_end(&mut lab, grip.0).apex(),
            0.4..0.5,
        );

        let (mut lab, _) = in_move(grip);
        lab.movement().teleport(v(5.0, 0.0, -5.0));
        expect(
            "the miss",
            (expect_clean_end(&mut lab, grip.0).end() - v(5.0, 0.0, -5.0)).norm(),
            ..0.03,
        );
    }
}

#[test]
fn a_ledge_that_vanishes_or_is_snatched_away_ends_a_move() {
    for grip in grips() {
        let (mut lab, body) = in_move(grip);
        lab.graph().remove_node(body);
        expect_clean_end(&mut lab, grip.0);

        let (mut lab, body) = in_move(grip);
        lab.graph()[body]
            .local_transform_mut()
            .offset(Vec3::z() * 12.0);
        expect(
            "the way made",
            expect_clean_end(&mut lab, grip.0).moved().z,
            ..2.0,
        );

        let (mut lab, body) = in_move(grip);
        lab.rigid_body(body)
            .set_body_type(RigidBodyType::KinematicVelocityBased);
        lab.rigid_body(body).set_lin_vel(Vec3::z() * 10.0);
        expect(
            "the way made",
            expect_clean_end(&mut lab, grip.0).moved().z,
            ..2.0,
        );
    }
}

#[test]
fn a_lift_that_takes_the_ledge_up_past_a_roof_scrapes_the_climber_off() {
    let (mut lab, body) = in_move(grips()[2]);
    lab.block(v(-9.0, 3.6, -9.0), v(9.0, 3.8, WALL - 0.01));
    lab.rigid_body(body)
        .set_body_type(RigidBodyType::KinematicVelocityBased);
    lab.rigid_body(body).set_lin_vel(Vec3::y());
    lab.run_until(3.5, stands_on(0.0));
}

#[test]
fn something_that_comes_in_the_way_ends_a_mantle() {
    let (mut lab, _) = in_move(grips()[0]);
    lab.block(v(-9.0, 2.6, 0.0), v(9.0, 2.8, 9.0));
    expect(
        "the time still in it",
        lab.run(1.0).time_in("mantle"),
        ..0.4,
    );
    lab.movement().set_crouching(true);
    lab.run_until(1.0, stands_on(0.0));
}

#[test]
fn switching_the_script_off_or_removing_it_ends_a_move() {
    for grip in grips() {
        let (mut lab, _) = in_move(grip);
        *lab.moves().enabled = false;
        lab.run_until(0.05, |now| now.mode != grip.0);

        let (mut lab, _) = in_move(grip);
        let body = lab.body;
        lab.graph()[body].remove_script(1);
        lab.run_until(0.05, |now| now.mode != grip.0);
        lab.run(2.0);
        expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
    }
}

#[test]
fn a_move_goes_on_through_hitches() {
    for (grip, dt) in grips()
        .into_iter()
        .flat_map(|grip| [(grip, 0.1), (grip, 0.4)])
    {
        let (mut lab, _) = in_move((grip.0, grip.1, 0.0));
        lab.steer(Vec3::z());
        let top = 2.0 * grip.1.half.y;
        let is_over = |now: &Sample| {
            now.position.z > WALL + 1.0 && (now.position.y > top - 0.02 || grip.0 == "vault")
        };
        assert!(
            (0..(4.5 / dt) as usize).any(|_| is_over(&lab.tick_by(dt))),
            "with ticks of {dt} s"
        );
    }
}

#[test]
fn a_change_of_gravity_ends_a_move() {
    for grip in grips() {
        let (mut lab, _) = in_move(grip);
        lab.movement().set_gravity(Some(-Vec3::x() * G));
        lab.run_until(0.1, |now| now.mode != grip.0);
        lab.run(0.7);
        lab.movement().set_gravity(None);
        lab.run(3.0);
        expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
    }
}

#[test]
fn each_move_replays_from_any_moment() {
    for (grip, later) in grips()
        .into_iter()
        .flat_map(|grip| [(grip, 0.0), (grip, 0.1)])
    {
        let (mut lab, _) = in_move((grip.0, grip.1, grip.2 + later));
        lab.expect_same_replay(|lab, tick| lab.steer(heading(if tick < 20 { 80.0 } else { 0.0 })));
    }
}

#[test]
fn moves_on_a_vehicle_are_as_on_the_spot_and_replay() {
    let floor = Block::between(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 12.0));
    for build in Build::all().filter(|build| build.is_one_body || build.setting.hertz == 60.0) {
        for (mode, block, _) in grips() {
            let [still, moving] = [Vec3::zeros(), v(7.0, 1.0, -4.0)].map(|velocity| {
                let mut vehicle = Vehicle::new(build, &[floor, block], Vec3::zeros());
                vehicle.lab.add_moves();
                let (mut surface, hull) =
                    (Surface::default(), vehicle.bodies[vehicle.bodies.len() - 1]);
                *surface.climbable = mode == "climb";
                let wall = *vehicle.lab.node(hull).children().last().unwrap();
                vehicle.lab.graph()[wall].add_script(surface);
                vehicle.reach(velocity);
                vehicle.walk(Vec3::z(), 0.6);
                let mut moves = vehicle.jump(0.2).moves();

                let (start, mut commands) = (vehicle.lab.snapshot(), Vec::new());
                for _ in 0..(0.5 * build.setting.hertz) as usize {
                    moves.extend(vehicle.run(1.0 / build.setting.hertz).moves());
                    commands.push(vehicle.lab.movement().last_command());
                }
                let end = vehicle.spot();
                vehicle.lab.replay(&start, &commands);
                expect("the replay's error", (vehicle.spot() - end).norm(), ..0.002);
                assert!(moves.contains(&mode), "{moves:?} lacks {mode}");
                vehicle.run(1.0).end()
            });
            expect(
                &format!("the difference in a {mode}"),
                (moving - still).norm(),
                ..0.08,
            );
        }
    }
}

#[test]
fn a_turning_tower_takes_its_climber_round() {
    let mut lab = Lab::among(Setting::default(), &[]);
    let (middle, shape) = (
        v(0.0, 1.6, WALL + 1.5),
        ColliderShape::cuboid(1.5, 1.5, 1.5),
    );
    let tower = lab.add_body(RigidBodyType::KinematicVelocityBased, shape, middle, 1.0);
    lab.hang();
    let place = |lab: &Lab| {
        let turn = **lab.node(tower).local_transform().rotation();
        turn.inverse() * (lab.position() - middle)
    };
    let before = place(&lab);
    lab.rigid_body(tower).set_ang_vel(Vec3::y() * 0.7);
    lab.run(3.0);
    expect("the slip", (place(&lab) - before).norm(), ..0.03);
    lab.movement().jump();
    lab.run_until(1.5, stands_on(3.1));
}
