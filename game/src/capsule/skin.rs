//! Reduces a mesh to a few extreme points for each bone.
//!
//! Joints alone are not the body: the top joint is well short of the top of the head.

use crate::math::Vec3;
use fyrox::{
    core::pool::Handle,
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

/// The points that reach furthest in each direction.
#[derive(Clone, Default)]
pub struct Extremes(Option<[(f32, Vec3); DIRECTIONS]>);

impl Extremes {
    pub fn add(&mut self, point: Vec3) {
        if !point.norm().is_finite() {
            return;
        }
        let best = self.0.get_or_insert([(f32::MIN, point); DIRECTIONS]);
        let cells = (0..27).filter(|cell| *cell != 13);
        for (best, cell) in best.iter_mut().zip(cells) {
            let direction = Vec3::new((cell % 3) as f32, (cell / 3 % 3) as f32, (cell / 9) as f32);
            let reach = point.dot(&direction.add_scalar(-1.0));
            if reach > best.0 {
                *best = (reach, point);
            }
        }
    }

    pub fn points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        for (_, point) in self.0.iter().flatten() {
            if !points.contains(point) {
                points.push(*point);
            }
        }
        points
    }
}

/// Calls `found` with each vertex and the node that it follows most, in that node's space. The
/// vertices of a surface without bones follow `mesh`.
pub fn for_each_vertex(
    graph: &Graph,
    mesh: Handle<Node>,
    surface: &Surface,
    mut found: impl FnMut(Handle<Node>, Vec3),
) {
    let resource = surface.data();
    let mut state = resource.state();
    let Some(data) = state.data() else {
        return;
    };
    for vertex in data.vertex_buffer.iter() {
        let Ok(position) = vertex.read_3_f32(Usage::Position) else {
            return;
        };
        if surface.bones().is_empty() {
            found(mesh, position);
            continue;
        }
        // The glTF importer can give a surface bones but no indices into them.
        let (Ok(indices), Ok(weights)) = (
            vertex.read_4_u8(Usage::BoneIndices),
            vertex.read_4_f32(Usage::BoneWeight),
        ) else {
            return;
        };
        let strongest = weights.imax();
        let bone = surface.bones().get(usize::from(indices[strongest]));
        if let Some(bone) = bone.filter(|_| weights[strongest] > 0.0) {
            if let Ok(node) = graph.try_get_node(*bone) {
                let to_bone = node.inv_bind_pose_transform();
                found(*bone, to_bone.transform_point(&position.into()).coords);
            }
        }
    }
}
