//! Tells the torso and the fingers by the skeleton's shape, since names cannot be trusted.

use super::{
    parts::{self, Part, ON_FLOOR},
    Tree,
};
use crate::geometry::Vec3;

/// A branch longer than this share of the body's size is a limb or a neck.
const LIMB: f32 = 0.2;
/// Limbs that part with less than this share of the bulk between them are long fingers or feathers.
const TORSO_BULK: f32 = 0.15;
/// A branch shorter than this share is a finger, a toe or an ear.
const EXTREMITY: f32 = 0.15;
/// How far the lowest point may be over the model's origin, as a share of its height, for that
/// origin to mark the floor. A first pose may well be in mid-air.
const MAX_HOVER: f32 = 0.4;

/// The lists have an entry for each node of the tree.
pub struct Anatomy {
    /// Metres along the body's longest side.
    pub size: f32,
    /// Metres from the node's parent to the furthest that anything on or under it can be. `None`
    /// if there is nothing.
    pub reaches: Vec<Option<f32>>,
    /// The nodes at which limbs part, and those between them.
    pub is_torso: Vec<bool>,
    /// The nodes of the short branches on a skinned bone.
    pub is_extremity: Vec<bool>,
}

impl Anatomy {
    /// `None` if the parts have no size.
    pub fn of(tree: &Tree, parts: &[Part]) -> Option<Self> {
        let sides = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| parts::extent(tree, parts, axis));
        let size = sides
            .iter()
            .map(|(low, high)| high - low)
            .fold(0.0, f32::max);
        if !size.is_normal() {
            return None;
        }
        let (nodes, count) = (&tree.nodes, tree.nodes.len());
        let mut reaches = vec![None::<f32>; count];
        let (mut is_skinned, mut is_joint) = (vec![false; count], vec![true; count]);
        let extend = |reach: &mut Option<f32>, to: f32| *reach = Some(reach.unwrap_or(0.0).max(to));
        let mut bulk = vec![0.0; count];
        for part in parts {
            bulk[part.node] += part.points.volume * (nodes[part.node].scale() / size).powi(3);
            extend(
                &mut reaches[part.node],
                part.points.reach * nodes[part.node].scale(),
            );
            is_skinned[part.node] |= part.mesh.is_some_and(|mesh| mesh != part.node);
            is_joint[part.node] &= part.bone(tree) == part.node;
        }
        let total: f32 = bulk.iter().sum();
        let mut limbs = vec![0; count];
        let (mut is_fork, mut has_fork) = (vec![false; count], vec![false; count]);
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            let Some(own) = reaches[index] else {
                continue;
            };
            let reach = own + (node.origin() - nodes[node.parent].origin()).norm();
            reaches[index] = Some(reach);
            extend(&mut reaches[node.parent], reach);
            limbs[node.parent] += usize::from(is_joint[index] && reach > LIMB * size);
            bulk[node.parent] += bulk[index];
            is_fork[index] = limbs[index] >= 2 && bulk[index] >= TORSO_BULK * total;
            has_fork[index] |= is_fork[index];
            has_fork[node.parent] |= has_fork[index];
        }
        let (mut is_torso, mut is_extremity) = (vec![false; count], vec![false; count]);
        for (index, node) in nodes.iter().enumerate().skip(1) {
            is_torso[index] = is_fork[index] || is_torso[node.parent] && has_fork[index];
            let is_short = reaches[index].is_some_and(|reach| reach < EXTREMITY * size);
            is_extremity[index] = is_extremity[node.parent] || is_short && is_skinned[node.parent];
        }
        Some(Self {
            size,
            reaches,
            is_torso,
            is_extremity,
        })
    }

    /// Whether a joint is one of the many small ones, which say little about how the body lies.
    pub fn is_minor(&self, node: usize) -> bool {
        self.reaches[node].is_none_or(|reach| reach < EXTREMITY * self.size)
    }
}

/// The height of the plane that the feet stand on. Rigs stand on their origin, so it is the origin
/// above the skeleton that is nearest to the lowest point. Failing that, it is that point.
pub fn floor(tree: &Tree, parts: &[Part], model: usize, up: Vec3) -> f32 {
    let (low, high) = parts::extent(tree, parts, up);
    let range = -ON_FLOOR * (high - low)..=MAX_HOVER * (high - low);
    let origins = tree.lineage(model).map(|i| tree.nodes[i].origin().dot(&up));
    origins
        .filter(|origin| range.contains(&(low - origin)))
        .min_by(|a, b| (low - a).abs().total_cmp(&(low - b).abs()))
        .unwrap_or(low)
}
