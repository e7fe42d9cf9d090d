//! Feet on hills and stairs while the body goes faster or slower than its clip was made for.

use crate::lab::*;

/// The actor's gait at a multiple of its speed, from a place on the course.
fn take(actor: &Actor, gait: usize, multiple: f32, way: f32, z: f32) -> Take<'_> {
    let (clip, speed) = actor.gaits[gait];
    Take {
        z,
        ..Take::new(actor, (clip, speed * multiple), way)
    }
}

fn expect_misses_under(bound: f32, course: Course, takes: &[Take]) {
    let mut failures = Vec::new();
    for take in takes {
        let (planted, swinging) = take.misses(course, true);
        let case = format!("{} at {:.2} m/s from {}", take.clip, take.speed, take.z);
        println!("{case}: {planted:.3} m, {swinging:.3} m");
        failures.extend((planted.max(swinging) > bound).then_some(case));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Each walk starts at another place on a tread.
fn walks_up_stairs(actor: &Actor, multiples: &[f32]) {
    let places = [5.0, 5.11, 5.22].into_iter().cycle();
    let cases = multiples.iter().zip(places);
    let takes: Vec<_> = cases
        .map(|(multiple, z)| take(actor, 0, *multiple, 0.0, z))
        .collect();
    expect_misses_under(0.05, Course::Stairs, &takes);
}

#[test]
fn feet_find_the_treads_off_the_clip_s_speed() {
    walks_up_stairs(&OWN, &[0.5, 1.3, 1.5, 1.6, 1.6, 1.6]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_do_those_of_a_slow_walk_at_half_to_twice_its_speed() {
    walks_up_stairs(&REALISTIC, &[0.5, 1.36, 1.6, 1.7, 1.8, 1.9, 2.0]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_foot_that_is_left_far_behind_steps_over_the_riser() {
    for multiple in [2.5, 3.6] {
        let take = take(&REALISTIC, 0, multiple, 0.0, 5.0);
        let on_floor = take.clearances(Course::Level, false).into_iter();
        let pairs = on_floor.zip(take.clearances(Course::Stairs, true));
        let depths = pairs.map(|((on_floor, _), (on_stairs, _))| on_floor.min(0.0) - on_stairs);
        expect(
            "the depth in a step",
            percentile_95(depths.collect()),
            ..0.02,
        );
    }
}

/// Each run goes on past the foot of the slope.
#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_horse_keeps_its_hooves_down_as_it_comes_off_a_slope() {
    let cases = [
        (0, 0.6, 4.0),
        (0, 2.0, 9.0),
        (1, 0.6, 6.0),
        (1, 1.33, 9.0),
        (1, 1.67, 9.0),
        (1, 1.67, 12.0),
        (1, 2.0, 12.0),
        (1, 2.5, 12.0),
    ];
    let takes = cases.map(|(gait, multiple, z)| take(&HORSE, gait, multiple, 180.0, z));
    expect_misses_under(0.03, Course::Slope(25.0), &takes);
}
