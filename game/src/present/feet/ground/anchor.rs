//! Follows the ground that is stood on, so that a planted foot goes with a platform.

use crate::{
    engine::nodes,
    geometry::{glam, saved_fields, RigidMove, Vec3},
    sim::Id,
};
use fyrox::{core::algebra::Isometry3, scene::graph::Graph};
use parry3d::glamx::{Quat, Vec3A};

/// How the ground has moved since the last tick, as seen from the character.
#[derive(Clone, Copy, Debug, Default)]
pub struct GroundMove {
    pub turn: Quat,
    pub shift: Vec3A,
}

saved_fields!(GroundMove: turn, shift);

impl GroundMove {
    /// Where a point that was on the ground in the last tick is now.
    #[inline]
    pub fn apply(&self, point: Vec3A) -> Vec3A {
        self.turn * point + self.shift
    }
}

/// A rigid body that is stood on, and its pose in the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor {
    body: Option<Id>,
    pose: Option<Isometry3<f32>>,
    /// Whether the body had moved when it was last tracked.
    is_moving: bool,
}

saved_fields!(Anchor: pose, is_moving; body);

impl Anchor {
    pub fn body(&self) -> Option<Id> {
        self.body
    }

    /// Whether there was a body, even if its handle has been lost since.
    pub fn is_set(&self) -> bool {
        self.pose.is_some()
    }

    /// Notes the body's pose, and returns its move as seen from a character that has gone from
    /// `from` to `to`. `None` with no body to go by.
    pub fn track(&mut self, graph: &Graph, from: Vec3, to: Vec3) -> Option<GroundMove> {
        let now = Self::pose_of(graph, self.body?)?;
        let was = self.pose.replace(now)?;
        self.is_moving = was != now;
        let moved = RigidMove::between(&was, &now);
        Some(GroundMove {
            turn: moved.turn.into(),
            shift: glam(moved.of(from) + (from - to)),
        })
    }

    fn pose_of(graph: &Graph, body: Id) -> Option<Isometry3<f32>> {
        nodes::ancestry(graph, body.into())
            .next()
            .map(|(body, _)| nodes::world_pose(graph, body))
    }

    pub fn move_to(&mut self, graph: &Graph, body: Option<Id>) {
        if body != self.body || body.is_none() {
            self.body = body;
            self.pose = body.and_then(|body| Self::pose_of(graph, body));
            // A body that has only just been stepped on may be moving.
            self.is_moving = body.is_some();
        }
    }

    /// Call as a script starts: a copy has come with the handles of its original.
    pub fn lose_body(&mut self) {
        self.body = None;
    }

    /// Takes `ground` for the lost body, if the lost body was moving and `ground` is within `reach`
    /// metres of its last place. Ground that stood still needs no body.
    pub fn find_body(&mut self, graph: &Graph, ground: Option<Id>, reach: f32) {
        let Some(was) = self.pose.filter(|_| self.body.is_none() && self.is_moving) else {
            return;
        };
        let is_near =
            |now: Isometry3<f32>| (now.translation.vector - was.translation.vector).norm() < reach;
        self.body = ground.filter(|ground| Self::pose_of(graph, *ground).is_some_and(is_near));
    }
}
