//! Finds the ground at one place. A ray alone would fall between bars, and land on furniture.
//!
//! ```text
//!       |  ray                        |  ray
//!    _  :  _     _               _____:_____  seat
//!   |_| : |_|   |_|                   :
//!       :                       ______v______ floor
//!   a gap is bridged          what is too high to step onto is passed
//! ```

use super::{Facet, FLUSH, HORIZONTAL};
use crate::{
    geometry::{glam, plain, Capsule},
    sim::{Hit, RayHit, World},
};
use parry3d::glamx::Vec3A;

/// The cosine of 50°. A foot does not lie along what is steeper.
const STEEPEST: f32 = 0.64;
/// How far stairs rise over a metre. Ground that far from the body may be that much higher or lower.
const STAIRS: f32 = 0.7;
/// Metres across the widest gap that a foot spans: most of a foot's length.
const WIDEST_GAP: f32 = 0.2;
/// Metres under the body's ground at which a ray may have gone through a gap.
const SHALLOWEST_GAP: f32 = 0.015;
/// Metres in from an edge at which a ray finds the face on top. The thinnest bar is wider.
const INSET: f32 = 0.001;
/// Metres along the ground within which a rise is one step. The narrowest tread is wider.
const ONE_STEP: f32 = 0.12;
/// Metres over the floor from which a ray looks under furniture.
const TOE_ROOM: f32 = 0.05;

/// Metres over which a face must be flat for a foot to lie along it.
const FLAT_SPAN: f32 = 0.02;

/// What a ray has come down on.
#[derive(Clone, Copy)]
struct Spot {
    ray: RayHit,
    /// Whether a foot can lie along it. False on what is steep, and on the curve of a rod.
    is_face: bool,
}

/// A vertical line to search along.
#[derive(Clone, Copy)]
struct Column {
    top: Vec3A,
    /// Metres.
    length: f32,
}

/// Looks at the ground round one character. Positions are measured from the body's origin.
#[derive(Clone, Copy)]
pub struct GroundProbe<'a> {
    pub world: World<'a>,
    pub up: Vec3A,
    /// The plane that the body as a whole stands on. On stairs it slopes with the flight.
    pub base: Facet,
    /// The surface that the capsule touches, given by the point of contact.
    pub support: Facet,
    /// Whether any foot has lately seen a step.
    pub is_on_steps: bool,
    /// Whether the body is passing over ground that has had no steps. Two rays then do for a foot.
    pub is_smooth: bool,
    /// Metres. The body walks up no higher step.
    pub max_step: f32,
    /// Metres over or under the base that a foot can get to.
    pub reach: f32,
    /// What a metre of a person's leg is to this character.
    pub unit: f32,
}

impl GroundProbe<'_> {
    pub fn horizontal(&self, vector: Vec3A) -> Vec3A {
        vector.reject_from_normalized(self.up)
    }

    /// The ground over or under `place`, if a foot can get to it.
    pub fn below(&self, place: Vec3A) -> Option<Facet> {
        let column = self.column_at(place);
        let highest = self.ground_in(column)?;
        let Some(floor) = self.floor_before_obstacle(highest) else {
            return Some(highest);
        };
        let skipped = floor.clearance(column.top) - TOE_ROOM * self.unit;
        self.ground_in(Column {
            top: column.top - self.up * skipped,
            length: (column.length - skipped).max(0.0),
        })
    }

    /// The heights at `place` that are in a leg's reach.
    fn column_at(&self, place: Vec3A) -> Column {
        let away = self.horizontal(place - self.base.point).length();
        let range = (self.max_step + STAIRS * away).min(self.reach);
        Column {
            top: place + self.up * (range - self.base.clearance(place)),
            length: 2.0 * range,
        }
    }

    /// The highest ground in a column, with narrow gaps bridged.
    fn ground_in(&self, column: Column) -> Option<Facet> {
        let Some(spot) = self.spot_in(column) else {
            return self.bridge(column, None);
        };
        let found = self.facet_of(&spot);
        if !spot.is_face || self.may_be_under_gap(&found) {
            self.bridge(column, Some(&spot)).or(Some(found))
        } else {
            Some(found)
        }
    }

    /// False on a floor, a slope and a rounded hill, where one ray is all that a place costs.
    fn may_be_under_gap(&self, found: &Facet) -> bool {
        let depth = SHALLOWEST_GAP * self.unit;
        let is_step_down = self.support.clearance(found.point) < -depth
            && found.clearance(self.support.point) > depth;
        // A tread of bars may be over the body's own floor. A bumpy hill counts as stepped too.
        let is_under_tread = self.is_on_steps && found.normal.dot(self.up) > HORIZONTAL;
        is_step_down || is_under_tread
    }

    /// The lower side of a gap that the column is in. `bottom` is what a ray has found in it.
    ///
    /// A ball that is too wide for the gap lands on its nearer side. A second ball, just clear of
    /// that side, lands on the other. Beside a step or a ledge the second finds only the bottom.
    fn bridge(&self, column: Column, bottom: Option<&Spot>) -> Option<Facet> {
        let radius = WIDEST_GAP * self.unit / 2.0;
        let off_plane =
            |Spot { ray, .. }: &Spot, hit: &Hit| (hit.point - ray.point).dot(&ray.normal);
        let flush = FLUSH * self.unit;
        // What is no face may be the side of a bar, and the ball may land on that same bar.
        let floor = bottom.filter(|spot| spot.is_face);
        let length = floor.map_or(column.length, |floor| floor.ray.distance);
        let near = self.cast_ball(Column { length, ..column }, radius)?;
        if floor.is_some_and(|floor| off_plane(floor, &near) <= flush) {
            return None;
        }
        let (outward, distance) = self
            .horizontal(column.top - glam(near.point))
            .normalize_and_length();
        let clear_of_near = radius + self.world.contact_gap() + flush - distance;
        let second_top = column.top + outward * clear_of_near;
        let far = self.cast_ball(
            Column {
                top: second_top,
                length,
            },
            radius,
        )?;
        let is_bottom = |spot: &Spot| {
            let off = off_plane(spot, &far);
            // The top of a bar is behind the plane of its side.
            off <= flush && (off >= -flush || spot.is_face)
        };
        if bottom.is_some_and(is_bottom) {
            return None;
        }
        let side = if glam(far.point - near.point).dot(self.up) < 0.0 {
            self.face_at(&far, second_top)
        } else {
            self.face_at(&near, column.top)
        };
        Some(side.under(column.top, self.up))
    }

    /// The top face where a ball that was dropped from `top` has landed, which may be on an edge.
    fn face_at(&self, hit: &Hit, top: Vec3A) -> Facet {
        let point = glam(hit.point);
        let inward = self.horizontal(point - top).normalize_or_zero();
        let margin = FLUSH * self.unit;
        // On a slope the ball may land on either edge of a bar, so the face may be either way.
        let face = [inward, -inward].into_iter().find_map(|way| {
            let spot = self.spot_in(Column {
                top: point + way * INSET * self.unit + self.up * margin,
                length: 2.0 * margin,
            });
            spot.filter(|spot| spot.is_face)
        });
        if let Some(spot) = face {
            // The plane is carried across the gap, and the slight tilt of a rod's crown with it.
            let is_face = glam(spot.ray.normal).dot(self.up) <= HORIZONTAL;
            return self.facet_of(&Spot { is_face, ..spot });
        }
        // A ball that is dropped right over a rod's shoulder lands on its crown.
        let length = FLAT_SPAN * self.unit;
        let top = point + self.up * length;
        let crown = self.cast_ball(Column { top, length }, WIDEST_GAP * self.unit / 2.0);
        let crown = crown.filter(|crown| (glam(crown.point) - point).dot(self.up) > 0.0);
        let Hit { point, owner, .. } = crown.as_ref().unwrap_or(hit);
        Facet::new(glam(*point), self.up, self.up).of(owner.collider, owner.body)
    }

    /// If the way from the body to `top` has a rise that is too high for a step, the ground before
    /// that rise. Halving the way tells one high rise from several stairs.
    fn floor_before_obstacle(&self, top: Facet) -> Option<Facet> {
        let highest_step = self.max_step + FLUSH * self.unit;
        let is_too_high = |low: &Facet, high: &Facet| {
            low.clearance(high.point) > highest_step
                && (high.point - low.point).dot(self.up) > highest_step
        };
        let (mut low, mut high) = (self.support, top);
        while is_too_high(&low, &high) {
            if self.horizontal(high.point - low.point).length() < ONE_STEP * self.unit {
                return Some(low);
            }
            let middle = self.ground_in(self.column_at(low.point.midpoint(high.point)));
            match middle {
                Some(middle) if is_too_high(&low, &middle) => high = middle,
                Some(middle) => low = middle,
                None => return Some(low),
            }
        }
        None
    }

    /// Levels the support if the capsule touches the curve of a rod.
    pub fn with_level_rods(mut self) -> Self {
        let Facet { point, normal, .. } = self.support;
        if normal.dot(self.up) <= HORIZONTAL && self.is_on_rod(point, normal) {
            self.support = Facet::new(point, self.up, self.up);
            self.base = self.support.through(self.base.point);
        }
        self
    }

    fn spot_in(&self, column: Column) -> Option<Spot> {
        let ray = self.cast_ray(column)?;
        let (point, normal) = (glam(ray.point), glam(ray.normal));
        let is_like = |other: Vec3A| normal.dot(other) > HORIZONTAL;
        // Looking for rods costs rays, and every triangle of a hill has its own slope.
        let is_on_hill = self.is_smooth && self.support.normal.dot(self.up) <= HORIZONTAL;
        let is_expected = is_on_hill || is_like(self.up) || is_like(self.support.normal);
        let is_face =
            normal.dot(self.up) > STEEPEST && (is_expected || !self.is_on_rod(point, normal));
        Some(Spot { ray, is_face })
    }

    /// Whether a sloping surface is too narrow for a foot, and curves over just uphill of `point`.
    /// A flat bar of a ramp is narrow too, but ends without a curve.
    fn is_on_rod(&self, point: Vec3A, normal: Vec3A) -> bool {
        let uphill = self.up.reject_from_normalized(normal).normalize_or_zero();
        let span = FLAT_SPAN * self.unit;
        let normal_at = |share: f32| {
            let ray = self.cast_ray(Column {
                top: point + (uphill * share + self.up / 2.0) * span,
                length: span,
            });
            ray.map(|ray| glam(ray.normal))
        };
        let goes_on = |share| normal_at(share).is_some_and(|next| next.dot(normal) > HORIZONTAL);
        let curves = |share| {
            normal_at(share)
                .is_some_and(|next| next.dot(normal) <= HORIZONTAL && next.dot(self.up) > STEEPEST)
        };
        !goes_on(1.0) && !goes_on(-1.0) && [0.15, 0.3, 0.5, 1.0].into_iter().any(curves)
    }

    fn facet_of(&self, Spot { ray, is_face }: &Spot) -> Facet {
        let normal = if *is_face { glam(ray.normal) } else { self.up };
        Facet::new(glam(ray.point), normal, self.up).of(ray.owner.collider, ray.owner.body)
    }

    /// `None` too from inside a solid.
    fn cast_ray(&self, column: Column) -> Option<RayHit> {
        let ray = self
            .world
            .ray(plain(column.top), plain(-self.up), column.length);
        ray.filter(|ray| ray.distance > 0.0)
    }

    /// The ball's lowest point goes down the column.
    fn cast_ball(&self, column: Column, radius: f32) -> Option<Hit> {
        let centre = plain(column.top + self.up * radius);
        let ball = Capsule::ball(radius);
        let (room, hit) = self
            .world
            .sweep(ball, centre, plain(-self.up), column.length)?;
        (room > 0.0).then_some(hit)
    }
}
