//! How deep water is at a point, and how it moves.

use super::{Contents, Found, Zones};
use crate::{
    geometry::{direction, finite_within, RigidMove, Vec3},
    sim::{Immersion, SPEED_LIMIT},
};
use fyrox::core::{
    algebra::{Isometry3, UnitQuaternion},
    visitor::prelude::*,
};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

/// Metres per second, and radians per second. Water that changes its motion by more in one tick has
/// been put somewhere, as by a shift of the origin, unless it has stopped or does the same again.
const SUDDEN_SPEED: f32 = 8.0;
const SUDDEN_SPIN: f32 = 1.0;
/// Metres per second. Faster water has been put somewhere, however often.
const FASTEST: f32 = 300.0;

/// Metres. Volumes that are no further apart are one body of water, as those placed by eye are.
const SEAM: f32 = 0.1;
/// Metres that a line is moved into a volume, to be clear of its side.
const INSIDE: f32 = 0.005;

/// A `Water`'s settings, and the motion of its node: a pool may be on a ship.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// In m/s, in the sensor's axes.
    pub current: Vec3,
    /// Whether the volume keeps out the water of larger ones.
    pub is_dry: bool,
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

/// A line up from a point.
#[derive(Clone, Copy)]
struct Column {
    foot: Vec3,
    up: Vec3,
    /// Metres.
    height: f32,
}

impl Column {
    fn bounds(&self) -> Aabb {
        Aabb::from_points([self.foot, self.foot + self.up * self.height].map(Into::into))
    }
}

impl Zones<Pool> {
    /// The water that is anywhere from `point` to `reach` above it. Its depth goes up through every
    /// volume that adjoins, as far as a dry one. The current is that of the smallest volume, so that a
    /// river may run through a lake.
    #[inline]
    pub fn at(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        let column = Column {
            foot: point,
            up,
            height: reach,
        };
        // The usual answer, for the price of one look in the tree.
        self.near(&column.bounds().loosened(SEAM)).next()?;
        let (column, smallest) = match self.smallest_in(column, false) {
            Some(smallest) => (column, smallest),
            None => {
                let column = self.out_of_seam(column)?;
                (column, self.smallest_in(column, false)?)
            }
        };
        let mut depth = self.depth_in(column, f32::INFINITY);
        let flooded = Column {
            height: depth,
            ..column
        };
        if let Some(dry) = self.smallest_in(flooded, true) {
            let air = dry.volume.bottom_above(column.foot, up, depth);
            // A smaller volume, such as a pool in a ship's hull, stays wet.
            depth = air
                .unwrap_or(depth)
                .max(self.depth_in(column, dry.volume.size));
        }
        let pool = smallest.contents.lock();
        let velocity = pool.track.map(|track| track.velocity_at(point));
        (depth > 0.0).then(|| Immersion {
            depth,
            current: smallest.volume.pose * pool.current,
            velocity: velocity.unwrap_or_default(),
        })
    }

    fn smallest_in(&self, column: Column, is_dry: bool) -> Option<Found<'_, Pool>> {
        let Column { foot, up, height } = column;
        let found = self.near(&column.bounds()).filter(|pool| {
            pool.volume.bottom_above(foot, up, height).is_some()
                && pool.contents.lock().is_dry == is_dry
        });
        found.reduce(|a, b| if b.beats(&a) { b } else { a })
    }

    /// Metres from the column's foot up to the water line, by the wet volumes under `max_size` m³.
    fn depth_in(&self, mut column: Column, max_size: f32) -> f32 {
        let (foot, mut depth) = (column.foot, 0.0);
        // Each round goes up through at least one volume.
        for _ in 0..self.zones.len() {
            let wet = self
                .near(&column.bounds())
                .filter(|pool| pool.volume.size < max_size && !pool.contents.lock().is_dry);
            let tops =
                wet.filter_map(|it| it.volume.top_above(column.foot, column.up, column.height));
            let Some(top) = tops.reduce(f32::max) else {
                break;
            };
            depth = if depth == 0.0 {
                top
            } else {
                depth + INSIDE + top
            };
            column.foot = foot + column.up * (depth + INSIDE);
            column.height = SEAM;
        }
        depth
    }

    /// A column that is in the crack between two volumes, moved into one of them.
    fn out_of_seam(&self, column: Column) -> Option<Column> {
        let mut ways = self
            .near(&column.bounds().loosened(SEAM))
            .filter(|pool| !pool.contents.lock().is_dry)
            .map(|pool| pool.volume.way_to(column.foot, column.up * column.height))
            .filter(|way| way.norm() <= SEAM);
        let first = ways.next()?;
        ways.find(|way| way.dot(&first) < 0.0)?;
        Some(Column {
            foot: column.foot + first + direction(first)? * INSIDE,
            ..column
        })
    }
}
