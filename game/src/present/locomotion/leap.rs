//! A running jump, and a jump in the air, as one long stride of the character's own run.
//!
//! The run plays on to the next push off, and then slowly through its flight for as long as the jump
//! lasts. So it suits any model, and comes down in step.

use super::{gaits::phase_gap, GaitSettings, Gaits, LocomotionInput};
use crate::{
    geometry::{ease, saved_fields, smoothstep},
    present::animation::{BlendTimes, OverlayId, OverlayOptions, OverlayStack, Rank},
};

const BLEND: BlendTimes = BlendTimes {
    fade_in: 0.12,
    fade_out: 0.2,
};
/// The phases of the push off and of the reach for the ground, from that at which the legs are widest.
const PUSH_OFF: f32 = -0.1;
const REACHING: f32 = 0.04;
/// The least share of a cycle that is played up to the push off, which else goes to the other leg.
const LEAST_RUN_UP: f32 = -0.04;
/// Seconds in which the legs follow the flight, and the most cycles a second that they go at.
const FOLLOW_TIME: f32 = 0.05;
const FASTEST: f32 = 2.0;
/// Cycles a second by which it catches up with the gait after the landing.
const CATCH_UP: f32 = 0.6;
/// The multiple of the take-off's speed at which a leap has become a fall.
const FALLING: f32 = 1.5;
/// The stride of a jump with no speed, and the longest.
const SHORTEST_STRIDE: f32 = 0.7;
const LONGEST_STRIDE: f32 = 1.1;
/// The cosine of 50°. A character that strafes further from its front than this does not leap.
const AHEAD: f32 = 0.64;

#[derive(Clone, Debug, Default)]
pub struct Leap {
    overlay: Option<OverlayId>,
    /// The run's place in the list of gaits.
    gait: usize,
    /// The gait's phase, which is not wrapped, and the phase at which the legs are widest.
    phase: f32,
    widest: f32,
    /// The upward m/s of the take-off. `None` once the character is down again.
    take_off_speed: Option<f32>,
    /// Whether the character has jumped since it left the ground.
    has_jumped: bool,
}

saved_fields!(Leap: overlay, gait, phase, widest, take_off_speed, has_jumped);

impl Leap {
    /// The stride over the clip's, while in the air.
    pub fn stride(&self, input: &LocomotionInput, settings: &GaitSettings) -> Option<f32> {
        let share =
            smoothstep(input.velocity.dot(input.front) / settings.run_speed.max(f32::MIN_POSITIVE));
        self.take_off_speed
            .map(|_| SHORTEST_STRIDE + (LONGEST_STRIDE - SHORTEST_STRIDE) * share)
    }

    pub fn update(
        &mut self,
        input: &LocomotionInput,
        settings: &GaitSettings,
        gaits: &mut Gaits,
        stack: &mut OverlayStack,
    ) {
        let is_ahead = !input.is_strafing || input.way.dot(input.front) > AHEAD;
        let runs =
            input.is_running && is_ahead && input.velocity.length() > settings.run_speed / 2.0;
        if input.has_jumped && input.is_airborne && (runs || self.has_jumped) {
            self.start(input, settings, gaits, stack);
        }
        self.has_jumped = input.is_airborne && (self.has_jumped || input.has_jumped);
        self.take_off_speed
            .take_if(|speed| !input.is_airborne || input.vertical_speed < -FALLING * *speed);
        match self.take_off_speed {
            Some(speed) => {
                let flown = ((speed - input.vertical_speed) / (2.0 * speed)).clamp(0.0, 1.0);
                let wanted = self.widest + PUSH_OFF + (REACHING - PUSH_OFF) * flown;
                let change = (wanted - self.phase) * ease(input.dt, FOLLOW_TIME);
                self.phase += change.clamp(0.0, FASTEST * input.dt);
                gaits.set_phase(self.phase, stack);
            }
            None if input.is_grounded => {
                self.phase += gaits.advance;
                // The gait may be cut to another phase, and nothing would smooth that here.
                let gap = phase_gap(self.phase, gaits.phase);
                self.phase += gap.clamp(-CATCH_UP * input.dt, CATCH_UP * input.dt);
            }
            None => {}
        }
        let share = gaits.share_at(self.gait, self.phase);
        let Some((overlay, share)) = self.overlay.and_then(|id| stack.hold(id)).zip(share) else {
            (self.overlay, self.take_off_speed) = (None, None);
            return;
        };
        overlay.seek(share);
        // No foot comes down for the run's signals to mark.
        overlay.mute();
        overlay.fade_towards(
            if self.take_off_speed.is_some() {
                1.0
            } else {
                0.0
            },
            input.dt,
        );
        if overlay.fade <= 0.0 {
            self.overlay = None;
        }
    }

    fn start(
        &mut self,
        input: &LocomotionInput,

        settings: &GaitSettings,
        gaits: &mut Gaits,
        stack: &mut OverlayStack,
    ) {
        if self.overlay.is_none() {
            let Some(gait) = gaits.leaping_gait(settings) else {
                return;
            };
            let options = OverlayOptions {
                rank: Rank::Leap,
                is_loop: true,
                blend: BLEND,
                ..Default::default()
            };
            self.overlay = stack.show(&settings.clip_speeds[gait].clip, options);
            (self.gait, self.phase) = (gait, gaits.phase);
        }
        // A second jump goes off the other leg.
        let run_up = if self.take_off_speed.is_some() {
            -PUSH_OFF
        } else {
            LEAST_RUN_UP
        };
        self.widest = ((self.phase + run_up - PUSH_OFF) * 2.0).ceil() / 2.0;
        self.take_off_speed = Some(input.vertical_speed).filter(|speed| *speed > 0.0);
    }
}
