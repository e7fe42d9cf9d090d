//! Which solids the camera stays out of.

use crate::{
    engine::{colliders_at, nodes},
    geometry::{Piece, Vec3},
    sim::{BodyKind, Id, Solid},
};
use fyrox::{
    core::{arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, GeometrySource},
        graph::Graph,
        node::Node,
    },
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    math::Pose,
};
use std::{cell::RefCell, slice};

/// Metres. A dynamic body is a wall if it is this large in two directions, which a crate, a door
/// and a plank are not.
const WALL_SIZE: f32 = 1.5;
/// How many dynamic bodies are remembered in a tick. Any more are measured for each query.
const REMEMBERED: usize = 32;

/// The level, and the dynamic bodies that are as large as a wall or have the character inside.
pub struct Scenery<'a> {
    graph: &'a Graph,
    /// The middle of the character, in world space.
    character: Vec3,
    /// How many times a person's size the character is.
    scale: f32,
    verdicts: RefCell<ArrayVec<(Id, bool), REMEMBERED>>,
}

impl<'a> Scenery<'a> {
    pub fn new(graph: &'a Graph, character: Vec3, scale: f32) -> Self {
        Self {
            graph,
            character,
            scale,
            verdicts: Default::default(),
        }
    }

    pub fn includes(&self, solid: &Solid) -> bool {
        match solid.kind {
            BodyKind::Level => true,
            BodyKind::Character => false,
            BodyKind::Prop => self.includes_prop(solid.body),
        }
    }

    fn includes_prop(&self, body: Id) -> bool {
        let mut verdicts = self.verdicts.borrow_mut();
        if let Some((_, verdict)) = verdicts.iter().find(|(known, _)| *known == body) {
            return *verdict;
        }
        let verdict = self.is_wall_or_cabin(body.into());
        _ = verdicts.try_push((body, verdict));
        verdict
    }

    fn is_wall_or_cabin(&self, body: Handle<Node>) -> bool {
        let Some(bounds) = body_bounds(self.graph, body) else {
            return false;
        };
        let sides = bounds.extents().to_array().into_iter();
        let long_sides = sides.filter(|side| *side >= WALL_SIZE * self.scale);
        let pose = nodes::world_pose(self.graph, body);
        let character = pose.inverse_transform_point(&self.character.into());
        long_sides.count() >= 2 || bounds.contains_local_point(character.coords.into())
    }
}

/// The box round a body's solid colliders, in the body's axes.
fn body_bounds(graph: &Graph, body: Handle<Node>) -> Option<Aabb> {
    colliders_at(graph, body)
        .filter(|(_, collider)| !collider.is_sensor())
        .filter_map(|(_, collider)| collider_bounds(graph, body, collider))
        .reduce(|all, one| all.merged(&one))
}

/// `None` for a collider whose meshes have been removed.
fn collider_bounds(graph: &Graph, body: Handle<Node>, collider: &Collider) -> Option<Aabb> {
    let sources = match collider.shape() {
        ColliderShape::Trimesh(shape) => &shape.sources[..],
        ColliderShape::Polyhedron(shape) => slice::from_ref(&shape.geometry_source),
        shape => return Piece::of(shape)?.bounds_at(&Pose::from(nodes::local_pose(collider))),
    };
    sources
        .iter()
        .filter_map(|source| mesh_bounds(graph, body, *source))
        .reduce(|all, one| all.merged(&one))
}

fn mesh_bounds(graph: &Graph, body: Handle<Node>, source: GeometrySource) -> Option<Aabb> {
    let bounds = graph.try_get_node(source.0).ok()?.local_bounding_box();
    if !bounds.is_valid() {
        return None;
    }
    let to_world = nodes::world_matrix(graph, source.0);
    // A mesh that is not under the body stays behind, and tells only the collider's size.
    let frame = if nodes::is_within(graph, source.0, body) {
        body
    } else {
        source.0
    };
    let to_body = nodes::world_pose(graph, frame).inverse().to_homogeneous() * to_world;
    let bounds = bounds.transform(&to_body);
    Some(Aabb::new(bounds.min.into(), bounds.max.into()))
}
