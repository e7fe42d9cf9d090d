//! One overlay: its time, and its fader.

use super::{sampling::BoundClip, Pass};
use crate::{
    engine::clips::RootMotion,
    geometry::{smoothstep, VisitState},
};
use fyrox::core::visitor::prelude::*;

/// What an overlay is for. A later rank covers an earlier rank.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Rank {
    #[default]
    Direction,
    Reaction,
    Move,
    WholeAction,
    UpperAction,
    AdditiveAction,
    /// Covers only what the first two ranks do.
    Leap,
}

impl Rank {
    pub const ACTIONS: [Self; 3] = [Self::WholeAction, Self::UpperAction, Self::AdditiveAction];

    pub(super) fn pass(self) -> Pass {
        match self {
            Self::Leap => Pass::Drawn,
            Self::Direction | Self::Reaction => Pass::Locomotion,
            _ => Pass::Covering,
        }
    }
}

/// Names an overlay. The name lasts through a save or a copy.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
pub struct OverlayId(pub(super) u32);

impl VisitState for OverlayId {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.visit(name, visitor)
    }
}

/// Seconds that an overlay takes to fade in and out.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct BlendTimes {
    pub fade_in: f32,
    pub fade_out: f32,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct OverlayOptions {
    pub rank: Rank,
    pub is_loop: bool,
    /// Whether it leaves the legs and the hips alone.
    pub is_upper: bool,
    pub blend: BlendTimes,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Overlay {
    pub(super) id: OverlayId,
    /// The name of its clip.
    pub(super) source: String,
    pub options: OverlayOptions,
    /// Seconds from the clip's start.
    pub time: f32,
    /// The clip's seconds in each real second.
    pub rate: f32,
    /// How far it has faded in. The weight eases in and out of this.
    pub fade: f32,
    pub weight: f32,
    /// Seconds for which it waits before it fades, once its owner has let go.
    pub linger: f32,
    /// False until its time has first moved, so that a signal at the very start fires too.
    pub(super) has_begun: bool,
    /// The clip's seconds that this update has gone through, whose signals are to fire.
    #[visit(skip)]
    pub(super) passed: f32,
    /// Whether its owner has asked for it in this update.
    #[visit(skip)]
    pub(super) is_held: bool,
    /// `None` after a load, until the clip has been found again.
    #[visit(skip)]
    pub(super) clip: Option<BoundClip>,
}

impl Overlay {
    /// In seconds.
    pub fn length(&self) -> f32 {
        self.clip.as_ref().map_or(0.0, |clip| clip.length)
    }

    pub fn has_ended(&self) -> bool {
        !self.options.is_loop && self.time >= self.length()
    }

    /// The travel and the turn that have been taken out of an action's clip.
    pub fn root_motion(&self) -> Option<&RootMotion> {
        self.clip.as_ref()?.root_motion.as_ref()
    }

    /// Plays on at its rate.
    pub fn advance(&mut self, dt: f32) {
        let (length, time) = (self.length(), self.time + self.rate * dt);
        if self.options.is_loop && length > 0.0 {
            self.passed += time - self.time;
            self.time = time.rem_euclid(length);
        } else {
            self.passed += time.clamp(0.0, length) - self.time;
            self.time = time.clamp(0.0, length);
        }
    }

    /// Goes to a share of the clip, as if by playing it. A loop goes the shorter way round.
    pub fn seek(&mut self, share: f32) {
        let (length, time) = (self.length(), share * self.length());
        let mut change = time - std::mem::replace(&mut self.time, time);
        if self.options.is_loop && change.abs() > length / 2.0 {
            change -= length.copysign(change);
        }
        self.passed += change;
    }

    /// Keeps the signals of this update from firing.
    pub fn mute(&mut self) {
        self.passed = 0.0;
    }

    pub fn set_fade(&mut self, fade: f32) {
        self.fade = fade;
        self.weight = smoothstep(fade);
    }

    /// Fades as far towards `wanted` as its blend times allow.
    pub fn fade_towards(&mut self, wanted: f32, dt: f32) {
        let BlendTimes { fade_in, fade_out } = self.options.blend;
        let seconds = if wanted > self.fade {
            fade_in
        } else {
            fade_out
        };
        let most = if seconds > 0.0 { dt / seconds } else { 1.0 };
        self.set_fade(self.fade + (wanted - self.fade).clamp(-most, most));
    }

    /// Plays on and fades out, with no owner and no signals. False once it is gone.
    pub(super) fn die_away(&mut self, dt: f32) -> bool {
        self.advance(dt);
        if self.linger > 0.0 {
            self.linger -= dt;
        } else {
            self.fade_towards(0.0, dt);
        }
        self.fade > 0.0 && self.clip.is_some()
    }
}
