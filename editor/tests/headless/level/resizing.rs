//! A piece's mesh and its box stay alike, whichever the user changes.

use super::{assert_near, between, climb, create, drop_at, play, scale, walker};
use crate::{bench::Bench, common::v};
use fyrox::{core::algebra::Vector3, graph::SceneGraph, scene::collider::ColliderShape};
use fyroxed_base::{command::SetPropertyCommand, scene::commands::GameSceneContext};
use surefoot::Traversal;

fn drawn_top(bench: &Bench) -> f32 {
    let mesh = bench.node("Mesh");
    bench.graph(move |graph| graph[mesh].world_bounding_box().max.y)
}

#[test]
fn water_is_as_large_as_it_is_drawn_after_its_body_or_its_mesh_is_scaled() {
    let mut bench = Bench::new("resize_water", &[], |graph| {
        _ = walker(graph, v(20.0, 0.0, 0.0))
    });
    bench.look(v(0.0, 5.0, -5.0), v(0.0, 0.0, 0.0));
    create(&mut bench, "Water");
    let swims_at = |bench: &Bench, x: f32| {
        let mut game = play(bench);
        drop_at(&mut game, v(x, 0.1, 0.0));
        game.movement().mode() == Traversal::SWIM_MODE
    };
    for part in ["Water", "Mesh"] {
        bench.select(bench.node(part));
        let steps = bench.undo_steps();
        scale(&bench, bench.node(part), v(3.0, 1.0, 1.0));
        assert_eq!(bench.undo_steps(), steps + 1);
        assert!(swims_at(&bench, 8.5) && !swims_at(&bench, 9.5));
        bench.undo();
        assert!(swims_at(&bench, 2.5) && !swims_at(&bench, 3.5));
        bench.redo();
        bench.undo();
    }
}

#[test]
fn the_mesh_follows_a_box_that_is_edited() {
    let mut bench = Bench::new("resize_box", &[], |_| {});
    create(&mut bench, "Moving Platform");
    let collider = bench.node("Collider");
    bench.select(collider);
    bench.editor.ask(move |editor| {
        let shape = Box::new(ColliderShape::cuboid(1.0, 0.9, 1.0));
        let command = SetPropertyCommand::new("shape".into(), shape, move |context| {
            let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
            Some(graph.try_get_node_mut(collider).ok()?)
        });
        editor.message_sender.do_command(command);
    });
    bench.select(bench.node("Floor"));
    assert_near(drawn_top(&bench), 1.0, 0.001);
    bench.undo();
    bench.undo();
    bench.undo();
    assert_near(drawn_top(&bench), 0.2, 0.001);
}

#[test]
fn a_ladder_that_is_stretched_gets_more_rungs_and_leads_higher() {
    for part in ["Ladder", "Mesh"] {
        let mut bench = Bench::new("resize_ladder", &[], |graph| {
            between(graph, "Tower", v(0.0, 0.0, -3.0), v(6.0, 2.0, 3.0));
            walker(graph, v(-3.0, 0.0, 0.0));
        });
        bench.look(v(-8.0, 1.0, 0.0), v(0.0, 1.0, 0.0));
        create(&mut bench, "Ladder");
        let mesh = bench.node("Mesh");
        let triangles = |bench: &Bench| {
            bench.graph(move |graph| {
                let data = graph[mesh].as_mesh().surfaces()[0].data();
                let count = data.data_ref().geometry_buffer.len();
                count
            })
        };
        let before = triangles(&bench);
        bench.graph(|graph| _ = between(graph, "Storey", v(0.0, 2.0, -3.0), v(6.0, 6.0, 3.0)));
        let root = bench.scene_root();
        let storey = bench.node("Storey");
        bench.graph(move |graph| graph.link_nodes(storey, root));

        // The body grows from its foot, and the mesh from its middle.
        let factor = if part == "Ladder" { 3.0 } else { 5.0 };
        bench.select(bench.node(part));
        let steps = bench.undo_steps();
        scale(&bench, bench.node(part), v(1.0, factor, 1.0));
        assert_near(drawn_top(&bench), 6.0, 0.01);
        assert!(triangles(&bench) > 2 * before);
        assert_near(climb(&mut play(&bench), Vector3::x()), 6.0, 0.02);
        assert_eq!(bench.undo_steps(), steps + 1);
        bench.undo();
        assert_eq!(triangles(&bench), before);
    }
}
