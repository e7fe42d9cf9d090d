//! Rising, falling, sliding down steep faces, and landing.

use super::{Mode, ModeContext, ModeFlow};
use crate::{
    geometry::level,
    sim::{mover::Velocity, MovementEvent, Support},
};

/// Ends with a landing.
pub struct Air;

impl Mode for Air {
    const NAME: &'static str = "air";
    type Data = ();

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        let (own, _) = character.steer();
        let (mover, dt) = (character.mover, character.take_time());
        // Half of gravity before the move and half after it give the exact arc.
        character.fall(dt / 2.0);
        let (travel, before) = (&character.travel, character.velocity_in_frame());
        // A slide gathers speed, but a fall that clips an edge is not shot sideways.
        let is_sliding = travel.steep.is_some() && !travel.is_grounded();
        let gain = character.gravity.abs() * character.config.fall_multiplier.max(1.0) * dt;
        let fastest =
            (own.norm() + if is_sliding { gain } else { 0.0 }).max(character.wish.top_speed);
        let from = character.path.foot;
        let flight = mover.fly(from, Velocity { own, ..before }, dt, travel.steep, fastest);
        character.path.foot = flight.slide.foot;
        character.meet(&flight.slide.hits);
        if let Some((support, share_left)) = flight.landing {
            character.time_left = share_left * dt;
            character.path.air_time += dt - character.time_left;
            character.land(support);
            return ModeFlow::End;
        }
        character.path.air_time += dt;

        // Only a slide changes the character's own velocity; walls leave the intent as it is.
        let slides = flight.steep.is_some() && before.vertical <= 0.0;
        let (after, velocity) = (flight.velocity, &mut character.travel.velocity);
        if slides {
            velocity.own = after.own;
        }
        velocity.knockback = after.knockback;
        velocity.inherited += level(after.inherited - before.inherited, mover.up);
        velocity.vertical = after.vertical - (before.vertical - velocity.vertical);
        character.travel.steep = flight.steep.map(|hit| hit.normal);
        character.path.steep = flight.steep;
        character.fall(dt / 2.0);

        let travel = &mut *character.travel;
        character.path.velocity = after.own + after.knockback + mover.up * travel.velocity.vertical;
        let sunk = mover.height(from - flight.slide.foot);
        travel.drop_left = travel.drop_left.map(|left| left - sunk.abs());
        if travel.drop_left.is_none_or(|left| left <= 0.0) {
            character.start_falling();
        }
        ModeFlow::Continue
    }
}

impl ModeContext<'_> {
    /// Going up and going down are as seen from the ground that was left, so that a jump in a lift
    /// is like any other.
    fn fall(&mut self, dt: f32) {
        let before = self.travel.velocity.vertical;
        let mut vertical = before - self.gravity * dt;
        if vertical < 0.0 && self.gravity > 0.0 {
            let gained_going_down = before.min(0.0) - vertical;
            vertical -= gained_going_down * (self.config.fall_multiplier - 1.0);
        }
        // Game code may throw the body down faster than it can fall.
        self.travel.velocity.vertical = vertical.max(-self.config.max_fall_speed.max(-before));
    }

    pub(in crate::sim) fn land(&mut self, support: Support) {
        let travel = &mut *self.travel;
        if travel.is_falling {
            // In the world. The ground's own speed is added once its motion is known.
            let impact_speed =
                -self.mover.height(travel.velocity.inherited) - travel.velocity.vertical;
            self.path.note(MovementEvent::Landed { impact_speed });
            travel.jump.land();
        }
        // Speed gained by sliding, or from the last platform, would skid across this ground.
        let top_speed = self.wish.top_speed.max(self.wish.velocity.norm());
        travel.velocity = Velocity {
            own: travel.velocity.own.cap_magnitude(top_speed),
            knockback: travel.velocity.knockback,
            ..Default::default()
        };
        travel.support = Some(support);
        (travel.steep, travel.drop_left, self.path.steep) = (None, None, None);
        (travel.is_falling, travel.may_cut_jump) = (false, false);
        self.path.velocity = travel.velocity.own + travel.velocity.knockback;
    }
}
