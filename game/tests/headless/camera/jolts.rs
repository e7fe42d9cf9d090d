//! Shake, and the kick of the field of view.

use super::*;
use fyrox::gui::message::KeyCode;

fn fov(lab: &Lab) -> f32 {
    lab.lens().fov.to_degrees()
}

fn set_lens(lab: &mut Lab, degrees: f32, z_near: f32) {
    let lens = PerspectiveProjection {
        fov: degrees.to_radians(),
        z_near,
        ..lab.lens()
    };
    let camera = lab.find::<Camera>();
    lab.graph()[camera]
        .as_camera_mut()
        .set_projection(Projection::Perspective(lens));
}

#[test]
fn a_shake_rocks_the_view_alike_at_any_rate_and_leaves_no_drift() {
    let views = RATES.map(|hertz| {
        let mut lab = filmed(at_rate(hertz));
        let (eye, view) = (lab.eye(), lab.view());
        lab.camera().shake(3.0, 1.0);
        let mut widest = 0.0f32;
        lab.run_with(0.5, |lab, _| {
            widest = widest.max(degrees(lab.view(), view));
            assert_eq!((lab.camera().yaw(), lab.camera().pitch()), (0.0, 0.0));
        });
        expect("the widest swing", widest, 2.0..3.01);
        let half_way = lab.view();
        lab.run(0.6);
        expect("the drift", degrees(lab.view(), view), ..1.0e-4);
        expect("the move", (lab.eye() - eye).norm(), ..1.0e-4);
        half_way
    });
    expect("the difference", degrees(views[0], views[2]), ..0.01);
}

#[test]
fn a_shake_does_not_steer_the_character() {
    let ends = [0.0, 20.0].map(|degrees| {
        let mut lab = Lab::with_player();
        lab.script::<PlayerInput>(lab.body)
            .set_key(KeyCode::KeyW, true);
        lab.run_with(2.0, |lab, _| lab.camera().shake(degrees, 0.5))
            .end()
    });
    expect("the difference", (ends[0] - ends[1]).norm(), ..0.001);
}

#[test]
fn a_kick_comes_and_goes_alike_at_any_rate() {
    for hertz in RATES {
        let mut lab = filmed(at_rate(hertz));
        set_lens(&mut lab, 60.0, 0.05);
        let own = lab.lens();
        lab.camera().kick_fov(20.0, 1.0);
        for (seconds, degrees) in [(1.0 / 6.0, 80.0), (0.5, 70.0)] {
            lab.run(seconds);
            expect_near("the field of view", fov(&lab), degrees, 0.3);
            expect_near("the kick", lab.camera().fov_kick() + 60.0, fov(&lab), 0.001);
        }
        lab.tick_by(1.0);
        assert_eq!(lab.lens(), own);
        lab.run_with(2.0, |lab, _| lab.camera().kick_fov(-15.0, 0.5));
        expect_near("a held kick", fov(&lab), 45.0, 0.01);
        lab.run(0.7);
        assert_eq!(lab.lens(), own);
    }
}

#[test]
fn the_camera_keeps_its_own_field_of_view_whatever_happens_in_mid_kick() {
    for case in 0..4 {
        let mut lab = Lab::with_player();
        lab.camera().kick_fov(30.0, 1.0);
        lab.run(0.1);
        set_lens(&mut lab, 50.0, 0.03);
        let own = lab.lens();
        lab.run(0.1);
        expect_near("the kicked field of view", fov(&lab), 80.0, 0.1);
        let camera = lab.find::<Camera>();
        match case {
            0 => {}
            1 => lab = lab.reloaded(),
            2 => lab = lab.cloned(false),
            _ => lab.graph()[camera].remove_script(0),
        }
        lab.run_engine(70);
        assert_eq!(lab.lens(), own, "case {case}");
    }
}

#[test]
fn the_near_plane_stays_out_of_walls_through_a_wide_kick_and_a_hard_shake() {
    let walls = [
        Block::between(v(-9.0, 0.0, -2.0), v(9.0, 9.0, -1.0)),
        Block::between(v(0.35, 0.0, -9.0), v(2.0, 9.0, 9.0)),
    ];
    for (first_person, z_near) in [(false, 0.025), (false, 0.12), (true, 0.1)] {
        let mut lab = filmed(Setting::default());
        lab.blocks(&walls);
        set_lens(&mut lab, 75.0, z_near);
        *lab.camera().first_person = first_person;
        lab.run(0.5);
        let mut widest = 0.0f32;
        lab.run_with(3.0, |lab, _| {
            lab.camera().kick_fov(90.0, 0.5);
            lab.camera().shake(30.0, 0.5);
            lab.camera().orbit(2.0, 0.0);
            widest = widest.max(fov(lab));
            let (lens, to_world) = (
                lab.lens(),
                lab.node(lab.find::<Camera>()).global_transform(),
            );
            let half = (lens.fov / 2.0).tan();
            for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let corner = v(x * half * 16.0 / 9.0, y * half, 1.0) * lens.z_near;
                let corner = to_world.transform_point(&corner.into()).coords;
                assert!(
                    walls.iter().all(|wall| wall.distance(corner) > 0.0),
                    "{corner:?}"
                );
            }
        });
        expect("the widest view", widest, 149.0..);
    }
}
