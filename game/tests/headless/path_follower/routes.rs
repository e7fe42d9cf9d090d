//! The way that a lone follower takes.

use super::*;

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
fn it_crosses_an_edge_that_three_triangles_share_both_ways() {
    let mut lab = Lab::default();
    lab.floor();
    let corners =
        [(0, 0), (0, 4), (-6, 2), (6, 2), (3, 1)].map(|(x, z)| v(x as f32, 0.0, z as f32));
    let triangles = [[0, 4, 1], [0, 3, 1], [0, 1, 2]].map(TriangleDefinition);
    add_navmesh(&mut lab, Navmesh::new(triangles.into(), corners.into()));
    add_follower(&mut lab, v(-4.0, 0.0, 2.0));
    for goal in [v(4.5, 0.0, 2.0), v(-4.0, 0.0, 2.0)] {
        time_to_reach(&mut lab, goal, 3.0);
        expect("the distance left", distance_to(&lab, goal), ..0.2);
    }
}

#[test]
fn a_point_between_two_floors_means_the_one_under_it() {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(0.0, 2.8, 0.0), v(24.0, 3.0, 24.0));
    let [lower, upper] = [0.0, 3.0].map(|height| navmesh_of(|_, _| true, height));
    let count = lower.vertices().len() as u32;
    let raised = upper
        .triangles()
        .iter()
        .map(|it| TriangleDefinition(it.0.map(|index| index + count)));
    let triangles = lower.triangles().iter().copied().chain(raised).collect();
    add_navmesh(
        &mut lab,
        Navmesh::new(triangles, [lower.vertices(), upper.vertices()].concat()),
    );
    add_follower(&mut lab, v(2.0, 0.0, 2.0));
    time_to_reach(&mut lab, v(8.0, 1.6, 2.0), 3.0);
    expect(
        "the distance left",
        distance_to(&lab, v(8.0, 0.0, 2.0)),
        ..0.2,
    );
}

#[test]
fn on_a_baked_mesh_it_walks_up_to_a_wall_and_out_to_a_rim_and_no_further() {
    let mut lab = Lab::default();
    lab.block(v(0.0, -1.0, 0.0), v(12.0, 0.0, 8.0));
    lab.block(v(6.0, 0.0, 0.0), v(6.05, 3.0, 6.0));
    let body = add_follower(&mut lab, v(2.0, 0.0, 2.0));
    bake_navigation(lab.graph(), body).unwrap();
    *follower(&mut lab).stopping_distance = 0.05;
    let cases = [
        (v(5.98, 0.0, 2.0), 0.32),
        (v(6.07, 0.0, 2.0), 0.32),
        (v(11.98, 0.0, 4.0), 0.06),
    ];
    for (goal, left) in cases {
        time_to_reach(&mut lab, goal, 5.0);
        lab.run(0.3);
        expect("the distance left", distance_to(&lab, goal), ..left);
    }
    follower(&mut lab).go_to(v(12.45, 0.0, 2.0));
    expect("the lowest", lab.run(3.0).lowest(), -0.01..);
}

#[test]
fn a_search_allocates_nothing_once_it_has_its_memory() {
    let allocations = |is_following: bool| {
        let mut lab = maze(has_detour);
        add_follower(&mut lab, v(5.0, 0.0, 2.0));
        let pace = |lab: &mut Lab| {
            for tick in 0..240 {
                let side = (tick / 20 % 2) as f32;
                if is_following {
                    follower(lab).go_to(v(14.0 + 8.0 * side, 0.0, 2.0));
                } else {
                    lab.steer(Vec3::z());
                }
                lab.run_engine(1);
            }
            lab.movement().teleport(v(5.0, 0.0, 2.0));
        };
        pace(&mut lab);
        allocation_counter::measure(|| pace(&mut lab)).count_total as f32
    };
    // The engine's own allocations differ a little with the way that is walked.
    expect(
        "the allocations for 12 searches",
        allocations(true) - allocations(false),
        ..6.0,
    );
}
