//! What the character touches. The engine's own list is empty, since the capsule keeps a gap.

use super::{BodyKind, Hit, Support, Walker};
use fyrox::core::arrayvec::ArrayVec;

/// How many contact gaps from the capsule a solid is still touched.
pub const TOUCHING: f32 = 1.5;
/// The cosine of 25°. Points of one collider whose normals agree this well are one contact.
const SAME_SIDE: f32 = 0.9;
/// The cosine of 60°. A surface that faces down at least this squarely is a roof.
const ROOF: f32 = 0.5;

/// What a [`Contact`](crate::Contact) is to the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactKind {
    /// What it stands on, even if that is a prop, and any other walkable part of the level.
    Floor,
    /// A part of the level that is too steep to walk on.
    Wall,
    /// A part of the level that faces down.
    Roof,
    /// A dynamic body.
    Prop,
    /// Another body with a [`SlopeMovement`](crate::SlopeMovement).
    Character,
}

/// One hit for each side of each collider. Any beyond the last are dropped.
#[derive(Clone, Debug, Default)]
pub struct Touches(ArrayVec<Hit, MAX_CONTACTS>);

pub const MAX_CONTACTS: usize = 12;

pub type Contacts = ArrayVec<(ContactKind, Hit), MAX_CONTACTS>;

impl Touches {
    pub fn add(&mut self, hit: Hit) {
        let is_same = |known: &Hit| {
            known.owner.collider == hit.owner.collider && known.normal.dot(&hit.normal) > SAME_SIDE
        };
        if !self.0.iter().any(is_same) {
            let _ = self.0.try_push(hit);
        }
    }

    /// The floor that is stood on, what was `met` on the way, and then these.
    pub fn list(&self, walker: &Walker, floor: Option<Support>, met: &[Hit]) -> Contacts {
        let mut all = Self::default();
        let stood_on = floor.map(|floor| floor.hit);
        let hits = stood_on.iter().chain(met.iter().rev()).chain(&self.0);
        hits.for_each(|hit| all.add(*hit));
        let contacts = all.0.iter().map(|hit| (ContactKind::of(walker, hit), *hit));
        let mut contacts: Contacts = contacts.collect();
        if let Some(floor) = floor {
            (contacts[0].0, contacts[0].1.normal) = (ContactKind::Floor, floor.normal);
        }
        contacts
    }
}

impl ContactKind {
    pub(super) fn of(walker: &Walker, hit: &Hit) -> Self {
        match hit.owner.kind {
            BodyKind::Character => Self::Character,
            BodyKind::Prop => Self::Prop,
            BodyKind::Level if walker.is_walkable(hit.normal) => Self::Floor,
            BodyKind::Level if walker.height(hit.normal) < -ROOF => Self::Roof,
            BodyKind::Level => Self::Wall,
        }
    }
}
