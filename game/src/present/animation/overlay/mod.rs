//! Overlays: the clips that play over a state machine's pose. Actions, moves, strafes, jumps and
//! landings are all in one stack, which fades them and fires their signals.
//!
//! The machine and its clips are left as they are: the stack samples each clip's tracks itself.

mod entry;
mod sampling;
mod signals;
mod stack;

pub use entry::{BlendTimes, Overlay, OverlayId, OverlayOptions, Rank};
pub use sampling::BoundClip;
pub use signals::{ClipSignal, Played};
pub use stack::{find_clip, Character, OverlayStack};

use crate::present::pose::Bones;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::{graph::Graph, node::Node},
};

/// The most overlays that are kept for reuse: the clips of a jump, and the strafes of two gaits.
const MOST_SPARE: usize = 16;

/// When an overlay is blended in.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Before inertialization.
    Locomotion,
    /// After that, and before the capsule measures the pose.
    Covering,
    /// After that.
    Drawn,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Overlays {
    /// By rank, and within a rank from the oldest to the newest.
    list: Vec<Overlay>,
    /// The signals of the last update.
    pub signals: Vec<ClipSignal>,
    last_id: u32,
    /// Overlays that have gone, from the oldest to the newest. One that comes again takes over their memory.
    #[visit(skip)]
    spare: Vec<Overlay>,
}

impl Overlays {
    fn of(&self, pass: Pass) -> impl Iterator<Item = &Overlay> {
        let is_in_pass = move |overlay: &&Overlay| overlay.options.rank.pass() == pass;
        self.list
            .iter()
            .filter(is_in_pass)
            .filter(|overlay| overlay.weight > 0.0)
    }

    /// Ids are not used again, so no owner takes a new overlay for its own.
    pub fn clear(&mut self) {
        self.list.clear();
        self.spare.clear();
    }

    fn remove(&mut self, index: usize) {
        let overlay = self.list.remove(index);
        // A move's clip is made for it, and an action's root motion depends on the character's size.
        if overlay.options.rank != Rank::Move && overlay.root_motion().is_none() {
            if self.spare.len() == MOST_SPARE {
                self.spare.remove(0);
            }
            self.spare.push(overlay);
        }
    }

    pub fn has_any(&self, pass: Pass) -> bool {
        self.of(pass).next().is_some()
    }

    /// The share of the pose that the overlays of these ranks make between them.
    pub fn cover(&self, ranks: &[Rank]) -> f32 {
        let ranked = self
            .list
            .iter()
            .filter(|overlay| ranks.contains(&overlay.options.rank));
        1.0 - ranked.map(|overlay| 1.0 - overlay.weight).product::<f32>()
    }

    pub fn blend(&self, graph: &mut Graph, machine: Handle<Node>, bones: &mut Bones, pass: Pass) {
        // A move's clip is placed by where it has the body, so an action leaves it the legs and the hips.
        let legs_share = 1.0 - self.cover(&[Rank::Move]);
        for overlay in self.of(pass) {
            if let Some(clip) = &overlay.clip {
                clip.blend(overlay, legs_share, bones);
                clip.set_properties(overlay, graph, machine);
            }
        }
    }

    /// Call when the bones have been listed anew.
    pub fn bind_again(&mut self, graph: &Graph, bones: &mut Bones) {
        self.spare.clear();
        for clip in self
            .list
            .iter_mut()
            .filter_map(|overlay| overlay.clip.as_mut())
        {
            clip.bind(graph, bones);
        }
    }
}
