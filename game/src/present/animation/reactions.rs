//! Jumps, landings and slides, shown over whichever state the machine is in.
//!
//! Each cuts in at once, and inertialization takes the pose there.

use super::{machine, BlendTimes, OverlayId, OverlayOptions, OverlayStack, Rank};
use fyrox::core::visitor::prelude::*;

/// Seconds that a reaction takes to fade out.
const FADE_OUT: f32 = 0.22;
/// Seconds that a slide takes to fade in and out.
const SLIDE_FADE: f32 = 0.15;
/// How far a hard landing fades in on the move, which leaves the legs some of their stride.
const MOVING_FADE: f32 = 0.6;
/// The share of `hard_landing_speed` from which a landing shows fully.
const FULL_LANDING: f32 = 0.5;
/// Seconds on a steep face before the slide starts, and off the face before it ends. A brush is shorter.
const SLIDE_DELAY: f32 = 0.1;

/// The animator's settings for its reactions. A clip with an empty name is not played.
pub struct ReactionSettings<'a> {
    pub take_off_clip: &'a str,
    pub jump_clip: &'a str,
    pub landing_clip: &'a str,
    pub hard_landing_clip: &'a str,
    /// In m/s.
    pub hard_landing_speed: f32,
    pub slide_clip: &'a str,
    /// The name of the machine's rule that is true on the ground.
    pub grounded_rule: &'a str,
}

/// What the character does in this tick.
#[derive(Default)]
pub struct ReactionInput {
    pub has_jumped: bool,
    /// In m/s, on the tick of a landing.
    pub impact: Option<f32>,
    pub is_grounded: bool,
    pub is_airborne: bool,
    pub is_falling: bool,
    pub is_moving: bool,
    pub is_crouching: bool,
    pub is_sliding: bool,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Reactions {
    jump: Option<OverlayId>,
    /// Whether the jump's overlay is its take-off, rather than its flight.
    is_taking_off: bool,
    landing: Option<OverlayId>,
    is_hard_landing: bool,
    slide: Option<OverlayId>,
    /// Counts up to `SLIDE_DELAY` on a steep face, and down to 0 off it.
    sliding_for: f32,
}

/// Starts a clip that plays once, faded in this far from its first tick.
fn cut_to(stack: &mut OverlayStack, clip: &str, fade: f32) -> Option<OverlayId> {
    let options = OverlayOptions {
        rank: Rank::Reaction,
        blend: BlendTimes {
            fade_in: FADE_OUT,
            fade_out: FADE_OUT,
        },
        ..Default::default()
    };
    let id = stack.show(clip, options)?;
    stack.hold(id)?.set_fade(fade);
    stack.cut();
    Some(id)
}

fn cut_out(stack: &mut OverlayStack, overlay: &mut Option<OverlayId>) {
    if let Some(id) = overlay.take() {
        stack.remove(id);
        stack.cut();
    }
}

impl Reactions {
    pub fn update(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        self.update_jump(settings, input, stack, dt);
        self.update_landing(settings, input, stack, dt);
        self.update_slide(settings, input, stack, dt);
    }

    fn update_jump(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        if input.has_jumped || !input.is_airborne {
            cut_out(stack, &mut self.jump);
        }
        if input.has_jumped && input.is_airborne {
            cut_out(stack, &mut self.landing);
            self.jump = cut_to(stack, settings.take_off_clip, 1.0);
            self.is_taking_off = self.jump.is_some();
            self.jump = self.jump.or_else(|| cut_to(stack, settings.jump_clip, 1.0));
            return;
        }
        let Some(overlay) = self.jump.and_then(|id| stack.hold(id)) else {
            return self.jump = None;
        };
        overlay.advance(dt);
        if !overlay.has_ended() {
            return;
        }
        if self.is_taking_off && !settings.jump_clip.is_empty() {
            self.is_taking_off = false;
            cut_out(stack, &mut self.jump);
            self.jump = cut_to(stack, settings.jump_clip, 1.0);
        } else if (self.is_taking_off || input.is_falling)
            && machine::reads(stack.machine(), settings.grounded_rule)
        {
            // The machine has a state for the air, which the jump fades into.
            self.jump = None;
        }
    }

    fn update_landing(
        &mut self,
        settings: &ReactionSettings,
        input: &ReactionInput,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let is_standing = !input.is_moving && !input.is_crouching;
        let most = if input.is_moving { MOVING_FADE } else { 1.0 };
        if let Some(impact) = input.impact.filter(|_| input.is_grounded) {
            let is_hard =
                impact >= settings.hard_landing_speed && !settings.hard_landing_clip.is_empty();
            if is_hard || is_standing && self.landing.is_none() {
                cut_out(stack, &mut self.landing);
                self.is_hard_landing = is_hard;
                let share = impact / (FULL_LANDING * settings.hard_landing_speed);
                self.landing = match is_hard {
                    true => cut_to(stack, settings.hard_landing_clip, most),
                    false => cut_to(stack, settings.landing_clip, share.min(1.0)),
                };
                return;
            }
        }
        let Some(overlay) = self.landing.and_then(|id| stack.hold(id)) else {
            return self.landing = None;
        };
        overlay.advance(dt);
        let left = overlay.length() - overlay.time;
        let has_time_left = left > (FADE_OUT * overlay.rate).min(overlay.length() / 2.0);
        let stays = has_time_left && input.is_grounded && (self.is_hard_landing || is_standing);
        overlay.fade_towards(if stays { most.min(overlay.fade) } else { 0.0 }, dt);
        if overlay.fade <= 0.0 {
            self.landing = None;
        }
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
        if input.is_grounded || self.sliding_for <= 0.0 {
            self.slide = None;
        } else if self.slide.is_none() && self.sliding_for >= SLIDE_DELAY {
            let options = OverlayOptions {
                rank: Rank::Reaction,
                is_loop: true,
                blend: BlendTimes {
                    fade_in: SLIDE_FADE,
                    fade_out: SLIDE_FADE,
                },
                ..Default::default()
            };
            self.slide = stack.show(settings.slide_clip, options);
        }
        match self.slide.and_then(|id| stack.hold(id)) {
            Some(overlay) => {
                overlay.advance(dt);
                overlay.fade_towards(1.0, dt);
            }
            None => self.slide = None,
        }
    }
}
