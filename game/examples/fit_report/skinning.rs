//! Skins a mesh on the CPU, as the yardstick for the capsule.

use fyrox::{
    core::{
        algebra::{Vector3, Vector4},
        pool::Handle,
    },
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            Mesh,
        },
        node::Node,
    },
};

/// Calls `found` with each vertex's strongest bone, or the mesh if it has none, and its place in
/// the world. The engine's `accurate_world_bounding_box` is wrong where weights do not add up to 1.
pub fn for_each_vertex(
    graph: &Graph,
    mesh: &Mesh,
    mut found: impl FnMut(Handle<Node>, Vector3<f32>),
) {
    for surface in mesh.surfaces() {
        let bones = surface.bones();
        let pose = |bone: &Handle<Node>| {
            graph[*bone].global_transform() * graph[*bone].inv_bind_pose_transform()
        };
        let matrices: Vec<_> = bones.iter().map(pose).collect();
        let data = surface.data_ref().data_ref();
        let placed = data.vertex_buffer.iter().filter_map(|vertex| {
            let position = vertex.read_3_f32(Usage::Position).ok()?.push(1.0);
            if bones.is_empty() {
                return Some((mesh.handle(), mesh.global_transform() * position));
            }
            let indices = vertex.read_4_u8(Usage::BoneIndices).ok()?.map(usize::from);
            let weights = vertex.read_4_f32(Usage::BoneWeight).ok()?;
            let pull = |slot: usize| Some(matrices.get(indices[slot])? * position * weights[slot]);
            let sum: Vector4<f32> = (0..4)
                .filter(|slot| weights[*slot] > 0.0)
                .filter_map(pull)
                .sum();
            Some((*bones.get(indices[weights.imax()])?, sum))
        });
        for (node, point) in placed.filter(|(_, point)| point.w > 0.0) {
            found(node, point.xyz() / point.w);
        }
    }
}
