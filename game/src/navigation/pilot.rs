//! Presses the keys that take a character across a link. The bake tries each link with the same
//! pilot that followers use in play.

use super::Link;
use crate::{
    geometry::{direction, horizontal, Vec3},
    sim::{Config, State},
};
use fyrox::core::visitor::prelude::*;

/// Radii within which the start counts as reached.
pub const START_TOLERANCE: f32 = 0.3;
/// Radii within which the end counts as reached.
const END_TOLERANCE: f32 = 0.7;
/// The share of its height by which a character's feet may be over or under the navmesh.
pub const FLOOR_TOLERANCE: f32 = 0.22;
/// Radii along the link's line at which the character aims.
const LOOK_AHEAD: f32 = 2.0;
/// The share of its braking that the character plans with.
const BRAKING: f32 = 0.4;
/// How much faster than just enough the character flies to the end, so that it is never short.
const HASTE: f32 = 1.15;
/// The least share of its speed at which the character steps off an edge.
const STEP_OFF: f32 = 0.35;
/// Radii past the take-off that a long tick may take the character before it jumps.
const OVERRUN: f32 = 0.5;
/// Radii of motion that count as progress.
const PROGRESS: f32 = 0.3;
/// Seconds for which a wall just short of the take-off may hold the character before it jumps.
const JUMP_ANYWAY: f32 = 0.1;
/// A crossing that takes longer than these seconds, and these for each of the character's heights
/// between the ends, is going round in circles.
const SPARE_TIME: f32 = 4.0;
const TIME_PER_HEIGHT: f32 = 4.0;

/// The character in one tick, in world space.
pub struct Body {
    pub feet: Vec3,
    pub up: Vec3,
    pub radius: f32,
    pub height: f32,
    pub velocity: Vec3,
    /// Whether it stands or swims.
    pub is_settled: bool,
    /// The normal of the ledge or the ladder that it holds.
    pub hold: Option<Vec3>,
    /// The speed to cross at, in m/s.
    pub pace: f32,
    /// These three are in m/s².
    pub braking: f32,
    pub gravity: f32,
    pub falling_gravity: f32,
}

impl Body {
    /// `gravity` is the pull on the character before its own scale.
    pub fn of(state: &State, config: &Config, gravity: Vec3, is_afloat: bool, pace: f32) -> Self {
        let (up, moving) = (state.up, &state.move_state);
        let shape = state.shape;
        let gravity = gravity.norm() * config.gravity_scale;
        let hold = moving.attachment.map(|held| held.normal);
        Self {
            feet: shape.feet(state.foot(), up),
            up,
            radius: shape.radius,
            height: state.size(),
            velocity: moving.velocity.own + up * moving.velocity.vertical,
            is_settled: hold.is_none() && (is_afloat || moving.support.is_some()),
            hold,
            pace,
            braking: config.braking,
            gravity,
            falling_gravity: gravity * config.fall_multiplier,
        }
    }

    /// Seconds until the feet come down to `point`. `None` if they will never be that high.
    fn flight_time(&self, point: Vec3) -> Option<f32> {
        let (rising, rise) = (
            self.velocity.dot(&self.up),
            (point - self.feet).dot(&self.up),
        );
        let to_apex = rising.max(0.0) / self.gravity;
        let depth = rising.max(0.0) * to_apex / 2.0 - rise;
        let sinking = (-rising).max(0.0);
        let impact = (sinking * sinking + 2.0 * self.falling_gravity * depth).sqrt();
        let time = to_apex + (impact - sinking) / self.falling_gravity;
        (time > 0.0 && time.is_finite()).then_some(time)
    }

    /// The speed from which it slows to `last_speed` within `distance`.
    fn speed_before(&self, last_speed: f32, distance: f32) -> f32 {
        let squared = last_speed * last_speed + 2.0 * BRAKING * self.braking * distance.max(0.0);
        squared.sqrt().min(self.pace)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkSteering {
    /// Level, and no more than the pace.
    pub velocity: Vec3,
    /// The most metres to go in one tick, however long.
    pub limit: f32,
}

/// What to do in the coming tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Move { steering: LinkSteering, jumps: bool },
    Done,
    Failed,
}

#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// On the way to the start.
    #[default]
    Approach,
    /// On the line from the start to the edge.
    RunUp,
    /// Jump has been pressed, and the feet are still down.
    TakeOff,
    /// Past the edge.
    Across,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Pilot {
    phase: Phase,
    /// Seconds so far.
    time: f32,
    /// Where the feet last made progress, measured from the link's start.
    last_progress: Vec3,
    /// Seconds since.
    stalled_for: f32,
}

impl Pilot {
    fn has_set_out(&self) -> bool {
        self.phase != Phase::Approach
    }

    /// `patience` is the seconds with no progress after which the crossing has failed.
    pub fn advance(&mut self, link: &Link, body: &Body, patience: f32, dt: f32) -> Order {
        let offset = body.feet - link.start;
        self.time += dt;
        self.stalled_for += dt;
        if (offset - self.last_progress).norm() > PROGRESS * body.radius {
            (self.last_progress, self.stalled_for) = (offset, 0.0);
        }
        self.update_phase(link, body, dt);
        if self.has_set_out() && is_at_end(link, body, dt) {
            return Order::Done;
        }
        // One long tick is no stall: the keys may not have been acted on yet.
        if self.stalled_for - dt > patience || self.is_lost(link, body) {
            return Order::Failed;
        }
        let jumps = self.phase == Phase::RunUp && link.jumps && self.is_at_edge(link, body, dt);
        if jumps {
            self.phase = Phase::TakeOff;
        }
        let steering = match self.phase {
            Phase::Approach => approach(link, body),
            Phase::RunUp => run_up(link, body),
            Phase::TakeOff => LinkSteering {
                limit: horizontal(link.end - body.feet, body.up).norm(),
                ..run_up(link, body)
            },
            Phase::Across => across(link, body),
        };
        Order::Move { steering, jumps }
    }

    fn update_phase(&mut self, link: &Link, body: &Body, dt: f32) {
        let offset = horizontal(body.feet - link.start, body.up);
        let along = offset.dot(&link.heading);
        if self.phase == Phase::Approach {
            let tolerance = START_TOLERANCE * body.radius;
            let beside = (offset - link.heading * along).norm();
            let stride = body.velocity.dot(&link.heading).max(0.0) * dt;
            let is_on_line = beside <= tolerance && along >= -tolerance - stride / 2.0;
            let is_near = along <= tolerance + stride;
            // The navmesh may come nearer to a wall than the capsule does.
            let is_stopped_near = self.stalled_for > JUMP_ANYWAY && offset.norm() <= body.radius;
            if body.is_settled && (is_on_line && is_near || is_stopped_near) {
                self.phase = Phase::RunUp;
                self.stalled_for = 0.0;
            } else if body.hold.is_some() {
                self.phase = Phase::Across;
            }
            return;
        }
        // A late jump still counts, in the coyote time.
        let awaits_jump = self.phase == Phase::RunUp && link.jumps && body.hold.is_none();
        let is_past = along > link.edge + LOOK_AHEAD * body.radius;
        if !awaits_jump && (!body.is_settled || is_past) {
            self.phase = Phase::Across;
        }
    }

    /// Whether this tick is the nearest to the take-off.
    fn is_at_edge(&self, link: &Link, body: &Body, dt: f32) -> bool {
        let left = link.edge - (body.feet - link.start).dot(&link.heading);
        let stride = (body.velocity.dot(&link.heading) * dt).min(body.radius);
        left <= stride / 2.0 || left <= body.radius && self.stalled_for > JUMP_ANYWAY
    }

    fn is_lost(&self, link: &Link, body: &Body) -> bool {
        let under = |point: Vec3| (point - body.feet).dot(&body.up);
        let has_fallen = under(link.start).min(under(link.end)) > 2.0 * body.height;
        let length = (link.end - link.start).norm();
        let time_limit = SPARE_TIME + length * (TIME_PER_HEIGHT / body.height).max(2.0 / body.pace);
        has_fallen || self.time > time_limit
    }
}

fn is_at_end(link: &Link, body: &Body, dt: f32) -> bool {
    let offset = link.end - body.feet;
    let stride = (horizontal(body.velocity, body.up).norm() * dt).min(body.radius);
    body.is_settled
        && horizontal(offset, body.up).norm() <= END_TOLERANCE * body.radius + stride / 2.0
        && offset.dot(&body.up).abs() <= FLOOR_TOLERANCE * body.height
}

fn towards(offset: Vec3, speed: f32, limit: f32) -> LinkSteering {
    let velocity = direction(offset).unwrap_or_default() * speed;
    LinkSteering { velocity, limit }
}

/// The sharper the turn at the start, the slower the character takes it.
fn approach(link: &Link, body: &Body) -> LinkSteering {
    let offset = horizontal(link.start - body.feet, body.up);
    let straightness = direction(offset).map_or(0.0, |way| way.dot(&link.heading).max(0.0));
    let share = straightness.powi(4);
    let speed = body.speed_before(body.pace * share, offset.norm());
    towards(offset, speed, offset.norm() + share * body.radius)
}

fn run_up(link: &Link, body: &Body) -> LinkSteering {
    let along = (body.feet - link.start).dot(&link.heading);
    let aim = link.start + link.heading * (along + LOOK_AHEAD * body.radius);
    let (offset, left) = (horizontal(aim - body.feet, body.up), link.edge - along);
    if link.jumps {
        return towards(offset, body.pace, left + OVERRUN * body.radius);
    }
    let at_edge = flight_speed(link, body).max(STEP_OFF * body.pace);
    let to_end = horizontal(link.end - body.feet, body.up).norm();
    let limit = to_end.max(left + body.radius);
    towards(offset, body.speed_before(at_edge, left), limit)
}

/// The speed that has the character over the end as it comes down.
fn flight_speed(link: &Link, body: &Body) -> f32 {
    let distance = horizontal(link.end - body.feet, body.up).norm();
    let time = body.flight_time(link.end);
    time.map_or(body.pace, |time| (HASTE * distance / time).min(body.pace))
}

fn across(link: &Link, body: &Body) -> LinkSteering {
    if let Some(normal) = body.hold {
        // Towards a face is up it. A wall that is in the way is climbed even to a lower end.
        let is_in_the_way = link.heading.dot(&normal) < 0.0
            && (link.end - link.start).dot(&body.up) > -body.height / 2.0;
        let is_under_end = (link.end - body.feet).dot(&body.up) > FLOOR_TOLERANCE * body.height;
        let way = if is_in_the_way || is_under_end {
            -normal
        } else {
            normal
        };
        return towards(way, body.pace, f32::MAX);
    }
    let offset = horizontal(link.end - body.feet, body.up);
    let speed = match body.is_settled {
        true => body.speed_before(0.0, offset.norm()),
        false => flight_speed(link, body),
    };
    towards(offset, speed, offset.norm())
}
