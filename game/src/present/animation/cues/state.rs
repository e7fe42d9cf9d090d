//! What the cues' clips keep from tick to tick, and through a save or a copy.

use super::{cache::MoveClipCache, placing::Placing};
use crate::{
    geometry::Vec3,
    present::{animation::OverlayId, HandTarget},
    sim::{Placement, ShownCue},
};
use fyrox::core::{sstorage::ImmutableString, visitor::prelude::*};
use std::fmt;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct CuePlayer {
    #[visit(skip)]
    pub(super) cache: OwnCache,
    /// Later layers cover earlier ones.
    pub(super) layers: Vec<Layer>,
    /// The last tick's cue.
    pub(super) last: Option<ShownCue>,
    /// The most metres that the feet have been under the hands' hold since the cue began.
    pub(super) start: f32,
    pub(super) tilt: Vec3,
    /// The model's shift that is left to make up after the hold has jumped, as round a corner.
    pub(super) glide_shift: Vec3,
    /// The share by which the hands are still off the hold meanwhile.
    pub(super) glide_share: f32,
    /// Where the hands are to go in this tick, from this origin.
    #[visit(skip)]
    pub(super) hands: Option<([HandTarget; 2], Vec3)>,
    /// A clip that a cue has named and the character does not have, for the script to report.
    #[visit(skip)]
    pub missing_clip: Option<ImmutableString>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub(super) struct Layer {
    /// The name that its cue gave.
    pub clip: ImmutableString,
    pub placement: Placement,
    pub overlay: OverlayId,
    /// The share of the clip that is shown.
    pub phase: f32,
    /// How far its overlay has faded in.
    pub fade: f32,
    /// False once its cue is over. The layer then keeps its last placing.
    pub is_live: bool,
    pub placing: Placing,
    /// Where that placing puts the pelvis. The model may turn while it fades, and must turn about this.
    pub pelvis: Vec3,
}

/// A cache that is not copied with its character, whose copy has another model.
#[derive(Default)]
pub(super) struct OwnCache(pub Option<MoveClipCache>);

impl Clone for OwnCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for OwnCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("OwnCache")
    }
}
