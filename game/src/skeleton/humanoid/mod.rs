//! Names the bones of a person by the skeleton's shape.

mod arms;
mod lower_body;

use super::{anatomy::Anatomy, legs, parts::Part, Skeleton, Tree};
use crate::geometry::{horizontal, Vec3};
use std::sync::Arc;

/// A bone within this share of a leg's length of the hips is in the pelvis.
const PELVIS: f32 = 0.25;

/// A point that follows a node: the node's index, and the point's place at rest in the tree's space.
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
    /// Whether the foot is only the round end of the shin, with no toes to roll over.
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
    /// The height of the plane that the model stands on.
    pub floor: f32,
    /// From the bone that carries the legs to the bone that carries the arms.
    pub spine: Vec<usize>,
    /// The highest bone that has skin on it and carries the spine. In a 3ds Max Biped this is the
    /// pelvis, above the bone that the legs hang from.
    pub base: usize,
    /// From above the spine to the head. It may be empty.
    pub neck: Vec<usize>,
    /// The skin on the spine.
    pub trunk: Vec<Mark>,
    pub legs: [Limb; 2],
    pub arms: [Limb; 2],
    /// The skin of each hand, or of a forearm that has no bone for one. A stiff arm has none.
    pub hands: [Vec<Mark>; 2],
    /// The joints of each hand's fingers, without the thumb's.
    pub fingers: [Vec<usize>; 2],
    /// The joints of each thumb, from the hand outwards.
    pub thumbs: [Vec<usize>; 2],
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
    /// `None` unless the model stands upright on two legs and has two arms.
    pub(super) fn of(skeleton: &Skeleton) -> Option<Self> {
        let tree = &*skeleton.tree;
        let parts = &skeleton.parts.all[..];
        let anatomy = &skeleton.anatomy;
        let up = skeleton.up;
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
                leg.tip = horizontal(middle, up) + up * leg.tip.dot(&up);
            }
        }

        let chest = body.fork(arms[0].upper, arms[1].upper);
        let hips = body.fork(body.fork(legs[0].upper, legs[1].upper), chest);
        let trunk = body.origin(arms[0].upper) + body.origin(arms[1].upper)
            - body.origin(legs[0].upper)
            - body.origin(legs[1].upper);
        if trunk.dot(&up) < horizontal(trunk, up).norm() {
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
        let reach = PELVIS * (body.origin(hips) - legs[0].tip).norm();
        let is_in_pelvis = |bone: &usize| {
            (body.origin(*bone) - body.origin(hips)).norm() < reach && tree.is_bone(*bone)
        };
        let above = tree.lineage(hips).take_while(|bone| *bone > tree.top);
        let [left_hand, right_hand] = arms.each_ref().map(|arm| body.digits(arm, front));
        let hands = arms.each_ref().map(|arm| {
            let hand = arm.end.or(arm.lower).into_iter();
            hand.flat_map(|bone| body.marks(bone)).collect()
        });
        Some(Self {
            hands,
            base: above
                .filter(|bone| has_skin(bone) || is_in_pelvis(bone))
                .last()
                .unwrap_or(hips),
            up,
            front,
            floor: skeleton.floor(),
            trunk: body
                .marks(hips)
                .filter(|mark| spine.contains(&mark.0))
                .collect(),
            spine,
            neck: skull.map_or(Vec::new(), |skull| body.chain(chest, skull).split_off(1)),
            fingers: [left_hand.fingers, right_hand.fingers],
            thumbs: [left_hand.thumb, right_hand.thumb],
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

    /// The spine's bone at the hips. Some rigs hang their legs from a root on the floor, which is not that.
    pub fn hips(&self) -> Option<usize> {
        let is_at_hips = |bone: &&usize| {
            (self.tree.nodes[**bone].origin() - self.pelvis()).norm() < 0.5 * self.leg_length()
        };
        let at_hips = self.spine.iter().find(is_at_hips);
        at_hips.or(self.spine.first()).copied()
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

    /// The node that turns a part. A limb that is one rigid mesh is its own joint.
    fn joint(&self, part: &Part) -> usize {
        let bone = part.bone(self.tree);
        if self.anatomy.is_limb[part.node] && !self.anatomy.is_limb[bone] {
            part.node
        } else {
            bone
        }
    }

    /// The skin on and under a node.
    fn marks(&self, node: usize) -> impl Iterator<Item = Mark> + '_ {
        let parts = self.parts.iter();
        let under = parts.filter(move |part| self.tree.is_within(part.node, node));
        under.flat_map(|part| legs::points(self.tree, part).map(|point| (self.joint(part), point)))
    }

    /// The lowest common ancestor of two nodes.
    fn fork(&self, a: usize, b: usize) -> usize {
        let mut above = self.tree.lineage(a);
        above
            .find(|node| self.tree.is_within(b, *node))
            .unwrap_or(0)
    }

    /// The nodes from `top` down to `end`, both included.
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
        let is_limb = &self.anatomy.is_limb;
        let nodes = &self.tree.nodes;
        (1..nodes.len()).filter(move |node| is_limb[*node] && !is_limb[nodes[*node].parent])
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
}
