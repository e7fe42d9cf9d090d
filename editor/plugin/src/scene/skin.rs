//! A model's vertices, placed on the CPU as the renderer would place them.

use crate::scene::nodes::{all, Vec3};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            surface::Surface,
            Mesh,
        },
        node::Node,
    },
};
use parry3d::glamx::{Mat4, Vec3A};
use std::collections::{BTreeMap, BTreeSet};
use surefoot::editor::LegChain;

/// The share of a model's height, from its lowest point, that holds its feet in any standing pose.
const FEET: f32 = 0.15;
/// Vertices of the feet that are followed. They lie under 2 cm apart on a person.
const MOST_SOLES: usize = 600;

/// What moves vertices: a bone, or a rigid mesh's own node.
#[derive(Clone)]
struct Joint {
    node: Handle<Node>,
    inverse_bind: Mat4,
}

#[derive(Clone)]
struct Vertex {
    position: Vec3A,
    /// Indices into the skin's joints.
    joints: [usize; 4],
    weights: [f32; 4],
}

#[derive(Clone, Default)]
pub struct Skin {
    joints: Vec<Joint>,
    vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
}

/// The lowest and the highest of the points.
pub fn span(points: &[Vec3], up: Vec3) -> (f32, f32) {
    let heights = points.iter().map(|point| point.dot(&up));
    heights.fold((f32::MAX, f32::MIN), |(low, high), height| {
        (low.min(height), high.max(height))
    })
}

pub fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len().max(1) as f32
}

impl Skin {
    /// All the meshes at or under `root` that are shown, or all of them if none is.
    pub fn of(graph: &Graph, root: Handle<Node>) -> Self {
        let is_shown = |mesh: Handle<Node>| {
            let mut above = crate::scene::nodes::ancestry(graph, mesh);
            above.all(|(_, node)| node.visibility() && node.is_enabled())
        };
        let any_shown = all::<Mesh>(graph, root).any(|(mesh, _)| is_shown(mesh));
        let mut skin = Self::default();
        for (handle, mesh) in all::<Mesh>(graph, root) {
            if is_shown(handle) || !any_shown {
                for surface in mesh.surfaces() {
                    skin.add(graph, handle, surface);
                }
            }
        }
        skin
    }

    fn add(&mut self, graph: &Graph, mesh: Handle<Node>, surface: &Surface) {
        let mut state = surface.data_ref().state();
        let Some(data) = state.data() else {
            return;
        };
        let (first_joint, first_vertex) = (self.joints.len(), self.vertices.len());
        let bones = surface.bones().iter().map(|&node| Joint {
            node,
            inverse_bind: graph
                .try_get_node(node)
                .map_or(Mat4::IDENTITY, |bone| bone.inv_bind_pose_transform().into()),
        });
        self.joints.extend(bones);
        let is_rigid = self.joints.len() == first_joint;
        if is_rigid {
            self.joints.push(Joint {
                node: mesh,
                inverse_bind: Mat4::IDENTITY,
            });
        }
        let last_joint = self.joints.len() - 1;
        for vertex in data.vertex_buffer.iter() {
            let position = vertex.read_3_f32(Usage::Position).unwrap_or_default();
            let joints = vertex.read_4_u8(Usage::BoneIndices).unwrap_or_default();
            let weights = vertex.read_4_f32(Usage::BoneWeight).ok();
            self.vertices.push(Vertex {
                position: Vec3A::from_array(position.into()),
                joints: <[u8; 4]>::from(joints)
                    .map(|joint| (first_joint + usize::from(joint)).min(last_joint)),
                weights: weights
                    .filter(|weights| !is_rigid && weights.sum() > 0.0)
                    .map_or([1.0, 0.0, 0.0, 0.0], |weights| {
                        (weights / weights.sum()).into()
                    }),
            });
        }
        let triangles = data.geometry_buffer.iter();
        let triangles = triangles.map(|corners| corners.0.map(|at| first_vertex + at as usize));
        let count = self.vertices.len();
        self.triangles
            .extend(triangles.filter(|corners| corners.iter().all(|at| *at < count)));
    }

    /// Each vertex in world space, by the graph's global transforms.
    pub fn posed(&self, graph: &Graph) -> Vec<Vec3> {
        let matrix = |joint: &Joint| match graph.try_get_node(joint.node) {
            Ok(node) => Mat4::from(node.global_transform()) * joint.inverse_bind,
            Err(_) => Mat4::IDENTITY,
        };
        let matrices: Vec<_> = self.joints.iter().map(matrix).collect();
        let place = |vertex: &Vertex| {
            let mut sum = Vec3A::ZERO;
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                if weight != 0.0 {
                    sum += matrices[joint].transform_point3a(vertex.position) * weight;
                }
            }
            Vec3::new(sum.x, sum.y, sum.z)
        };
        self.vertices.iter().map(place).collect()
    }

    /// The nodes that some vertex follows most.
    pub fn main_bones(&self) -> BTreeSet<Handle<Node>> {
        (0..self.vertices.len())
            .map(|vertex| self.bone_of(vertex))
            .collect()
    }

    /// The node that a vertex follows most.
    pub fn bone_of(&self, vertex: usize) -> Handle<Node> {
        let Vertex {
            joints, weights, ..
        } = &self.vertices[vertex];
        let strongest = (0..4).max_by(|a, b| weights[*a].total_cmp(&weights[*b]));
        self.joints[joints[strongest.unwrap_or(0)]].node
    }

    /// Whether one node alone moves both vertices. Then only its scale can part them.
    pub fn are_rigid(&self, a: usize, b: usize) -> bool {
        let is_single = |vertex: usize| self.vertices[vertex].weights.contains(&1.0);
        is_single(a) && is_single(b) && self.bone_of(a) == self.bone_of(b)
    }

    /// At most `count` of the `chosen` vertices, evenly spread, with no triangles.
    fn thinned(&self, chosen: Vec<usize>, count: usize) -> Self {
        let step = chosen.len().div_ceil(count).max(1);
        let kept = chosen.into_iter().step_by(step);
        Self {
            joints: self.joints.clone(),
            vertices: kept.map(|index| self.vertices[index].clone()).collect(),
            triangles: Vec::new(),
        }
    }

    /// At most `count` vertices from all over it.
    pub fn sample(&self, count: usize) -> Self {
        self.thinned((0..self.vertices.len()).collect(), count)
    }

    /// Vertices of the feet of its `legs`. With no legs, of whatever is lowest as the graph has it posed.
    pub fn soles(&self, graph: &Graph, up: Vec3, legs: &[LegChain]) -> Self {
        let under = |bone| graph.traverse_handle_iter(bone);
        let ends = legs
            .iter()
            .filter_map(|leg| leg.foot.or(leg.bones.last().copied()));
        let feet: BTreeSet<_> = ends.flat_map(under).collect();
        let in_legs: BTreeSet<_> = legs.iter().flat_map(|leg| under(leg.bones[0])).collect();
        let points = self.posed(graph);
        let (low, high) = span(&points, up);
        let is_sole = |index: &usize| {
            let (bone, is_low) = (
                self.bone_of(*index),
                points[*index].dot(&up) <= low + FEET * (high - low),
            );
            // A sword or a cape may hang as low.
            feet.contains(&bone) || is_low && (legs.is_empty() || in_legs.contains(&bone))
        };
        self.thinned((0..points.len()).filter(is_sole).collect(), MOST_SOLES)
    }

    /// The vertices, in a list for each bone that they follow most.
    pub fn by_bone(&self) -> Vec<Vec<usize>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for vertex in 0..self.vertices.len() {
            lists.entry(self.bone_of(vertex)).or_default().push(vertex);
        }
        lists.into_values().collect()
    }
}
