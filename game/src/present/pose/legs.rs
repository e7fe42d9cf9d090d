//! Moves the body, and bends the legs so that the feet are where they are wanted.

use super::Edits;
use crate::{
    engine::rig::Instance,
    fit::{Leg, LegPose, LegRig},
    geometry::Chain,
};
use fyrox::scene::graph::Graph;
use parry3d::glamx::{Quat, Vec3A};

/// The share of its length by which a leg stretches at its joints, where bending is not enough.
const MAX_STRETCH: f32 = 0.08;
/// The share of a foot's yaw that its knee follows.
const KNEE_YAW: f32 = 0.5;

/// Where a foot is to be, in world axes from the body's origin.
#[derive(Clone, Copy)]
pub struct LegTarget {
    pub ankle: Vec3A,
    /// The foot's turn from the pose.
    pub turn: Quat,
    /// Radians of that turn which are about the up axis, and which the body does not share.
    pub yaw: f32,
    /// Whether a knee that the pose bends backwards is put right.
    pub mends_knee: bool,
    /// Metres by which the leg stays more folded than in the pose, even if it must stretch at its joints.
    pub least_fold: f32,
}

/// What became of a leg.
pub struct BentLeg {
    pub shin_turn: Quat,
    /// Metres by which it is more folded than in the pose.
    pub fold: f32,
}

/// A leg that has been bent to its target.
struct Solved {
    chain: Chain,
    /// The rest of the way from the chain's ankle to the target, which the joints share.
    stretch: Vec3A,
    fold: f32,
}

fn solve(leg: &Leg, pose: &LegPose, wanted: LegTarget) -> Solved {
    let (mut chain, target) = (leg.chain(pose), wanted.ankle);
    if wanted.mends_knee {
        chain.unflip(leg.knee(pose));
    }
    let (way, distance) = (target - chain.joints[0]).normalize_and_length();
    // A straight leg with no foot bone shortens before it bends, so that its boot stands flat.
    let shortening = (chain.span().length() - distance)
        .max(0.0)
        .min(leg.slack * chain.length());
    let fold = (chain.span().length() - distance - shortening).max(0.0);
    let kept = (wanted.least_fold - fold).clamp(0.0, MAX_STRETCH / 2.0 * chain.length());
    chain.reach(
        target + way * (shortening - kept),
        leg.knee(pose),
        -KNEE_YAW * wanted.yaw,
    );
    let most = MAX_STRETCH * chain.length() + shortening;
    let stretch = (target - chain.ankle()).clamp_length_max(most);
    Solved {
        chain,
        stretch,
        fold: fold + kept,
    }
}

/// Writes to the bones of a rig that has this pose.
pub struct LegWriter<'a> {
    pub graph: &'a mut Graph,
    pub model: &'a Instance,
    pub rig: &'a LegRig,
    pub pose: &'a LegPose,
    pub edits: &'a mut Edits,
    /// How the whole skeleton is turned about the body's origin, and then shifted.
    pub carriage: (Quat, Vec3A),
}

impl LegWriter<'_> {
    fn edit(&mut self, bone: usize, turn: Quat, shift: Vec3A) {
        let bone = &self.rig.bones[bone];
        let parent = &self.pose.matrices[bone.parent];
        self.edits.add(
            self.graph,
            self.model.handle(bone.node),
            parent,
            turn,
            shift,
        );
    }

    pub fn carry_body(&mut self) {
        let (rig, (turn, shift)) = (self.rig, self.carriage);
        let is_foot = |bone: usize| rig.legs.iter().any(|leg| leg.foot == Some(bone));
        for root in rig.roots.iter().copied().filter(|root| !is_foot(*root)) {
            let origin = Vec3A::from_vec4(self.pose.matrices[root].w_axis);
            self.edit(root, turn, turn * origin + shift - origin);
        }
    }

    pub fn bend(&mut self, leg: &Leg, target: LegTarget) -> BentLeg {
        // The leg is solved as if the body had stayed and the ground had moved.
        let (body_turn, body_shift) = self.carriage;
        let to_body = body_turn.inverse();
        let ankle = to_body * (target.ankle - body_shift);
        let Solved {
            chain,
            stretch,
            fold,
        } = solve(leg, self.pose, LegTarget { ankle, ..target });
        let mut parent_turn = Quat::IDENTITY;
        for (index, (bone, bone_turn)) in leg.bones.iter().zip(chain.turns).enumerate() {
            // The thigh stays in its socket.
            let share = if index == 0 {
                0.0
            } else {
                1.0 / (leg.bones.len() - 1) as f32
            };
            let to_parent = parent_turn.inverse();
            self.edit(*bone, to_parent * bone_turn, to_parent * stretch * share);
            parent_turn = bone_turn;
        }
        let shin_turn = body_turn * parent_turn;
        let bent = BentLeg { shin_turn, fold };
        let Some(foot) = leg.foot else {
            return bent;
        };
        if leg.bones.contains(&self.rig.bones[foot].parent) {
            self.edit(foot, shin_turn.inverse() * target.turn, Vec3A::ZERO);
            return bent;
        }
        // A foot that does not hang from its leg has to be brought to the leg's end.
        let (reached, ankle) = (chain.ankle() + stretch, leg.chain(self.pose).ankle());
        if self.rig.roots.contains(&foot) {
            self.edit(foot, target.turn, body_turn * reached + body_shift - ankle);
        } else {
            self.edit(foot, to_body * target.turn, reached - ankle);
        }
        bent
    }
}
