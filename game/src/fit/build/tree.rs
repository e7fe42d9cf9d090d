//! The nodes under the body, as plain data.

use super::SupportPoints;
use crate::geometry::Vec3;
use fyrox::core::{algebra::Matrix4, pool::ErasedHandle};
use std::sync::Arc;

/// The points of one surface of a mesh.
#[derive(Debug, Default)]
pub struct Scan {
    /// With the index of each one's bone in the surface, or `None` if it follows the mesh node.
    pub parts: Vec<(Option<usize>, Arc<SupportPoints>)>,
    /// The glTF importer can give a surface bones but no weights for them.
    pub lacks_weights: bool,
}

#[derive(Clone)]
pub struct Skin {
    pub bones: Vec<ErasedHandle>,
    /// `None` while the surface's data is not loaded.
    pub scan: Option<Arc<Scan>>,
}

#[derive(Clone)]
pub struct Visited {
    pub handle: ErasedHandle,
    /// An index into the tree. The body, which comes first, is its own parent.
    pub parent: usize,
    pub matrix: Matrix4<f32>,
    /// Its local transform in the file that it came from, or else as it is now.
    pub rest: Matrix4<f32>,
    /// For a bone, from the space of its skin to its own.
    pub inverse_bind: Matrix4<f32>,
    /// Whether it is under the skeleton root.
    pub counts: bool,
    /// Whether it is shown itself, and whether all above it are too.
    pub is_switched_on: bool,
    pub is_shown: bool,
    pub is_pivot: bool,
    pub child_count: u16,
    pub surfaces: Vec<Skin>,
}

impl Visited {
    pub fn origin(&self) -> Vec3 {
        self.matrix.column(3).xyz()
    }

    /// Metres in one of its own units.
    pub fn scale(&self) -> f32 {
        let lengths = [0, 1, 2].map(|axis| self.matrix.column(axis).norm());
        lengths.into_iter().fold(0.0, f32::max)
    }
}

/// Each node comes after its parent, and is followed by all that is under it.
pub struct Tree {
    pub nodes: Vec<Visited>,
}

impl Tree {
    /// The indices from `index` up to the body's.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |i| (*i != 0).then(|| self.nodes[*i].parent))
    }

    /// True for `ancestor` itself and for everything under it.
    pub fn is_within(&self, index: usize, ancestor: usize) -> bool {
        self.lineage(index)
            .take_while(|i| *i >= ancestor)
            .any(|i| i == ancestor)
    }
}
