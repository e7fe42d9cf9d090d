//! What the characters of a scene know of each other.

use crate::{
    engine::is_dynamic,
    sim::{BodyKind, Neighbour},
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{graph::Graph, node::Node},
};

/// Each character by its body, with the tick of its last update.
#[derive(Default)]
pub struct Neighbours(FxHashMap<Handle<Node>, (Neighbour, u64)>);

impl Neighbours {
    pub fn publish(&mut self, body: Handle<Node>, character: Neighbour, tick: u64) {
        self.0.insert(body, (character, tick));
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.0.retain(|_, (_, published)| *published >= tick);
    }

    /// The character on `body` as the character `from` sees it, and the tick of its last update.
    pub fn get(&self, body: Handle<Node>, from: Handle<Node>) -> Option<(Neighbour, u64)> {
        let (character, tick) = *self.0.get(&body)?;
        // Any fixed order will do.
        let has_right_of_way = body.index() < from.index();
        Some((
            Neighbour {
                has_right_of_way,
                ..character
            },
            tick,
        ))
    }

    /// True for a dynamic body that no movement script is moving.
    pub fn is_loose(&self, graph: &Graph, body: Handle<Node>) -> bool {
        is_dynamic(graph, body)
            && self
                .0
                .get(&body)
                .is_none_or(|(character, _)| !character.is_active)
    }

    pub fn kind_of(&self, graph: &Graph, body: Handle<Node>) -> BodyKind {
        if !is_dynamic(graph, body) {
            BodyKind::Level
        } else if self.0.contains_key(&body) {
            BodyKind::Character
        } else {
            BodyKind::Prop
        }
    }
}
