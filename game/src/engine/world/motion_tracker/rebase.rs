//! Carries the last view over into a loaded or copied scene, and across a shift of the world's origin.

use super::{MotionTracker, Sighting, TELEPORT_DISTANCE, TELEPORT_SPEED};
use crate::{
    engine::{
        body::control::LONGEST_COAST, body_of, is_dynamic, is_simulated, nodes,
        quirks::query_filters::for_each_collider_in, SceneState,
    },
    geometry::{RigidMove, Vec3},
    sim::{BodyKind, Motion},
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    scene::{
        base::SceneNodeId,
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use parry3d::bounding_volume::Aabb;

/// Metres by which two bodies that have been shifted together may seem to differ.
const ALIKE: f32 = 0.1;

/// The last view, as it is saved.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Recollection {
    bodies: Vec<SavedSighting>,
    dt: f32,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct SavedSighting {
    body: Handle<Node>,
    id: SceneNodeId,
    position: Vec3,
    rotation: UnitQuaternion<f32>,
    motion: Option<Motion>,
}

impl Clone for MotionTracker {
    fn clone(&self) -> Self {
        Self {
            recalled: self.recollection(),
            ..Default::default()
        }
    }
}

impl Visit for MotionTracker {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        match visitor.is_reading() {
            true => self.recalled.visit(name, visitor),
            false => self.recollection().visit(name, visitor),
        }
    }
}

/// How far the body has gone from where it was seen, besides its own `motion`, if that is within
/// `slack` metres of `expected`.
fn shift_of(
    graph: &Graph,
    (body, seen_at): (Handle<Node>, Vec3),
    motion: Option<Motion>,
    expected: Vec3,
    slack: f32,
) -> Option<Vec3> {
    let course = motion.map_or(Vec3::zeros(), |motion| motion.course.of(seen_at));
    let shift = nodes::world_position(graph, body) - seen_at - course;
    let is_alike = (shift - expected).norm() < ALIKE + slack + 2.0 * course.norm();
    (graph.is_valid_handle(body) && is_alike).then_some(shift)
}

fn shift_pivots(motion: &mut Motion, shift: Vec3) {
    for step in [&mut motion.last, &mut motion.predicted, &mut motion.course] {
        step.pivot += shift;
    }
}

impl MotionTracker {
    fn recollection(&self) -> Recollection {
        if self.now.bodies.is_empty() {
            return self.recalled.clone();
        }
        let bodies = self.now.bodies.iter();
        let bodies = bodies.filter(|seen| seen.kind != BodyKind::Character);
        let saved = |seen: &Sighting| SavedSighting {
            body: seen.body,
            id: seen.id,
            position: seen.node_pose.translation.vector,
            rotation: seen.node_pose.rotation,
            motion: seen.motion,
        };
        Recollection {
            bodies: bodies.map(saved).collect(),
            dt: self.now.dt,
        }
    }

    /// Whether `body`, or the one that it is a copy of, was in the saved view.
    pub fn recalls(&self, body: &Node) -> bool {
        let mut saved = self.recalled.bodies.iter();
        saved.any(|saved| saved.id == body.instance_id())
    }

    /// For a loaded character that is `own` from where it was saved. If the saved view has gone with
    /// it, the origin has been shifted next to the save or the load. Returns the shift.
    ///
    /// If physics `has_coasted`, a body that was moving has gone some of the way by itself.
    pub fn follow_saved_shift(
        &mut self,
        graph: &Graph,
        own: Vec3,
        has_coasted: bool,
    ) -> Option<Vec3> {
        let shift_by = |saved: &SavedSighting| {
            let node = graph.try_get_node(saved.body).ok();
            node.filter(|node| node.instance_id() == saved.id)?;
            let place = (saved.body, saved.position);
            let shift = match saved.motion {
                None => shift_of(graph, place, None, own, own.norm() / 2.0)?,
                Some(motion) if has_coasted => {
                    let reach = motion.course.shift.norm() / self.recalled.dt * LONGEST_COAST;
                    let shift = shift_of(graph, place, saved.motion, own, own.norm() / 2.0);
                    shift.filter(|shift| shift.norm() > reach + TELEPORT_DISTANCE)?
                }
                motion => shift_of(graph, place, motion, own, 0.0).and(Some(own))?,
            };
            (shift.norm() > TELEPORT_DISTANCE).then_some(shift)
        };
        // A still part of the level tells the shift exactly.
        let bodies = &mut self.recalled.bodies;
        let is_still =
            |saved: &&SavedSighting| saved.motion.is_none() && !is_dynamic(graph, saved.body);
        let still = bodies.iter().filter(is_still);
        let shift = still.chain(bodies.iter()).find_map(shift_by)?;
        for saved in bodies {
            saved.position += shift;
            if let Some(motion) = &mut saved.motion {
                shift_pivots(motion, shift);
            }
        }
        Some(shift)
    }

    /// How much further than was foreseen the body that moved `point` at `velocity` has taken it since
    /// the game was saved.
    pub fn drift_of(&self, graph: &Graph, point: Vec3, velocity: Vec3) -> Vec3 {
        /// Metres per second.
        const SAME_VELOCITY: f32 = 0.5;
        let drift = |saved: &SavedSighting| {
            let course = saved.motion?.course.of(point);
            let is_it =
                (course / self.recalled.dt - velocity).norm() < SAME_VELOCITY.min(velocity.norm());
            let seen = Isometry3::from_parts(saved.position.into(), saved.rotation);
            let since = RigidMove::between(&seen, &nodes::world_pose(graph, saved.body));
            (is_it && is_simulated(graph, saved.body)).then(|| since.of(point - course) - course)
        };
        self.recalled
            .bodies
            .iter()
            .find_map(drift)
            .unwrap_or_default()
    }

    /// Takes up what a saved game or a copy has brought. A copy's nodes may have other handles, so
    /// each body is looked for in `region` too. It must be where it was last seen.
    pub fn recall(&mut self, graph: &Graph, scene: &SceneState, region: &Aabb) {
        let Recollection { bodies, dt } = std::mem::take(&mut self.recalled);
        let mut near = Vec::new();
        for_each_collider_in(graph, region, |found| near.push(body_of(graph, found)));
        let found = bodies.into_iter().filter_map(|saved| {
            let is_it = |seen: &Sighting| {
                let place = (seen.body, saved.position);
                seen.id == saved.id
                    && shift_of(graph, place, saved.motion, Vec3::zeros(), 0.0).is_some()
            };
            let candidates = [&saved.body].into_iter().chain(&near);
            let mut seen = candidates
                .filter_map(|body| Sighting::still(graph, scene, *body, None))
                .find(is_it)?;
            // Reading a rotation from a file may change its last digit.
            if saved.motion.is_some() {
                seen.node_pose = Isometry3::from_parts(saved.position.into(), saved.rotation);
                (seen.pose, seen.motion) = (seen.node_pose, saved.motion);
            }
            Some(seen)
        });
        if dt.is_normal() {
            self.now.bodies = found.collect();
            (self.now.dt, self.now.is_rebased) = (dt, true);
        }
    }

    /// For a character that game code has moved by `own`, give or take `slack` metres. If its
    /// surroundings have been moved with it, that is no motion of theirs. Returns their shift.
    pub fn follow_shift(&mut self, graph: &Graph, own: Vec3, slack: f32) -> Option<Vec3> {
        // In a long tick, a body that is not static may have pushed the character that far.
        let push = TELEPORT_DISTANCE.max(TELEPORT_SPEED * self.now.dt);
        let shift_like_own = |place: (Handle<Node>, Vec3), motion| {
            let body = graph.try_get_of_type::<RigidBody>(place.0).ok()?;
            let is_static = body.body_type() == RigidBodyType::Static;
            let least = if is_static { TELEPORT_DISTANCE } else { push };
            shift_of(graph, place, motion, own, slack).filter(|shift| shift.norm() > least)
        };
        // A still body tells the shift exactly.
        let still = self.now.bodies.iter().filter(|seen| seen.is_landmark());
        let mut landmarks = still.map(Sighting::place).chain(self.landmark);
        let exact = landmarks.find_map(|place| shift_like_own(place, None));
        let (shift, mut is_shifted) = (exact.unwrap_or(own), exact.is_some());
        for seen in &mut self.now.bodies {
            let is_alike = match exact {
                Some(shift) => shift_of(graph, seen.place(), seen.motion, shift, slack).is_some(),
                None => shift_like_own(seen.place(), seen.motion).is_some(),
            };
            if seen.kind == BodyKind::Character || !is_alike {
                continue;
            }
            is_shifted = true;
            match &mut seen.motion {
                Some(motion) => {
                    shift_pivots(motion, shift);
                    seen.node_pose.translation.vector += shift;
                }
                None => seen.node_pose.translation.vector = nodes::world_position(graph, seen.body),
            }
            seen.pose.translation = seen.node_pose.translation;
        }
        if is_shifted {
            self.landmark = self.landmark.map(|(body, place)| (body, place + shift));
            self.now.is_rebased = true;
            self.history.clear();
        }
        is_shifted.then_some(shift)
    }
}
