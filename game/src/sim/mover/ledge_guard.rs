//! Makes a drop a wall for a character that a crowd is turning. Its own input may still take it off.

use super::{
    walk::{Obstacles, Stride},
    Mover, Support,
};
use crate::geometry::{clip, direction, horizontal, turn_about, Capsule, Vec3};
use fyrox::core::arrayvec::ArrayVec;

/// The share of the capsule's radius that is kept between its centre and an edge.
const MARGIN: f32 = 0.5;
/// Degrees from a direction at which an edge is looked for. The first three find any that a move
/// that way comes nearer to.
const BEARINGS: [f32; 6] = [0.0, 60.0, -60.0, 120.0, -120.0, 180.0];
/// The sine of 15°. A character that heads for an edge more squarely means to go over it.
const DELIBERATE: f32 = 0.26;
/// The sine of 50°: the same limit in a jam, which turns walkers from the way that they had taken.
const DELIBERATE_IN_JAM: f32 = 0.77;
/// The share of a move that may go towards an edge by rounding.
const ALONG: f32 = 0.01;

/// The horizontal normal of each edge, which points back onto the floor.
pub type Edges = ArrayVec<Vec3, 3>;

/// Where a character means to go. An edge that it heads over is not kept from it.
#[derive(Clone, Copy)]
pub struct Intent {
    pub heading: Vec3,
    pub is_jammed: bool,
}

impl Mover<'_> {
    /// The edge of a drop, higher than a step, that is within the horizontal `offset` of the foot: its
    /// normal, and the metres by which the foot may yet come nearer.
    fn edge_within(&self, foot: Vec3, offset: Vec3, intent: Intent) -> Option<(Vec3, f32)> {
        let radius = self.shape.radius;
        let slope = (radius + offset.norm()) * self.steepest().min(1.0);
        let reach = radius + self.max_step + self.step_tolerance() + slope;
        let world = self.world.without_characters();
        // What rises beside the foot is a wall or a bank, however steep.
        let ray = world.ray(foot + offset, -self.up, reach);
        if ray.is_some_and(|ray| ray.distance <= self.clearance() || self.is_floor(&ray)) {
            return None;
        }
        let in_drop = foot + offset - self.up * self.clearance();
        let rim = world.overlap(Capsule::ball(0.0), in_drop, 2.0 * radius);
        let rim =
            rim.and_then(|(_, rim)| Some((direction(horizontal(rim.normal, self.up))?, rim.point)));
        let ahead = (direction(offset)?, foot);
        let (outward, point) = rim.unwrap_or(ahead);
        let deliberate = match intent.is_jammed {
            true => DELIBERATE_IN_JAM,
            false => DELIBERATE,
        };
        if outward.dot(&intent.heading) >= deliberate {
            return None;
        }
        // In a corner of the drop, the nearest rim may be one that the foot is behind already.
        let distance = (point - foot).dot(&outward);
        let outward = if distance < 0.0 { ahead.0 } else { outward };
        Some((-outward, (distance - MARGIN * radius).max(0.0)))
    }

    /// The edges that are within a radius, all round.
    pub fn edges_around(
        &self,
        foot: Vec3,
        intent: Intent,
    ) -> impl Iterator<Item = (Vec3, f32)> + '_ {
        BEARINGS.into_iter().filter_map(move |angle| {
            let way = turn_about(self.up, angle.to_radians()) * intent.heading;
            self.edge_within(foot, way * self.shape.radius, intent)
        })
    }

    /// The edges that a move `from` one place `to` another has come too near.
    pub fn edges_neared(&self, from: Vec3, to: Vec3, intent: Intent) -> Edges {
        let Some(way) = direction(horizontal(to - from, self.up)) else {
            return Edges::new();
        };
        let edges = BEARINGS[..3].iter().filter_map(|angle| {
            let aside = turn_about(self.up, angle.to_radians()) * way;
            self.edge_within(to, aside * MARGIN * self.shape.radius, intent)
        });
        edges
            .map(|(normal, _)| normal)
            .filter(|normal| normal.dot(&way) < -ALONG)
            .collect()
    }

    /// The move `from` one place `to` another, made again along the `edges` that it came too near.
    #[cold]
    pub fn walk_along(
        &self,
        edges: &Edges,
        from: Vec3,
        to: Vec3,
        ground: &Support,
        intent: Intent,
        snap: f32,
    ) -> Stride {
        let motion = clip(horizontal(to - from, self.up), edges);
        let stride = self.walk(from, ground, motion, snap, &mut Obstacles::new());
        match self.edges_neared(from, stride.foot, intent).is_empty() {
            true => stride,
            false => Stride::none(from, ground),
        }
    }
}
