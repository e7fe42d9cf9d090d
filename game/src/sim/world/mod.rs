//! What a character can know of the things around it in one tick.

mod casts;
mod contacts;
mod surface;

pub use casts::{has_character, Hit, Owner, RayHit};
pub use contacts::{ContactKind, Contacts, MAX_CONTACTS, TOUCHING};
pub use surface::{Immersion, Material, Rules, SurfaceTag};

use crate::geometry::{scale_of, Piece, RigidMove, Round, Vec3};
use fyrox::core::{algebra::Isometry3, pool::ErasedHandle, visitor::prelude::*};
use parry3d::bounding_volume::Aabb;

/// Metres kept between the capsule and everything else: well outside the solver's 2 mm contact
/// range, so that seams never catch, and too little to see.
const CONTACT_GAP: f32 = 0.01;

/// Tells one collider or body from another. It means nothing outside its scene.
pub type Id = ErasedHandle;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub enum BodyKind {
    /// Static or kinematic: nothing that the character does moves it.
    #[default]
    Level,
    /// Any dynamic body but a character's.
    Prop,
    Character,
}

/// How a body moves in this tick. Its points are in world space.
///
/// A body's move in the coming physics step can only be predicted. The next tick measures the error
/// and makes it up, so errors never add up to slipping.
#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct Motion {
    /// The body's move since the last tick.
    pub last: RigidMove,
    /// The move that was predicted for that time.
    pub predicted: RigidMove,
    /// The body's move in one tick at its present speed.
    pub course: RigidMove,
    /// Whether the body is moved by its transform, and so all at once before the step.
    pub is_placed_by_hand: bool,
    /// Whether a script or an animation has already made this tick's move, before the character's
    /// update. The body then stays put during the step.
    pub has_moved: bool,
    pub has_teleported: bool,
    /// Whether the body has only just been set moving by its transform. That may be a single move,
    /// which pushes what is in the way but must not throw it.
    pub is_sudden: bool,
    /// Whether the body is an item that has been picked up or put down.
    pub was_taken: bool,
}

impl Motion {
    /// How much further than predicted the body has taken what should now be at `point`.
    pub fn missed(&self, point: Vec3) -> Vec3 {
        let before = point - self.predicted.of(point);
        self.last.of(before) - self.predicted.of(before)
    }

    /// How far the body will take `point` during the coming step.
    pub fn coming(&self, point: Vec3) -> Vec3 {
        match self.has_moved {
            true => Vec3::zeros(),
            false => self.course.of(point),
        }
    }
}

/// One collider.
#[derive(Clone, Debug)]
pub struct Solid {
    pub collider: Id,
    pub body: Id,
    pub kind: BodyKind,
    /// The collision groups that it is a member of.
    pub groups: u32,
    pub rules: Rules,
    pub pose: Isometry3<f32>,
    /// `None` for a mesh, terrain or polyhedron, which is made of [`BakedPieces`].
    pub piece: Option<Piece>,
    /// How far the solid moved in this tick before the character's update, measured at the world's
    /// origin. A teleport does not count.
    pub moved: Vec3,
    /// How far the solid will move during the physics step.
    pub coming: Vec3,
    pub is_sudden: bool,
    /// True for the copy of a walking character that stands where it is about to be.
    pub is_foreseen: bool,
}

impl Solid {
    /// True for another character, where it is now.
    pub fn is_character(&self) -> bool {
        self.kind == BodyKind::Character && !self.is_foreseen
    }

    /// The middle of a capsule. `None` for any other shape.
    pub fn middle(&self) -> Option<Vec3> {
        let Some(Piece::Round(Round::Capsule(capsule))) = &self.piece else {
            return None;
        };
        Some(self.pose.translation.vector + self.pose * Vec3::from(capsule.center()))
    }

    pub fn moves(&self) -> bool {
        self.moved != Vec3::zeros() || self.coming != Vec3::zeros()
    }
}

/// What it takes to push a dynamic body, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    /// Kilograms.
    pub mass: f32,
    pub centre: Vec3,
    pub velocity: Vec3,
    /// Radians per second about each axis.
    pub spin: Vec3,
}

impl Prop {
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(&(point - self.centre))
    }
}

/// Another character as of its last update, in m/s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbour {
    /// Relative to its ground.
    pub velocity: Vec3,
    /// The mean velocity over its last tick, which says exactly where that tick takes it.
    pub mean_velocity: Vec3,
    /// The velocity that its input asks for.
    pub wanted_velocity: Vec3,
    /// The wanted velocity, as changed to get past other characters.
    pub steered_velocity: Vec3,
    pub shove: super::Shove,
    /// Whether another character has been holding it up.
    pub is_stuck: bool,
    pub ground_velocity: Vec3,
    /// Whether its ground moves before the character's update.
    pub ground_moves_first: bool,
    /// Metres by which its update has put it ahead of its ground, which is yet to be moved.
    pub ahead: Vec3,
    /// False while game code has its body.
    pub is_active: bool,
    /// True for just one of any two characters. Where neither is ahead, the other makes way.
    pub has_right_of_way: bool,
}

pub trait BakedPieces {
    /// Calls `found` with each piece that may reach into `region`, which is in the collider's space.
    fn for_each(&mut self, collider: Id, region: &Aabb, found: &mut dyn FnMut(&Piece));
}

/// For a world that has none.
impl BakedPieces for () {
    fn for_each(&mut self, _: Id, _: &Aabb, _: &mut dyn FnMut(&Piece)) {}
}

/// Supplies a [`World`] as it is asked, since a level is too large to copy.
pub trait Source {
    /// Calls `visit` with every solid that may reach into `region`, among others. `visit` may ask
    /// the source for a material, and for nothing else.
    fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut dyn BakedPieces));
    /// `None` for a body that is gone, or still.
    fn motion(&self, _body: Id) -> Option<Motion> {
        None
    }
    fn prop(&self, _body: Id) -> Option<Prop> {
        None
    }
    fn neighbour(&self, _body: Id) -> Option<Neighbour> {
        None
    }
    /// False if no neighbour shoves, which spares each step a search for one.
    fn may_have_shoves(&self) -> bool {
        false
    }
    /// In m/s², at a point in world space.
    fn gravity(&self, point: Vec3) -> Vec3;
    fn material(&self, _collider: Id) -> Option<Material> {
        None
    }
    /// The water that is anywhere on the line from `point`, in world space, to `reach` above it.
    fn water(&self, _point: Vec3, _up: Vec3, _reach: f32) -> Option<Immersion> {
        None
    }
}

/// The surroundings of one character.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub source: &'a dyn Source,
    /// The place in world space that positions are measured from, which keeps them precise.
    pub origin: Vec3,
    /// How many times a person's size the character counts as.
    pub scale: f32,
    keep: Option<&'a dyn Fn(&Solid) -> bool>,
    /// Whether walking characters are also in the way where they are about to be.
    looks_ahead: bool,
}

impl<'a> World<'a> {
    /// For a character that is `size` metres long.
    pub fn new(source: &'a dyn Source, origin: Vec3, size: f32) -> Self {
        Self {
            source,
            origin,
            scale: scale_of(size),
            keep: None,
            looks_ahead: true,
        }
    }

    /// A small distance, in metres for a person, made smaller for a small character.
    pub fn fine(&self, metres: f32) -> f32 {
        metres * self.scale.min(1.0)
    }

    /// Metres that the capsule keeps from everything.
    pub fn contact_gap(&self) -> f32 {
        self.fine(CONTACT_GAP)
    }

    /// Only the solids that pass the test.
    pub fn only<'b>(&self, keep: &'b dyn Fn(&Solid) -> bool) -> World<'b>
    where
        'a: 'b,
    {
        World {
            keep: Some(keep),
            ..*self
        }
    }

    /// With each character only where it is now.
    pub fn as_it_is(&self) -> Self {
        Self {
            looks_ahead: false,
            ..*self
        }
    }

    pub fn without_characters(&self) -> Self {
        self.only(&|solid| solid.kind != BodyKind::Character)
    }

    /// Without props and characters.
    pub fn level(&self) -> Self {
        self.only(&|solid| solid.kind == BodyKind::Level)
    }
}
