//! Getting up: from the pose that a ragdoll has left, through a clip, to the pipeline's own pose.
//!
//! ```text
//! the offset of where it lay   ######~~~...
//! the clip                     ##################~~~..
//! the pipeline's pose                           ..~~~####
//! ```
//!
//! What is drawn follows that at a limited speed, so nothing in a clip or a level makes a joint leap.

use super::{BoneSet, Clearance, GetUpClip, HeldPose, Model};
use crate::{
    geometry::{saved_fields, scale_of, shortest_turn, smoothstep, Vec3},
    present::Edits,
};
use fyrox::{
    core::algebra::{Isometry3, UnitQuaternion},
    scene::graph::Graph,
};

/// Seconds in which the offset of where the body lay dies away.
const BLEND_IN: f32 = 0.6;
/// Seconds in which the clip gives way to the pipeline's pose.
const BLEND_OUT: f32 = 0.35;
/// Metres per second, for a person.
const FASTEST_JOINT: f32 = 3.8;
/// The least share of a tick that the clip goes on by while the joints catch up with it.
const SLOWEST: f32 = 0.25;
/// Metres per second, for a person, at which the pose is lifted out of the ground and let down again.
const LIFT_SPEED: f32 = 0.9;
/// The share of a clip for which the body keeps to the slope that it lay on.
const ON_THE_SLOPE: f32 = 0.55;

pub struct RiseInput<'a> {
    pub model: &'a Model,
    pub clip: Option<&'a mut GetUpClip>,
    /// In the body's space.
    pub up: Vec3,
    pub dt: f32,
}

/// Places and directions are in the body's space.
#[derive(Clone, Debug, Default)]
pub struct Rise {
    drawn: HeldPose,
    /// Of where the body lay from the pose that it goes over into. The first tick finds it, since the
    /// model has been turned by then.
    offset: Option<HeldPose>,
    /// Seconds played.
    time: f32,
    /// The clip's times at which it is entered and left.
    entry: f32,
    exit: f32,
    /// The ground's normal, and the point under the capsule.
    normal: Vec3,
    floor: Vec3,
    /// Metres that the pose is raised by.
    lift: f32,
    /// The share of the way to its pose that the last tick left for later.
    lag: f32,
}

saved_fields!(Rise: drawn, offset, time, entry, exit, normal, floor, lift, lag);

impl Rise {
    /// `played` is the part of the clip to play, in seconds.
    pub fn new(lying: HeldPose, played: [f32; 2], normal: Vec3, floor: Vec3) -> Self {
        let [entry, exit] = played;
        Self {
            drawn: lying,
            entry,
            exit,
            normal,
            floor,
            ..Default::default()
        }
    }

    pub fn fits(&self, bones: &BoneSet) -> bool {
        bones.fits(&self.drawn)
    }

    fn length(&self) -> f32 {
        (self.exit - self.entry).max(BLEND_IN)
    }

    /// A pose that is itself too fast to catch up with is waited for only so long.
    pub fn is_over(&self) -> bool {
        let is_there = self.lift == 0.0 && self.lag == 0.0;
        self.time >= self.length() + if is_there { 0.0 } else { BLEND_OUT }
    }

    /// Leaves what is drawn where it is, though the body has jumped by this much.
    pub fn stay_behind(&mut self, model: &Model, jolt: Vec3) {
        model.bones.carry(&mut self.drawn, &(-jolt).into());
    }

    /// Poses the bones, which have the pipeline's pose. `clear` measures a pose against the level, as if
    /// it were raised by some metres.
    pub fn show(
        &mut self,
        graph: &mut Graph,
        edits: &mut Edits,
        input: &mut RiseInput,
        clear: impl FnOnce(&Graph, f32) -> Clearance,
    ) {
        let (model, bones) = (input.model, &input.model.bones);
        if input.dt == 0.0 {
            return bones.write(graph, edits, &self.drawn);
        }
        let under = bones.read(graph);
        let offset = self.offset.take().unwrap_or_else(|| {
            self.drawn
                .minus(&self.clip_over(graph, edits, input, &under))
        });
        self.time += input.dt * (1.0 - self.lag).max(SLOWEST);
        let mut pose = self.clip_over(graph, edits, input, &under);
        pose.add(
            self.offset.insert(offset),
            1.0 - smoothstep(self.time / BLEND_IN),
        );

        // A metre is a metre to a character that lives among things made for people.
        let pace = scale_of(model.height) * input.dt;
        bones.write(graph, edits, &pose);
        let (clearance, share) = (clear(graph, self.lift), self.clip_share());
        let most = LIFT_SPEED * pace;
        self.lift = (clearance.depth * share).clamp(self.lift - most, self.lift + most);
        clearance.apply(graph, edits, model, share);
        pose.take_turns(bones.read(graph));
        bones.carry(&mut pose, &(input.up * self.lift).into());
        self.follow(graph, edits, bones, &pose, FASTEST_JOINT * pace);
    }

    /// Draws as much of the way to `pose` as takes no joint further than `most` metres.
    fn follow(
        &mut self,
        graph: &mut Graph,
        edits: &mut Edits,
        bones: &BoneSet,
        pose: &HeldPose,
        most: f32,
    ) {
        /// A joint goes round an arc, so the share is found in a few rounds.
        const ROUNDS: usize = 6;
        let mut draw = |pose: &HeldPose| -> Vec<_> {
            edits.undo(graph);
            bones.write(graph, edits, pose);
            let places = bones
                .handles()
                .map(|bone| bones.matrix(graph, bone).column(3).xyz());
            places.collect()
        };
        let (before, last) = (draw(&self.drawn), self.drawn.clone());
        let mut share = 1.0;
        for _ in 0..ROUNDS {
            self.drawn.clone_from(&last);
            self.drawn.blend_towards(pose, share);
            self.lag = 1.0 - share;
            let moves = draw(&self.drawn)
                .into_iter()
                .zip(&before)
                .map(|(a, b)| (a - b).norm());
            let furthest = moves.fold(0.0, f32::max);
            if furthest <= most {
                break;
            }
            share *= 0.95 * most / furthest;
        }
    }

    fn clip_share(&self) -> f32 {
        smoothstep((self.length() - self.time) / BLEND_OUT)
    }

    /// The clip's pose, as much as it covers the pose `under` it.
    fn clip_over(
        &self,
        graph: &mut Graph,
        edits: &mut Edits,
        input: &mut RiseInput,
        under: &HeldPose,
    ) -> HeldPose {
        let Some(clip) = input.clip.as_mut() else {
            return under.clone();
        };
        let (bones, time) = (&input.model.bones, (self.entry + self.time).min(self.exit));
        clip.show(graph, edits, time);
        let mut pose = bones.read(graph);
        edits.undo(graph);

        let upright = smoothstep((time / clip.length() - ON_THE_SLOPE) / (1.0 - ON_THE_SLOPE));
        let slope = shortest_turn(input.up, self.normal, Vec3::x());
        let tilt = UnitQuaternion::new(slope.scaled_axis() * (1.0 - upright));
        let tilt = Isometry3::rotation_wrt_point(tilt, self.floor.into());
        let shift = bones
            .matrix(graph, clip.model)
            .transform_vector(&clip.recentring());
        bones.carry(&mut pose, &(tilt * Isometry3::from(shift)));
        pose.blend_towards(under, 1.0 - self.clip_share());
        pose
    }
}
