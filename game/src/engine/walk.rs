//! Walks the node graph under a body, for the fit.

use super::{nodes, skin};
use crate::{
    fit::{Joint, Joints, Skin, Tree, Visited},
    geometry::Vec3,
};
use fyrox::{
    core::{
        algebra::Matrix4,
        pool::{ErasedHandle, Handle},
    },
    fxhash::FxHasher,
    graph::SceneGraph,
    scene::{
        base::Base, camera::Camera, graph::Graph, mesh::Mesh, node::Node, pivot::Pivot,
        ragdoll::Ragdoll,
    },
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
    ignored: &'a [Handle<Node>],
    pub joints_only: bool,
    /// `skeleton_root` if it is usable, and otherwise the body.
    root: Handle<Node>,
    /// Takes the body's space to world axes, measured from the body's origin.
    pub frame: Matrix4<f32>,
    pub up: Vec3,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a Graph,
        body: Handle<Node>,
        root: Handle<Node>,
        ignored: &'a [Handle<Node>],
        joints_only: bool,
        up: Vec3,
    ) -> Self {
        let mut frame = nodes::world_matrix(graph, body);
        frame.set_column(3, &Matrix4::identity().column(3));
        let root = if nodes::is_within(graph, root, body) {
            root
        } else {
            body
        };
        Self {
            graph,
            body,
            ignored,
            joints_only,
            root,
            frame,
            up,
        }
    }

    /// Changes with the settings that choose what is measured.
    pub fn choices(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.body, self.root, self.ignored, self.joints_only).hash(&mut hasher);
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
            if is_apart || self.ignored.contains(&handle) {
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
            let surfaces = node
                .cast()
                .map_or(&[][..], Mesh::surfaces)
                .iter()
                .map(|surface| Skin {
                    bones: surface.bones().iter().map(|bone| (*bone).into()).collect(),
                    scan: skin::scan(self.graph, surface),
                });
            let visited = Visited {
                handle: handle.into(),
                is_switched_on: is_shown(node),
                is_pivot: node.cast::<Pivot>().is_some(),
                child_count: node.children().len() as u16,
                surfaces: surfaces.collect(),
                parent,
                matrix: above.map_or(self.frame, |above| above.matrix * local(node, depth == 1)),
                rest: rest_transform(node)
                    .filter(|_| depth > 1)
                    .unwrap_or_else(|| local(node, depth == 1)),
                inverse_bind: node.inv_bind_pose_transform(),
                counts: handle == self.root || above.is_some_and(|above| above.counts),
                is_shown: above.is_none_or(|above| above.is_shown && is_shown(node)),
            };
            path.push(nodes.len());
            nodes.push(visited);
        });
        is_whole.then_some(Tree { nodes })
    }
}

fn is_shown(node: &Base) -> bool {
    node.visibility() && node.is_enabled()
}

/// `None` for a node that was built in code.
fn rest_transform(node: &Base) -> Option<Matrix4<f32>> {
    let resource = node
        .resource()
        .filter(|_| !node.is_resource_instance_root())?;
    let mut state = resource.state();
    let original = state
        .data()?
        .get_scene()
        .graph
        .try_get_node(node.original_handle_in_resource());
    Some(original.ok()?.local_transform().matrix())
}

/// Local transforms are multiplied because the engine's global ones are a tick old.
#[inline]
fn local(node: &Base, is_bodys_child: bool) -> Matrix4<f32> {
    let transform = node.local_transform();
    let mut matrix = transform.matrix();
    if is_bodys_child {
        // Stair smoothing moves the body's children by this, and must not change the fit.
        matrix.append_translation_mut(&-**transform.rotation_offset());
    }
    matrix
}

impl Joints for Search<'_> {
    fn frame(&self) -> Matrix4<f32> {
        self.frame
    }

    #[inline]
    fn joint(&self, handle: ErasedHandle, is_bodys_child: bool) -> Option<Joint> {
        // Each use of a node goes through a virtual call, so it is resolved once.
        let base: &Base = self.graph.try_get_node(handle.into()).ok()?;
        Some(Joint {
            parent: base.parent().into(),
            child_count: base.children().len() as u16,
            is_switched_on: is_shown(base),
            local: local(base, is_bodys_child).into(),
        })
    }
}
