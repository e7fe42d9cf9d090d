//! The user's own clips in place of the built-in ones.

use crate::anim::built_in::moves::MoveClip;
use fyrox::core::{reflect::prelude::*, variable::InheritableVariable, visitor::prelude::*};
use smart_default::SmartDefault;

/// The names of the clips for a [`Traversal`](crate::Traversal)'s moves and for getting up.
/// With an empty name, a humanoid gets the built-in clip.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct MoveClips {
    /// Off shows no mode's clip, and leaves the moves to your own states.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// From hanging, or from a jump, to standing on the top.
    pub mantle: InheritableVariable<String>,
    /// Over an obstacle, with the hands on it half way through.
    pub vault: InheritableVariable<String>,
    /// Hanging still.
    pub hang: InheritableVariable<String>,
    /// Hanging and moving to the right. It is played backwards for the left.
    pub shimmy: InheritableVariable<String>,
    /// Up a ladder. It is played backwards for down.
    pub climb: InheritableVariable<String>,
    /// Sliding along the ground.
    pub slide: InheritableVariable<String>,
    /// Crawling forwards.
    pub crawl: InheritableVariable<String>,
    /// Swimming forwards.
    pub swim: InheritableVariable<String>,
    /// Treading water.
    pub tread: InheritableVariable<String>,
    /// From lying on the back to standing.
    pub get_up_face_up: InheritableVariable<String>,
    /// From lying face down to standing.
    pub get_up_face_down: InheritableVariable<String>,
}

impl MoveClips {
    /// The name that is set for a built-in clip. It is empty if none is.
    pub(crate) fn name(&self, clip: MoveClip) -> &str {
        match clip {
            MoveClip::Mantle => &self.mantle,
            MoveClip::Vault => &self.vault,
            MoveClip::Hang => &self.hang,
            MoveClip::Shimmy => &self.shimmy,
            MoveClip::Climb => &self.climb,
            MoveClip::Slide => &self.slide,
            MoveClip::Crawl => &self.crawl,
            MoveClip::Swim => &self.swim,
            MoveClip::Tread => &self.tread,
            MoveClip::GetUpFaceUp => &self.get_up_face_up,
            MoveClip::GetUpFaceDown => &self.get_up_face_down,
        }
    }
}
