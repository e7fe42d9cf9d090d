//! Lets characters that walk into each other get past.
//!
//! Two that meet head-on step aside. Any that are still stuck are in a *jam*, which spreads to the
//! walkers round them. In a jam each one makes way for those that are ahead of it, and keeps to its
//! right of those that come towards it:
//!
//! ```text
//!    ====   ====
//!         1          1 is ahead of all, and goes.
//!      2     3       2 and 3 make way for 1, so no arch forms over the door,
//!        4  5        and 4 and 5 make way for them.
//! ```
//!
//! Only a character's own input is steered. One that stands still is moved only by a shove.

use crate::{
    geometry::{direction, horizontal, solve_planes, Plane, Vec3},
    sim::{
        modes::Wish, mover::Intent, state::MoveState, world::has_character, BodyKind, Hit,
        MoveResult, Mover, Neighbour, Solid,
    },
};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// The cosine of 25°. Meeting more squarely than this, two capsules would not slide apart.
const HEAD_ON: f32 = 0.9;
/// The sine of about 1°. Two that meet less squarely than this already have a side to pass on.
const OFF_CENTRE: f32 = 0.02;
/// How far to the side a character aims for each metre ahead, when it meets another head-on.
const SIDESTEP: f32 = 0.7;
/// The same against a stream in a jam.
const SIDESTEP_IN_JAM: f32 = 2.0;
/// The cosine of 120°. Two whose headings differ by more belong to opposite streams.
const ONCOMING: f32 = -0.5;
/// A character that makes less than this share of its speed is stuck.
const STUCK: f32 = 0.2;
/// Seconds of being stuck on another character that make a jam. A bump is over sooner.
const PATIENCE: f32 = 0.1;
/// Seconds for which a walker that has got going still counts as in the jam.
const JAM_TIME: f32 = 0.5;
/// Seconds after which a walker backs off if it is stuck against a stream, or against a character
/// that cannot make way.
const DEADLOCK_TIME: f32 = 1.0;
/// Seconds for which it then backs off.
const BACKING_TIME: f32 = 0.3;
/// The share of its speed at which a walker makes way.
const YIELDING_SPEED: f32 = 0.4;
/// Radii within which a walker in a jam looks for others.
const REACH: f32 = 1.5;
/// Radii of gap at which it starts to make way.
const PERSONAL_SPACE: f32 = 0.4;
/// The share of its speed at which a walker may near a wall or an edge, for each radius of room.
const CLOSING: f32 = 1.5;
/// The sine of 30°. A normal with less of an up part belongs to a wall.
const WALL: f32 = 0.5;
/// As many as `solve_planes` takes.
const MAX_LIMITS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Avoidance {
    /// The horizontal direction away from a character that is walking into this one.
    pub away: Option<Vec3>,
    /// Seconds so far.
    stuck_for: f32,
    /// Seconds to go.
    jammed_for: f32,
    backing_off_for: f32,
}

/// Another walker within reach.
struct Rival {
    neighbour: Neighbour,
    heading: Vec3,
    /// Horizontal, from the rival to this character.
    away: Vec3,
    /// In shares of the personal space.
    gap: f32,
}

impl Rival {
    fn is_oncoming(&self, heading: Vec3) -> bool {
        heading.dot(&self.heading) < ONCOMING
            && heading.dot(&self.away) < 0.0
            && self.heading.dot(&self.away) > 0.0
    }

    /// Of two walkers that head for one place, the nearer goes first. So a whole crowd agrees on
    /// an order with no knowledge of that place.
    fn goes_first(&self, heading: Vec3) -> bool {
        let lead = -self.away.dot(&(heading + self.heading));
        match self.is_oncoming(heading) || lead.abs() < OFF_CENTRE {
            true => self.neighbour.has_right_of_way,
            false => lead > 0.0,
        }
    }
}

/// The walkers within `reach` radii, up to more than can surround one.
fn rivals(mover: &Mover, foot: Vec3, reach: f32) -> ArrayVec<Rival, 12> {
    let mut found = ArrayVec::<(f32, Hit), 12>::new();
    let (characters, radius) = (mover.world.only(&Solid::is_character), mover.shape.radius);
    characters.for_each_within(mover.shape, foot, reach * radius, |gap, hit| {
        _ = found.try_push((gap, hit))
    });
    let rival = |(gap, hit): (f32, Hit)| {
        let neighbour = mover.world.source.neighbour(hit.owner.body)?;
        Some(Rival {
            neighbour,
            heading: direction(neighbour.wanted_velocity)?,
            away: direction(horizontal(hit.normal, mover.up))?,
            gap: (gap - mover.gap()) / (PERSONAL_SPACE * radius),
        })
    };
    found.into_iter().filter_map(rival).collect()
}

/// What a velocity must keep to. The tightest are kept.
#[derive(Default)]
struct Limits(ArrayVec<Plane, MAX_LIMITS>);

impl Limits {
    fn add(&mut self, normal: Vec3, advance: f32) {
        let is_alike = |known: &Plane| known.normal.dot(&normal) > 1.0 - OFF_CENTRE;
        if let Some(known) = self.0.iter_mut().find(|known| is_alike(known)) {
            known.advance = known.advance.max(advance);
        } else if self.0.try_push(Plane { normal, advance }).is_err() {
            let planes = self.0.iter_mut();
            let loosest = planes.min_by(|a, b| a.advance.total_cmp(&b.advance));
            if let Some(loosest) = loosest.filter(|loosest| loosest.advance < advance) {
                *loosest = Plane { normal, advance };
            }
        }
    }

    /// `closing` is the speed allowed towards a wall for each metre of room.
    fn add_walls(&mut self, mover: &Mover, foot: Vec3, closing: f32) {
        // Over the steps, which are no walls.
        let (shape, up) = (mover.shape, mover.up);
        let lift = mover.max_step.min(mover.height(shape.head()));
        let (sole, level_only) = (shape.sole(up), mover.world.level());
        level_only.for_each_within(sole, foot + up * lift, shape.radius, |gap, hit| {
            let normal = direction(horizontal(hit.normal, up));
            if let Some(normal) = normal.filter(|_| mover.height(hit.normal).abs() < WALL) {
                self.add(normal, -closing * (gap - mover.gap()).max(0.0));
            }
        });
    }
}

impl MoveState {
    /// What input asks for, changed to get past other characters. `None` if it needs no change.
    #[inline]
    pub(in crate::sim) fn avoid(&mut self, mover: &Mover, foot: Vec3, wish: Wish) -> Option<Wish> {
        let (avoidance, speed) = (&mut self.avoidance, wish.velocity.norm());
        if avoidance.is_jammed() && self.attachment.is_none() {
            let heading = direction(wish.velocity)?;
            let velocity = avoidance.in_jam(mover, foot, heading, speed, self.support.is_some());
            let exact = wish.exact_on_ground;
            return Some(Wish {
                velocity,
                exact_on_ground: exact.map(|exact| velocity * exact.norm() / speed),
                ..wish
            });
        }
        let away = avoidance.away?;
        let sidestep = |wanted| sidestep(wanted, away, mover.up);
        Some(Wish {
            velocity: sidestep(wish.velocity),
            exact_on_ground: wish.exact_on_ground.map(sidestep),
            ..wish
        })
    }
}

/// Both keep to their right, unless they are already offset the other way.
fn sidestep(wanted: Vec3, away: Vec3, up: Vec3) -> Vec3 {
    let Some(heading) = direction(wanted).filter(|heading| -heading.dot(&away) > HEAD_ON) else {
        return wanted;
    };
    let right = heading.cross(&up);
    let side = match away.dot(&right) < -OFF_CENTRE {
        true => -right,
        false => right,
    };
    (heading + side * SIDESTEP).normalize() * wanted.norm()
}

impl Avoidance {
    pub fn clocks(&self) -> [f32; 3] {
        [self.stuck_for, self.jammed_for, self.backing_off_for]
    }

    pub fn is_jammed(&self) -> bool {
        self.jammed_for > 0.0
    }

    /// Whether the walkers round it are to join the jam.
    pub fn is_stuck(&self) -> bool {
        self.stuck_for > PATIENCE
    }

    #[cold]
    fn in_jam(
        &mut self,
        mover: &Mover,
        foot: Vec3,
        heading: Vec3,
        speed: f32,
        is_grounded: bool,
    ) -> Vec3 {
        let (rivals, right) = (rivals(mover, foot, REACH), heading.cross(&mover.up));
        let (slowly, mut aim) = (YIELDING_SPEED * speed, heading * speed);
        let faces_stream = rivals.iter().any(|rival| rival.is_oncoming(heading));
        if faces_stream {
            aim = (heading + right * SIDESTEP_IN_JAM).normalize() * speed;
        }
        if self.backing_off_for > 0.0 {
            aim = -heading * slowly;
        }

        let mut limits = Limits::default();
        for rival in rivals.iter().filter(|rival| rival.goes_first(heading)) {
            // A rival that is itself making way passes the pressure on to those behind it.
            let pressure = rival.neighbour.steered_velocity.dot(&rival.away);
            limits.add(rival.away, pressure.clamp(0.0, slowly) - slowly * rival.gap);
        }
        let closing = CLOSING * speed / mover.shape.radius;
        limits.add_walls(mover, foot, closing);
        if is_grounded {
            let intent = Intent {
                heading,
                is_jammed: true,
            };
            for (normal, room) in mover.edges_around(foot, intent) {
                limits.add(normal, -closing * room);
            }
        }
        let velocity = solve_planes(aim, &limits.0).unwrap_or(-heading * slowly);
        let presses_in_vain = self
            .away
            .is_some_and(|away| -velocity.dot(&away) > STUCK * speed);
        if self.stuck_for > DEADLOCK_TIME && (faces_stream || presses_in_vain) {
            self.stuck_for = 0.0;
            self.backing_off_for = BACKING_TIME;
        }
        // Only forwards at full speed: the model does not turn for a step aside or back.
        let forwards = direction(velocity).map_or(0.0, |way| way.dot(&heading).max(0.0));
        velocity.cap_magnitude(slowly + (speed - slowly) * forwards)
    }

    /// Learns from a tick's `move_result`, for which input asked for the velocity `wanted`.
    #[inline]
    pub fn note(&mut self, mover: &Mover, move_result: &MoveResult, wanted: Vec3, dt: f32) {
        if has_character(&move_result.obstacles) || *self != Self::default() {
            self.note_crowding(mover, move_result, wanted, dt);
        }
    }

    fn note_crowding(&mut self, mover: &Mover, move_result: &MoveResult, wanted: Vec3, dt: f32) {
        let mut met = move_result.obstacles.iter();
        self.away = met.find_map(|hit| {
            if hit.owner.kind != BodyKind::Character {
                return None;
            }
            let theirs = mover.world.source.neighbour(hit.owner.body)?;
            let away = direction(horizontal(hit.normal, mover.up))?;
            let is_stuck = theirs.velocity.norm() < STUCK * theirs.wanted_velocity.norm();
            (is_stuck || theirs.wanted_velocity.dot(&away) > 0.0).then_some(away)
        });
        let near = rivals(mover, move_result.foot, PERSONAL_SPACE);
        let is_slow = move_result.velocity.dot(&wanted) < STUCK * wanted.norm_squared();
        let is_held_up = is_slow && !near.is_empty();
        self.stuck_for = if is_held_up { self.stuck_for + dt } else { 0.0 };
        let is_in_jam = self.is_stuck() || near.iter().any(|rival| rival.neighbour.is_stuck);
        self.jammed_for = match is_in_jam && wanted != Vec3::zeros() {
            true => JAM_TIME,
            false => (self.jammed_for - dt).max(0.0),
        };
        self.backing_off_for = (self.backing_off_for - dt).max(0.0);
    }
}
