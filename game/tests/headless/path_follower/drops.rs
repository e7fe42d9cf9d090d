//! Corners beside a drop.

use super::*;

/// A ramp 1 m wide that falls by 3 m along +Z, turns round on a landing, and falls by 3 m back.
fn hairpin(is_baked: bool) -> Lab {
    let rims = [
        [v(0.0, 6.0, 0.0), v(1.0, 6.0, 0.0)],
        [v(0.0, 6.0, 2.0), v(1.0, 6.0, 2.0)],
        [v(0.0, 3.0, 12.0), v(1.0, 3.0, 12.0)],
        [v(0.0, 3.0, 13.0), v(1.0, 3.0, 12.0)],
        [v(2.5, 3.0, 13.0), v(1.5, 3.0, 12.0)],
        [v(2.5, 3.0, 12.0), v(1.5, 3.0, 12.0)],
        [v(2.5, 0.0, 2.0), v(1.5, 0.0, 2.0)],
        [v(2.5, 0.0, 0.0), v(1.5, 0.0, 0.0)],
    ];
    let mut lab = Lab::default();
    lab.mesh(
        rims.windows(2)
            .map(|pair| [pair[0][0], pair[1][0], pair[1][1], pair[0][1]]),
    );
    let body = add_follower(&mut lab, v(0.5, 6.0, 1.0));
    *follower(&mut lab).max_drop = 0.0;
    if is_baked {
        bake_navigation(lab.graph(), body).unwrap();
        return lab;
    }
    let vertices = rims.as_flattened();
    let index = |at: usize| vertices.iter().position(|it| *it == vertices[at]).unwrap() as u32;
    let triangles = (0..vertices.len() - 2).map(|first| [first, first + 1, first + 2].map(index));
    add_navmesh(
        &mut lab,
        Navmesh::new(triangles.map(TriangleDefinition).collect(), vertices.into()),
    );
    lab
}

#[test]
fn it_sprints_down_a_hairpin_ramp_with_no_rails_and_up_again() {
    // Its speed, and its acceleration and braking.
    let characters = [(6.5, 35.0, 45.0), (10.0, 50.0, 70.0), (4.5, 5.0, 6.0)];
    for (is_baked, hertz) in [false, true]
        .into_iter()
        .flat_map(|it| HERTZ.map(|hertz| (it, hertz)))
    {
        let mut lab = hairpin(is_baked);
        lab.setting.hertz = hertz;
        lab.movement().set_sprinting(true);
        lab.run(0.2);
        for (sprint, acceleration, braking) in characters {
            let speed = &mut lab.movement().speed;
            (*speed.sprint, *speed.acceleration, *speed.braking) = (sprint, acceleration, braking);
            for goal in [v(2.0, 0.0, 1.0), v(0.5, 6.0, 1.0)] {
                follower(&mut lab).go_to(goal);
                let body = lab.body;
                time_to_arrive(&mut lab, &[body], 36.0 / sprint + 3.0, |lab| {
                    assert!(lab.movement().is_grounded(), "off at {:?}", lab.position())
                });
                expect("the distance left", (lab.position() - goal).norm(), ..0.25);
            }
        }
    }
}

#[test]
fn a_tick_of_half_a_second_does_not_take_it_off_a_bridges_corner() {
    for (before, sprints) in (10..75)
        .step_by(3)
        .flat_map(|ticks| [(ticks, false), (ticks, true)])
    {
        let mut lab = Lab::default();
        lab.block(v(0.0, -1.0, 0.0), v(1.0, 0.0, 5.0));
        lab.block(v(0.0, -1.0, 4.0), v(4.0, 0.0, 5.0));
        add_navmesh(
            &mut lab,
            navmesh_of(|x, z| x == 0 && z < 5 || z == 4 && x < 4, 0.0),
        );
        add_follower(&mut lab, v(0.5, 0.0, 0.5));
        lab.movement().set_sprinting(sprints);
        follower(&mut lab).go_to(v(3.5, 0.0, 4.5));
        lab.run_engine(before);
        lab.tick_by(0.5);
        expect(
            &format!("the lowest after {before} ticks"),
            lab.run(2.0).lowest(),
            -0.01..,
        );
        assert_eq!(follower(&mut lab).status(), PathStatus::Arrived);
    }
}
