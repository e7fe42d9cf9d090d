//! Make Solid: a collider for each mesh and terrain of a level.

use crate::{
    make::Refusal,
    scene::{
        edits::Edits,
        nodes::{self, all, ancestry, free_name, named, Vec3},
    },
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashSet,
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        camera::Camera,
        collider::{Collider, ColliderBuilder, ColliderShape, GeometrySource},
        graph::Graph,
        mesh::{surface::Surface, Mesh},
        node::Node,
        rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType},
        terrain::Terrain,
    },
};
use surefoot::editor::triangles;

/// The engine's default is none, on which props would never stop.
pub const FRICTION: f32 = 0.5;
/// A scale this close to 1 is an exporter's rounding.
const SCALE_TOLERANCE: f32 = 1.0e-4;

/// The parts of a level that are drawn and have no collider.
#[derive(Default)]
pub struct Bare {
    pub meshes: Vec<Handle<Node>>,
    pub terrains: Vec<Handle<Node>>,
}

/// What Make Solid has done.
pub struct Solid {
    pub colliders: usize,
    /// About a part that could not be made solid.
    pub warning: Option<String>,
}

/// Whether nothing at or under `node` belongs to the level, or it has shapes of its own already.
fn is_left_out(graph: &Graph, node: &Node) -> bool {
    let has_own_shape = |body: &RigidBody| {
        let mut colliders = body
            .children()
            .iter()
            .filter_map(|child| graph[*child].cast());
        colliders.any(|collider: &Collider| {
            !matches!(
                collider.shape(),
                ColliderShape::Trimesh(_) | ColliderShape::Heightfield(_)
            )
        })
    };
    let is_taken =
        |body: &RigidBody| body.body_type() != RigidBodyType::Static || has_own_shape(body);
    !node.is_enabled()
        || !node.visibility()
        || nodes::is_character(node)
        || node.cast::<Camera>().is_some()
        || node.cast().is_some_and(is_taken)
}

/// `None` if a triangle names a vertex that the surface lacks. The engine
/// panics over a collider of such a surface.
fn triangle_count(surface: &Surface) -> Option<usize> {
    let mut state = surface.data_ref().state();
    let data = state.data()?;
    let vertices = data.vertex_buffer.vertex_count();
    let mut corners = data.geometry_buffer.iter().flat_map(|triangle| triangle.0);
    corners
        .all(|corner| corner < vertices)
        .then(|| data.geometry_buffer.len())
}

fn is_rigid_and_sound(mesh: &Mesh) -> bool {
    let triangles: Option<usize> = mesh.surfaces().iter().map(triangle_count).sum();
    triangles.is_some_and(|count| count > 0)
        && mesh
            .surfaces()
            .iter()
            .all(|surface| surface.bones().is_empty())
}

impl Bare {
    pub fn under(graph: &Graph, level: Handle<Node>) -> Self {
        let mut bare = Self::default();
        if ancestry(graph, level).any(|(_, node)| is_left_out(graph, node)) {
            return bare;
        }
        let working = all::<Collider>(graph, graph.get_root())
            .filter(|(_, it)| !it.is_sensor() && graph[it.parent()].is_rigid_body());
        let covered: FxHashSet<_> = working.flat_map(|(_, it)| triangles::sources(it)).collect();
        // What hangs from a bone, such as a sword, is part of a character.
        let surfaces = all::<Mesh>(graph, graph.get_root()).flat_map(|(_, mesh)| mesh.surfaces());
        let bones: FxHashSet<_> = surfaces.flat_map(|it| it.bones().iter().copied()).collect();

        let mut pending = vec![level];
        while let Some(handle) = pending.pop() {
            let node = &graph[handle];
            if is_left_out(graph, node) || bones.contains(&handle) {
                continue;
            }
            pending.extend(node.children().iter().rev());
            if covered.contains(&handle) {
                continue;
            } else if node.cast().is_some_and(is_rigid_and_sound) {
                bare.meshes.push(handle);
            } else if node
                .cast::<Terrain>()
                .is_some_and(|it| !it.chunks_ref().is_empty())
            {
                bare.terrains.push(handle);
            }
        }
        bare
    }

    pub fn count(&self) -> usize {
        self.meshes.len() + self.terrains.len()
    }
}

fn static_body(base: BaseBuilder) -> Node {
    RigidBodyBuilder::new(base)
        .with_body_type(RigidBodyType::Static)
        .build_node()
}

fn collider(name: &str, shape: ColliderShape) -> Node {
    ColliderBuilder::new(named(name))
        .with_shape(shape)
        .with_friction(FRICTION)
        .build_node()
}

/// The static body that an earlier use has made for this level, if it is round the level.
fn body_round(graph: &Graph, level: Handle<Node>, root: Handle<Node>) -> Option<Handle<Node>> {
    let is_ours = |node: &Node| {
        let is_unmoved = node.local_transform().matrix().is_identity(0.0);
        node.is_rigid_body() && node.parent() == root && is_unmoved && node.script_count() == 0
    };
    let found = ancestry(graph, level).find(|(_, node)| is_ours(node));
    found.map(|(handle, _)| handle)
}

/// The engine bakes a mesh's world transform into its collider, but misplaces that collider if the
/// body is mirrored, half turned or under a scaled node. So the body is never under the level: it
/// is at the scene's origin, and the level goes under it if it is at the top of the scene.
fn body_for(
    graph: &mut Graph,
    edits: &mut Edits,
    root: Handle<Node>,
    level: Handle<Node>,
) -> Handle<Node> {
    if let Some(body) = body_round(graph, level, root) {
        return body;
    }
    let name = match level == root {
        true => free_name(graph, "Solid level"),
        false => free_name(graph, &format!("Solid {}", graph[level].name())),
    };
    let body = edits.add(graph, static_body(named(&name)), root);
    if graph[level].parent() == root {
        edits.keep_place(graph, level);
        graph.link_nodes(level, body);
    }
    body
}

/// The middle of a terrain in its own space, which is where the engine wants its collider.
pub fn terrain_centre(terrain: &Terrain) -> Vec3 {
    let (columns, rows) = (terrain.width_chunks(), terrain.length_chunks());
    let size = terrain.chunk_size();
    let x = size.x * (columns.start + columns.end) as f32 / 2.0;
    let z = size.y * (rows.start + rows.end) as f32 / 2.0;
    Vec3::new(x, 0.0, z)
}

/// A height field is placed by its body alone, so that goes under the terrain, to move with it.
fn add_height_field(graph: &mut Graph, edits: &mut Edits, terrain: Handle<Node>) {
    let centre = graph[terrain]
        .cast()
        .map(terrain_centre)
        .unwrap_or_default();
    let mut body = static_body(named(&format!("Solid {}", graph[terrain].name())));
    body.local_transform_mut().set_position(centre);
    let body = edits.add(graph, body, terrain);
    let shape = ColliderShape::heightfield(GeometrySource(terrain));
    edits.add(graph, collider("Collider", shape), body);
}

/// A collider whose mesh is gone makes the engine complain at every load.
fn remove_orphans(graph: &mut Graph, edits: &mut Edits, body: Handle<Node>) {
    for child in graph[body].children().to_vec() {
        let sources = graph[child]
            .cast()
            .map(triangles::sources)
            .unwrap_or_default();
        if !sources.is_empty() && !sources.iter().any(|it| graph.is_valid_handle(*it)) {
            edits.remove(graph, child);
        }
    }
}

/// Gives each bare part at or under `level` a collider. A refusal changes nothing.
pub fn make_solid(
    graph: &mut Graph,
    edits: &mut Edits,
    root: Handle<Node>,
    level: Handle<Node>,
) -> Result<Solid, Refusal> {
    if !graph.is_valid_handle(level) {
        return Err(Refusal("Select the root of a level first.".into()));
    }
    let Bare { meshes, terrains } = Bare::under(graph, level);
    let (terrains, scaled): (Vec<_>, Vec<_>) = terrains.into_iter().partition(|terrain| {
        let scale = nodes::world_scale(graph, graph[*terrain].parent());
        scale.add_scalar(-1.0).amax() <= SCALE_TOLERANCE
    });
    let warning = scaled.first().map(|terrain| {
        format!(
            "The terrain \"{}\" gets no collider, because physics ignores the scale of the nodes \
             above it. Scale the terrain itself instead, and use Make Solid again.",
            graph[*terrain].name()
        )
    });
    let colliders = meshes.len() + terrains.len();
    if colliders == 0 {
        return Err(Refusal(warning.unwrap_or_else(|| {
            format!(
                "\"{}\" has no mesh that lacks a collider. Make Solid leaves out characters, \
                 skinned and hidden meshes, and bodies that are not static.",
                graph[level].name()
            )
        })));
    }
    for terrain in terrains {
        add_height_field(graph, edits, terrain);
    }
    if !meshes.is_empty() {
        let body = body_for(graph, edits, root, level);
        remove_orphans(graph, edits, body);
        for mesh in meshes {
            let name = format!("{} collider", graph[mesh].name());
            let shape = ColliderShape::trimesh(vec![GeometrySource(mesh)]);
            edits.add(graph, collider(&name, shape), body);
        }
    }
    Ok(Solid { colliders, warning })
}
