//! Lets the focus trail behind a character that moves over the ground.
//!
//! The trail grows from the character's own velocity and not from its position. So a platform, a
//! teleport or a shift of the origin can add nothing to it.

use crate::geometry::{ease, horizontal, saved_fields, turn_about, visit_as_saved, Vec3};
use crate::present::camera::{Step, REFRAME_TIME};

/// The longest trail, as a share of the camera's distance. It keeps the character in view, and off
/// the camera when it runs that way.
const MAX_SHARE: f32 = 0.4;

#[derive(Clone, Debug, Default)]
pub struct Lag {
    /// From where the focus would be with no lag, in metres.
    pub offset: Vec3,
}

saved_fields!(Lag: offset);
visit_as_saved!(Lag);

impl Lag {
    /// The body has `moved` so far in the `step`. `time` is the lag in seconds, and `distance` the
    /// camera's in metres.
    pub fn trail(&mut self, step: Step, moved: Vec3, time: f32, distance: f32) {
        if step.seconds == 0.0 {
            return;
        }
        // A character that speeds up goes less far than its new speed says. Trailing by more than
        // it has gone would move the camera backwards.
        let mean_speed = (moved / step.seconds - step.ground_velocity).norm();
        let velocity = step.own_velocity.cap_magnitude(mean_speed);
        let steady = (-velocity * time).cap_magnitude(MAX_SHARE * distance);
        self.offset = self.offset.lerp(&steady, ease(step.seconds, time));
    }

    /// For a view that has no lag.
    pub fn close_up(&mut self, dt: f32) {
        self.offset *= 1.0 - ease(dt, REFRAME_TIME);
    }

    /// Turns the trail with the ground, by radians, and keeps it horizontal.
    pub fn turn(&mut self, up: Vec3, ground_turn: f32) {
        self.offset = horizontal(turn_about(up, ground_turn) * self.offset, up);
    }
}
