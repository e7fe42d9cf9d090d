//! Collects the colliders around a character.

use super::{meshes::Triangles, piece::Piece, pill, terrain, Meshes, Solids};
use crate::{math::Vec3, nodes};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, InteractionGroups},
        graph::{physics::QueryFilter, Graph},
        node::Node,
        terrain::Terrain,
    },
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    shape::{Cuboid, SharedShape},
};
use std::{
    cell::{Ref, RefCell},
    sync::Arc,
};

/// Metres that are searched beyond a query, so that one search serves a whole tick.
const SEARCH_MARGIN: f32 = 0.8;

#[derive(Clone)]
pub enum Form<'a> {
    Convex(Piece<'static>),
    Round(SharedShape),
    Mesh(Arc<Triangles>),
    Terrain(&'a Terrain),
    /// Known only through the engine's queries.
    Opaque,
}

#[derive(Clone)]
pub struct Solid<'a> {
    pub collider: Handle<Node>,
    pub body: Handle<Node>,
    /// Relative to the search's origin.
    pub pose: Isometry3<f32>,
    pub form: Form<'a>,
}

impl Solid<'_> {
    /// Calls `found` with each piece that may reach into `region`, which is in the solid's space.
    pub fn for_each_piece(&self, region: &Aabb, mut found: impl FnMut(&Piece)) {
        let mut triangle = |corners| Piece::triangle(corners).iter().for_each(&mut found);
        match &self.form {
            Form::Mesh(triangles) => triangles.for_each(region, triangle),
            Form::Terrain(terrain) => terrain::for_each_triangle(terrain, region, &mut triangle),
            Form::Convex(piece) => found(piece),
            Form::Round(shape) => found(&Piece::Round(&**shape)),
            Form::Opaque => {}
        }
    }
}

/// The primitives other than a box and a triangle.
pub fn round_shape(shape: &ColliderShape) -> Option<SharedShape> {
    Some(match shape {
        ColliderShape::Ball(s) => SharedShape::ball(s.radius),
        ColliderShape::Cone(s) => SharedShape::cone(s.half_height, s.radius),
        ColliderShape::Cylinder(s) => SharedShape::cylinder(s.half_height.abs(), s.radius.abs()),
        ColliderShape::Capsule(s) => SharedShape::capsule(s.begin.into(), s.end.into(), s.radius),
        ColliderShape::Segment(s) => SharedShape::segment(s.begin.into(), s.end.into()),
        _ => return None,
    })
}

/// Whatever a character's capsule would hit, for the length of one update.
pub struct Nearby<'a> {
    graph: &'a Graph,
    origin: Vec3,
    groups: InteractionGroups,
    /// The character's body and its limbs. Nothing on or under them is in the way.
    own: Vec<Handle<Node>>,
    meshes: Meshes,
    foresight: Option<&'a dyn Fn(Handle<Node>) -> Option<Vec3>>,
    searched: RefCell<Option<Aabb>>,
    found: RefCell<Vec<Solid<'a>>>,
}

impl<'a> Nearby<'a> {
    pub fn new(
        graph: &'a Graph,
        capsule: Handle<Node>,
        limbs: &[Handle<Node>],
        origin: Vec3,
        meshes: &Meshes,
    ) -> Self {
        let collider = graph.try_get_of_type::<Collider>(capsule).ok();
        Self {
            graph,
            origin,
            groups: collider.map(|c| c.collision_groups()).unwrap_or_default(),
            own: [&[super::body_of(graph, capsule)], limbs].concat(),
            meshes: meshes.clone(),
            foresight: None,
            searched: Default::default(),
            found: Default::default(),
        }
    }

    /// A body for which `motion` has an answer is in the way both where it is and that far on.
    pub fn foreseeing(self, motion: &'a dyn Fn(Handle<Node>) -> Option<Vec3>) -> Self {
        Self {
            foresight: Some(motion),
            ..self
        }
    }

    pub fn solids(&self) -> Solids<'_> {
        Solids::new(self, self.graph, self.origin)
    }

    /// Adds a body's colliders whatever physics says: it has yet to hear of a teleport.
    pub fn include(&self, body: Handle<Node>) {
        let children = self
            .graph
            .try_get_node(body)
            .map_or(&[][..], |node| node.children());
        children.iter().for_each(|child| self.add(*child));
    }

    /// Every solid that may reach into `region`, among others.
    pub(super) fn around(&self, region: &Aabb) -> Ref<'_, Vec<Solid<'a>>> {
        let is_known = self
            .searched
            .borrow()
            .is_some_and(|known| known.contains(region));
        let (centre, half): (Vec3, Vec3) = (region.center().into(), region.half_extents().into());
        if !is_known && (centre + half).norm().is_finite() {
            self.searched.replace(Some(region.loosened(SEARCH_MARGIN)));
            // There is no overlap query, but a cast offers each candidate to its predicate. The
            // filter's flags and its body exclusion do not do what they say.
            let note = |collider, _: &Collider| {
                self.add(collider);
                false
            };
            let filter = QueryFilter {
                predicate: Some(&note),
                ..Default::default()
            };
            let shape = Cuboid::new(half.add_scalar(SEARCH_MARGIN).into());
            let place = Isometry3::from(self.origin + centre);
            self.graph.physics.cast_shape(
                self.graph,
                &shape,
                &place,
                &Vec3::y(),
                0.001,
                true,
                filter,
            );
        }
        self.found.borrow()
    }

    fn add(&self, handle: Handle<Node>) {
        let (graph, mut found) = (self.graph, self.found.borrow_mut());
        let Ok(collider) = graph.try_get_of_type::<Collider>(handle) else {
            return;
        };
        let (mine, theirs) = (self.groups, collider.collision_groups());
        let blocks = !collider.is_sensor()
            && collider.is_globally_enabled()
            && mine.memberships.0 & theirs.filter.0 != 0
            && theirs.memberships.0 & mine.filter.0 != 0
            && !nodes::ancestry(graph, handle).any(|(node, _)| self.own.contains(&node));
        if !blocks || found.iter().any(|solid| solid.collider == handle) {
            return;
        }
        let form = match collider.shape() {
            ColliderShape::Cuboid(s) => Some(Form::Convex(Piece::Box(s.half_extents.abs()))),
            ColliderShape::Triangle(s) => Piece::triangle([s.a, s.b, s.c]).map(Form::Convex),
            ColliderShape::Trimesh(s) => self.meshes.get(graph, handle, &s.sources).map(Form::Mesh),
            ColliderShape::Heightfield(s) => graph
                .try_get_of_type(s.geometry_source.0)
                .ok()
                .map(Form::Terrain),
            other => round_shape(other).map(Form::Round),
        };
        let body = nodes::world_pose(graph, collider.parent());
        let mut pose = pill::placement(graph, collider);
        pose.translation.vector += body.translation.vector - self.origin;
        let solid = Solid {
            collider: handle,
            body: collider.parent(),
            pose,
            form: form.unwrap_or(Form::Opaque),
        };
        if let Some(motion) = self.foresight.and_then(|motion| motion(solid.body)) {
            let pose = Isometry3::from(motion) * pose;
            found.push(Solid {
                pose,
                ..solid.clone()
            });
        }
        found.push(solid);
    }
}
