//! A way from one place on a navmesh to another that is not a walk across the mesh.

use crate::geometry::Vec3;
use fyrox::core::{algebra::Vector3, visitor::prelude::*};

/// What a character does to cross a [`Link`]. Of several things, it is the last in this list.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// Walks where the navmesh has a gap, as through a tight door.
    #[default]
    Walk,
    /// Walks off an edge, or slides down a steep face.
    Drop,
    /// Jumps over a gap, or onto something low.
    Jump,
    /// Climbs onto a ledge.
    Mantle,
    /// Goes over an obstacle.
    Vault,
    /// Gets into deep water, or out of it.
    Swim,
    /// Climbs a ladder, up or down.
    Climb,
}

/// A one-way crossing that the character has completed in simulation.
///
/// ```text
///      start  edge        end
///   ═════●═════╗          ●═════
///        ├─────┤     ╔═══════
///         heading →  ║
/// ```
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
#[non_exhaustive]
pub struct Link {
    /// What the character does.
    pub kind: LinkKind,
    /// On the navmesh, in world space.
    pub start: Vector3<f32>,
    /// On the navmesh, in world space.
    pub end: Vector3<f32>,
    /// The longest fall on the way, in metres.
    pub drop: f32,
    /// The metres of walking that it counts as, by the time that it takes. It is no less than the
    /// distance between the ends.
    pub cost: f32,

    /// The level direction to set out in. It need not lead to the end: a ladder may be in a hatch.
    pub(crate) heading: Vec3,
    /// Metres along the heading to where the character jumps, or else to the navmesh's border.
    pub(crate) edge: f32,
    pub(crate) jumps: bool,
    /// Its `speed` is the one to go at. With zero, the character goes at its own.
    pub(crate) needs: Skills,
}

impl Link {
    /// False for one from a damaged file.
    pub(crate) fn is_sound(&self) -> bool {
        let sum = (self.start + self.end + self.heading).sum() + self.edge + self.cost;
        sum.is_finite() && self.cost >= 0.0
    }

    pub(crate) fn takes_hands(&self) -> bool {
        matches!(self.kind, LinkKind::Mantle | LinkKind::Vault)
    }

    pub(crate) fn shifted(self, shift: Vec3) -> Self {
        Self {
            start: self.start + shift,
            end: self.end + shift,
            ..self
        }
    }
}

/// A set of `Traversal`'s moves.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct MoveSet {
    bits: u8,
}

impl MoveSet {
    pub const NONE: Self = Self { bits: 0 };
    pub const MANTLE: Self = Self { bits: 1 };
    pub const HANG: Self = Self { bits: 2 };
    pub const VAULT: Self = Self { bits: 4 };
    pub const SWIM: Self = Self { bits: 8 };
    pub const CLIMB: Self = Self { bits: 16 };

    pub fn with(self, other: Self) -> Self {
        let bits = self.bits | other.bits;
        Self { bits }
    }

    pub fn includes(self, other: Self) -> bool {
        self.with(other) == self
    }
}

/// What a character can do, or what a link takes.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Skills {
    pub moves: MoveSet,
    /// Metres.
    pub jump_height: f32,
    /// The faster of a run and a sprint, in m/s.
    pub speed: f32,
    /// The setting for the highest ledge to mantle, in metres for a person.
    pub mantle_height: f32,
    /// The same for an obstacle to vault.
    pub vault_height: f32,
}

impl Skills {
    pub fn cover(&self, needs: &Self) -> bool {
        self.moves.includes(needs.moves)
            && self.jump_height >= needs.jump_height
            && self.speed >= needs.speed
            && self.mantle_height >= needs.mantle_height
            && self.vault_height >= needs.vault_height
    }
}

/// Which links a character can and will take. Those with equal ones may share a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Abilities {
    pub skills: Skills,
    /// Metres.
    pub max_drop: f32,
}

impl Abilities {
    pub fn allow(&self, link: &Link) -> bool {
        link.drop <= self.max_drop && self.skills.cover(&link.needs)
    }
}
