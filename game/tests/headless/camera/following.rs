//! What the player sees through `FollowCamera`.

use super::Filming;
use crate::lab::*;
use fyrox::scene::{
    camera::{Camera, CameraBuilder},
    mesh::Mesh,
};

fn offsets(lab: &mut Lab, seconds: f32) -> Vec<Vec3> {
    let mut places = Vec::new();
    lab.run_with(seconds, |lab, _| places.push(lab.eye_offset()));
    places
}

/// As the renderer decides it.
fn is_seen_by(lab: &Lab, camera: Handle<Node>) -> bool {
    let skin = lab.node(lab.find::<Mesh>());
    skin.should_be_rendered(None, *lab.node(camera).render_mask)
}

fn is_seen(lab: &Lab) -> bool {
    is_seen_by(lab, lab.find::<Camera>())
}

/// How far the camera's height in the world ranges while `play` runs on each tick.
fn bob(lab: &mut Lab, seconds: f32, mut play: impl FnMut(&mut Lab, f32)) -> f32 {
    let mut places = Vec::new();
    lab.run_with(seconds, |lab, time| {
        play(lab, time);
        places.push(lab.shown_at(lab.find::<Camera>()));
    });
    let (low, high) = extent(&places, Vec3::y());
    high - low
}

#[test]
fn the_camera_stays_level_through_every_gait_and_follows_a_crouch() {
    for first_person in [false, true] {
        let mut lab = Lab::with_player();
        *lab.camera().first_person = first_person;
        lab.run(1.5);
        let standing = lab.eye_offset().y;
        let upright = bob(&mut lab, 6.0, |lab, time| {
            lab.steer(Vec3::z() * [0.3, 1.0, 0.0, -1.0, -1.0, 0.0][time as usize]);
            lab.movement().set_sprinting(time > 4.0);
        });
        expect("the bob", upright, ..0.001);
        lab.movement().set_crouching(true);
        lab.run(1.5);
        expect("the crouch", standing - lab.eye_offset().y, 0.3..0.8);
        expect(
            "the crouched bob",
            bob(&mut lab, 2.0, |lab, _| lab.steer(Vec3::z())),
            ..0.001,
        );
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_camera_stays_level_behind_any_rig() {
    for (actor, first_person) in HUMANOIDS
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let mut lab = actor.on_floor(actor.standing[0]);
        lab.add_camera();
        *lab.camera().first_person = first_person;
        lab.run(1.5);
        for (clip, speed) in actor.gaits {
            lab.play_clip(clip);
            *lab.movement().move_speed = *speed;
            let bob = bob(&mut lab, 2.0, |lab, _| lab.steer(Vec3::z()));
            expect(&format!("{}'s bob in {clip}", actor.file), bob, ..0.001);
        }
    }
}

#[test]
fn a_thin_pole_goes_by_without_moving_the_camera_much() {
    for (hertz, made) in [(60.0, Made::Boxes), (30.0, Made::Mesh)] {
        for (width, behind, tilt) in [
            (0.05, 0.7, 0.0),
            (0.15, 2.0, 0.0),
            (0.3, 1.2, 0.0),
            (0.1, 3.85, 0.0),
            (0.2, 3.6, 0.0),
            (0.1, 1.5, 35.0),
        ] {
            let mut lab = Lab::with_player();
            (lab.setting.hertz, lab.setting.made) = (hertz, made);
            for x in [2.0, 3.0, 5.0] {
                lab.block(v(x, 0.0, -behind - width), v(x + width, 9.0, -behind));
            }
            lab.camera().orbit(0.0, tilt);
            lab.run(1.0);
            lab.steer(Vec3::x());
            let places = offsets(&mut lab, 2.0);
            let leap = furthest(&places[1..], &places[..places.len() - 1]);
            expect(
                &format!("the leap for {width} m at {behind} m"),
                leap,
                ..0.25,
            );
        }
    }
}

#[test]
fn a_wall_that_comes_between_is_never_looked_through() {
    for made in [Made::Boxes, Made::Mesh] {
        for turn in [0.0, 40.0, 75.0] {
            let mut lab = Lab::with_player();
            lab.setting.made = made;
            lab.block(v(2.0, 0.0, -0.85), v(30.0, 6.0, -0.8));
            lab.run(0.1);
            lab.camera().orbit(turn, 0.0);
            lab.steer(Vec3::x());
            lab.run_with(3.0, |lab, _| {
                let (body, eye) = (lab.shown_at(lab.body), lab.shown_at(lab.find::<Camera>()));
                let crossing = body.lerp(&eye, (-0.8 - body.z) / (eye.z - body.z));
                assert!(
                    eye.z > -0.8 || crossing.x < 2.05,
                    "{eye:?} is behind it, turned by {turn}"
                );
            });
        }
    }
}

#[test]
fn the_camera_goes_over_a_shoulder_and_zooms_within_its_limits() {
    let mut lab = Lab::with_player();
    *lab.camera().shoulder_offset = 0.6;
    lab.run(2.5);
    expect_near("the offset to the right", -lab.eye_offset().x, 0.6, 0.01);
    lab.block(v(-3.0, 0.0, -9.0), v(-0.45, 9.0, 9.0));
    lab.run(0.1);
    expect("the offset at a wall", -lab.eye_offset().x, ..0.31);

    let mut lab = Lab::with_player();
    lab.camera().orbit(0.0, -14.0);
    for (notches, distance) in [(1.0, 3.48), (99.0, 1.2), (f32::NAN, 1.2), (-1.0e30, 10.0)] {
        lab.camera().zoom(notches);
        lab.run(3.0);
        expect_near("the distance", -lab.eye_offset().z, distance, 0.02);
    }
}

/// The horizontal way that the mannequin's shoulders face.
fn front(lab: &Lab) -> Vec3 {
    (lab.shown_at(lab.bone("arm_l")) - lab.shown_at(lab.bone("arm_r"))).cross(&Vec3::y())
}

#[test]
fn aiming_brings_the_camera_close_and_makes_the_character_strafe() {
    let mut lab = Lab::with_player();
    lab.script::<PlayerInput>(lab.body)
        .set_action(InputAction::Aim, true);
    lab.walk(-Vec3::z(), 1.0);
    expect(
        "the turn from the view",
        degrees(front(&lab), Vec3::z()),
        ..15.0,
    );
    expect(
        "the miss",
        (lab.eye_offset().xz() - v(-0.55, 0.0, -1.75).xz()).norm(),
        ..0.05,
    );
    lab.camera().orbit(90.0, 0.0);
    lab.stop(1.0);
    expect(
        "the turn from the new view",
        degrees(front(&lab), -Vec3::x()),
        ..15.0,
    );
    lab.script::<PlayerInput>(lab.body)
        .set_action(InputAction::Aim, false);
    lab.walk(Vec3::x(), 2.0);
    expect(
        "the turn from its motion",
        degrees(front(&lab), Vec3::x()),
        ..15.0,
    );
    expect_near("the distance", lab.eye_offset().x, 3.88, 0.05);
}

#[test]
fn in_first_person_only_other_cameras_see_the_model() {
    let mut lab = Lab::with_player();
    let mirror = CameraBuilder::new(BaseBuilder::new())
        .build(lab.graph())
        .to_base();
    let cube = lab.mesh_node(surface_of(
        Block::between(Vec3::zeros(), v(1.0, 1.0, 1.0)).quads(),
    ));
    *lab.camera().first_person = true;
    lab.walk(Vec3::x(), 1.0);
    expect(
        "the miss of the eyes",
        (lab.eye_offset() - v(0.0, 1.68, 0.0)).norm(),
        ..0.05,
    );
    expect(
        "the turn from the view",
        degrees(front(&lab), Vec3::z()),
        ..35.0,
    );
    assert!(!is_seen(&lab) && is_seen_by(&lab, mirror));
    let (own, body) = (lab.find::<Camera>(), lab.body);
    for parent in [body, lab.graph().get_root()] {
        lab.graph().link_nodes(cube, parent);
        lab.tick();
        assert_eq!(
            lab.node(cube)
                .should_be_rendered(None, *lab.node(own).render_mask),
            parent != body
        );
    }
    lab.save("first-person.rgs");
    lab.graph()[own].remove_script(0);
    lab.run(0.1);
    assert!(is_seen(&lab), "with the script removed");

    let mut lab = Lab::from_save("first-person.rgs");
    lab.watch_first_character();
    *lab.camera().first_person = false;
    lab.run(0.5);
    assert!(is_seen(&lab), "in a saved game");
}

#[test]
fn the_model_hides_while_a_wall_presses_the_camera_against_it() {
    let mut lab = Lab::with_player();
    lab.block(v(-9.0, 0.0, -2.0), v(9.0, 9.0, -1.5));
    lab.run(0.5);
    assert!(is_seen(&lab));
    lab.walk(-Vec3::z(), 1.0);
    lab.run_with(1.0, |lab, _| assert!(!is_seen(lab)));
    *lab.camera().hide_model = false;
    lab.tick();
    assert!(is_seen(&lab));
    *lab.camera().hide_model = true;
    lab.walk(Vec3::z(), 1.0);
    assert!(is_seen(&lab));
}
