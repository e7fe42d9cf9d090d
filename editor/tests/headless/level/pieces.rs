//! The Create menu's ladder, water, moving platform and gravity zone.

use super::{assert_near, between, climb, create, drop_at, feet, play, walker};
use crate::{
    bench::{assert_same_scene, Bench},
    common::{named, v, Vec3},
    preview::drawing,
};
use fyrox::{
    core::algebra::UnitQuaternion,
    graph::SceneGraph,
    scene::{graph::Graph, rigidbody::RigidBodyType},
};
use surefoot::{MovingPlatform, Traversal};

/// A tower of 5 m, whose walls are 3 m from the origin.
fn tower(graph: &mut Graph) {
    between(graph, "Tower", v(-3.0, 0.0, -3.0), v(3.0, 5.0, 3.0));
    walker(graph, v(0.0, 0.0, -6.0));
}

/// The box round all outlines.
fn outlined(bench: &Bench) -> (Vec3, Vec3) {
    let lines = drawing(bench).outlines;
    let ends = || lines.iter().flat_map(|line| [line.begin, line.end]);
    let low = ends().reduce(|a, b| a.inf(&b)).unwrap();
    (low, ends().reduce(|a, b| a.sup(&b)).unwrap())
}

#[test]
fn each_piece_is_one_undo_step_and_is_outlined() {
    let mut bench = Bench::new("pieces", &[], |graph| _ = walker(graph, v(9.0, 0.0, 0.0)));
    // The inspector goes from one body to another, and back.
    bench.select(bench.node("Walker"));
    let before = bench.save();
    for piece in ["Ladder", "Water", "Moving Platform", "Gravity Zone"] {
        create(&mut bench, piece);
        let (low, high) = outlined(&bench);
        assert!(low.x < 0.0 && high.x > 0.0 && high.y > 1.9, "{piece}");
        assert_near(low.y, 0.0, 0.06);
        bench.undo();
        assert!(drawing(&bench).outlines.is_empty());
        assert_same_scene(&bench.save(), &before);
    }
}

#[test]
fn a_ladder_leads_up_the_wall_that_is_looked_at_from_any_side() {
    let mut bench = Bench::new("ladder_sides", &[], tower);
    // The wall, the floor before it, and the top behind it.
    for (out, seen_out, seen_up) in [
        (-Vec3::z(), 3.0, 1.0),
        (Vec3::z(), 3.0, 4.9),
        (Vec3::x(), 4.0, 0.0),
        (-Vec3::x(), 2.5, 5.0),
    ] {
        bench.look(
            out * 10.0 + v(0.3, 9.0, 0.3),
            out * seen_out + Vec3::y() * seen_up,
        );
        create(&mut bench, "Ladder");
        let (low, high) = outlined(&bench);
        assert_near(low.y, 0.0, 0.01);
        assert_near(high.y, 5.0, 0.01);
        assert_near(((low + high) / 2.0).dot(&out), 3.05, 0.01);
        let mut game = play(&bench);
        drop_at(&mut game, out * 5.0);
        assert_near(climb(&mut game, -out), 5.0, 0.02);
        bench.undo();
    }
}

#[test]
fn a_ladder_is_fitted_to_a_cornice_a_balcony_and_a_wall_that_leans() {
    type Case = (f32, f32, fn(&mut Graph));
    // The height that is looked at, and that of the top.
    let cases: [Case; 3] = [
        (2.0, 5.0, |graph| {
            between(graph, "Wall", v(-3.0, 0.0, 0.0), v(3.0, 4.7, 6.0));
            between(graph, "Cornice", v(-3.0, 4.7, -0.3), v(3.0, 5.0, 6.0));
        }),
        (4.1, 4.2, |graph| {
            between(graph, "Balcony", v(-3.0, 4.0, 0.0), v(3.0, 4.2, 6.0));
        }),
        (1.0, 5.0, |graph| {
            // Its face goes from the origin up to the top's edge.
            let lean = 20f32.to_radians();
            let (length, turn) = (5.0 / lean.cos(), UnitQuaternion::new(Vec3::x() * lean));
            let wall = between(graph, "Wall", Vec3::zeros(), v(6.0, length, 0.2));
            let transform = graph[wall].local_transform_mut();
            transform
                .set_rotation(turn)
                .set_position(turn * v(0.0, length / 2.0, 0.1));
            between(
                graph,
                "Top",
                v(-3.0, 4.8, 5.0 * lean.tan()),
                v(3.0, 5.0, 8.0),
            );
        }),
    ];
    for (seen, top, build) in cases {
        let mut bench = Bench::new("ladder_walls", &[], |graph| {
            build(graph);
            walker(graph, v(0.0, 0.0, -3.0));
        });
        bench.look(v(0.0, seen, -8.0), v(0.0, seen, 0.0));
        create(&mut bench, "Ladder");
        assert_near(outlined(&bench).1.y, top, 0.06);
        assert_near(climb(&mut play(&bench), Vec3::z()), top, 0.02);
    }
}

#[test]
fn water_on_a_floor_stays_and_is_swum_in() {
    let mut bench = Bench::new("water", &[], |graph| _ = walker(graph, v(1.0, 0.0, 1.0)));
    create(&mut bench, "Water");
    let mut game = play(&bench);
    game.run(3.0);
    assert_eq!(game.movement().mode(), Traversal::SWIM_MODE);
    assert!(feet(&mut game).y > 0.3);
}

#[test]
fn water_fills_a_basin_but_not_a_yard() {
    for (thickness, is_filled) in [(4.0, true), (0.4, false)] {
        let mut bench = Bench::new("basin", &[], |graph| {
            let (low, high) = (v(-4.0, 0.0, -5.0), v(9.0, 3.0, 6.0));
            let out = v(thickness, 0.0, thickness);
            let (outer_low, outer_high) = (low - out, high + out);
            between(graph, "West", outer_low, v(low.x, 3.0, outer_high.z));
            between(graph, "East", v(high.x, 0.0, outer_low.z), outer_high);
            between(graph, "South", outer_low, v(outer_high.x, 3.0, low.z));
            between(graph, "North", v(outer_low.x, 0.0, high.z), outer_high);
            walker(graph, v(8.0, 0.0, 5.0));
        });
        bench.look(v(1.0, 12.0, -3.0), Vec3::zeros());
        create(&mut bench, "Water");
        let mut game = play(&bench);
        game.run(3.0);
        assert_eq!(game.movement().mode() == Traversal::SWIM_MODE, is_filled);
        if is_filled {
            let (low, high) = outlined(&bench);
            assert!((low - v(-4.0, 0.0, -5.0)).amax() < 0.06, "{low:?}");
            assert!((high - v(9.0, 2.7, 6.0)).amax() < 0.06, "{high:?}");
            assert_near(climb(&mut game, Vec3::x()), 3.0, 0.02);
        }
    }
}

#[test]
fn a_platform_beside_a_wall_is_a_lift_to_its_top_and_its_travel_is_drawn() {
    let mut bench = Bench::new("lift", &[], |graph| {
        between(graph, "Tower", v(-3.0, 0.0, 0.0), v(3.0, 5.0, 6.0));
        walker(graph, v(0.0, 0.3, -1.0));
    });
    bench.look(v(0.0, 3.0, -8.0), v(0.0, 3.0, 0.0));
    create(&mut bench, "Moving Platform");
    assert_near(outlined(&bench).1.y, 5.0, 0.01);
    let mut game = play(&bench);
    game.run(3.3);
    assert_near(feet(&mut game).y, 5.0, 0.03);
    game.movement().set_move_direction(Vec3::z());
    game.run(1.0);
    assert!(feet(&mut game).z > 1.0 && feet(&mut game).y > 4.98);

    bench.set::<MovingPlatform>("Moving Platform", "travel", v(10.0, 0.0, 0.0));
    let (_, high) = outlined(&bench);
    assert_near(high.x, 11.0, 0.01);
    assert_near(high.y, 0.2, 0.01);
}

#[test]
fn a_gravity_zone_slows_a_fall() {
    let mut bench = Bench::new("zone_piece", &[], |graph| {
        _ = walker(graph, v(0.0, 4.0, 1.0))
    });
    create(&mut bench, "Gravity Zone");
    let height = feet(&mut play(&bench)).y;
    assert!((1.5..3.5).contains(&height), "{height}");
}

#[test]
fn the_panel_says_that_a_piece_on_a_dynamic_body_will_fall() {
    let mut bench = Bench::new("falling_piece", &[], |_| {});
    for piece in ["Ladder", "Water", "Gravity Zone"] {
        create(&mut bench, piece);
        let part = bench.graph(move |graph| {
            let body = named(graph, piece);
            graph[body]
                .as_rigid_body_mut()
                .set_body_type(RigidBodyType::Dynamic);
            graph.find_by_name(body, "Mesh").unwrap().0
        });
        bench.select(part);
        bench.read("Set-up checks: 1 to fix");
        bench.read(&format!("the body \"{piece}\" is dynamic"));
    }
}
