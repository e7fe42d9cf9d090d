//! Takes one pose towards another at a limited speed, so that no joint leaps.

use super::{BoneSet, HeldPose};
use crate::{geometry::Vec3, present::Edits};
use fyrox::scene::graph::Graph;

/// A joint goes round an arc, so the share of the way that it may go is found in a few rounds.
const ROUNDS: usize = 6;
/// Each round aims at this share of the limit, so as to end under it.
const AIM: f32 = 0.95;

/// It holds only scratch memory, which is reused from tick to tick.
#[derive(Clone, Debug, Default)]
pub struct PoseLimiter {
    start: HeldPose,
    /// Where the joints are in the `start`.
    places: Vec<Vec3>,
}

impl PoseLimiter {
    /// Takes `pose` as far towards `goal` as moves no joint by over `most` metres, and writes it to the
    /// bones. Returns the share of the way that is left.
    pub fn follow(
        &mut self,
        graph: &mut Graph,
        edits: &mut Edits,
        bones: &BoneSet,
        pose: &mut HeldPose,
        goal: &HeldPose,
        most: f32,
    ) -> f32 {
        let mut draw = |graph: &mut Graph, pose: &HeldPose| {
            edits.undo(graph);
            bones.write(graph, edits, pose);
        };
        draw(graph, pose);
        self.start.copy_from(pose);
        self.places.clear();
        self.places.extend(bones.places(graph));
        let (mut share, mut left) = (1.0, 0.0);
        for _ in 0..ROUNDS {
            pose.copy_from(&self.start);
            pose.blend_towards(goal, share);
            left = 1.0 - share;
            draw(graph, pose);
            let moves = bones.places(graph).zip(&self.places);
            let furthest = moves.map(|(a, b)| (a - b).norm()).fold(0.0, f32::max);
            if furthest <= most {
                break;
            }
            share *= AIM * most / furthest;
        }
        left
    }
}
