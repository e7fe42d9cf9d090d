//! The capsule and the feet go on where they were after a load, a clone or a shift of the origin.

use crate::lab::*;
use fyrox::core::visitor::{Visit, Visitor};

/// The mannequin, with its feet placed, which has walked across the course for some ticks.
fn walker(course: Course, clip: &str, ticks: usize) -> Lab {
    let mut lab = Take::new(&OWN, (clip, 1.5), 20.0).start(course, true);
    lab.run_unchecked(ticks);
    lab
}

/// Turns and stops on the way, so that the feet are held and the body leans.
fn drive(lab: &mut Lab, tick: usize) {
    lab.movement().set_facing_direction(None);
    lab.steer(if tick < 40 {
        heading(20.0 - 2.0 * tick as f32)
    } else {
        Vec3::zeros()
    });
    lab.run_unchecked(1);
}

#[test]
fn a_loaded_or_cloned_character_has_its_twin_s_capsule_feet_and_footsteps_from_the_first_tick() {
    for course in [Course::Slope(30.0), Course::Stairs] {
        for (clip, ticks) in [("walk", 0), ("walk", 13), ("crouch_walk", 27), ("run", 8)] {
            let mut lab = walker(course, clip, ticks);
            let mut twins = [lab.reloaded(), lab.cloned(false)];
            for tick in 0..90 {
                drive(&mut lab, tick);
                for (kind, twin) in twins.iter_mut().enumerate() {
                    drive(twin, tick);
                    let case = format!("{course:?}, {clip}, twin {kind}, tick {tick}");
                    let [shape, expected] = [&*twin, &lab].map(|lab| {
                        let (begin, end, radius) = lab.capsule_shape();
                        [begin, end, Vec3::x() * radius]
                    });
                    // Loading rounds each bone's rotation anew, by its last digit.
                    expect(&case, furthest(&shape, &expected), ..2.0e-6);
                    expect(
                        &case,
                        furthest(&twin.pose_on_body(), &lab.pose_on_body()),
                        ..0.001,
                    );
                    let steps = lab.feet().footsteps().len();
                    assert_eq!(twin.feet().footsteps().len(), steps, "{case}");
                }
            }
        }
    }
}

#[test]
fn feet_that_are_held_on_a_moving_deck_stay_put_through_a_load_and_a_clone() {
    let mut lab = Lab::default();
    let shape = ColliderShape::cuboid(9.0, 0.5, 9.0);
    let deck = lab.add_body(
        RigidBodyType::KinematicVelocityBased,
        shape,
        v(0.0, -0.5, 0.0),
        1.0,
    );
    OWN.enter(&mut lab, Vec3::zeros(), "walk");
    lab.place_feet();
    lab.run_unchecked(20);
    lab.rigid_body(deck).set_lin_vel(v(6.0, 1.0, 0.0));
    lab.run_unchecked(30);
    (0..20).for_each(|tick| drive(&mut lab, tick));
    let mut twins = [lab.reloaded(), lab.cloned(false)];
    for tick in 20..70 {
        drive(&mut lab, tick);
        for twin in &mut twins {
            drive(twin, tick);
            let off = furthest(&twin.pose_on_body(), &lab.pose_on_body());
            expect(&format!("the difference in tick {tick}"), off, ..0.002);
        }
    }
}

#[test]
fn a_shift_of_the_origin_leaves_the_feet_where_they_are_in_the_level() {
    let cases = [(20.0, Shift::OneParent), (1000.0, Shift::RootNodes)];
    for ((distance, how), is_late) in cases
        .into_iter()
        .flat_map(|case| [(case, false), (case, true)])
    {
        let [mut lab, mut twin] = [(); 2].map(|_| walker(Course::Slope(25.0), "walk", 0));
        let mut worst = 0f32;
        // On the ground, as it jumps, in the air and as it lands.
        for tick in 0..120 {
            let there_or_back = if tick % 2 == 0 { distance } else { -distance };
            match (tick % 7 == 3, is_late) {
                (true, false) => lab.shift_origin(how, v(1.0, 0.1, -0.5) * there_or_back),
                (true, true) => lab.shift_origin_later(how, v(1.0, 0.1, -0.5) * there_or_back),
                (false, _) => {}
            }
            for lab in [&mut lab, &mut twin] {
                if tick == 45 {
                    lab.movement().jump();
                }
                lab.run_engine(1);
            }
            let off = furthest(&twin.pose_on_body(), &lab.pose_on_body());
            worst = worst.max(off);
        }
        // After a late shift the feet keep their last correction for one tick.
        expect(
            "the difference",
            worst,
            ..if is_late { 0.05 } else { 0.005 },
        );
    }
}

#[test]
fn a_character_that_has_come_to_rest_stands_the_same_however_it_got_there() {
    let stance = |way: f32, pace: f32, ticks: usize| {
        let mut lab = Lab::default();
        lab.floor();
        lab.add_npc(Vec3::zeros());
        lab.movement().set_facing_direction(Some(Vec3::z()));
        lab.steer(heading(way) * pace);
        lab.run_engine(ticks);
        lab.stop(4.0);
        // They breathe out of step.
        lab.play_clip("idle");
        lab.run_engine(2);
        (lab.pose_on_body(), lab.capsule_shape().2)
    };
    let (pose, radius) = stance(0.0, 0.0, 0);
    for (way, pace, ticks) in [
        (0.0, 1.0, 37),
        (90.0, 0.3, 4),
        (200.0, 0.1, 9),
        (0.0, 0.25, 50),
    ] {
        let found = stance(way, pace, ticks);
        expect("the furthest bone", furthest(&found.0, &pose), ..0.001);
        expect_near("the radius", found.1, radius, 0.003);
    }
}

fn text_of(script: &mut impl Visit) -> String {
    let mut visitor = Visitor::new();
    script.visit("Script", &mut visitor).unwrap();
    visitor.save_ascii_to_string()
}

#[test]
fn a_script_that_has_never_run_saves_no_state() {
    let mut lab = walker(Course::Level, "walk", 0);
    assert!(text_of(lab.fitter()).contains("Live") && text_of(lab.feet()).contains("Live"));
    assert!(!text_of(&mut DynamicCapsule::default()).contains("Live"));
    assert!(!text_of(&mut FootPlacement::default()).contains("Live"));
}

#[test]
fn a_saved_state_that_is_out_of_range_is_dropped_and_the_character_stands() {
    let mut lab = Take::new(&OWN, ("idle", 0.0), 90.0).start(Course::Slope(30.0), true);
    let body = lab.body;
    lab.graph()[body].set_name("Unsound");
    lab.save("sound.rgs");
    let text = std::fs::read_to_string("data/sound.rgs").unwrap();
    for (index, field) in ["height<f32:", "radius<f32:", "rise<f32:"]
        .into_iter()
        .enumerate()
    {
        assert!(text.contains(field), "{field}");
        let mut parts: Vec<_> = text.split(field).map(str::to_owned).collect();
        for part in &mut parts[1..] {
            part.replace_range(..part.find('>').unwrap(), "1e30");
        }
        let file = format!("unsound-{index}.rgs");
        std::fs::write(format!("data/{file}"), parts.join(field)).unwrap();
        let mut loaded = Lab::from_save(&file);
        loaded.watch_first_character();
        let before = warnings_about("Unsound").len();
        loaded.run_unchecked(90);
        let warnings = warnings_about("Unsound");
        assert!(
            warnings[before..]
                .iter()
                .any(|w| w.contains("out of range")),
            "{field}"
        );
        expect_near(
            "the top",
            loaded.capsule_span().1,
            lab.capsule_span().1,
            0.02,
        );
        for sole in OWN.soles(&loaded) {
            expect_near("a sole", Course::Slope(30.0).clearance(&sole), 0.0, 0.015);
        }
    }
}
