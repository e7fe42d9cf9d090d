//! Sliding out of a sprint, and crawling out from under what a slide has ended beneath.

use super::{names, Act};
use crate::{
    geometry::{angle_about, approach, direction, level, onto_plane, turn_about, Vec3},
    sim::{Mode, ModeContext, ModeFlow},
};

/// A slide starts from this many times `move_speed`, or this share of the sprint's if that is less.
const FAST_ENOUGH: (f32, f32) = (1.1, 0.95);
/// Radians per second by which input bends its course.
const STEERING: f32 = 1.0;
/// A slope pulls this many times as hard as gravity would, since a true pull feels like none.
const SLOPE_PULL: f32 = 1.5;
/// The share of a move's top speed that it reaches, which leaves some for going down steps.
const FASTEST: f32 = 0.9;
/// It ends at this share of the sprint's speed…
const SPENT: f32 = 0.25;
/// …and when something takes all but this share of its own.
const BLOCKED: f32 = 0.4;
/// The shares of a step's motion that are tried in turn, where all of it would jolt the body up a stair.
const SHARES: [f32; 4] = [1.0, 0.5, 0.2, 0.05];
/// How far a slider reaches before and behind its capsule.
const LENGTH: f32 = 0.6;

pub struct Slide;
pub struct Crawl;

impl ModeContext<'_> {
    fn low_height(&self) -> f32 {
        (self.moves.slide_height * self.scale()).min(self.build.crouched)
    }

    fn can_get_up(&self) -> bool {
        self.mover.has_room(self.path.foot, self.build.crouched)
    }

    /// Walks at `velocity`, but no faster up or down a step than a move may go. Returns the share of
    /// that velocity that it tried for, or `None` with no ground.
    fn skim(&mut self, velocity: Vec3) -> Option<f32> {
        let (mover, from, ground) = (self.mover, self.path.foot, self.travel.support?);
        let (most, snap) = (self.top_speed() * self.dt, mover.snap(self.config));
        let is_gentle = |share: &f32| {
            let made = mover
                .walk(
                    from,
                    &ground,
                    velocity * self.dt * *share,
                    snap,
                    &mut Default::default(),
                )
                .foot
                - from;
            mover.height(made) <= 0.0 || made.norm() <= most + mover.gap() / 10.0
        };
        let share = SHARES.into_iter().find(is_gentle).unwrap_or(0.0);
        self.walk(velocity * share);
        self.travel.velocity.own = velocity;
        // What is left of a drop waits for the next step. A slope takes no more than the run does.
        let made = self.path.foot - from;
        let allowed = (most.powi(2) - level(made, mover.up).norm_squared())
            .max(0.0)
            .sqrt();
        let excess = -mover.height(made) - allowed - mover.gap() / 10.0;
        if excess > 0.0 {
            self.path.foot += mover.up * excess;
            self.path.stepped_up += excess;
        }
        Some(share)
    }

    /// A slider's head trails behind the capsule, and it would run into a bar that is just ahead.
    fn is_in_the_open(&self) -> bool {
        let (mover, own) = (self.mover, self.travel.velocity.own);
        let way = direction(onto_plane(own, self.floor_normal(), mover.up)).unwrap_or_default();
        [0.0, 1.0, -1.0].into_iter().all(|side| {
            let room = mover.world.room(
                mover.shape,
                self.path.foot,
                way * side,
                LENGTH * self.scale(),
            );
            mover.has_room(self.path.foot + way * side * room, self.build.crouched)
        })
    }
}

impl Mode for Slide {
    const NAME: &'static str = names::SLIDE;
    type Data = ();

    fn wants_to_start(&self, character: &ModeContext) -> Option<()> {
        let (command, config) = (character.command, character.config);
        if !(command.crouch && command.sprint && character.moves.slides) {
            return None;
        }
        let least = (FAST_ENOUGH.0 * config.move_speed).min(FAST_ENOUGH.1 * config.sprint_speed);
        let travel = &character.travel;
        // Pressing on a wall keeps up the speed, but is no run.
        let is_running = travel.velocity.own.norm() > least.max(config.crouch_speed)
            && travel.blocked_by.is_none();
        let may = travel.support.is_some() && character.build.is_upright;
        (may && is_running && !travel.jump.is_pressed()).then_some(())
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        let (up, dt, own) = (character.up(), character.dt, character.travel.velocity.own);
        let Some(ground) = character.travel.support.filter(|_| character.moves.slides) else {
            return ModeFlow::End;
        };
        let is_spent = own.norm() <= SPENT * character.config.sprint_speed;
        let stops = !character.wants_to_crouch() || character.travel.jump.is_pressed();
        let is_struck = character.travel.velocity.knockback.norm() > character.config.crouch_speed;
        if is_spent || is_struck || stops && character.is_in_the_open() {
            return match character.can_get_up() {
                true => ModeFlow::End,
                false => character.hand_over(Crawl, ()),
            };
        }
        let turn = angle_about(own, character.wanted_velocity(), up);
        let steered = turn_about(up, turn.clamp(-STEERING * dt, STEERING * dt)) * own;
        let pull = level(ground.normal, up) * character.gravity * SLOPE_PULL;
        let grip = character.underfoot().map_or(1.0, |ground| ground.grip);
        let braking = character.moves.slide_braking * grip * dt;
        let velocity = approach(steered + pull * dt, Default::default(), braking);
        let (velocity, from) = (
            velocity.cap_magnitude(FASTEST * character.top_speed()),
            character.path.foot,
        );
        let share = character.skim(velocity).unwrap_or(1.0);
        let made = (level(character.path.foot - from, up) / dt - character.path.conveyor)
            / share.max(SHARES[3]);
        // The capsule is lowered only in the next tick, so until then it may meet a bar.
        let is_low = character.height()
            <= character.low_height().max(2.0 * character.radius()) + character.mover.gap();
        if is_low && !character.path.obstacles.is_empty() && made.norm() < velocity.norm() {
            let is_blocked = made.norm() < BLOCKED * velocity.norm();
            character.travel.velocity.own = level(made, up) * f32::from(!is_blocked);
        }
        character.face(direction(velocity).unwrap_or_default());
        character.perform(Act::Slide, character.low_height());
        ModeFlow::Continue
    }
}

impl Mode for Crawl {
    const NAME: &'static str = names::CRAWL;
    type Data = ();

    fn wants_to_start(&self, character: &ModeContext) -> Option<()> {
        let build = character.build;
        let is_low =
            build.is_lowered && character.height() < build.crouched - character.mover.gap();
        let may = is_low && character.moves.slides && character.travel.support.is_some();
        (may && build.is_upright && !character.can_get_up()).then_some(())
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        if !character.moves.slides || character.can_get_up() {
            return ModeFlow::End;
        }
        let push = character.wanted_velocity() / character.wish.top_speed.max(f32::EPSILON);
        let wanted = push.cap_magnitude(1.0) * character.moves.crawl_speed;
        let change = character.config.acceleration * character.dt;
        if character
            .skim(approach(character.travel.velocity.own, wanted, change))
            .is_none()
        {
            return ModeFlow::End;
        }
        character.perform(Act::Crawl, character.low_height());
        ModeFlow::Continue
    }
}
