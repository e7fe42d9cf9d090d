//! Make Character on a model of any size, turned any way.

use super::capsule;
use crate::{
    bench::Bench,
    common::{project::at, v, Vec3},
    game::Game,
};
use fyrox::{
    core::algebra::UnitQuaternion, graph::SceneGraph, gui::message::KeyCode,
    scene::pivot::PivotBuilder,
};
use std::f32::consts::PI;

#[test]
fn centimetres_are_noticed_and_the_offer_can_be_declined() {
    let mut bench = Bench::with_model("centimetres", |_| {});
    let model = bench.selected();
    bench.graph(move |graph| {
        graph[model]
            .local_transform_mut()
            .set_scale(Vec3::repeat(100.0));
    });
    bench.open_dialog();
    bench.read("seems to be in centimetres");
    bench.click("Make player");
    assert!((capsule(&bench)[1] - 1.8).abs() < 0.04);

    bench.undo();
    bench.open_dialog();
    bench.click("Scale it by");
    bench.click("Make player");
    assert_eq!(bench.selected(), bench.node("Player"));
    assert_eq!(
        bench.graph(move |graph| graph[model].local_transform().scale().y),
        100.0
    );
}

#[test]
fn the_model_stays_as_it_was_placed_under_a_turned_and_scaled_parent() {
    let mut bench = Bench::with_model("placed", |graph| {
        let group = PivotBuilder::new(at("Group", v(3.0, 0.0, 1.0))).build(graph);
        let transform = graph[group].local_transform_mut();
        transform
            .set_scale(Vec3::repeat(2.0))
            .set_rotation(UnitQuaternion::new(Vec3::y() * PI));
    });
    let (model, group) = (bench.selected(), bench.node("Group"));
    let pose = move |graph: &mut fyrox::scene::graph::Graph| graph[model].global_transform();
    bench.graph(move |graph| {
        graph.link_nodes(model, group);
        let transform = graph[model].local_transform_mut();
        transform
            .set_position(v(1.0, 0.0, 0.0))
            .set_scale(Vec3::repeat(0.5));
    });
    let before = bench.graph(pose);
    bench.make("Make player");
    assert!((bench.graph(pose) - before).abs().max() < 1e-4);
    bench.read("Set-up checks: all pass");

    bench.save();
    let mut game = Game::load("Player");
    game.key(KeyCode::KeyW, true);
    let travel = game.run(1.0).travel;
    assert!(
        travel.z < -3.5 && travel.x.abs() < 0.05,
        "it runs the way it looked: {travel}"
    );
    assert!(game.graph()[model].look_vector().normalize().z < -0.99);
}

#[test]
fn a_model_that_looks_along_x_runs_face_first() {
    let mut bench = Bench::with_model("sideways", |graph| {
        PivotBuilder::new(at("Sideways", Vec3::zeros())).build(graph);
    });
    let (rig, model) = (bench.selected(), bench.node("Sideways"));
    bench.graph(move |graph| {
        graph.link_nodes(rig, model);
        graph[rig]
            .local_transform_mut()
            .set_rotation(UnitQuaternion::new(Vec3::y() * PI / 2.0));
    });
    bench.select(model);
    bench.make("Make NPC");
    bench.save();
    let mut game = Game::load("Npc");
    game.movement().set_move_direction(-Vec3::z());
    game.run(1.0);
    assert!(game.graph()[rig].look_vector().normalize().z < -0.99);
}
