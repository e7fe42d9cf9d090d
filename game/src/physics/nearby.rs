//! Collects the colliders around a character.

use super::{
    meshes::Meshes,
    piece::{Piece, Round},
    pill, terrain, Solids,
};
use crate::{math::Vec3, nodes};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, InteractionGroups},
        graph::{physics::QueryFilter, Graph},
        node::Node,
    },
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    shape::Cuboid,
};
use std::cell::{RefCell, RefMut};

/// Metres that are searched beyond a query, so that one search serves a whole tick.
const SEARCH_MARGIN: f32 = 0.8;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Convex(Piece),
    Mesh,
    Terrain(Handle<Node>),
    /// Known only through the engine's queries.
    Opaque,
}

#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub collider: Handle<Node>,
    pub body: Handle<Node>,
    /// Relative to the search's origin.
    pub pose: Isometry3<f32>,
    pub form: Form,
}

impl Solid {
    /// Calls `found` with each piece that may reach into `region`, which is in the solid's space.
    pub fn for_each_piece(
        &self,
        graph: &Graph,
        meshes: &mut Meshes,
        region: &Aabb,
        mut found: impl FnMut(&Piece),
    ) {
        let mut triangle = |corners| Piece::triangle(corners).iter().for_each(&mut found);
        match &self.form {
            Form::Mesh => meshes.for_each(self.collider, region, triangle),
            Form::Terrain(node) => {
                if let Ok(terrain) = graph.try_get_of_type(*node) {
                    terrain::for_each_triangle(terrain, region, &mut triangle);
                }
            }
            Form::Convex(piece) => found(piece),
            Form::Opaque => {}
        }
    }
}

/// What a script keeps between its updates, so that a search allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub(super) meshes: Meshes,
    pub(super) found: Vec<Solid>,
    searched: Option<Aabb>,
    /// The world position that those two are measured from.
    origin: Vec3,
    /// The character's limbs. Nothing on or under them is in the way.
    limbs: Vec<Handle<Node>>,
}

/// Whatever a character's capsule would hit, for the length of one update.
pub struct Nearby<'a> {
    graph: &'a Graph,
    origin: Vec3,
    capsule: Handle<Node>,
    body: Handle<Node>,
    groups: InteractionGroups,
    foresight: Option<&'a dyn Fn(Handle<Node>) -> Option<Vec3>>,
    known: RefCell<&'a mut Surroundings>,
}

impl<'a> Nearby<'a> {
    pub fn new(
        graph: &'a Graph,
        capsule: Handle<Node>,
        limbs: &[Handle<Node>],
        origin: Vec3,
        known: &'a mut Surroundings,
    ) -> Self {
        known.meshes.begin_update();
        known.found.clear();
        known.searched = None;
        limbs.clone_into(&mut known.limbs);
        Self::resume(graph, capsule, origin, known)
    }

    /// Goes on with what has been found for the same capsule earlier in this tick.
    pub fn resume(
        graph: &'a Graph,
        capsule: Handle<Node>,
        origin: Vec3,
        known: &'a mut Surroundings,
    ) -> Self {
        let shift = std::mem::replace(&mut known.origin, origin) - origin;
        for solid in &mut known.found {
            solid.pose.translation.vector += shift;
        }
        known.searched = known.searched.map(|region| region.translated(shift.into()));
        let collider = graph.try_get_of_type::<Collider>(capsule).ok();
        Self {
            graph,
            origin,
            capsule,
            body: collider.map_or(Handle::NONE, |collider| collider.parent()),
            groups: collider.map(|c| c.collision_groups()).unwrap_or_default(),
            foresight: None,
            known: RefCell::new(known),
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
    pub(super) fn around(&self, region: &Aabb) -> RefMut<'_, Surroundings> {
        let searched = self.known.borrow().searched;
        if !searched.is_some_and(|known| known.contains(region)) {
            self.search(region.loosened(SEARCH_MARGIN));
        }
        RefMut::map(self.known.borrow_mut(), |known| &mut **known)
    }

    fn search(&self, region: Aabb) {
        let (centre, half): (Vec3, Vec3) = (region.center().into(), region.half_extents().into());
        if !(centre + half).norm().is_finite() {
            return;
        }
        self.known.borrow_mut().searched = Some(region);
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
        let (shape, place) = (
            Cuboid::new(half.into()),
            Isometry3::from(self.origin + centre),
        );
        let physics = &self.graph.physics;
        physics.cast_shape(self.graph, &shape, &place, &Vec3::y(), 0.001, true, filter);
    }

    fn add(&self, handle: Handle<Node>) {
        let (graph, mut known) = (self.graph, self.known.borrow_mut());
        if handle == self.capsule || known.found.iter().any(|solid| solid.collider == handle) {
            return;
        }
        let Ok(collider) = graph.try_get_of_type::<Collider>(handle) else {
            return;
        };
        let (mine, theirs) = (self.groups, collider.collision_groups());
        let is_own = |node| node == self.body || known.limbs.contains(&node);
        let blocks = !collider.is_sensor()
            && collider.is_globally_enabled()
            && mine.memberships.0 & theirs.filter.0 != 0
            && theirs.memberships.0 & mine.filter.0 != 0
            && !nodes::ancestry(graph, collider.parent()).any(|(node, _)| is_own(node));
        if !blocks {
            return;
        }
        let form = match collider.shape() {
            ColliderShape::Cuboid(s) => Some(Form::Convex(Piece::Box(s.half_extents.abs()))),
            ColliderShape::Triangle(s) => Piece::triangle([s.a, s.b, s.c]).map(Form::Convex),
            ColliderShape::Trimesh(s) => known
                .meshes
                .hold(graph, handle, &s.sources)
                .then_some(Form::Mesh),
            ColliderShape::Heightfield(s) => {
                let terrain = s.geometry_source.0;
                graph
                    .is_valid_handle(terrain)
                    .then_some(Form::Terrain(terrain))
            }
            other => Round::of(other).map(|round| Form::Convex(Piece::Round(round))),
        };
        let (body_position, mut pose) = pill::placement(graph, collider);
        pose.translation.vector += body_position - self.origin;
        let solid = Solid {
            collider: handle,
            body: collider.parent(),
            pose,
            form: form.unwrap_or(Form::Opaque),
        };
        let motion = self.foresight.and_then(|motion| motion(solid.body));
        if let Some(motion) = motion.filter(|motion| *motion != Vec3::zeros()) {
            let pose = Isometry3::from(motion) * pose;
            known.found.push(Solid { pose, ..solid });
        }
        known.found.push(solid);
    }
}
