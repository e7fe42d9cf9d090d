//! What the moves' clips keep from tick to tick, and through a save or a copy.

use super::{clips::MoveClipCache, placing::Placing};
use crate::{anim::built_in::moves::Part, geometry::Vec3, present::animation::Overlay, sim::Act};
use fyrox::core::visitor::prelude::*;
use std::fmt;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Moves {
    #[visit(skip)]
    pub(super) known: Known,
    /// Later ones cover earlier ones.
    pub(super) layers: Vec<Layer>,
    /// The last tick's move, and the level way from what it held to the character.
    pub(super) last_kind: Option<Kind>,
    pub(super) last_normal: Option<Vec3>,
    /// Metres from the feet up to the grip as the move began.
    pub(super) start: f32,
    pub(super) tilt: Vec3,
    /// What is left to make up of a jump in the grip: the model's shift, and the share for the hands.
    pub(super) glide_shift: Vec3,
    pub(super) glide_share: f32,
}

#[derive(Visit, Clone, Debug)]
#[visit(optional)]
pub(super) struct Layer {
    pub part: Part,
    pub overlay: Overlay,
    /// The share of the clip, and how far the layer has faded in.
    pub phase: f32,
    pub fade: f32,
    /// False once its move is over. It then keeps its last placing.
    pub is_live: bool,
    pub placing: Placing,
    /// Where that puts the pelvis. The model may turn while it fades, and must turn about this.
    pub pelvis: Vec3,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            part: Part::Mantle,
            overlay: Overlay::default(),
            phase: 0.0,
            fade: 0.0,
            is_live: true,
            placing: Placing::default(),
            pelvis: Vec3::zeros(),
        }
    }
}

/// What is known of the model.
#[derive(Default)]
pub(super) struct Known(pub Option<MoveClipCache>);

/// A copy of a character has another model.
impl Clone for Known {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Known {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Known")
    }
}

/// An [`Act`] without its progress. Saved by its place in this list.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Mantle,
    Vault,
    Hang,
    Lower,
    Climb,
    Slide,
    Crawl,
    Swim,
}

impl From<Act> for Kind {
    fn from(act: Act) -> Self {
        match act {
            Act::Mantle(_) => Self::Mantle,
            Act::Vault(_) => Self::Vault,
            Act::Hang => Self::Hang,
            Act::Lower => Self::Lower,
            Act::Climb => Self::Climb,
            Act::Slide => Self::Slide,
            Act::Crawl => Self::Crawl,
            Act::Swim(_) => Self::Swim,
        }
    }
}

/// A part is saved by its place in this list.
const PARTS: [Part; 9] = [
    Part::Mantle,
    Part::Vault,
    Part::Hang,
    Part::Shimmy,
    Part::Climb,
    Part::Slide,
    Part::Crawl,
    Part::Swim,
    Part::Tread,
];

impl Visit for Part {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut index = PARTS.iter().position(|part| part == self).unwrap_or(0);
        index.visit(name, visitor)?;
        *self = PARTS.get(index).copied().unwrap_or(*self);
        Ok(())
    }
}
