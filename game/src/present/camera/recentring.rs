//! Swings the view round behind a moving character.

use super::{view::Look, Framing, Step};
use crate::geometry::{angle_about, horizontal, saved_fields, smoothstep, visit_as_saved};

/// Seconds over which the swing gathers speed once the delay is over.
const ONSET_TIME: f32 = 0.5;
/// The speed, in the character's heights per second, from which the swing is at full speed: a walk.
const FULL_PACE: f32 = 0.8;
/// Degrees between the view and the motion over which the swing fades out. The keys steer by the
/// view, so following a character that runs at the camera would spin both for ever.
const FADE_FROM: f32 = 110.0;
const FADE_TO: f32 = 150.0;

#[derive(Clone, Debug, Default)]
pub struct Recentring {
    /// Seconds since the view was last turned by anything else, up to the end of the onset.
    idle_time: f32,
}

saved_fields!(Recentring: idle_time);
visit_as_saved!(Recentring);

impl Recentring {
    /// Starts the delay again.
    pub fn interrupt(&mut self) {
        self.idle_time = 0.0;
    }

    /// `height` is the character's, in metres.
    pub fn turn(&mut self, look: Look, step: Step, framing: &Framing, height: f32) -> Look {
        let delay = framing.recentre_delay;
        let before = self.idle_time;
        self.idle_time = (before + step.seconds).min(delay + ONSET_TIME);
        if framing.recentre_speed == 0.0 {
            return look;
        }
        let velocity = horizontal(step.own_velocity, look.up);
        let angle = angle_about(look.heading, velocity, look.up);
        let onset = smoothstep((before + step.seconds / 2.0 - delay) / ONSET_TIME);
        let pace = (velocity.norm() / (FULL_PACE * height)).min(1.0);
        let fade = smoothstep((FADE_TO - angle.abs().to_degrees()) / (FADE_TO - FADE_FROM));
        let rate = framing.recentre_speed.to_radians() * onset * pace * fade;
        if rate == 0.0 {
            return look;
        }
        // The view turns at `rate` times the sine of the angle. This is that motion's exact result.
        let left = 2.0 * ((angle / 2.0).tan() * (-rate * step.seconds).exp()).atan();
        look.turned((angle - left).to_degrees(), 0.0)
    }
}
