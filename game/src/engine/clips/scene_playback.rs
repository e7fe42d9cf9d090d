//! Keeps the [`Playback`] of the characters that have no `CharacterAnimator` to do so.

use super::{Animated, Playback};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct ScenePlayback {
    /// The node that this is saved on. If that node has another handle now, the entries' handles are
    /// stale too.
    holder: Handle<Node>,
    entries: Vec<Entry>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Entry {
    animated: Animated,
    playback: Playback,
}

impl ScenePlayback {
    /// Call in each tick, just before the engine animates by `dt` seconds.
    pub fn record(
        &mut self,
        graph: &Graph,
        holder: Handle<Node>,
        all: impl Iterator<Item = Animated>,
        dt: f32,
    ) {
        self.holder = holder;
        let mut count = 0;
        for animated in all {
            if self
                .entries
                .get(count)
                .is_none_or(|e| e.animated != animated)
            {
                self.bring_to(count, animated);
            }
            self.entries[count].playback.record(graph, animated, dt);
            count += 1;
        }
        self.entries.truncate(count);
    }

    /// Puts the entry of `animated` at this index, and makes the entry if there is none.
    fn bring_to(&mut self, index: usize, animated: Animated) {
        let is_wanted = |entry: &Entry| entry.animated == animated;
        match self.entries[index..].iter().position(is_wanted) {
            Some(gone) => drop(self.entries.drain(index..index + gone)),
            None => {
                let playback = Playback::default();
                self.entries.insert(index, Entry { animated, playback });
            }
        }
    }

    /// For a saved game or a copy of the scene, before its first tick ends.
    pub fn resume(&self, graph: &mut Graph, holder: Handle<Node>, has_drifted: bool) {
        if holder != self.holder {
            return;
        }
        for Entry { animated, playback } in &self.entries {
            let machine = graph.try_get(animated.machine).ok();
            if machine.is_none_or(|machine| machine.animation_player() == animated.player) {
                playback.resume(graph, *animated, has_drifted);
            }
        }
    }
}
