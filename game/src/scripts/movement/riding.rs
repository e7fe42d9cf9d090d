//! Follows a body that moves, however it is moved.
//!
//! Its motion over the coming step can only be guessed. The next tick measures how wrong the guess
//! was and makes that up, so errors never add up to slipping.

use crate::{engine::BodyMotion, geometry::Vec3};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};

/// A body that strays from its course by more than this many metres or radians in a tick has teleported…
const TELEPORT_DISTANCE: f32 = 0.5;
/// …unless this speed, in m/s or rad/s, explains it.
const TELEPORT_SPEED: f32 = 20.0;

/// A rigid motion: a turn about `pivot`, and a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move {
    shift: Vec3,
    pub turn: UnitQuaternion<f32>,
    pivot: Vec3,
}

impl Move {
    fn between(from: &Isometry3<f32>, to: &Isometry3<f32>) -> Self {
        Self {
            shift: to.translation.vector - from.translation.vector,
            turn: if from.rotation == to.rotation {
                UnitQuaternion::identity()
            } else {
                to.rotation * from.rotation.inverse()
            },
            pivot: from.translation.vector,
        }
    }

    /// How far it takes a point in the world.
    pub fn of(&self, point: Vec3) -> Vec3 {
        let arm = point - self.pivot;
        self.shift + (self.turn * arm - arm)
    }
}

/// One body, watched from tick to tick.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub body: Handle<Node>,
    pose: Isometry3<f32>,
    /// What it did since the last tick, if it was watched.
    pub last: Move,
    /// What it is expected to do in a tick.
    pub course: Move,
    /// Whether a script or an animation has already made this tick's move, before the character's
    /// update. The body then stays put during the step.
    has_moved: bool,
    pub teleported: bool,
    dt: f32,
}

impl Track {
    pub fn observe(
        graph: &Graph,
        body: Handle<Node>,
        before: Option<&Self>,
        dt: f32,
    ) -> Option<Self> {
        let before = before.filter(|before| before.body == body);
        let motion = BodyMotion::of(graph, body)?;
        let last = before.map_or_else(Move::default, |before| {
            Move::between(&before.pose, &motion.pose)
        });
        let last_dt = before.map_or(dt, |before| before.dt);
        let off_course = before.map_or(0.0, |before| (last.shift - before.course.shift).norm());
        let off_turn = before.map_or(0.0, |before| last.turn.angle_to(&before.course.turn));
        let teleported =
            off_course.max(off_turn) > TELEPORT_DISTANCE.max(TELEPORT_SPEED * dt.max(last_dt));
        let (velocity, spin, pivot) = if motion.is_simulated {
            (motion.velocity, motion.spin, motion.centre)
        } else {
            let seen = before
                .filter(|_| teleported)
                .map_or(last, |before| before.course);
            (
                seen.shift / last_dt,
                seen.turn.scaled_axis() / last_dt,
                motion.pose.translation.vector,
            )
        };
        Some(Self {
            body,
            pose: motion.pose,
            last,
            course: Move {
                shift: velocity * dt,
                turn: UnitQuaternion::from_scaled_axis(spin * dt),
                pivot,
            },
            has_moved: !motion.is_simulated && motion.is_unsynced,
            teleported,
            dt,
        })
    }

    pub fn is_still(&self) -> bool {
        self.last.shift == Vec3::zeros() && self.last.turn == UnitQuaternion::identity()
    }

    /// How far it is expected to take a point in the world during the coming step.
    pub fn next(&self, point: Vec3) -> Vec3 {
        if self.has_moved {
            Vec3::zeros()
        } else {
            self.course.of(point)
        }
    }
}

/// The character on a platform, as the last tick left it.
#[derive(Clone, Copy, Debug)]
pub struct Ride {
    pub track: Track,
    /// The point of the platform that was stood on, in the world.
    pub anchor: Vec3,
    /// The node that the platform hung under.
    pub parent: Handle<Node>,
    /// Whether it was a loose prop, lighter than the character.
    pub is_light: bool,
}

impl Ride {
    /// The platform now, and how far it took the anchor beyond what was expected. `None` if it
    /// has been picked up, or is a light prop that was put somewhere else.
    pub fn catch_up(&self, graph: &Graph, dt: f32) -> Option<(Track, Vec3)> {
        let now = Track::observe(graph, self.track.body, Some(&self.track), dt)?;
        if graph[now.body].parent() != self.parent || self.is_light && now.teleported {
            return None;
        }
        Some((now, now.last.of(self.anchor) - self.track.next(self.anchor)))
    }
}
