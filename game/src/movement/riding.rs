//! Follows a body that moves, however it is moved.
//!
//! Its motion over the coming step can only be guessed. The next tick measures how wrong the guess
//! was and makes that up, so errors never add up to slipping.

use crate::{
    math::Vec3,
    physics::{self, BodyMotion},
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};

/// A body that strays from its course by more than this many metres in a tick has teleported…
const TELEPORT_DISTANCE: f32 = 0.5;
/// …unless this speed, in m/s, explains it.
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
    /// Where queries see it.
    pose: Isometry3<f32>,
    /// What it is expected to do in the coming step.
    pub next: Move,
    /// What it did in the last step, if it was watched.
    pub last: Move,
    pub teleported: bool,
    had_velocity: bool,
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
        let by_velocity = motion.has_velocity()
            || physics::is_dynamic(graph, body)
            || before.is_some_and(|before| before.had_velocity);
        let is_leap = |step: &Move, expected: Vec3, dt: f32| {
            (step.shift - expected).norm() > TELEPORT_DISTANCE.max(TELEPORT_SPEED * dt)
        };
        // What a script or an animation has done to the node, if physics did not do it.
        let unsynced = Move::between(&motion.synced_pose, &motion.pose);
        let last_dt = before.map_or(dt, |before| before.dt);
        let will_teleport = is_leap(&unsynced, motion.velocity * last_dt, dt.max(last_dt));
        let pose = match (by_velocity, will_teleport) {
            (true, false) => motion.pose,
            (true, true) => {
                Isometry3::from(before.map_or(Vec3::zeros(), |b| b.next.shift)) * motion.synced_pose
            }
            (false, _) => motion.synced_pose,
        };
        let last = before.map_or_else(Move::default, |before| Move::between(&before.pose, &pose));
        let teleported = before.is_some_and(|before| is_leap(&last, before.next.shift, last_dt));
        let next = if motion.has_velocity() {
            Move {
                shift: motion.velocity * dt,
                turn: UnitQuaternion::from_scaled_axis(motion.spin * dt),
                pivot: motion.centre,
            }
        } else if by_velocity || will_teleport {
            Move::default()
        } else if !is_still(&unsynced) {
            unsynced
        } else if teleported {
            Move::default()
        } else {
            Move {
                shift: last.shift * (dt / last_dt),
                turn: UnitQuaternion::from_scaled_axis(last.turn.scaled_axis() * (dt / last_dt)),
                pivot: pose.translation.vector,
            }
        };
        Some(Self {
            body,
            pose,
            next,
            last,
            teleported,
            had_velocity: motion.has_velocity(),
            dt,
        })
    }
}

/// The engine and this library multiply a node's transforms in different orders, so a body at rest
/// has two poses that differ by rounding.
fn is_still(step: &Move) -> bool {
    const ROUNDING: f32 = 2.0 * f32::EPSILON;
    step.shift.norm() <= ROUNDING * step.pivot.norm().max(1.0)
        && step.turn.imag().norm() <= ROUNDING
}

/// The character on a platform, as the last tick left it.
#[derive(Clone, Copy, Debug)]
pub struct Ride {
    pub track: Track,
    /// The point of the platform that was stood on, in the world.
    pub anchor: Vec3,
}

impl Ride {
    /// The platform now, and how far it took the anchor beyond what was expected.
    pub fn catch_up(&self, graph: &Graph, dt: f32) -> Option<(Track, Vec3)> {
        let now = Track::observe(graph, self.track.body, Some(&self.track), dt)?;
        let missed = now.last.of(self.anchor) - self.track.next.of(self.anchor);
        Some((now, missed))
    }
}
