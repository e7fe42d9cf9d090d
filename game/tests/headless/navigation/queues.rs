//! Many followers at one link.

use super::{trips::RATES, *};

/// Sends followers from each start to its goal, and returns the seconds until the last is there.
fn send(
    lab: &mut Lab,
    trips: &[[Vec3; 2]],
    mut watch: impl FnMut(&mut Lab, &[Handle<Node>]),
) -> f32 {
    let bodies = Vec::from_iter(trips.iter().map(|[start, goal]| {
        let body = lab.follower_at(*start, true);
        lab.follower().go_to(*goal);
        body
    }));
    lab.bake();
    let left = |lab: &Lab| {
        let places = bodies.iter().map(|body| lab.place_of(*body)).zip(trips);
        Vec::from_iter(
            places
                .filter(|(at, [_, goal])| (at - goal).norm() > 0.7)
                .map(|(at, _)| at),
        )
    };
    let mut time = 0.0;
    while !left(lab).is_empty() {
        lab.run_engine(1);
        watch(lab, &bodies);
        time += 1.0 / lab.setting.hertz;
        assert!(time < 60.0, "{:?}", left(lab));
    }
    time
}

fn rank(index: usize, y: f32, z: f32) -> Vec3 {
    v(
        (index % 4) as f32 * 1.8 - 2.7,
        y,
        z + (index / 4) as f32 * 1.5,
    )
}

#[test]
fn eight_queue_for_a_ladder_and_none_falls_off() {
    for hertz in RATES {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        Obstacle::LadderUp.build(&mut lab);
        let trips = Vec::from_iter((0..8).map(|it| [rank(it, 0.0, -4.0), rank(it, 6.0, 10.0)]));
        let time = send(&mut lab, &trips, |lab, bodies| {
            for body in bodies {
                expect(
                    "a fall",
                    lab.script::<SlopeMovement>(*body).velocity().y,
                    -2.5..,
                );
                assert_ne!(
                    lab.script::<PathFollower>(*body).status(),
                    PathStatus::Blocked
                );
            }
        });
        expect("the time", time, ..22.0);
    }
}

#[test]
fn a_pack_round_a_target_at_a_ladders_top_leaves_room_for_the_rest() {
    let mut lab = Lab::default();
    Obstacle::LadderUp.build(&mut lab);
    let target = lab.spawn(v(1.5, 6.0, 5.0));
    let pack = Vec::from_iter((0..12).map(|index| {
        let body = lab.follower_at(rank(index, 0.0, -4.0), true);
        lab.follower().follow(target);
        body
    }));
    lab.bake();
    lab.run_engine(30 * 60);
    for body in pack {
        expect("the height", lab.place_of(body).y, 5.99..);
    }
}

#[test]
fn those_who_go_up_and_those_who_come_down_take_turns() {
    for hertz in RATES {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        Obstacle::LadderDown.build(&mut lab);
        let down = (0..3).map(|it| [rank(it, 0.0, -1.0), rank(it, -12.0, 12.0)]);
        // One of these starts right at the ladder's foot.
        let below = [v(1.45, -12.0, 3.7), v(-1.0, -12.0, 6.0), v(3.0, -12.0, 7.0)];
        let up = (0..3).map(|it| [below[it], rank(it, 0.0, -4.0)]);
        let time = send(&mut lab, &Vec::from_iter(down.chain(up)), |lab, bodies| {
            let climbing = bodies.iter().filter_map(|body| {
                let movement = lab.script::<SlopeMovement>(*body);
                (movement.mode() == "climb").then(|| movement.velocity().y)
            });
            let speeds = Vec::from_iter(climbing);
            assert!(!(speeds.iter().any(|it| *it > 1.0) && speeds.iter().any(|it| *it < -1.0)));
        });
        expect("the time", time, ..45.0);
    }
}

#[test]
fn two_crowds_jump_a_gap_from_both_sides_and_none_falls_in() {
    for hertz in RATES {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        Obstacle::Gap.build(&mut lab);
        let there = (0..8).map(|it| [rank(it, 0.0, -2.0), rank(it, 0.0, 14.0)]);
        let back = (0..4).map(|it| [rank(it, 0.0, 9.0), rank(it, 0.0, -5.0)]);
        let time = send(
            &mut lab,
            &Vec::from_iter(there.chain(back)),
            |lab, bodies| {
                for body in bodies {
                    expect("the height", lab.place_of(*body).y, -2.2..);
                }
            },
        );
        expect("the time", time, ..20.0);
    }
}
