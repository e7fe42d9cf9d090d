//! Lock-on.

use super::*;
use fyrox::gui::message::KeyCode;

fn lock_at(lab: &mut Lab, place: Vec3) -> Handle<Node> {
    let (root, place) = (lab.graph().get_root(), lab.setting.to_world(place));
    let target = lab.add_pivot(root, place);
    lab.camera().lock_on(Some(target));
    target
}

#[track_caller]
fn expect_framed(lab: &Lab, target: Vec3) {
    let feet = lab.shown_at(lab.body);
    for (what, point) in [
        ("the target", target),
        ("the feet", feet),
        ("the crown", feet + Vec3::y() * HEIGHT),
    ] {
        expect(
            &format!("{what}, locked on {target:?}"),
            lab.off_centre(point),
            ..0.9,
        );
    }
}

#[test]
fn both_are_framed_wherever_the_target_is() {
    for setting in settings() {
        for target in [
            v(5.0, 1.0, 0.0),
            v(0.0, 1.0, -30.0),
            v(-1.0, 0.2, 0.5),
            v(3.0, 7.0, 3.0),
            v(0.0, 8.0, 0.0),
            v(0.0, 1.53, 0.0),
            v(2.0, -6.0, 0.0),
        ] {
            let mut lab = filmed(setting);
            lock_at(&mut lab, target);
            let (speed, turn) = fastest(&mut lab, 2.0, |_, _| {});
            expect("the fastest turn", turn, ..560.0);
            expect("the greatest speed", speed, ..45.0);
            expect_framed(&lab, target);
            expect(
                "the turn at rest",
                fastest(&mut lab, 0.5, |_, _| {}).1,
                ..1.0,
            );
        }
    }
}

#[test]
fn the_lock_eases_in_alike_at_any_rate_and_ignores_the_mouse() {
    for hertz in RATES {
        let mut lab = filmed(at_rate(hertz));
        lock_at(&mut lab, v(6.0, 1.5, 0.0));
        lab.tick();
        expect("the first tick's turn", lab.camera().yaw(), ..3.0);
        lab.run_with(0.5 - 1.0 / hertz, |lab, _| lab.camera().orbit(5.0, 5.0));
        expect_near("the yaw after 0.5 s", lab.camera().yaw(), 81.8, 0.3);
        lab.tick_by(1.0);
        expect_near("the yaw after a hitch", lab.camera().yaw(), 90.0, 0.1);
    }
}

#[test]
fn the_character_faces_the_target_and_strafes_round_it() {
    for hertz in RATES {
        let mut lab = Lab::with_player();
        lab.setting.hertz = hertz;
        *lab.camera().lag = 0.15;
        let target = v(0.0, 1.2, 3.0);
        lock_at(&mut lab, target);
        lab.run(1.0);
        lab.script::<PlayerInput>(lab.body)
            .set_key(KeyCode::KeyD, true);
        let mut radii = Vec::new();
        let lap = lab.run_with(5.0, |lab, _| {
            let to_target = flat(target - lab.position());
            radii.push(to_target);
            expect_framed(lab, target);
            expect(
                "the facing's error",
                degrees(lab.movement().front().unwrap(), to_target),
                ..8.0,
            );
        });
        expect("the way", lap.path_length(), 17.0..);
        let widest = radii
            .iter()
            .map(|it| (it.norm() - 3.0).abs())
            .fold(0.0, f32::max);
        println!("{hertz} Hz: the radius changes by {widest} m");
        expect("the change of radius in a lap", widest, ..0.3);
    }
}

#[test]
fn a_target_that_is_removed_or_disabled_lets_the_view_go_gently() {
    for way in 0..3 {
        let mut lab = Lab::with_player();
        let target = lock_at(&mut lab, v(4.0, 6.0, 0.0));
        lab.run(2.0);
        assert_eq!(lab.camera().locked_on(), Some(target));
        match way {
            0 => lab.graph().remove_node(target),
            1 => _ = lab.graph()[target].set_enabled(false),
            _ => lab.camera().lock_on(None),
        }
        let (speed, turn) = fastest(&mut lab, 2.0, |_, _| {});
        expect("the greatest speed", speed, ..5.0);
        expect("the fastest turn", turn, ..60.0);
        assert_eq!(lab.camera().locked_on(), None);
        expect_near("the yaw", lab.camera().yaw(), 90.0, 0.5);
        expect("the side", lab.eye_offset().z.abs(), ..0.02);
        lab.walk(-Vec3::z(), 1.0);
        expect(
            "the turn from its motion",
            degrees(lab.movement().front().unwrap(), -Vec3::z()),
            ..1.0,
        );
    }
}

#[test]
fn passing_under_or_through_the_target_does_not_whip_the_view() {
    for target in [v(0.02, 1.0, 4.0), v(0.1, 6.0, 4.0)] {
        let mut lab = filmed(Setting::default());
        lock_at(&mut lab, target);
        lab.run(1.0);
        lab.steer(Vec3::z());
        expect(
            "the fastest turn",
            fastest(&mut lab, 3.0, |_, _| {}).1,
            ..560.0,
        );
        expect_framed(&lab, target);
    }
}

#[test]
fn another_character_is_kept_in_view_as_it_runs_by_and_the_camera_out_of_walls() {
    let mut lab = filmed(Setting::default());
    let wall = Block::between(v(-30.0, 0.0, -2.0), v(30.0, 9.0, -1.5));
    lab.blocks(&[wall]);
    let own = (lab.body, lab.capsule);
    let enemy = lab.stand_at(v(-8.0, 0.0, 2.0));
    lab.steer(Vec3::x());
    (lab.body, lab.capsule) = own;
    lab.camera().lock_on(Some(enemy));
    lab.run(0.6);
    lab.run_with(3.0, |lab, _| {
        expect(
            "the enemy",
            lab.off_centre(lab.shown_at(enemy) + Vec3::y()),
            ..0.9,
        );
        expect("the clearance", wall.distance(lab.eye()), 0.14..);
    });
}

#[test]
fn aiming_and_first_person_put_the_target_in_the_middle() {
    for first_person in [false, true] {
        let mut lab = Lab::with_player();
        *lab.camera().first_person = first_person;
        lab.camera().set_aiming(true);
        let target = v(-4.0, 3.0, 2.0);
        lock_at(&mut lab, target);
        lab.run(2.0);
        expect("the miss", degrees(lab.view(), target - lab.eye()), ..1.0);
    }
}
