//! Collects the colliders that a character's capsule would hit.

use super::{colliders, groups, own_bodies, search::for_each_collider_in, SceneState, Solids};
use crate::{
    engine::nodes,
    geometry::{Piece, Vec3},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, InteractionGroups},
        graph::Graph,
        node::Node,
    },
};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use std::cell::RefCell;

/// Metres that are searched beyond a query, so that one search serves a whole tick.
const SEARCH_MARGIN: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Solid {
    pub collider: Handle<Node>,
    pub body: Handle<Node>,
    /// Relative to the search's origin.
    pub pose: Isometry3<f32>,
    /// `None` for a baked collider, whose pieces the scene's store has.
    pub piece: Option<Piece>,
}

/// What a script keeps between its updates, so that a search allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub(super) found: Vec<Solid>,
    searched: Option<Aabb>,
    /// The world position that those two are measured from.
    origin: Vec3,
}

/// Whatever would block a plain body with the character's capsule, for the length of one update.
pub struct Nearby<'a> {
    graph: &'a Graph,
    origin: Vec3,
    body: Handle<Node>,
    collision_groups: InteractionGroups,
    solver_groups: InteractionGroups,
    foresight: Option<&'a dyn Fn(Handle<Node>) -> Option<Vec3>>,
    /// A body that may have moved far since the last step.
    platform: Handle<Node>,
    known: RefCell<(&'a mut Surroundings, &'a mut SceneState)>,
}

impl<'a> Nearby<'a> {
    pub fn new(
        graph: &'a Graph,
        scene: &'a mut SceneState,
        capsule: Handle<Node>,
        origin: Vec3,
        known: &'a mut Surroundings,
    ) -> Self {
        known.found.clear();
        known.searched = None;
        Self::resume(graph, scene, capsule, origin, known)
    }

    /// Goes on with what has been found for the same capsule earlier in this tick.
    pub fn resume(
        graph: &'a Graph,
        scene: &'a mut SceneState,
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
        let solver_groups = collider.map(|c| scene.own_bodies.solver_groups(capsule, c));
        Self {
            graph,
            origin,
            body: collider.map_or(Handle::NONE, |collider| collider.parent()),
            collision_groups: collider.map(|c| c.collision_groups()).unwrap_or_default(),
            solver_groups: solver_groups
                .filter(|own| *own != groups::INTANGIBLE)
                .unwrap_or_default(),
            foresight: None,
            platform: Handle::NONE,
            known: RefCell::new((known, scene)),
        }
    }

    /// A body for which `motion` has an answer is in the way both where it is and that far on.
    pub fn foreseeing(self, motion: &'a dyn Fn(Handle<Node>) -> Option<Vec3>) -> Self {
        Self {
            foresight: Some(motion),
            ..self
        }
    }

    /// Finds the platform's colliders even if physics has yet to hear that it was teleported.
    pub fn riding(self, platform: Handle<Node>) -> Self {
        Self { platform, ..self }
    }

    pub fn solids(&self) -> Solids<'_> {
        Solids::new(self, self.graph, self.origin)
    }

    /// Calls `visit` with every solid that may reach into `region`, among others.
    pub(super) fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut SceneState)) {
        let (known, scene) = &mut *self.known.borrow_mut();
        if !known.searched.is_some_and(|known| known.contains(region)) {
            let region = region.loosened(SEARCH_MARGIN);
            known.searched = Some(region);
            self.search(region.translated(self.origin.into()), known, scene);
        }
        visit(&known.found, scene)
    }

    /// `region` is in the world.
    fn search(&self, region: Aabb, known: &mut Surroundings, scene: &mut SceneState) {
        let graph = self.graph;
        for_each_collider_in(graph, &region, |found| {
            self.add(found, region, known, scene)
        });
        let Ok(platform) = graph.try_get_node(self.platform) else {
            return;
        };
        let stepped = nodes::without_scale(&platform.global_transform());
        let back = stepped * nodes::world_pose(graph, self.platform).inverse();
        let before = region.transform_by(&back.into());
        if before.center().distance(region.center()) > SEARCH_MARGIN / 4.0 {
            for_each_collider_in(graph, &before, |found| {
                if super::body_of(graph, found) == self.platform {
                    self.add(found, before, known, scene);
                }
            });
        }
    }

    fn blocks(&self, handle: Handle<Node>, collider: &Collider, scene: &SceneState) -> bool {
        let solver_groups = scene.own_bodies.solver_groups(handle, collider);
        !collider.is_sensor()
            && collider.is_globally_enabled()
            && groups::meet(self.collision_groups, collider.collision_groups())
            && groups::meet(self.solver_groups, solver_groups)
            && !scene.ties.excuses(self.body, collider.parent())
            && !own_bodies::is_own(self.graph, &scene.ties, self.body, collider.parent())
    }

    fn add(
        &self,
        handle: Handle<Node>,
        seen_in: Aabb,
        known: &mut Surroundings,
        scene: &mut SceneState,
    ) {
        let Ok(collider) = self.graph.try_get_of_type::<Collider>(handle) else {
            return;
        };
        let is_known = known.found.iter().any(|solid| solid.collider == handle);
        if is_known || !self.blocks(handle, collider, scene) {
            return;
        }
        let piece = Piece::of(collider.shape());
        match collider.shape() {
            _ if piece.is_some() => {}
            ColliderShape::Triangle(_) => return,
            baked => scene.level.note(handle, baked, seen_in),
        }
        let (body_position, mut pose) = colliders::placement(self.graph, collider);
        pose.translation.vector += body_position - self.origin;
        let solid = Solid {
            collider: handle,
            body: collider.parent(),
            pose,
            piece,
        };
        let motion = self.foresight.and_then(|motion| motion(solid.body));
        if let Some(motion) = motion.filter(|motion| *motion != Vec3::zeros()) {
            let pose = Isometry3::from(motion) * pose;
            known.found.push(Solid {
                pose,
                ..solid.clone()
            });
        }
        known.found.push(solid);
    }
}
