//! What a mode wants shown.

use super::ModeId;
use crate::geometry::{finite_within, Vec3};
use fyrox::core::{sstorage::ImmutableString, visitor::prelude::*};
use std::f32::consts::PI;

/// A clip for the [`CharacterAnimator`](crate::CharacterAnimator) to show over its state machine, and
/// how to line it up with the level: see [`ModeContext::show`](crate::ModeContext::show).
///
/// ```
/// use surefoot::{Cue, MoveClip, Placement, Timing};
///
/// // A clip in one of the character's animation players.
/// Cue::new("Rope").timed(Timing::DistanceUp).placed(Placement::Holding);
/// // A built-in clip, or the one that the animator's `move_clips` names in its place.
/// Cue::new(MoveClip::Hang).placed(Placement::Edge);
/// ```
#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct Cue {
    pub(crate) main: ClipCue,
    pub(crate) over: Option<ClipCue>,
    pub(crate) placement: Placement,
    /// Radians.
    pub(crate) pitch: f32,
    /// In world space.
    pub(crate) hands: Option<Vec3>,
}

#[derive(Clone, Debug, Visit)]
#[visit(optional)]
pub struct ClipCue {
    pub name: ImmutableString,
    pub timing: Timing,
    /// From 0 to 1.
    pub weight: f32,
}

impl Default for ClipCue {
    fn default() -> Self {
        Self::new("")
    }
}

impl ClipCue {
    fn new(name: &str) -> Self {
        Self {
            name: ImmutableString::new(name),
            timing: Timing::default(),
            weight: 1.0,
        }
    }
}

/// What advances a [`Cue`]'s clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit)]
#[non_exhaustive]
pub enum Timing {
    /// Time. The clip loops.
    #[default]
    Looping,
    /// The mode, which gives the share of the clip to show, from 0 to 1.
    At(f32),
    /// The mode, for a clip that climbs onto a ledge. A lower ledge than the clip's skips its start.
    Onto {
        /// Metres from the feet up to the edge, at the bottom of the climb.
        height: f32,
        /// How much of the climb is over, from 0 to 1.
        share: f32,
    },
    /// The distance climbed, so that a hand that holds on stays put. Going down plays it backwards.
    DistanceUp,
    /// The distance to the right along what is held. Going left plays it backwards.
    DistanceRight,
    /// The distance covered, for a clip whose hands pull the body forwards.
    DistanceForward,
}

/// How a [`Cue`]'s clip is lined up with the capsule and with what the hands hold. It takes a
/// humanoid. Any other model stays on its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Visit)]
#[non_exhaustive]
pub enum Placement {
    /// The model stays on its body, as it does in the state machine's clips.
    #[default]
    Body,
    /// The model hangs by its hands from the handhold, and each hand closes on the nearest part of
    /// the solid there: for a rope, a bar or a zip line.
    Holding,
    /// The palms lie on the edge that is held, and the model hangs under it.
    Edge,
    /// The hands are on the nearest climbable face, and the hips at the capsule's middle.
    Face,
    /// As `Edge` until the arms are straight, and then with the feet on the top.
    Onto,
    /// The hands are on the edge in the middle of the clip, while the body passes over.
    Over,
    /// The model lies along the ground, with its hips just behind the capsule's axis.
    FeetFirst,
    /// The model lies along the ground, with its head in the capsule.
    HeadFirst,
    /// The head is near the capsule's top, with the chin at the water line.
    Afloat,
}

impl Cue {
    /// Shows the clip of this name, which may be in any animation player under the character, or a
    /// [`MoveClip`](crate::MoveClip).
    pub fn new(clip: impl AsRef<str>) -> Self {
        Self {
            main: ClipCue::new(clip.as_ref()),
            over: None,
            placement: Placement::default(),
            pitch: 0.0,
            hands: None,
        }
    }

    /// Advances the clip by this, rather than by time.
    #[must_use]
    pub fn timed(mut self, timing: Timing) -> Self {
        self.main.timing = timing;
        self
    }

    /// Lines the clip up in this way.
    #[must_use]
    pub fn placed(mut self, placement: Placement) -> Self {
        self.placement = placement;
        self
    }

    /// Blends a second clip over the first, by a `weight` from 0 to 1.
    #[must_use]
    pub fn blended_with(mut self, clip: impl AsRef<str>, timing: Timing, weight: f32) -> Self {
        self.over = Some(ClipCue {
            timing,
            weight: finite_or_zero(weight).clamp(0.0, 1.0),
            ..ClipCue::new(clip.as_ref())
        });
        self
    }

    /// Tips the model forwards by this many radians, up to a half turn either way.
    #[must_use]
    pub fn pitched(mut self, radians: f32) -> Self {
        self.pitch = finite_or_zero(radians).clamp(-PI, PI);
        self
    }

    /// Puts the hands at this point in world space, rather than on the handhold. That suits a line
    /// that has no collider.
    #[must_use]
    pub fn hands_at(mut self, point: Vec3) -> Self {
        self.hands = Some(finite_within(point, f32::MAX));
        self
    }

    /// The clips, the lowest first.
    pub(crate) fn clips(&self) -> impl Iterator<Item = &ClipCue> {
        std::iter::once(&self.main).chain(&self.over)
    }
}

fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() {
        number
    } else {
        0.0
    }
}

/// A mode's cue, with what the animator needs to know of the character. The cue's `hands` are set
/// whenever the character holds something.
#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct ShownCue {
    pub cue: Cue,
    /// The mode that gave it.
    pub mode: ModeId,
    /// The unit vector from what the hands hold to the character.
    pub outward: Vec3,
    /// The character's size over a person's.
    pub scale: f32,
}
