//! Decides whether a contact can be stood on.
//!
//! A round foot on an edge reports a slanted normal, so the normal alone cannot tell a stair from
//! a cliff. A few rays across the contact can: they find the floor before it and the top behind.

use super::Mover;
use crate::{
    geometry::{direction, horizontal, rise, Vec3},
    sim::{Hit, RayHit},
};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres before a contact at which a floor is looked for. Several, to see past cracks and bevels.
const FLOOR_SAMPLES: [f32; 4] = [0.03, 0.12, 0.24, 0.36];
/// Metres behind a contact at which a top is looked for. The last is the widest bevel stepped over.
const TOP_SAMPLES: [f32; 5] = [0.012, 0.06, 0.12, 0.2, 0.28];
/// Metres that rays start above, and end below, the heights of interest.
const RAY_MARGIN: f32 = 0.02;
/// Ledges make a cliff, not stairs, if their treads are shallower than this share of their rise.
const TREAD_PER_RISE: f32 = 0.7;
/// Metres. A shallower tread is never a stair's, however low its rise.
const SHALLOWEST_TREAD: f32 = 0.155;
/// Metres. A deeper tread is always a stair's.
const AMPLE_TREAD: f32 = 0.25;
/// Metres above a tread at which the next riser is looked for.
const RISER_PROBE_HEIGHT: f32 = 0.15;
/// The cosine of 30°: a riser that faces the tread's edge this well belongs to the same flight.
const FACING_RISER: f32 = 0.866;
/// The cosine of 5°. What slopes more is a hillside, and no tread of spiral stairs.
const FLAT_TREAD: f32 = 0.996;
/// Metres. Bumps lower than this are rough floor, whatever their shape.
const ROUGHNESS: f32 = 0.1;
/// Metres. An edge lower than this is the crest of a slope, not a step.
const FLUSH: f32 = 0.005;
/// The cosine of 60°: how far round the foot a cliff's edge may be and still hold the character.
const PERCH_LIMIT: f32 = 0.5;
/// The cosine of 15°: how nearly under the foot a rail or a roof ridge must be to balance on.
const BALANCE_LIMIT: f32 = 0.966;
/// A normal that points down by more than this belongs to an overhang.
const OVERHANG: f32 = -0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
pub enum Footing {
    /// A walkable surface, or a groove between steep ones.
    #[default]
    Slope,
    /// The edge or the riser of a step.
    Step,
    /// An edge with no floor under it.
    Perch,
}

/// A contact that carries the character.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Support {
    pub hit: Hit,
    pub footing: Footing,
    /// The normal of the surface to walk along: on an edge, that of the top.
    pub normal: Vec3,
    /// The height of that surface.
    pub top: f32,
}

struct Top {
    height: f32,
    /// `None` for a peak with nothing walkable on it.
    normal: Option<Vec3>,
    at_edge: bool,
}

impl Mover<'_> {
    pub fn slope(&self, hit: Hit) -> Support {
        Support {
            hit,
            footing: Footing::Slope,
            normal: hit.normal,
            top: self.height(hit.point),
        }
    }

    /// What `hit` offers a foot at `foot`: `None` if it is a wall, a roof or too steep.
    pub fn footing(&self, foot: Vec3, hit: Hit) -> Option<Support> {
        let up_dot = hit.normal.dot(&self.up);
        if up_dot < OVERHANG || !self.is_ground(&hit.owner) {
            return None;
        }
        let walkable = self.is_walkable(&hit.owner, hit.normal);
        let inward = match direction(horizontal(-hit.normal, self.up)) {
            Some(inward) if !(walkable && hit.on_face) => inward,
            _ => return walkable.then(|| self.slope(hit)),
        };
        // A riser taller than the foot may touch the capsule anywhere along its side.
        let contact = if up_dot < -OVERHANG {
            self.at_height(hit.point, self.height(hit.point).min(self.height(foot)))
        } else {
            hit.point
        };
        let floor = self.floor_before(contact, inward);
        let bump = floor.map_or(f32::MAX, |floor| self.height(contact) - floor);
        if walkable && bump < FLUSH * self.unit {
            return Some(self.slope(hit));
        }
        let limit = floor.map_or(self.height(contact), |floor| floor + self.max_step);
        // A beam at head height is no step, whatever is under it.
        let is_low = self.height(hit.point) <= limit + self.step_tolerance();
        let top = is_low
            .then(|| self.top_behind(&hit, contact, inward, limit))
            .flatten();
        let has_tread = |top: &Top| self.has_tread(contact, inward, top.height, limit);
        let (footing, top) = match (floor, top) {
            (Some(_), Some(top))
                if has_tread(&top) || self.is_bump(contact, inward, top.height) =>
            {
                (Footing::Step, top)
            }
            (None, Some(top)) if up_dot >= PERCH_LIMIT && top.at_edge && has_tread(&top) => {
                (Footing::Perch, top)
            }
            _ => {
                let holds = walkable
                    && (up_dot >= BALANCE_LIMIT
                        || self.is_bump(contact, inward, self.height(contact)));
                return holds.then(|| self.slope(hit));
            }
        };
        Some(Support {
            hit,
            footing,
            normal: top.normal.unwrap_or(self.up),
            top: top.height,
        })
    }

    /// The height of the walkable floor within one step below `contact`.
    fn floor_before(&self, contact: Vec3, inward: Vec3) -> Option<f32> {
        let lowest = self.height(contact) - self.max_step - self.step_tolerance();
        FLOOR_SAMPLES
            .map(|metres| metres * self.unit)
            .into_iter()
            .find_map(|distance| {
                let from = contact - inward * distance + self.up * RAY_MARGIN * self.unit;
                let length = self.max_step + 2.0 * RAY_MARGIN * self.unit + distance;
                let ray = self.world.ray(from, -self.up, length)?;
                // A sloping floor is followed towards the contact, but not far: it may end sooner.
                let followed = inward * distance.min(FLOOR_SAMPLES[1] * self.unit);
                let height = self.height(ray.point) + rise(followed, ray.normal, self.up);
                (self.is_floor(&ray) && height >= lowest).then_some(height)
            })
    }

    /// Where the obstacle at `contact` stops rising, if that is no higher than `limit`.
    fn top_behind(&self, hit: &Hit, contact: Vec3, inward: Vec3, limit: f32) -> Option<Top> {
        let base = self.height(contact);
        let above = self.at_height(contact, limit.max(base) + RAY_MARGIN * self.unit);
        // A ray that starts inside a mesh cannot tell, so samples stay in what is known to be air.
        let free = self.look_inward(
            above,
            inward,
            TOP_SAMPLES[4] * self.unit + RAY_MARGIN * self.unit,
        );
        let free = free.map_or(f32::MAX, |ray| ray.distance);
        let mut highest = base;
        for distance in TOP_SAMPLES
            .map(|metres| metres * self.unit)
            .into_iter()
            .take_while(|sample| *sample < free)
        {
            let length = self.height(above) - highest + RAY_MARGIN * self.unit;
            let ray = self.world.ray(above + inward * distance, -self.up, length);
            let is_first = distance == TOP_SAMPLES[0] * self.unit;
            let (height, normal) = match ray {
                Some(ray) if ray.distance == 0.0 || !self.is_ground(&ray.owner) => return None,
                Some(ray) if self.is_walkable(&ray.owner, ray.normal) => {
                    let back = rise(-inward * TOP_SAMPLES[0] * self.unit, ray.normal, self.up);
                    (self.height(ray.point) + back, Some(ray.normal))
                }
                Some(ray) if ray.normal.dot(&inward) < 0.0 => {
                    highest = highest.max(self.height(ray.point));
                    continue;
                }
                Some(ray) => (self.height(ray.point), None),
                // Too thin to measure: its top is somewhere under the limit.
                None if is_first && hit.on_face => (limit, None),
                None => (highest, None),
            };
            let top = Top {
                height: height.max(highest),
                normal,
                at_edge: normal.is_some() && distance <= TOP_SAMPLES[1] * self.unit && !hit.on_face,
            };
            return (top.height <= limit + self.step_tolerance()).then_some(top);
        }
        None
    }

    /// Whether something that reaches up to `top` is only roughness on a broad floor.
    fn is_bump(&self, contact: Vec3, inward: Vec3, top: f32) -> bool {
        let from = self.at_height(
            contact - inward * FLOOR_SAMPLES[2] * self.unit,
            top + ROUGHNESS * self.unit,
        );
        let floor = self.world.ray(from, -self.up, 2.0 * ROUGHNESS * self.unit);
        floor.is_some_and(|ray| self.is_floor(&ray))
    }

    /// False where another riser follows too closely for this to be a stair.
    fn has_tread(&self, contact: Vec3, inward: Vec3, top: f32, limit: f32) -> bool {
        let height =
            (top + RISER_PROBE_HEIGHT * self.unit).min(limit.max(top + ROUGHNESS * self.unit));
        let rise = top - (limit - self.max_step);
        let depth =
            (rise * TREAD_PER_RISE).clamp(SHALLOWEST_TREAD * self.unit, AMPLE_TREAD * self.unit);
        let is_deep_at = |edge: Vec3| {
            let riser = self.look_inward(self.at_height(edge, height), inward, depth);
            riser.is_none_or(|ray| {
                let facing =
                    direction(horizontal(ray.normal, self.up)).map_or(0.0, |n| -n.dot(&inward));
                self.is_walkable(&ray.owner, ray.normal) || facing < FACING_RISER
            })
        };
        // The treads of spiral stairs widen, and one of the two feet will do.
        let widens_to = |edge: Vec3| {
            let from = self.at_height(edge + inward * depth / 2.0, height);
            let tread = self
                .world
                .ray(from, -self.up, height - top + RAY_MARGIN * self.unit);
            let is_flat = |ray: &RayHit| {
                self.height(ray.normal) > FLAT_TREAD
                    && (self.height(ray.point) - top).abs() < RAY_MARGIN * self.unit
            };
            tread.is_some_and(|ray| self.is_floor(&ray) && is_flat(&ray)) && is_deep_at(edge)
        };
        let side = self.up.cross(&inward) * self.shape.radius;
        is_deep_at(contact) || widens_to(contact + side) || widens_to(contact - side)
    }

    /// The first solid, looking from the capsule's side. Its distance is that past `point`.
    fn look_inward(&self, point: Vec3, inward: Vec3, length: f32) -> Option<RayHit> {
        let run_up = self.shape.radius / 2.0;
        let from = point - inward * run_up;
        let ray = self.world.ray(from, inward, run_up + length)?;
        let distance = ray.distance - run_up;
        Some(RayHit { distance, ..ray })
    }
}
