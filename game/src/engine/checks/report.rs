//! The one message that each fault gets.

use crate::engine::{Fault, FaultKind};
use fyrox::{core::log::Log, scene::node::Node};
use std::{fmt::Display, marker::PhantomData};

/// A script, by the name that its messages give it.
pub trait Named {
    const NAME: &'static str;
}

/// The faults that a script of type `T` has already told the user about.
#[derive(Clone, Debug, Default)]
pub struct Reported<T>(History, PhantomData<fn() -> T>);

#[derive(Clone, Debug, Default)]
struct History {
    topics: Vec<String>,
    ticks: u32,
}

/// Tells the user about the faults of one script on one node, once each.
pub struct Reporter<'a> {
    reported: &'a mut History,
    script: &'static str,
    node: &'a Node,
    /// Takes the faults in place of the log.
    list: Option<&'a mut Vec<Fault>>,
}

impl<T: Named> Reported<T> {
    pub fn on<'a>(&'a mut self, node: &'a Node) -> Reporter<'a> {
        Reporter {
            reported: &mut self.0,
            script: T::NAME,
            node,
            list: None,
        }
    }
}

impl<'a> Reporter<'a> {
    pub fn listing_in(self, list: &'a mut Vec<Fault>) -> Self {
        let list = Some(list);
        Self { list, ..self }
    }

    pub fn script(&self) -> &'static str {
        self.script
    }

    /// Counts a tick of the script, and returns the count.
    pub fn count_tick(&mut self) -> u32 {
        self.reported.ticks = self.reported.ticks.wrapping_add(1);
        self.reported.ticks
    }

    /// `message` says what is wrong and how to fix it.
    pub fn warn(&mut self, message: &str) {
        self.warn_about(message, message);
    }

    /// For a message whose wording may change from tick to tick while its `topic` stays.
    pub fn warn_about(&mut self, topic: &str, message: impl Display) {
        self.fault_about(FaultKind::BadValue, topic, message);
    }

    pub fn fault(&mut self, kind: FaultKind, message: &str) {
        self.fault_about(kind, message, message);
    }

    pub fn fault_about(&mut self, kind: FaultKind, topic: &str, message: impl Display) {
        if self.reported.topics.iter().any(|known| known == topic) {
            return;
        }
        self.reported.topics.push(topic.to_owned());
        let fault = Fault::new(kind, self.script, self.node, message);
        match &mut self.list {
            Some(list) => list.push(fault),
            None => Log::warn(fault.to_string()),
        }
    }
}
