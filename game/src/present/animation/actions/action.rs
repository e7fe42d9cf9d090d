//! What game code asks to have played.

use crate::present::animation::{BlendTimes, OverlayOptions, Rank};
use fyrox::core::{algebra::Vector3, visitor::prelude::*};

/// Seconds that an action takes to fade in and out, unless it says otherwise.
const USUAL_BLEND: BlendTimes = BlendTimes {
    fade_in: 0.1,
    fade_out: 0.18,
};
/// The greatest rate, and the most seconds for a blend.
const LIMIT: f32 = 100.0;

/// What an [`Action`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyPart {
    /// Every bone.
    Whole,
    /// All above the hips, so that the legs run on.
    Upper,
}

/// What an action does at the end of its clip.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Ending {
    #[default]
    Stop,
    Loop,
    Hold,
}

/// A clip to [play](crate::CharacterAnimator::play) over the state machine, such as an attack or a roll.
///
/// ```
/// use surefoot::{Action, BodyPart};
///
/// let death = Action::new("Death").holding();
/// let guard = Action::new("Block").on(BodyPart::Upper).looping().blending(0.05, 0.2);
/// ```
#[derive(Visit, Clone, Debug, Default, PartialEq)]
#[visit(optional)]
#[must_use]
pub struct Action {
    pub(super) clip: String,
    is_upper: bool,
    is_additive: bool,
    pub(super) ending: Ending,
    blend: Option<BlendTimes>,
    pub(super) rate: f32,
    pub(super) arrival: Option<Vector3<f32>>,
    /// Whether that point has been given since the last update, and so since any shift of the origin.
    pub(super) is_arrival_new: bool,
    pub(super) input_moves: bool,
    pub(super) input_turns: bool,
}

/// From 0 to the limit. What is not a number counts as 0.
fn in_range(number: f32) -> f32 {
    if number > 0.0 {
        number.min(LIMIT)
    } else {
        0.0
    }
}

impl Action {
    /// Plays the clip of this name once, on the whole body. The character holds its course meanwhile:
    /// it goes and turns as the clip does, and cannot jump.
    pub fn new(clip: &str) -> Self {
        Self {
            clip: clip.to_owned(),
            rate: 1.0,
            ..Default::default()
        }
    }

    /// Plays it on this part. One on the upper body plays over one on the whole body.
    pub fn on(mut self, part: BodyPart) -> Self {
        self.is_upper = part == BodyPart::Upper;
        self
    }

    /// Adds how the clip differs from its first frame to whatever else plays.
    pub fn additive(mut self) -> Self {
        self.is_additive = true;
        self
    }

    /// Plays it again and again until it is stopped.
    pub fn looping(mut self) -> Self {
        self.ending = Ending::Loop;
        self
    }

    /// Keeps its last pose until it is stopped.
    pub fn holding(mut self) -> Self {
        self.ending = Ending::Hold;
        self
    }

    /// The seconds that it takes to blend in and out: 0.1 and 0.18 by default, and less for a short clip.
    pub fn blending(mut self, fade_in: f32, fade_out: f32) -> Self {
        self.blend = Some(BlendTimes {
            fade_in: in_range(fade_in),
            fade_out: in_range(fade_out),
        });
        self
    }

    /// Plays it this many times as fast (0 to 100).
    pub fn at_rate(mut self, rate: f32) -> Self {
        self.set_rate(rate);
        self
    }

    /// Stretches and turns its travel so that the body ends at this point in the world, or over or
    /// under it. A point that is not finite is ignored.
    pub fn arriving_at(mut self, point: Vector3<f32>) -> Self {
        self.set_arrival(point);
        self
    }

    /// Lets input move the character and make it jump, in place of the clip's travel.
    pub fn moved_by_input(mut self) -> Self {
        self.input_moves = true;
        self
    }

    /// Lets input turn the character. The clip's travel turns with it.
    pub fn turned_by_input(mut self) -> Self {
        self.input_turns = true;
        self
    }

    pub(super) fn set_rate(&mut self, rate: f32) {
        self.rate = in_range(rate);
    }

    pub(super) fn set_arrival(&mut self, point: Vector3<f32>) {
        if point.norm().is_finite() {
            self.arrival = Some(point);
            self.is_arrival_new = true;
        }
    }

    pub(super) fn rank(&self) -> Rank {
        match (self.is_additive, self.is_upper) {
            (true, _) => Rank::AdditiveAction,
            (false, true) => Rank::UpperAction,
            (false, false) => Rank::WholeAction,
        }
    }

    /// `seconds` is how long the clip plays for.
    pub(super) fn options(&self, seconds: f32) -> OverlayOptions {
        let longest = if self.ending == Ending::Stop {
            seconds / 3.0
        } else {
            f32::MAX
        };
        OverlayOptions {
            rank: self.rank(),
            is_loop: self.ending == Ending::Loop,
            is_upper: self.is_upper,
            blend: self.blend.unwrap_or(BlendTimes {
                fade_in: USUAL_BLEND.fade_in.min(longest),
                fade_out: USUAL_BLEND.fade_out.min(longest),
            }),
        }
    }
}

/// The end of an [`Action`].
#[derive(Visit, Clone, Debug, Default, PartialEq, Eq)]
#[visit(optional)]
#[non_exhaustive]
pub struct ActionEnd {
    /// The name of its clip.
    pub clip: String,
    /// False if it was stopped or replaced before the end of its clip, or could not be played.
    pub is_complete: bool,
}
