//! How far out the camera can go. A wall brings it in at once, and a pole is let by.
//!
//! ```text
//!            near   beyond
//!   focus x----|-(pole)-|------o camera  |wall
//! ```

use crate::{
    geometry::{direction, ease, horizontal, Capsule, Vec3},
    sim::World,
};
use fyrox::core::arrayvec::ArrayVec;

/// Seconds that the camera takes to move back out once a wall is gone.
const RETURN_TIME: f32 = 0.3;
/// Metres. What is narrower than one of these is a pole, which only flits across the view. The
/// small width finds the gaps in a fence.
const POLE_WIDTHS: [f32; 2] = [0.15, 0.4];
/// How many poles there may be in a row before they count as a wall.
const MAX_POLES: usize = 8;
/// The least horizontal share of the arm that is allowed for, which bounds the way past a pole.
const LEAST_SLANT: f32 = 0.3;
/// Metres per second at which the camera gets out of the way of a pole that would hit it.
const DODGE_SPEED: f32 = 6.0;
/// The share of its clearance that the camera keeps from a pole even while it dodges. With the
/// default clearance, that is twice the engine's default near plane.
const CORE: f32 = 1.0 / 3.0;

/// The line from the focus to where the camera would like to be.
pub struct Arm<'a> {
    pub scenery: World<'a>,
    /// The camera, with its clearance.
    pub ball: Capsule,
    pub from: Vec3,
    /// A unit vector.
    pub way: Vec3,
    pub length: f32,
    pub up: Vec3,
}

/// A thin obstacle, by the distances along the arm at which the camera is free on each side of it.
#[derive(Clone, Copy)]
struct Pole {
    near: f32,
    beyond: f32,
}

impl Arm<'_> {
    /// The camera's next distance. The camera is never behind a wall or in a pole, even for a tick.
    pub fn extend(&self, last: Option<f32>, dt: f32) -> f32 {
        let mut poles = ArrayVec::new();
        let free = self.distance_to_wall(&mut poles);
        let eased = last.map_or(free, |last| last + (free - last) * ease(dt, RETURN_TIME));
        let wanted = eased.min(free);
        match poles
            .iter()
            .find(|pole| (pole.near..pole.beyond).contains(&wanted))
        {
            Some(pole) => self.dodge(*pole, wanted, last, dt),
            None => wanted,
        }
    }

    fn at(&self, distance: f32) -> Vec3 {
        self.from + self.way * distance
    }

    /// The arm's whole length if there is no wall. The poles on the way are added to `poles`.
    fn distance_to_wall(&self, poles: &mut ArrayVec<Pole, MAX_POLES>) -> f32 {
        loop {
            let start = poles.last().map_or(0.0, |pole| pole.beyond);
            let rest = (self.length - start).max(0.0);
            let Some((room, hit)) = self
                .scenery
                .sweep(self.ball, self.at(start), self.way, rest)
            else {
                return self.length;
            };
            let near = start + room;
            match self.pole_at(near, hit.point) {
                Some(pole) if !poles.is_full() => poles.push(pole),
                _ => return near,
            }
        }
    }

    /// What the camera touches at `point`, `near` metres out, is a pole if there is a way round both
    /// of its sides.
    fn pole_at(&self, near: f32, point: Vec3) -> Option<Pole> {
        let side = direction(self.up.cross(&self.way))?;
        let is_open = |from: Vec3, to: Vec3| {
            direction(to - from)
                .is_none_or(|way| self.scenery.ray(from, way, (to - from).norm()).is_none())
        };
        // A slanted arm takes longer to get past a pole.
        let slant = horizontal(self.way, self.up).norm().max(LEAST_SLANT);
        POLE_WIDTHS.into_iter().find_map(|width| {
            let width = width * self.scenery.scale;
            let beyond = near + (2.0 * self.ball.radius + width) / slant;
            let (before, after) = (self.at((near - width).max(0.0)), self.at(beyond));
            let has_ways_round = |across: Vec3| {
                let middle = (point - self.from).dot(&across);
                let offsets = [(middle - width).min(0.0), (middle + width).max(0.0)];
                offsets.into_iter().all(|offset| {
                    let (first, second) = (before + across * offset, after + across * offset);
                    is_open(before, first) && is_open(first, second) && is_open(second, after)
                })
            };
            let is_pole = self.scenery.overlap(self.ball, after, 0.0).is_none()
                && (has_ways_round(side) || has_ways_round(self.way.cross(&side)));
            is_pole.then_some(Pole { near, beyond })
        })
    }

    /// The camera's next distance, where the distance that is `wanted` is close to a pole.
    fn dodge(&self, Pole { near, beyond }: Pole, wanted: f32, last: Option<f32>, dt: f32) -> f32 {
        // The core is swept from both sides, since a mesh is hollow and overlaps no ball inside it.
        let core = Capsule::ball(self.ball.radius * CORE);
        let front = near
            + self
                .scenery
                .room(core, self.at(near), self.way, beyond - near);
        let back = beyond
            - self
                .scenery
                .room(core, self.at(beyond), -self.way, beyond - near);
        let is_inside = front < wanted && wanted < back;
        // A camera that is behind the pole would only glide into it.
        let overlap = self.scenery.overlap(self.ball, self.at(wanted), 0.0);
        let is_ahead = |point: Vec3| (self.at(wanted) - point).dot(&self.way) > core.radius;
        if !is_inside && overlap.is_none_or(|(_, hit)| is_ahead(hit.point)) {
            return wanted;
        }
        let glide = DODGE_SPEED * self.scenery.scale * dt;
        last.map_or(near, |last| (last.min(wanted) - glide).min(front).max(near))
    }
}
