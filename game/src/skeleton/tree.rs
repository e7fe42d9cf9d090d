//! A model's nodes, as plain data.

use super::SupportPoints;
use crate::geometry::Vec3;
use fyrox::core::algebra::Matrix4;
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

/// The points of one surface of a mesh.
#[derive(Debug, Default)]
pub struct Scan {
    /// The points of each bone, with the bone's index in the surface, or `None` for points that
    /// follow the mesh node.
    pub parts: Vec<(Option<usize>, Arc<SupportPoints>)>,
    /// The glTF importer can give a surface bones but no weights for them.
    pub lacks_weights: bool,
    /// A hash of the surface's vertices.
    pub fingerprint: u64,
}

#[derive(Clone)]
pub struct Skin {
    /// Indices into the tree. `None` for a bone that is not in it.
    pub bones: Vec<Option<usize>>,
    /// `None` while the surface's data is not loaded.
    pub scan: Option<Arc<Scan>>,
}

#[derive(Clone, Default)]
pub struct TreeNode {
    /// An index into the tree. The first node is its own parent.
    pub parent: usize,
    /// To the rest space.
    pub matrix: Matrix4<f32>,
    /// The node's local transform in the file that it came from, or else as it was first seen.
    pub rest: Matrix4<f32>,
    pub is_from_file: bool,
    /// For a bone, from the space of its skin to its own.
    pub inverse_bind: Matrix4<f32>,
    /// Whether the node is under the skeleton root.
    pub counts: bool,
    /// False if the node is hidden, or any ancestor below the top node.
    pub is_shown: bool,
    pub is_pivot: bool,
    pub surfaces: Vec<Skin>,
}

impl TreeNode {
    pub fn origin(&self) -> Vec3 {
        self.matrix.column(3).xyz()
    }

    /// The length of one of the node's own units, in the rest space.
    pub fn scale(&self) -> f32 {
        let lengths = [0, 1, 2].map(|axis| self.matrix.column(axis).norm());
        lengths.into_iter().fold(0.0, f32::max)
    }
}

impl Hash for TreeNode {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let flags = [self.is_from_file, self.counts, self.is_shown, self.is_pivot];
        (self.parent, flags, self.surfaces.len()).hash(hasher);
        for matrix in [&self.matrix, &self.rest, &self.inverse_bind] {
            matrix.map(f32::to_bits).hash(hasher);
        }
        for surface in &self.surfaces {
            let fingerprint = surface.scan.as_ref().map(|scan| scan.fingerprint);
            (&surface.bones, fingerprint).hash(hasher);
        }
    }
}

/// Each node comes after its parent, and is followed by all that is under it.
#[derive(Clone, Hash)]
pub struct Tree {
    pub nodes: Vec<TreeNode>,
    /// The index of the node that holds all of the model. It is 1, under the model's parent, unless
    /// several of the body's children make up the model. It is then 0, the character's body.
    pub top: usize,
}

impl Tree {
    /// The indices from `index` up to 0.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |i| (*i != 0).then(|| self.nodes[*i].parent))
    }

    /// True for `ancestor` itself and for everything under it.
    pub fn is_within(&self, index: usize, ancestor: usize) -> bool {
        self.lineage(index)
            .take_while(|i| *i >= ancestor)
            .any(|i| i == ancestor)
    }

    /// Whether some skin lists the node.
    pub fn is_bone(&self, index: usize) -> bool {
        let mut surfaces = self.nodes.iter().flat_map(|node| &node.surfaces);
        surfaces.any(|surface| surface.bones.contains(&Some(index)))
    }

    /// Whether the bone of some skin is under the node. A weapon or a holster is none.
    pub fn carries_bone(&self, index: usize) -> bool {
        let surfaces = self.nodes.iter().flat_map(|node| &node.surfaces);
        let mut bones = surfaces.flat_map(|surface| surface.bones.iter().flatten());
        !self.is_leaf(index) && bones.any(|bone| *bone != index && self.is_within(*bone, index))
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        let next = self.nodes.get(index + 1);
        next.is_none_or(|next| next.parent != index)
    }
}
