//! A height for the character that does not bob with its pose.

use fyrox::core::visitor::prelude::*;

/// Seconds for a pose to arrive after standing up or crouching.
const SETTLE_TIME: f32 = 0.4;
/// The share of the standing height that gaits and landings lower a head by, at most.
const BOB: f32 = 0.25;
/// Seconds for which the capsule must stay further off than a bob, for the character to have changed.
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

/// How a character whose capsule follows its pose is standing.
#[derive(Clone, Copy)]
pub struct Posture {
    /// Metres.
    pub standing_height: f32,
    pub is_crouching: bool,
    pub is_on_its_feet: bool,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Stature {
    /// The standing span, and the crouching span.
    known: [Option<Span>; 2],
    /// The standing height of the character that those spans belong to, in metres.
    standing_height: f32,
    is_crouching: bool,
    /// Seconds on the ground with no known span that fits.
    waited: f32,
}

impl Stature {
    /// The span that the capsule had when the character first settled in this posture.
    pub fn steady(&mut self, now: Span, posture: Posture, dt: f32) -> Span {
        let size_change = (posture.standing_height - self.standing_height).abs();
        if size_change > RESIZED * self.standing_height {
            *self = Self {
                standing_height: posture.standing_height,
                ..Self::default()
            };
        }
        if self.is_crouching != posture.is_crouching {
            self.is_crouching = posture.is_crouching;
            self.waited = 0.0;
        }
        let [standing, crouching] = &mut self.known;
        let bob = BOB * standing.unwrap_or(now).height;
        let known = if self.is_crouching {
            crouching
        } else {
            standing
        };
        let fits = known.is_some_and(|known| (known.height - now.height).abs() < bob);
        if fits || !posture.is_on_its_feet {
            self.waited = 0.0;
        } else {
            self.waited += dt;
        }
        let patience = if known.is_some() {
            CHANGE_TIME
        } else {
            SETTLE_TIME
        };
        if self.waited > patience {
            *known = Some(now);
        }
        known.unwrap_or(now)
    }
}
