//! What input does: it asks for a velocity, and in a step on the ground or in the air it steers towards
//! that, and may jump.

use super::{context::Steering, ModeContext};
use crate::{
    geometry::{approach, direction, horizontal, horizontal_keeping_length, Vec3, TINY},
    sim::{influences::shoving::Pressure, Hit, MovementEvent, Shove},
};

/// The share of the jump speed by which a jump always outruns the slope that it is made on.
const UPHILL_CLEARANCE: f32 = 0.3;
/// Aiming for less than this share of the present speed is braking; a turn at full speed is not.
const SLOWING: f32 = 0.99;

/// The horizontal motion that the character aims for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wish {
    pub velocity: Vec3,
    /// The speed at full input.
    pub top_speed: f32,
    /// A velocity to take at once on the ground, with no acceleration.
    pub exact_on_ground: Option<Vec3>,
    /// Whether that velocity is taken in the air too.
    pub exact_in_air: bool,
}

impl ModeContext<'_> {
    /// Works out this tick's wish from the command, and bends it to get past other characters.
    #[inline]
    pub(super) fn read_input(&mut self, is_crouching: bool) {
        let (command, up) = (self.command, self.up());
        let top_speed = command.top_speed(self.config, is_crouching);
        let given = command.velocity.map(|it| horizontal_keeping_length(it, up));
        let asked = Wish {
            velocity: given.unwrap_or(horizontal_keeping_length(command.direction, up) * top_speed),
            top_speed,
            exact_on_ground: given.or(command.root_motion.map(|it| horizontal(it, up))),
            exact_in_air: given.is_some(),
        };
        let avoiding = self.among_characters(asked);
        self.wish = avoiding.unwrap_or(asked);
        self.unsteered = avoiding.map(|_| asked.velocity);
        self.move_result.wanted_velocity = asked.velocity;
        self.move_result.steered_velocity = self.wish.velocity;
    }

    /// What is `asked` for, changed to give way to a shove or to get past other characters. `None` if
    /// it needs no change.
    #[inline]
    fn among_characters(&mut self, asked: Wish) -> Option<Wish> {
        let (mover, foot) = (self.mover, self.move_result.foot);
        self.move_result.shove = Shove::default();
        if self.move_state.is_grounded() && self.move_state.attachment.is_none() {
            let pressure = Pressure::on(mover, foot);
            if self.config.shoves_characters {
                self.move_result.shove = Shove {
                    velocity: asked.velocity,
                    is_own: true,
                };
                // Two that shove get past each other as any two do.
                if !pressure.is_from_shover() {
                    return None;
                }
            } else if !pressure.is_empty() {
                let (wish, passed_on) = pressure.give_way(asked, mover.up);
                self.move_result.shove = passed_on;
                return Some(wish);
            }
        }
        self.move_state.avoid(mover, foot, asked)
    }

    pub(super) fn scale_wish(&mut self, factor: f32) {
        self.wish.velocity *= factor;
        self.wish.top_speed *= factor;
        self.wish.exact_on_ground = self.wish.exact_on_ground.map(|exact| exact * factor);
    }

    /// Input acts once in a step, even if the ground and the air share the step.
    pub(super) fn steer(&mut self) -> Steering {
        if let Some(steering) = self.steering {
            return steering;
        }
        let before = self.move_state.velocity.own;
        let exact = self.accelerate();
        let after = self.move_state.velocity.own;
        self.try_jump();
        *self.steering.insert(Steering {
            // The mean makes the distance covered the same at any tick rate.
            velocity: exact.unwrap_or((before + after) / 2.0),
            peak_speed: before.norm().max(after.norm()),
        })
    }

    pub(super) fn meet(&mut self, hits: &[Hit]) {
        self.move_result.meet(hits);
        if let Some(last) = hits.last() {
            self.move_state.blocked_by = direction(horizontal(last.normal, self.mover.up));
        }
    }

    /// Changes the character's own velocity. Returns it if it was set rather than approached.
    fn accelerate(&mut self) -> Option<Vec3> {
        let (wish, config, grounded) = (&self.wish, self.config, self.move_state.is_grounded());
        let is_sinking = self.velocity_in_frame().vertical <= 0.0;
        let (grip, factor) = self
            .underfoot()
            .map_or((1.0, 1.0), |ground| (ground.grip, ground.speed_factor));
        let move_state = &mut *self.move_state;
        let own = &mut move_state.velocity.own;
        // Pressing on a wall keeps the speed, so that all of it is there once past the corner. That
        // stored speed must not delay turning away.
        if let Some(wall) = move_state
            .blocked_by
            .take()
            .filter(|w| wish.velocity.dot(w) >= 0.0)
        {
            *own -= wall * own.dot(&wall).min(0.0);
        }
        let exact = wish.exact_on_ground.map(|exact| exact * factor);
        if let Some(exact) = exact.filter(|_| {
            grounded && grip >= 1.0 || !grounded && wish.exact_in_air && move_state.steep.is_none()
        }) {
            *own = exact;
            return Some(exact);
        }
        if let Some(ground) = move_state.support.filter(|_| grip < 1.0) {
            // The feet must make up for what the slope does to them.
            *own +=
                horizontal(ground.normal, self.mover.up) * self.gravity * (1.0 - grip) * self.dt;
        }
        let mut target = exact.filter(|_| grounded).unwrap_or(wish.velocity * factor);
        let has_input = target.norm() > TINY;
        let rate = match (grounded, has_input) {
            (true, _) if target.norm() < own.norm() * SLOWING => config.braking,
            (true, _) => config.acceleration,
            (false, true) => config.air_control,
            (false, false) if exact.is_some() => 0.0,
            (false, false) => config.air_braking,
        };
        if exact.is_some() && !grounded && !wish.exact_in_air && move_state.take_off_speed > TINY {
            target *= move_state.take_off_speed / wish.top_speed.max(TINY);
        }
        // On a steep face input steers across it and away, and does not hold the slide back.
        let face = move_state
            .steep
            .map(|normal| horizontal(normal, self.mover.up));
        if let Some(downhill) = face.and_then(direction).filter(|_| is_sinking) {
            let slide = downhill * (own.dot(&downhill) - target.dot(&downhill)).max(0.0);
            target = (target + slide).cap_magnitude(own.norm().max(target.norm()));
        }
        *own = approach(*own, target, rate * grip * self.dt);
        None
    }

    fn try_jump(&mut self) {
        let (config, up, grounded) = (self.config, self.mover.up, self.move_state.is_grounded());
        let jump_speed = (2.0 * self.gravity.max(0.0) * config.jump_height).sqrt();
        let allowed = jump_speed > 0.0 && !self.command.jump_vetoed;
        if self
            .move_state
            .jump
            .advance(config, grounded, allowed, self.dt)
        {
            let ground = self.move_state.support.map(|support| support.normal);
            self.move_result.note(MovementEvent::Jumped);
            self.take_off();
            let velocity = &mut self.move_state.velocity;
            let uphill = ground.map_or(0.0, |normal| -velocity.own.dot(&normal) / normal.dot(&up));
            velocity.vertical = jump_speed.max(uphill + UPHILL_CLEARANCE * jump_speed);
            // A rising lift adds to a jump, but a sinking one does not swallow it.
            velocity.inherited -= up * velocity.inherited.dot(&up).min(0.0);
            self.move_state.may_cut_jump = true;
        }
        if !self.command.jump_held && std::mem::take(&mut self.move_state.may_cut_jump) {
            let vertical = &mut self.move_state.velocity.vertical;
            *vertical -= vertical.max(0.0) * (1.0 - config.release_factor);
        }
    }
}
