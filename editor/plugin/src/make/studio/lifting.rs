//! Bends a clip's legs to lift the feet that it drags through the floor.
//!
//! Lengths in the constants are shares of the model's height.

use super::{
    stand_in::{times, StandIn},
    timing::turn_in_parent,
};
use crate::{
    nodes::{self, Vec3},
    skin::middle,
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    generic_animation::value::ValueBinding,
    scene::{animation::Animation, graph::Graph, node::Node, transform::Transform},
};
use parry3d::glamx::{Quat, Vec3A};
use std::collections::BTreeMap;
use surefoot::editor::{replace_tracks, track_of, Chain, Knee, LegChain};

/// How far a planted foot may press into the floor, and how far over it one that swings must be.
const DIP: f32 = 0.004;
const CLEARANCE: f32 = 0.007;
/// A clip in which no foot needs more of a lift than this is left as it was made.
const TOLERATED: f32 = 0.012;
/// How strongly a straight knee is told to go forwards, as a share of the leg's length.
const KNEE_BIAS: f32 = 0.02;

fn rotation(turn: Quat) -> UnitQuaternion<f32> {
    UnitQuaternion::new_normalize(turn.to_array().into())
}

/// The local transforms that raise a leg's end by `lift`, with its foot still turned as it was. `tip` is
/// where a leg with no foot ends.
fn bent(
    graph: &Graph,
    leg: &LegChain,
    tip: Vec3,
    lift: Vec3,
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
    chain.reach(fast(ankle + lift), knee, 0.0);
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
        local.offset(to_parent.unwrap_or_default().transform_vector(&lift));
        (foot, local)
    }));
    locals
}

impl StandIn {
    /// For each pose, the lowest of these vertices of the `soles`, and how far it must rise. A foot must
    /// clear the floor by more the faster it swings along the `stride`, so that nothing jumps.
    fn lifts(
        &self,
        soles: &[Vec<Vec3>],
        vertices: &[usize],
        stride: Vec3,
        step: f32,
    ) -> Vec<(Vec3, f32)> {
        let (up, height) = (self.up, self.height.unwrap_or(0.0));
        let feet = soles
            .iter()
            .map(|pose| Vec::from_iter(vertices.iter().map(|at| pose[*at])));
        let feet: Vec<_> = feet.collect();
        let lifts = feet.iter().enumerate().map(|(pose, foot)| {
            // The last pose is the first again.
            let next = if pose + 1 == feet.len() { 1 } else { pose + 1 };
            let velocity = (middle(&feet[next]) - middle(foot)) / step;
            let swing = (velocity.dot(&stride) / stride.norm_squared()).clamp(0.0, 1.0);
            let least = self.floor + (swing * (CLEARANCE + DIP) - DIP) * height;
            let lowest = foot.iter().min_by(|a, b| a.dot(&up).total_cmp(&b.dot(&up)));
            lowest.map_or((Vec3::zeros(), 0.0), |low| {
                (*low, (least - low.dot(&up)).max(0.0))
            })
        });
        lifts.collect()
    }

    /// A gait that goes at `stride`, on a model that looks along `front`, with its feet out of the floor.
    /// `None` if they are already.
    pub fn lift_feet(&mut self, clip: &Animation, stride: Vec3, front: Vec3) -> Option<Animation> {
        let motion = self.play(clip)?;
        let legs = self.legs.iter().map(|leg| {
            let is_in_leg = |bone| {
                let mut tops = [leg.bones[0]].into_iter().chain(leg.foot);
                tops.any(|top| nodes::is_within(&self.graph, bone, top))
            };
            let feet = motion
                .feet
                .iter()
                .filter(|foot| is_in_leg(self.soles.bone_of(foot[0])));
            let vertices: Vec<_> = feet.flatten().copied().collect();
            (
                leg.clone(),
                self.lifts(&motion.soles, &vertices, stride, motion.step),
            )
        });
        let legs: Vec<_> = legs.collect();
        let mut lifts = legs.iter().flat_map(|(_, lifts)| lifts);
        if lifts.all(|(_, lift)| *lift <= TOLERATED * motion.height) {
            return None;
        }

        let (mut shown, mut keys) = (self.load(clip), BTreeMap::<_, Vec<_>>::new());
        for (pose, time) in times(clip).enumerate() {
            self.show(&mut shown, time);
            self.graph.update_hierarchical_data();
            for (leg, lifts) in &legs {
                let (tip, lift) = lifts[pose];
                for (bone, local) in bent(&self.graph, leg, tip, self.up * lift, front) {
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
        Some(replace_tracks(clip, tracks.flatten().collect()))
    }
}
