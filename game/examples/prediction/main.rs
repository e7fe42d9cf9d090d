//! A server and a predicting client in one process, with 100 ms of delay each way and 5% loss:
//! `cargo run --example prediction`.
//!
//! `peers.rs` is the part to copy into a game.

#[path = "../common/mod.rs"]
mod common;
mod link;
mod peers;

use common::{add_block, add_character, movement, DT};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    engine::Engine,
    scene::{graph::Graph, node::Node, Scene},
};
use link::Link;
use peers::{Client, Server};

type Vec3 = Vector3<f32>;

const TICKS: usize = 600;
/// The server's tick in which only it knows of an explosion.
const KNOCKBACK_TICK: usize = 300;
/// Metres within which client and server agree.
const AGREED: f32 = 0.002;

/// What happened in one game, in metres.
#[derive(Default)]
struct Report {
    /// For each tick, how far a replay moved the client's body…
    corrections: Vec<f32>,
    /// …and where its model was drawn.
    drawn: Vec<Vec3>,
    /// For each command, how far the client's prediction was from where the server ended.
    errors: Vec<f32>,
}

/// A floor with stairs and a wall, and a character that has come to rest on it.
fn start_scene(engine: &mut Engine) -> (Handle<Scene>, Handle<Node>) {
    let mut scene = Scene::new();
    add_block(&mut scene.graph, [-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]);
    add_block(&mut scene.graph, [7.0, 0.0, -30.0], [8.0, 4.0, 30.0]);
    for step in (1..6).map(|step| step as f32) {
        add_block(
            &mut scene.graph,
            [-30.0, 0.0, 1.0 + 0.3 * step],
            [7.0, 0.18 * step, 30.0],
        );
    }
    let body = add_character(&mut scene.graph, Default::default());
    let scene = headless_engine::play(engine, scene);
    (0..10).for_each(|_| headless_engine::step(engine, DT));
    (scene, body)
}

fn position(graph: &Graph, body: Handle<Node>) -> Vec3 {
    **graph[body].local_transform().position()
}

/// The player runs in circles, sprints and jumps.
fn press_keys(movement: &mut surefoot::SlopeMovement, tick: usize) {
    let (sin, cos) = (tick as f32 * 0.02).sin_cos();
    movement.set_move_direction(Vec3::new(sin, 0.0, cos));
    movement.set_sprinting(tick % 200 > 120);
    if tick % 90 == 45 {
        movement.jump();
    }
}

fn play(knockback: Vec3, seed: u64) -> Report {
    let mut engine = headless_engine::start(surefoot::register);
    let (mut client, mut server) = (Client::default(), Server::default());
    let (client_scene, server_scene);
    (client_scene, client.body) = start_scene(&mut engine);
    (server_scene, server.body) = start_scene(&mut engine);
    let (mut uplink, mut downlink) = (Link::new(2 * seed), Link::new(2 * seed + 1));
    let (mut report, mut predicted) = (Report::default(), Vec::new());

    for tick in 0..TICKS {
        press_keys(
            movement(&mut engine.scenes[client_scene].graph, client.body),
            tick,
        );
        let graph = &mut engine.scenes[server_scene].graph;
        server.give_command(graph);
        if tick == KNOCKBACK_TICK {
            movement(graph, server.body).knock_back(knockback);
        }
        headless_engine::step(&mut engine, DT);

        let update = server.update(&engine.scenes[server_scene].graph);
        let graph = &mut engine.scenes[client_scene].graph;
        predicted.push(position(graph, client.body));
        report
            .drawn
            .push(graph[graph[client.body].children()[0]].global_position());
        report.errors.extend(
            update.map(|(number, truth)| (truth.position() - predicted[number as usize]).norm()),
        );

        if let Some(commands) = uplink.carry(Some(client.commands(graph))) {
            server.receive(commands);
        }
        if let Some(update) = downlink.carry(update) {
            client.receive(graph, update);
        }
        report
            .corrections
            .push((position(graph, client.body) - predicted[tick]).norm());
    }
    report
}

impl Report {
    fn corrections(&self) -> Vec<f32> {
        self.corrections
            .iter()
            .copied()
            .filter(|moved| *moved > AGREED)
            .collect()
    }

    /// Ticks from the knockback to the last correction.
    fn agreed_after(&self) -> Option<usize> {
        let last = self.corrections.iter().rposition(|moved| *moved > AGREED)?;
        last.checked_sub(KNOCKBACK_TICK)
    }

    /// The client's largest error from the command of this number on.
    fn worst_error(&self, from: usize) -> f32 {
        self.errors[from..].iter().copied().fold(0.0, f32::max)
    }

    /// The furthest that the model moved from one frame to the next.
    fn longest_stride(&self) -> f32 {
        let strides = self.drawn.windows(2).map(|pair| (pair[1] - pair[0]).norm());
        strides.fold(0.0, f32::max)
    }
}

fn main() {
    for (story, knockback) in [
        ("Nothing unforeseen", Vec3::zeros()),
        ("A knockback", Vec3::new(-6.0, 3.0, 0.0)),
    ] {
        let report = play(knockback, 1);
        println!("{story}:");
        println!("  corrections, in metres: {:.2?}", report.corrections());
        println!(
            "  the prediction was {:.3} m off at most",
            report.worst_error(0)
        );
        if let Some(ticks) = report.agreed_after() {
            println!(
                "  it agreed again after {:.0} ms",
                ticks as f32 * DT * 1000.0
            );
        }
        println!(
            "  its model moved {:.2} m in a frame at most",
            report.longest_stride()
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_nothing_unforeseen_the_client_needs_no_correction() {
        for seed in 0..10 {
            let report = play(Vec3::zeros(), seed);
            assert!(report.errors.len() > TICKS - 20, "the server has run");
            assert_eq!(report.corrections().len(), 0, "seed {seed}");
            assert!(report.worst_error(0) < AGREED, "seed {seed}");
        }
    }

    #[test]
    fn after_a_knockback_it_agrees_again_within_a_round_trip_and_the_model_eases_across() {
        for seed in 0..10 {
            let report = play(Vec3::new(-6.0, 3.0, 0.0), seed);
            let delay = report.agreed_after().expect("a correction");
            assert!(delay <= 2 * link::DELAY, "seed {seed}: {delay} ticks");
            let (corrections, stride) = (report.corrections(), report.longest_stride());
            assert!(
                matches!(corrections[..], [only] if only > 1.0),
                "seed {seed}: {corrections:?}"
            );
            assert!(
                stride < corrections[0] / 3.0,
                "seed {seed}: {stride} m in a frame"
            );
            assert!(report.worst_error(KNOCKBACK_TICK + 20) < AGREED);
        }
    }
}
