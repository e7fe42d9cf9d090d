//! Rising, falling, sliding down steep faces, and landing.

use super::ModeContext;
use crate::{
    geometry::horizontal,
    sim::{
        mover::{Flight, Velocity},
        MovementEvent, Support,
    },
};

pub const NAME: &str = "air";

impl ModeContext<'_> {
    /// Flies for the rest of the step. Returns whether the character has landed, with time left.
    pub(super) fn step_in_air(&mut self) -> bool {
        let own = self.steer().velocity;
        let (from, dt) = (self.local_foot(), self.take_time());
        // Half of gravity before the move and half after it give the exact arc.
        self.fall(dt / 2.0);
        let before = self.velocity_in_frame();
        let flight = self.mover.fly(
            from,
            Velocity { own, ..before },
            dt,
            self.move_state.steep,
            self.speed_limit(own.norm(), dt),
        );
        self.move_result.foot = flight.slide.foot;
        self.meet(&flight.slide.hits);
        if let Some((support, share_left)) = flight.landing {
            self.time_left = share_left * dt;
            self.move_result.air_time += dt - self.time_left;
            self.touch_down(support);
            return true;
        }
        self.move_result.air_time += dt;
        self.keep_deflection(&before, &flight);
        self.fall(dt / 2.0);

        let (after, move_state) = (flight.velocity, &mut *self.move_state);
        self.move_result.velocity =
            after.own + after.knockback + self.mover.up * move_state.velocity.vertical;
        let sunk = self.mover.height(from - flight.slide.foot);
        move_state.drop_left = move_state.drop_left.map(|left| left - sunk.abs());
        if move_state.drop_left.is_none_or(|left| left <= 0.0) {
            self.start_falling();
        }
        false
    }

    /// A slide down a steep face gathers speed, but a fall that clips an edge is not shot sideways.
    fn speed_limit(&self, speed: f32, dt: f32) -> f32 {
        let is_sliding = self.move_state.steep.is_some() && !self.is_grounded();
        let gain = match is_sliding {
            true => self.gravity.abs() * self.config.fall_multiplier.max(1.0) * dt,
            false => 0.0,
        };
        (speed + gain).max(self.wish.top_speed)
    }

    /// Takes over what obstacles did to the velocity that the flight began with.
    fn keep_deflection(&mut self, before: &Velocity, flight: &Flight) {
        let (after, velocity) = (flight.velocity, &mut self.move_state.velocity);
        // Only a slide changes the character's own velocity; walls leave the intent as it is.
        if flight.steep.is_some() && before.vertical <= 0.0 {
            velocity.own = after.own;
        }
        velocity.knockback = after.knockback;
        velocity.inherited += horizontal(after.inherited - before.inherited, self.mover.up);
        velocity.vertical = after.vertical - (before.vertical - velocity.vertical);
        self.move_state.steep = flight.steep.map(|hit| hit.normal);
        self.move_result.steep = flight.steep;
    }

    /// Going up and going down are as seen from the ground that was left, so that a jump in a lift
    /// is like any other.
    fn fall(&mut self, dt: f32) {
        let before = self.move_state.velocity.vertical;
        let mut vertical = before - self.gravity * dt;
        if vertical < 0.0 && self.gravity > 0.0 {
            let gained_going_down = before.min(0.0) - vertical;
            vertical -= gained_going_down * (self.config.fall_multiplier - 1.0);
        }
        // Game code may throw the body down faster than it can fall.
        self.move_state.velocity.vertical = vertical.max(-self.config.max_fall_speed.max(-before));
    }

    pub(super) fn touch_down(&mut self, support: Support) {
        let (move_state, result) = (&mut *self.move_state, &mut *self.move_result);
        let velocity = move_state.velocity;
        if move_state.is_falling {
            // In the world. The ground's own speed is added once its motion is known.
            let impact_speed = -self.mover.height(velocity.inherited) - velocity.vertical;
            result.note(MovementEvent::Landed { impact_speed });
            move_state.jump.land();
        }
        // Speed gained by sliding, or from the last platform, would skid across this ground.
        let top_speed = self.wish.top_speed.max(self.wish.velocity.norm());
        move_state.velocity = Velocity {
            own: velocity.own.cap_magnitude(top_speed),
            knockback: velocity.knockback,
            ..Default::default()
        };
        move_state.support = Some(support);
        move_state.steep = None;
        move_state.drop_left = None;
        move_state.is_falling = false;
        move_state.may_cut_jump = false;
        result.steep = None;
        result.velocity = move_state.velocity.own + velocity.knockback;
    }
}
