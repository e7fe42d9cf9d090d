//! The scene's navmeshes, each indexed once, and which of them a character is to use.
//!
//! The engine does not tell when a navmesh changes. One that is replaced, grows, shrinks or moves
//! shows that at once. Any other edit is found by comparing a part of the navmesh in each tick.

use crate::{
    engine::{self, SceneState},
    geometry::Vec3,
    navigation::{Agent, NavigationMesh},
    BakedNavmesh,
};
use fyrox::{
    core::{math::TriangleDefinition, pool::Handle},
    fxhash::FxHasher64,
    graph::SceneGraph,
    scene::{graph::Graph, navmesh::NavigationalMesh, node::Node},
    utils::navmesh::Navmesh,
};
use std::hash::Hasher;

/// How many vertices and triangles of each navmesh are compared in a tick.
const COMPARED: usize = 512;
/// Radii to the side of a navmesh within which a character counts as on it,
const NEAR: f32 = 3.0;
/// and the share of its height over or under it.
const NEAR_FLOOR: f32 = 0.5;

/// What can be seen of a navmesh at a glance.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Summary {
    addresses: [usize; 2],
    counts: [usize; 2],
    first_vertex: Option<[u32; 3]>,
    inset: u32,
}

fn bits(vertex: &Vec3) -> [u32; 3] {
    vertex.map(f32::to_bits).into()
}

impl Summary {
    fn of(node: &Node, navmesh: &Navmesh) -> Self {
        let (vertices, triangles) = (navmesh.vertices(), navmesh.triangles());
        Self {
            addresses: [vertices.as_ptr().addr(), triangles.as_ptr().addr()],
            counts: [vertices.len(), triangles.len()],
            first_vertex: vertices.first().map(bits),
            inset: BakedNavmesh::inset_of(node).to_bits(),
        }
    }
}

pub struct Indexed {
    pub node: Handle<Node>,
    pub mesh: NavigationMesh,
    /// A hash of the vertices and the triangles, which is the same after a load.
    pub fingerprint: u64,
    summary: Summary,
    /// The hash of each part that is compared in one tick, and the next part to compare.
    parts: Vec<u64>,
    next_part: usize,
}

fn hash_of_part(navmesh: &Navmesh, part: usize) -> u64 {
    let mut hasher = FxHasher64::default();
    let vertices = navmesh
        .vertices()
        .chunks(COMPARED)
        .nth(part)
        .unwrap_or_default();
    let triangles = navmesh
        .triangles()
        .chunks(COMPARED)
        .nth(part)
        .unwrap_or_default();
    let triangles = triangles.iter().map(|TriangleDefinition(corners)| *corners);
    for [a, b, c] in vertices.iter().map(bits).chain(triangles) {
        hasher.write_u32(a ^ b.rotate_left(11) ^ c.rotate_left(22));
    }
    hasher.finish()
}

fn hash_of_all(hashes: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = FxHasher64::default();
    hashes.for_each(|hash| hasher.write_u64(hash));
    hasher.finish()
}

impl Indexed {
    /// The engine keeps a navmesh's vertices in world space, whatever its node's transform.
    fn new(graph: &Graph, handle: Handle<Node>, up: Vec3) -> Option<Self> {
        let (node, navmesh) = (
            graph.try_get_node(handle).ok()?,
            navmesh_at(graph, handle)?.navmesh_ref(),
        );
        let (vertices, triangles) = (navmesh.vertices(), navmesh.triangles());
        let count = vertices.len().max(triangles.len()).div_ceil(COMPARED);
        let parts: Vec<_> = (0..count)
            .map(|part| hash_of_part(&navmesh, part))
            .collect();
        let triangles = triangles.iter().map(|triangle| triangle.0).collect();
        let (links, inset) = (BakedNavmesh::links_of(node), BakedNavmesh::inset_of(node));
        Some(Self {
            node: handle,
            mesh: NavigationMesh::new(vertices.to_vec(), triangles, &links, up, inset),
            fingerprint: hash_of_all(parts.iter().copied().chain([links.len() as u64])),
            summary: Summary::of(node, &navmesh),
            parts,
            next_part: 0,
        })
    }

    fn is_current(&mut self, graph: &Graph) -> bool {
        let Some(navmesh) = navmesh_at(graph, self.node).map(|node| node.navmesh_ref()) else {
            return false;
        };
        self.next_part = (self.next_part + 1) % self.parts.len();
        Summary::of(&graph[self.node], &navmesh) == self.summary
            && hash_of_part(&navmesh, self.next_part) == self.parts[self.next_part]
    }

    /// How far the character is from the mesh, in metres. Zero if it is on the mesh or near it.
    fn distance_from(&self, agent: &Agent) -> f32 {
        let Some(spot) = self.mesh.locate(agent.feet, &agent.axes) else {
            return f32::MAX;
        };
        let offset = spot.point - agent.feet;
        let is_near = agent.axes.flat(offset).norm() <= NEAR * agent.radius + self.mesh.inset()
            && agent.axes.height(offset).abs() <= NEAR_FLOOR * agent.height;
        if is_near {
            0.0
        } else {
            offset.norm()
        }
    }
}

/// `None` unless the node is an enabled navmesh with triangles.
pub fn navmesh_at(graph: &Graph, node: Handle<Node>) -> Option<&NavigationalMesh> {
    let navmesh = graph.try_get_of_type::<NavigationalMesh>(node).ok()?;
    (navmesh.is_globally_enabled() && !navmesh.navmesh_ref().triangles().is_empty())
        .then_some(navmesh)
}

#[derive(Default)]
pub struct Navmeshes {
    /// In the order of the graph's pool.
    indexed: Vec<Indexed>,
    /// The tick of the last look at the scene, and how far the navmeshes had been shifted by then.
    refreshed: Option<(u64, Vec3)>,
    fingerprint: u64,
}

impl Navmeshes {
    /// Looks at the scene once a tick, and again after a shift of the origin.
    pub fn refresh(&mut self, graph: &Graph, scene: &SceneState) {
        let now = Some((scene.tick, scene.directory.navmesh_shift()));
        if std::mem::replace(&mut self.refreshed, now) == now {
            return;
        }
        self.indexed.retain_mut(|indexed| indexed.is_current(graph));
        for node in scene.directory.navmeshes() {
            if self.get(node).is_none() {
                self.indexed
                    .extend(Indexed::new(graph, node, engine::up(graph)));
            }
        }
        self.indexed
            .sort_unstable_by_key(|indexed| indexed.node.index());
        self.fingerprint = hash_of_all(self.indexed.iter().map(|indexed| indexed.fingerprint));
    }

    /// Changes whenever a navmesh does.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn get(&self, node: Handle<Node>) -> Option<&Indexed> {
        self.indexed.iter().find(|indexed| indexed.node == node)
    }

    /// Of the navmeshes that the character is on, the one that suits it best. Or else the nearest.
    pub fn choose(&self, graph: &Graph, body: Handle<Node>, agent: &Agent) -> Option<&Indexed> {
        if let [only] = &self.indexed[..] {
            return Some(only);
        }
        let skills = super::links::skills_on(&graph[body]);
        // A node may have been removed since the tick began.
        let rated = self.indexed.iter().filter_map(|indexed| {
            let node = graph.try_get_node(indexed.node).ok()?;
            let misfit = BakedNavmesh::misfit(node, agent.radius, agent.height, &skills);
            // Where two that are alike meet, the one under its feet.
            let spot = indexed.mesh.locate(agent.feet, &agent.axes)?;
            let gap = (spot.point - agent.feet).norm();
            Some(([indexed.distance_from(agent), misfit, gap], indexed))
        });
        let best = rated.reduce(|best, other| if other.0 < best.0 { other } else { best });
        best.map(|(_, indexed)| indexed)
    }
}
