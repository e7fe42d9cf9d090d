//! Keeps a crowd from turning a character off a ledge. Its own input may still take it off.

use super::{
    walk::{Obstacles, Stride},
    Support, Walker,
};
use crate::{
    geometry::{direction, level, Vec3},
    sim::BodyKind,
};

/// The share of the capsule's radius that is kept between its centre and an edge.
const MARGIN: f32 = 0.5;
/// The sine of about 3°. A move that strays from its heading by less has not been turned.
const ON_COURSE: f32 = 0.05;

impl Walker<'_> {
    /// Whether going on from `foot` along `way` would bring it too near an edge that is higher than a step.
    pub fn nears_drop(&self, foot: Vec3, way: Vec3) -> bool {
        let Some(way) = direction(level(way, self.up)) else {
            return false;
        };
        let radius = self.shape.radius;
        let slope = (1.0 + MARGIN) * radius * self.steepest().min(1.0);
        let reach = radius + self.max_step + self.step_tolerance() + slope;
        let world = self.world.only(&|solid| solid.kind != BodyKind::Character);
        let ray = world.ray(foot + way * MARGIN * radius, -self.up, reach);
        // What rises beside the foot is a wall or a bank, however steep.
        ray.is_none_or(|ray| ray.distance > self.clearance() && !self.is_floor(&ray))
    }

    /// `stride`, less what a crowd has added to the `intended` way if that leads to a drop.
    #[cold]
    pub fn keep_off_ledges(
        &self,
        from: Vec3,
        ground: &Support,
        stride: Stride,
        intended: Vec3,
        snap: f32,
    ) -> Stride {
        let heading = direction(intended).unwrap_or_default();
        let is_safe = |stride: &Stride| {
            let travel = level(stride.foot - from, self.up);
            let stray = travel - heading * travel.dot(&heading).max(0.0);
            stray.norm() <= ON_COURSE * travel.norm() || !self.nears_drop(stride.foot, stray)
        };
        if is_safe(&stride) {
            return stride;
        }
        let along = heading * (stride.foot - from).dot(&heading);
        let straight = self.walk(from, ground, along, snap, &mut Obstacles::new());
        Some(straight)
            .filter(is_safe)
            .unwrap_or(Stride::none(from, ground))
    }
}
