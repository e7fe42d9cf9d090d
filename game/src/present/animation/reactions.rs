//! A hard landing and a slide, shown over whichever state the machine is in.

use super::{
    overlay::{Overlay, Rank},
    stack::OverlayStack,
};
use fyrox::core::visitor::prelude::*;

/// Seconds that an overlay takes to fade in and out.
#[derive(Clone, Copy)]
struct BlendTimes {
    fade_in: f32,
    fade_out: f32,
}

const LANDING_BLEND: BlendTimes = BlendTimes {
    fade_in: 0.05,
    fade_out: 0.22,
};
const SLIDE_BLEND: BlendTimes = BlendTimes {
    fade_in: 0.15,
    fade_out: 0.15,
};
/// The landing's weight on the move, which leaves the legs some of their stride.
const MOVING_WEIGHT: f32 = 0.65;
/// Seconds on a steep face before the slide starts, and off the face before it ends. A brush is shorter.
const SLIDE_DELAY: f32 = 0.1;

/// The animator's settings for its reactions. A clip with an empty name is not played.
pub struct ReactionSettings<'a> {
    pub hard_landing_clip: &'a str,
    /// In m/s.
    pub hard_landing_speed: f32,
    pub slide_clip: &'a str,
}

/// What the character does in this tick.
#[derive(Default)]
pub struct ReactionInput {
    /// In m/s, on the tick of a landing.
    pub impact: Option<f32>,
    pub is_grounded: bool,
    pub is_moving: bool,
    pub is_sliding: bool,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Fade {
    overlay: Option<Overlay>,
    weight: f32,
}

impl Fade {
    /// Does nothing if the overlay is playing already, or `clip` is empty.
    fn start(&mut self, stack: &mut OverlayStack, clip: &str, is_loop: bool) {
        if self.overlay.is_none() && !clip.is_empty() {
            self.overlay = stack.show_below(clip, Rank::Reaction, is_loop);
        }
    }

    /// Moves the weight towards `wanted`, and removes the overlay when it has faded out.
    fn towards(&mut self, wanted: f32, times: BlendTimes, stack: &mut OverlayStack, dt: f32) {
        let Some(overlay) = self.overlay else {
            return;
        };
        self.weight += (wanted - self.weight).clamp(-dt / times.fade_out, dt / times.fade_in);
        stack.set_weight(overlay, self.weight);
        if self.weight <= 0.0 {
            stack.remove(overlay);
            *self = Self::default();
        }
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Reactions {
    landing: Fade,
    slide: Fade,
    /// Counts up to `SLIDE_DELAY` on a steep face, and down to 0 off it.
    sliding_for: f32,
    is_sliding: bool,
}

impl Reactions {
    pub fn update(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        self.update_landing(settings, input, stack, dt);
        self.update_slide(settings, input, stack, dt);
    }

    fn update_landing(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let is_hard = input
            .impact
            .is_some_and(|impact| impact >= settings.hard_landing_speed);
        if is_hard {
            self.landing.start(stack, settings.hard_landing_clip, false);
        }
        let clip = self.landing.overlay.and_then(|overlay| stack.clip(overlay));
        let has_time_left = clip.is_some_and(|clip| {
            if is_hard {
                clip.rewind();
            }
            let left = clip.time_slice().end - clip.time_position();
            left > (LANDING_BLEND.fade_out * clip.speed()).min(clip.length() / 2.0)
        });
        let wanted = if !has_time_left || !input.is_grounded {
            0.0
        } else if input.is_moving {
            MOVING_WEIGHT
        } else {
            1.0
        };
        self.landing.towards(wanted, LANDING_BLEND, stack, dt);
    }

    fn update_slide(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let change = if input.is_sliding { dt } else { -dt };
        self.sliding_for = (self.sliding_for + change).clamp(0.0, SLIDE_DELAY);
        self.is_sliding = !input.is_grounded
            && (self.sliding_for >= SLIDE_DELAY || self.is_sliding && self.sliding_for > 0.0);
        if self.is_sliding {
            self.slide.start(stack, settings.slide_clip, true);
        }
        let wanted = if self.is_sliding { 1.0 } else { 0.0 };
        self.slide.towards(wanted, SLIDE_BLEND, stack, dt);
    }
}
