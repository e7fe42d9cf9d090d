//! Names the bones of a person by the skeleton's shape.

use super::{
    anatomy::Anatomy,
    legs,
    parts::{extent, Part},
    Skeleton, Tree,
};
use crate::geometry::{direction, level, Vec3};
use std::sync::Arc;

/// The shares of an arm, from the shoulder to the finger tips, that its three parts usually take.
const ARM_SHARES: [f32; 3] = [0.38, 0.35, 0.27];
/// What it costs, beside the squared misses of those, to take two bones for one…
const SPLIT_BONE: f32 = 0.01;
/// …and the share of the whole limb that a collar bone may take at no cost.
const COLLAR: f32 = 0.2;
/// An arm's length as a share of the body's height. Of several pairs of limbs, the nearest is it.
const ARM_LENGTH: f32 = 0.45;
/// Skin within this share of the hip's height over the lowest point is the sole.
const SOLE: f32 = 0.15;
/// A foot or a knee shows the front if it is this share of the leg's length ahead of the leg's line.
const AHEAD: f32 = 0.02;
/// A foot has toes to point with if it is this many times as long as it is wide.
const LONG_FOOT: f32 = 1.15;

/// A point that follows a node: its index, and the place at rest in the tree's space.
pub type Mark = (usize, Vec3);

/// An arm or a leg. Indices are into the tree.
#[derive(Clone, Debug)]
pub struct Limb {
    /// The thigh or the upper arm.
    pub upper: usize,
    /// The shin or the forearm. `None` for a limb that is one stiff piece.
    pub lower: Option<usize>,
    /// The foot or the hand. A foot may hang from the root.
    pub end: Option<usize>,
    /// The toes, or the collar bone.
    pub extra: Option<usize>,
    /// Whether the foot is only the round end of the shin, which it cannot turn away from.
    pub is_stump: bool,
    /// Where the ankle or the wrist is at rest.
    pub tip: Vec3,
    /// The skin that a leg stands on, or all of a stiff arm's.
    pub sole: Vec<Mark>,
}

/// Pairs are left, then right.
pub struct Humanoid {
    /// At rest.
    pub tree: Arc<Tree>,
    pub up: Vec3,
    pub front: Vec3,
    /// The height of the plane that it stands on.
    pub floor: f32,
    /// From the bone that carries the legs to the one that carries the arms.
    pub spine: Vec<usize>,
    /// The highest bone that has skin on it and carries the spine. A 3ds Max Biped's pelvis is one,
    /// above the bone that its legs hang from.
    pub base: usize,
    /// From above the spine to the head. It may be empty.
    pub neck: Vec<usize>,
    /// The skin on the spine.
    pub trunk: Vec<Mark>,
    pub legs: [Limb; 2],
    pub arms: [Limb; 2],
    /// The joints of each hand's fingers, without the thumb's.
    pub fingers: [Vec<usize>; 2],
    /// Whether a node moves any of the body.
    pub is_bone: Vec<bool>,
}

/// What is known of a body at rest.
struct Body<'a> {
    tree: &'a Tree,
    parts: &'a [Part],
    anatomy: &'a Anatomy,
    up: Vec3,
    floor: f32,
}

impl Humanoid {
    /// `None` unless it stands upright on two legs and has two arms.
    pub(super) fn of(skeleton: &Skeleton) -> Option<Self> {
        let (tree, parts) = (&*skeleton.tree, &skeleton.parts.all[..]);
        let (anatomy, up) = (&skeleton.anatomy, skeleton.up);
        if skeleton.animal_axis.is_some() {
            return None;
        }
        let body = Body {
            tree,
            parts,
            anatomy,
            up,
            floor: skeleton.floor(),
        };
        let mut legs = body.legs(skeleton.legs.clone())?;
        let front = body.front(&legs)?;
        let left = up.cross(&front);
        let side = |node: usize| body.origin(node).dot(&left);
        legs.sort_by(|a, b| side(b.upper).total_cmp(&side(a.upper)));
        let middle = (side(legs[0].upper) + side(legs[1].upper)) / 2.0;
        let arms = [1.0, -1.0].map(|sign| body.arm(&legs, left * sign, middle * sign));
        let [Some(left_arm), Some(right_arm)] = arms else {
            return None;
        };
        let arms = [left_arm, right_arm];

        // With no foot to raise its heel on, a crouch lays the shin along the floor.
        for leg in legs.iter_mut().filter(|leg| leg.end.is_none()) {
            leg.sole
                .extend(leg.lower.into_iter().flat_map(|shin| body.marks(shin)));
        }

        for leg in &mut legs {
            leg.is_stump = body.has_loose_foot(leg) && !body.has_long_foot(leg, front);
            if leg.is_stump {
                let middle =
                    leg.sole.iter().map(|(_, point)| point).sum::<Vec3>() / leg.sole.len() as f32;
                leg.tip = level(middle, up) + up * leg.tip.dot(&up);
            }
        }

        let chest = body.fork(arms[0].upper, arms[1].upper);
        let hips = body.fork(body.fork(legs[0].upper, legs[1].upper), chest);
        let trunk = body.origin(arms[0].upper) + body.origin(arms[1].upper)
            - body.origin(legs[0].upper)
            - body.origin(legs[1].upper);
        if trunk.dot(&up) < level(trunk, up).norm() {
            return None;
        }
        let on_head = parts.iter().filter(|part| anatomy.is_head[part.node]);
        // With no skin to go by, the last joint only marks the top of the head.
        let skull = on_head
            .filter(|part| part.mesh.is_some() || !tree.is_leaf(part.node))
            .max_by(|a, b| a.length(tree).total_cmp(&b.length(tree)))
            .map(|part| part.bone(tree))
            .filter(|skull| tree.is_within(*skull, chest))
            .or_else(|| body.large_head(chest));
        let mut is_bone = vec![false; tree.nodes.len()];
        let feet = legs.iter().filter_map(|leg| leg.end);
        for node in parts.iter().map(|part| body.joint(part)).chain(feet) {
            let under_top = tree.lineage(node).take_while(|index| *index > tree.top);
            under_top.for_each(|index| is_bone[index] = true);
        }
        let spine = body.chain(hips, chest);
        let has_skin = |bone: &usize| {
            parts
                .iter()
                .any(|part| part.mesh.is_some() && body.joint(part) == *bone)
        };
        let above = tree.lineage(hips).take_while(|bone| *bone > tree.top);
        Some(Self {
            base: above.filter(has_skin).last().unwrap_or(hips),
            up,
            front,
            floor: skeleton.floor(),
            trunk: body
                .marks(hips)
                .filter(|mark| spine.contains(&mark.0))
                .collect(),
            spine,
            neck: skull.map_or(Vec::new(), |skull| body.chain(chest, skull).split_off(1)),
            fingers: [0, 1].map(|side| body.fingers(&arms[side], front)),
            legs,
            arms,
            is_bone,
            tree: skeleton.tree.clone(),
        })
    }

    /// Between the two hip joints, at rest.
    pub fn pelvis(&self) -> Vec3 {
        let hips = self.legs.iter();
        hips.map(|leg| self.tree.nodes[leg.upper].origin())
            .sum::<Vec3>()
            / 2.0
    }

    /// From the hips to the floor, with straight legs.
    pub fn leg_length(&self) -> f32 {
        let leg = &self.legs[0];
        let [hip, knee] =
            [leg.upper, leg.lower.unwrap_or(leg.upper)].map(|bone| self.tree.nodes[bone].origin());
        (knee - hip).norm() + (leg.tip - knee).norm() + (leg.tip.dot(&self.up) - self.floor)
    }

    /// The lowest bone that carries the arms and neither leg.
    pub fn waist(&self) -> Option<usize> {
        let carries_leg = |bone: usize| self.tree.is_within(self.legs[0].upper, bone);
        self.spine.iter().copied().find(|bone| !carries_leg(*bone))
    }
}

impl Body<'_> {
    fn origin(&self, node: usize) -> Vec3 {
        self.tree.nodes[node].origin()
    }

    /// The node that turns a part. A limb that is one rigid mesh is its own.
    fn joint(&self, part: &Part) -> usize {
        let bone = part.bone(self.tree);
        match self.anatomy.is_limb[part.node] && !self.anatomy.is_limb[bone] {
            true => part.node,
            false => bone,
        }
    }

    /// The skin on and under a node.
    fn marks(&self, node: usize) -> impl Iterator<Item = Mark> + '_ {
        let parts = self.parts.iter();
        let under = parts.filter(move |part| self.tree.is_within(part.node, node));
        under.flat_map(|part| legs::points(self.tree, part).map(|point| (self.joint(part), point)))
    }

    /// The lowest node that both are under.
    fn fork(&self, a: usize, b: usize) -> usize {
        let mut above = self.tree.lineage(a);
        above
            .find(|node| self.tree.is_within(b, *node))
            .unwrap_or(0)
    }

    /// From `top` down to `end`, with both.
    fn chain(&self, top: usize, end: usize) -> Vec<usize> {
        let above = self.tree.lineage(end);
        let mut chain: Vec<_> = above.take_while(|node| *node >= top).collect();
        chain.reverse();
        chain
    }

    /// The children of a node that move some of the body, and are not just skin on it.
    fn branches(&self, node: usize) -> Vec<usize> {
        let joints = self.parts.iter().map(|part| self.joint(part));
        let below = |joint| self.tree.lineage(joint).take_while(|at| *at > node).last();
        let mut branches: Vec<_> = joints.filter_map(below).collect();
        branches.retain(|branch| self.tree.nodes[*branch].parent == node);
        branches.sort_unstable();
        branches.dedup();
        branches
    }

    /// The first node of each limb.
    fn limbs(&self) -> impl Iterator<Item = usize> + '_ {
        let (is_limb, nodes) = (&self.anatomy.is_limb, &self.tree.nodes);
        (1..nodes.len()).filter(move |node| is_limb[*node] && !is_limb[nodes[*node].parent])
    }

    /// `found` are those that bend.
    fn legs(&self, mut found: Vec<legs::Limb>) -> Option<[Limb; 2]> {
        if found.is_empty() {
            let (floor, top) = extent(self.tree, self.parts, self.up);
            let is_down =
                |(_, point): Mark| point.dot(&self.up) < floor + SOLE * (top - floor) / 2.0;
            let stiff = self.limbs().filter(|limb| self.marks(*limb).any(is_down));
            found.extend(stiff.map(|bone| legs::Limb {
                bones: vec![bone],
                foot: None,
            }));
        }
        let [a, b] = <[_; 2]>::try_from(found).ok()?;
        Some([self.leg(&a)?, self.leg(&b)?])
    }

    fn leg(&self, limb: &legs::Limb) -> Option<Limb> {
        let (upper, up) = (limb.bones[0], self.up);
        let loose_foot = limb.foot.filter(|foot| !self.tree.is_within(*foot, upper));
        let on_foot = loose_foot.into_iter().flat_map(|foot| self.marks(foot));
        let mut sole: Vec<_> = self.marks(upper).chain(on_foot).collect();
        let heights = sole.iter().map(|(_, point)| point.dot(&up));
        let low = heights.fold(f32::MAX, f32::min);
        let hip = self.origin(upper);
        let ground = low.min(self.floor);
        let is_bare = self.parts.iter().all(|part| part.mesh.is_none());
        sole.retain(|(_, point)| point.dot(&up) < low + SOLE * (hip.dot(&up) - low));
        if is_bare {
            // Bare joints stand for the sole under them.
            for (_, point) in &mut sole {
                *point = level(*point, up) + up * ground;
            }
        }
        // A boot on the shin has its ankle under the knee. A slanted peg ends where its skin does.
        let places = sole.iter().map(|(_, point)| *point);
        let least = places.clone().reduce(|a, b| a.inf(&b))?;
        let most = places.reduce(|a, b| a.sup(&b))?;
        let last = self.origin(limb.bones[limb.bones.len() - 1]);
        let tip = match limb.foot {
            Some(foot) => self.origin(foot),
            None => level(last.sup(&least).inf(&most), up) + up * low,
        };
        // Of several joints, the knee is the one nearest to the middle.
        let from_middle = |bone: &usize| (self.origin(*bone) - (hip + tip) / 2.0).norm();
        let knees = limb.bones[1..].iter().copied();
        let ahead = |bone: &usize| level(self.origin(*bone) - tip, up).norm();
        let toes = limb.foot.into_iter().flat_map(|foot| self.branches(foot));
        Some(Limb {
            upper,
            lower: knees.min_by(|a, b| from_middle(a).total_cmp(&from_middle(b))),
            end: limb.foot,
            extra: toes.max_by(|a, b| ahead(a).total_cmp(&ahead(b))),
            is_stump: false,
            tip,
            sole,
        })
    }

    /// The bulkiest bone over the chest. A head with long ears or pigtails forks as a trunk does.
    fn large_head(&self, chest: usize) -> Option<usize> {
        let is_over = |part: &&Part| {
            let bone = part.bone(self.tree);
            bone != chest && self.anatomy.is_torso[bone] && self.tree.is_within(bone, chest)
        };
        let over = self.parts.iter().filter(is_over);
        let largest = over.max_by(|a, b| a.length(self.tree).total_cmp(&b.length(self.tree)))?;
        Some(largest.bone(self.tree))
    }

    fn has_loose_foot(&self, leg: &Limb) -> bool {
        leg.end
            .is_some_and(|foot| !self.tree.is_within(foot, leg.upper))
    }

    fn has_long_foot(&self, leg: &Limb, way: Vec3) -> bool {
        let [length, width] = [way, way.cross(&self.up)].map(|axis| {
            let places = leg.sole.iter().map(|(_, point)| point.dot(&axis));
            places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min)
        });
        length > LONG_FOOT * width
    }

    /// Square to the line between the hips, on the side of the toes, or else of the knees. With
    /// neither to see, on the side of the model's own +Z.
    fn front(&self, legs: &[Limb; 2]) -> Option<Vec3> {
        let across = self.origin(legs[0].upper) - self.origin(legs[1].upper);
        let way = direction(across.cross(&self.up))?;
        // Models are built along an axis, but may be filed in a pose with the hips turned.
        let frame = self.tree.nodes[self.tree.top].matrix;
        let axes = (0..3).filter_map(|axis| direction(level(frame.column(axis).xyz(), self.up)));
        let way = axes
            .flat_map(|axis| [axis, -axis])
            .max_by(|a, b| a.dot(&way).total_cmp(&b.dot(&way)))?;
        let along = legs.iter().flat_map(|leg| {
            leg.sole
                .iter()
                .map(|(_, point)| (point - leg.tip).dot(&way))
        });
        let (back, ahead) = along.fold((0.0f32, 0.0f32), |(back, ahead), at| {
            (back.max(-at), ahead.max(at))
        });
        let has_ankles = legs[0].end.is_some() || legs[0].lower.is_some();
        let length = (self.origin(legs[0].upper) - legs[0].tip).norm();
        let [leg, _] = legs;
        let toes = Some((ahead - back) / 2.0).filter(|_| has_ankles);
        // The bone of a round foot may be anywhere in it, above all one that is an IK handle.
        let (is_long, is_loose) = (self.has_long_foot(leg, way), self.has_loose_foot(leg));
        let middle = (self.origin(leg.upper) + leg.tip) / 2.0;
        let signs = [
            toes.filter(|_| is_long),
            leg.lower.map(|knee| (self.origin(knee) - middle).dot(&way)),
            toes.filter(|_| !is_loose),
        ];
        let sign = signs
            .into_iter()
            .flatten()
            .find(|sign| sign.abs() > AHEAD * length);
        let sign = sign.unwrap_or(frame.column(2).xyz().dot(&way));
        Some(if sign < 0.0 { -way } else { way })
    }

    /// The arm that reaches beyond `middle` along `outwards`.
    fn arm(&self, legs: &[Limb; 2], outwards: Vec3, middle: f32) -> Option<Limb> {
        let (floor, top) = extent(self.tree, self.parts, self.up);
        let is_leg = |limb: usize| {
            let mut bones = legs.iter().flat_map(|leg| [Some(leg.upper), leg.end]);
            bones.any(|bone| bone.is_some_and(|bone| self.tree.is_within(bone, limb)))
        };
        let furthest = |limb: usize| {
            let reach = |mark: &Mark| (mark.1 - self.origin(limb)).norm();
            let mark = self
                .marks(limb)
                .max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
            let misfit = (reach(&mark) / (top - floor) - ARM_LENGTH).abs();
            Some((limb, mark, misfit))
        };
        let hip_height = self.origin(legs[0].upper).dot(&self.up);
        let (start, (last, tip), _) = self
            .limbs()
            .filter(|limb| !is_leg(*limb) && self.origin(*limb).dot(&self.up) > hip_height)
            .filter_map(furthest)
            .filter(|(_, (_, tip), _)| tip.dot(&outwards) > middle)
            .min_by(|a, b| a.2.total_cmp(&b.2))?;

        let chain = self.chain(start, last);
        let places = chain.iter().map(|bone| self.origin(*bone));
        let places: Vec<_> = places.chain([tip]).collect();
        let Some([shoulder, elbow, wrist]) = arm_joints(&places) else {
            // The middle of the skin is on the limb's axis, where a corner of it is not.
            let (sum, count) = self
                .marks(start)
                .fold((Vec3::zeros(), 0.0), |(sum, count), (_, point)| {
                    (sum + point, count + 1.0)
                });
            return Some(Limb {
                upper: start,
                lower: None,
                end: None,
                extra: None,
                is_stump: false,
                tip: 2.0 * sum / count - places[0],
                sole: self.marks(start).collect(),
            });
        };
        // Fingers that hang straight from the forearm leave no one bone to turn as the hand.
        let is_hand = |hand: &usize| {
            let mut others = self.branches(self.tree.nodes[*hand].parent).into_iter();
            others.all(|other| other == *hand || self.branches(other).is_empty())
        };
        Some(Limb {
            upper: chain[shoulder],
            lower: Some(chain[elbow]),
            end: chain.get(wrist).copied().filter(is_hand),
            extra: shoulder.checked_sub(1).map(|collar| chain[collar]),
            is_stump: false,
            tip: places[wrist],
            sole: Vec::new(),
        })
    }

    /// The thumb is the finger that ends furthest forward, as it does in a T pose and an A pose.
    fn fingers(&self, arm: &Limb, front: Vec3) -> Vec<usize> {
        let mut roots = arm.end.map_or(Vec::new(), |hand| self.branches(hand));
        let ahead = |root: &usize| {
            let places = self.marks(*root).map(|(_, point)| point.dot(&front));
            places.fold(f32::MIN, f32::max)
        };
        roots.sort_by(|a, b| ahead(a).total_cmp(&ahead(b)));
        roots.pop();
        let mut joints = Vec::new();
        while let Some(joint) = roots.pop() {
            roots.extend(self.branches(joint));
            joints.push(joint);
        }
        joints
    }
}

/// Which of an arm's `places`, from the chest to the finger tip, are the shoulder, the elbow and the
/// wrist. `None` if it has no elbow.
fn arm_joints(places: &[Vec3]) -> Option<[usize; 3]> {
    let last = places.len() - 1;
    let length = |from: usize, to: usize| -> f32 {
        (from..to).map(|i| (places[i + 1] - places[i]).norm()).sum()
    };
    let cost = |&[shoulder, elbow, wrist]: &[usize; 3]| {
        let parts = [(shoulder, elbow), (elbow, wrist), (wrist, last)];
        let shares = parts.map(|(from, to)| length(from, to) / length(shoulder, last));
        let misses = shares.iter().zip(ARM_SHARES).map(|(a, b)| (a - b).powi(2));
        let collar = (length(0, shoulder) / length(0, last) - COLLAR).max(0.0);
        misses.sum::<f32>() + SPLIT_BONE * (wrist - shoulder - 2) as f32 + collar * collar
    };
    let choices = (0..last).flat_map(|shoulder| {
        (shoulder + 1..last)
            .flat_map(move |elbow| (elbow + 1..=last).map(move |wrist| [shoulder, elbow, wrist]))
    });
    choices
        .filter(|choice| cost(choice).is_finite())
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joints(places: &[f32]) -> Option<[usize; 3]> {
        arm_joints(&places.iter().map(|x| Vec3::x() * *x).collect::<Vec<_>>())
    }

    #[test]
    fn an_arm_is_told_from_its_collar_bone_its_twist_bones_and_its_fingers() {
        assert_eq!(joints(&[0.0, 0.3, 0.55, 0.73]), Some([0, 1, 2]));
        let with_collar = [0.0, 0.13, 0.41, 0.68, 0.78, 0.82, 0.85, 0.88];
        assert_eq!(joints(&with_collar), Some([1, 2, 3]));
        let with_twists = [0.0, 0.13, 0.27, 0.41, 0.55, 0.68, 0.88];
        assert_eq!(joints(&with_twists), Some([1, 3, 5]));
        assert_eq!(joints(&[0.0, 0.3, 0.7]), Some([0, 1, 2]), "no hand");
        assert_eq!(joints(&[0.0, 0.7]), None);
    }
}
