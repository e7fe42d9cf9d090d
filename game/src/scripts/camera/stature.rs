//! A height for the character that does not bob with its pose.

use fyrox::core::visitor::prelude::*;

/// Seconds for a pose to arrive after standing up or crouching.
const SETTLE_TIME: f32 = 0.4;
/// The share of the standing height that gaits and landings lower a head by, at most.
const BOB: f32 = 0.25;
/// Seconds for which the capsule must stay further off than that, for the character to have changed.
const CHANGE_TIME: f32 = 1.5;
/// A character whose standing height changes by over this share has been scaled, or has another model.
const RESIZED: f32 = 0.05;

/// The capsule's bottom over the body's origin, and its height, in metres.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Span {
    pub bottom: f32,
    pub height: f32,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Stature {
    /// Standing, and crouching.
    known: [Option<Span>; 2],
    /// The character's standing height when those were first looked for, in metres.
    standing_height: f32,
    is_crouching: bool,
    /// Seconds on the ground with no span that fits.
    waited: f32,
}

impl Stature {
    /// Starts afresh for a character of another size.
    pub fn follow_size(&mut self, standing_height: f32) {
        if (standing_height - self.standing_height).abs() > RESIZED * self.standing_height {
            *self = Self {
                standing_height,
                ..Self::default()
            };
        }
    }

    /// The span that the capsule had when the character first settled in this posture.
    pub fn steady(&mut self, now: Span, is_crouching: bool, is_grounded: bool, dt: f32) -> Span {
        if std::mem::replace(&mut self.is_crouching, is_crouching) != is_crouching {
            self.waited = 0.0;
        }
        let bob = BOB * self.known[0].unwrap_or(now).height;
        let known = &mut self.known[usize::from(is_crouching)];
        let fits = known.is_some_and(|known| (known.height - now.height).abs() < bob);
        self.waited = if fits || !is_grounded {
            0.0
        } else {
            self.waited + dt
        };
        if self.waited > known.map_or(SETTLE_TIME, |_| CHANGE_TIME) {
            *known = Some(now);
        }
        known.unwrap_or(now)
    }
}
