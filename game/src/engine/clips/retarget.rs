//! Plays a clip on one skeleton and records it on another.

use super::{
    repair_rotations,
    tracks::{apply_track, for_each_track, is_idle, thinned, track_of, with_tracks},
};
use crate::{
    anim::{rotation_of, Hands, Landmarks, Retargeter},
    engine::{
        self, nodes,
        rig::{Instance, RestMemory, Search},
    },
    geometry::Vec3,
    skeleton::Humanoid,
};
use fyrox::{
    core::{
        algebra::{Matrix3, Matrix4},
        pool::Handle,
    },
    generic_animation::{track::Track, value::ValueBinding},
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node, transform::Transform},
};
use std::{fmt, sync::Arc};

/// Poses a second. A foot is down for a tenth of a second in a sprint.
const RATE: f32 = 60.0;
/// Seconds. A pose takes a millisecond to work out, and a longer clip has slow motion, so such a clip
/// is sampled at half the rate.
const BRISK: f32 = 2.0;
/// A very long clip is sampled at a lower rate still.
const MOST_POSES: f32 = 900.0;

/// A model that [`retarget`](crate::retarget) cannot use. Its text names the node and what it lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotHumanoid(String);

impl fmt::Display for NotHumanoid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "\"{}\" does not stand upright on two legs with two arms, so no clip can be retargeted \
             to or from it. Use clips that were made for its own skeleton.",
            self.0
        )
    }
}

impl std::error::Error for NotHumanoid {}

/// A part of a person's skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// With the hips, and all that they hang from.
    Legs,
    /// The spine, the neck and the head.
    Trunk,
    /// From the collar bones to the hands.
    Arms,
    /// Fingers, tails, props and control bones.
    Details,
}

impl Region {
    /// The error allowed in the region's tracks, as a multiple of the error allowed in the legs,
    /// which must meet the floor.
    pub fn slack(self) -> f32 {
        match self {
            Self::Legs => 1.0,
            Self::Trunk | Self::Arms => 2.5,
            Self::Details => 10.0,
        }
    }
}

/// The bones that turn to put a hand somewhere.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub upper: Handle<Node>,
    pub lower: Option<Handle<Node>>,
    pub hand: Option<Handle<Node>>,
    /// The wrist, and the direction of the fingers, in the space of the arm's last bone.
    pub wrist: Vec3,
    pub fingers: Vec3,
}

impl Arm {
    /// The left arm is side 0.
    pub fn of(model: &Instance, body: &Humanoid, side: usize) -> Self {
        let (nodes, arm) = (&body.tree.nodes, &body.arms[side]);
        let elbow = arm.lower.unwrap_or(arm.upper);
        let to_last = nodes[arm.end.unwrap_or(elbow)]
            .matrix
            .try_inverse()
            .unwrap_or_default();
        Self {
            upper: model.handle(arm.upper),
            lower: arm.lower.map(|bone| model.handle(bone)),
            hand: arm.end.map(|bone| model.handle(bone)),
            wrist: to_last.transform_point(&arm.tip.into()).coords,
            fingers: to_last.transform_vector(&(arm.tip - nodes[elbow].origin())),
        }
    }
}

/// A model whose skeleton is a person's.
pub struct HumanoidRig {
    pub(in crate::engine) instance: Instance,
    body: Arc<Humanoid>,
    /// Each node's local transform, for the channels that a clip leaves alone.
    transforms: Vec<Transform>,
    /// From the rest space to the space of the model's node.
    to_model: Matrix4<f32>,
    /// From the rest space to the world.
    to_world: Matrix4<f32>,
}

/// The number of even steps in which a clip is recorded on another skeleton.
pub fn pose_count(clip: &Animation) -> usize {
    let rate = if clip.length() > BRISK {
        RATE / 2.0
    } else {
        RATE
    };
    (clip.length() * rate).round().clamp(1.0, MOST_POSES) as usize
}

/// A copy of `like`, with its position, rotation and scale set to give this matrix.
fn with_matrix(like: &Transform, matrix: Matrix4<f32>) -> Transform {
    let mut axes: Matrix3<f32> = matrix.fixed_view::<3, 3>(0, 0).into();
    let scale = Vec3::from_fn(|axis, _| axes.column(axis).norm().copysign(like.scale()[axis]));
    axes *= Matrix3::from_diagonal(&scale.map(f32::signum));
    let rotation = like.pre_rotation().inverse() * rotation_of(axes) * **like.post_rotation();
    let mut transform = like.clone();
    transform.set_rotation(rotation).set_scale(scale);
    let offset = matrix.column(3).xyz() - transform.matrix().column(3).xyz();
    transform.offset(offset);
    transform
}

impl HumanoidRig {
    /// The skeleton under `model`, which stands against the graph's gravity.
    pub fn of(graph: &Graph, model: Handle<Node>) -> Result<Self, NotHumanoid> {
        let mut rig = Self::at_rest(&Search::of_model(graph, model, engine::up(graph)))?;
        for (index, transform) in rig.transforms.iter_mut().enumerate().skip(1) {
            transform.clone_from(graph[rig.instance.handle(index)].local_transform());
        }
        Ok(rig)
    }

    /// The model that the search starts from, in its rest pose.
    pub(crate) fn at_rest(search: &Search) -> Result<Self, NotHumanoid> {
        let graph = search.graph;
        let model = search.start;
        let node = graph
            .try_get_node(model)
            .map_err(|_| NotHumanoid(model.to_string()))?;
        let unfit = || NotHumanoid(node.name_owned());
        let (instance, transforms) =
            Instance::read(search, &mut RestMemory::default()).map_err(|_| unfit())?;
        let body = instance.skeleton().humanoid();
        let body = body
            .filter(|body| body.leg_length().is_normal())
            .ok_or_else(unfit)?
            .clone();
        let to_top = body.tree.nodes[body.tree.top]
            .matrix
            .try_inverse()
            .ok_or_else(unfit)?;
        let between = nodes::ancestry(graph, instance.top()).take_while(|(node, _)| *node != model);
        Ok(Self {
            to_model: between.fold(to_top, |below, (_, node)| {
                node.local_transform().matrix() * below
            }),
            to_world: search.placement(instance.top()) * to_top,
            instance,
            body,
            transforms,
        })
    }

    /// Whether every bone still hangs where it did.
    pub(crate) fn is_whole(&self, graph: &Graph) -> bool {
        self.bones()
            .all(|bone| self.instance.still_has(graph, bone))
    }

    /// The nodes that move some of the body.
    fn bones(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.transforms.len()).filter(|node| self.body.is_bone[*node])
    }

    fn handle(&self, index: usize) -> Handle<Node> {
        self.instance.handle(index)
    }

    /// The direction that the model faces, in world space.
    pub fn front(&self) -> Vec3 {
        self.to_world.transform_vector(&self.body.front).normalize()
    }

    /// The up and the front, in the model's own space.
    pub(crate) fn own_axes(&self) -> [Vec3; 2] {
        [self.body.up, self.body.front]
            .map(|axis| self.to_model.transform_vector(&axis).normalize())
    }

    /// From the rest space to the model's own.
    pub(crate) fn to_model(&self) -> &Matrix4<f32> {
        &self.to_model
    }

    /// Metres from the hips to the floor.
    pub fn leg_length(&self) -> f32 {
        self.body.leg_length() * self.to_world.transform_vector(&self.body.up).norm()
    }

    /// How far the rest pose is from standing straight and square, in leg lengths.
    pub fn slouch(&self) -> f32 {
        self.body.slouch()
    }

    /// The bone that carries the legs and the spine.
    pub fn hips(&self) -> Handle<Node> {
        self.handle(self.body.spine[0])
    }

    /// The bone that carries the upper half.
    pub fn waist(&self) -> Option<Handle<Node>> {
        self.body.waist().map(|bone| self.handle(bone))
    }

    /// The part that a node is in.
    pub fn region(&self, node: Handle<Node>) -> Region {
        let body = &self.body;
        let carries = |bone: usize| {
            body.tree
                .lineage(bone)
                .any(|above| self.handle(above) == node)
        };
        let [legs, arms] = [&body.legs, &body.arms].map(|limbs| {
            let mut bones = limbs
                .iter()
                .flat_map(|limb| [Some(limb.upper), limb.lower, limb.end, limb.extra])
                .flatten();
            bones.any(carries)
        });
        let mut trunk = body.spine.iter().chain(&body.neck);
        if legs {
            Region::Legs
        } else if trunk.any(|bone| carries(*bone)) {
            Region::Trunk
        } else if arms {
            Region::Arms
        } else {
            Region::Details
        }
    }

    /// The left thigh and the right.
    pub fn thighs(&self) -> [Handle<Node>; 2] {
        self.body.legs.each_ref().map(|leg| self.handle(leg.upper))
    }

    /// The left upper arm and the right.
    pub fn upper_arms(&self) -> [Handle<Node>; 2] {
        self.body.arms.each_ref().map(|arm| self.handle(arm.upper))
    }

    /// The left foot and the right, or what each leg ends in.
    pub fn feet(&self) -> [Handle<Node>; 2] {
        let legs = self.body.legs.each_ref();
        legs.map(|leg| self.handle(leg.end.or(leg.lower).unwrap_or(leg.upper)))
    }

    /// The left arm and the right.
    pub(crate) fn arms(&self) -> [Arm; 2] {
        [0, 1].map(|side| Arm::of(&self.instance, &self.body, side))
    }

    /// In the rest space, at this time of a clip.
    pub(in crate::engine) fn landmarks(&self, clip: &Animation, time: f32) -> Landmarks {
        self.body.landmarks(&self.pose(clip, time))
    }

    fn pose(&self, clip: &Animation, time: f32) -> Vec<Matrix4<f32>> {
        let nodes = &self.body.tree.nodes;
        let mut transforms = self.transforms.clone();
        for_each_track(clip, |node, track| {
            if let Some(index) = self.instance.index_of(node) {
                apply_track(track, time, &mut transforms[index]);
            }
        });
        let mut pose = self.body.rest();
        for index in self.body.tree.top + 1..pose.len() {
            pose[index] = pose[nodes[index].parent] * transforms[index].matrix();
        }
        pose
    }

    /// The local transforms that put the `bones` where `pose` has them. `None` if any is not finite.
    fn locals(&self, pose: &[Matrix4<f32>], bones: &[usize]) -> Option<Vec<Transform>> {
        let locals = bones.iter().map(|&bone| {
            let local = pose[self.body.tree.nodes[bone].parent].try_inverse()? * pose[bone];
            local
                .norm()
                .is_finite()
                .then(|| with_matrix(&self.transforms[bone], local))
        });
        locals.collect()
    }

    /// Retargets `clip` from `source` to this skeleton, and makes it `stretch` times as long. The
    /// result has a track for each channel that differs from the graph's, with `slack` times the
    /// usual error.
    pub fn adopt(&self, source: &Self, clip: &Animation, stretch: f32, slack: f32) -> Animation {
        self.adopt_with_hands(source, clip, Hands::Relaxed, stretch, slack)
    }

    /// As [`Self::adopt`], with the fingers in this shape.
    pub fn adopt_with_hands(
        &self,
        source: &Self,
        clip: &Animation,
        hands: Hands,
        stretch: f32,
        slack: f32,
    ) -> Animation {
        let count = pose_count(clip) as f32;
        self.record(source, clip, hands, count, stretch, |bone, track| {
            let track = thinned(track, slack * self.region(self.handle(bone)).slack());
            (!is_idle(&track, &self.transforms[bone])).then_some(track)
        })
    }

    /// As [`Self::adopt`], for a clip that is not stored: in this many steps, with every position and
    /// rotation track.
    pub(in crate::engine) fn adopt_whole(
        &self,
        source: &Self,
        clip: &Animation,
        hands: Hands,
        steps: f32,
    ) -> Animation {
        self.record(source, clip, hands, steps, 1.0, |_, track| {
            (*track.value_binding() != ValueBinding::Scale).then_some(track)
        })
    }

    /// Samples the clip in `count` steps. `finish` is given each track with its bone, and may drop
    /// the track.
    fn record(
        &self,
        source: &Self,
        clip: &Animation,
        hands: Hands,
        count: f32,
        stretch: f32,
        finish: impl Fn(usize, Track) -> Option<Track>,
    ) -> Animation {
        repair_rotations(clip);
        let retargeter = Retargeter::new(&source.body, &self.body, hands);
        let bones: Vec<_> = self.bones().collect();
        let start = clip.time_slice().start;
        let length = clip.length();
        let frames = (0..=count as usize).filter_map(|frame| {
            let time = length * frame as f32 / count;
            let pose = retargeter.pose(&source.pose(clip, start + time));
            Some((time * stretch, self.locals(&pose, &bones)?))
        });
        let frames: Vec<_> = frames.collect();

        let mut tracks = Vec::new();
        for (place, &bone) in bones.iter().enumerate().filter(|_| !frames.is_empty()) {
            let keys: Vec<_> = frames
                .iter()
                .map(|(time, locals)| (*time, &locals[place]))
                .collect();
            let channels = [
                ValueBinding::Position,
                ValueBinding::Rotation,
                ValueBinding::Scale,
            ];
            let all = channels
                .iter()
                .filter_map(|channel| track_of(channel, &keys));
            let kept = all.filter_map(|track| finish(bone, track));
            tracks.extend(kept.map(|track| (self.handle(bone), track)));
        }
        let mut adopted = with_tracks(clip, tracks);
        adopted.set_root_motion_settings(None);
        adopted.set_time_slice(0.0..length * stretch);
        for signal in adopted.signals_mut() {
            signal.time = (signal.time - start) * stretch;
        }
        adopted.rewind();
        adopted
    }

    /// Gives `clip` a track for the position and the rotation of every bone.
    pub(crate) fn complete(&self, graph: &Graph, clip: &mut Animation) {
        let channels = self.bones().flat_map(|bone| {
            [ValueBinding::Position, ValueBinding::Rotation]
                .map(|channel| (self.handle(bone), channel))
        });
        super::complete(graph, clip, &channels.collect::<Vec<_>>());
    }
}
