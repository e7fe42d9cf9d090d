//! Cameras that are switched off, and several on one character.

use crate::lab::*;
use fyrox::{
    gui::message::KeyCode,
    scene::{
        camera::{Camera, CameraBuilder},
        mesh::Mesh,
    },
};

fn add_first_person(lab: &mut Lab) -> Handle<Node> {
    let mut script = FollowCamera::default();
    *script.first_person = true;
    let camera = CameraBuilder::new(BaseBuilder::new().with_script(script));
    lab.attach(lab.body, camera.build_node())
}

fn sees_model(lab: &Lab, camera: Handle<Node>) -> bool {
    let skin = lab.node(lab.find::<Mesh>());
    skin.should_be_rendered(None, *lab.node(camera).render_mask)
}

/// The horizontal way that the mannequin's shoulders face.
fn front(lab: &Lab) -> Vec3 {
    (lab.shown_at(lab.bone("arm_l")) - lab.shown_at(lab.bone("arm_r"))).cross(&Vec3::y())
}

#[test]
fn a_character_faces_its_own_way_while_its_first_person_camera_is_disabled() {
    let mut lab = Lab::with_player();
    let eye = lab.find::<Camera>();
    *lab.script::<FollowCamera>(eye).first_person = true;
    for (is_on, way) in [(true, Vec3::z()), (false, Vec3::x()), (true, Vec3::z())] {
        lab.graph()[eye].set_enabled(is_on);
        lab.walk(Vec3::x(), 1.0);
        lab.stop(0.5);
        expect("the turn", degrees(front(&lab), way), ..5.0);
    }
}

#[test]
fn of_two_first_person_cameras_neither_draws_the_model_until_it_leaves_first_person() {
    let mut lab = Lab::with_player();
    let first = lab.find::<Camera>();
    *lab.script::<FollowCamera>(first).first_person = true;
    let second = add_first_person(&mut lab);
    let mirror = CameraBuilder::new(BaseBuilder::new()).build(lab.graph());
    let seen = |lab: &Lab| [first, second, mirror.to_base()].map(|eye| sees_model(lab, eye));
    lab.run_engine(1);
    assert_eq!(seen(&lab), [false, false, true]);

    lab.save("two-eyes.rgs");
    let mut loaded = Lab::from_save("two-eyes.rgs");
    loaded.watch_first_character();
    for mut lab in [lab, loaded] {
        lab.run_engine(1);
        assert_eq!(seen(&lab), [false, false, true]);
        *lab.script::<FollowCamera>(second).first_person = false;
        for _ in 0..60 {
            lab.run_engine(1);
            assert!(!sees_model(&lab, first));
        }
        assert_eq!(seen(&lab), [false, true, true]);
        *lab.script::<FollowCamera>(first).first_person = false;
        lab.run_engine(60);
        assert_eq!(seen(&lab), [true; 3]);
        assert_eq!(lab.node(lab.find::<Mesh>()).render_mask.0, u32::MAX);
    }
}

#[test]
fn the_keys_follow_the_characters_own_camera_whenever_that_is_on() {
    let mut lab = Lab::with_player();
    let own = lab.find::<Camera>();
    let other = CameraBuilder::new(BaseBuilder::new()).build(lab.graph());
    let turn = UnitQuaternion::new(Vec3::y() * 90f32.to_radians());
    lab.graph()[other].local_transform_mut().set_rotation(turn);
    lab.script::<PlayerInput>(lab.body)
        .set_key(KeyCode::KeyW, true);
    for (is_on, way) in [(true, Vec3::z()), (false, Vec3::x()), (true, Vec3::z())] {
        lab.graph()[own].set_enabled(is_on);
        lab.run(0.7);
        expect("the miss", degrees(lab.run(0.3).moved(), way), ..1.0);
    }
}

#[test]
fn a_camera_on_its_own_finds_a_player_that_comes_later() {
    let mut lab = Lab::default();
    lab.floor();
    let camera = CameraBuilder::new(BaseBuilder::new().with_script(FollowCamera::default()));
    let camera = camera.build(lab.graph()).to_base();
    lab.run_engine(5);
    let body = lab.stand_at(v(9.0, 0.0, 9.0));
    lab.graph()[body].add_script(PlayerInput::default());
    lab.run(0.5);
    let offset = lab.shown_at(camera) - lab.position();
    expect_near("the distance", offset.xz().norm(), 4.0, 0.01);
}

#[test]
fn the_eyes_follow_a_model_that_is_scaled() {
    let mut lab = Lab::with_player();
    let (eye, model) = (lab.find::<Camera>(), lab.bone("Model"));
    *lab.script::<FollowCamera>(eye).first_person = true;
    lab.run(1.5);
    let height = lab.shown_at(eye).y;
    for scale in [0.8, 1.0, 1.2] {
        lab.graph()[model].set_scale(Vec3::repeat(scale));
        lab.run(1.5);
        expect_near("the eyes", lab.shown_at(eye).y, height * scale, 0.02);
    }
}
