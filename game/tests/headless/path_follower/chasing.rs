//! Many followers with one destination.

use super::*;

#[test]
fn it_chases_a_character_walks_round_a_bystander_and_gives_up_when_the_target_is_gone() {
    let mut lab = maze(has_detour);
    let quarry = lab.spawn(v(5.0, 0.0, 10.0));
    lab.spawn(v(5.0, 0.0, 6.0));
    add_follower(&mut lab, v(5.0, 0.0, 2.0));
    *follower(&mut lab).target = quarry;
    let (status, time) = finish(&mut lab);
    assert_eq!(status, PathStatus::Arrived);
    expect("the time", time, ..2.6);
    expect(
        "the distance",
        distance_to(&lab, lab.place_of(quarry)),
        0.6..0.65,
    );

    lab.script::<SlopeMovement>(quarry)
        .set_move_direction(Vec3::z() * 0.5);
    lab.run(1.0);
    lab.run_with(2.0, |lab, _| {
        expect("the lead", distance_to(lab, lab.place_of(quarry)), ..1.6)
    });
    lab.script::<SlopeMovement>(quarry)
        .set_move_direction(Vec3::zeros());
    lab.script::<SlopeMovement>(quarry)
        .teleport(v(14.0, 0.0, 18.0));
    lab.run(5.0);
    expect(
        "the distance",
        distance_to(&lab, lab.place_of(quarry)),
        0.6..0.65,
    );

    lab.movement().teleport(v(18.0, 0.0, 18.0));
    lab.run(2.0);
    expect(
        "the distance after a shove",
        distance_to(&lab, lab.place_of(quarry)),
        0.6..0.65,
    );

    lab.graph().remove_node(quarry);
    assert_eq!(finish(&mut lab).0, PathStatus::Unreachable);
}

#[test]
fn a_crowd_goes_through_a_door_and_gathers_round_one_point() {
    let (mut lab, goal) = (maze(|x, z| z != 10 || x == 12), v(6.0, 0.0, 18.0));
    let start = |index: u32| {
        v(
            8.0 + (index % 5) as f32 * 1.5,
            0.0,
            2.0 + (index / 5) as f32,
        )
    };
    let bodies: Vec<_> = (0..25)
        .map(|index| add_follower(&mut lab, start(index)))
        .collect();
    for body in &bodies {
        lab.script::<PathFollower>(*body).go_to(goal);
    }
    lab.run(16.0);
    for body in bodies {
        assert_eq!(
            lab.script::<PathFollower>(body).status(),
            PathStatus::Arrived,
            "{:?}",
            lab.place_of(body)
        );
        expect(
            "the distance left",
            (lab.place_of(body) - goal).norm(),
            ..4.5,
        );
    }
}

/// A target, and followers that chase it from one side. Each has a model, to face with.
fn pack(
    hertz: f32,
    count: u32,
    stopping_distance: f32,
    at: Vec3,
) -> (Lab, Handle<Node>, Vec<Handle<Node>>) {
    let mut lab = maze_at(hertz, |x, _| x != 20);
    let target = lab.spawn(at);
    let add = |index: u32| {
        let body = add_follower(
            &mut lab,
            v(
                2.0 + (index / 5) as f32,
                0.0,
                9.0 + (index % 5) as f32 * 1.5,
            ),
        );
        let model = lab.add_pivot(body, Vec3::zeros());
        *lab.movement().facing.node = model;
        *follower(&mut lab).stopping_distance = stopping_distance;
        follower(&mut lab).follow(target);
        body
    };
    let bodies = (0..count).map(add).collect();
    (lab, target, bodies)
}

/// The widest angle round the target that has no chaser, in degrees.
fn widest_gap(lab: &Lab, target: Handle<Node>, bodies: &[Handle<Node>]) -> f32 {
    let offsets = bodies
        .iter()
        .map(|body| lab.place_of(*body) - lab.place_of(target));
    let mut bearings = Vec::from_iter(offsets.map(|it| it.x.atan2(it.z).to_degrees()));
    bearings.sort_by(f32::total_cmp);
    bearings.push(bearings[0] + 360.0);
    bearings
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .fold(0.0, f32::max)
}

#[track_caller]
fn expect_all_to_face(lab: &mut Lab, target: Handle<Node>, bodies: &[Handle<Node>], within: f32) {
    for body in bodies {
        let mut towards = lab.place_of(target) - lab.place_of(*body);
        towards.y = 0.0;
        let front = lab.script::<SlopeMovement>(*body).front().unwrap();
        expect("the angle to the target", degrees(front, towards), ..5.0);
        expect("the distance", towards.norm(), ..within);
    }
}

#[test]
fn chasers_surround_their_target_and_face_it() {
    // How many, their stopping distance, the widest gap between them and the furthest distance.
    let cases = [
        (20, 0.2, 60.0, 2.6),
        (8, 2.0, 80.0, 2.1),
        (3, 0.2, 150.0, 0.9),
    ];
    for (hertz, (count, stop, gap, within)) in HERTZ
        .into_iter()
        .flat_map(|hertz| cases.map(|case| (hertz, case)))
    {
        let (mut lab, target, bodies) = pack(hertz, count, stop, v(14.0, 0.0, 12.0));
        let time = time_to_arrive(&mut lab, &bodies, 10.0, |_| {});
        lab.run(0.6);
        let widest = widest_gap(&lab, target, &bodies);
        println!("{count} at {hertz} Hz: {time} s, with a gap of {widest}");
        expect("the widest gap", widest, ..gap);
        expect_all_to_face(&mut lab, target, &bodies, within);
        let still = lab.run_with(1.0, |lab, _| {
            assert!(bodies
                .iter()
                .all(|body| status_of(lab, *body) == PathStatus::Arrived))
        });
        expect("the move since", still.path_length(), ..0.001);
    }
}

#[test]
fn chasers_keep_to_their_side_of_a_wall_and_close_in_again_when_others_go() {
    let (mut lab, target, bodies) = pack(60.0, 12, 0.2, v(19.6, 0.0, 12.0));
    time_to_arrive(&mut lab, &bodies, 12.0, |_| {});
    lab.run(0.6);
    expect_all_to_face(&mut lab, target, &bodies, 2.6);
    let distance = |lab: &Lab, body| (lab.place_of(body) - lab.place_of(target)).norm();
    let last = *bodies
        .iter()
        .max_by(|a, b| distance(&lab, **a).total_cmp(&distance(&lab, **b)))
        .unwrap();
    (lab.body, lab.capsule) = (last, lab.collider_of(last));
    bodies
        .iter()
        .filter(|body| **body != last)
        .for_each(|body| lab.graph().remove_node(*body));
    lab.run(2.0);
    expect("the last one's distance", distance(&lab, last), 0.6..0.65);
}

#[test]
fn a_pack_keeps_after_a_target_that_runs_and_surrounds_it_where_it_stops() {
    let (mut lab, target, bodies) = pack(60.0, 10, 0.2, v(9.0, 0.0, 12.0));
    *lab.script::<SlopeMovement>(target).move_speed = 3.0;
    for (way, seconds) in [(Vec3::x(), 2.0), (Vec3::z(), 2.0), (Vec3::zeros(), 7.0)] {
        lab.script::<SlopeMovement>(target).set_move_direction(way);
        lab.run(seconds);
    }
    expect("the widest gap", widest_gap(&lab, target, &bodies), ..100.0);
    expect_all_to_face(&mut lab, target, &bodies, 2.2);
}

#[test]
fn a_crowd_that_cannot_get_to_its_target_comes_to_rest() {
    let (mut lab, _, bodies) = pack(60.0, 20, 0.2, v(22.5, 0.0, 12.0));
    lab.run(10.0);
    let waiting = lab.run_with(3.0, |lab, _| {
        assert!(bodies
            .iter()
            .all(|body| status_of(lab, *body) == PathStatus::Unreachable))
    });
    expect("the move since", waiting.path_length(), ..0.001);
}

#[test]
fn a_pack_that_is_saved_and_loaded_goes_on_as_its_twin_does() {
    for ticks in [100, 160] {
        let (mut lab, _, bodies) = pack(60.0, 6, 0.2, v(14.0, 0.0, 12.0));
        lab.run_engine(ticks);
        let mut loaded = lab.reloaded();
        lab.run_engine(90);
        loaded.run_engine(90);
        for body in bodies {
            expect(
                "the gap",
                (loaded.place_of(body) - lab.place_of(body)).norm(),
                ..0.001,
            );
        }
    }
}
