//! Carries the last view over into a loaded or copied scene, and across a shift of the world's origin.

use super::{MotionTracker, TrackedBody, TELEPORT_DISTANCE, TELEPORT_SPEED};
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
pub struct SavedView {
    bodies: Vec<SavedBody>,
    dt: f32,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct SavedBody {
    body: Handle<Node>,
    id: SceneNodeId,
    position: Vec3,
    rotation: UnitQuaternion<f32>,
    motion: Option<Motion>,
}

impl Clone for MotionTracker {
    fn clone(&self) -> Self {
        Self {
            recalled: self.to_saved(),
            ..Default::default()
        }
    }
}

impl Visit for MotionTracker {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if visitor.is_reading() {
            self.recalled.visit(name, visitor)
        } else {
            self.to_saved().visit(name, visitor)
        }
    }
}

/// How far the body has gone from where it was seen, besides its own `motion`. `None` unless that
/// shift is within `slack` metres of `expected`.
fn shift_of(
    graph: &Graph,
    body: Handle<Node>,
    seen_at: Vec3,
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
    fn to_saved(&self) -> SavedView {
        if self.now.bodies.is_empty() {
            return self.recalled.clone();
        }
        let bodies = self.now.bodies.iter();
        let bodies = bodies.filter(|seen| seen.kind != BodyKind::Character);
        let saved = |seen: &TrackedBody| SavedBody {
            body: seen.body,
            id: seen.id,
            position: seen.node_pose.translation.vector,
            rotation: seen.node_pose.rotation,
            motion: seen.motion,
        };
        SavedView {
            bodies: bodies.map(saved).collect(),
            dt: self.now.dt,
        }
    }

    /// Whether `body`, or the body that it is a copy of, was in the saved view.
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
        let shift_by = |saved: &SavedBody| {
            let node = graph.try_get_node(saved.body).ok();
            node.filter(|node| node.instance_id() == saved.id)?;
            let near_own =
                |slack| shift_of(graph, saved.body, saved.position, saved.motion, own, slack);
            let shift = match saved.motion {
                None => near_own(own.norm() / 2.0)?,
                Some(motion) if has_coasted => {
                    let reach = motion.course.shift.norm() / self.recalled.dt * LONGEST_COAST;
                    near_own(own.norm() / 2.0)
                        .filter(|shift| shift.norm() > reach + TELEPORT_DISTANCE)?
                }
                Some(_) => near_own(0.0).and(Some(own))?,
            };
            (shift.norm() > TELEPORT_DISTANCE).then_some(shift)
        };
        // A still part of the level tells the shift exactly.
        let bodies = &mut self.recalled.bodies;
        let is_still =
            |saved: &&SavedBody| saved.motion.is_none() && !is_dynamic(graph, saved.body);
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

    /// How much further than foreseen `point` has been carried since the save, by the body that was
    /// moving it at `velocity`.
    pub fn drift_of(&self, graph: &Graph, point: Vec3, velocity: Vec3) -> Vec3 {
        /// Metres per second.
        const SAME_VELOCITY: f32 = 0.5;
        let drift = |saved: &SavedBody| {
            let course = saved.motion?.course.of(point);
            let is_match =
                (course / self.recalled.dt - velocity).norm() < SAME_VELOCITY.min(velocity.norm());
            let seen = Isometry3::from_parts(saved.position.into(), saved.rotation);
            let since = RigidMove::between(&seen, &nodes::world_pose(graph, saved.body));
            (is_match && is_simulated(graph, saved.body)).then(|| since.of(point - course) - course)
        };
        self.recalled
            .bodies
            .iter()
            .find_map(drift)
            .unwrap_or_default()
    }

    /// Takes up the view that a saved game or a copy has brought. A copy's nodes may have other
    /// handles, so each body is looked for in `region` too. A body counts only if it is where it was
    /// last seen.
    pub fn recall(&mut self, graph: &Graph, scene: &SceneState, region: &Aabb) {
        let SavedView { bodies, dt } = std::mem::take(&mut self.recalled);
        let mut near = Vec::new();
        for_each_collider_in(graph, region, |found| near.push(body_of(graph, found)));
        let found = bodies.into_iter().filter_map(|saved| {
            let is_match = |seen: &TrackedBody| {
                seen.id == saved.id
                    && shift_of(
                        graph,
                        seen.body,
                        saved.position,
                        saved.motion,
                        Vec3::zeros(),
                        0.0,
                    )
                    .is_some()
            };
            let candidates = [&saved.body].into_iter().chain(&near);
            let mut seen = candidates
                .filter_map(|body| TrackedBody::still(graph, scene, *body, None))
                .find(is_match)?;
            // Reading a rotation from a file may change its last digit.
            if saved.motion.is_some() {
                seen.node_pose = Isometry3::from_parts(saved.position.into(), saved.rotation);
                seen.pose = seen.node_pose;
                seen.motion = saved.motion;
            }
            Some(seen)
        });
        if dt.is_normal() {
            self.now.bodies = found.collect();
            self.now.dt = dt;
            self.now.is_rebased = true;
        }
    }

    /// For a character that game code has moved by `own`, give or take `slack` metres. If the bodies
    /// round it have been moved as far, the origin has been shifted, and the move is not counted as
    /// their motion. Returns the shift.
    pub fn follow_shift(&mut self, graph: &Graph, own: Vec3, slack: f32) -> Option<Vec3> {
        // In a long tick, a body that is not static may have pushed the character that far.
        let push = TELEPORT_DISTANCE.max(TELEPORT_SPEED * self.now.dt);
        let shift_like_own = |handle: Handle<Node>, seen_at: Vec3, motion| {
            let body = graph.try_get_of_type::<RigidBody>(handle).ok()?;
            let is_static = body.body_type() == RigidBodyType::Static;
            let least = if is_static { TELEPORT_DISTANCE } else { push };
            shift_of(graph, handle, seen_at, motion, own, slack)
                .filter(|shift| shift.norm() > least)
        };
        // A still body tells the shift exactly.
        let still = self.now.bodies.iter().filter(|seen| seen.is_landmark());
        let mut landmarks = still.map(TrackedBody::place).chain(self.landmark);
        let exact = landmarks.find_map(|(body, seen_at)| shift_like_own(body, seen_at, None));
        let shift = exact.unwrap_or(own);
        let mut is_shifted = exact.is_some();
        for seen in &mut self.now.bodies {
            let (body, seen_at) = seen.place();
            let is_alike = match exact {
                Some(shift) => shift_of(graph, body, seen_at, seen.motion, shift, slack).is_some(),
                None => shift_like_own(body, seen_at, seen.motion).is_some(),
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
