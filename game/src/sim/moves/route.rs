//! The path of a mantle or a vault. All of it is swept before the move begins.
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

use super::ledge::{Climber, Ledge, Wall, TOLERANCE};
use crate::{
    geometry::{direction, rise, Capsule, Vec3},
    sim::{influences::grip::Grip, wire, BodyKind, ModeContext, Rules},
};
use serde::{Deserialize, Serialize};

/// The tangent of 22.5°: half of an octagon's side, for a circle of radius 1.
const HALF_SIDE: f32 = 0.4142;
/// The capsule's height with the legs drawn up.
const TUCKED: f32 = 1.0;
/// The least depth and width of a top to stand on.
const STANDING_ROOM: (f32, f32) = (0.35, 0.3);
/// How far past the edge the capsule's axis ends, at least.
const LEAST_INSET: f32 = 0.15;
/// How far a top may rise or fall from its edge's plane.
const ROUGHNESS: f32 = 0.3;
/// The distance between the rays that look for an obstacle's far side.
const SAMPLE_SPACING: f32 = 0.04;
/// The share of a step that must be made. With less, something has come in the way.
const LEAST_PROGRESS: f32 = 0.3;

/// Where the foot is to go, in the axes of the grip, which it moves and turns with.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Route {
    /// Out from the wall, up, and to the right.
    corners: [Vec3; 4],
    next: u8,
    /// Metres in all.
    pub length: f32,
    /// The height that the capsule's top keeps while its bottom rises, so that the view does not dip.
    head: f32,
}

/// A route that has yet to be set out on.
pub struct Plan {
    pub grip: Grip,
    pub route: Route,
}

fn axes(grip: &Grip, up: Vec3) -> [Vec3; 3] {
    [grip.normal, up, grip.right(up)]
}

impl Climber<'_> {
    /// Metres from the foot to an edge that it goes round.
    pub fn edge_clearance(&self) -> f32 {
        self.mover.clearance() + self.mover.gap()
    }

    /// The capsule at `foot` with its top at the height `head`, but no shorter than tucked.
    fn tucked(&self, foot: Vec3, head: f32) -> Capsule {
        let (mover, shape) = (self.mover, self.mover.shape);
        let height = (head - mover.height(foot) + shape.radius).max(TUCKED * self.scale);
        Capsule::upright(height.min(shape.height(mover.up)), shape.radius, mover.up)
    }

    /// `None` if the body does not fit through all the way.
    fn plan(&self, grip: Grip, corners: [Vec3; 4]) -> Option<Plan> {
        let (mover, axes) = (self.mover, axes(&grip, self.mover.up));
        let legs = || [self.foot].into_iter().chain(corners).zip(corners);
        let is_free = |head: &f32| {
            legs().all(|(from, to)| {
                direction(to - from).is_none_or(|way| {
                    let (shape, length) = (self.tucked(from, *head), (to - from).norm());
                    mover.world.room(shape, from, way, length) >= length - mover.gap()
                })
            })
        };
        let head = self.bottom() + mover.shape.height(mover.up);
        let head = [head, self.bottom()].into_iter().find(is_free)?;
        let local = |corner: Vec3| Vec3::from(axes.map(|axis| (corner - grip.point).dot(&axis)));
        let route = Route {
            corners: corners.map(local),
            next: 0,
            length: legs().map(|(from, to)| (to - from).norm()).sum(),
            head: head - mover.height(grip.point),
        };
        Some(Plan { grip, route })
    }

    /// The foot that stands `inset` metres from the ledge's edge, if the whole body has room there.
    fn landing(&self, ledge: &Ledge, inset: f32) -> Option<Vec3> {
        let (mover, slack) = (self.mover, ROUGHNESS * self.scale);
        let above = self.on_top(ledge, -ledge.grip.normal * inset)
            + mover.up * (self.edge_clearance() + slack);
        let below = mover.probe(above, 2.0 * slack)?;
        below.support?;
        let foot = mover.at_height(above, below.rest + mover.gap());
        let standing = Capsule::upright(self.build.standing, mover.shape.radius, mover.up);
        let is_clear = mover.world.overlap(standing, foot, 0.0).is_none();
        is_clear.then_some(foot)
    }

    fn on_top(&self, ledge: &Ledge, offset: Vec3) -> Vec3 {
        ledge.grip.point + offset + self.mover.up * rise(offset, ledge.top, self.mover.up)
    }

    fn is_broad(&self, ledge: &Ledge) -> bool {
        let (mover, grip, slack) = (self.mover, &ledge.grip, ROUGHNESS * self.scale);
        let (depth, width) = (STANDING_ROOM.0 * self.scale, STANDING_ROOM.1 * self.scale);
        let is_floor = |right: f32| {
            let offset = grip.right(mover.up) * right * width - grip.normal * depth;
            let from = self.on_top(ledge, offset) + mover.up * slack;
            let ray = mover.world.ray(from, -mover.up, 2.0 * slack);
            ray.is_some_and(|ray| mover.is_floor(&ray))
        };
        is_floor(0.0) && (is_floor(0.5) && is_floor(-0.5) || is_floor(1.0) || is_floor(-1.0))
    }

    /// Up onto a ledge, if there is room to stand on it.
    pub fn route_onto(&self, ledge: &Ledge) -> Option<Plan> {
        let (mover, grip, edge_clearance) = (self.mover, ledge.grip, self.edge_clearance());
        if !self.is_broad(ledge) {
            return None;
        }
        let insets = [
            edge_clearance.min(STANDING_ROOM.0 * self.scale),
            LEAST_INSET * self.scale,
        ];
        let end = insets
            .into_iter()
            .find_map(|inset| self.landing(ledge, inset))?;
        let (edge, start) = (mover.height(grip.point), mover.height(self.foot));
        let beside = (edge + HALF_SIDE * edge_clearance).max(start);
        let beside = mover.at_height(grip.point + grip.normal * edge_clearance, beside);
        let over = (edge + edge_clearance / mover.height(ledge.top)).max(mover.height(end));
        let over = mover.at_height(grip.point + grip.normal * HALF_SIDE * edge_clearance, over);
        // Straight for the edge, or first up past a bulge, or first out from under a lip.
        let firsts = [
            self.foot,
            mover.at_height(self.foot, mover.height(beside)),
            mover.at_height(beside, start),
        ];
        // Behind a kerb, the way down to the landing is left to the ground.
        let mut ends = [end, mover.at_height(end, mover.height(over))].into_iter();
        ends.find_map(|end| {
            firsts
                .into_iter()
                .find_map(|first| self.plan(grip, [first, beside, over, end]))
        })
    }

    /// Along `heading` over an obstacle whose top is between two heights, and that is no more than
    /// `depth` deep.
    pub fn route_over(
        &self,
        wall: &Wall,
        heading: Vec3,
        (low, high): (f32, f32),
        depth: f32,
    ) -> Option<Plan> {
        let (mover, scale, edge_clearance) = (self.mover, self.scale, self.edge_clearance());
        let deepest = (depth + TOLERANCE) * scale;
        let insets = (0..).map(|index| (index as f32 + 0.2) * SAMPLE_SPACING * scale);
        let mut insets = insets.take_while(|inset| *inset < deepest).chain([deepest]);
        let mut top = self.top_behind(wall, insets.next()?, high)?;
        let depth = insets.find(|inset| match self.top_behind(wall, *inset, high) {
            Some(ray) if ray.distance < top.distance - mover.gap() / 2.0 => {
                top = ray;
                false
            }
            ray => ray.is_none_or(|ray| ray.distance > top.distance + ROUGHNESS * scale),
        })?;
        let is_allowed = |rules: Rules| !rules.forbids_mantling || rules.is_climbable;
        if top.distance == 0.0
            || mover.height(top.point) < low
            || top.owner.kind == BodyKind::Character
            || !(is_allowed(wall.owner.rules) && is_allowed(top.owner.rules))
        {
            return None;
        }
        // It goes one metre through the obstacle for each of these.
        let way = heading / -heading.dot(&wall.normal);
        let face = self.foot + way * (self.foot - wall.point).dot(&wall.normal);
        let at = |along: f32, over: f32| {
            let height = mover.height(top.point) + over * edge_clearance;
            mover.at_height(face + way * along, height.max(mover.height(self.foot)))
        };
        let corners = [
            at(-edge_clearance, HALF_SIDE),
            at(-HALF_SIDE * edge_clearance, 1.0),
            at(depth + HALF_SIDE * edge_clearance, 1.0),
            at(depth + edge_clearance, HALF_SIDE),
        ];
        let (ball, drop) = (
            Capsule::ball(mover.shape.radius),
            HALF_SIDE * edge_clearance,
        );
        if mover.world.room(ball, corners[3], -mover.up, drop) < drop {
            return None;
        }
        let grip = Grip {
            body: top.owner.body,
            point: top.point,
            normal: wall.normal,
        };
        self.plan(grip, corners)
    }
}

impl ModeContext<'_> {
    /// What is held and the route to follow, which `find` plans if there is none yet.
    pub(super) fn set_out<'r>(
        &mut self,
        route: &'r mut Option<Route>,
        find: fn(&Self) -> Option<Plan>,
    ) -> Option<(Grip, &'r mut Route)> {
        let plan = route.is_none().then(|| find(self)).flatten();
        let mut found = plan.map(|plan| {
            *route = Some(plan.route);
            plan.grip
        });
        self.grip(&mut found).zip(route.as_mut())
    }
}

/// How a step along a route has gone.
pub enum Progress {
    /// With the share of the route that is behind it, and the capsule's height in metres.
    UnderWay(f32, f32),
    Arrived,
    Blocked,
}

impl Route {
    pub(super) fn is_sound(&self) -> bool {
        usize::from(self.next) < self.corners.len()
            && self.corners.into_iter().all(wire::is_offset)
            && self.length > 0.0
            && wire::is_distance(self.length)
            && wire::is_distance(self.head)
    }

    /// A `share` of its length, as a share of a clip that is at these `phases` at the corners.
    pub fn phase_at(&self, share: f32, phases: [f32; 4]) -> f32 {
        let mut left = (1.0 - share) * self.length;
        for corner in (1..4).rev() {
            let leg = (self.corners[corner] - self.corners[corner - 1]).norm();
            if left < leg {
                return phases[corner] + (phases[corner - 1] - phases[corner]) * left / leg;
            }
            left -= leg;
        }
        phases[0] * (1.0 - left / (left + share * self.length).max(f32::MIN_POSITIVE))
    }

    /// The level way of its last leg.
    pub fn heading(&self, grip: &Grip, up: Vec3) -> Vec3 {
        let leg = self.corners[3] - self.corners[2];
        direction(grip.normal * leg.x + grip.right(up) * leg.z).unwrap_or(-grip.normal)
    }

    /// Goes on at `speed` m/s for one step.
    pub fn follow(&mut self, character: &mut ModeContext, grip: &Grip, speed: f32) -> Progress {
        let (mover, from, dt) = (character.mover, character.path.foot, character.dt);
        let [out, up, right] = axes(grip, mover.up);
        let corners = self
            .corners
            .map(|at| grip.point + out * at.x + up * at.y + right * at.z);
        let (mut to, mut left) = (from, speed.min(character.top_speed()) * dt);
        for corner in corners.iter().skip(self.next.into()) {
            let leg = corner - to;
            to += leg.cap_magnitude(left);
            left -= leg.norm();
            if left < 0.0 {
                break;
            }
            self.next += 1;
        }
        character.slide((to - from) / dt);
        let (foot, ahead) = (character.path.foot, corners.iter().skip(self.next.into()));
        let is_moving =
            (foot - from).dot(&(to - from)) >= LEAST_PROGRESS * (to - from).norm_squared();
        let legs = [&foot].into_iter().chain(ahead.clone()).zip(ahead);
        let remaining: f32 = legs.map(|(from, to)| (to - from).norm()).sum();
        // Held back by something else, it is left behind by a ledge that moves.
        let is_near = remaining <= self.length + mover.shape.radius;
        match usize::from(self.next) {
            4.. => Progress::Arrived,
            _ if !(is_moving && is_near) => Progress::Blocked,
            _ => {
                let head = mover.height(grip.point) + self.head;
                let height = character.climber().tucked(foot, head).height(up);
                Progress::UnderWay((1.0 - remaining / self.length).max(0.0), height)
            }
        }
    }
}
