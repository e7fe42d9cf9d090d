//! Following the navmesh.

use crate::lab::*;
use fyrox::{
    core::{
        math::TriangleDefinition,
        rand::{rngs::StdRng, Rng, SeedableRng},
    },
    scene::navmesh::{NavigationalMesh, NavigationalMeshBuilder},
    utils::{
        astar::PathKind,
        navmesh::{Navmesh, NavmeshAgent},
    },
};
use surefoot::checks::{check, FaultKind};

/// Cells of 1 m along each side of a maze, whose corner is at the origin.
const SIDE: u32 = 24;

fn navmesh_of(is_open: impl Fn(u32, u32) -> bool, height: f32) -> Navmesh {
    let cells = (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z)));
    let triangles = cells.filter(|(x, z)| is_open(*x, *z)).flat_map(|(x, z)| {
        let a = x * (SIDE + 1) + z;
        [[a, a + 1, a + SIDE + 2], [a, a + SIDE + 2, a + SIDE + 1]].map(TriangleDefinition)
    });
    let corners = (0..=SIDE).flat_map(|x| (0..=SIDE).map(move |z| v(x as f32, height, z as f32)));
    Navmesh::new(triangles.collect(), corners.collect())
}

fn add_navmesh(lab: &mut Lab, navmesh: Navmesh) -> Handle<Node> {
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new()).with_navmesh(navmesh);
    builder.build(lab.graph()).to_base()
}

/// A floor with a wall on each cell that is not open, and a navmesh over the rest.
fn maze(is_open: impl Fn(u32, u32) -> bool) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    for (x, z) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z))) {
        if !is_open(x, z) {
            let low = v(x as f32, 0.0, z as f32);
            lab.block(low, low + v(1.0, 2.5, 1.0));
        }
    }
    add_navmesh(&mut lab, navmesh_of(is_open, 0.0));
    lab
}

/// A wall across x = 10, but for a gap at its far end.
fn has_detour(x: u32, z: u32) -> bool {
    x != 10 || z >= 22
}

fn add_follower(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    let body = lab.spawn(feet);
    lab.graph()[body].add_script(PathFollower::default());
    body
}

fn follower(lab: &mut Lab) -> &mut PathFollower {
    lab.script(lab.body)
}

/// Runs until it is no longer walking and has come to rest. Returns how that ended, and the seconds.
fn finish(lab: &mut Lab) -> (PathStatus, f32) {
    let mut time = 0.0;
    while time == 0.0 || follower(lab).status() == PathStatus::Walking {
        time += lab.run(0.05).samples.len() as f32 / 60.0;
        assert!(time < 60.0, "still walking at {:?}", lab.position());
    }
    lab.run(0.2);
    (follower(lab).status(), time)
}

fn distance_to(lab: &Lab, point: Vec3) -> f32 {
    (lab.position() - point).xz().norm()
}

#[test]
fn in_the_open_it_walks_straight_there_and_stops_without_overshooting() {
    for (goal, speed) in [
        (v(20.0, 0.0, 9.3), SPEED),
        (v(2.5, 1.0, 21.0), 12.0),
        (v(3.0, 0.0, 3.0), 1.0),
    ] {
        let (mut lab, start) = (maze(|_, _| true), v(1.5, 0.0, 2.2));
        add_follower(&mut lab, start);
        *lab.movement().move_speed = speed;
        follower(&mut lab).go_to(goal);
        assert_eq!(follower(&mut lab).status(), PathStatus::Walking);
        let straight = (goal - start).xz().norm();
        let walk = lab.run(straight / speed + 0.8);
        assert_eq!(follower(&mut lab).status(), PathStatus::Arrived);
        expect("the distance left", distance_to(&lab, goal), 0.1..0.2);
        expect("the way gone", walk.path_length(), ..straight);
        expect("the move since", lab.run(1.0).path_length(), ..0.001);
    }
}

#[test]
fn it_takes_a_long_detour_on_which_the_engines_own_search_gives_up() {
    let (start, goal) = (v(9.5, 0.0, 1.5), v(11.5, 0.0, 1.5));
    let engines = NavmeshAgent::new().calculate_path(&navmesh_of(has_detour, 0.0), start, goal);
    assert!(!matches!(engines, Ok(PathKind::Full)));

    let mut lab = maze(has_detour);
    add_follower(&mut lab, start);
    // The goal is this near through the wall, and is not to be taken for reached.
    *follower(&mut lab).stopping_distance = 2.5;
    follower(&mut lab).go_to(goal);
    let (status, time) = finish(&mut lab);
    assert_eq!(status, PathStatus::Arrived);
    expect("the time", time, 40.0 / SPEED..44.0 / SPEED);
    expect("the side of the wall", lab.position().x, 11.0..);
}

#[test]
fn it_finds_its_way_through_a_random_maze_or_says_that_there_is_none() {
    let outcomes = for_each_seed(12, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut open =
            [[false; SIDE as usize]; SIDE as usize].map(|row| row.map(|_| random.gen_bool(0.7)));
        (open[1][1], open[20][21]) = (true, true);
        let mut lab = maze(|x, z| open[x as usize][z as usize]);
        // A flood fill says whether there is a way, and about how long it is.
        let (mut front, mut steps) = (vec![(1usize, 1usize)], 0.0);
        while !front.is_empty() && !front.contains(&(20, 21)) {
            let beside = |(x, z): (usize, usize)| {
                [(x + 1, z), (x.max(1) - 1, z), (x, z + 1), (x, z.max(1) - 1)]
            };
            let is_new = |(x, z): &(usize, usize)| {
                x.max(z) < &open.len() && std::mem::take(&mut open[*x][*z])
            };
            front = front.into_iter().flat_map(beside).filter(is_new).collect();
            steps += 1.0;
        }
        add_follower(&mut lab, v(1.5, 0.0, 1.5));
        follower(&mut lab).go_to(v(20.5, 0.0, 21.5));
        let (status, time) = finish(&mut lab);
        if front.is_empty() {
            assert_eq!(status, PathStatus::Unreachable);
        } else {
            assert_eq!(status, PathStatus::Arrived);
            expect(
                "the distance left",
                distance_to(&lab, v(20.5, 0.0, 21.5)),
                ..0.2,
            );
            expect("the time", time, ..steps / SPEED + 1.0);
        }
        status
    });
    println!("{outcomes:?}");
}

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
fn a_shut_door_blocks_it_until_it_opens_and_a_pause_does_not() {
    let mut lab = maze(|_, _| true);
    let slab = ColliderShape::cuboid(12.0, 2.0, 0.1);
    let door = lab.add_body(RigidBodyType::Static, slab, v(12.0, 2.0, 6.0), 1.0);
    add_follower(&mut lab, v(5.0, 0.0, 2.0));
    follower(&mut lab).go_to(v(5.0, 0.0, 10.0));
    lab.run(0.5);
    lab.switches.paused = true;
    lab.run_unchecked(300);
    lab.switches.paused = false;
    let (status, time) = finish(&mut lab);
    assert_eq!(status, PathStatus::Blocked);
    expect_near("the time", time, 3.5, 0.2);
    lab.graph().remove_node(door);
    lab.run(2.0);
    assert_eq!(follower(&mut lab).status(), PathStatus::Arrived);
}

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
fn it_does_not_step_off_a_plank_to_get_round_a_bystander() {
    for offset in [0.0, 0.1, 0.2, 0.3] {
        let mut lab = Lab::default();
        lab.block(v(0.1, -1.0, 0.0), v(0.9, 0.0, 24.0));
        add_navmesh(&mut lab, navmesh_of(|x, _| x == 0, 0.0));
        lab.spawn(v(0.5 + offset, 0.0, 6.0));
        add_follower(&mut lab, v(0.52 + offset, 0.0, 2.0));
        follower(&mut lab).go_to(v(0.52 + offset, 0.0, 12.0));
        lab.run(0.1);
        expect("the lowest", lab.run(5.0).lowest(), -0.01..);
        assert_eq!(follower(&mut lab).status(), PathStatus::Blocked);
    }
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
