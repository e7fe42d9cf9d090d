//! Finds ladders and other climbable faces, and feels its way over them.

use super::{
    climber::Climber,
    geometry::{direction, level, Vec3},
    hands::right_of,
};
use surefoot::{Handhold, ModeHit, SweepShape};

/// The gap within which a climbable face is taken hold of.
pub const CATCH_GAP: f32 = 0.1;
/// The gap within which a face is kept hold of.
pub const KEEP_GAP: f32 = 0.35;
/// The height of the hands over the feet. A top that is no higher is mantled onto.
pub const HAND_HEIGHT: f32 = 1.5;
/// How far to each side of the capsule's axis the hands are.
const HAND_SPREAD: f32 = 0.2;
/// How far a hand may be past the face's side before the body moves over.
const OVERHANG: f32 = 0.04;
/// The cosine of 40°. A flatter face is no longer climbed.
const FLOOR: f32 = 0.766;

/// The nearest point of a climbable face.
pub struct Face {
    /// Its distance is the gap to the face.
    pub hit: ModeHit,
    /// With a horizontal normal.
    pub handhold: Handhold,
}

/// What the two hands find of a face.
pub struct Breadth {
    /// The face's horizontal normal from hand to hand, unless it is too narrow to tell.
    pub normal: Option<Vec3>,
    /// Metres by which the left hand is past the face's side.
    pub past_left: f32,
    pub past_right: f32,
}

impl Climber<'_> {
    /// The nearest face within `reach` of a shape that is `offset` from the foot.
    pub fn face_near(&self, shape: SweepShape, offset: Vec3, reach: f32) -> Option<Face> {
        let ladders = self.near.only_climbable();
        let hit = ladders.nearest_wall(shape, self.foot + offset, reach * self.scale, FLOOR)?;
        let mut handhold = Handhold::from(hit);
        handhold.normal = direction(level(hit.normal, self.up))?;
        Some(Face { hit, handhold })
    }

    /// The nearest face within `reach` of the capsule.
    pub fn face_within(&self, reach: f32) -> Option<Face> {
        self.face_near(self.near.capsule(), Vec3::zeros(), reach)
    }

    /// Whether the face goes on at this height over the foot.
    pub fn face_reaches(&self, handhold: &Handhold, height: f32) -> bool {
        let from = self.foot + self.up * height * self.scale;
        // A face that leans is further away up there.
        let reach = (KEEP_GAP + height) * self.scale;
        let ladders = self.near.only_climbable();
        let stop = ladders.sweep(self.ball(), from, -handhold.normal, reach);
        stop.is_some()
    }

    pub fn breadth(&self, handhold: &Handhold) -> Breadth {
        let (right, spread) = (right_of(handhold, self.up), HAND_SPREAD * self.scale);
        let offset = |side: f32| right * side * HAND_SPREAD * self.scale;
        let held = |side: f32| {
            let face = self.face_near(self.near.capsule(), offset(side), KEEP_GAP + HAND_SPREAD);
            face.map_or(handhold.local_point, |face| face.hit.local_point)
        };
        let past = |side: f32, held: Vec3| {
            let beyond = (self.foot + offset(side) - held).dot(&right) * side;
            (beyond - OVERHANG * self.scale).max(0.0)
        };
        let (left_hand, right_hand) = (held(-1.0), held(1.0));
        let span = level(right_hand - left_hand, self.up);
        Breadth {
            normal: direction(span.cross(&self.up)).filter(|_| span.dot(&right) > spread),
            past_left: past(-1.0, left_hand),
            past_right: past(1.0, right_hand),
        }
    }
}
