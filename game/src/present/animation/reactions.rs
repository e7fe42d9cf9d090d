//! A hard landing and a slide, shown over whichever state the machine is in.

use super::{
    overlay::{Overlay, Rank},
    stack::OverlayStack,
};
use fyrox::core::visitor::prelude::*;

/// Seconds that each takes to show fully, and to go.
const LANDING_BLEND: (f32, f32) = (0.05, 0.22);
const SLIDE_BLEND: (f32, f32) = (0.15, 0.15);
/// The landing's weight on the move, which leaves the legs some of their stride.
const MOVING_WEIGHT: f32 = 0.65;
/// Seconds on a steep face before it is a slide and no mere brush, and off it before that is over.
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
    fn towards(
        &mut self,
        wanted: f32,
        (rise, fall): (f32, f32),
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let Some(overlay) = self.overlay else {
            return;
        };
        self.weight += (wanted - self.weight).clamp(-dt / fall, dt / rise);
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
        let show = |fade: &mut Fade, stack: &mut OverlayStack, clip: &str, loops| {
            if fade.overlay.is_none() && !clip.is_empty() {
                fade.overlay = stack.show_below(clip, Rank::Reaction, loops);
            }
        };
        let is_hard = input
            .impact
            .is_some_and(|impact| impact >= settings.hard_landing_speed);
        if is_hard {
            show(&mut self.landing, stack, settings.hard_landing_clip, false);
        }
        let clip = self.landing.overlay.and_then(|overlay| stack.clip(overlay));
        let has_time = clip.is_some_and(|clip| {
            if is_hard {
                clip.rewind();
            }
            let left = clip.time_slice().end - clip.time_position();
            left > (LANDING_BLEND.1 * clip.speed()).min(clip.length() / 2.0)
        });
        let weight = match input.is_moving {
            true => MOVING_WEIGHT,
            false => 1.0,
        };
        let wanted = weight * f32::from(has_time && input.is_grounded);
        self.landing.towards(wanted, LANDING_BLEND, stack, dt);

        let change = if input.is_sliding { dt } else { -dt };
        self.sliding_for = (self.sliding_for + change).clamp(0.0, SLIDE_DELAY);
        self.is_sliding = !input.is_grounded
            && (self.sliding_for >= SLIDE_DELAY || self.is_sliding && self.sliding_for > 0.0);
        if self.is_sliding {
            show(&mut self.slide, stack, settings.slide_clip, true);
        }
        self.slide
            .towards(self.is_sliding.into(), SLIDE_BLEND, stack, dt);
    }
}
