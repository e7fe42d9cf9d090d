//! A force acts on a character as it does on a bare body, in any crowd and at any tick rate.

use crate::lab::*;

fn push(lab: &mut Lab, force: Vec3, seconds: f32) -> Recording {
    lab.run_with(seconds, |lab, _| {
        lab.rigid_body(lab.body).apply_force(force)
    })
}

#[test]
fn a_force_moves_an_idle_character_as_far_in_a_crowd_as_alone() {
    let [alone, in_a_crowd] = [false, true].map(|is_crowded| {
        let mut lab = Lab::on_floor(Setting::default());
        if is_crowded {
            lab.add_bystanders();
        }
        lab.run_engine(5 * 60);
        push(&mut lab, Vec3::x() * 3000.0, 1.0).moved().x
    });
    expect("the way alone", alone, 15.0..16.0);
    assert_eq!(in_a_crowd, alone);
}

#[test]
fn a_light_wind_blows_a_fall_aside() {
    for hertz in [30.0, 60.0, 120.0, 240.0] {
        for newtons in [5.0, 40.0, 70.0] {
            let mut lab = Lab::new(Setting {
                hertz,
                ..Default::default()
            });
            lab.stand_at(Vec3::y() * 100.0);
            let drift = push(&mut lab, Vec3::x() * newtons, 2.0).moved().x;
            // It may be a tick behind.
            let bare = newtons / 70.0 * 2.0;
            expect_near(
                &format!("the drift for {newtons} N at {hertz} Hz"),
                drift,
                bare,
                (0.01 + 1.0 / hertz) * bare,
            );
        }
    }
}

#[test]
fn feet_hold_against_a_wind_and_an_updraught_lifts_only_what_it_outweighs() {
    for hertz in [30.0, 60.0, 240.0] {
        let mut lab = Lab::on_floor(Setting {
            hertz,
            ..Default::default()
        });
        let held = push(&mut lab, v(70.0, 0.8 * 70.0 * G, 0.0), 3.0);
        expect("the creep", held.moved().x, ..0.002);
        expect("the rise", held.apex(), ..0.01);
        assert!(held.samples.iter().all(|now| now.events.is_empty()));
        let lifted = push(&mut lab, Vec3::y() * 2.0 * 70.0 * G, 1.0);
        expect_near("the rise", lifted.moved().y, G / 2.0, 0.4);
    }
}
