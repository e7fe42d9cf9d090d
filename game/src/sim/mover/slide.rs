//! Moves that do not follow the ground: flight, and sliding along walls and steep faces.

use super::{Mover, Support};
use crate::{
    geometry::{clip, direction, horizontal, Vec3},
    sim::Hit,
};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// Three planes stop any motion; the rest are for curved and faceted surfaces.
const MAX_PLANES: usize = 6;
/// A normal with less of an up part than this belongs to a wall, not to a face to slide down.
const UPRIGHT: f32 = 0.05;
/// The cosine of 45°. A roof flatter than this stops a jump rather than throwing it aside.
const FLAT_ROOF: f32 = 0.707;
/// The sine of 30°. A wall that leans out by less does not slow a jump.
const OVERHANG: f32 = 0.5;
/// The cosine of 55°. Landing needs more of the foot on an edge than staying does, or a character
/// that has just walked off would land again.
const LANDING_LIMIT: f32 = 0.574;

pub type Hits = ArrayVec<Hit, MAX_PLANES>;

/// Where a free move ended.
#[derive(Clone, Debug, Default)]
pub struct SlideResult {
    pub foot: Vec3,
    pub hits: Hits,
}

impl SlideResult {
    /// `motion` without the part that goes into what was hit.
    pub fn clip(&self, motion: Vec3) -> Vec3 {
        let normals: ArrayVec<_, MAX_PLANES> = self.hits.iter().map(|hit| hit.normal).collect();
        clip(motion, &normals)
    }
}

/// A velocity, in the parts that input and obstacles treat differently. On the ground, `own` and
/// `knockback` are speeds along it and the other parts are zero.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Velocity {
    /// Horizontal, and steered by input. A steep face never turns it into height.
    pub own: Vec3,
    /// Horizontal: knockback.
    #[visit(rename = "Thrown")]
    pub knockback: Vec3,
    /// The velocity of the ground that was left. In a [`Flight`], only its horizontal part.
    pub inherited: Vec3,
    pub vertical: f32,
}

impl Velocity {
    pub fn total(&self, up: Vec3) -> Vec3 {
        self.own + self.knockback + self.inherited + up * self.vertical
    }
}

/// Where a flight ended.
#[derive(Clone, Debug, Default)]
pub struct Flight {
    pub slide: SlideResult,
    pub velocity: Velocity,
    /// The ground reached, and the share of the time that was left.
    pub landing: Option<(Support, f32)>,
    /// The face too steep to stand on that the capsule lies against.
    pub steep: Option<Hit>,
}

impl Mover<'_> {
    /// Moves by `motion`, along whatever is in the way. `touching` is known to be there already.
    pub fn slide(&self, foot: Vec3, motion: Vec3, touching: &[Hit]) -> SlideResult {
        let hits = touching.iter().copied().collect();
        let mut slide = SlideResult { foot, hits };
        let mut share_left = 1.0;
        while let Some(hit) = {
            let allowed = slide.clip(motion);
            self.fly_leg(&mut slide, allowed, &mut share_left)
        } {
            slide.hits.push(hit);
        }
        slide
    }

    /// Goes what is left of `motion`, or up to the solid that is returned.
    fn fly_leg(&self, slide: &mut SlideResult, motion: Vec3, share_left: &mut f32) -> Option<Hit> {
        let motion = motion * *share_left;
        let heading = direction(motion).filter(|_| !slide.hits.is_full())?;
        let length = motion.norm();
        let stop = self.world.sweep(self.shape, slide.foot, heading, length);
        let free = stop.map_or(length, |(free, _)| free);
        slide.foot += heading * free;
        *share_left *= 1.0 - free / length;
        stop.map(|(_, hit)| hit)
    }

    /// Flies for `dt` seconds, or until it lands. `last_steep` is the normal of what it lay against before.
    /// Nothing that it glances off makes its own speed more than `fastest`.
    pub fn fly(
        &self,
        foot: Vec3,
        velocity: Velocity,
        dt: f32,
        last_steep: Option<Vec3>,
        fastest: f32,
    ) -> Flight {
        let mut flight = Flight {
            velocity,
            ..Default::default()
        };
        flight.slide.foot = foot;
        let mut share_left = 1.0;
        // A slide runs too nearly parallel to its face for a sweep along it to find that face.
        let mut next = last_steep
            .and_then(|normal| {
                self.world
                    .sweep(self.shape, foot, -normal, self.gap() / 2.0)
            })
            .map(|(_, hit)| hit)
            .filter(|hit| velocity.total(self.up).dot(&hit.normal) < 0.0);
        while let Some(hit) = next.take().or_else(|| {
            let motion = flight.velocity.total(self.up) * dt;
            self.fly_leg(&mut flight.slide, motion, &mut share_left)
        }) {
            let support = self.footing(flight.slide.foot, hit);
            let up_dot = hit.normal.dot(&self.up);
            let is_floor = hit.on_face && self.is_walkable(&hit.owner, hit.normal);
            let comes_down =
                velocity.vertical <= 0.0 && up_dot >= LANDING_LIMIT.min(self.min_up_dot);
            if let Some(support) = support.filter(|_| is_floor || comes_down) {
                flight.landing = Some((support, share_left));
                return flight;
            }
            if up_dot > UPRIGHT && (support.is_none() || velocity.vertical <= 0.0) {
                flight.steep = Some(hit);
            }
            flight.slide.hits.push(hit);
            flight.velocity = self.deflect(velocity, &flight.slide, fastest);
        }
        if let Some(face) = flight.steep.filter(|_| velocity.vertical <= 0.0) {
            let is_stopped = flight.slide.hits.len() > 1;
            let groove = is_stopped.then(|| self.wedged(flight.slide.foot, face));
            flight.landing = groove.flatten().map(|support| (support, 0.0));
        }
        flight
    }

    fn deflect(&self, mut velocity: Velocity, slide: &SlideResult, fastest: f32) -> Velocity {
        let up_dot = |hit: &Hit| hit.normal.dot(&self.up);
        let walls: ArrayVec<_, MAX_PLANES> = slide
            .hits
            .iter()
            .filter(|hit| {
                up_dot(hit)
                    > if velocity.vertical > 0.0 {
                        -FLAT_ROOF
                    } else {
                        -UPRIGHT
                    }
            })
            .filter_map(|hit| direction(horizontal(hit.normal, self.up)))
            .collect();
        if slide.hits.iter().any(|hit| up_dot(hit) < -FLAT_ROOF) {
            velocity.vertical = velocity.vertical.min(0.0);
        }
        // A face that the capsule rises away from leaves room to move towards it.
        let rising = slide.clip(velocity.total(self.up));
        let keeps_height = velocity.vertical > 0.0 && self.height(rising) > velocity.vertical;
        velocity.own = clip(velocity.own, &walls);
        // An overhang moves a jump aside, and leaves it its height.
        for hit in slide
            .hits
            .iter()
            .filter(|hit| (-OVERHANG..0.0).contains(&up_dot(hit)))
        {
            let (out, closing) = (
                horizontal(hit.normal, self.up),
                -velocity.total(self.up).dot(&hit.normal),
            );
            let lift = -up_dot(hit) * velocity.vertical;
            velocity.own += out * closing.min(lift).max(0.0) / out.norm_squared();
        }
        let mut total = slide.clip(velocity.total(self.up));
        if keeps_height && self.height(total) <= velocity.vertical {
            total = rising * (velocity.vertical / self.height(rising));
        }
        velocity.knockback = clip(velocity.knockback, &walls);
        velocity.inherited = clip(velocity.inherited, &walls);
        velocity.vertical = self.height(total);
        velocity.own = horizontal(total, self.up) - velocity.knockback - velocity.inherited;
        if velocity.own.norm() > fastest {
            let kept = fastest / velocity.own.norm();
            (velocity.own, velocity.vertical) = (velocity.own * kept, velocity.vertical * kept);
        }
        velocity
    }
}
