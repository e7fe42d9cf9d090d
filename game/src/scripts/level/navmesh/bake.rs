//! A bake from a scene to a navmesh node, in three steps so that the long one can have a thread.

use super::{
    anchors_of, character,
    level::{self, SceneMedia},
    polyhedron::Polyhedron,
    BakedNavmesh, Outline, Subject,
};
use crate::{
    navigation::{
        bake::{bake, BakeProgress, Character, Failure, Grid, TooLarge, MOST_COLUMNS},
        Part, StillLevel, Triangle,
    },
    PathFollower,
};
use fyrox::{
    core::{math::TriangleDefinition, pool::Handle},
    graph::SceneGraph,
    scene::{base::BaseBuilder, graph::Graph, navmesh::NavigationalMeshBuilder, node::Node},
    utils::navmesh::Navmesh,
};
use std::fmt;

/// Bakes a navmesh, with its links, for characters with the size and the abilities of the one on this
/// body. Returns the new node.
///
/// It replaces an earlier bake for that character or for one like it, and followers change over by
/// themselves. It returns when the bake is done, which takes seconds in a large level.
///
/// ```
/// use fyrox::{core::{log::Log, pool::Handle}, scene::{graph::Graph, node::Node}};
///
/// fn after_building_the_level(graph: &mut Graph, enemy: Handle<Node>) {
///     if let Err(error) = surefoot::bake_navigation(graph, enemy) {
///         Log::err(error.to_string());
///     }
/// }
/// ```
pub fn bake_navigation(
    graph: &mut Graph,
    character: Handle<Node>,
) -> Result<Handle<Node>, BakeError> {
    let baked = BakeJob::gather(graph, character)?.run(&BakeProgress::default())?;
    let earlier = baked.replaces(graph);
    let navmesh = graph.add_node(baked.into_node());
    if let Some(earlier) = earlier {
        graph.remove_node(earlier);
        let nodes = graph.linear_iter_mut();
        let followers = nodes.filter_map(|node| node.try_get_script_mut::<PathFollower>());
        for follower in followers.filter(|follower| *follower.navmesh == earlier) {
            *follower.navmesh = navmesh;
        }
    }
    Ok(navmesh)
}

/// Why a bake has made no navmesh. Its text names the node and the fix.
#[derive(Clone, Debug)]
pub struct BakeError(String);

impl BakeError {
    fn new(character: &str, reason: impl fmt::Display) -> Self {
        Self(format!(
            "No navmesh was baked for \"{character}\": {reason}"
        ))
    }
}

impl fmt::Display for BakeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BakeError {}

/// A copy of all that a bake needs, which another thread may run.
pub struct BakeJob {
    name: String,
    character: Character,
    subject: Subject,
    /// All but the polyhedra.
    parts: Vec<Part>,
    polyhedra: Vec<Polyhedron>,
    water: Vec<Triangle>,
    media: SceneMedia,
    outline: Outline,
    grid: Grid,
}

impl BakeJob {
    /// Reads the character on `body`, and the level.
    pub fn gather(graph: &Graph, body: Handle<Node>) -> Result<Self, BakeError> {
        let Ok(node) = graph.try_get_node(body) else {
            let reason = "the handle points to no node. Pass a character's body.";
            return Err(BakeError(format!("No navmesh was baked: {reason}")));
        };
        let name = node.name().to_owned();
        let refuse = |reason: &str| BakeError::new(&name, reason);
        let (character, subject, cell) = character::read(graph, body).map_err(refuse)?;
        let parts = level::parts(graph, &subject.filter);
        if parts.is_empty() {
            return Err(refuse(
                "no collider of the level would stop it. Use Make Solid on the level, or check the \
                 collision groups.",
            ));
        }
        let grid = Grid::over(&parts, &character, cell);
        let grid = grid.map_err(|size| refuse(&too_large(graph, size)))?;
        let read = |(handle, sensor)| (handle, level::triangles_of(graph, sensor));
        let pools = Vec::from_iter(level::pools(graph).map(read));
        let solids = parts
            .iter()
            .map(|part| (part.solid.collider.into(), &part.triangles));
        let sensors = pools.iter().map(|(handle, triangles)| (*handle, triangles));
        let outline = Outline::from_triangles(graph, solids.chain(sensors));
        let water = pools
            .into_iter()
            .flat_map(|(_, triangles)| triangles)
            .collect();
        let (polyhedra, parts) = Polyhedron::split_off(graph, parts);
        Ok(Self {
            outline,
            polyhedra,
            media: SceneMedia::of(graph),
            name,
            character,
            subject,
            parts,
            water,
            grid,
        })
    }

    /// The long part. It has threads of its own, since the engine's are needed for drawing.
    pub fn run(self, progress: &BakeProgress) -> Result<Baked, BakeError> {
        let work = || {
            let convex = progress
                .part(0.0..0.0)
                .run(&self.polyhedra, Polyhedron::convex_parts)?;
            let parts = self.parts.into_iter().chain(convex.into_iter().flatten());
            let level = StillLevel::new(parts.collect(), Box::new(self.media));
            bake(&level, &self.water, &self.character, &self.grid, progress)
        };
        let baked = match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(work),
            // A browser has no threads.
            Err(_) => work(),
        };
        let (mesh, links) = baked.map_err(|failure| match failure {
            Failure::Cancelled => BakeError::new(&self.name, "it was cancelled."),
            Failure::Voxels(error) => {
                let fix = "Try another `bake_cell_size` in its PathFollower.";
                BakeError::new(&self.name, format_args!("{error}. {fix}"))
            }
        })?;
        if mesh.indices.is_empty() {
            let reason = "the level has no floor that it can stand on. Check its size, its \
                          `max_slope_angle` and its `ground.groups`.";
            return Err(BakeError::new(&self.name, reason));
        }
        let triangles = mesh.indices.into_iter().map(TriangleDefinition).collect();
        let base = BaseBuilder::new().with_name(format!("Navmesh for {}", self.name));
        let navmesh = Navmesh::new(triangles, mesh.vertices);
        let mut node = NavigationalMeshBuilder::new(base)
            .with_navmesh(navmesh)
            .build_node();
        let anchors = anchors_of(&node).unwrap_or_default();
        node.add_script(BakedNavmesh {
            links,
            subject: self.subject,
            outline: self.outline,
            anchors,
            reported: Default::default(),
        });
        Ok(Baked(node))
    }
}

fn too_large(graph: &Graph, size: TooLarge) -> String {
    let largest = graph.try_get_node(size.largest_collider.into());
    format!(
        "the level covers {:.0} m², which is over the limit of {:.0} million cells. Set \
         `bake_cell_size` in its PathFollower to {:.2} or more, or make the level smaller: the \
         largest collider is \"{}\".",
        size.area,
        MOST_COLUMNS / 1.0e6,
        size.cell + 0.01,
        largest.map_or("", |node| node.name()),
    )
}

/// A finished bake.
pub struct Baked(Node);

impl Baked {
    /// The earlier bake for the same character or for one like it, which this one is to replace.
    pub fn replaces(&self, graph: &Graph) -> Option<Handle<Node>> {
        let new = &self.0.try_get_script::<BakedNavmesh>()?.subject;
        let earlier = || {
            let nodes = graph.pair_iter().filter(|(_, node)| node.is_enabled());
            nodes.filter_map(|(handle, node)| {
                Some((handle, &node.try_get_script::<BakedNavmesh>()?.subject))
            })
        };
        let own = earlier().find(|(_, old)| old.id == new.id);
        let found = own.or_else(|| earlier().find(|(_, old)| old.is_like(new)));
        found.map(|(handle, _)| handle)
    }

    /// The navmesh node, to go under the scene's root.
    pub fn into_node(self) -> Node {
        self.0
    }
}
