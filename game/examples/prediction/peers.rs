//! The two ends of a networked game. Commands are numbered by the client's tick.

use crate::common::{movement, DT};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::collections::BTreeMap;
use surefoot::{Command, Snapshot};

/// Ticks that the server holds a command back, so that a lost packet's next copy is in time.
pub const BUFFER: u32 = 3;

/// Every command that the server has not yet confirmed, so that one packet makes up for another.
pub type Commands = BTreeMap<u32, Command>;
/// The state after the command of this number.
pub type Update = (u32, Snapshot);

#[derive(Default)]
pub struct Client {
    pub body: Handle<Node>,
    unconfirmed: Commands,
    next: u32,
}

impl Client {
    /// Call after each tick, in which the character has acted on the player's input at once.
    pub fn commands(&mut self, graph: &mut Graph) -> Commands {
        self.unconfirmed
            .insert(self.next, movement(graph, self.body).last_command());
        self.next += 1;
        self.unconfirmed.clone()
    }

    /// Goes back to what the server says, and does again what the player has done since.
    pub fn receive(&mut self, graph: &mut Graph, (number, snapshot): Update) {
        self.unconfirmed = self.unconfirmed.split_off(&(number + 1));
        let since: Vec<_> = self.unconfirmed.values().copied().collect();
        surefoot::replay(graph, self.body, &snapshot, &since, DT);
    }
}

#[derive(Default)]
pub struct Server {
    pub body: Handle<Node>,
    waiting: Commands,
    /// The number of the command that has been given last.
    given: Option<u32>,
}

impl Server {
    pub fn receive(&mut self, mut commands: Commands) {
        self.waiting.append(&mut commands);
    }

    /// Call before each tick. If a command never came, the last one's keys are still held.
    pub fn give_command(&mut self, graph: &mut Graph) {
        let is_ready = self.waiting.len() > BUFFER as usize;
        let first = self.waiting.keys().next().copied().filter(|_| is_ready);
        self.given = self.given.map(|last| last + 1).or(first);
        if let Some(number) = self.given {
            self.waiting = self.waiting.split_off(&number);
            if let Some(command) = self.waiting.remove(&number) {
                movement(graph, self.body).set_command(command.player_input());
            }
        }
    }

    /// Call after each tick.
    pub fn update(&self, graph: &Graph) -> Option<Update> {
        self.given.zip(surefoot::snapshot(graph, self.body))
    }
}
