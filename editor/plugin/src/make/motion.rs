//! Measures clips by playing them on a copy of the model.

use crate::nodes::{self, direction, level, Vec3};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::NodeHandleMap,
    scene::{
        animation::{Animation, BoundValueCollectionExt},
        graph::Graph,
        node::Node,
    },
};
use std::f32::consts::TAU;
use surefoot::{DynamicCapsule, FitPreview};

/// Poses looked at in a clip.
const SAMPLES: usize = 96;
/// Pairs of steps in one clip.
const MOST_CYCLES: u8 = 6;
/// The share of the model's height, over the lowest bone, that the feet's bones come down to.
const FOOT_HEIGHT: f32 = 0.03;
/// A foot is down in this share of its own rise and fall, or of the model's height if that is more.
const STANCE: f32 = 0.1;
const PLANTED: f32 = 0.02;
/// A planted foot agrees with the usual speed if it is within this share of it, and this share of
/// them must. Feet that do not move back steadily fit no speed.
const AGREEMENT: f32 = 0.35;
const QUORUM: f32 = 0.3;
/// Heights per second. Slower feet belong to a clip that travels, or does not walk.
const MIN_PACE: f32 = 0.1;
/// Heights covered in one playing of a clip. A sprinter covers 3. Feet that only flick at the ground
/// seem to cover more, and would be played in slow motion.
const MAX_CYCLE: f32 = 4.0;
/// How well the planted feet must agree on a direction, from 0 to 1, for it to be the way that the
/// model looks. Feet that drag on their way forwards do not.
const MAJORITY: f32 = 0.5;
/// The share of its height that a model must sink by for a jump to have a wind-up.
const WIND_UP: f32 = 0.03;

/// A copy of a model, placed as the original is in the world.
pub struct StandIn {
    graph: Graph,
    root: Handle<Node>,
    copies: NodeHandleMap<Node>,
    fit: FitPreview,
    up: Vec3,
    /// The level direction of the model's own +Z.
    front: Vec3,
}

/// The heights that the skin spans, and the places of the bones that carry it.
struct Pose {
    bottom: f32,
    top: f32,
    bones: Vec<Vec3>,
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The lowest and the highest of the points.
fn span<'a>(points: impl IntoIterator<Item = &'a Vec3>, up: Vec3) -> (f32, f32) {
    let heights = points.into_iter().map(|point| point.dot(&up));
    heights.fold((f32::MAX, f32::MIN), |(low, high), height| {
        (low.min(height), high.max(height))
    })
}

impl StandIn {
    pub fn of(original: &Graph, model: Handle<Node>) -> Self {
        let mut graph = Graph::new();
        *graph.physics.gravity = *original.physics.gravity;
        let (all, untouched) = (&mut |_, _: &_| true, &mut |_, _: &mut _| {});
        let (_, copies) =
            original.copy_node(model, &mut graph, false, all, untouched, &mut |_, _, _| {});
        let (root, parent) = (graph.get_root(), original[model].parent());
        graph[root]
            .local_transform_mut()
            .set_rotation(nodes::world_rotation(original, parent))
            .set_scale(nodes::world_scale(original, parent));
        let up = nodes::up(&graph);
        Self {
            up,
            front: nodes::heading(nodes::world_rotation(original, model) * Vec3::z(), up),
            graph,
            root,
            copies,
            fit: FitPreview::default(),
        }
    }

    fn pose(&mut self) -> Option<Pose> {
        let fit = self
            .fit
            .fit(&DynamicCapsule::default(), &self.graph, self.root)?;
        let (bottom, top) = span(&fit.points, self.up);
        let bones = fit
            .used
            .iter()
            .map(|bone| nodes::world_position(&self.graph, *bone));
        Some(Pose {
            bottom,
            top,
            bones: bones.collect(),
        })
    }

    /// In metres, as it is posed now.
    pub fn height(&mut self) -> Option<f32> {
        let pose = self.pose()?;
        Some(pose.top - pose.bottom).filter(|height| height.is_normal() && *height > 0.0)
    }

    fn show(&mut self, clip: &mut Animation, sample: usize) {
        let time = clip.time_slice().start + sample as f32 * clip.length() / SAMPLES as f32;
        clip.set_time_position(time).tick(0.0);
        for (target, pose) in clip.pose().poses() {
            if let Some(copy) = self.copies.inner().get(target) {
                pose.values.apply(&mut self.graph[*copy]);
            }
        }
    }

    /// Where a node of the model is at the start of a clip.
    pub fn place(&mut self, clip: &Animation, mut node: Handle<Node>) -> Vec3 {
        self.copies.map(&mut node);
        self.show(&mut clip.clone(), 0);
        nodes::world_position(&self.graph, node)
    }

    /// How many times the feet go round in a gait's clip, and the share of a cycle by which the left
    /// one is highest after its start: the strongest harmonic of one foot's height over the other.
    pub fn rhythm(&mut self, clip: &Animation, mut feet: [Handle<Node>; 2]) -> (u8, f32) {
        feet.iter_mut().for_each(|foot| _ = self.copies.map(foot));
        let mut clip = clip.clone();
        let heights = (0..SAMPLES).map(|sample| {
            self.show(&mut clip, sample);
            let [left, right] = feet.map(|foot| nodes::world_position(&self.graph, foot));
            (left - right).dot(&self.up)
        });
        let heights: Vec<_> = heights.collect();
        let harmonics = (1..=MOST_CYCLES).map(|cycles| {
            let waves = heights.iter().enumerate().map(|(sample, height)| {
                let angle = TAU * f32::from(cycles) * sample as f32 / SAMPLES as f32;
                Vector2::new(angle.cos(), angle.sin()) * *height
            });
            (cycles, waves.sum::<Vector2<f32>>())
        });
        let strongest = harmonics.max_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
        strongest.map_or((1, 0.0), |(cycles, wave)| {
            (cycles, wave.y.atan2(wave.x) / TAU)
        })
    }

    /// Poses evenly spread over the clip, and the seconds between two.
    fn play(&mut self, clip: &Animation) -> Option<(Vec<Pose>, f32)> {
        let step = Some(clip.length() / SAMPLES as f32).filter(|step| *step > 0.0)?;
        let mut clip = clip.clone();
        let poses = (0..SAMPLES).map(|index| {
            self.show(&mut clip, index);
            self.pose()
        });
        Some((poses.collect::<Option<_>>()?, step))
    }

    /// The world velocity at which a gait's planted feet stand still, if there is one.
    pub fn stride(&mut self, clip: &Animation) -> Option<Vec3> {
        let ((poses, step), up) = (self.play(clip)?, self.up);
        let height = poses
            .iter()
            .map(|pose| pose.top - pose.bottom)
            .fold(0.0, f32::max);
        let path = |bone: usize| poses.iter().filter_map(move |pose| pose.bones.get(bone));
        let (floor, _) = span(poses.iter().flat_map(|pose| &pose.bones), up);
        let mut contacts = Vec::new();
        for bone in 0..poses[0].bones.len() {
            let (low, high) = span(path(bone), up);
            if low < floor + FOOT_HEIGHT * height {
                let down = low + (STANCE * (high - low)).max(PLANTED * height);
                let moves = path(bone).zip(path(bone).skip(1));
                let planted = moves.filter(|(from, to)| from.dot(&up).max(to.dot(&up)) < down);
                contacts.extend(planted.map(|(from, to)| level(from - to, up) / step));
            }
        }
        let trend = contacts.iter().copied().filter_map(direction).sum::<Vec3>();
        let is_clear = trend.norm() > MAJORITY * contacts.len() as f32;
        let ahead = direction(if is_clear { trend } else { self.front })?;
        let speeds = contacts.iter().map(|contact| contact.dot(&ahead));
        let speeds: Vec<_> = speeds.filter(|speed| *speed > 0.0).collect();
        let speed = median(speeds.iter().copied())?;
        let steady = speeds
            .iter()
            .filter(|s| (*s - speed).abs() < AGREEMENT * speed);
        let is_sound = steady.count() as f32 >= QUORUM * speeds.len() as f32
            && speed > MIN_PACE * height
            && speed * clip.length() < MAX_CYCLE * height;
        is_sound.then(|| ahead * speed)
    }

    /// The seconds for which a jump's clip sinks before it pushes off. The body leaves the ground
    /// at once, so they would be played in the air. After a take-off's clip, the push is skipped too.
    pub fn wind_up(&mut self, clip: &Animation, skips_push: bool) -> Option<f32> {
        let (poses, step) = self.play(clip)?;
        let spans: Vec<_> = poses.iter().map(|pose| (pose.bottom, pose.top)).collect();
        let (floor, top) = spans[0];
        let height = top - floor;
        let planted = spans
            .iter()
            .take_while(|(low, _)| *low < floor + PLANTED * height);
        let tops = planted.map(|(_, top)| *top).enumerate();
        let lift_off = tops.clone().count().min(SAMPLES / 2);
        let (index, lowest) = tops.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let rises = spans[index..]
            .iter()
            .any(|(_, top)| *top > lowest + WIND_UP * height);
        let skipped = if skips_push {
            lift_off.max(index)
        } else {
            index
        };
        (rises && top - lowest > WIND_UP * height).then_some(skipped as f32 * step)
    }
}
