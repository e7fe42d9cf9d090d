//! In a crowd, a character that is far from every camera has its pose read less often.

use crate::lab::*;
use fyrox::scene::camera::{Camera, CameraBuilder};

fn add_camera(lab: &mut Lab, distance: f32) -> Handle<Node> {
    CameraBuilder::new(at(Vec3::x() * distance))
        .build(lab.graph())
        .to_base()
}

/// In how many of 60 ticks the capsule follows a head that keeps sinking, and its most lag in metres.
fn refits(lab: &mut Lab, rig: &Rig) -> (usize, f32) {
    lab.pose(rig.head, Vec3::y() * 0.8);
    lab.run_engine(10);
    let (mut count, mut lag) = (0, 0.0f32);
    for tick in 1..=60 {
        let (before, head) = (lab.capsule_span().1, 0.8 - 0.005 * tick as f32);
        lab.pose(rig.head, Vec3::y() * head);
        lab.run_engine(1);
        count += usize::from(lab.capsule_span().1 != before);
        lag = lag.max(lab.capsule_span().1 - 1.0 - head);
    }
    (count, lag)
}

#[test]
fn the_capsule_follows_less_often_the_smaller_the_character_looks() {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    let camera = add_camera(&mut lab, 100.0);
    assert_eq!(refits(&mut lab, &rig).0, 60, "alone");
    lab.add_bystanders();
    for (distance, count, ticks_late) in [(7.5, 60, 0.0), (8.5, 20, 2.0), (16.5, 10, 5.0)] {
        lab.pose(camera, Vec3::x() * distance);
        let (found, lag) = refits(&mut lab, &rig);
        assert_eq!(found, count, "at {distance} m");
        expect_near("the lag", lag, 0.005 * ticks_late, 0.001);
    }
    let lens = lab.graph()[camera].cast_mut::<Camera>().unwrap();
    if let fyrox::scene::camera::Projection::Perspective(lens) = lens.projection_mut() {
        lens.fov = 10f32.to_radians();
    }
    assert_eq!(refits(&mut lab, &rig).0, 60, "through a scope");
    lab.graph().remove_node(camera);
    assert_eq!(refits(&mut lab, &rig).0, 10, "with no camera");
    *lab.fitter().always_full_rate = true;
    assert_eq!(refits(&mut lab, &rig).0, 60, "when told to");
}

#[test]
fn a_distant_capsule_follows_in_every_tick_of_a_fall() {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    lab.add_bystanders();
    lab.movement().launch(Vec3::y() * 12.0);
    assert_eq!(refits(&mut lab, &rig).0, 60);
}

#[test]
fn distant_feet_keep_to_the_ground_and_still_tell_each_footstep() {
    let [near, far] = [true, false].map(|is_full_rate| {
        let mut lab = Lab::default();
        lab.ground(&ramp(25.0, 25.0));
        OWN.enter(&mut lab, v(0.0, 0.6, 3.0), "walk");
        lab.place_feet();
        lab.add_bystanders();
        *lab.feet().always_full_rate = is_full_rate;
        *lab.movement().move_speed = 1.5;
        lab.walk(Vec3::z(), 1.0);
        let (mut steps, mut ankles) = (0, Vec::new());
        for _ in 0..240 {
            lab.run_unchecked(1);
            steps += lab.feet().footsteps().len();
            ankles.extend(OWN.feet.iter().map(|foot| lab.shown_at(lab.bone(foot))));
        }
        (steps, ankles)
    });
    assert!(
        near.0 >= 6 && near.0.abs_diff(far.0) <= 1,
        "{} and {}",
        near.0,
        far.0
    );
    let off = near.1.iter().zip(&far.1).map(|(a, b)| (a - b).norm());
    expect("the difference", percentile_95(off.collect()), 0.0005..0.06);
}
