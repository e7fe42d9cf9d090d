//! Reduces a mesh to a few extreme vertices for each bone.
//!
//! Joints alone are not the body: the top joint is well short of the top of the head.

use crate::math::Vec3;
use fyrox::{
    core::{algebra::Vector4, arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            surface::Surface,
        },
        node::Node,
    },
};

/// Towards the faces, edges and corners of a cube.
const DIRECTIONS: usize = 26;

/// A vertex, as its weighted place in the space of each node that it follows, strongest first.
/// Nodes are given by their index in the skeleton walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anchor(pub ArrayVec<(usize, Vector4<f32>), 4>);

impl Anchor {
    pub fn fixed_to(node: usize, point: Vec3) -> Self {
        Self([(node, point.push(1.0))].into_iter().collect())
    }

    /// The node that it follows most.
    pub fn node(&self) -> usize {
        self.0[0].0
    }
}

/// The vertices of one bone that reach furthest in each direction.
#[derive(Clone, Default)]
pub struct Extremes(Vec<(f32, Anchor)>);

impl Extremes {
    pub fn add(&mut self, anchor: &Anchor) {
        let point = anchor.0[0].1.xyz() / anchor.0[0].1.w;
        if !point.norm().is_finite() {
            return;
        }
        self.0
            .resize_with(DIRECTIONS, || (f32::MIN, anchor.clone()));
        let cells = (0..27).filter(|cell| *cell != 13);
        for (best, cell) in self.0.iter_mut().zip(cells) {
            let direction = Vec3::new((cell % 3) as f32, (cell / 3 % 3) as f32, (cell / 9) as f32);
            let reach = point.dot(&direction.add_scalar(-1.0));
            if reach > best.0 {
                *best = (reach, anchor.clone());
            }
        }
    }

    pub fn anchors(&self) -> impl Iterator<Item = Anchor> + '_ {
        let is_first = |(index, (_, anchor)): &(usize, &(f32, Anchor))| {
            self.0[..*index]
                .iter()
                .all(|(_, earlier)| earlier != anchor)
        };
        self.0
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, (_, anchor))| anchor.clone())
    }
}

/// Calls `found` with each vertex whose strongest node has an index. The vertices of a surface
/// without bones follow `mesh`.
pub fn for_each_vertex(
    graph: &Graph,
    mesh: Handle<Node>,
    surface: &Surface,
    index_of: impl Fn(&Handle<Node>) -> Option<usize>,
    mut found: impl FnMut(Anchor),
) {
    let resource = surface.data();
    let mut state = resource.state();
    let Some(data) = state.data() else {
        return;
    };
    let bone = |handle: &Handle<Node>| {
        Some((
            index_of(handle)?,
            graph.try_get_node(*handle).ok()?.inv_bind_pose_transform(),
        ))
    };
    let bones: Vec<_> = surface.bones().iter().map(bone).collect();
    let anchors = data.vertex_buffer.iter().filter_map(|vertex| {
        let position = vertex.read_3_f32(Usage::Position).ok()?;
        if bones.is_empty() {
            return Some(Anchor::fixed_to(index_of(&mesh)?, position));
        }
        // The glTF importer can give a surface bones but no indices into them.
        let indices = vertex.read_4_u8(Usage::BoneIndices).ok()?;
        let weights = vertex.read_4_f32(Usage::BoneWeight).ok()?;
        let mut slots = [0, 1, 2, 3];
        slots.sort_by(|a, b| weights[*b].total_cmp(&weights[*a]));
        let part = |slot: usize| {
            let (index, to_bone) = bones.get(usize::from(indices[slot]))?.as_ref()?;
            (weights[slot] > 0.0).then(|| (*index, to_bone * position.push(1.0) * weights[slot]))
        };
        part(slots[0])?;
        Some(Anchor(slots.into_iter().filter_map(part).collect()))
    });
    anchors.for_each(&mut found);
}
