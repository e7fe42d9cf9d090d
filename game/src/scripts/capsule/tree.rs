//! Walks the node graph under the body.

use super::DynamicCapsule;
use crate::geometry::Vec3;
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHasher,
    scene::{base::Base, camera::Camera, graph::Graph, mesh::Mesh, node::Node, ragdoll::Ragdoll},
};
use std::hash::{Hash, Hasher};

/// The most nodes under one body, and the longest chain of them, that are measured.
const MAX_NODES: usize = 8192;
const MAX_DEPTH: usize = 512;
pub const TOO_LARGE: &str = "there are more than 8192 nodes under the body, or a chain of more \
                             than 512, so the capsule stays as it is. List some in `ignored_nodes`.";

/// What to measure.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub graph: &'a Graph,
    pub body: Handle<Node>,
    pub settings: &'a DynamicCapsule,
    /// `skeleton_root` if it is usable, and otherwise the body.
    pub root: Handle<Node>,
    /// Takes the body's space to world axes, measured from the body's origin.
    pub frame: Matrix4<f32>,
    pub up: Vec3,
}

impl Search<'_> {
    /// Changes with the settings that choose what is measured.
    pub fn choices(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let settings = self.settings;
        (
            self.body,
            self.root,
            &*settings.ignored_nodes,
            *settings.joints_only,
        )
            .hash(&mut hasher);
        hasher.finish()
    }

    /// Calls `found` with each node and its depth, parents first. False if there are too many.
    fn visit(&self, mut found: impl FnMut(Handle<Node>, &Node, usize)) -> bool {
        let mut left = MAX_NODES;
        self.visit_from(self.body, 0, &mut left, &mut found)
    }

    fn visit_from(
        &self,
        handle: Handle<Node>,
        depth: usize,
        left: &mut usize,
        found: &mut impl FnMut(Handle<Node>, &Node, usize),
    ) -> bool {
        let node = &self.graph[handle];
        if depth > 0 {
            let is_apart = node.cast::<Camera>().is_some() || node.cast::<Ragdoll>().is_some();
            if is_apart || self.settings.ignored_nodes.contains(&handle) {
                return true;
            }
            if *left == 0 || depth > MAX_DEPTH {
                return false;
            }
            *left -= 1;
        }
        found(handle, node, depth);
        let mut children = node.children().iter();
        children.all(|child| self.visit_from(*child, depth + 1, left, found))
    }

    /// Changes when a node or a surface comes, goes, moves in the graph or is hidden.
    pub fn signature(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.visit(|handle, node, depth| {
            (handle, depth, is_shown(node)).hash(&mut hasher);
            for surface in node.cast::<Mesh>().map_or(&[][..], Mesh::surfaces) {
                let data = surface.data_ref();
                (data.key(), data.is_ok(), surface.bones()).hash(&mut hasher);
            }
        });
        hasher.finish()
    }

    /// The body and all under it as they are posed now, or `None` if that is too much.
    pub fn walk(&self) -> Option<Tree> {
        let (mut nodes, mut path) = (Vec::<Visited>::new(), Vec::new());
        let is_whole = self.visit(|handle, node, depth| {
            path.truncate(depth);
            let parent = path.last().copied().unwrap_or(0);
            let above = nodes.get(parent);
            let visited = Visited {
                handle,
                parent,
                matrix: above.map_or(self.frame, |above| above.matrix * local(node, depth == 1)),
                counts: handle == self.root || above.is_some_and(|above| above.counts),
                is_shown: above.is_none_or(|above| above.is_shown && is_shown(node)),
            };
            path.push(nodes.len());
            nodes.push(visited);
        });
        is_whole.then_some(Tree { nodes })
    }
}

pub fn is_shown(node: &Base) -> bool {
    node.visibility() && node.is_enabled()
}

/// Local transforms are multiplied because the engine's global ones are a tick old.
#[inline]
pub fn local(node: &Base, is_bodys_child: bool) -> Matrix4<f32> {
    let transform = node.local_transform();
    let mut matrix = transform.matrix();
    if is_bodys_child {
        // Stair smoothing moves the body's children by this, and must not change the fit.
        matrix.append_translation_mut(&-**transform.rotation_offset());
    }
    matrix
}

pub struct Visited {
    pub handle: Handle<Node>,
    /// An index into the tree. The body, which comes first, is its own parent.
    pub parent: usize,
    pub matrix: Matrix4<f32>,
    /// Whether it is under the skeleton root.
    pub counts: bool,
    pub is_shown: bool,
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
}
