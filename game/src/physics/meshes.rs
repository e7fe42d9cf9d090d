//! Copies of the triangles of mesh colliders, which the engine keeps to itself.

use super::{opaque, piece::Piece};
use crate::{math::Vec3, nodes};
use fyrox::{
    core::{algebra::Isometry3, parking_lot::Mutex, pool::Handle},
    fxhash::{FxHashMap, FxHasher},
    graph::SceneGraph,
    scene::{
        collider::GeometrySource,
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            surface::SurfaceData,
            Mesh,
        },
        node::Node,
    },
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy},
};
use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock, Weak},
};

/// Metres by which a copy may differ from the engine's collider.
const AGREEMENT: f32 = 0.004;
/// How many requests go by before a copy that did not agree is made again.
const RETRY_AFTER: u32 = 120;

/// Metres around a query within which triangles are listed, to serve the next few ticks too.
const PATCH_MARGIN: f32 = 0.6;
/// Where a mesh is denser than this many triangles in a patch, its tree is quicker than a list.
const PATCH_SIZE: usize = 64;
/// How many meshes a script holds on to once it has left them.
const REMEMBERED: usize = 8;

/// Lets all characters share one copy of a mesh, for as long as any of them holds it.
static SHARED: LazyLock<Mutex<FxHashMap<u64, Weak<Triangles>>>> = LazyLock::new(Default::default);

/// In the collider's space.
struct Triangles {
    corners: Vec<[Vec3; 3]>,
    tree: Bvh,
}

impl Triangles {
    fn copy(graph: &Graph, collider: Handle<Node>, sources: &[GeometrySource]) -> Self {
        let to_collider = graph
            .isometric_global_transform(collider)
            .try_inverse()
            .unwrap_or_default();
        let mut corners = Vec::new();
        for_each_surface(graph, sources, |mesh, _, data| {
            let matrix = to_collider * nodes::world_matrix(graph, mesh);
            let corner = |index: u32| {
                let vertex = data.vertex_buffer.get(index as usize)?;
                let position = vertex.read_3_f32(VertexAttributeUsage::Position).ok()?;
                Some(matrix.transform_point(&position.into()).coords)
                    .filter(|p| p.norm().is_finite())
            };
            let triangles = data.geometry_buffer.iter();
            let triangles =
                triangles.filter_map(|t| Some([corner(t[0])?, corner(t[1])?, corner(t[2])?]));
            corners.extend(triangles.filter(|corners| Piece::triangle(*corners).is_some()));
        });
        let bounds = corners.iter().copied().map(bounds);
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        Self { corners, tree }
    }

    /// The engine bakes a collider once, so a mesh that has since been moved, changed or removed no
    /// longer describes it. A few of the engine's own rays tell.
    fn agree(&self, graph: &Graph, collider: Handle<Node>, pose: &Isometry3<f32>) -> bool {
        let count = self.corners.len();
        let is_there = |corners: [Vec3; 3]| {
            let Some(Piece::Triangle(_, normal)) = Piece::triangle(corners) else {
                return false;
            };
            let middle = corners.iter().sum::<Vec3>() / 3.0;
            let from = pose.transform_point(&(middle + normal * AGREEMENT).into());
            opaque::ray(
                graph,
                collider,
                from.coords,
                pose * -normal,
                2.0 * AGREEMENT,
            )
            .is_some()
        };
        // Most, not all: a ray can miss a sliver.
        count > 0
            && (0..8)
                .filter(|i| is_there(self.corners[i * count / 8]))
                .count()
                >= 6
    }
}

fn for_each_surface(
    graph: &Graph,
    sources: &[GeometrySource],
    mut found: impl FnMut(Handle<Node>, u64, &SurfaceData),
) {
    for source in sources {
        let mesh = graph.try_get_of_type::<Mesh>(source.0);
        for resource in mesh
            .map_or(&[][..], Mesh::surfaces)
            .iter()
            .map(|s| s.data_ref())
        {
            let key = resource.key();
            if let Some(data) = resource.state().data() {
                found(source.0, key, data);
            }
        }
    }
}

/// Changes when the collider's meshes are replaced, edited or scaled.
fn signature(graph: &Graph, collider: Handle<Node>, sources: &[GeometrySource]) -> u64 {
    let mut hasher = FxHasher::default();
    graph[collider].instance_id().hash(&mut hasher);
    for_each_surface(graph, sources, |mesh, key, data| {
        let edits = [
            data.vertex_buffer.modifications_count(),
            data.geometry_buffer.modifications_count(),
        ];
        let matrix = graph[mesh].global_transform();
        // In 1024ths, and off the round numbers, so that rounding does not flip it.
        let scale = [0, 1, 2].map(|axis| (matrix.column(axis).norm() * 1024.0 + 0.37) as i64);
        (mesh, key, edits, scale).hash(&mut hasher);
    });
    hasher.finish()
}

/// One mesh collider, as one script knows it.
#[derive(Clone)]
struct Held {
    collider: Handle<Node>,
    signature: u64,
    /// `None` if the copy did not agree with the engine.
    triangles: Option<Arc<Triangles>>,
    requests: u32,
    /// Whether the update that is under way has asked for it.
    is_wanted: bool,
    /// The region whose triangles are listed in `patch`, unless that is full.
    patched: Aabb,
    patch: Vec<(Aabb, u32)>,
}

/// The copies that one script has needed of late, the latest last.
#[derive(Clone, Default)]
pub struct Meshes(Vec<Held>);

impl fmt::Debug for Meshes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Meshes")
    }
}

impl Meshes {
    pub fn begin_update(&mut self) {
        self.0.iter_mut().for_each(|held| held.is_wanted = false);
    }

    /// Readies the collider for [`Self::for_each`]. False if its meshes do not describe it.
    pub fn hold(
        &mut self,
        graph: &Graph,
        collider: Handle<Node>,
        sources: &[GeometrySource],
    ) -> bool {
        let signature = signature(graph, collider, sources);
        let known = self.0.iter().position(|held| held.collider == collider);
        if let Some(held) = known.map(|index| &mut self.0[index]) {
            held.is_wanted = true;
            held.requests = held.requests.saturating_add(1);
            let is_due = held.triangles.is_none() && held.requests >= RETRY_AFTER;
            if held.signature == signature && !is_due {
                return held.triangles.is_some();
            }
        }
        let spare = || self.0.iter().position(|held| !held.is_wanted);
        let replaced = known.or_else(|| spare().filter(|_| self.0.len() >= REMEMBERED));
        let patch = replaced.map(|index| self.0.remove(index).patch);
        let triangles = shared_copy(graph, collider, sources, signature);
        let is_described = triangles.is_some();
        self.0.push(Held {
            collider,
            signature,
            triangles,
            requests: 0,
            is_wanted: true,
            patched: Aabb::new_invalid(),
            patch: patch.unwrap_or_else(|| Vec::with_capacity(PATCH_SIZE)),
        });
        is_described
    }

    /// Calls `found` with the triangles that may reach into `region`, in the collider's space.
    pub fn for_each(
        &mut self,
        collider: Handle<Node>,
        region: &Aabb,
        mut found: impl FnMut([Vec3; 3]),
    ) {
        let Some(held) = self.0.iter_mut().find(|held| held.collider == collider) else {
            return;
        };
        let Some(triangles) = &held.triangles else {
            return;
        };
        let corners = |index: u32| triangles.corners[index as usize];
        if !held.patched.contains(region) {
            held.patched = region.loosened(PATCH_MARGIN);
            held.patch.clear();
            let inside = triangles
                .tree
                .intersect_aabb(&held.patched)
                .take(PATCH_SIZE);
            held.patch
                .extend(inside.map(|index| (bounds(corners(index)), index)));
        }
        if held.patch.len() == PATCH_SIZE {
            return triangles
                .tree
                .intersect_aabb(region)
                .map(corners)
                .for_each(found);
        }
        let near = held
            .patch
            .iter()
            .filter(|(bounds, _)| overlaps(bounds, region));
        near.for_each(|(_, index)| found(corners(*index)));
    }
}

/// With no branch until the end, which is quicker over a list where most do not.
#[inline]
fn overlaps(a: &Aabb, b: &Aabb) -> bool {
    (a.mins.cmple(b.maxs) & a.maxs.cmpge(b.mins)).all()
}

fn bounds(corners: [Vec3; 3]) -> Aabb {
    Aabb::from_points(corners.map(Into::into))
}

/// `None` if the collider's meshes do not describe it.
fn shared_copy(
    graph: &Graph,
    collider: Handle<Node>,
    sources: &[GeometrySource],
    signature: u64,
) -> Option<Arc<Triangles>> {
    // Physics has a body that is moved by its transform where it was a tick ago.
    let poses = [
        nodes::world_pose(graph, collider),
        nodes::without_scale(&graph[collider].global_transform()),
    ];
    let agrees = |copy: &Arc<Triangles>| poses.iter().any(|pose| copy.agree(graph, collider, pose));
    let shared = SHARED.lock().get(&signature).and_then(Weak::upgrade);
    shared.filter(agrees).or_else(|| {
        let copy = Some(Arc::new(Triangles::copy(graph, collider, sources))).filter(agrees)?;
        let mut shared = SHARED.lock();
        shared.retain(|_, copy| copy.strong_count() > 0);
        shared.insert(signature, Arc::downgrade(&copy));
        Some(copy)
    })
}
