//! Finds the ground under the capsule and the height at which to rest on it.

use super::{Footing, Mover, Support};
use crate::{
    geometry::{horizontal, Capsule, Vec3},
    sim::Hit,
};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres above the foot that the probe starts, so that it still sees ground that it has sunk into.
const PROBE_LIFT: f32 = 0.08;
/// Metres that a trial slide goes down to learn whether steep faces hold the capsule between them.
const WEDGE_TRIAL: f32 = 0.04;
/// The squared sine of 10°. The capsule slides out of a groove that is tilted more than this.
const LEVEL_GROOVE: f32 = 0.03;

/// What the ground probe met.
#[derive(Clone, Copy, Debug)]
pub struct Below {
    pub hit: Hit,
    /// The height of the foot when it rests there.
    pub rest: f32,
    /// `None` if it cannot be stood on.
    pub support: Option<Support>,
}

/// Where a tick's move ended. It spares the next tick a probe, if nothing has changed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct GroundCache {
    /// The world position that `foot` and the support are measured from.
    pub origin: Vec3,
    foot: Vec3,
    sole: Capsule,
}

impl GroundCache {
    pub fn is_sound(&self) -> bool {
        use crate::sim::wire::{is_capsule, is_offset, is_position};
        is_position(self.origin) && is_offset(self.foot) && is_capsule(self.sole)
    }

    pub fn new(mover: &Mover, foot: Vec3) -> Self {
        Self {
            origin: mover.world.origin,
            foot,
            sole: mover.shape.sole(mover.up),
        }
    }

    /// What is now at the point that `support` touched.
    pub fn solid_under(self, mover: &Mover, support: &Support) -> Option<Hit> {
        let gap = mover.gap();
        let point = support.hit.point + (self.origin - mover.world.origin);
        let centre = point + support.hit.normal * 2.0 * gap;
        let nearest = mover.world.overlap(Capsule::ball(gap), centre, 2.0 * gap);
        nearest.map(|(_, hit)| hit)
    }

    /// That tick's `support`, if `foot` is about where that move ended.
    pub fn support_at(self, mover: &Mover, mut support: Support, foot: Vec3) -> Option<Support> {
        /// Metres: what a fitted capsule changes by in a tick. The move ends with a probe of its own.
        const SAME_PLACE: f32 = 0.02;
        let sole = mover.shape.sole(mover.up);
        let (moved, same_place) = (
            mover.world.origin - self.origin,
            mover.world.fine(SAME_PLACE),
        );
        support.hit.point -= moved;
        support.top -= mover.height(moved);
        let is_same = (moved + foot - self.foot).norm() < same_place
            && (sole.radius - self.sole.radius).abs() < same_place
            && sole.spine == self.sole.spine
            && support.footing == Footing::Slope
            && mover.is_walkable(&support.hit.owner, support.normal)
            && mover.is_ground(&support.hit.owner)
            && mover.world.any_near(mover.shape, foot, 0.0, |solid| {
                solid.collider == support.hit.owner.collider
            });
        is_same.then_some(support)
    }
}

impl Mover<'_> {
    /// Lowers the capsule's sole by up to `reach`.
    pub fn probe(&self, foot: Vec3, reach: f32) -> Option<Below> {
        let hit = self.first_below(foot, reach)?;
        let rest = self.rest_on(foot, &hit);
        let resting = self.at_height(foot, rest);
        let support = self.footing(resting, hit);
        let support = support.or_else(|| self.wedged(resting, hit));
        Some(Below { hit, rest, support })
    }

    /// The ground that can be stood on within `reach` of the capsule's bottom.
    pub fn probe_within(&self, foot: Vec3, reach: f32) -> Option<Support> {
        // A foot that stands level over an edge is up to half a radius above touching it.
        let below = self.probe(foot, reach + self.shape.radius / 2.0)?;
        let support = below.support?;
        let rest = self.rest_height(self.height(foot), below.rest, &support);
        (self.height(foot) - rest <= reach).then_some(support)
    }

    /// On a cliff's edge the foot stays level, as a flat one would, rather than rolling off.
    pub fn rest_height(&self, start: f32, rolled: f32, support: &Support) -> f32 {
        match support.footing {
            Footing::Perch => rolled.max(start.min(self.rest_on_top(support))),
            _ => rolled,
        }
    }

    fn first_below(&self, foot: Vec3, reach: f32) -> Option<Hit> {
        let lift = (PROBE_LIFT * self.unit).min(self.height(self.shape.head()));
        let from = foot + self.up * lift;
        let length = lift + reach + 2.0 * self.gap();
        // A character that is about to bump into this one may seem to be inside it, and hide the ground.
        let (_, hit) =
            self.world
                .as_it_is()
                .sweep(self.shape.sole(self.up), from, -self.up, length)?;
        Some(hit)
    }

    /// The height at which a foot, moved straight up or down, is one contact gap from `hit`.
    pub fn rest_on(&self, foot: Vec3, hit: &Hit) -> f32 {
        if hit.on_face || self.shape.leans(self.up) {
            let gap = self.shape.sole(self.up).gap(foot, hit.point, hit.normal) - self.gap();
            self.height(foot) - gap / hit.normal.dot(&self.up)
        } else {
            let aside = horizontal(foot - hit.point, self.up).norm();
            self.height(hit.point) + self.height_over_edge(aside)
        }
    }

    /// How high the foot rests over an edge that is `aside` metres from under it.
    pub fn height_over_edge(&self, aside: f32) -> f32 {
        (self.clearance().powi(2) - aside.powi(2)).max(0.0).sqrt()
    }

    /// The height of a foot that stands squarely on the support's top.
    pub fn rest_on_top(&self, support: &Support) -> f32 {
        support.top + self.clearance() / support.normal.dot(&self.up)
    }

    /// Ground made of faces that are each too steep, but together stop the capsule from sliding.
    pub fn wedged(&self, foot: Vec3, hit: Hit) -> Option<Support> {
        if !self.is_ground(&hit.owner) {
            return None;
        }
        let slid = self.slide(foot, -self.up * WEDGE_TRIAL * self.unit, &[hit]);
        let descent = -self.height(slid.clip(-self.up));
        (slid.hits.len() > 1 && descent < LEVEL_GROOVE).then(|| Support {
            hit,
            footing: Footing::Slope,
            normal: self.up,
            top: self.height(foot) - self.clearance(),
        })
    }

    /// Metres from the capsule's bottom down to the walkable floor under it, within `reach`.
    pub fn floor_gap(&self, foot: Vec3, reach: f32) -> Option<f32> {
        let ray = self.world.ray(foot, -self.up, self.shape.radius + reach)?;
        self.is_floor(&ray)
            .then_some(ray.distance - self.shape.radius)
    }
}
