//! The yaw and the pitch, from code.

use super::*;

#[test]
fn code_reads_and_sets_the_yaw_and_the_pitch() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.add_camera();
    // The first pair is set before the script has started.
    for (yaw, pitch) in [(90.0, 30.0), (-135.0, -10.0), (180.0, 0.0), (0.0, 80.0)] {
        lab.camera().orbit(33.0, 7.0);
        lab.camera().set_yaw(yaw + 720.0);
        lab.camera().set_pitch(pitch);
        for _ in 0..2 {
            let read = heading(lab.camera().yaw());
            expect("the yaw's error", degrees(read, heading(yaw)), ..0.01);
            expect_near("the pitch", lab.camera().pitch(), pitch, 0.01);
            lab.tick();
            let view = heading(yaw) - Vec3::y() * tan(pitch);
            expect("the view's error", degrees(lab.view(), view), ..0.01);
        }
    }
    lab.camera().orbit(10.0, 20.0);
    expect_near("the yaw", lab.camera().yaw(), -10.0, 0.01);
    expect_near("the pitch", lab.camera().pitch(), 85.0, 0.01);
}

#[test]
fn a_yaw_that_was_read_gives_the_same_view_under_any_gravity() {
    sweep_worlds(&[Made::Boxes], |setting| {
        let mut lab = filmed(setting);
        lab.camera().orbit(50.0, 20.0);
        lab.tick();
        let (view, yaw) = (lab.view(), lab.camera().yaw());
        expect_near("the pitch", lab.camera().pitch(), 20.0, 0.1);
        lab.camera().set_yaw(yaw + 90.0);
        lab.tick();
        let turn = degrees(flat(lab.view()), heading(40.0));
        expect("the quarter turn's error", turn, ..0.1);
        lab.camera().set_yaw(yaw);
        lab.tick();
        expect("the error", degrees(lab.view(), view), ..0.1);
    });
}

#[test]
fn each_method_says_once_what_is_wrong_with_its_arguments() {
    let mut lab = filmed(Setting::default());
    let node = lab.find::<Camera>();
    lab.graph()[node].set_name("Misused camera");
    let eye = lab.eye();
    for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let camera = lab.camera();
        camera.orbit(wild, 0.0);
        camera.zoom(wild);
        camera.set_yaw(wild);
        camera.set_pitch(wild);
        camera.shake(wild, 1.0);
        camera.shake(5.0, wild);
        camera.kick_fov(wild, 1.0);
        camera.kick_fov(5.0, wild);
        assert_eq!(fastest(&mut lab, 0.2, |_, _| {}).1, 0.0);
    }
    expect("the move", (lab.eye() - eye).norm(), ..0.001);
    for wild in [f32::MAX, -1.0e30, 1.0e-40] {
        let camera = lab.camera();
        camera.set_yaw(wild);
        camera.set_pitch(wild);
        camera.shake(wild, wild);
        camera.kick_fov(wild, wild);
        fastest(&mut lab, 0.2, |_, _| {});
        expect("the field of view", lab.lens().fov.to_degrees(), 4.9..150.1);
    }
    let body = lab.body;
    lab.camera().lock_on(Some(body));
    lab.run(0.2);
    let messages = warnings_about("Misused camera");
    let names = [
        "orbit",
        "zoom",
        "set_yaw",
        "set_pitch",
        "shake",
        "kick_fov",
        "lock_target",
    ];
    assert_eq!(messages.len(), names.len(), "{messages:?}");
    for name in names {
        assert!(
            messages.iter().any(|it| it.contains(&format!("`{name}`"))),
            "{name}"
        );
    }
}
