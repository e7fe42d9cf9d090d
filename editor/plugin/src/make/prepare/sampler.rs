//! Plays clips on a copy of the model, to measure them.

use super::motion::Motion;
use crate::scene::{
    nodes::{self, Vec3},
    skin::{middle, span, Skin},
};
use fyrox::{
    core::pool::Handle,
    graph::NodeHandleMap,
    scene::{
        animation::{Animation, BoundValueCollectionExt},
        graph::Graph,
        node::Node,
        transform::Transform,
    },
};
use std::ops::RangeInclusive;
use surefoot::{editor::LegChain, DynamicCapsule, FitPreview};

/// Poses looked at in a clip: 60 a second, within these counts.
const RATE: f32 = 60.0;
const POSES: RangeInclusive<usize> = 48..=240;
/// Vertices that stand for the whole body.
const SAMPLES: usize = 150;

/// A copy of a model at the origin, turned and scaled as the original is in the world.
pub struct ClipSampler {
    pub(super) graph: Graph,
    pub(super) copies: NodeHandleMap<Node>,
    /// What the last clip has moved, as it was before.
    moved: Vec<(Handle<Node>, Transform)>,
    pub(super) soles: Skin,
    samples: Skin,
    pub(super) legs: Vec<LegChain>,
    /// Of the samples, as the model is posed.
    pub middle: Vec3,
    pub(super) up: Vec3,
    /// In metres. `None` for a model with no size.
    pub height: Option<f32>,
    /// The height of the plane that the character will stand on.
    pub(super) floor: f32,
}

/// The times of poses that are evenly spread over a clip, from its start to its end.
pub(super) fn times(clip: &Animation) -> impl ExactSizeIterator<Item = f32> {
    let (start, length) = (clip.time_slice().start, clip.length());
    let steps = ((length * RATE).round() as usize).clamp(*POSES.start(), *POSES.end());
    (0..steps + 1).map(move |step| start + length * step as f32 / steps as f32)
}

impl ClipSampler {
    pub fn of(original: &Graph, model: Handle<Node>) -> Self {
        let mut graph = Graph::new();
        *graph.physics.gravity = *original.physics.gravity;
        let (all, untouched) = (&mut |_, _: &_| true, &mut |_, _: &mut _| {});
        let (copy, copies) =
            original.copy_node(model, &mut graph, false, all, untouched, &mut |_, _, _| {});
        let (root, parent) = (graph.get_root(), original[model].parent());
        graph[copy]
            .local_transform_mut()
            .set_position(Vec3::zeros());
        graph[root]
            .local_transform_mut()
            .set_rotation(nodes::world_rotation(original, parent))
            .set_scale(nodes::world_scale(original, parent));
        graph.update_hierarchical_data();
        let (up, skin) = (nodes::up(&graph), Skin::of(&graph, root));
        let fit = FitPreview::default().fit(&DynamicCapsule::default(), &graph, root);
        // Nothing is fitted to a model in millimetres.
        let points = fit
            .as_ref()
            .map_or_else(|| skin.posed(&graph), |fit| fit.points.clone());
        let (bottom, top) = span(&points, up);
        let legs = LegChain::all(&graph, copy);
        let samples = skin.sample(SAMPLES);
        Self {
            soles: skin.soles(&graph, up, &legs),
            middle: middle(&samples.posed(&graph)),
            samples,
            height: Some(top - bottom).filter(|height| height.is_normal() && *height > 0.0),
            floor: fit.map_or(bottom, |fit| fit.begin.dot(&up) - fit.radius),
            moved: Vec::new(),
            legs,
            up,
            graph,
            copies,
        }
    }

    /// A copy of `clip` to show poses from. What it leaves alone is as the model has it.
    pub(super) fn load(&mut self, clip: &Animation) -> Animation {
        for (node, transform) in self.moved.drain(..) {
            self.graph[node].set_local_transform(transform);
        }
        let targets = clip.track_bindings().values();
        let targets = targets.filter_map(|binding| self.copies.inner().get(&binding.target));
        self.moved
            .extend(targets.map(|node| (*node, self.graph[*node].local_transform().clone())));
        let mut clip = clip.clone();
        clip.set_loop(false);
        clip
    }

    pub(super) fn show(&mut self, clip: &mut Animation, time: f32) {
        clip.set_time_position(time).tick(0.0);
        for (target, pose) in clip.pose().poses() {
            if let Some(copy) = self.copies.inner().get(target) {
                pose.values.apply(&mut self.graph[*copy]);
            }
        }
    }

    /// Where a node of the model is at the start of a clip.
    pub fn place(&mut self, clip: &Animation, node: Handle<Node>) -> Vec3 {
        self.places(clip, clip.time_slice().start, [node])[0]
    }

    /// Where nodes of the model are at this time of a clip.
    pub fn places<const N: usize>(
        &mut self,
        clip: &Animation,
        time: f32,
        bones: [Handle<Node>; N],
    ) -> [Vec3; N] {
        let mut clip = self.load(clip);
        self.show(&mut clip, time);
        bones.map(|mut bone| {
            self.copies.map(&mut bone);
            nodes::world_position(&self.graph, bone)
        })
    }

    /// The way to the first of two bones from the second, at even steps from a clip's start to its end.
    pub fn gaps(&mut self, clip: &Animation, mut bones: [Handle<Node>; 2]) -> Vec<Vec3> {
        bones.iter_mut().for_each(|bone| _ = self.copies.map(bone));
        let mut clip = self.load(clip);
        let gaps = times(&clip).map(|time| {
            self.show(&mut clip, time);
            let [first, second] = bones.map(|bone| nodes::world_position(&self.graph, bone));
            first - second
        });
        gaps.collect()
    }

    /// `None` for a clip with no length, or a model with no size.
    pub fn play(&mut self, clip: &Animation) -> Option<Motion> {
        let height = self.height.filter(|_| clip.length() > 0.0)?;
        let mut clip = self.load(clip);
        let (mut soles, mut samples) = (Vec::new(), Vec::new());
        for time in times(&clip) {
            self.show(&mut clip, time);
            self.graph.update_hierarchical_data();
            soles.push(self.soles.posed(&self.graph));
            samples.push(self.samples.posed(&self.graph));
        }
        let motion = Motion {
            step: clip.length() / (soles.len() - 1) as f32,
            feet: self.soles.by_bone(),
            lows: soles
                .iter()
                .map(|pose| span(pose, self.up).0 - self.floor)
                .collect(),
            soles,
            samples,
            up: self.up,
            floor: self.floor,
            height,
        };
        (!motion.feet.is_empty()).then_some(motion)
    }
}
