//! The pose that a model was built in, and the floor that it stands on.
//!
//! A file's own transforms are often just a frame of some clip, but they have the clips' floor. The
//! pose that its skin was bound in stands straight, on flat feet, but may be anywhere.

use super::{
    parts::{extent, ON_FLOOR},
    Parts, Tree,
};
use crate::geometry::{horizontal, Vec3};
use fyrox::{core::algebra::Matrix4, fxhash::FxHashSet};

/// The most by which a bone's axes in the bind pose may differ from its axes in the file, as a share
/// of their length: about what a turn of 45° gives.
const ALIKE: f32 = 0.65;
/// How far the lowest point may be over an origin, as a share of the model's height, for that origin
/// to mark the floor. A file's pose may well be in mid-air.
const MAX_HOVER: f32 = 0.4;

/// Where a pose is, as heights.
pub struct PoseHeights {
    low: f32,
    high: f32,
    /// The heights of the nodes above the skeleton.
    origins: Vec<f32>,
}

impl PoseHeights {
    pub fn of(tree: &Tree, parts: &Parts, up: Vec3) -> Self {
        let (low, high) = extent(tree, &parts.all, up);
        let above = tree.lineage(parts.model);
        let origins = above.map(|node| tree.nodes[node].origin().dot(&up));
        Self {
            low,
            high,
            origins: origins.collect(),
        }
    }

    fn stands_on(&self, plane: f32) -> bool {
        let height = self.high - self.low;
        (-ON_FLOOR * height..=MAX_HOVER * height).contains(&(self.low - plane))
    }

    /// Rigs stand on an origin. This is the origin nearest to the lowest point, among the rig's own
    /// and the `others`.
    pub fn nearest_origin(&self, others: impl IntoIterator<Item = f32>) -> Option<f32> {
        let gap = |origin: &f32| (self.low - origin).abs();
        let origins = self.origins.iter().copied().chain(others);
        origins
            .filter(|origin| self.stands_on(*origin))
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    pub fn floor(&self) -> f32 {
        self.nearest_origin([]).unwrap_or(self.low)
    }
}

impl Tree {
    /// The same nodes where their file puts them.
    pub fn as_filed(&self) -> Self {
        self.posed(|_| None)
    }

    fn bones(&self) -> FxHashSet<usize> {
        let surfaces = self.nodes.iter().flat_map(|node| &node.surfaces);
        let bones = surfaces.flat_map(|surface| surface.bones.iter().flatten());
        bones.copied().collect()
    }

    /// Whether the tree has a skin whose first bone is from no file.
    pub(super) fn has_loose_bones(&self) -> bool {
        let first = self.bones().into_iter().min();
        first.is_some_and(|first| !self.nodes[first].is_from_file)
    }

    /// `self` is as filed. Only the nodes under `model` move.
    pub(super) fn in_bind_pose(&self, model: usize) -> Self {
        let nodes = &self.nodes;
        let bones = self.bones();
        // The copy of a bone that serves a further skin may be bound in another space.
        let bound = |index: usize| {
            let node = &nodes[index];
            let is_copy = node.rest == Matrix4::identity() && !self.carries_bone(index);
            let is_bound = bones.contains(&index) && self.is_within(node.parent, model);
            (is_bound && !is_copy).then(|| node.inverse_bind.try_inverse())?
        };
        let Some((first, bind)) = (1..nodes.len()).find_map(|index| Some((index, bound(index)?)))
        else {
            return self.clone();
        };
        // Formats disagree on the space of a skin: it is its mesh's, or that of a node above.
        let mesh = nodes.iter().position(|node| {
            let mut surfaces = node.surfaces.iter();
            surfaces.any(|surface| surface.bones.contains(&Some(first)))
        });
        let spaces = mesh
            .into_iter()
            .chain(self.lineage(first).skip(1))
            .map(|index| nodes[index].matrix);
        let axes = |matrix: Matrix4<f32>| matrix.fixed_view::<3, 3>(0, 0).into_owned();
        let filed = axes(nodes[first].matrix);
        let difference = |space: &Matrix4<f32>| (axes(space * bind) - filed).norm() / filed.norm();
        let nearest = spaces.min_by(|a, b| difference(a).total_cmp(&difference(b)));
        let of_mesh = mesh.filter(|_| self.has_loose_bones());
        let space = nearest
            .filter(|space| difference(space) < ALIKE)
            .or(of_mesh.map(|mesh| nodes[mesh].matrix));
        self.posed(|index| Some(space? * bound(index)?))
    }

    /// Moves a bind pose that is elsewhere, such as centred on the origin, onto the floor of the
    /// `filed` pose.
    pub(super) fn stand_as(&mut self, filed: &Self, stance: &PoseHeights, parts: &Parts, up: Vec3) {
        let own = PoseHeights::of(self, parts, up);
        let floor = stance.nearest_origin([]);
        if floor.is_some_and(|floor| own.stands_on(floor)) {
            return;
        }
        let bones = self.bones();
        let Some(&first) = bones.iter().min() else {
            return;
        };
        let aside = horizontal(filed.nodes[first].origin() - self.nodes[first].origin(), up);
        let shift = aside + up * (stance.floor() - own.low);
        for index in 1..self.nodes.len() {
            if self.lineage(index).any(|node| bones.contains(&node)) {
                self.nodes[index].matrix.append_translation_mut(&shift);
            }
        }
    }

    /// A node that is not `placed` follows its parent as it does in the file.
    fn posed(&self, placed: impl Fn(usize) -> Option<Matrix4<f32>>) -> Self {
        let mut tree = self.clone();
        let nodes = &mut tree.nodes;
        for index in 1..nodes.len() {
            let carried = nodes[nodes[index].parent].matrix * nodes[index].rest;
            nodes[index].matrix = placed(index).unwrap_or(carried);
        }
        tree
    }
}
