//! Moves the body and bends the legs to where the feet have been placed.

use super::{foot::FootTarget, FootState, Placer};
use crate::{
    engine::rig::Instance,
    fit::{Leg, LegPose, LegRig},
    geometry::Chain,
    present::Edits,
};
use fyrox::scene::graph::Graph;
use parry3d::glamx::{Quat, Vec3A};

/// The share of its length by which a leg stretches at its joints, where bending is not enough.
const MAX_STRETCH: f32 = 0.08;
/// The share of a locked foot's yaw that its knee follows.
const KNEE_YAW: f32 = 0.5;

/// A leg that has been bent to its target.
struct Solved {
    chain: Chain,
    /// The rest of the way from the chain's ankle to the target, which the joints share.
    stretch: Vec3A,
}

fn solve(leg: &Leg, pose: &LegPose, target: Vec3A, foot_yaw: f32) -> Solved {
    let mut chain = leg.chain(pose);
    let (way, distance) = (target - chain.joints[0]).normalize_and_length();
    // A straight leg with no foot bone shortens before it bends, so that its boot stands flat.
    let shortening = (chain.span().length() - distance)
        .max(0.0)
        .min(leg.slack * chain.length());
    chain.reach(
        target + way * shortening,
        leg.knee(pose),
        -KNEE_YAW * foot_yaw,
    );
    let most = MAX_STRETCH * chain.length() + shortening;
    let stretch = (target - chain.ankle()).clamp_length_max(most);
    Solved { chain, stretch }
}

impl Placer {
    /// Writes the plan to the bones.
    pub fn apply(
        &mut self,
        graph: &mut Graph,
        model: &Instance,
        rig: &LegRig,
        pose: &LegPose,
        edits: &mut Edits,
    ) {
        let mut edit = |bone: usize, turn: Quat, shift: Vec3A| {
            let bone = &rig.bones[bone];
            let parent = &pose.matrices[bone.parent];
            edits.add(graph, model.handle(bone.node), parent, turn, shift);
        };
        let (body_turn, body_shift) = self.carriage;
        let is_foot = |bone: usize| rig.legs.iter().any(|leg| leg.foot == Some(bone));
        for root in rig.roots.iter().copied().filter(|root| !is_foot(*root)) {
            let origin = Vec3A::from_vec4(pose.matrices[root].w_axis);
            edit(root, body_turn, body_turn * origin + body_shift - origin);
        }

        // The legs are solved as if the body had stayed and the ground had moved.
        let to_body = body_turn.inverse();
        for (leg, FootState { foot, placed, .. }) in rig.legs.iter().zip(&mut self.feet) {
            let Some(FootTarget { ankle, turn, .. }) = *placed else {
                continue;
            };
            let Solved { chain, stretch } =
                solve(leg, pose, to_body * (ankle - body_shift), foot.lock.yaw);
            let mut parent_turn = Quat::IDENTITY;
            for (index, (bone, bone_turn)) in leg.bones.iter().zip(chain.turns).enumerate() {
                // The thigh stays in its socket.
                let share = if index == 0 {
                    0.0
                } else {
                    1.0 / (leg.bones.len() - 1) as f32
                };
                let to_parent = parent_turn.inverse();
                edit(*bone, to_parent * bone_turn, to_parent * stretch * share);
                parent_turn = bone_turn;
            }
            foot.shin_turn = body_turn * parent_turn;

            let Some(foot_bone) = leg.foot else {
                continue;
            };
            let reached = chain.ankle() + stretch;
            if leg.bones.contains(&rig.bones[foot_bone].parent) {
                edit(
                    foot_bone,
                    parent_turn.inverse() * to_body * turn,
                    Vec3A::ZERO,
                );
                continue;
            }
            // A foot that does not hang from its leg has to be brought to the leg's end.
            let clip_ankle = leg.chain(pose).ankle();
            if rig.roots.contains(&foot_bone) {
                edit(
                    foot_bone,
                    turn,
                    body_turn * reached + body_shift - clip_ankle,
                );
            } else {
                edit(foot_bone, to_body * turn, reached - clip_ankle);
            }
        }
    }
}
