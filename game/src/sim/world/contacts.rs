//! What the character touches. The engine's own list is empty, since the capsule keeps a gap.

use super::{has_character, BodyKind, Hit};
use crate::sim::{Mover, Support};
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

pub const MAX_CONTACTS: usize = 12;

/// One hit for each side of each collider. Any beyond the last are dropped.
#[derive(Clone, Debug, Default)]
pub struct Contacts(ArrayVec<Hit, MAX_CONTACTS>);

impl Contacts {
    pub fn add(&mut self, hit: Hit) {
        if !self.0.iter().any(|known| is_same_side(known, &hit)) {
            let _ = self.0.try_push(hit);
        }
    }

    pub fn has_character(&self) -> bool {
        has_character(&self.0)
    }

    /// Puts `hit` before all the others.
    pub fn add_first(&mut self, hit: Hit) {
        self.0.retain(|known| !is_same_side(known, &hit));
        self.0.truncate(MAX_CONTACTS - 1);
        self.0.insert(0, hit);
    }

    /// With what each is to the character. The first is the `floor`, if it stands on one.
    pub fn iter<'a>(
        &'a self,
        mover: &'a Mover,
        floor: Option<Support>,
    ) -> impl Iterator<Item = (ContactKind, Hit)> + 'a {
        self.0
            .iter()
            .enumerate()
            .map(move |(index, hit)| match floor.filter(|_| index == 0) {
                Some(floor) => (
                    ContactKind::Floor,
                    Hit {
                        normal: floor.normal,
                        ..*hit
                    },
                ),
                None => (ContactKind::of(mover, hit), *hit),
            })
    }
}

fn is_same_side(a: &Hit, b: &Hit) -> bool {
    a.owner.collider == b.owner.collider && a.normal.dot(&b.normal) > SAME_SIDE
}

impl ContactKind {
    pub(in crate::sim) fn of(mover: &Mover, hit: &Hit) -> Self {
        match hit.owner.kind {
            BodyKind::Character => Self::Character,
            BodyKind::Prop => Self::Prop,
            BodyKind::Level if mover.is_walkable(&hit.owner, hit.normal) => Self::Floor,
            BodyKind::Level if mover.height(hit.normal) < -ROOF => Self::Roof,
            BodyKind::Level => Self::Wall,
        }
    }
}
