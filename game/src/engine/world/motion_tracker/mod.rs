//! Watches the bodies near one character from tick to tick, to learn how they move.
//!
//! Each character watches for itself, since a script that moves a platform may run after one
//! character's update and before another's.

mod rebase;

use crate::{
    engine::{is_simulated, nodes, quirks::half_turns, BodyMotion, SceneState},
    geometry::{RigidMove, Vec3},
    sim::{BodyKind, Motion, Neighbour},
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{base::SceneNodeId, graph::Graph, node::Node},
};
use rebase::SavedView;
use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// A body that leaves its course by more than this many metres or radians in a tick has teleported,
/// unless it made the same move in the tick before.
const TELEPORT_DISTANCE: f32 = 0.5;
/// In m/s or rad/s. In a long tick, a deviation that this speed explains is no teleport.
const TELEPORT_SPEED: f32 = 40.0;
/// Metres per second. A larger change of speed in one tick may be a single move by hand.
const SUDDEN: f32 = 8.0;
/// Radians in a tick by which the spin that physics reports may exceed the turn that was seen.
const MISREAD_TURN: f32 = 0.02;
/// How many ticks are kept for a replay: over a second at 240 Hz.
const HISTORY: usize = 256;

/// One body in one tick.
#[derive(Clone, Copy, Debug)]
pub struct TrackedBody {
    pub body: Handle<Node>,
    /// A copy of the body has the same id, whatever its handle.
    id: SceneNodeId,
    parent: Handle<Node>,
    pub kind: BodyKind,
    /// The world pose of the body's node.
    pub node_pose: Isometry3<f32>,
    /// The pose that physics gives the body, which differs where the engine misreads the rotation.
    pub pose: Isometry3<f32>,
    /// `None` if the body is still.
    pub motion: Option<Motion>,
    pub neighbour: Option<Neighbour>,
}

/// All that a character saw in one tick.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub bodies: Vec<TrackedBody>,
    /// The scene's gravity, in m/s².
    pub gravity: Vec3,
    pub dt: f32,
    /// For how many more ticks the character slept, with nothing changed.
    repeats: usize,
    /// Whether the scene has been loaded or shifted since this view. The global transforms then no
    /// longer tell which nodes are ahead of physics.
    is_rebased: bool,
}

impl View {
    pub fn find(&self, body: Handle<Node>) -> Option<&TrackedBody> {
        self.bodies.iter().find(|seen| seen.body == body)
    }
}

#[derive(Debug, Default)]
pub struct MotionTracker {
    pub now: View,
    before: View,
    /// The views up to `before`, oldest first. Only a character that may be replayed keeps them.
    history: VecDeque<View>,
    keeps_history: AtomicBool,
    /// The last still part of the level that was seen, and its place.
    landmark: Option<(Handle<Node>, Vec3)>,
    /// What has come with a saved game or a copy, until the script starts.
    recalled: SavedView,
}

impl MotionTracker {
    pub fn keep_history(&self) {
        self.keeps_history.store(true, Relaxed);
    }

    /// Takes the place of a tick in which nothing has changed.
    pub fn repeat_tick(&mut self) {
        self.now.repeats = self.now.repeats.saturating_add(1);
    }

    pub fn begin_tick(&mut self, gravity: Vec3, dt: f32) {
        if *self.keeps_history.get_mut() {
            let oldest = (self.history.len() == HISTORY).then(|| self.history.pop_front());
            let mut bodies = oldest.flatten().unwrap_or_default().bodies;
            bodies.clone_from(&self.now.bodies);
            self.history.push_back(View { bodies, ..self.now });
        }
        let still = self.now.bodies.iter().find(|seen| seen.is_landmark());
        self.landmark = still.map(TrackedBody::place).or(self.landmark);
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.repeats = 0;
        self.now.is_rebased = false;
        self.now.bodies.clear();
        self.now.bodies.reserve_exact(self.before.bodies.capacity());
        self.now.gravity = gravity;
        self.now.dt = dt;
    }

    /// Call when ticks go by unwatched.
    pub fn lose_sight(&mut self) {
        self.now.bodies.clear();
    }

    /// The view from this many ticks before the last.
    pub fn ago(&self, ticks: usize) -> Option<&View> {
        let mut covered = 0usize;
        let mut views = [&self.now].into_iter().chain(self.history.iter().rev());
        let view = views.find(|view| {
            covered = covered.saturating_add(view.repeats).saturating_add(1);
            covered > ticks
        });
        view.filter(|view| view.dt > 0.0)
    }

    /// A body of the level whose node was ahead of physics in the last tick.
    pub fn moved_first(&self) -> Option<Handle<Node>> {
        let mut bodies = self
            .before
            .bodies
            .iter()
            .filter(|seen| seen.kind == BodyKind::Level);
        let found = bodies.find(|seen| seen.motion.is_some_and(|motion| motion.has_moved));
        found.map(|seen| seen.body)
    }

    /// `body` as the character `from` sees it in this tick.
    pub fn observe(
        &mut self,
        graph: &Graph,
        scene: &SceneState,
        body: Handle<Node>,
        from: Handle<Node>,
    ) -> Option<&TrackedBody> {
        if let Some(index) = self.now.bodies.iter().position(|seen| seen.body == body) {
            return self.now.bodies.get(index);
        }
        let before = self.before.find(body);
        let dt = self.now.dt;
        let mut seen = TrackedBody::still(graph, scene, body, before)?;
        match scene
            .neighbours
            .get(body, from)
            .filter(|_| seen.kind == BodyKind::Character)
        {
            Some((neighbour, tick)) => seen.ride_as(neighbour, tick == scene.tick, dt),
            None => seen.motion = seen.motion_since(graph, before, &self.before, dt),
        }
        self.now.bodies.push(seen);
        self.now.bodies.last()
    }
}

impl TrackedBody {
    fn is_landmark(&self) -> bool {
        self.kind == BodyKind::Level && self.motion.is_none()
    }

    fn place(&self) -> (Handle<Node>, Vec3) {
        (self.body, self.node_pose.translation.vector)
    }

    /// Where the body is, with no motion.
    pub fn still(
        graph: &Graph,
        scene: &SceneState,
        body: Handle<Node>,
        before: Option<&Self>,
    ) -> Option<Self> {
        let node = graph.try_get_node(body).ok()?;
        let matrix = nodes::world_matrix(graph, body);
        let node_pose = nodes::without_scale(&matrix);
        let same = before.filter(|before| before.node_pose == node_pose);
        Some(Self {
            body,
            id: node.instance_id(),
            parent: node.parent(),
            kind: scene.neighbours.kind_of(graph, body),
            node_pose,
            pose: same.map_or_else(
                || half_turns::read_by_physics(graph, body, &matrix),
                |same| same.pose,
            ),
            motion: None,
            neighbour: None,
        })
    }

    /// Another character may stop at any moment, so only its ground's motion is counted on.
    fn ride_as(&mut self, neighbour: Neighbour, is_updated: bool, dt: f32) {
        self.neighbour = Some(neighbour);
        let shift = neighbour.ground_velocity * dt;
        let course = RigidMove {
            shift,
            ..Default::default()
        };
        let has_moved = neighbour.ground_moves_first;
        self.motion = (shift != Vec3::zeros()).then(|| Motion {
            last: if has_moved {
                course
            } else {
                RigidMove::default()
            },
            course,
            has_moved,
            ..Default::default()
        });
        // The character is seen at its place on its ground, whichever of the two has been moved so far.
        if is_updated {
            self.pose.translation.vector -= neighbour.ahead;
        } else if has_moved {
            self.pose.translation.vector += shift;
        }
    }

    fn motion_since(
        &self,
        graph: &Graph,
        before: Option<&Self>,
        last_view: &View,
        dt: f32,
    ) -> Option<Motion> {
        let last_dt = last_view.dt;
        let is_simulated = is_simulated(graph, self.body);
        let was_still = before.is_some_and(|b| b.motion.is_none() && b.node_pose == self.node_pose);
        if was_still && !is_simulated {
            return None;
        }
        let body = BodyMotion::of(graph, self.body)?;
        let is_ahead = if last_view.is_rebased {
            before.and_then(|b| b.motion).is_some_and(|m| m.has_moved)
        } else {
            body.is_unsynced
        };
        let has_moved = !is_simulated && is_ahead;
        let (from, last_dt) = match before {
            Some(before) => (before.node_pose, last_dt),
            None if has_moved => (
                nodes::without_scale(&graph[self.body].global_transform()),
                dt,
            ),
            None => (self.node_pose, dt),
        };
        let last = RigidMove::between(&from, &self.node_pose);
        let earlier = before.and_then(|before| before.motion).unwrap_or_default();
        let predicted = if earlier.has_moved {
            RigidMove::default()
        } else {
            earlier.course
        };
        let deviation = last
            .distance_to(&earlier.course)
            .min(last.distance_to(&earlier.last));
        let has_teleported = deviation > TELEPORT_DISTANCE.max(TELEPORT_SPEED * dt.max(last_dt));

        let position = self.node_pose.translation.vector;
        let rate = |seen: &RigidMove| (seen.shift / last_dt, seen.turn.scaled_axis() / last_dt);
        // Physics works out a position-based body's spin from two poses. The spin is wild whenever the
        // first pose was misread.
        let is_misread = body.is_position_based
            && before.is_some()
            && body.spin.norm() * last_dt > last.turn.angle() + MISREAD_TURN;
        let ((velocity, spin), pivot) = if is_simulated && !is_misread {
            ((body.velocity, body.spin), body.centre)
        } else if has_teleported {
            (rate(&earlier.course), position)
        } else if has_moved {
            // A node is also ahead of its global transform just after physics has last moved the body.
            let (now, then) = (rate(&last), rate(&predicted));
            ((now.0 - then.0, now.1 - then.1), position)
        } else {
            (rate(&last), position)
        };
        let course = RigidMove {
            shift: velocity * dt,
            turn: UnitQuaternion::from_scaled_axis(spin * dt),
            pivot,
        };
        let moves =
            |step: &RigidMove| step.shift != Vec3::zeros() || step.turn.imag() != Vec3::zeros();
        [last, predicted, course]
            .iter()
            .any(moves)
            .then_some(Motion {
                last,
                predicted,
                course,
                has_moved,
                has_teleported,
                is_placed_by_hand: !is_simulated,
                is_sudden: !is_simulated
                    && before.is_some()
                    && (course.shift - earlier.course.shift).norm() > SUDDEN * dt,
                was_taken: before.is_some_and(|before| {
                    before.parent != self.parent || has_teleported && before.kind != self.kind
                }),
            })
    }
}
