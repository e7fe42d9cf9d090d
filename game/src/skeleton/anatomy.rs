//! Tells the torso, the head, the limbs and the fingers by the skeleton's shape, since names cannot be trusted.

use super::{
    parts::{self, Part},
    Tree,
};
use crate::geometry::{direction, horizontal, Vec3};

/// A branch longer than this share of the body's size is a limb or a neck.
const LIMB: f32 = 0.2;
/// Limbs that part with less than this share of the bulk between them are long fingers or feathers.
const TORSO_BULK: f32 = 0.15;
/// A branch shorter than this share of the body's size is a finger, a toe or an ear.
const EXTREMITY: f32 = 0.15;
/// Two branches can be a pair if the relative differences of their lengths and of the cube roots of
/// their bulks add up to less than this.
const PAIR: f32 = 0.3;
/// Two branches are no pair if either has another partner whose difference is smaller by this much,
/// unless the two start at the same height.
const BETTER_PAIR: f32 = 0.05;
/// Two branches start at the same height if the line between their starts has less than this slope.
const SAME_HEIGHT_SLOPE: f32 = 0.005;
/// Two branches that start at the same height are mirrored if they are equally far from their parent,
/// to within this share.
const MIRRORED: f32 = 0.02;
/// The share of their difference that counts for mirrored branches.
const MIRRORED_DIFFERENCE: f32 = 0.4;
/// Two branches are no pair if one starts over the other by this share of its length.
const STACKED: f32 = 0.1;
/// A branch on the head with less than this share of its bulk is an eye, an ear or a lock of hair.
const FEATURE: f32 = 0.03;

/// The lists have an entry for each node of the tree.
pub struct Anatomy {
    /// Along the body's longest side.
    pub size: f32,
    /// From the node's parent to the furthest that any part on or under the node can be. `None` if
    /// the node carries no part.
    pub reaches: Vec<Option<f32>>,
    /// The nodes at which limbs part, and the nodes between such forks.
    pub is_torso: Vec<bool>,
    /// The first node of the torso that has flesh, if any has. A root on the floor may fork too.
    pub hips: Option<usize>,
    /// The nodes that are a finger, a toe or an ear if their branch is short.
    is_twig: Vec<bool>,
    /// The nodes of the branches that come in pairs: arms, legs, wings.
    pub is_limb: Vec<bool>,
    /// The nodes of the neck and the head, with what is large on it.
    pub is_head: Vec<bool>,
}

impl Anatomy {
    /// `None` if the parts have no size.
    pub fn of(tree: &Tree, parts: &[Part], up: Vec3) -> Option<Self> {
        let size = parts::longest_side(tree, parts.iter());
        if !size.is_normal() {
            return None;
        }
        let nodes = &tree.nodes;
        let count = tree.nodes.len();
        let mut reaches = vec![None::<f32>; count];
        let mut is_skinned = vec![false; count];
        let mut is_joint = vec![true; count];
        let extend = |reach: &mut Option<f32>, to: f32| *reach = Some(reach.unwrap_or(0.0).max(to));
        let mut bulk = vec![0.0; count];
        for part in parts {
            bulk[part.node] += part.points.volume * (nodes[part.node].scale() / size).powi(3);
            extend(
                &mut reaches[part.node],
                part.points.reach * nodes[part.node].scale(),
            );
            is_skinned[part.bone(tree)] |= part.mesh.is_some_and(|mesh| mesh != part.node);
            is_joint[part.node] &= part.bone(tree) == part.node;
        }
        let own_bulk = bulk.clone();
        let total = bulk.iter().sum::<f32>();
        let mut limbs = vec![0; count];
        let mut is_fork = vec![false; count];
        let mut has_fork = vec![false; count];
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            let Some(own) = reaches[index] else {
                continue;
            };
            let reach = own + (node.origin() - nodes[node.parent].origin()).norm();
            reaches[index] = Some(reach);
            extend(&mut reaches[node.parent], reach);
            if is_joint[index] && reach > LIMB * size {
                limbs[node.parent] += 1;
            }
            bulk[node.parent] += bulk[index];
            is_fork[index] = limbs[index] >= 2 && bulk[index] >= TORSO_BULK * total;
            has_fork[index] |= is_fork[index];
            has_fork[node.parent] |= has_fork[index];
        }
        let mut is_torso = vec![false; count];
        // Bare joints have no bulk, so they are counted instead.
        let sizes = if total > 0.0 {
            bulk.clone()
        } else {
            joint_counts(tree, parts)
        };
        let mut is_limb = paired(tree, &reaches, &sizes, &is_joint, up);
        for (index, node) in nodes.iter().enumerate().skip(1) {
            is_limb[index] |= is_limb[node.parent];
            is_torso[index] =
                !is_limb[index] && (is_fork[index] || is_torso[node.parent] && has_fork[index]);
        }
        let fleshed = parts
            .iter()
            .map(|part| part.bone(tree))
            .filter(|bone| is_torso[*bone]);
        let hips = fleshed.min().or(is_torso.iter().position(|is| *is));
        let mut is_head = vec![false; count];
        if let Some(neck) = hips.and_then(|hips| neck(tree, parts, hips, &is_torso, &is_limb, up)) {
            let under = (neck..count).take_while(|node| tree.is_within(*node, neck));
            let skull = under
                .clone()
                .max_by(|a, b| own_bulk[*a].total_cmp(&own_bulk[*b]));
            for index in under {
                let is_near =
                    reaches[index].is_some_and(|reach| reach < LIMB * size) || !is_joint[index];
                let is_large = is_near && bulk[index] >= FEATURE * bulk[neck];
                is_head[index] = skull.is_some_and(|skull| tree.is_within(skull, index))
                    || is_head[nodes[index].parent] && is_large;
                is_limb[index] = false;
            }
        }
        let is_twig = nodes.iter().enumerate().map(|(index, node)| {
            is_skinned[node.parent]
                && !is_head[index]
                && (is_joint[index] || !is_torso[node.parent])
        });
        Some(Self {
            is_twig: is_twig.collect(),
            size,
            reaches,
            is_torso,
            hips,
            is_limb,
            is_head,
        })
    }

    /// Whether a joint is one of the many small joints, which say little about how the body lies.
    pub fn is_minor(&self, node: usize, size: f32) -> bool {
        self.reaches[node].is_none_or(|reach| reach < EXTREMITY * size)
    }

    /// For each node, whether it is in a short branch on a skinned bone, in a body of this size.
    pub fn extremities(&self, tree: &Tree, size: f32) -> Vec<bool> {
        let mut is_extremity = vec![false; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().skip(1) {
            let is_short = self.reaches[index].is_some() && self.is_minor(index, size);
            is_extremity[index] = is_extremity[node.parent] || is_short && self.is_twig[index];
        }
        is_extremity
    }
}

/// For each node, the cube of the number of parts on and under it, which compares as a bulk does.
fn joint_counts(tree: &Tree, parts: &[Part]) -> Vec<f32> {
    let mut counts = vec![0.0f32; tree.nodes.len()];
    for node in parts.iter().flat_map(|part| tree.lineage(part.node)) {
        counts[node] += 1.0;
    }
    counts.iter().map(|count| count.powi(3)).collect()
}

/// For each node, whether its branch has a sibling that mirrors it. Lengths and bulks tell that in
/// any pose.
fn paired(
    tree: &Tree,
    reaches: &[Option<f32>],
    bulk: &[f32],
    is_joint: &[bool],
    up: Vec3,
) -> Vec<bool> {
    // A leg may be one rigid mesh. The skins of one bone are alike too, but sit on it.
    let is_branch = |node: &usize| {
        let is_apart = tree.nodes[*node].origin() != tree.nodes[tree.nodes[*node].parent].origin();
        reaches[*node].is_some() && (is_joint[*node] || is_apart)
    };
    let mut branches: Vec<_> = (1..tree.nodes.len()).filter(is_branch).collect();
    branches.sort_by_key(|node| tree.nodes[*node].parent);
    let is_same_height = |a: usize, b: usize| {
        let apart = tree.nodes[a].origin() - tree.nodes[b].origin();
        apart.dot(&up).abs() < SAME_HEIGHT_SLOPE * apart.norm()
    };
    let is_mirrored = |a: usize, b: usize| {
        let parent = tree.nodes[tree.nodes[a].parent].origin();
        let [from_a, from_b] = [a, b].map(|node| (tree.nodes[node].origin() - parent).norm());
        is_same_height(a, b) && (from_a - from_b).abs() < MIRRORED * from_a
    };
    let difference = |a: usize, b: usize| {
        let share = |a: f32, b: f32| (a - b).abs() / a.max(b).max(f32::MIN_POSITIVE);
        let whole = share(reaches[a].unwrap_or(0.0), reaches[b].unwrap_or(0.0))
            + share(bulk[a].cbrt(), bulk[b].cbrt());
        // One hand may hold a sword.
        if is_mirrored(a, b) {
            whole * MIRRORED_DIFFERENCE
        } else {
            whole
        }
    };
    // The upper and the lower half of a body may be alike too.
    let is_stacked = |a: usize, b: usize| {
        let apart = tree.nodes[a].origin() - tree.nodes[b].origin();
        let rise = apart.dot(&up).abs();
        rise > horizontal(apart, up).norm() && rise > STACKED * reaches[a].unwrap_or(0.0)
    };
    let mut is_paired = vec![false; tree.nodes.len()];
    for siblings in branches.chunk_by(|a, b| tree.nodes[*a].parent == tree.nodes[*b].parent) {
        let others = |node: usize| {
            siblings
                .iter()
                .copied()
                .enumerate()
                .filter(move |(_, other)| *other != node)
        };
        let least = |node: &usize| {
            others(*node)
                .map(|(_, other)| difference(*node, other))
                .fold(PAIR, f32::min)
        };
        let least: Vec<_> = siblings.iter().map(least).collect();
        for &node in siblings {
            is_paired[node] = others(node).any(|(i, other)| {
                // An animal's four legs are all much alike, and any may have a better partner than its own.
                let most = if is_same_height(node, other) {
                    PAIR
                } else {
                    PAIR.min(least[i] + BETTER_PAIR)
                };
                difference(node, other) < most && !is_stacked(node, other)
            });
        }
    }
    is_paired
}

/// The unpaired branch of the torso that leads furthest on along the spine. The other unpaired
/// branches are a tail, a cape or a belly.
fn neck(
    tree: &Tree,
    parts: &[Part],
    hips: usize,
    is_torso: &[bool],
    is_limb: &[bool],
    up: Vec3,
) -> Option<usize> {
    let from_hips = |node: usize| tree.nodes[node].origin() - tree.nodes[hips].origin();
    let torso = (hips..is_torso.len())
        .filter(|node| is_torso[*node])
        .map(from_hips);
    let spine = torso
        .max_by(|a, b| a.norm().total_cmp(&b.norm()))
        .and_then(direction)
        .unwrap_or(up);
    let is_loose = |part: &&Part| {
        !is_torso[part.bone(tree)] && !is_limb[part.node] && tree.is_within(part.node, hips)
    };
    let along = |part: &Part| part.centre(tree).dot(&spine);
    let furthest = parts
        .iter()
        .filter(is_loose)
        .max_by(|a, b| along(a).total_cmp(&along(b)))?;
    let chest = is_torso.iter().rposition(|is| *is)?;
    let is_ahead = along(furthest) > tree.nodes[chest].origin().dot(&spine);
    tree.lineage(furthest.node)
        .take_while(|node| !is_torso[*node])
        .last()
        .filter(|_| is_ahead)
}
