//! The clock and the checkpoints.

use crate::{looks, tags};
use fyrox::{
    core::{algebra::Vector3, visitor::prelude::*},
    scene::graph::Graph,
};

/// How far the player has come.
#[derive(Default, Debug, Clone, PartialEq, Visit)]
pub struct Race {
    /// Seconds since the player left the start.
    pub time: f32,
    /// The shortest time to the finish so far.
    pub best: Option<f32>,
    /// The number of the furthest checkpoint that has been reached.
    pub checkpoint: u32,
    /// The highest number that a checkpoint has. It is 0 in a scene with no course.
    pub last_checkpoint: u32,
    pub is_finished: bool,
}

/// As in `1:07.3`.
pub(crate) fn clock(seconds: f32) -> String {
    let tenths = (seconds * 10.0) as u32;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

impl Race {
    /// `zones` are the tags of those that the player is in. Returns news for the player.
    pub(crate) fn update(&mut self, graph: &Graph, zones: &[String], dt: f32) -> Option<String> {
        let numbers = tags::numbered(graph, tags::CHECKPOINT).map(|(number, _)| number);
        self.last_checkpoint = numbers.max().unwrap_or(0);
        if !self.is_finished {
            self.time += dt;
        }
        let number = |zone: &String| zone.strip_prefix(tags::CHECKPOINT)?.parse::<u32>().ok();
        match zones.iter().find_map(number) {
            Some(0) => {
                (self.time, self.is_finished) = (0.0, false);
                self.reach(graph, 0);
            }
            Some(number) if number > self.checkpoint => {
                self.reach(graph, number);
                return Some(format!("Checkpoint {number}"));
            }
            _ if !self.is_finished && zones.iter().any(|zone| zone == tags::FINISH) => {
                self.is_finished = true;
                self.best = Some(self.best.map_or(self.time, |best| best.min(self.time)));
                return Some(format!("Finished in {}", clock(self.time)));
            }
            _ => {}
        }
        None
    }

    fn reach(&mut self, graph: &Graph, checkpoint: u32) {
        if checkpoint != self.checkpoint {
            self.checkpoint = checkpoint;
            looks::paint_flags(graph, checkpoint);
        }
    }

    /// Where a player who falls goes on from, and the level direction of the next checkpoint.
    pub(crate) fn restart(&self, graph: &Graph) -> Option<(Vector3<f32>, Vector3<f32>)> {
        let place = |wanted: u32| {
            let mut zones = tags::numbered::<u32>(graph, tags::CHECKPOINT);
            let (_, zone) = zones.find(|(number, _)| *number == wanted)?;
            Some(zone.global_position())
        };
        let number = if self.is_finished { 0 } else { self.checkpoint };
        let here = place(number)?;
        let finish = || graph.linear_iter().find(|node| node.tag() == tags::FINISH);
        let next = place(number + 1).or_else(|| Some(finish()?.global_position()));
        let way = next.map_or(Vector3::z(), |next| next - here);
        Some((here, Vector3::new(way.x, 0.0, way.z)))
    }
}
