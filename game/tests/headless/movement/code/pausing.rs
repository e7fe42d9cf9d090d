//! The game pauses, or takes the body over.

use crate::lab::*;
use fyrox::gui::message::KeyCode;

/// Plays a case straight through, and again with each kind of pause after `before` seconds.
fn assert_a_pause_changes_nothing(before: f32, tolerance: f32, start: impl Fn() -> Lab) {
    let play = |pause: Option<Pause>| {
        let mut lab = start();
        let mut events = lab.run(before).events();
        if let Some(pause) = pause {
            pause(&mut lab, true);
            let paused = lab.run(5.0);
            expect("the movement in the pause", paused.path_length(), ..0.001);
            // A disabled scene's scripts keep their last events.
            if *lab.engine.scenes[lab.scene].enabled {
                events.extend(paused.events());
            }
            pause(&mut lab, false);
        }
        let after = lab.run(2.0);
        events.extend(after.events());
        (events, after)
    };
    let (events, straight) = play(None);
    for (index, pause) in PAUSES.into_iter().enumerate() {
        println!("pause {index} after {before} s");
        let (paused_events, paused) = play(Some(pause));
        assert_eq!(paused_events.len(), events.len(), "{paused_events:?}");
        for (a, b) in paused.landings().into_iter().zip(straight.landings()) {
            expect_near("the landing", a, b, 0.01);
        }
        for (a, b) in paused.samples.iter().zip(&straight.samples) {
            expect(
                "the difference",
                (a.position - b.position).norm(),
                ..tolerance,
            );
        }
    }
}

#[test]
fn a_jump_goes_on_after_a_pause_as_if_there_had_been_none() {
    for before in [0.0, 0.2, 0.5, 0.7, 0.88] {
        assert_a_pause_changes_nothing(before, 0.001, || {
            let mut lab = Lab::on_floor(Setting::default());
            lab.walk(Vec3::z(), 0.5);
            lab.movement().jump();
            lab
        });
    }
}

#[test]
fn so_do_a_knockback_and_a_climb() {
    assert_a_pause_changes_nothing(0.2, 0.001, || {
        let mut lab = Lab::default();
        lab.ground(&stairs(0.18, 0.28, 10));
        lab.stand_at(Vec3::zeros());
        lab.walk(Vec3::z(), 0.5);
        lab.movement().knock_back(Vec3::x() * 8.0);
        lab
    });
}

#[test]
fn so_does_a_ride_on_a_lift() {
    for before in [0.5, 1.5] {
        assert_a_pause_changes_nothing(before, 0.001, || {
            let mut lab = Lab::default();
            let shape = ColliderShape::cuboid(2.0, 0.2, 2.0);
            let lift = lab.add_body(RigidBodyType::Static, shape, v(0.0, -0.2, 0.0), 1.0);
            let mut platform = MovingPlatform::default();
            *platform.travel = v(3.0, 3.0, 0.0);
            lab.graph()[lift].add_script(platform);
            lab.stand_at(Vec3::zeros());
            lab
        });
    }
}

#[test]
fn a_game_that_starts_paused_starts_standing() {
    for pause in PAUSES {
        let mut lab = Lab::default();
        lab.floor();
        lab.spawn(Vec3::y() * 0.01);
        pause(&mut lab, true);
        lab.run_unchecked(60);
        pause(&mut lab, false);
        let start = lab.run(1.0);
        expect("the movement", start.path_length(), ..0.001);
        assert_eq!(start.events(), []);
    }
}

#[test]
fn a_game_that_holds_the_body_in_place_is_not_taken_for_a_pause() {
    let mut lab = Lab::on_floor(Setting::default());
    let (body, place) = (lab.body, lab.position());
    lab.movement().set_move_direction(Vec3::z());
    let treadmill = lab.run_with(1.0, |lab, _| {
        // Without this the engine sees no change, and physics is not told.
        lab.graph().update_hierarchical_data_for_descendants(body);
        lab.pose(body, place)
    });
    expect_near(
        "the last tick's speed",
        (treadmill.end() - place).z * 60.0,
        SPEED,
        0.01,
    );
}

#[test]
fn a_key_that_came_up_unheard_is_not_held_on_resuming() {
    let sleeps: [Pause; 2] = [PAUSES[4], |lab, is_on| {
        let body = lab.body;
        lab.graph()[body].set_enabled(!is_on);
    }];
    for sleep in sleeps {
        let mut lab = Lab::with_player();
        let body = lab.body;
        lab.script::<PlayerInput>(body).set_key(KeyCode::KeyW, true);
        expect("the walk", lab.run(1.0).moved().z, 3.0..);
        sleep(&mut lab, true);
        lab.run_unchecked(30);
        sleep(&mut lab, false);
        lab.run(0.3);
        expect("the movement", lab.run(1.0).moved().norm(), ..0.001);

        sleep(&mut lab, true);
        lab.run_unchecked(30);
        sleep(&mut lab, false);
        lab.script::<PlayerInput>(body).set_key(KeyCode::KeyW, true);
        expect("the walk with a new press", lab.run(1.0).moved().z, 3.0..);
    }
}

#[test]
fn the_prefabs_stay_upright_and_stop_when_switched_off() {
    for (file, degrees) in [("player.rgs", 0.0), ("npc.rgs", 0.0), ("player.rgs", 30.0)] {
        let mut lab = Lab::default();
        lab.ground(&ramp(degrees, 20.0));
        // As the engine makes them.
        for node in lab.graph().linear_iter_mut() {
            node.cast_mut::<Collider>().map(|c| c.set_friction(0.0));
        }
        lab.instantiate(file);
        lab.watch_first_character();
        lab.walk(Vec3::z(), 2.0);
        *lab.movement().enabled = false;
        expect("the slide", lab.run(1.0).moved().norm(), ..1.0);
        expect("the creep", lab.run(6.0).moved().norm(), ..0.02);
        expect("the lean", lab.node(lab.body).up_vector().y, 0.9999..);
    }
}

#[test]
fn a_body_that_would_topple_is_listed_and_told_so_once_when_it_is_switched_off() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Tottering");
    let faults = checks::check(lab.graph(), body);
    assert!(matches!(&faults[..], [only] if only.kind == checks::FaultKind::Topples));
    assert_eq!(warnings_about("Tottering"), [""; 0]);
    for enabled in [false, true, false] {
        *lab.movement().enabled = enabled;
        lab.run_unchecked(5);
    }
    assert!(
        matches!(&warnings_about("Tottering")[..], [only] if only.trim() == faults[0].to_string())
    );
    lab.rigid_body(body).lock_x_rotations(true);
    lab.rigid_body(body).lock_z_rotations(true);
    assert_eq!(checks::check(lab.graph(), body), []);
}

#[test]
fn what_game_code_sets_as_it_takes_the_body_over_stays() {
    for is_late in [false, true] {
        let mut lab = Lab::on_floor(Setting::default());
        let (body, capsule) = (lab.body, lab.capsule);
        lab.rigid_body(body).set_lin_damping(2.0);
        lab.run(0.1);
        let grab_ladder = move |graph: &mut Graph| {
            *graph[body]
                .try_get_script_mut::<SlopeMovement>()
                .unwrap()
                .enabled = false;
            graph[body].as_rigid_body_mut().set_gravity_scale(0.0);
            graph[body].as_rigid_body_mut().set_lin_damping(0.0);
            graph[body].as_rigid_body_mut().set_lin_vel(Vec3::y());
            graph[capsule].as_collider_mut().set_friction(0.0);
        };
        match is_late {
            true => lab.later(grab_ladder),
            false => grab_ladder(lab.graph()),
        }
        expect_near("the climb", lab.run(2.0).moved().y, 2.0, 0.02);
        assert_eq!(lab.rigid_body(body).gravity_scale(), 0.0);
        assert_eq!(lab.collider(capsule).friction(), 0.0);
    }
}

#[test]
fn a_switch_that_is_set_as_the_body_is_handed_back_is_kept() {
    let mut lab = Lab::on_floor(Setting::default());
    *lab.movement().enabled = false;
    let body = lab.rigid_body(lab.body);
    body.lock_x_rotations(true);
    body.set_can_sleep(false);
    lab.tick();
    let body = lab.rigid_body(lab.body);
    let switches = [
        body.is_x_rotation_locked(),
        body.is_z_rotation_locked(),
        body.is_can_sleep(),
    ];
    assert_eq!(switches, [true, false, false]);
}
