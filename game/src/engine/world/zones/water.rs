//! How deep water is at a point, and how it moves.

use super::{Contents, Zones};
use crate::{
    geometry::{finite_within, RigidMove, Vec3},
    sim::{Immersion, SPEED_LIMIT},
};
use fyrox::core::{
    algebra::{Isometry3, UnitQuaternion},
    visitor::prelude::*,
};
use parry3d::bounding_volume::Aabb;

/// Metres per second, and radians per second. Water that changes its motion by more in one tick has
/// been put somewhere, as by a shift of the origin, unless it has stopped or does the same again.
const SUDDEN_SPEED: f32 = 8.0;
const SUDDEN_SPIN: f32 = 1.0;
/// Metres per second. Faster water has been put somewhere, however often.
const FASTEST: f32 = 300.0;

/// A `Water`'s setting, and the motion of its node: a pool may be on a ship.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// In m/s, in the sensor's axes.
    pub current: Vec3,
    /// `None` until it has been seen.
    pub track: Option<Track>,
}

/// Where water was last seen, and how it was moving. A saved game holds it.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct Track {
    position: Vec3,
    rotation: UnitQuaternion<f32>,
    /// What carries a swimmer.
    rate: Rate,
    /// What the last tick's move came to, even if that was a teleport.
    seen: Rate,
}

/// Metres per second, and radians per second about each world axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit)]
#[visit(optional)]
struct Rate {
    velocity: Vec3,
    spin: Vec3,
}

impl Rate {
    fn is_near(&self, other: &Self) -> bool {
        (self.velocity - other.velocity).norm() <= SUDDEN_SPEED
            && (self.spin - other.spin).norm() <= SUDDEN_SPIN
    }
}

impl Track {
    /// In m/s.
    fn velocity_at(&self, point: Vec3) -> Vec3 {
        let velocity = self.rate.velocity + self.rate.spin.cross(&(point - self.position));
        finite_within(velocity, SPEED_LIMIT)
    }

    fn observe(&mut self, pose: &Isometry3<f32>, dt: f32) {
        let before = Isometry3::from_parts(self.position.into(), self.rotation);
        let step = RigidMove::between(&before, pose);
        let seen = Rate {
            velocity: step.shift / dt,
            spin: step.turn.scaled_axis() / dt,
        };
        let likely = [self.rate, Rate::default(), self.seen];
        if seen.velocity.norm() <= FASTEST && likely.iter().any(|it| seen.is_near(it)) {
            self.rate = seen;
        }
        self.seen = seen;
    }
}

impl Contents for Pool {
    fn follow(&mut self, pose: Isometry3<f32>, dt: Option<f32>) -> bool {
        if let Some((track, dt)) = self.track.as_mut().zip(dt) {
            track.observe(&pose, dt);
        }
        let track = self.track.get_or_insert_default();
        (track.position, track.rotation) = (pose.translation.vector, pose.rotation);
        track.rate != Rate::default() || track.seen != Rate::default()
    }
}

impl Zones<Pool> {
    /// The highest water line counts, and the current of the smallest pool, so that a river may run
    /// through a lake.
    #[inline]
    pub fn at(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        let region = Aabb::from_points([point, point + up * reach].map(Into::into));
        let around = self
            .near(&region)
            .filter_map(|pool| Some((pool.volume.depth_at(point, up, reach)?, pool)));
        let (depth, smallest) = around.reduce(|(depth, a), (other_depth, b)| {
            (depth.max(other_depth), if b.beats(&a) { b } else { a })
        })?;
        let pool = smallest.contents.lock();
        let carried = pool.track.map(|track| track.velocity_at(point));
        Some(Immersion {
            depth,
            current: smallest.volume.pose * pool.current,
            velocity: carried.unwrap_or_default(),
        })
    }
}
