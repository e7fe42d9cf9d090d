//! Which navmesh a follower uses, and navmeshes that change.

use super::*;

#[test]
fn it_goes_as_near_as_it_can_and_on_when_the_navmesh_does() {
    let mut lab = Lab::default();
    lab.block(v(0.0, -1.0, 0.0), v(10.0, 0.0, 24.0));
    lab.block(v(13.0, -1.0, 0.0), v(24.0, 0.0, 24.0));
    let navmesh = add_navmesh(&mut lab, navmesh_of(|x, _| !(10..13).contains(&x), 0.0));
    add_follower(&mut lab, v(2.0, 0.0, 5.0));
    follower(&mut lab).go_to(v(18.0, 0.0, 5.0));
    assert_eq!(finish(&mut lab).0, PathStatus::Unreachable);
    expect("the way to the chasm", 10.0 - lab.position().x, 0.15..0.35);
    let waiting = lab.run_with(4.0, |lab, _| {
        assert_eq!(follower(lab).status(), PathStatus::Unreachable)
    });
    expect("the move while it waits", waiting.path_length(), ..0.001);

    lab.block(v(10.0, -1.0, 0.0), v(13.0, 0.0, 24.0));
    *lab.graph()[navmesh]
        .cast_mut::<NavigationalMesh>()
        .unwrap()
        .navmesh_mut() = navmesh_of(|_, _| true, 0.0);
    lab.run(4.0);
    assert_eq!(follower(&mut lab).status(), PathStatus::Arrived);
    expect(
        "the distance left",
        distance_to(&lab, v(18.0, 0.0, 5.0)),
        ..0.2,
    );

    follower(&mut lab).go_to(v(18.0, 6.0, 8.0));
    assert_eq!(finish(&mut lab).0, PathStatus::Unreachable, "in the sky");
}

#[test]
fn it_takes_the_nearest_navmesh() {
    let mut lab = Lab::default();
    add_navmesh(&mut lab, navmesh_of(|x, _| x < 3, 9.0));
    lab.floor();
    add_navmesh(&mut lab, navmesh_of(|_, _| true, 0.0));
    add_follower(&mut lab, v(1.0, 0.0, 1.0));
    follower(&mut lab).go_to(v(9.0, 0.0, 1.0));
    assert_eq!(finish(&mut lab).0, PathStatus::Arrived);
}

#[test]
fn a_navmesh_that_is_added_or_replaced_is_in_use_within_five_ticks() {
    let mut lab = Lab::default();
    lab.floor();
    add_follower(&mut lab, v(2.0, 0.0, 5.0));
    let goal = v(18.0, 0.0, 5.0);
    follower(&mut lab).go_to(goal);
    lab.run(0.3);
    let mut navmesh = Handle::NONE;
    for width in [6, 12, SIDE] {
        assert_eq!(follower(&mut lab).status(), PathStatus::Unreachable);
        if navmesh.is_some() {
            lab.graph().remove_node(navmesh);
        }
        navmesh = add_navmesh(&mut lab, navmesh_of(|x, _| x < width, 0.0));
        lab.run(5.0 / 60.0);
        expect("the speed", lab.movement().velocity().x, 1.0..);
        finish(&mut lab);
    }
    expect("the distance left", distance_to(&lab, goal), ..0.2);
}

#[test]
fn a_vertex_that_is_moved_in_place_is_noticed() {
    let mut lab = Lab::default();
    lab.floor();
    let navmesh = add_navmesh(&mut lab, navmesh_of(|x, _| x < 22, 0.0));
    add_follower(&mut lab, v(18.0, 0.0, 5.0));
    follower(&mut lab).go_to(v(25.0, 0.0, 5.0));
    assert_eq!(finish(&mut lab).0, PathStatus::Unreachable);
    let node = lab.graph()[navmesh].cast_mut::<NavigationalMesh>().unwrap();
    node.navmesh_mut().modify().vertices_mut()[(22 * (SIDE + 1) + 5) as usize].x = 27.0;
    lab.run(1.5);
    expect(
        "the distance left",
        distance_to(&lab, v(25.0, 0.0, 5.0)),
        ..0.2,
    );
}

#[test]
fn a_follower_off_the_navmesh_is_listed_and_gets_one_message() {
    let mut lab = maze(|_, _| true);
    let (body, root) = (
        add_follower(&mut lab, v(-0.5, 0.5, 5.0)),
        lab.graph().get_root(),
    );
    lab.graph()[body].set_name("Astray");
    lab.rigid_body(body).lock_rotations(true);
    assert_eq!(check(lab.graph(), root), []);
    lab.graph()[body]
        .local_transform_mut()
        .set_position(v(-6.0, 0.0, 5.0));
    let kinds = Vec::from_iter(check(lab.graph(), root).iter().map(|fault| fault.kind));
    assert_eq!(kinds, [FaultKind::OffNavmesh]);
    for _ in 0..2 {
        lab.movement().teleport(v(-6.0, 0.0, 5.0));
        lab.run(0.2);
        time_to_reach(&mut lab, v(3.0, 0.0, 8.0), 4.0);
        follower(&mut lab).stop();
    }
    assert_eq!(warnings_about("\"Astray\"").len(), 1);
}
