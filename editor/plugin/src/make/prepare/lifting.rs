//! Bends a clip's legs to lift the feet that it drags, and to hold those that slip.
//!
//! Lengths in the constants are shares of the model's height.

use super::{
    motion::Motion,
    sampler::{times, ClipSampler},
    timing::turn_in_parent,
};
use crate::{
    scene::{
        nodes::{self, Vec3},
        skin::middle,
    },
    trial::PLANTED,
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    generic_animation::value::ValueBinding,
    scene::{animation::Animation, graph::Graph, node::Node, transform::Transform},
};
use parry3d::glamx::{Quat, Vec3A};
use std::{collections::BTreeMap, ops::Range};
use surefoot::editor::{replace_tracks, track_of, Chain, Knee, LegChain};

/// How far a planted foot may press into the floor, and how far over it one that swings must be.
const DIP: f32 = 0.004;
const CLEARANCE: f32 = 0.007;
/// A clip in which no foot needs more of a lift than this is left as it was made.
const TOLERATED: f32 = 0.012;
/// The share of a gait's speed within which its planted feet must mostly keep: 0.44 m/s in a run. The
/// rest of the time is their coming down and leaving.
const SLIDING: f32 = 0.11;
const MOSTLY: f32 = 0.65;
/// The shares of that speed between which a foot goes from slipping to skidding, and how far over the
/// floor it must then be.
const SKID: Range<f32> = 0.35..0.65;
const SKID_CLEARANCE: f32 = 0.02;
/// How far a foot is moved along the floor at most.
const MOST_SHIFT: f32 = 0.04;
/// How strongly a straight knee is told to go forwards, as a share of the leg's length.
const KNEE_BIAS: f32 = 0.02;

fn rotation(turn: Quat) -> UnitQuaternion<f32> {
    UnitQuaternion::new_normalize(turn.to_array().into())
}

/// The local transforms that move a leg's end by `shift`, with its foot still turned as it was. `tip` is
/// where a leg with no foot ends.
fn bent(
    graph: &Graph,
    leg: &LegChain,
    tip: Vec3,
    shift: Vec3,
    front: Vec3,
) -> Vec<(Handle<Node>, Transform)> {
    let fast = |point: Vec3| Vec3A::from_array(point.into());
    let ankle = leg.foot.map_or(tip, |foot| graph[foot].global_position());
    let joints = leg.bones.iter().map(|bone| graph[*bone].global_position());
    let mut chain = Chain::new(joints.chain([ankle]).map(fast));
    let knee = Knee {
        joint: leg.bones.len() / 2,
        bias: fast(front) * KNEE_BIAS * chain.length(),
    };
    chain.reach(fast(ankle + shift), knee, 0.0);
    let turned = |bone: Handle<Node>, turn: Quat| {
        let mut local = graph[bone].local_transform().clone();
        turn_in_parent(
            &mut local,
            nodes::world_rotation(graph, graph[bone].parent()),
            rotation(turn),
        );
        (bone, local)
    };
    let (mut locals, mut above) = (Vec::new(), Quat::IDENTITY);
    for (bone, turn) in leg.bones.iter().zip(chain.turns) {
        locals.push(turned(*bone, above.inverse() * turn));
        above = turn;
    }
    locals.extend(leg.foot.map(|foot| {
        if nodes::is_within(graph, foot, leg.bones[0]) {
            return turned(foot, above.inverse());
        }
        let mut local = graph[foot].local_transform().clone();
        let to_parent = graph[graph[foot].parent()].global_transform().try_inverse();
        local.offset(to_parent.unwrap_or_default().transform_vector(&shift));
        (foot, local)
    }));
    locals
}

/// One foot through a gait.
struct FootPath {
    leg: LegChain,
    /// Its vertices in each pose. The last pose is the first again.
    poses: Vec<Vec<Vec3>>,
}

/// For each pose, where a foot's lowest vertex is and how far it is to be moved.
type Shifts = Vec<(Vec3, Vec3)>;

impl FootPath {
    fn next(&self, pose: usize) -> &[Vec3] {
        let is_last = pose + 1 == self.poses.len();
        &self.poses[if is_last { 1 } else { pose + 1 }]
    }

    fn lowest(&self, pose: usize, up: Vec3) -> usize {
        let height = |at: &usize| self.poses[pose][*at].dot(&up);
        let vertices = 0..self.poses[pose].len();
        vertices
            .min_by(|a, b| height(a).total_cmp(&height(b)))
            .unwrap_or(0)
    }

    /// A foot must clear the floor by more the faster it swings along the `stride`, so that nothing jumps.
    fn lifts(&self, motion: &Motion, stride: Vec3) -> Shifts {
        let lifts = self.poses.iter().enumerate().map(|(pose, foot)| {
            let velocity = (middle(self.next(pose)) - middle(foot)) / motion.step;
            let swing = (velocity.dot(&stride) / stride.norm_squared()).clamp(0.0, 1.0);
            let least = motion.floor + (swing * (CLEARANCE + DIP) - DIP) * motion.height;
            let low = foot[self.lowest(pose, motion.up)];
            (low, motion.up * (least - low.dot(&motion.up)).max(0.0))
        });
        lifts.collect()
    }

    /// Holds the foot still where it slips a little, and lifts it clear where it skids. It makes up the
    /// distance while it is in the air.
    fn locks(&self, motion: &Motion, stride: Vec3) -> Shifts {
        let (up, steps) = (motion.up, self.poses.len() - 1);
        let (mut shifts, mut holds) = (Shifts::new(), Vec::new());
        for (pose, foot) in self.poses.iter().enumerate() {
            let at = self.lowest(pose, up);
            let slip = nodes::horizontal(self.next(pose)[at] - foot[at], up) + stride * motion.step;
            let share = slip.norm() / motion.step / stride.norm();
            let skid = ((share - SKID.start) / (SKID.end - SKID.start)).clamp(0.0, 1.0);
            let over = (foot[at].dot(&up) - motion.floor) / motion.height;
            let lift = (skid * (SKID_CLEARANCE + DIP) - DIP - over).max(0.0);
            shifts.push((foot[at], up * lift * motion.height));
            holds.push((if over < PLANTED { 1.0 - skid } else { 0.0 }, slip));
        }
        let held: f32 = holds[..steps].iter().map(|(hold, _)| hold).sum();
        if held == 0.0 || held == steps as f32 {
            return shifts;
        }
        let lost: Vec3 = holds[..steps].iter().map(|(hold, slip)| slip * *hold).sum();
        let mut offsets = vec![Vec3::zeros()];
        for (hold, slip) in &holds[..steps] {
            let regained = lost * (1.0 - hold) / (steps as f32 - held);
            offsets.push(offsets[offsets.len() - 1] - slip * *hold + regained);
        }
        // The middle of each footfall stays about where the clip has it.
        let weighed = offsets.iter().zip(&holds[..steps]);
        let mean = weighed
            .map(|(offset, (hold, _))| offset * *hold)
            .sum::<Vec3>()
            / held;
        for ((_, shift), offset) in shifts.iter_mut().zip(offsets) {
            *shift += (offset - mean).cap_magnitude(MOST_SHIFT * motion.height);
        }
        shifts
    }
}

impl ClipSampler {
    fn foot_paths(&self, motion: &Motion) -> Vec<FootPath> {
        let paths = self.legs.iter().map(|leg| {
            let is_in_leg = |bone| {
                let mut tops = [leg.bones[0]].into_iter().chain(leg.foot);
                tops.any(|top| nodes::is_within(&self.graph, bone, top))
            };
            let feet = motion.feet.iter();
            let feet = feet.filter(|foot| is_in_leg(self.soles.bone_of(foot[0])));
            let vertices: Vec<_> = feet.flatten().copied().collect();
            let poses = motion.soles.iter();
            FootPath {
                leg: leg.clone(),
                poses: poses
                    .map(|pose| vertices.iter().map(|at| pose[*at]).collect())
                    .collect(),
            }
        });
        paths.filter(|path| !path.poses[0].is_empty()).collect()
    }

    /// A gait that goes at `stride`, on a model that looks along `front`, with its feet out of the floor.
    /// `None` if they are already.
    pub fn lift_feet(&mut self, clip: &Animation, stride: Vec3, front: Vec3) -> Option<Animation> {
        let motion = self.play(clip)?;
        let paths = self.foot_paths(&motion).into_iter();
        let legs = Vec::from_iter(paths.map(|path| (path.lifts(&motion, stride), path.leg)));
        let mut lifts = legs.iter().flat_map(|(lifts, _)| lifts);
        let is_needed = lifts.any(|(_, lift)| lift.norm() > TOLERATED * motion.height);
        is_needed.then(|| self.shift_feet(clip, &legs, front))
    }

    /// The same gait with feet that keep still on the floor. `None` if they do already, or cannot.
    pub fn lock_feet(&mut self, clip: &Animation, stride: Vec3, front: Vec3) -> Option<Animation> {
        let motion = self.play(clip)?;
        let slide = motion
            .slide(stride, MOSTLY)
            .filter(|slide| *slide > SLIDING)?;
        let paths = self.foot_paths(&motion).into_iter();
        let legs = Vec::from_iter(paths.map(|path| (path.locks(&motion, stride), path.leg)));
        let locked = self.shift_feet(clip, &legs, front);
        (self.play(&locked)?.slide(stride, MOSTLY)? < slide).then_some(locked)
    }

    fn shift_feet(
        &mut self,
        clip: &Animation,
        legs: &[(Shifts, LegChain)],
        front: Vec3,
    ) -> Animation {
        let (mut shown, mut keys) = (self.load(clip), BTreeMap::<_, Vec<_>>::new());
        for (pose, time) in times(clip).enumerate() {
            self.show(&mut shown, time);
            self.graph.update_hierarchical_data();
            for (shifts, leg) in legs {
                let (tip, shift) = shifts[pose];
                for (bone, local) in bent(&self.graph, leg, tip, shift, front) {
                    keys.entry(bone).or_default().push((time, local));
                }
            }
        }
        let tracks = keys.iter().flat_map(|(copy, keys)| {
            let original = self.copies.inner().iter().find(|(_, known)| *known == copy);
            let keys: Vec<_> = keys.iter().map(|(time, local)| (*time, local)).collect();
            let channels = [ValueBinding::Position, ValueBinding::Rotation];
            channels.map(|channel| Some((*original?.0, track_of(&channel, &keys)?)))
        });
        replace_tracks(clip, tracks.flatten().collect())
    }
}
