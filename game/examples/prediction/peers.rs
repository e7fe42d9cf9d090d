//! The two ends of a networked game.
//!
//! The executor runs a long frame as one long tick, so the two ends do not count the same ticks.
//! Commands are numbered by the client's, and the server plays them by the time that each took.

use crate::common::{movement, DT};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::collections::BTreeMap;
use surefoot::{Command, Snapshot};

/// Seconds that the server holds commands back, so that a lost packet's next copy is in time.
const BUFFER: f32 = 3.0 * DT;
/// Commands that come with less than the first time to spare are late, and with over the second early.
const LEAST_SPARE: f32 = -DT / 2.0;
const MOST_SPARE: f32 = 4.0 * BUFFER;
/// After this many ticks in a row with such packets, the delay or a clock has changed for good.
const PATIENCE: u32 = 10;

/// Every command that the server has not yet confirmed, so that one packet makes up for another.
pub type Commands = BTreeMap<u32, Command>;
/// The state after the command of this number.
pub type Update = (u32, Snapshot);

#[derive(Default)]
pub struct Client {
    pub body: Handle<Node>,
    unconfirmed: Commands,
    next: u32,
    confirmed: Option<u32>,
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
        if Some(number) < self.confirmed {
            return;
        }
        self.confirmed = Some(number);
        self.unconfirmed.retain(|sent, _| *sent > number);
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
    /// Seconds by which the character is past the end of that command. Below zero it is still in it.
    overrun: f32,
    /// Whether a packet has come since the last tick, and how many such ticks have been off time.
    has_news: bool,
    off_time_for: u32,
}

/// A pause takes a tick too.
fn duration(command: &Command) -> f32 {
    command.duration().max(DT)
}

impl Server {
    pub fn receive(&mut self, commands: Commands) {
        let new = commands.into_iter().filter(|(n, _)| Some(*n) > self.given);
        self.waiting.extend(new);
        self.has_news = true;
    }

    /// Call before each tick of `dt` seconds. A long tick takes several commands: the keys of the
    /// last, and any jump among them. While none has come, the last one's keys are still held.
    pub fn give_command(&mut self, graph: &mut Graph, dt: f32) {
        self.overrun += dt;
        if std::mem::take(&mut self.has_news) {
            self.keep_time();
        }
        while self.overrun > DT / 2.0 {
            let Some((number, command)) = self.waiting.pop_first() else {
                break;
            };
            movement(graph, self.body).set_command(command.player_input());
            self.given = Some(number);
            self.overrun -= duration(&command);
        }
    }

    /// Sets the clock by the first packet, and again if packets go on coming late or early.
    fn keep_time(&mut self) {
        let queued: f32 = self.waiting.values().map(duration).sum();
        match (LEAST_SPARE..=MOST_SPARE).contains(&(queued - self.overrun)) {
            true => self.off_time_for = 0,
            false => self.off_time_for += 1,
        }
        if self.given.is_none() || self.off_time_for == PATIENCE {
            (self.overrun, self.off_time_for) = (queued - BUFFER, 0);
        }
    }

    /// Call after each tick. `None` unless that has ended where a command does: any other state
    /// would correct the client by the difference in time.
    pub fn update(&self, graph: &Graph) -> Option<Update> {
        let number = self.given.filter(|_| self.overrun.abs() <= DT / 2.0)?;
        Some((number, surefoot::snapshot(graph, self.body)?))
    }
}
