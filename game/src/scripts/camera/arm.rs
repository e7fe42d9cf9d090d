//! How far out the camera can go.

use crate::{
    geometry::{direction, ease, level, Capsule, Vec3},
    sim::World,
};

/// Seconds that the camera takes to move back out once a wall is gone.
const RETURN_TIME: f32 = 0.3;
/// Metres. What is narrower than one of these only flits across the view, and is let by. The small
/// one finds the gaps in a fence.
const THIN: [f32; 2] = [0.15, 0.4];
/// Thin things in a row before they count as a wall.
const MOST_THIN: usize = 8;
/// Metres per second at which the camera gets out of the way of a thin thing that would hit it.
const DODGE_SPEED: f32 = 6.0;
/// The share of its clearance that the camera keeps from a thin thing even while it dodges. With
/// the default clearance, that is twice the engine's default near plane.
const CORE: f32 = 1.0 / 3.0;

/// The line from the point looked at to where the camera would like to be.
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

impl Arm<'_> {
    fn at(&self, distance: f32) -> Vec3 {
        self.from + self.way * distance
    }

    fn is_free(&self, distance: f32) -> bool {
        self.scenery
            .overlap(self.ball, self.at(distance), 0.0)
            .is_none()
    }

    /// Where the arm is free again, if there is a way round both sides of what it hits at `point`.
    fn past_thin(&self, distance: f32, point: Vec3) -> Option<f32> {
        let side = direction(self.up.cross(&self.way))?;
        let is_open = |from: Vec3, to: Vec3| {
            direction(to - from)
                .is_none_or(|way| self.scenery.ray(from, way, (to - from).norm()).is_none())
        };
        // A slanted arm takes longer to get past a pole.
        let slant = level(self.way, self.up).norm().max(0.3);
        THIN.into_iter().find_map(|width| {
            let width = width * self.scenery.scale;
            let beyond = distance + (2.0 * self.ball.radius + width) / slant;
            let (before, after) = (self.at((distance - width).max(0.0)), self.at(beyond));
            let goes_round = |across: Vec3| {
                let middle = (point - self.from).dot(&across);
                [(middle - width).min(0.0), (middle + width).max(0.0)]
                    .into_iter()
                    .all(|offset| {
                        let (near, far) = (before + across * offset, after + across * offset);
                        is_open(before, near) && is_open(near, far) && is_open(far, after)
                    })
            };
            let is_thin = || goes_round(side) || goes_round(self.way.cross(&side));
            (self.is_free(beyond) && is_thin()).then_some(beyond)
        })
    }

    /// The camera's next distance. It is never behind a wall, even for a tick.
    pub fn extend(&self, last: Option<f32>, dt: f32) -> f32 {
        let mut thin = [None; MOST_THIN];
        let (mut start, mut free) = (0.0, self.length);
        for index in 0..=MOST_THIN {
            let rest = (self.length - start).max(0.0);
            let Some((room, hit)) = self
                .scenery
                .sweep(self.ball, self.at(start), self.way, rest)
            else {
                break;
            };
            let near = start + room;
            match thin.get_mut(index).zip(self.past_thin(near, hit.point)) {
                Some((span, beyond)) => (*span, start) = (Some((near, beyond)), beyond),
                None => {
                    free = near;
                    break;
                }
            }
        }
        let eased = last.map_or(free, |last| last + (free - last) * ease(dt, RETURN_TIME));
        let wanted = eased.min(free);
        let mut spans = thin.into_iter().flatten();
        match spans.find(|(near, beyond)| (*near..*beyond).contains(&wanted)) {
            Some((near, beyond)) => self.dodge(near, beyond, wanted, last, dt),
            None => wanted,
        }
    }

    /// The camera's next distance, where the one `wanted` is near a thin thing. The arm is free
    /// up to `near`, and again at `beyond`.
    fn dodge(&self, near: f32, beyond: f32, wanted: f32, last: Option<f32>, dt: f32) -> f32 {
        // Swept from both sides, since a mesh is hollow and nothing overlaps a ball inside it.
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
        // A camera that is behind the thing would only glide into it.
        let overlap = self.scenery.overlap(self.ball, self.at(wanted), 0.0);
        let is_ahead = |point: Vec3| (self.at(wanted) - point).dot(&self.way) > core.radius;
        if !is_inside && overlap.is_none_or(|(_, hit)| is_ahead(hit.point)) {
            return wanted;
        }
        let glide = DODGE_SPEED * self.scenery.scale * dt;
        last.map_or(near, |last| (last.min(wanted) - glide).min(front).max(near))
    }
}
