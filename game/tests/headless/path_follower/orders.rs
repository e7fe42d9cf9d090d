//! Giving a follower orders, and what it says of mistakes.

use super::*;

#[test]
fn it_stands_when_stopped_switched_off_or_removed_and_walks_on_after_a_shove_or_a_load() {
    let (mut lab, goal) = (maze(has_detour), v(3.0, 0.0, 22.0));
    let body = add_follower(&mut lab, v(3.0, 0.0, 1.0));
    let halts: [fn(&mut Lab); 2] = [
        |lab| follower(lab).stop(),
        |lab| *follower(lab).enabled = false,
    ];
    for halt in halts {
        follower(&mut lab).go_to(goal);
        expect("the walk", lab.run(0.5).moved().z, 1.5..);
        halt(&mut lab);
        expect("the stop", lab.run(1.0).moved().z, ..0.3);
    }
    *follower(&mut lab).enabled = true;
    lab.movement().teleport(v(13.0, 0.0, 15.0));
    lab.run(0.5);
    lab.save("walking.rgs");
    let mut loaded = Lab::from_save("walking.rgs");
    loaded.watch_first_character();
    assert_eq!(finish(&mut loaded).0, PathStatus::Arrived);
    expect("the distance left", distance_to(&loaded, goal), ..0.2);

    lab.graph()[body].remove_script(1);
    expect("the stop", lab.run(1.0).path_length(), ..0.35);
}

#[test]
fn a_point_is_walked_to_once_unless_it_is_asked_for_again() {
    let (mut lab, goal) = (maze(|_, _| true), v(5.0, 0.0, 5.0));
    add_follower(&mut lab, v(2.0, 0.0, 5.0));
    for _ in 0..2 {
        lab.run_with(2.0, |lab, _| follower(lab).go_to(goal));
        assert_eq!(follower(&mut lab).status(), PathStatus::Arrived);
        expect("the distance left", distance_to(&lab, goal), ..0.2);
        lab.walk(Vec3::z(), 1.0);
        lab.stop(1.0);
        expect(
            "the way that game code took it",
            distance_to(&lab, goal),
            3.5..,
        );
    }
}

#[test]
fn no_navmesh_or_a_wild_point_gets_one_message() {
    let mut lab = Lab::default();
    lab.floor();
    let (body, root) = (
        add_follower(&mut lab, Vec3::zeros()),
        lab.graph().get_root(),
    );
    lab.graph()[body].set_name("Lost");
    lab.rigid_body(body).lock_rotations(true);
    assert_eq!(check(lab.graph(), root), []);
    let post = lab.add_pivot(root, Vec3::x() * 5.0);
    follower(&mut lab).follow(post);
    let faults = check(lab.graph(), root);
    assert_eq!(
        faults.iter().map(|fault| fault.kind).collect::<Vec<_>>(),
        [FaultKind::NoNavmesh]
    );
    expect("the move", lab.run(3.0).moved().xz().norm(), ..0.001);
    assert_eq!(follower(&mut lab).status(), PathStatus::Unreachable);
    assert_eq!(warnings_about("\"Lost\"").len(), 1);

    add_navmesh(&mut lab, navmesh_of(|_, _| true, 0.0));
    follower(&mut lab).go_to(Vec3::repeat(f32::NAN));
    expect("the move", lab.run(1.0).moved().norm(), ..0.001);
    assert_eq!(follower(&mut lab).status(), PathStatus::Unreachable);
    assert_eq!(warnings_about("\"Lost\"").len(), 2);
    follower(&mut lab).follow(post);
    assert_eq!(finish(&mut lab).0, PathStatus::Arrived);
}

#[test]
fn fifty_are_quiet_when_their_target_is_removed() {
    let mut lab = maze(|_, _| true);
    let target = lab.spawn(v(12.0, 0.0, 22.0));
    let place = |index: u32| {
        v(
            2.0 + (index % 10) as f32 * 2.0,
            0.0,
            1.0 + (index / 10) as f32,
        )
    };
    let bodies = Vec::from_iter((0..50).map(|index| add_follower(&mut lab, place(index))));
    for body in &bodies {
        lab.graph()[*body].set_name("Bereft");
        lab.script::<PathFollower>(*body).follow(target);
    }
    lab.run(0.3);
    lab.graph().remove_node(target);
    lab.run(1.0);
    assert!(bodies
        .iter()
        .all(|body| status_of(&mut lab, *body) == PathStatus::Unreachable));
    expect("the move", lab.run(0.2).path_length(), ..0.001);
    assert_eq!(warnings_about("\"Bereft\""), [""; 0]);
}
