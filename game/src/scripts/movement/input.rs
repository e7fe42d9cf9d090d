//! What game code has asked for.

use super::SlopeMovement;
use crate::geometry::{level, level_keeping_length, Vec3};

/// Metres per second. Caps what game code may ask for, so that no arithmetic overflows.
pub const SPEED_LIMIT: f32 = 1000.0;

#[derive(Clone, Debug, Default)]
pub struct Input {
    // Held until set again.
    pub direction: Vec3,
    pub velocity: Option<Vec3>,
    pub root_motion: Option<Vec3>,
    pub facing: Option<Vec3>,
    pub sprint: bool,
    pub crouch: bool,
    pub jump_vetoed: bool,
    pub jump_vetoed_by_animation: bool,
    pub jump_released: bool,
    pub sends_messages: bool,
    // Used up by the next update.
    pub jump_pressed: bool,
    pub knockback: Vec3,
    pub launch: Option<Vec3>,
    pub teleport: Option<Vec3>,
}

/// The horizontal motion that the character aims for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wish {
    pub velocity: Vec3,
    /// The speed at full input.
    pub top_speed: f32,
    /// A velocity to take at once on the ground, with no acceleration.
    pub exact_on_ground: Option<Vec3>,
    /// Whether that holds in the air too.
    pub exact_in_air: bool,
}

impl Input {
    pub fn wish(&self, settings: &SlopeMovement, crouching: bool, up: Vec3) -> Wish {
        let normal = *settings.move_speed;
        let top_speed = match (crouching, self.sprint) {
            (true, _) => settings.speed.crouch.min(normal),
            (false, true) => settings.speed.sprint.max(normal),
            (false, false) => normal,
        };
        let given = self.velocity.map(|v| level_keeping_length(v, up));
        Wish {
            velocity: given.unwrap_or(level_keeping_length(self.direction, up) * top_speed),
            top_speed,
            exact_on_ground: given.or(self.root_motion.map(|v| level(v, up))),
            exact_in_air: given.is_some(),
        }
    }

    /// Forgets the requests that last for one update.
    pub fn clear_presses(&mut self) {
        self.jump_pressed = false;
        self.knockback = Vec3::zeros();
        self.launch = None;
    }
}
