//! The scripts that are to be updated again once all have had their update, and in what order.

use super::nodes;
use crate::geometry::Vec3;
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// A script's node, and its index there.
pub type Slot = (Handle<Node>, usize);

/// The scripts that write a character's bones, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PoseStage {
    Animator,
    Feet,
    Fall,
}

#[derive(Default)]
pub struct LateUpdates {
    /// Each with a place, and the metres from it at which its node counts as moved.
    if_moved: Vec<(Slot, Vec3, f32)>,
    plain: Vec<Slot>,
    /// Each with the index of its character's body.
    posing: Vec<(u32, PoseStage, Slot)>,
}

impl LateUpdates {
    /// Comes first, and only if the script's node is by then over that many `metres` from `place`.
    pub fn add_if_moved(&mut self, slot: Slot, place: Vec3, metres: f32) {
        self.if_moved.push((slot, place, metres));
    }

    pub fn add(&mut self, slot: Slot) {
        self.plain.push(slot);
    }

    /// Comes last, when every platform has moved.
    pub fn add_posing(&mut self, slot: Slot, body: Handle<Node>, stage: PoseStage) {
        self.posing.push((body.index(), stage, slot));
    }

    pub fn clear(&mut self) {
        self.if_moved.clear();
        self.plain.clear();
        self.posing.clear();
    }

    /// Appends the scripts that are due to `slots`, in their order.
    pub fn take_due(&mut self, graph: &Graph, slots: &mut Vec<Slot>) {
        for (slot, place, metres) in self.if_moved.drain(..) {
            if (nodes::world_position(graph, slot.0) - place).norm() > metres {
                slots.push(slot);
            }
        }
        slots.append(&mut self.plain);
        // One character at a time, while its bones are in the processor's cache.
        self.posing
            .sort_unstable_by_key(|&(body, stage, (node, index))| {
                (body, stage, node.index(), index)
            });
        slots.extend(self.posing.drain(..).map(|(_, _, slot)| slot));
    }
}
