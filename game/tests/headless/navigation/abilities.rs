//! A follower takes only the links that it can and will, on the navmesh that fits it.

use super::*;

/// It stays on the first floor, and says why.
#[track_caller]
fn expect_refusal(lab: &mut Lab, goal: Vec3) {
    lab.follower().go_to(goal);
    lab.run(0.2);
    let walk = lab.run(6.0);
    expect("the lowest", walk.lowest(), -0.05..);
    expect("the highest", walk.apex(), ..0.05);
    assert_eq!(lab.follower().status(), PathStatus::Unreachable);
}

#[test]
fn one_with_no_moves_leaves_the_links_of_one_with_moves_alone() {
    for obstacle in [Obstacle::Ledge, Obstacle::LadderUp, Obstacle::Pool] {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), true);
        lab.follower_at(v(2.0, 0.0, -2.0), false);
        expect_refusal(&mut lab, goal);
    }
    for obstacle in Obstacle::PLAIN {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), true);
        lab.follower_at(v(2.0, 0.0, -2.0), false);
        assert!(lab.trip(goal, 10.0).is_some(), "{obstacle:?}");
    }
}

#[test]
fn a_weaker_or_slower_jumper_and_one_that_may_not_climb_stay_put() {
    type Change = fn(&mut Lab);
    let changes: [(Obstacle, Change); 4] = [
        (Obstacle::Gap, |lab| *lab.movement().jump_height = 0.2),
        (Obstacle::WideGap, |lab| *lab.movement().speed.sprint = 4.0),
        (Obstacle::LadderUp, |lab| {
            *lab.script::<Traversal>(lab.body).climb.allowed = false
        }),
        (Obstacle::Drop, |lab| *lab.follower().max_drop = 2.0),
    ];
    for (obstacle, change) in changes {
        let has_moves = Obstacle::WITH_MOVES.contains(&obstacle);
        let (mut lab, _, goal) = course(obstacle, Setting::default(), has_moves);
        change(&mut lab);
        expect_refusal(&mut lab, goal);
    }
}

#[test]
fn a_slow_walker_takes_a_drop_and_a_ladder_at_its_own_pace() {
    for obstacle in [Obstacle::Drop, Obstacle::LadderUp] {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), true);
        *lab.movement().move_speed = 1.5;
        expect("the time", lab.trip(goal, 20.0).unwrap(), 10.0..);
    }
}

#[test]
fn no_link_is_made_that_the_character_cannot_cross() {
    let mut lab = Lab::default();
    let goal = Obstacle::Gap.build(&mut lab);
    // The gap is short enough, but a jump would hit the roof.
    lab.block(v(-4.0, 1.85, -6.0), v(4.0, 3.0, 18.0));
    lab.follower_at(Vec3::zeros(), false);
    *lab.movement().speed.sprint = SPEED;
    lab.bake();
    expect_refusal(&mut lab, goal);
}

#[test]
fn a_small_and_a_large_character_each_use_their_own_navmesh() {
    let mut lab = Lab::default();
    lab.block(v(-10.0, -1.0, -10.0), v(10.0, 0.0, 10.0));
    // A hole 0.5 m wide and 1 m high, and a gate 3 m wide.
    for (left, right, bottom) in [(-10.0, -0.25, 0.0), (-0.25, 0.25, 1.0), (0.25, 7.0, 0.0)] {
        lab.block(v(left, bottom, 0.0), v(right, 6.0, 0.5));
    }
    let bodies = [(0.15, 0.8, -2.0), (0.7, 3.0, -5.0)].map(|(radius, height, z)| {
        let body = lab.follower_at(v(0.0, 0.0, z), false);
        let shape =
            ColliderShape::capsule(Vec3::y() * radius, Vec3::y() * (height - radius), radius);
        lab.collider(lab.capsule).set_shape(shape);
        (body, lab.bake())
    });
    assert!(bodies
        .iter()
        .all(|(_, navmesh)| lab.graph().is_valid_handle(*navmesh)));
    for ((body, _), (z, seconds)) in bodies.into_iter().zip([(2.0, 0.0..1.5), (5.0, 4.0..6.5)]) {
        lab.body = body;
        expect("the time", lab.trip(v(0.0, 0.0, z), 10.0).unwrap(), seconds);
    }
}
