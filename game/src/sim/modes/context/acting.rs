//! What a mode can do.

use super::{surroundings::MAX_REACH, ModeContext, ModeHit};
use crate::{
    geometry::{direction, finite_within, horizontal, Vec3},
    sim::{
        modes::Running, mover::Velocity, wire, Cue, Mode, ModeFlow, MovementEvent, ShownCue,
        Support, SPEED_LIMIT,
    },
};

/// The shares of a step's motion that a skim tries in turn, where all of it would jolt the body up a stair.
const SKIM_SHARES: [f32; 4] = [1.0, 0.5, 0.2, 0.05];
/// A mode may make the capsule this many times as tall as the character stands.
const TALLEST: f32 = 2.0;

/// How a [`skim`](ModeContext::skim) went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skim {
    /// The horizontal velocity that the character kept, not counting a belt or the wait at a stair.
    pub velocity: Vec3,
    /// Whether the character has run into anything in this tick.
    pub has_collided: bool,
}

/// Moving. A mode moves once in a step, by [`slide`](Self::slide), [`walk`](Self::walk) or
/// [`skim`](Self::skim).
impl ModeContext<'_> {
    /// Leaves the ground and moves at `velocity` for this step, along whatever is in the way.
    /// Gravity is left to the mode. Returns the first thing met.
    pub fn slide(&mut self, velocity: Vec3) -> Option<ModeHit> {
        let velocity = finite_within(velocity, SPEED_LIMIT);
        let (from, dt) = (self.local_foot(), self.take_time());
        self.take_off();
        let slide = self.mover.slide(from, velocity * dt, &[]);
        self.move_result.foot = slide.foot;
        self.move_result.air_time += dt;
        self.move_result.meet(&slide.hits);
        self.set_velocity(slide.clip(velocity));
        let distance = (slide.foot - from).norm();
        let first = slide.hits.first();
        first.map(|hit| self.surroundings().describe(distance, hit))
    }

    /// Moves at the horizontal `velocity` for this step, over slopes and steps as usual. False, with
    /// no move, if there is no ground under the feet.
    pub fn walk(&mut self, velocity: Vec3) -> bool {
        let Some(ground) = self.move_state.support else {
            return false;
        };
        let own = horizontal(finite_within(velocity, SPEED_LIMIT), self.up());
        self.move_state.velocity.own = own;
        self.stride(&ground, own);
        true
    }

    /// As [`walk`](Self::walk), but goes up and down steps at no more than `max_speed` m/s rather
    /// than at once: for a body that lies on the ground. `None` if there is no ground.
    pub fn skim(&mut self, velocity: Vec3, max_speed: f32) -> Option<Skim> {
        let (mover, from, ground) = (self.mover, self.local_foot(), self.move_state.support?);
        let velocity = finite_within(velocity, SPEED_LIMIT);
        let (max_distance, slack) = (max_speed.max(0.0) * self.dt, mover.gap() / 10.0);
        let is_gentle = |share: &f32| {
            let made = self.trial_walk(&ground, velocity * self.dt * *share);
            mover.height(made) <= 0.0 || made.norm() <= max_distance + slack
        };
        let share = SKIM_SHARES.into_iter().find(is_gentle).unwrap_or(0.0);
        self.walk(velocity * share);
        self.set_own_velocity(velocity);

        // What is left of a drop waits for the next step. A slope takes no more than the run does.
        let made = self.local_foot() - from;
        let squared_drop = max_distance.powi(2) - horizontal(made, mover.up).norm_squared();
        let excess = -mover.height(made) - squared_drop.max(0.0).sqrt() - slack;
        if excess > 0.0 {
            self.move_result.foot += mover.up * excess;
            self.move_result.stepped_up += excess;
        }
        let over_ground = horizontal(self.local_foot() - from, mover.up) / self.dt;
        let least_share = SKIM_SHARES[SKIM_SHARES.len() - 1];
        Some(Skim {
            velocity: (over_ground - self.move_result.conveyor) / share.max(least_share),
            has_collided: !self.move_result.obstacles.is_empty(),
        })
    }

    /// How far the foot would get.
    fn trial_walk(&self, ground: &Support, motion: Vec3) -> Vec3 {
        let (from, snap) = (self.local_foot(), self.mover.snap(self.config));
        let obstacles = &mut Default::default();
        self.mover.walk(from, ground, motion, snap, obstacles).foot - from
    }

    /// Stands the character on walkable ground within `reach` metres under it, lets go of any
    /// handhold and reports a landing. False if there is no such ground.
    pub fn land(&mut self, reach: f32) -> bool {
        let reach = if reach > 0.0 {
            reach.min(MAX_REACH)
        } else {
            0.0
        };
        let Some(support) = self.mover.probe_within(self.local_foot(), reach) else {
            return false;
        };
        self.handhold = None;
        self.move_state.velocity.vertical = 0.0;
        self.touch_down(support);
        true
    }

    /// Sets off at `velocity` and reports a jump. End the mode next, and the air takes over.
    pub fn jump(&mut self, velocity: Vec3) {
        self.move_result.note(MovementEvent::Jumped);
        self.take_off();
        self.set_velocity(velocity);
    }
}

/// Changing the velocity with no move, as for the moment at which a mode ends.
impl ModeContext<'_> {
    /// Replaces the whole velocity, with any knockback. On the ground, only its horizontal part counts.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let velocity = finite_within(velocity, SPEED_LIMIT);
        let (inherited, vertical) = match self.move_state.support {
            Some(_) => (Vec3::zeros(), 0.0),
            None => (self.frame.velocity, self.mover.height(velocity)),
        };
        self.move_state.velocity = Velocity {
            own: horizontal(velocity, self.up()),
            knockback: Vec3::zeros(),
            inherited,
            vertical,
        };
        self.move_state.steep = None;
        self.move_result.steep = None;
        self.move_result.velocity = velocity;
    }

    /// Replaces the [part of the velocity that input steers](Self::own_velocity), and leaves the rest.
    pub fn set_own_velocity(&mut self, velocity: Vec3) {
        self.move_state.velocity.own = horizontal(finite_within(velocity, SPEED_LIMIT), self.up());
    }

    /// Call after a [`slide`](Self::slide). Counts the horizontal part of `velocity` as that of what
    /// carries the character, such as a pool on a ship, rather than as its own.
    pub fn count_as_carried(&mut self, velocity: Vec3) {
        let carried = horizontal(finite_within(velocity, SPEED_LIMIT), self.up());
        self.move_state.velocity.own -= carried;
        self.move_state.velocity.inherited += carried;
        self.move_result.velocity -= carried;
    }

    /// Replaces the [`air_heading`](Self::air_heading) until input steers again. Zero clears it.
    pub fn set_air_heading(&mut self, heading: Vec3) {
        self.move_state.air_heading = finite_within(heading, SPEED_LIMIT);
    }
}

/// The rest.
impl ModeContext<'_> {
    /// Uses up a press of the jump button, if one is waiting.
    pub fn take_jump_press(&mut self) -> bool {
        self.move_state.jump.take_press()
    }

    /// Turns the model this way, rather than the way that input asks for.
    pub fn face(&mut self, direction: Vec3) {
        self.facing = Some(finite_within(direction, 1.0));
    }

    /// Gives an upright capsule this height in metres, from the next tick on. Call it in every step.
    ///
    /// The capsule shrinks at once and grows as far as there is room, up to twice its standing
    /// height. The pose has no say in its shape until 0.3 s after the last call.
    pub fn set_height(&mut self, height: f32) {
        let height = height.clamp(
            wire::SMALLEST,
            wire::SMALLEST.max(TALLEST * self.size.standing),
        );
        self.wanted_height = (self.size.is_upright && height.is_finite()).then_some(height);
    }

    /// Has the character's [`CharacterAnimator`](crate::CharacterAnimator) show a clip over its state
    /// machine. Call it in every step, after moving. The clip fades out when the calls stop.
    pub fn show(&mut self, mut cue: Cue) {
        let origin = self.mover.world.origin;
        let outward = match (self.handhold, cue.hands) {
            (Some(handhold), _) => Some(handhold.normal),
            (None, Some(hands)) => direction(horizontal(self.position() - hands, self.up())),
            (None, None) => None,
        };
        let held = self.handhold.map(|handhold| origin + handhold.local_point);
        cue.hands = cue.hands.or(held);
        self.move_result.cue = Some(ShownCue {
            cue,
            mode: Default::default(),
            outward: outward.unwrap_or_default(),
            scale: self.size.scale(),
        });
    }

    /// Ends this mode and lets the mode `M`, which must have been added, take the rest of the step
    /// with this data. The hands keep their hold. Return the result from `step`.
    pub fn switch_to<M: Mode>(&mut self, data: M::Data) -> ModeFlow {
        self.successor = Some(Running::of::<M>(&data));
        ModeFlow::End
    }
}
