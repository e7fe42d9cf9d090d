//! Takes the skin off bones that are no part of the body.
//!
//! Automatic weighting gives a few vertices to the root on the floor, and Blender's glTF exporter gives
//! those with no weights to a bone that never moves. They stay behind, as spikes, when the body moves.

use crate::import::{
    content::{Content, Mat4, Vec3, Weights},
    Repairs,
};
use std::collections::BTreeMap;

const NEUTRAL_BONE: &str = "neutral_bone";
/// A root has less than this share of all the weight. A pelvis may have as little, so a root must also
/// be `WEAK` or `FAR`.
const MOST_WEIGHT: f32 = 0.02;
/// A weak bone pulls at its vertices with less than this weight on average.
const WEAK: f32 = 0.2;
/// A far bone is this share of the skeleton's size away from the bones that hang from it.
const FAR: f32 = 0.3;

struct Pull {
    /// Where the bone is, in the space of a skin.
    origin: Vec3,
    vertices: f32,
    weight: f32,
}

/// How much skin each node has.
#[derive(Default)]
pub struct Pulls(BTreeMap<usize, Pull>);

impl Pulls {
    /// `weights` are those of the vertices that a bone moves.
    pub fn add(&mut self, node: usize, inverse_bind: &Mat4, weights: impl Iterator<Item = f32>) {
        let weights = weights.filter(|weight| *weight > 0.0);
        let (vertices, weight) = weights.fold((0.0, 0.0), |sum, each| (sum.0 + 1.0, sum.1 + each));
        if vertices > 0.0 {
            let origin = inverse_bind
                .try_inverse()
                .unwrap_or_default()
                .column(3)
                .xyz();
            let pull = self.0.entry(node).or_insert(Pull {
                origin,
                vertices: 0.0,
                weight: 0.0,
            });
            pull.vertices += vertices;
            pull.weight += weight;
        }
    }

    pub fn of(content: &Content) -> Self {
        let mut pulls = Self::default();
        for mesh in content.nodes.iter().flat_map(|node| &node.mesh) {
            let mut shares = vec![Vec::new(); mesh.joints.len()];
            for weights in mesh.parts.iter().flat_map(|part| &part.weights) {
                for (joint, share) in weights.used_joints().zip(weights.shares) {
                    shares[joint as usize].push(share);
                }
            }
            for (joint, shares) in mesh.joints.iter().zip(shares) {
                pulls.add(joint.node, &joint.inverse_bind, shares.into_iter());
            }
        }
        pulls
    }

    /// The node above all other bones, if it should have no skin.
    pub fn stray_root(&self, parent: impl Fn(usize) -> Option<usize>) -> Option<usize> {
        let above = |node: usize| std::iter::successors(parent(node), |node| parent(*node));
        let first = *self.0.keys().next()?;
        let root = above(first)
            .filter(|node| self.0.contains_key(node))
            .last()
            .unwrap_or(first);
        let (pull, others) = (&self.0[&root], || {
            self.0.iter().filter(|(node, _)| **node != root)
        });
        if !others().all(|(node, _)| above(*node).any(|node| node == root)) {
            return None;
        }
        let distance = |other: &Pull| (other.origin - pull.origin).norm();
        let is_next =
            |node: usize| above(node).find(|node| self.0.contains_key(node)) == Some(root);
        let next = others().filter(|(node, _)| is_next(**node));
        let gap = next.map(|(_, next)| distance(next)).fold(0.0, f32::max);
        let size = others()
            .map(|(_, other)| distance(other))
            .fold(0.0, f32::max);
        let total: f32 = self.0.values().map(|pull| pull.weight).sum();
        let is_stray = pull.weight < MOST_WEIGHT * total
            && (pull.weight < WEAK * pull.vertices || gap > FAR * size);
        is_stray.then_some(root)
    }
}

fn strays(content: &Content) -> Vec<usize> {
    let mut pulls = Pulls::of(content);
    let is_neutral = |node: &usize, _: &mut Pull| content.nodes[*node].name == NEUTRAL_BONE;
    let neutral: Vec<_> = pulls.0.extract_if(.., is_neutral).collect();
    let root = pulls.stray_root(|node| content.nodes[node].parent);
    neutral
        .into_iter()
        .map(|(node, _)| node)
        .chain(root)
        .collect()
}

pub fn note(repairs: &mut Repairs) {
    repairs.add("vertices are weighted to a bone outside the body");
}

pub fn inspect(content: &Content, repairs: &mut Repairs) {
    if !strays(content).is_empty() {
        note(repairs);
    }
}

/// A vertex that is left with no weights gets the nearest bone later. A mesh that is all on such a
/// bone is a prop, and stays there.
pub fn mend(content: &mut Content) {
    let strays = strays(content);
    for mesh in content.nodes.iter_mut().flat_map(|node| &mut node.mesh) {
        let is_kept = |joint: &u32| !strays.contains(&mesh.joints[*joint as usize].node);
        let mut all = mesh.parts.iter().flat_map(|part| &part.weights);
        if !all.any(|weights| weights.used_joints().any(|joint| is_kept(&joint))) {
            continue;
        }
        for weights in mesh.parts.iter_mut().flat_map(|part| &mut part.weights) {
            if weights.used_joints().any(|joint| !is_kept(&joint)) {
                let pairs = weights.used_joints().zip(weights.shares);
                let mut kept: Vec<_> = pairs.filter(|(joint, _)| is_kept(joint)).collect();
                *weights = Weights::heaviest(&mut kept);
            }
        }
    }
}
