//! Walks the node graph under the body and turns the pose into points.

use super::skin::{self, Anchor, Extremes};
use crate::{math::Vec3, nodes, setup::Reporter};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector4},
        pool::Handle,
    },
    fxhash::{FxHashMap, FxHasher},
    scene::{camera::Camera, graph::Graph, mesh::Mesh, node::Node, pivot::Pivot, ragdoll::Ragdoll},
};
use std::hash::{Hash, Hasher};

/// Skin that spans less than this share of the joints' height, such as a robot's gloves, is not the
/// body. Meshes that are fixed to the bones then count too; otherwise they are things held or worn.
const SKIN_COVERAGE: f32 = 0.7;
/// Fewer bare nodes than this are not taken for a skeleton.
const MIN_JOINTS: usize = 3;
/// How far the lowest point may be over and under the model's origin, as shares of its height, for
/// that origin to mark the floor. A first pose may well be in mid-air.
const FLOOR_RANGE: (f32, f32) = (-0.05, 0.4);
/// A bare joint whose child is this share of the height above it is a root on the floor, not a foot.
const ROOT_GAP: f32 = 0.35;

pub struct Search<'a> {
    pub body: Handle<Node>,
    /// Takes the body's space to the one that the pose is given in.
    pub frame: Matrix4<f32>,
    pub root: Handle<Node>,
    pub ignored: &'a [Handle<Node>],
    pub up: Vec3,
}

pub struct Pose<'a> {
    pub points: &'a [Vec3],
    /// The transform of the node that the skeleton hangs from.
    pub model: Matrix4<f32>,
    /// The height of the plane that the feet stand on.
    pub floor: f32,
}

#[derive(Clone, Debug)]
struct Visited {
    handle: Handle<Node>,
    /// An index into the walk. The body, which comes first, is its own parent.
    parent: usize,
    matrix: Matrix4<f32>,
    /// Whether it is under the skeleton root.
    counts: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    walk: Vec<Visited>,
    /// Changes when the graph does.
    signature: Option<u64>,
    anchors: Vec<Anchor>,
    model: usize,
    /// The node that the floor was measured from, and the floor's height above the body's origin.
    floor: Option<(Handle<Node>, f32)>,
    points: Vec<Vec3>,
}

impl Skeleton {
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    pub fn pose(
        &mut self,
        graph: &Graph,
        search: &Search,
        reporter: &mut Reporter,
    ) -> Option<Pose<'_>> {
        let has_root = nodes::is_within(graph, search.root, search.body);
        if search.root.is_some() && !has_root {
            reporter.warn(
                "`skeleton_root` is not under this body, so it is ignored. Assign the model or \
                 its root bone, or clear it.",
            );
        }
        self.walk.clear();
        let body = Visited {
            handle: search.body,
            parent: 0,
            matrix: search.frame,
            counts: !has_root || search.root == search.body,
        };
        let mut hasher = FxHasher::default();
        self.visit(graph, search, body, &mut hasher);
        if self.signature.replace(hasher.finish()) != self.signature {
            self.collect(graph, search.up);
        }
        if self.anchors.is_empty() {
            reporter.warn(
                "no skeleton was found, so the capsule stays as it is. Put a rigged model under \
                 the body, or remove this script.",
            );
            return None;
        }
        self.place_points();
        let floor = self.floor(search.up);
        Some(Pose {
            points: &self.points,
            model: self.walk[self.model].matrix,
            floor,
        })
    }

    /// Local transforms are multiplied here because the engine's global ones are a tick old.
    fn visit(&mut self, graph: &Graph, search: &Search, visited: Visited, hasher: &mut FxHasher) {
        let (index, node) = (self.walk.len(), &graph[visited.handle]);
        (visited.handle, visited.parent, visited.counts).hash(hasher);
        for surface in node.cast::<Mesh>().map_or(&[][..], Mesh::surfaces) {
            (
                surface.data_ref().key(),
                surface.data_ref().is_ok(),
                node.visibility(),
            )
                .hash(hasher);
        }
        let (matrix, counts) = (visited.matrix, visited.counts);
        self.walk.push(visited);
        for &handle in node.children() {
            let child = &graph[handle];
            let is_apart = child.cast::<Camera>().is_some() || child.cast::<Ragdoll>().is_some();
            if is_apart || search.ignored.contains(&handle) {
                continue;
            }
            let mut local = child.local_transform().matrix();
            if index == 0 {
                // Stair smoothing moves the body's children by this, and must not change the fit.
                local.append_translation_mut(&-**child.local_transform().rotation_offset());
            }
            let visited = Visited {
                handle,
                parent: index,
                matrix: matrix * local,
                counts: counts || handle == search.root,
            };
            self.visit(graph, search, visited, hasher);
        }
    }

    /// Chooses the points to follow: skin if there is any, then rigid parts, then bare joints.
    fn collect(&mut self, graph: &Graph, up: Vec3) {
        let indices: FxHashMap<_, _> = self.walk.iter().map(|v| v.handle).zip(0..).collect();
        let counted = |handle: &Handle<Node>| {
            indices
                .get(handle)
                .copied()
                .filter(|i: &usize| self.walk[*i].counts)
        };
        let mut skinned = vec![Extremes::default(); self.walk.len()];
        let mut fixed = skinned.clone();
        let mut joints = Vec::new();
        for visited in &self.walk {
            let mesh = graph[visited.handle].cast::<Mesh>();
            // A skin is often a sibling of its skeleton, so it need not be under the root itself.
            let is_shown = |mesh: &&Mesh| mesh.visibility();
            for surface in mesh
                .filter(is_shown)
                .map_or(&[][..], |mesh| mesh.surfaces())
            {
                joints.extend(surface.bones().iter().filter_map(counted));
                let target = if surface.bones().is_empty() {
                    &mut fixed
                } else {
                    &mut skinned
                };
                skin::for_each_vertex(graph, visited.handle, surface, counted, |anchor| {
                    target[anchor.node()].add(&anchor)
                });
            }
        }
        let [skin, rigid] = [skinned, fixed]
            .map(|nodes| nodes.iter().flat_map(Extremes::anchors).collect::<Vec<_>>());
        joints.sort_unstable();
        joints.dedup();
        let is_rigged = !joints.is_empty();
        if !is_rigged {
            let is_joint = |v: &Visited| v.counts && graph[v.handle].cast::<Pivot>().is_some();
            joints.extend((1..self.walk.len()).filter(|i| is_joint(&self.walk[*i])));
        }
        let first = joints.first().copied().or(rigid.first().map(Anchor::node));
        self.model = first.map_or(0, |first| {
            if is_rigged {
                self.walk[first].parent
            } else {
                first
            }
        });
        let bare = self.bare_joints(&joints, up);
        let covers = |anchors: &[_]| self.span(anchors, up) >= SKIN_COVERAGE * self.span(&bare, up);
        let both = [skin.clone(), rigid].concat();
        self.anchors = if !skin.is_empty() && covers(&skin) {
            skin
        } else if !both.is_empty() && covers(&both) {
            both
        } else if joints.len() >= MIN_JOINTS {
            [both, bare].concat()
        } else {
            Vec::new()
        };
    }

    /// The joints' own positions, without the roots that stay on the floor.
    fn bare_joints(&self, joints: &[usize], up: Vec3) -> Vec<Anchor> {
        let mut anchors: Vec<_> = joints
            .iter()
            .map(|i| Anchor::fixed_to(*i, Vec3::zeros()))
            .collect();
        let (low, high) = self.extent(&anchors, up);
        let is_low = |index: usize| self.height_of(index, up) < low - FLOOR_RANGE.0 * (high - low);
        let is_high = |index: usize| self.height_of(index, up) > low + ROOT_GAP * (high - low);
        for &joint in joints.iter().filter(|joint| is_high(**joint)) {
            anchors.retain(|anchor| {
                !(is_low(anchor.node()) && self.lineage(joint).any(|i| i == anchor.node()))
            });
        }
        anchors
    }

    /// The indices from `index` up to the body's.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |i| (*i != 0).then(|| self.walk[*i].parent))
    }

    fn height_of(&self, index: usize, up: Vec3) -> f32 {
        self.walk[index].matrix.column(3).xyz().dot(&up)
    }

    fn placed<'a>(&'a self, anchors: &'a [Anchor]) -> impl Iterator<Item = Vec3> + 'a {
        anchors.iter().map(|anchor| {
            let parts = anchor
                .0
                .iter()
                .map(|(index, part)| self.walk[*index].matrix * part);
            let sum: Vector4<f32> = parts.sum();
            sum.xyz() / sum.w
        })
    }

    fn extent(&self, anchors: &[Anchor], up: Vec3) -> (f32, f32) {
        super::fit::extent(self.placed(anchors), up)
    }

    fn span(&self, anchors: &[Anchor], up: Vec3) -> f32 {
        let (low, high) = self.extent(anchors, up);
        (high - low).max(0.0)
    }

    fn place_points(&mut self) {
        let mut points = std::mem::take(&mut self.points);
        points.clear();
        points.extend(self.placed(&self.anchors));
        self.points = points;
    }

    /// Rigs stand on their origin, so the floor is at the origin above the skeleton that is nearest
    /// to the first pose's lowest point. Failing that, it is at that point.
    fn floor(&mut self, up: Vec3) -> f32 {
        let model = self.walk[self.model].handle;
        if let Some((_, floor)) = self.floor.filter(|(node, _)| *node == model) {
            return floor;
        }
        let (low, high) = self.extent(&self.anchors, up);
        let range = FLOOR_RANGE.0 * (high - low)..=FLOOR_RANGE.1 * (high - low);
        let origins = self
            .lineage(self.model)
            .map(|index| self.height_of(index, up));
        let floor = origins
            .filter(|origin| range.contains(&(low - origin)))
            .min_by(|a, b| (low - a).abs().total_cmp(&(low - b).abs()))
            .unwrap_or(low);
        self.floor = floor.is_finite().then_some((model, floor));
        floor
    }
}
