//! Followers that meet each other on their way.

use super::*;

/// Sends a follower on each trip. Returns the seconds until all have arrived, and the most for
/// which any of them has touched another.
fn cross(lab: &mut Lab, trips: impl Iterator<Item = [Vec3; 2]>, limit: f32) -> (f32, f32) {
    let send = |[start, goal]: [Vec3; 2]| {
        let body = add_follower(lab, start);
        follower(lab).go_to(goal);
        body
    };
    let bodies = Vec::from_iter(trips.map(send));
    let mut touching = vec![0.0; bodies.len()];
    let time = time_to_arrive(lab, &bodies, limit, |lab| {
        let places = Vec::from_iter(bodies.iter().map(|body| lab.place_of(*body)));
        for (place, seconds) in places.iter().zip(&mut touching) {
            expect("the height", place.y, -0.01..);
            let touches = |other: &&Vec3| (*other - place).norm() < 2.0 * RADIUS + 0.02;
            if places.iter().filter(touches).count() > 1 {
                *seconds += 1.0 / lab.setting.hertz;
            }
        }
    });
    (time, touching.into_iter().fold(0.0, f32::max))
}

#[test]
fn sixteen_swap_sides_across_a_ring_and_hardly_touch() {
    for_each_seed(9, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut lab = maze_at(rate_for(seed), |_, _| true);
        // The first three rings are exact, which is the hardest case.
        let trip = |index| {
            let out = heading(22.5 * index as f32) * 9.0;
            let jitter = heading(random.gen_range(0.0..360.0)) * 0.1 * (seed / 3) as f32;
            [out + jitter, -out].map(|offset| v(12.0, 0.0, 12.0) + offset)
        };
        let (time, touch) = cross(&mut lab, (0..16).map(trip), 12.0);
        println!("over in {time} s, touching for {touch} s");
        expect("the longest touch", touch, ..0.25);
    });
}

#[test]
fn two_that_meet_head_on_or_at_a_crossing_never_touch() {
    let along = [v(12.0, 0.0, 4.0), v(12.0, 0.0, 20.0)];
    for other in [
        [along[1], along[0]],
        [v(4.0, 0.0, 12.0), v(20.0, 0.0, 12.0)],
    ] {
        for hertz in HERTZ {
            let (_, touch) = cross(
                &mut maze_at(hertz, |_, _| true),
                [along, other].into_iter(),
                5.0,
            );
            assert_eq!(touch, 0.0);
        }
    }
}

/// Two streams of `count`, each bound for where the other starts.
fn streams(count: u32, random: &mut StdRng) -> impl Iterator<Item = [Vec3; 2]> + '_ {
    (0..2 * count).map(move |index| {
        let (row, column) = (index / 2 / 5, index / 2 % 5);
        let x = 10.0 + column as f32 * 1.2 + random.gen_range(-0.1..0.1);
        let ends = [
            v(x, 0.0, 2.0 + 1.5 * row as f32),
            v(x, 0.0, 20.5 + 1.5 * row as f32),
        ];
        match index % 2 {
            0 => ends,
            _ => [ends[1], ends[0]],
        }
    })
}

#[test]
fn two_streams_get_through_a_corridor_or_a_door() {
    for_each_seed(6, &[], |seed| {
        let is_open = |x, z| match seed % 2 {
            0 => !(8..16).contains(&z) || x == 12 || x == 13,
            _ => z != 12 || x == 12,
        };
        let (mut lab, random) = (
            maze_at(rate_for(seed), is_open),
            &mut StdRng::seed_from_u64(seed),
        );
        let limit = if seed % 2 == 0 { 15.0 } else { 30.0 };
        println!("{:?}", cross(&mut lab, streams(10, random), limit));
    });
}

#[test]
fn two_streams_cross_a_bridge_with_no_rails_and_nobody_falls() {
    for_each_seed(12, &[], |seed| {
        let (width, is_baked) = (1 + seed as u32 % 2, seed % 4 >= 2);
        let mut lab = Lab::default();
        lab.setting.hertz = rate_for(seed);
        lab.block(v(6.0, -1.0, 0.0), v(18.0, 0.0, 8.0));
        lab.block(v(6.0, -1.0, 16.0), v(18.0, 0.0, 24.0));
        lab.block(v(12.0, -1.0, 8.0), v(12.0 + width as f32, 0.0, 16.0));
        if is_baked {
            let surveyor = add_follower(&mut lab, v(7.0, 0.0, 1.0));
            bake_navigation(lab.graph(), surveyor).unwrap();
        } else {
            let is_open = |x, z| {
                (6..18).contains(&x) && !(8..16).contains(&z) || (12..12 + width).contains(&x)
            };
            add_navmesh(&mut lab, navmesh_of(is_open, 0.0));
        }
        println!(
            "{:?}",
            cross(&mut lab, streams(6, &mut StdRng::seed_from_u64(seed)), 30.0)
        );
    });
}
