//! A look, an aim, a flinch and a push go on.

use super::*;

fn look_aim_and_flinch(lab: &mut Lab, tick: usize) {
    match tick {
        0 => lab.animator().look_at(Some(v(5.0, 3.0, -1.0))),
        20 => lab.steer(Vec3::x()),
        34 | 41 => lab.animator().flinch(v(1.0, 0.0, -1.0)),
        50 => camera(lab).set_aiming(true),
        60 => lab.animator().look_at(None),
        70 => camera(lab).orbit(30.0, -40.0),
        90 => lab.animator().aim_at(Some(v(0.0, 0.0, 9.0))),
        110 => lab.animator().play_action("hard_land", BodyPart::Whole),
        _ => {}
    }
}

#[test]
fn a_look_an_aim_and_a_flinch_go_on() {
    assert_resumes(player(|_| {}), 140, 7, look_aim_and_flinch);
}

#[test]
fn a_push_goes_on() {
    let lab = player(|lab| {
        let shape = ColliderShape::cuboid(0.8, 0.7, 0.8);
        let prop = lab.add_body(RigidBodyType::Dynamic, shape, v(0.0, 0.7, 1.5), 4000.0);
        // The long step of a slow load would shift it.
        lab.rigid_body(prop).lock_translation(true);
        lab.rigid_body(prop).lock_rotations(true);
    });
    assert_resumes(lab, 90, 7, |lab, tick| match tick {
        0 => lab.steer(Vec3::z()),
        60 => lab.steer(Vec3::zeros()),
        _ => {}
    });
}
