//! The tools for a level. What they make is saved, loaded and played.

mod baking;
mod chasing;
mod pieces;
mod resizing;
mod solid;

use crate::{
    bench::Bench,
    common::{
        project::{at, block},
        v, Vec3,
    },
    game::Game,
};
use fyrox::{
    core::{color::Color, pool::Handle},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBodyBuilder,
    },
};
use fyroxed_base::{command::Command, scene::commands::graph::ScaleNodeCommand, Message};
use surefoot::{SlopeMovement, Traversal};

/// A character of 1.8 m with no model, called "Walker".
fn walker(graph: &mut Graph, feet: Vec3) -> Handle<Node> {
    let shape = ColliderShape::capsule(v(0.0, 0.3, 0.0), v(0.0, 1.5, 0.0), 0.3);
    let capsule = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let base = at("Walker", feet)
        .with_child(capsule.build(graph))
        .with_script(SlopeMovement::default())
        .with_script(Traversal::default());
    let body = RigidBodyBuilder::new(base).with_locked_rotations(true);
    body.with_mass(70.0).build(graph).to_base()
}

fn between(graph: &mut Graph, name: &str, low: Vec3, high: Vec3) -> Handle<Node> {
    block(graph, name, (low + high) / 2.0, high - low, Color::WHITE)
}

/// Saves the scene, and plays it for a second.
fn play(bench: &Bench) -> Game {
    bench.save();
    Game::load("Walker")
}

fn feet(game: &mut Game) -> Vec3 {
    let body = game.body;
    game.graph()[body].global_position()
}

/// Puts the walker at `place`, and says where it is after it has had time to fall.
fn drop_at(game: &mut Game, place: Vec3) -> Vec3 {
    game.movement().set_move_direction(Vec3::zeros());
    game.movement().teleport(place);
    game.run(2.0);
    feet(game)
}

/// Walks along `way` until it stands over 1 m higher, and returns that height.
#[track_caller]
fn climb(game: &mut Game, way: Vec3) -> f32 {
    let start = feet(game);
    game.movement().set_move_direction(way);
    for _ in 0..600 {
        game.step();
        if game.movement().is_grounded() && feet(game).y > start.y + 1.0 {
            game.movement().set_move_direction(Vec3::zeros());
            game.run(1.0);
            return feet(game).y;
        }
    }
    panic!("it got from {start:?} to {:?}", feet(game));
}

/// The steps that can be undone, without those that can be redone.
fn steps_done(bench: &Bench) -> usize {
    bench.editor.ask(|editor| {
        let stack = &editor.scenes.current_scene_entry_ref().command_stack;
        stack.top.map_or(0, |top| top + 1)
    })
}

/// By the two clicks that it takes, as one undo step.
fn create(bench: &mut Bench, piece: &str) {
    let steps = steps_done(bench);
    bench.click("Create");
    bench.click(piece);
    assert_eq!(steps_done(bench), steps + 1);
    bench.read("Set-up checks: all pass");
}

/// As the scale tool does.
fn scale(bench: &Bench, node: Handle<Node>, factors: Vec3) {
    let old = bench.graph(move |graph| **graph[node].local_transform().scale());
    let command = move || ScaleNodeCommand::new(node, old, old.component_mul(&factors));
    bench.send(move |_| Message::DoCommand(Command::new(command())));
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}
