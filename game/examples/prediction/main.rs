//! A server and a predicting client in one process, with 100 ms of delay each way and 5% loss:
//! `cargo run --example prediction`.
//!
//! `peers.rs` is the part to copy into a game.

#[path = "../common/mod.rs"]
mod common;
mod link;
mod machine;
mod peers;
#[cfg(test)]
mod tests;

use common::{movement, DT};
use fyrox::core::algebra::Vector3;
use link::Link;
use machine::{LongFrame, Machine};
use peers::{Client, Commands, Server, Update};

type Vec3 = Vector3<f32>;

/// Seconds.
const GAME_TIME: f64 = 10.0;
/// When a story's knockback or change of delay comes, in seconds.
const MISHAP_TIME: f64 = 5.0;
/// Metres within which client and server agree.
const AGREED: f32 = 0.002;

/// What goes wrong in a game.
#[derive(Default)]
struct Story {
    /// From an explosion that only the server knows of, in m/s.
    knockback: Option<Vec3>,
    /// The delay towards the server from then on, in seconds.
    new_delay: Option<f64>,
    client_frames: Vec<LongFrame>,
    server_frames: Vec<LongFrame>,
}

/// What happened in one game, in seconds and metres.
#[derive(Default)]
struct Report {
    /// When a replay moved the client's body, and how far.
    corrections: Vec<(f64, f32)>,
    /// Where its model was drawn in each frame, and where it predicted each command to end.
    drawn: Vec<Vec3>,
    predicted: Vec<Vec3>,
    /// When the server sent a state, and how far the client's prediction had been from it.
    errors: Vec<(f64, f32)>,
}

struct Game {
    story: Story,
    client: (Machine, Client),
    server: (Machine, Server),
    uplink: Link<Commands>,
    downlink: Link<Update>,
    report: Report,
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

impl Game {
    fn new(story: Story, seed: u64) -> Self {
        // Half a frame apart, so that no packet arrives just as a frame begins.
        let mut client = (Machine::new(0.0, &story.client_frames), Client::default());
        let server_machine = Machine::new(f64::from(DT) / 2.0, &story.server_frames);
        let mut server = (server_machine, Server::default());
        (client.1.body, server.1.body) = (client.0.body, server.0.body);
        Self {
            story,
            client,
            server,
            uplink: Link::new(2 * seed),
            downlink: Link::new(2 * seed + 1),
            report: Report::default(),
        }
    }

    fn play(mut self) -> Report {
        while self.client.0.time < GAME_TIME {
            match self.client.0.time < self.server.0.time {
                true => self.client_frame(),
                false => self.server_frame(),
            }
        }
        self.report
    }

    fn client_frame(&mut self) {
        let ((machine, client), report) = (&mut self.client, &mut self.report);
        let now = machine.time;
        for update in self.downlink.receive(now) {
            let before = machine.position();
            client.receive(machine.graph(), update);
            let moved = (machine.position() - before).norm();
            if moved > AGREED {
                report.corrections.push((now, moved));
            }
        }
        for dt in machine.begin_frame() {
            press_keys(
                movement(machine.graph(), client.body),
                report.predicted.len(),
            );
            machine.step(dt);
            report.predicted.push(machine.position());
            self.uplink.send(now, &client.commands(machine.graph()));
        }
        let graph = machine.graph();
        let model = graph[client.body].children()[0];
        report.drawn.push(graph[model].global_position());
    }

    fn server_frame(&mut self) {
        let (machine, server) = &mut self.server;
        let now = machine.time;
        for commands in self.uplink.receive(now) {
            server.receive(commands);
        }
        if let Some(knockback) = self.story.knockback.take_if(|_| now >= MISHAP_TIME) {
            movement(machine.graph(), server.body).knock_back(knockback);
        }
        if let Some(delay) = self.story.new_delay.take_if(|_| now >= MISHAP_TIME) {
            self.uplink.delay = delay;
        }
        for dt in machine.begin_frame() {
            server.give_command(machine.graph(), dt);
            machine.step(dt);
            if let Some(update @ (number, truth)) = server.update(machine.graph()) {
                let error = truth.position() - self.report.predicted[number as usize];
                self.report.errors.push((now, error.norm()));
                self.downlink.send(now, &update);
            }
        }
    }
}

impl Report {
    /// The client's largest error from this time on.
    fn worst_error(&self, from: f64) -> f32 {
        let since = self.errors.iter().filter(|(time, _)| *time >= from);
        since.map(|(_, error)| *error).fold(0.0, f32::max)
    }

    /// The furthest that the model moved from one frame to the next.
    fn longest_stride(&self) -> f32 {
        let strides = self.drawn.windows(2).map(|pair| (pair[1] - pair[0]).norm());
        strides.fold(0.0, f32::max)
    }
}

fn main() {
    let knockback = Story {
        knockback: Some(Vec3::new(-6.0, 3.0, 0.0)),
        ..Default::default()
    };
    let long_frames = Story {
        client_frames: vec![(150, 0.1)],
        server_frames: vec![(400, 0.5)],
        ..Default::default()
    };
    for (title, story) in [
        ("Nothing unforeseen", Story::default()),
        ("A knockback", knockback),
        ("A long frame at each end", long_frames),
    ] {
        let report = Game::new(story, 1).play();
        println!("{title}:");
        for (time, moved) in &report.corrections {
            println!("  a correction of {moved:.2} m after {time:.2} s");
        }
        let (error, stride) = (report.worst_error(0.0), report.longest_stride());
        println!("  the prediction was {error:.3} m off at most");
        println!("  its model moved {stride:.2} m in a frame at most");
    }
}
