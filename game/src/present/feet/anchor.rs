//! Follows the ground that is stood on, so that a planted foot goes with a platform.

use crate::{
    engine::nodes,
    geometry::{glam, RigidMove, Vec3},
    sim::Id,
};
use fyrox::{core::algebra::Isometry3, scene::graph::Graph};
use parry3d::glamx::{Quat, Vec3A};

/// How the ground has moved since the last tick, as seen from the body.
#[derive(Clone, Copy)]
pub struct Carry {
    pub turn: Quat,
    pub shift: Vec3A,
}

impl Carry {
    #[inline]
    pub fn of(&self, point: Vec3A) -> Vec3A {
        self.turn * point + self.shift
    }
}

/// A body that is stood on, and where it was.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor(pub Option<(Id, Isometry3<f32>)>);

impl Anchor {
    /// How it has moved, as seen from a body that has gone from `from` to `to`. It then remembers where it is.
    pub fn carry(&mut self, graph: &Graph, from: Vec3, to: Vec3) -> Carry {
        let moved = self
            .0
            .as_mut()
            .map_or_else(RigidMove::default, |(body, was)| {
                let now = Self::pose(graph, *body).unwrap_or(*was);
                RigidMove::between(&std::mem::replace(was, now), &now)
            });
        Carry {
            turn: moved.turn.into(),
            shift: glam(moved.of(from) + (from - to)),
        }
    }

    fn pose(graph: &Graph, body: Id) -> Option<Isometry3<f32>> {
        nodes::ancestry(graph, body.into())
            .next()
            .map(|(body, _)| nodes::world_pose(graph, body))
    }

    pub fn move_to(&mut self, graph: &Graph, body: Option<Id>) {
        if body != self.0.map(|(body, _)| body) {
            self.0 = body.and_then(|body| Some((body, Self::pose(graph, body)?)));
        }
    }
}
