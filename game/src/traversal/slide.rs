//! Sliding out of a sprint, and crawling out from under what a slide has ended beneath.

use super::{
    geometry::{angle_about, approach, direction, horizontal, onto_plane, turn_about, Vec3},
    speed_limit,
};
use surefoot::{Cue, Mode, ModeContext, ModeFlow, ModeHit, MoveClip, Placement, Timing};

/// A slide starts from this many times `move_speed`.
const OVER_A_RUN: f32 = 1.1;
/// It also starts from this share of the sprint's speed, if that is less.
const NEARLY_A_SPRINT: f32 = 0.95;
/// Radians per second by which input bends a slide's course.
const STEERING: f32 = 1.0;
/// A slope pulls this many times as hard as gravity would, since a true pull feels like none.
const SLOPE_PULL: f32 = 1.5;
/// The share of a move's speed limit that a slide reaches, which leaves some for going down steps.
const FASTEST: f32 = 0.9;
/// A slide ends at this share of the sprint's speed.
const SPENT: f32 = 0.25;
/// A slide also ends when an obstacle takes all but this share of its speed.
const BLOCKED: f32 = 0.4;
/// How far a slider reaches before and behind its capsule.
const LENGTH: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    pub is_allowed: bool,
    pub height: f32,
    pub braking: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crawl {
    pub is_allowed: bool,
    pub height: f32,
    pub speed: f32,
}

/// The capsule's height for a `height` that is set for a person.
fn low_height(character: &ModeContext, height: f32) -> f32 {
    (height * character.size().scale()).min(character.size().crouched)
}

/// The speed from which a slide starts, in m/s.
fn least_speed(character: &ModeContext) -> f32 {
    let settings = character.settings();
    let least = (OVER_A_RUN * settings.move_speed).min(NEARLY_A_SPRINT * settings.sprint_speed);
    least.max(settings.crouch_speed)
}

fn can_get_up(character: &ModeContext) -> bool {
    let (foot, crouched) = (character.local_foot(), character.size().crouched);
    character.surroundings().has_headroom(foot, crouched)
}

/// A slider's head trails behind the capsule, and it would run into a bar that is just ahead.
fn is_in_the_open(character: &ModeContext, ground: &ModeHit) -> bool {
    let (near, foot, size) = (
        character.surroundings(),
        character.local_foot(),
        character.size(),
    );
    let along = onto_plane(character.own_velocity(), ground.normal, near.up());
    let ahead = direction(along).unwrap_or_default();
    let has_headroom_along = |way: Vec3| {
        let room = near.room(near.capsule(), foot, way, LENGTH * size.scale());
        near.has_headroom(foot + way * room, size.crouched)
    };
    can_get_up(character) && has_headroom_along(ahead) && has_headroom_along(-ahead)
}

impl Slide {
    fn is_over(&self, character: &ModeContext, ground: &ModeHit) -> bool {
        let settings = character.settings();
        let is_spent = character.own_velocity().norm() <= SPENT * settings.sprint_speed;
        let is_struck = character.knockback().norm() > settings.crouch_speed;
        let wants_to_stop = !character.wants_to_crouch() || character.is_jump_pressed();
        is_spent || is_struck || wants_to_stop && is_in_the_open(character, ground)
    }

    /// The velocity after a step of steering, of the slope's pull and of braking.
    fn next_velocity(&self, character: &ModeContext, ground: &ModeHit) -> Vec3 {
        let (up, dt, own) = (character.up(), character.dt(), character.own_velocity());
        let turn = angle_about(own, character.wanted_velocity(), up);
        let steered = turn_about(up, turn.clamp(-STEERING * dt, STEERING * dt)) * own;
        let pull = horizontal(ground.normal, up) * character.gravity() * SLOPE_PULL;
        let braking = self.braking * ground.grip * dt;
        let velocity = approach(steered + pull * dt, Vec3::zeros(), braking);
        velocity.cap_magnitude(FASTEST * speed_limit(character))
    }
}

impl Mode for Slide {
    const NAME: &'static str = "slide";
    const PRIORITY: i8 = super::PRIORITY;
    type Data = ();

    fn wants_to_start(&self, character: &ModeContext) -> Option<()> {
        if !(character.wants_to_crouch() && character.is_sprinting() && self.is_allowed) {
            return None;
        }
        let is_fast = character.own_velocity().norm() > least_speed(character);
        // Pressing on a wall keeps up the speed, but is no run.
        let is_running = is_fast && character.is_supported() && !character.is_blocked();
        (is_running && character.size().is_upright && !character.is_jump_pressed()).then_some(())
    }

    /// A slide that leaves the ground keeps its speed, where input would brake to a crouch's.
    fn speed_factor(&self, character: &ModeContext) -> f32 {
        if !(character.wants_to_crouch() && self.is_allowed) {
            return 1.0;
        }
        let speed = character.own_velocity().norm();
        let keeps_speed = match character.mode() {
            Some(mode) => mode == Self::NAME,
            None => {
                !character.is_supported()
                    && (character.is_sprinting() || speed > least_speed(character))
            }
        };
        match keeps_speed {
            true => (speed / character.full_speed()).max(1.0),
            false => 1.0,
        }
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        let Some(ground) = character.ground().filter(|_| self.is_allowed) else {
            return ModeFlow::End;
        };
        if self.is_over(character, &ground) {
            return match can_get_up(character) {
                true => ModeFlow::End,
                false => character.switch_to::<Crawl>(()),
            };
        }
        let velocity = self.next_velocity(character, &ground);
        let skim = character.skim(velocity, speed_limit(character));
        // The capsule is lowered only in the next tick, so until then it may meet a bar.
        let height = low_height(character, self.height);
        let gap = character.surroundings().contact_gap();
        let is_low = character.height() <= height.max(2.0 * character.radius()) + gap;
        if let Some(skim) = skim.filter(|skim| is_low && skim.has_collided) {
            if skim.velocity.norm() < BLOCKED * velocity.norm() {
                character.set_own_velocity(Vec3::zeros());
            } else if skim.velocity.norm() < velocity.norm() {
                character.set_own_velocity(skim.velocity);
            }
        }
        character.face(direction(velocity).unwrap_or_default());
        character.set_height(height);
        character.show(Cue::new(MoveClip::Slide).placed(Placement::FeetFirst));
        ModeFlow::Continue
    }
}

impl Mode for Crawl {
    const NAME: &'static str = "crawl";
    const PRIORITY: i8 = super::PRIORITY;
    type Data = ();

    fn wants_to_start(&self, character: &ModeContext) -> Option<()> {
        let size = character.size();
        if !(size.is_lowered && size.is_upright && character.is_supported() && self.is_allowed) {
            return None;
        }
        let is_low = character.height() < size.crouched - character.surroundings().contact_gap();
        (is_low && !can_get_up(character)).then_some(())
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        if !self.is_allowed || can_get_up(character) {
            return ModeFlow::End;
        }
        let push = character.wanted_velocity() / character.full_speed().max(f32::EPSILON);
        let wanted = push.cap_magnitude(1.0) * self.speed;
        let max_change = character.settings().acceleration * character.dt();
        let velocity = approach(character.own_velocity(), wanted, max_change);
        if character.skim(velocity, speed_limit(character)).is_none() {
            return ModeFlow::End;
        }
        character.set_height(low_height(character, self.height));
        let cue = Cue::new(MoveClip::Crawl).timed(Timing::DistanceForward);
        character.show(cue.placed(Placement::HeadFirst));
        ModeFlow::Continue
    }
}
