//! What the character touches. The engine's own list is empty, since the capsule keeps a gap.

use super::{footing::Walker, SlopeMovement};
use crate::{
    engine::{self, Hit, CONTACT_GAP},
    geometry::Vec3,
};
use fyrox::{
    core::{algebra::Vector3, arrayvec::ArrayVec, pool::Handle},
    scene::collider::Collider,
};

/// Metres from the capsule within which a solid is touched: the gap that it keeps, and some slack.
pub const TOUCHING: f32 = 1.5 * CONTACT_GAP;
/// The cosine of 25°. Points of one collider whose normals agree this well are one contact.
const SAME_SIDE: f32 = 0.9;
/// The cosine of 60°. A surface that faces down at least this squarely is a roof.
const ROOF: f32 = 0.5;

/// Something that the character touched during an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it is to the character.
    pub kind: ContactKind,
    /// The collider. Its parent is its body.
    pub collider: Handle<Collider>,
    /// A point on its surface, in world space.
    pub point: Vector3<f32>,
    /// The unit normal there, towards the character, in world space.
    pub normal: Vector3<f32>,
}

/// What a [`Contact`] is to the character.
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
    /// Another body with a [`SlopeMovement`].
    Character,
}

impl Contact {
    /// True if this is `earlier` still: the same collider, touched as the same kind of thing.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        (self.collider, self.kind) == (earlier.collider, earlier.kind)
    }
}

/// One hit for each side of each collider. Any beyond the last are dropped.
#[derive(Clone, Debug, Default)]
pub struct Touches(ArrayVec<Hit, MAX_CONTACTS>);

const MAX_CONTACTS: usize = 12;

pub type Contacts = ArrayVec<Contact, MAX_CONTACTS>;

impl Touches {
    pub fn add(&mut self, hit: Hit) {
        let is_same = |known: &Hit| {
            known.collider == hit.collider && known.normal.dot(&hit.normal) > SAME_SIDE
        };
        if !self.0.iter().any(is_same) {
            let _ = self.0.try_push(hit);
        }
    }

    /// The floor that is stood on with its normal, what was `met` on the way, and then these.
    pub fn list(&self, walker: &Walker, floor: Option<(Hit, Vec3)>, met: &[Hit]) -> Contacts {
        let mut all = Self::default();
        let stood_on = floor.map(|(hit, _)| hit);
        let hits = stood_on.iter().chain(met.iter().rev()).chain(&self.0);
        hits.for_each(|hit| all.add(*hit));
        let contacts = all.0.iter().map(|hit| Contact {
            kind: kind(walker, hit),
            collider: hit.collider.transmute(),
            point: walker.solids.origin + hit.point,
            normal: hit.normal,
        });
        let mut contacts: Contacts = contacts.collect();
        if let Some((_, normal)) = floor {
            (contacts[0].kind, contacts[0].normal) = (ContactKind::Floor, normal);
        }
        contacts
    }
}

fn kind(walker: &Walker, hit: &Hit) -> ContactKind {
    let graph = walker.solids.graph;
    let body = engine::body_of(graph, hit.collider);
    if graph[body].has_script::<SlopeMovement>() {
        ContactKind::Character
    } else if engine::is_dynamic(graph, body) {
        ContactKind::Prop
    } else if walker.is_walkable(hit.normal) {
        ContactKind::Floor
    } else if walker.height(hit.normal) < -ROOF {
        ContactKind::Roof
    } else {
        ContactKind::Wall
    }
}
