//! Plans the route of a mantle or a vault. All of it is swept before the move begins.
//!
//! The foot goes round an edge by two corners of the octagon that encloses it:
//!
//! ```text
//!          o-------o
//!         /
//!        o   +---------
//!        |   |
//!        o   |
//! ```

use super::{
    climber::{Climber, Heights, Wall, TOLERANCE},
    geometry::{direction, rise, Vec3},
    hands::right_of,
    ledge::{handhold_on, Ledge},
    route::Route,
};
use surefoot::{ContactKind, Handhold, ModeHit, SweepShape};

/// The tangent of 22.5°: half of an octagon's side, for a circle of radius 1.
const HALF_SIDE: f32 = 0.4142;
/// The capsule's height with the legs drawn up.
const TUCKED: f32 = 1.0;
/// The least depth of a top to stand on.
const STANDING_DEPTH: f32 = 0.35;
/// The least width of a top to stand on.
const STANDING_WIDTH: f32 = 0.3;
/// How far past the edge the capsule's axis ends, at least.
const LEAST_INSET: f32 = 0.15;
/// How far a top may rise or fall from its edge's plane.
const ROUGHNESS: f32 = 0.3;
/// The distance between the rays that look for an obstacle's far side.
const SAMPLE_SPACING: f32 = 0.04;

/// The deepest top of a wall, a rim or a ladder that is climbed over rather than onto.
const THICKNESS: f32 = 0.4;

/// A route that has yet to be set out on, and what to hold meanwhile.
pub struct Plan {
    pub handhold: Handhold,
    pub route: Route,
}

/// The top of something to go over.
struct Obstacle {
    /// Its highest point.
    top: ModeHit,
    /// Metres from its near side to its far side.
    depth: f32,
}

impl Climber<'_> {
    /// The height of the capsule at `foot` with its top at the height `head`, but no less than tucked.
    pub fn tucked_height(&self, foot: Vec3, head: f32) -> f32 {
        let height = (head - self.height(foot) + self.radius).max(TUCKED * self.scale);
        height.min(self.near.capsule_height())
    }

    /// `None` if the body does not fit through all the way.
    pub fn plan(&self, handhold: Handhold, corners: [Vec3; 4]) -> Option<Plan> {
        let fits = |head: f32, from: Vec3, to: Vec3| {
            let shape = SweepShape::upright(self.tucked_height(from, head), self.radius, self.up);
            let length = (to - from).norm();
            direction(to - from)
                .is_none_or(|way| self.near.room(shape, from, way, length) >= length - self.gap())
        };
        let is_free = |head: &f32| {
            let mut legs = [self.foot].into_iter().chain(corners).zip(corners);
            legs.all(|(from, to)| fits(*head, from, to))
        };
        // With the head where it is if there is room, so that the view does not dip.
        let head = self.bottom() + self.near.capsule_height();
        let head = [head, self.bottom()].into_iter().find(is_free)?;
        let route = Route::new(self, &handhold, corners, head);
        Some(Plan { handhold, route })
    }

    /// The foot that stands `inset` metres from the ledge's edge, if a body of this `height` has room there.
    fn landing(&self, ledge: &Ledge, inset: f32, height: f32) -> Option<Vec3> {
        let slack = ROUGHNESS * self.scale;
        let on_top = self.on_top(ledge, -ledge.handhold.normal * inset);
        let above = on_top + self.up * (self.edge_clearance() + slack);
        let foot = self.near.standing_place(above, 2.0 * slack)?;
        let body = SweepShape::upright(height, self.radius, self.up);
        let is_clear = self.near.nearest(body, foot, 0.0).is_none();
        is_clear.then_some(foot)
    }

    /// The point on the top's plane that is the horizontal `offset` from the handhold.
    fn on_top(&self, ledge: &Ledge, offset: Vec3) -> Vec3 {
        ledge.handhold.local_point + offset + self.up * rise(offset, ledge.top, self.up)
    }

    fn is_broad(&self, ledge: &Ledge) -> bool {
        let (handhold, slack) = (&ledge.handhold, ROUGHNESS * self.scale);
        let (depth, width) = (STANDING_DEPTH * self.scale, STANDING_WIDTH * self.scale);
        let is_floor = |right: f32| {
            let offset = right_of(handhold, self.up) * right * width - handhold.normal * depth;
            let from = self.on_top(ledge, offset) + self.up * slack;
            let ray = self.near.ray(from, -self.up, 2.0 * slack);
            ray.is_some_and(|ray| ray.is_floor)
        };
        is_floor(0.0) && (is_floor(0.5) && is_floor(-0.5) || is_floor(1.0) || is_floor(-1.0))
    }

    /// Where a body of this `height` ends up on a ledge.
    fn landing_for(&self, ledge: &Ledge, height: f32) -> Option<Vec3> {
        let insets = [
            self.edge_clearance().min(STANDING_DEPTH * self.scale),
            LEAST_INSET * self.scale,
        ];
        insets
            .into_iter()
            .find_map(|inset| self.landing(ledge, inset, height))
    }

    /// Up onto a ledge, if there is room to stand or to crouch on it.
    pub fn route_onto(&self, ledge: &Ledge) -> Option<Plan> {
        if !self.is_broad(ledge) {
            return None;
        }
        match self.landing_for(ledge, self.size.standing) {
            Some(end) => self.route_to(ledge, end),
            None => self.route_into(ledge),
        }
    }

    /// Into an opening that is too low to stand in, such as a duct.
    fn route_into(&self, ledge: &Ledge) -> Option<Plan> {
        let end = self.landing_for(ledge, TUCKED * self.scale)?;
        let mut plan = self.route_to(ledge, end)?;
        plan.route.ends_low = true;
        Some(plan)
    }

    fn route_to(&self, ledge: &Ledge, end: Vec3) -> Option<Plan> {
        let (handhold, clearance) = (ledge.handhold, self.edge_clearance());
        let (edge, outward) = (handhold.local_point, handhold.normal);
        let start = self.height(self.foot);
        let beside = (self.height(edge) + HALF_SIDE * clearance).max(start);
        let beside = self.at_height(edge + outward * clearance, beside);
        let over = (self.height(edge) + clearance / self.height(ledge.top)).max(self.height(end));
        let over = self.at_height(edge + outward * HALF_SIDE * clearance, over);
        // Straight for the edge, or first up past a bulge, or first out from under a lip.
        let firsts = [
            self.foot,
            self.at_height(self.foot, self.height(beside)),
            self.at_height(beside, start),
        ];
        // Behind a kerb, the way down to the landing is left to the ground.
        let mut ends = [end, self.at_height(end, self.height(over))].into_iter();
        ends.find_map(|end| {
            firsts
                .into_iter()
                .find_map(|first| self.plan(handhold, [first, beside, over, end]))
        })
    }

    /// Onto the wall's first ledge between two heights that there is a way onto. A lower ledge is left
    /// to a jump, unless it has no room to stand on.
    pub fn route_up(&self, wall: &Wall, heights: Heights) -> Option<Plan> {
        let accept = |ledge: Ledge| {
            let edge = ledge.handhold.local_point;
            if self.is_step(edge, wall.normal) {
                return None;
            }
            let has_headroom = || self.landing_for(&ledge, self.size.standing).is_some();
            if self.height(edge) <= heights.low && has_headroom() {
                return None;
            }
            self.route_onto(&ledge)
        };
        self.ledge(wall, heights.high, accept).or_else(|| {
            // Where the run leads may be too near a corner, and straight ahead of the body may not.
            let along = self.up.cross(&wall.normal);
            let aside = (self.foot - wall.point).dot(&along);
            if aside.abs() <= self.radius / 10.0 {
                return None;
            }
            let point = wall.point + along * aside;
            self.ledge(&Wall { point, ..*wall }, heights.high, accept)
        })
    }

    /// `None` if the wall is deeper than `max_depth`. Rays come down from the height `limit`.
    fn obstacle(&self, wall: &Wall, limit: f32, max_depth: f32) -> Option<Obstacle> {
        let deepest = (max_depth + TOLERANCE) * self.scale;
        let insets = (0..).map(|index| (index as f32 + 0.2) * SAMPLE_SPACING * self.scale);
        let mut insets = insets.take_while(|inset| *inset < deepest).chain([deepest]);
        let first = insets.next()?;
        let sheet = self.sheet_top(wall, limit);
        let mut top = sheet.or_else(|| self.top_behind(wall, first, limit))?;
        for depth in sheet.map(|_| first).into_iter().chain(insets) {
            let below_top = |ray: &ModeHit| self.height(top.local_point - ray.local_point);
            match self.top_behind(wall, depth, limit) {
                Some(ray) if below_top(&ray) < -self.gap() / 2.0 => top = ray,
                Some(ray) if below_top(&ray) <= ROUGHNESS * self.scale => {}
                _ => return Some(Obstacle { top, depth }),
            }
        }
        None
    }

    /// Straight over the top of a wall that is too thin to stand on.
    pub fn route_across(&self, wall: &Wall, heights: Heights) -> Option<Plan> {
        // The rays end at the wall's point, which may be on the top itself.
        let point = wall.point - self.up * ROUGHNESS * self.scale;
        self.route_over(&Wall { point, ..*wall }, -wall.normal, heights, THICKNESS)
    }

    /// Along `heading` over an obstacle whose top is between two heights, and that is no more than
    /// `max_depth` deep.
    pub fn route_over(
        &self,
        wall: &Wall,
        heading: Vec3,
        heights: Heights,
        max_depth: f32,
    ) -> Option<Plan> {
        let Obstacle { top, depth } = self.obstacle(wall, heights.high, max_depth)?;
        let is_allowed = (wall.allows_mantling || wall.is_climbable)
            && (top.allows_mantling || top.is_climbable)
            && top.kind != ContactKind::Character;
        if !is_allowed || top.distance == 0.0 || self.height(top.local_point) < heights.low {
            return None;
        }
        // Each of these steps along the heading goes one metre through the obstacle.
        let way = heading / -heading.dot(&wall.normal);
        let face = self.foot + way * (self.foot - wall.point).dot(&wall.normal);
        let clearance = self.edge_clearance();
        let at = |along: f32, over: f32| {
            let height = self.height(top.local_point) + over * clearance;
            self.at_height(face + way * along, height.max(self.height(self.foot)))
        };
        let corners = [
            at(-clearance, HALF_SIDE),
            at(-HALF_SIDE * clearance, 1.0),
            at(depth + HALF_SIDE * clearance, 1.0),
            at(depth + clearance, HALF_SIDE),
        ];
        let drop = HALF_SIDE * clearance;
        if self.near.room(self.ball(), corners[3], -self.up, drop) < drop {
            return None;
        }
        self.plan(handhold_on(&top, wall), corners)
    }
}
