//! The pose that a model was built in, whatever it is doing now.
//!
//! A file's own transforms are often just a frame of some clip. The pose that its skin was bound in
//! stands straight, on flat feet.

use super::Tree;
use fyrox::{core::algebra::Matrix4, fxhash::FxHashSet};

/// The most by which a bone's bound axes may differ from those in the file, in their own lengths:
/// about what a turn of 45° gives.
const ALIKE: f32 = 0.65;

impl Tree {
    /// The same nodes at rest, under the `model` node as it is placed now.
    pub fn at_rest(&self, model: usize) -> Self {
        let as_filed = self.posed(model, |_| None);
        let nodes = &as_filed.nodes;
        let surfaces = nodes.iter().flat_map(|node| &node.surfaces);
        let bones: FxHashSet<_> = surfaces.flat_map(|surface| &surface.bones).collect();
        // The copy of a bone that serves a further skin may be bound in another space.
        let bound = |index: usize| {
            let node = &nodes[index];
            let is_copy = node.child_count == 0 && node.rest == Matrix4::identity();
            (bones.contains(&node.handle) && !is_copy).then(|| node.inverse_bind.try_inverse())?
        };
        let Some((first, bind)) = (1..nodes.len()).find_map(|index| Some((index, bound(index)?)))
        else {
            return as_filed;
        };
        // Formats disagree on the space of a skin: it is its mesh's, or that of a node above.
        let mesh = nodes.iter().position(|node| {
            node.surfaces
                .iter()
                .any(|surface| surface.bones.contains(&nodes[first].handle))
        });
        let spaces = mesh
            .into_iter()
            .chain(self.lineage(first).skip(1))
            .map(|index| nodes[index].matrix);
        let axes = |matrix: Matrix4<f32>| matrix.fixed_view::<3, 3>(0, 0).into_owned();
        let filed = axes(nodes[first].matrix);
        let difference = |space: &Matrix4<f32>| (axes(space * bind) - filed).norm() / filed.norm();
        match spaces.min_by(|a, b| difference(a).total_cmp(&difference(b))) {
            Some(space) if difference(&space) < ALIKE => {
                self.posed(model, |index| Some(space * bound(index)?))
            }
            _ => as_filed,
        }
    }

    /// A node that is not `placed` follows its parent as it does in the file.
    fn posed(&self, model: usize, placed: impl Fn(usize) -> Option<Matrix4<f32>>) -> Self {
        let mut nodes = self.nodes.clone();
        for index in 1..nodes.len() {
            let parent = nodes[index].parent;
            if self.is_within(parent, model) {
                nodes[index].matrix =
                    placed(index).unwrap_or(nodes[parent].matrix * nodes[index].rest);
            }
        }
        Self { nodes }
    }
}
