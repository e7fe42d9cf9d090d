//! What stands in the way, and is not on the navmesh.

use super::*;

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

fn add_barrel(lab: &mut Lab, feet: Vec3) {
    let shape = ColliderShape::cylinder(0.5, 0.3);
    lab.add_body(
        RigidBodyType::Dynamic,
        shape,
        feet + Vec3::y() * 0.5,
        2000.0,
    );
}

#[test]
fn it_passes_a_bystander_or_a_heavy_barrel_near_a_wall_on_the_open_side() {
    let kinds: [fn(&mut Lab, Vec3); 2] = [|lab, feet| _ = lab.spawn(feet), add_barrel];
    let mut slowest = 0.0f32;
    for (index, from_wall) in [0.45, 0.55, 0.65, 0.8].into_iter().enumerate() {
        for (add, is_baked) in kinds
            .into_iter()
            .flat_map(|add| [(add, false), (add, true)])
        {
            let mut lab = Lab::default();
            lab.setting.hertz = HERTZ[index % 3];
            lab.block(v(-1.0, -1.0, 0.0), v(6.0, 0.0, 12.0));
            lab.block(v(-1.0, 0.0, 0.0), v(0.0, 2.5, 12.0));
            let body = add_follower(&mut lab, v(0.35, 0.0, 2.0));
            match is_baked {
                true => _ = bake_navigation(lab.graph(), body).unwrap(),
                false => _ = add_navmesh(&mut lab, navmesh_of(|x, z| x < 6 && z < 12, 0.0)),
            }
            let watched = (lab.body, lab.capsule);
            add(&mut lab, v(from_wall, 0.0, 6.0));
            (lab.body, lab.capsule) = watched;
            for z in [10.0, 2.0] {
                slowest = slowest.max(time_to_reach(&mut lab, v(0.35, 0.0, z), 3.5));
            }
        }
    }
    println!("at the slowest {slowest} s");
}

#[test]
fn it_goes_round_a_row_of_bystanders_a_long_crate_and_one_who_stands_on_its_corner() {
    let cases: [fn(&mut Lab); 3] = [
        |lab| (0..5).for_each(|index| _ = lab.spawn(v(3.6 + 0.7 * index as f32, 0.0, 12.0))),
        |lab| lab.block(v(3.0, 0.0, 12.0), v(8.0, 1.5, 13.0)),
        |lab| _ = lab.spawn(v(9.8, 0.0, 22.3)),
    ];
    for (index, (add, hertz)) in cases
        .into_iter()
        .flat_map(|add| HERTZ.map(|hertz| (add, hertz)))
        .enumerate()
    {
        let mut lab = maze_at(hertz, has_detour);
        add(&mut lab);
        add_follower(&mut lab, v(3.0, 0.0, 7.0));
        println!(
            "case {index}: {} s",
            time_to_reach(&mut lab, v(13.0, 0.0, 19.0), 8.0)
        );
    }
}

/// A wall across x = 10, with doors at z = 5 and z = 15.
fn has_two_doors(x: u32, z: u32) -> bool {
    x != 10 || z == 5 || z == 15
}

fn shut_door(lab: &mut Lab, z: f32) -> Handle<Node> {
    let slab = ColliderShape::cuboid(0.05, 1.2, 0.5);
    lab.add_body(RigidBodyType::Static, slab, v(10.5, 1.2, z), 1.0)
}

#[test]
fn it_takes_another_door_when_one_is_shut_or_someone_stands_in_it() {
    let cases: [fn(&mut Lab); 3] = [
        |lab| _ = shut_door(lab, 5.5),
        |lab| _ = lab.spawn(v(10.5, 0.0, 5.5)),
        |lab| {
            _ = lab.polyhedron(surface_of(
                Block::between(v(10.4, 0.0, 5.0), v(10.6, 2.4, 6.0)).quads(),
            ))
        },
    ];
    for (index, (add, hertz)) in cases
        .into_iter()
        .flat_map(|add| HERTZ.map(|hertz| (add, hertz)))
        .enumerate()
    {
        for start in [v(6.0, 0.0, 5.5), v(8.0, 0.0, 2.0)] {
            let mut lab = maze_at(hertz, has_two_doors);
            add(&mut lab);
            add_follower(&mut lab, start);
            println!(
                "case {index}: {} s",
                time_to_reach(&mut lab, v(14.0, 0.0, 5.5), 10.0)
            );
        }
    }
}

#[test]
fn behind_two_shut_doors_it_is_blocked_and_finds_the_one_that_opens() {
    for opened in 0..2 {
        let mut lab = maze(has_two_doors);
        let doors = [5.5, 15.5].map(|z| shut_door(&mut lab, z));
        add_follower(&mut lab, v(6.0, 0.0, 5.5));
        follower(&mut lab).go_to(v(14.0, 0.0, 5.5));
        assert_eq!(finish(&mut lab).0, PathStatus::Blocked);
        lab.graph().remove_node(doors[opened]);
        time_to_reach(&mut lab, v(14.0, 0.0, 5.5), 25.0);
    }
}
