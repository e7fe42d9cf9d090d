use super::*;
use crate::navigation::mesh::tests::{dropping, upright, v, Floors};
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

const RADIUS: f32 = 0.3;

/// A floor everywhere, with a thin wall on the plane of this x.
struct Wall(f32);

impl Level for Wall {
    fn has_room(&mut self, from: Vec3, to: Vec3) -> bool {
        self.is_clear(from, to)
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        (from.x < self.0) == (to.x < self.0)
    }

    fn has_floor(&mut self, _: Vec3, _: Vec3) -> bool {
        true
    }
}

fn request<'a>(feet: Vec3, goal: Vec3) -> Request<'a> {
    Request {
        feet,
        goal,
        axes: upright(),
        radius: RADIUS,
        height: 1.8,
        abilities: dropping(3.0),
        failed_links: &[],
        barriers: &[],
        is_urgent: true,
        waited: 0,
    }
}

/// The route, and the steps of work that it took.
fn plan_by(mesh: &NavigationMesh, request: &Request, mut level: Wall) -> (Route, isize) {
    let (mut planner, mut steps) = (Planner::default(), 0);
    loop {
        planner.begin_tick();
        let route = planner.plan(mesh, 0, request, &mut level).cloned();
        steps += planner.spent;
        if let Some(route) = route {
            return (route, steps);
        }
    }
}

fn plan(mesh: &NavigationMesh, request: &Request) -> (Route, isize) {
    plan_by(mesh, request, Wall(f32::MAX))
}

fn legs(start: Vec3, route: &Route) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    let corners = route.corners.iter().copied();
    std::iter::once(start).chain(corners.clone()).zip(corners)
}

fn length(start: Vec3, route: &Route) -> f32 {
    legs(start, route)
        .map(|(from, to)| (to - from).norm())
        .sum()
}

fn sees(mesh: &NavigationMesh, from: Vec3, to: Vec3) -> bool {
    mesh.is_in_sight(mesh.locate(from, &upright()).unwrap(), to, &upright(), 0.1)
}

#[test]
fn a_route_keeps_clear_of_the_corner_that_it_goes_round_whichever_way_is_up() {
    let mesh = Floors::default()
        .grid(Vec3::zeros(), 6, |x, z| x < 2 || z < 2)
        .build();
    let (east, north, corner) = (v(5.5, 0.0, 1.0), v(1.0, 0.0, 5.5), v(2.0, 0.0, 2.0));
    for (up, (start, goal)) in [1.0, -1.0]
        .into_iter()
        .flat_map(|up| [(up, (east, north)), (up, (north, east))])
    {
        let axes = Axes::new(Vec3::y() * up);
        let (route, _) = plan(
            &mesh,
            &Request {
                axes,
                ..request(start, goal)
            },
        );
        assert!(route.corners.len() <= 3, "{route:?}");
        for (from, to) in legs(start, &route) {
            let share = (corner - from).dot(&(to - from)) / (to - from).norm_squared();
            assert!(
                (from.lerp(&to, share.clamp(0.0, 1.0)) - corner).norm() > 0.29,
                "{route:?}"
            );
        }
    }
}

/// The shortest way between two points, by trying every line between the border's vertices.
fn shortest(mesh: &NavigationMesh, vertices: &[Vec3], start: Vec3, goal: Vec3) -> Option<f32> {
    let mut points = vec![(goal, f32::MAX), (start, 0.0)];
    for (_, vertex) in (0..)
        .zip(vertices)
        .filter(|(index, _)| mesh.is_on_border(*index))
    {
        for (x, z) in [(1.0, 1.1), (1.1, -1.0), (-1.0, -1.1), (-1.1, 1.0)] {
            let point = vertex + v(x, 0.0, z) * 0.01;
            if (mesh.locate(point, &upright())?.point - point).norm() < 1.0e-4 {
                points.push((point, f32::MAX));
            }
        }
    }
    loop {
        let rating = |index: &usize| points[*index].1 + (points[*index].0 - goal).norm();
        let nearest = (0..points.len()).min_by(|a, b| rating(a).total_cmp(&rating(b)))?;
        let (from, so_far) = points.remove(nearest);
        if nearest == 0 || so_far == f32::MAX {
            return (so_far < f32::MAX).then_some(so_far);
        }
        let spot = mesh.locate(from, &upright())?;
        for (to, known) in &mut points {
            let length = so_far + (*to - from).norm();
            if length < *known && mesh.is_in_sight(spot, *to, &upright(), 0.1) {
                *known = length;
            }
        }
    }
}

#[test]
fn a_route_is_on_the_mesh_and_near_the_shortest_among_thin_triangles() {
    let (mut worst, mut routes) = (0.0f32, 0);
    for seed in 0..60 {
        let random = &mut StdRng::seed_from_u64(seed);
        let open = [[false; 12]; 12].map(|row| row.map(|_| random.gen_bool(0.78)));
        let mut floors =
            Floors::default().grid(Vec3::zeros(), 12, |x, z| open[x as usize][z as usize]);
        // Rows and columns from 0.1 to 8 m wide.
        let mut lines = || {
            let widths = (0..13).map(|_| 0.1 * 80.0f32.powf(random.gen()));
            Vec::from_iter(
                widths.scan(0.0, |sum, width| Some(std::mem::replace(sum, *sum + width))),
            )
        };
        let (columns, rows) = (lines(), lines());
        for vertex in &mut floors.vertices {
            *vertex = v(columns[vertex.x as usize], 0.0, rows[vertex.z as usize]);
        }
        let mesh = floors.clone().build();
        let middle = |triangle: usize| mesh.corners(triangle as u32).iter().sum::<Vec3>() / 3.0;
        let [start, goal] = [0, 180].map(|first| middle(first + random.gen_range(0..20)));
        let (thin, _) = plan(
            &mesh,
            &Request {
                radius: 0.01,
                ..request(start, goal)
            },
        );
        let best = shortest(&mesh, &floors.vertices, start, goal);
        assert_eq!(thin.is_connected, best.is_some(), "seed {seed}");
        let (wide, _) = plan(&mesh, &request(start, goal));
        for route in [&thin, &wide] {
            assert!(
                legs(start, route).all(|(from, to)| sees(&mesh, from, to)),
                "seed {seed}: {route:?}"
            );
        }
        if let Some(best) = best {
            worst = worst.max(length(start, &thin) / best);
            routes += 1;
        }
    }
    println!("{routes} routes, at worst {worst} times the shortest");
    assert!(
        routes > 30 && worst < 1.05,
        "{routes} routes, at worst {worst}"
    );
}

#[test]
fn an_edge_that_three_triangles_share_is_crossed_every_way() {
    let mut floors = Floors::default().grid(Vec3::zeros(), 2, |_, z| z == 0);
    // A ramp that rises from the middle edge.
    floors.vertices.push(v(3.0, 2.0, 0.5));
    floors.triangles.push([3, 4, 9]);
    let mesh = floors.build();
    let places = [v(0.2, 0.0, 0.5), v(1.8, 0.0, 0.5), v(2.5, 1.5, 0.5)];
    for (start, goal) in places
        .into_iter()
        .flat_map(|start| places.map(|goal| (start, goal)))
    {
        let (route, _) = plan(&mesh, &request(start, goal));
        assert!(route.is_connected && (route.corners.last().unwrap() - goal).norm() < 0.001);
    }
}

/// A ledge 2 m high with a near drop and a far one, beside a lower floor.
fn ledge() -> Floors {
    let floors = Floors::default().grid(v(0.0, 2.0, 0.0), 9, |_, _| true);
    let floors = floors.grid(v(10.0, 0.0, 0.0), 9, |_, _| true);
    floors
        .link(v(8.8, 2.0, 1.0), v(10.5, 0.0, 1.0))
        .link(v(8.8, 2.0, 8.0), v(10.5, 0.0, 8.0))
}

#[test]
fn a_route_takes_the_best_link_that_it_may_and_only_forwards() {
    let (floors, top, bottom) = (ledge(), v(2.0, 2.0, 2.0), v(15.0, 0.0, 2.0));
    let (links, mesh) = (floors.links.clone(), floors.build());
    let (route, _) = plan(&mesh, &request(top, bottom));
    assert_eq!(route.corners, [links[0].start, links[0].end, bottom]);
    assert_eq!((route.links[0].link, route.links[0].corner), (links[0], 0));
    for (failed_links, taken) in [(&links[..1], links[1]), (&links[..], links[0])] {
        let (route, _) = plan(
            &mesh,
            &Request {
                failed_links,
                ..request(top, bottom)
            },
        );
        assert_eq!(route.links[0].link, taken);
    }
    let abilities = dropping(1.0);
    let (route, _) = plan(
        &mesh,
        &Request {
            abilities,
            ..request(top, bottom)
        },
    );
    assert!(!route.is_connected && route.corners == [v(9.0, 2.0, 2.0)]);
    assert!(!plan(&mesh, &request(bottom, top)).0.is_connected);
}

#[test]
fn a_route_goes_round_a_barrier_if_it_can() {
    let mesh = Floors::default()
        .grid(Vec3::zeros(), 12, |x, z| x != 6 || z == 1 || z == 10)
        .build();
    let (start, goal) = (v(5.0, 0.0, 1.5), v(9.0, 0.0, 1.5));
    let doors = [1.0, 10.0].map(|z| [v(6.4, 0.0, z - 0.1), v(6.4, 0.0, z + 1.1)]);
    for (barriers, metres) in [(&doors[..1], 18.0..22.0), (&doors[..], 4.0..4.5)] {
        let (route, _) = plan(
            &mesh,
            &Request {
                barriers,
                ..request(start, goal)
            },
        );
        assert!(
            route.is_connected && metres.contains(&length(start, &route)),
            "{route:?}"
        );
    }
}

#[test]
fn a_start_and_a_goal_just_off_a_baked_mesh_keep_to_their_side_of_a_thin_wall() {
    let floors = Floors::default().grid(Vec3::zeros(), 4, |_, _| true);
    let floors = floors.grid(v(5.0, 0.0, 0.0), 4, |_, _| true);
    let mesh = Floors {
        inset: RADIUS,
        ..floors
    }
    .build();
    let (nook, room) = (v(4.6, 0.0, 2.0), v(1.0, 0.0, 2.0));
    for (start, goal) in [(nook, room), (room, nook)] {
        let (route, _) = plan_by(&mesh, &request(start, goal), Wall(4.7));
        assert!(
            route.is_connected && route.corners == [v(4.0, 0.0, 2.0), goal],
            "{route:?}"
        );
    }
}

/// Pillars on a floor that is split at x = 30.
fn hall(side: u32) -> NavigationMesh {
    let is_open = |x, z| x != 30 && (x % 4 != 2 || z % 4 != 2);
    Floors::default().grid(Vec3::zeros(), side, is_open).build()
}

#[test]
fn a_search_costs_the_same_on_a_mesh_of_any_size_even_if_nothing_leads_there() {
    let (small, large) = (hall(36), hall(160));
    for goal in [v(25.0, 0.0, 21.0), v(34.0, 0.0, 21.0)] {
        let request = request(v(1.0, 0.0, 1.0), goal);
        let (near, far) = (plan(&small, &request).1, plan(&large, &request).1);
        assert!(
            far <= near + near / 10 && far < 1000,
            "{near} and {far} steps"
        );
    }
}

#[test]
fn a_crowd_shares_its_search_and_all_are_served_within_the_budget() {
    // The goal is behind a long wall.
    let mesh = Floors::default()
        .grid(Vec3::zeros(), 120, |x, z| z != 60 || x > 110)
        .build();
    let goal = v(40.0, 0.0, 90.0);
    let start = |index: u32| {
        v(
            32.5 + (index % 20) as f32,
            0.0,
            1.5 + 2.0 * (index / 20) as f32,
        )
    };
    let alone = plan(&mesh, &request(start(0), goal)).1;
    let (mut planner, mut waiting, mut total) = (Planner::default(), Vec::from_iter(0..200), 0);
    for waited in 0.. {
        planner.begin_tick();
        waiting.retain(|index| {
            let request = Request {
                is_urgent: false,
                waited,
                ..request(start(*index), goal)
            };
            !planner.admits(false, waited)
                || planner
                    .plan(&mesh, 0, &request, &mut Wall(f32::MAX))
                    .is_none()
        });
        assert!(
            planner.spent < 2 * BUDGET && waited < 100,
            "{} steps in tick {waited}",
            planner.spent
        );
        total += planner.spent;
        if waiting.is_empty() {
            break;
        }
    }
    println!("{alone} steps alone, {total} for all");
    assert!(
        total < 200 * alone / 10,
        "{alone} steps alone, {total} for all"
    );
}
