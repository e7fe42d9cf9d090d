//! Gathers the world of one character from the scene.

use super::{
    baked::BakedGeometry,
    materials,
    motion_tracker::{TrackedBody, View},
};
use crate::{
    engine::{
        body::{groups, own_bodies},
        mass_of, nodes,
        quirks::{markers::INTANGIBLE, query_filters::for_each_collider_in},
        ragdoll, BodyMotion, MotionTracker, SceneState, Signature,
    },
    geometry::{Capsule, Piece, Vec3},
    sim::{
        BakedPieces, BodyKind, Id, Immersion, Material, Motion, Neighbour, Prop, Solid, Source,
        World,
    },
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
/// Metres. A body whose node is further than this from its place in physics is looked for at both
/// places.
const DISPLACED: f32 = 0.05;

/// The results of the scene's last search, which the next search may reuse.
#[derive(Default)]
pub struct Surroundings {
    /// The capsule that the search was made for, and the tick.
    pub made_for: (Handle<Node>, u64),
    found: Vec<Solid>,
    searched: Option<Aabb>,
    /// The world position that `found` and `searched` are measured from.
    origin: Vec3,
}

/// When the scene is seen.
pub enum Time<'a> {
    /// Now, with everything held still.
    Still,
    /// Now, with how each body moves. The character's `ground` is found even if it has teleported.
    Live {
        motion_tracker: &'a mut MotionTracker,
        ground: Handle<Node>,
    },
    /// As the scene was in an earlier tick. `latest` tells which bodies have been moving since.
    Past { view: &'a View, latest: &'a View },
}

/// Whatever would block a plain body with the character's capsule, for the length of one update.
pub struct Nearby<'a> {
    graph: &'a Graph,
    origin: Vec3,
    body: Handle<Node>,
    collision_groups: InteractionGroups,
    solver_groups: InteractionGroups,
    skips_limbs: bool,
    known: RefCell<(&'a mut SceneState, Time<'a>)>,
}

impl<'a> Nearby<'a> {
    /// Positions are measured from `origin`.
    pub fn new(
        graph: &'a Graph,
        scene: &'a mut SceneState,
        capsule: Handle<Node>,
        origin: Vec3,
        time: Time<'a>,
    ) -> Self {
        scene.forget_search();
        scene.zones.catch_up(graph);
        scene.pools.catch_up(graph);
        Self::resume(graph, scene, capsule, origin, time)
    }

    /// Reuses the last search, if it was for the same capsule in this tick.
    pub fn resume(
        graph: &'a Graph,
        scene: &'a mut SceneState,
        capsule: Handle<Node>,
        origin: Vec3,
        time: Time<'a>,
    ) -> Self {
        let known = &mut scene.surroundings;
        let purpose = (capsule, scene.tick);
        if std::mem::replace(&mut known.made_for, purpose) != purpose {
            known.found.clear();
            known.searched = None;
        }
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
            collision_groups: collider.map(groups::authored_collision).unwrap_or_default(),
            solver_groups: solver_groups
                .filter(|own| *own != INTANGIBLE)
                .unwrap_or_default(),
            skips_limbs: false,
            known: RefCell::new((scene, time)),
        }
    }

    /// Leaves out the limbs of all fallen characters.
    pub fn without_limbs(self) -> Self {
        Self {
            skips_limbs: true,
            ..self
        }
    }

    /// For a character that is `size` metres long.
    pub fn world(&self, size: f32) -> World<'_> {
        World::new(self, self.origin, size)
    }

    /// A number that changes with any change near a capsule that has its foot at the origin.
    pub fn signature(&self, shape: Capsule) -> u64 {
        let region = shape.bounds(self.origin, Vec3::zeros(), SEARCH_MARGIN);
        let scene = &mut self.known.borrow_mut().0;
        let mut sum = 0u64;
        for_each_collider_in(self.graph, &region, |handle| {
            let collider = self.graph.try_get_of_type::<Collider>(handle).ok();
            if let Some(collider) = collider.filter(|found| self.blocks(handle, found, scene)) {
                if Piece::of(collider.shape()).is_none() {
                    scene.baked.note(handle, collider.shape(), region);
                }
                // A sum, since the order in which they are found changes.
                let signature = Signature::of_collider(self.graph, scene, handle);
                let kind = scene.neighbours.kind_of(self.graph, collider.parent());
                let shove = [scene.neighbours.shove_of(collider.parent())];
                let signature = signature.map(|mut found| found.add(kind).vectors(shove).finish());
                sum = sum.wrapping_add(signature.unwrap_or(0));
            }
        });
        sum
    }

    /// `region` is in world space.
    fn search(&self, region: Aabb, scene: &mut SceneState, time: &mut Time) {
        let graph = self.graph;
        for_each_collider_in(graph, &region, |found| self.add(found, region, scene, time));
        if let Some(shift) = scene.origin_shift {
            let there = region.translated((-shift).into());
            for_each_collider_in(graph, &there, |found| self.add(found, there, scene, time));
        }
        // Searches round a body that is seen at one pose while physics has it at another.
        let mut search_at = |seen: Isometry3<f32>, in_physics: Isometry3<f32>, time: &mut Time| {
            let there = region.transform_by(&(in_physics * seen.inverse()).into());
            if there.center().distance(region.center()) > DISPLACED {
                for_each_collider_in(graph, &there, |found| self.add(found, there, scene, time));
            }
        };
        match *time {
            Time::Still => {}
            Time::Live {
                ref motion_tracker,
                ground,
            } => {
                let vehicle = motion_tracker
                    .moved_first()
                    .filter(|vehicle| *vehicle != ground);
                for body in vehicle.into_iter().chain([ground]) {
                    let Ok(node) = graph.try_get_node(body) else {
                        continue;
                    };
                    let (stepped, now) =
                        (node.global_transform(), nodes::world_matrix(graph, body));
                    if stepped != now {
                        search_at(
                            nodes::without_scale(&now),
                            nodes::without_scale(&stepped),
                            time,
                        );
                    }
                }
            }
            Time::Past { view, .. } => {
                for seen in &view.bodies {
                    search_at(seen.node_pose, nodes::world_pose(graph, seen.body), time);
                }
            }
        }
    }

    fn blocks(&self, handle: Handle<Node>, collider: &Collider, scene: &SceneState) -> bool {
        if self.skips_limbs && ragdoll::is_limb(self.graph, collider.parent()) {
            return false;
        }
        let solver_groups = scene.own_bodies.solver_groups(handle, collider);
        collider.parent() != self.body
            && groups::blocks(
                self.collision_groups,
                self.solver_groups,
                collider,
                solver_groups,
            )
            && !scene.joint_index.excuses(self.body, collider.parent())
            && !own_bodies::is_own(self.graph, &scene.joint_index, self.body, collider.parent())
    }

    /// `None` for a body that is gone. In the past, also for a body that may have arrived since.
    fn track(
        &self,
        body: Handle<Node>,
        scene: &SceneState,
        time: &mut Time,
    ) -> Option<TrackedBody> {
        let still = || TrackedBody::still(self.graph, scene, body, None);
        match time {
            Time::Still => still(),
            Time::Live { motion_tracker, .. } => motion_tracker
                .observe(self.graph, scene, body, self.body)
                .copied(),
            Time::Past { view, latest } => view.find(body).copied().or_else(|| {
                let moves = latest.find(body).is_some_and(|seen| seen.motion.is_some());
                still().filter(|seen| seen.kind == BodyKind::Level && !moves)
            }),
        }
    }

    fn tracked(&self, body: Id) -> Option<TrackedBody> {
        let (scene, time) = &mut *self.known.borrow_mut();
        self.track(body.into(), scene, time)
    }

    /// `seen_in` is a region of the world in which physics has the collider.
    fn add(&self, handle: Handle<Node>, seen_in: Aabb, scene: &mut SceneState, time: &mut Time) {
        let Ok(collider) = self.graph.try_get_of_type::<Collider>(handle) else {
            return;
        };
        let mut known = scene.surroundings.found.iter();
        if known.any(|solid| solid.collider == handle.into())
            || !self.blocks(handle, collider, scene)
        {
            return;
        }
        let Some(seen) = self.track(collider.parent(), scene, time) else {
            return;
        };
        let piece = Piece::of(collider.shape());
        match collider.shape() {
            _ if piece.is_some() => {}
            ColliderShape::Triangle(_) => return,
            baked => scene.baked.note(handle, baked, seen_in),
        }
        let mut pose = seen.pose.rotation * nodes::local_pose(collider);
        pose.translation.vector += seen.pose.translation.vector - self.origin;
        let motion = seen.motion.filter(|motion| !motion.has_teleported);
        let material = (seen.kind != BodyKind::Character)
            .then(|| materials::find_material(self.graph, handle))
            .flatten();
        let solid = Solid {
            collider: handle.into(),
            body: seen.body.into(),
            kind: seen.kind,
            groups: collider.collision_groups().memberships.0,
            rules: material
                .map(|(_, material)| material.rules)
                .unwrap_or_default(),
            pose,
            piece,
            moved: motion.map_or(Vec3::zeros(), |motion| motion.missed(self.origin)),
            coming: motion.map_or(Vec3::zeros(), |motion| motion.coming(self.origin)),
            is_sudden: motion.is_some_and(|motion| motion.is_sudden),
            is_foreseen: false,
        };
        // Another character is in the way both where it is and where it is going. Two that each
        // walked up to where the other stands would meet in the middle, overlapping.
        let walking = seen
            .neighbour
            .map(|other| other.mean_velocity)
            .filter(|v| *v != Vec3::zeros());
        if let Some((velocity, view)) = walking.zip(time.view()) {
            let pose = Isometry3::from(velocity * view.dt) * pose;
            scene.surroundings.found.push(Solid {
                pose,
                is_foreseen: true,
                ..solid.clone()
            });
        }
        scene.surroundings.found.push(solid);
    }
}

impl Time<'_> {
    fn view(&self) -> Option<&View> {
        match self {
            Self::Still => None,
            Self::Live { motion_tracker, .. } => Some(&motion_tracker.now),
            Self::Past { view, .. } => Some(view),
        }
    }
}

/// A scene's baked geometry, with the graph that new pieces are read from.
struct BakedInGraph<'a> {
    graph: &'a Graph,
    baked: &'a mut BakedGeometry,
}

impl BakedPieces for BakedInGraph<'_> {
    fn for_each(&mut self, collider: Id, region: &Aabb, found: &mut dyn FnMut(&Piece)) {
        self.baked
            .for_each_piece(self.graph, collider.into(), region, found);
    }
}

impl Source for Nearby<'_> {
    fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut dyn BakedPieces)) {
        let (scene, time) = &mut *self.known.borrow_mut();
        if !scene
            .surroundings
            .searched
            .is_some_and(|known| known.contains(region))
        {
            let region = region.loosened(SEARCH_MARGIN);
            scene.surroundings.searched = Some(region);
            self.search(region.translated(self.origin.into()), scene, time);
        }
        visit(
            &scene.surroundings.found,
            &mut BakedInGraph {
                graph: self.graph,
                baked: &mut scene.baked,
            },
        )
    }

    fn motion(&self, body: Id) -> Option<Motion> {
        // Asked several times a tick, and mostly of a floor that has been seen to be still.
        if let Some(seen) = self
            .known
            .borrow()
            .1
            .view()
            .and_then(|view| view.find(body.into()))
        {
            return seen.motion;
        }
        self.tracked(body)?.motion
    }

    fn neighbour(&self, body: Id) -> Option<Neighbour> {
        self.tracked(body)?.neighbour
    }

    fn may_have_shoves(&self) -> bool {
        self.known.borrow().0.neighbours.has_seen_shove()
    }

    fn gravity(&self, point: Vec3) -> Vec3 {
        let (scene, time) = &*self.known.borrow();
        let outside = time
            .view()
            .map_or(*self.graph.physics.gravity, |view| view.gravity);
        scene
            .zones
            .at(point)
            .map_or(outside, |zone| zone.field.at(point))
    }

    fn material(&self, collider: Id) -> Option<Material> {
        materials::material_of(self.graph, collider.into())
    }

    fn water(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        self.known.borrow().0.pools.at(point, up, reach)
    }

    fn prop(&self, body: Id) -> Option<Prop> {
        let kind = self
            .known
            .borrow()
            .0
            .neighbours
            .kind_of(self.graph, body.into());
        if kind != BodyKind::Prop {
            return None;
        }
        let BodyMotion {
            centre,
            velocity,
            spin,
            ..
        } = BodyMotion::of(self.graph, body.into())?;
        let mass = mass_of(self.graph, self.known.borrow().0, body.into());
        Some(Prop {
            mass,
            centre,
            velocity,
            spin,
        })
    }
}
