//! Turning over when the scene's gravity, or a character's own, changes.

use crate::lab::*;
use fyrox::{
    core::rand::{rngs::StdRng, Rng, SeedableRng},
    scene::camera::Camera,
};

/// The playground's player in a closed room with this floor plan and height.
fn room(half_width: f32, half_length: f32, height: f32) -> Lab {
    let mut lab = Lab::with_player();
    lab.block(v(-9.0, height, -9.0), v(9.0, height + 0.05, 9.0));
    for side in [-1.0, 1.0] {
        let (x, z) = (
            v(side * (half_width + 0.025), 0.0, 0.0),
            v(0.0, 0.0, side * (half_length + 0.025)),
        );
        lab.block(x - v(0.025, 0.0, 9.0), x + v(0.025, height, 9.0));
        lab.block(z - v(9.0, 0.0, 0.025), z + v(9.0, height, 0.025));
    }
    lab.run(0.1);
    lab
}

#[test]
fn the_player_turns_over_whole_and_smoothly_when_gravity_does() {
    for (down, floor) in [(Vec3::y(), 4.0), (Vec3::x(), 3.0), (-Vec3::z(), 3.0)] {
        for (is_own, hertz) in [(false, 60.0), (true, 60.0), (false, 30.0), (true, 144.0)] {
            println!("down {down:?}, own: {is_own}, {hertz} Hz");
            let mut lab = room(3.0, 3.0, 4.0);
            lab.setting.hertz = hertz;
            // The capsule would rightly shorten with the squat of a hard landing.
            let animator: &mut CharacterAnimator = lab.script(lab.body);
            animator.hard_landing_clip.clear();
            let (height, camera) = (lab.capsule_span().1, lab.find::<Camera>());
            let model = lab.find::<fyrox::scene::mesh::Mesh>();
            match is_own {
                true => lab.movement().set_gravity(Some(down * G)),
                false => *lab.graph().physics.gravity = down * G,
            }
            let seen = |lab: &Lab| {
                [lab.body, model, camera].map(|node| (up_of(lab, node), lab.shown_at(node)))
            };
            let mut before = seen(&lab);
            lab.run_with(2.5, |lab, _| {
                for (now, before) in seen(lab).iter().zip(&before) {
                    expect(
                        "the turn in a tick",
                        degrees(now.0, before.0),
                        ..400.0 / hertz,
                    );
                }
                expect(
                    "the body's move in a tick",
                    (seen(lab)[0].1 - before[0].1).norm(),
                    ..17.0 / hertz,
                );
                let (a, b, radius) = lab.capsule_shape();
                expect(
                    "the capsule's length",
                    (a - b).norm() + 2.0 * radius,
                    0.7 * height..,
                );
                let eye = lab.shown_at(camera);
                assert!(
                    eye.xz().amax() < 3.0 && (0.0..4.0).contains(&eye.y),
                    "the camera is at {eye:?}"
                );
                before = seen(lab);
            });
            expect(
                "the body's tilt",
                degrees(up_of(&lab, lab.body), -down),
                ..0.3,
            );
            expect(
                "the camera's roll",
                lab.node(camera).side_vector().normalize().dot(&down).abs(),
                ..0.01,
            );
            expect(
                "the camera's tilt",
                degrees(up_of(&lab, camera), -down),
                ..30.0,
            );
            expect_near("the feet", lab.position().dot(&down), floor - 0.01, 0.01);
            expect_near("the capsule's top", lab.capsule_span().1, height, 0.03);
            expect("the movement", lab.run(3.0).path_length(), ..0.002);
            let across = Vec3::ith(2 - down.iamax() / 2 * 2, 1.0);
            expect(
                "the walk",
                lab.walk(across, 0.5).moved().dot(&across),
                1.5..,
            );
            assert!(lab.movement().is_grounded());
        }
    }
}

#[test]
fn gravity_that_is_flipped_before_the_first_tick_turns_the_player_over_too() {
    let mut lab = Lab::new(Setting {
        made: Made::Mesh,
        ..Default::default()
    });
    lab.floor();
    lab.block(v(-9.0, 4.0, -9.0), v(9.0, 5.0, 9.0));
    lab.instantiate("player.rgs");
    lab.watch_first_character();
    *lab.graph().physics.gravity = Vec3::y() * G;
    expect_near("the feet", lab.run(2.5).end().y, 3.99, 0.01);
    expect(
        "the tilt",
        degrees(up_of(&lab, lab.body), -Vec3::y()),
        ..0.3,
    );
    expect("the capsule's top", lab.capsule_span().1, 1.6..2.0);
}

#[test]
fn a_corridor_is_turned_over_in_and_a_shaft_is_fallen_along() {
    for (half_width, half_length, turns) in
        [(0.5, 5.0, true), (5.0, 0.5, true), (0.45, 0.45, false)]
    {
        let mut lab = room(half_width, half_length, 3.0);
        *lab.graph().physics.gravity = Vec3::y() * G;
        lab.run(3.0);
        assert!(lab.movement().is_grounded());
        assert_eq!(degrees(up_of(&lab, lab.body), -Vec3::y()) < 0.5, turns);
        expect(
            "the shaking",
            lab.run(1.0).stays_grounded().path_length(),
            ..0.05,
        );
        *lab.graph().physics.gravity = -Vec3::y() * G;
        expect_near("the feet", lab.run(3.0).end().y, 0.01, 0.01);
        expect("the tilt", degrees(up_of(&lab, lab.body), Vec3::y()), ..0.3);
    }
}

#[test]
fn random_changes_of_gravity_never_put_the_character_in_a_solid() {
    for_each_seed(20, &[22, 252, 503, 596], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let made = Made::SOLID[seed as usize % 2];
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            made,
            ..Default::default()
        });
        lab.blocks(&arena(random));
        lab.block(v(-9.0, 5.0, -9.0), v(9.0, 6.0, 9.0));
        if seed % 4 < 2 {
            lab.spawn(Vec3::zeros());
        } else {
            lab.instantiate("player.rgs");
            lab.watch_first_character();
        }
        for _ in 0..12 {
            let mut way = || Vec3::from_fn(|_, _| random.gen_range(-1.0..1.0)).normalize();
            let (down, walk) = (way(), way());
            let square = Vec3::ith(down.iamax(), down[down.iamax()].signum());
            *lab.graph().physics.gravity = if random.gen_bool(0.5) { down } else { square } * G;
            let end = lab.walk(walk, random.gen_range(0.2..1.5)).end();
            assert!(
                end.xz().amax() < 7.2 && (-0.2..5.2).contains(&end.y),
                "out of the arena at {end:?}"
            );
        }
    });
}

#[test]
fn ten_minutes_upside_down_leave_the_body_upright() {
    let turn = UnitQuaternion::from_scaled_axis(heading(20.0) * std::f32::consts::PI);
    let mut lab = Lab::on_floor(Setting {
        turn,
        ..Default::default()
    });
    for tick in 0..3600 {
        lab.steer(heading(tick as f32 * 60.0));
        lab.run_engine(10);
    }
    expect(
        "the tilt",
        degrees(up_of(&lab, lab.body), -Vec3::y()),
        ..0.3,
    );
}

#[test]
fn a_capsule_with_no_movement_keeps_its_shape_when_gravity_flips() {
    let (mut lab, _) = Lab::rigged(Setting::default());
    *lab.movement().enabled = false;
    lab.rigid_body(lab.body).lock_rotations(true);
    lab.run(0.2);
    *lab.graph().physics.gravity = Vec3::y() * G;
    lab.run(0.5);
    let (bottom, top) = lab.capsule_span();
    expect_near("the height", top - bottom, 1.8, 0.03);
}
