//! Poses the hips and the legs, so that the soles are as high as the source's.

use super::{reach, swing, NodeTarget, Pose, Retargeter, Turn};
use crate::{
    geometry::{horizontal, Vec3},
    skeleton::humanoid::{Humanoid, Limb, Mark},
};

/// Radians by which a thigh or a shin may leave the source's direction to keep its foot planted.
const LEEWAY: f32 = 0.13;
/// A foot counts as planted, less and less, up to this share of the leg's length over the floor.
const PLANTED: f32 = 0.08;
/// The share of the leg's length by which a planted foot may miss the floor.
const UNSEEN: f32 = 0.01;
/// The share of the leg's length over the floor at which a round foot is in line with its shin.
const STUMP_LIFT: f32 = 0.3;
/// Rounds of fitting the legs. Each round at least halves the error.
const PASSES: usize = 4;

impl Retargeter<'_> {
    /// The turn of a foot with no toes to roll over. It is flat while the source's `leg` is down, and
    /// goes with the `shin` as that lifts.
    fn stump(&self, source: &Pose, leg: &Limb, foot: Turn, shin: Turn) -> Turn {
        let flat = swing(foot * self.to.up, self.to.up, self.to.front) * foot;
        let lift = self.from.height(source, &leg.sole) / self.from.leg_length();
        let share = (lift / STUMP_LIFT).clamp(0.0, 1.0);
        flat.try_slerp(&shin, share, 0.0).unwrap_or(flat)
    }

    /// Poses the legs along `ways` under a pelvis that is at `pelvis`.
    fn pose_legs(
        &self,
        source: &Pose,
        pelvis: Vec3,
        ways: [[Vec3; 2]; 2],
        targets: &mut [NodeTarget],
    ) {
        let to = self.to;
        let hips = self.to.spine[0];
        let turn = targets[hips].turn.unwrap_or_default();
        for bone in [hips, to.base] {
            let place = pelvis + turn * (to.tree.nodes[bone].origin() - to.pelvis());
            targets[bone].turn = Some(turn);
            targets[bone].place = Some(place);
        }
        for ((from, leg), ways) in self.from.legs.iter().zip(&to.legs).zip(ways) {
            self.point(source, from, leg, ways, targets);
            let foot = from.end.map(|foot| self.turn(source, foot));
            if let Some(bone) = leg.end {
                let foot = foot.unwrap_or_default();
                let shin = leg
                    .lower
                    .filter(|_| leg.is_stump)
                    .and_then(|shin| targets[shin].turn);
                targets[bone].turn =
                    Some(shin.map_or(foot, |shin| self.stump(source, from, foot, shin)));
            }
            if let Some((toes, counterpart)) = leg.extra.zip(from.extra) {
                targets[toes].turn = Some(self.turn(source, counterpart));
            }
        }
        let pose = to.posed(targets);
        for leg in &to.legs {
            let loose = leg.end.filter(|foot| !to.tree.is_within(*foot, leg.upper));
            if let Some((foot, shin)) = loose.zip(leg.lower) {
                let from_ankle = to.tree.nodes[foot].origin() - leg.tip;
                let turn = targets[foot].turn.unwrap_or_default();
                targets[foot].place = Some(to.moved(&pose, shin, leg.tip) + turn * from_ankle);
            }
        }
    }

    pub(super) fn stand(&self, source: &Pose, targets: &mut [NodeTarget]) {
        let from = self.from;
        let to = self.to;
        let up = self.to.up;
        let joints = from.legs.each_ref().map(|leg| from.joints(source, leg));
        let base = |body: &Humanoid| horizontal(body.pelvis(), body.up) + body.up * body.floor;
        let carry = |offset: Vec3| self.across * offset * self.scale;
        let mut pelvis = base(to) + carry((joints[0][0] + joints[1][0]) / 2.0 - base(from));
        let given = from.legs.each_ref().map(|leg| self.ways(source, leg));
        let soles = from
            .legs
            .each_ref()
            .map(|leg| from.height(source, &leg.sole) * self.scale);
        let planted = soles.map(|sole| (1.0 - sole / (PLANTED * to.leg_length())).clamp(0.0, 1.0));
        // In a leap neither foot is planted, and the lower one counts for more.
        let weights = soles.map(|sole| (0.01 + sole.max(0.0) / to.leg_length()).powi(-2));

        let mut ways = given;
        for pass in 0..=PASSES {
            self.pose_legs(source, pelvis, ways, targets);
            let pose = to.posed(targets);
            let misses = [0, 1].map(|side| soles[side] - to.height(&pose, &to.legs[side].sole));
            if to.legs[0].lower.is_none() {
                // With no knees to bend, the legs slide up into the body, until that meets the floor.
                for (leg, miss) in to.legs.iter().zip(misses) {
                    targets[leg.upper].place = Some(to.joints(&pose, leg)[0] + up * miss);
                }
                let sunk = |marks: &[Mark]| (-to.height(&pose, marks)).max(0.0);
                // Arms with no elbows do the same.
                for arm in &to.arms {
                    let lift = sunk(&arm.sole).max(sunk(&to.trunk));
                    targets[arm.upper].place = Some(to.joints(&pose, arm)[0] + up * lift);
                }
                return self.pose_legs(source, pelvis + up * sunk(&to.trunk), ways, targets);
            }
            let rise =
                (misses[0] * weights[0] + misses[1] * weights[1]) / (weights[0] + weights[1]);
            pelvis += up * rise;
            for side in (0..2).filter(|_| pass < PASSES) {
                let [hip, knee, ankle] = to.joints(&pose, &to.legs[side]);
                // The source's own stride, so that the foot goes back as steadily as the source's.
                let stride = carry(joints[side][2] - joints[side][0]) - (ankle - hip);
                let shift = (horizontal(stride, up) + up * (misses[side] - rise)) * planted[side];
                let bent = reach(knee - hip, ankle - knee, ankle - hip + shift, to.front);
                ways[side] = [0, 1].map(|half| {
                    let turn = swing(given[side][half], bent[half], up).scaled_axis();
                    Turn::new(turn.cap_magnitude(LEEWAY)) * given[side][half]
                });
            }
        }
        self.pose_legs(source, pelvis, ways, targets);
        // A leg slides in its hip to make up any error that bending has left, as with a huge boot.
        let pose = to.posed(targets);
        let unseen = UNSEEN * to.leg_length();
        for (side, leg) in to.legs.iter().enumerate() {
            let height = to.height(&pose, &leg.sole);
            let miss = (soles[side] - height) * planted[side];
            let slide = miss - miss.clamp(-unseen, unseen);
            // Nor may such a boot drag as it swings.
            let drag = soles[side].min(PLANTED * to.leg_length()) - unseen - height;
            let slide = up * if drag > 0.0 { drag.max(slide) } else { slide };
            targets[leg.upper].place = Some(to.joints(&pose, leg)[0] + slide);
        }
        self.pose_legs(source, pelvis, ways, targets);
    }
}
