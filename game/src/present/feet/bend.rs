//! Carries the body and bends the legs to where the feet have been placed.

use super::{FootState, Placer};
use crate::{
    engine::rig::Instance,
    fit::{LegPose, LegRig},
    present::Edits,
};
use fyrox::scene::graph::Graph;
use parry3d::glamx::{Quat, Vec3A};

/// The share of its length by which a leg gives at its joints, where bending is not enough.
const GIVE: f32 = 0.08;
/// The share of a held foot's yaw that its knee follows.
const KNEE_YAW: f32 = 0.5;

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
            edits.add(
                graph,
                model.handle(bone.node),
                &pose.matrices[bone.parent],
                turn,
                shift,
            );
        };
        let (turn, shift) = self.carriage;
        for &root in rig
            .roots
            .iter()
            .filter(|root| rig.legs.iter().all(|leg| leg.foot != Some(**root)))
        {
            let origin = Vec3A::from_vec4(pose.matrices[root].w_axis);
            edit(root, turn, turn * origin + shift - origin);
        }
        // The legs are solved as if the body had stayed and the ground had moved.
        let back = turn.inverse();
        for (leg, FootState { foot, placed, .. }) in rig.legs.iter().zip(&mut self.feet) {
            let Some(placed) = placed else { continue };
            let mut chain = leg.chain(pose);
            let (ankle, target) = (chain.ankle(), back * (placed.ankle - shift));
            let (way, distance) = (target - chain.joints[0]).normalize_and_length();
            let slid = (chain.span().length() - distance)
                .max(0.0)
                .min(leg.slack * chain.length());
            chain.reach(
                target + way * slid,
                leg.knee(pose),
                -KNEE_YAW * foot.hold.yaw,
            );
            let give = (target - chain.ankle()).clamp_length_max(GIVE * chain.length() + slid);
            let mut above = Quat::IDENTITY;
            for (index, (bone, turn)) in leg.bones.iter().zip(chain.turns).enumerate() {
                let share = f32::from(index > 0) / (leg.bones.len() - 1) as f32;
                edit(
                    *bone,
                    above.inverse() * turn,
                    above.inverse() * give * share,
                );
                above = turn;
            }
            foot.shin_turn = turn * above;
            let reached = chain.ankle() + give;
            match leg.foot {
                Some(foot) if leg.bones.contains(&rig.bones[foot].parent) => {
                    edit(foot, above.inverse() * back * placed.turn, Vec3A::ZERO)
                }
                Some(foot) if rig.roots.contains(&foot) => {
                    edit(foot, placed.turn, turn * reached + shift - ankle)
                }
                Some(foot) => edit(foot, back * placed.turn, reached - ankle),
                None => {}
            }
        }
    }
}
