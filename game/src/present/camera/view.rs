//! The direction of the view: its up, its yaw and its pitch.

use super::CameraRig;
use crate::geometry::{angle_about, direction, horizontal, shortest_turn, turn_about, Vec3};
use fyrox::core::algebra::Vector2;
use std::mem::take;

/// Degrees above and below the horizontal that the view may tilt by. At 90 the view would flip.
const MAX_LOOK_UP: f32 = 70.0;
const MAX_LOOK_DOWN: f32 = 85.0;
/// Degrees per second at which the view follows a character that is turned over at once.
const TURN_OVER_RATE: f32 = 720.0;

#[derive(Clone, Copy)]
pub struct Look {
    pub up: Vec3,
    /// A unit vector at right angles to `up`.
    pub heading: Vec3,
    /// Degrees downwards.
    pub pitch: f32,
}

impl Look {
    pub fn forward(&self) -> Vec3 {
        let pitch = self.pitch.to_radians();
        self.heading * pitch.cos() - self.up * pitch.sin()
    }

    pub fn right(&self) -> Vec3 {
        self.heading.cross(&self.up)
    }

    /// Takes degrees to the left and downwards.
    pub fn turned(self, left: f32, down: f32) -> Self {
        Self {
            heading: turn_about(self.up, left.to_radians()) * self.heading,
            pitch: limit_pitch(self.pitch + down),
            ..self
        }
    }
}

fn limit_pitch(pitch: f32) -> f32 {
    pitch.clamp(-MAX_LOOK_UP, MAX_LOOK_DOWN)
}

/// The heading at a yaw of zero: +Z, tilted as +Y would be to become `up`.
fn zero_heading(up: Vec3) -> Vec3 {
    shortest_turn(Vec3::y(), up, Vec3::z()) * Vec3::z()
}

impl CameraRig {
    /// Takes degrees. Returns false, and does not turn, unless the turn is finite.
    pub fn orbit(&mut self, right: f32, down: f32) -> bool {
        let turn = self.pending_turn + Vector2::new(right, down);
        let is_finite = turn.x.is_finite() && turn.y.is_finite();
        if is_finite {
            self.pending_turn = turn;
            if turn != Vector2::zeros() {
                self.recentring.interrupt();
            }
        }
        is_finite
    }

    /// Degrees to the left, from -180 to 180, with the turns that are yet to be made.
    pub fn yaw(&self) -> f32 {
        let up = self.up.unwrap_or_else(Vec3::y);
        let yaw_of = |heading| angle_about(zero_heading(up), heading, up).to_degrees();
        let yaw = self.pending_yaw.or(self.heading.map(yaw_of));
        let yaw = yaw.unwrap_or(0.0) - self.pending_turn.x;
        180.0 - (180.0 - yaw).rem_euclid(360.0)
    }

    /// Degrees downwards, with the turns that are yet to be made.
    pub fn pitch(&self) -> f32 {
        let pitch = self.pending_pitch.unwrap_or(self.pitch + self.lock.tilt());
        limit_pitch(pitch + self.pending_turn.y)
    }

    pub fn set_yaw(&mut self, degrees: f32) {
        self.pending_yaw = Some(degrees % 360.0);
        self.pending_turn.x = 0.0;
        self.recentring.interrupt();
    }

    pub fn set_pitch(&mut self, degrees: f32) {
        self.pending_pitch = Some(limit_pitch(degrees));
        self.pending_turn.y = 0.0;
    }

    /// Turns the view's up towards `wanted`, and the heading with it. Returns the new up.
    pub(super) fn turn_over(&mut self, wanted: Vec3, dt: f32) -> Vec3 {
        let (Some(up), Some(heading)) = (self.up.replace(wanted), &mut self.heading) else {
            return wanted;
        };
        let turn = shortest_turn(up, wanted, *heading);
        let share = TURN_OVER_RATE.to_radians() * dt / turn.angle();
        if share < 1.0 {
            *heading = turn.powf(share) * *heading;
            return *self.up.insert((turn.powf(share) * up).normalize());
        }
        *heading = turn * *heading;
        wanted
    }

    /// The view after the turns that were asked for, and the ground's turn, which is in radians.
    pub(super) fn asked_look(
        &mut self,
        first_look: impl Fn() -> Vec3,
        ground_turn: f32,
        up: Vec3,
    ) -> Look {
        let last_heading = self.heading.unwrap_or_else(|| {
            let look = first_look();
            self.pitch = -look.dot(&up).clamp(-1.0, 1.0).asin().to_degrees();
            look
        });
        if let Some(pitch) = self.pending_pitch.take() {
            self.pitch = pitch;
            self.lock.clear_tilt();
        }
        let (from, turn) = match self.pending_yaw.take() {
            Some(yaw) => (zero_heading(up), yaw.to_radians()),
            None => (last_heading, ground_turn),
        };
        let [right, down] = take(&mut self.pending_turn).into();
        let turned = turn_about(up, turn - right.to_radians()) * from;
        let heading = direction(horizontal(turned, up))
            .or_else(|| direction(up.cross(&Vec3::x())))
            .unwrap_or_else(Vec3::z);
        let pitch = limit_pitch(self.pitch + down);
        Look { up, heading, pitch }
    }
}
