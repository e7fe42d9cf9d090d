//! Finds a person's arms and fingers.

use super::{Body, Limb, Mark};
use crate::{geometry::Vec3, skeleton::extent};
use std::iter::successors;

/// The shares of an arm, from the shoulder to the finger tips, that its three parts usually take.
const ARM_SHARES: [f32; 3] = [0.38, 0.35, 0.27];
/// The cost of taking two bones for one. It is added to the squared misses of `ARM_SHARES`.
const SPLIT_BONE: f32 = 0.01;
/// The share of the whole limb that a collar bone may take at no cost.
const COLLAR: f32 = 0.2;
/// An arm's length as a share of the body's height. Of several pairs of limbs, the pair nearest to
/// this length is the arms.
const ARM_LENGTH: f32 = 0.45;

/// The joints of one hand. Each comes after the joint that it hangs from.
pub(super) struct Digits {
    pub fingers: Vec<usize>,
    pub thumb: Vec<usize>,
}

impl Body<'_> {
    /// The arm that reaches beyond `middle` along `outwards`.
    pub(super) fn arm(&self, legs: &[Limb; 2], outwards: Vec3, middle: f32) -> Option<Limb> {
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
        // Long bones on the head may pair up too, but keep to the middle.
        let half_hips = (self.origin(legs[0].upper).dot(&outwards) - middle).abs();
        let is_aside = |(_, point): Mark| point.dot(&outwards) - middle > half_hips / 2.0;
        let (start, (last, tip), _) = self
            .limbs()
            .filter(|limb| !is_leg(*limb) && self.origin(*limb).dot(&self.up) > hip_height)
            .filter(|limb| self.marks(*limb).any(is_aside))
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
    pub(super) fn digits(&self, arm: &Limb, front: Vec3) -> Digits {
        let mut roots = arm.end.map_or(Vec::new(), |hand| self.branches(hand));
        let ahead = |root: &usize| {
            let places = self.marks(*root).map(|(_, point)| point.dot(&front));
            places.fold(f32::MIN, f32::max)
        };
        roots.sort_by(|a, b| ahead(a).total_cmp(&ahead(b)));
        let thumb = successors(roots.pop(), |joint| self.branches(*joint).pop()).collect();
        let mut fingers = Vec::new();
        while let Some(joint) = roots.pop() {
            roots.extend(self.branches(joint));
            fingers.push(joint);
        }
        Digits { fingers, thumb }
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
