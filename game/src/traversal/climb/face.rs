//! Finds ladders and other climbable faces, and feels its way over them.

use super::super::{
    climber::Climber,
    geometry::{direction, horizontal, Vec3},
    hands::right_of,
    planning::Plan,
    FULL_REACH,
};
use surefoot::{ContactKind, Handhold, ModeHit, SweepShape};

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

/// The sine of 20°. A face that leans less is left at its top as an upright one is.
const LEANING: f32 = 0.34;
/// How far along a leaning face its end is looked for.
const END_REACH: f32 = 2.0;
/// What is allowed for the thickness of a leaning ladder, whose far edge is higher than its near one.
const THICKNESS: f32 = 0.1;
/// How far to the side of the foot a floor to step onto is looked for.
const SIDESTEPS: [f32; 5] = [0.3, 0.5, 0.7, 0.9, 1.1];
/// How far over the feet that floor may be.
const SIDESTEP_RISE: f32 = 0.6;
/// How far under the feet that floor may be.
const SIDESTEP_DROP: f32 = 1.0;
/// How far onto a floor the foot goes as it leaves a ladder.
const STEP_INSET: f32 = 0.15;
/// How far under a leaning ladder's end the floor behind it may be.
const STEP_DOWN: f32 = 1.2;
/// The gap that is kept from another character on the same ladder.
const HEADWAY: f32 = 0.08;

/// The nearest point of a climbable face.
pub struct Face {
    /// Its distance is the gap to the face.
    pub hit: ModeHit,
    /// With a horizontal normal.
    pub handhold: Handhold,
}

/// The upper end of a face that leans.
struct LeaningTop {
    /// On the end, with a horizontal normal.
    handhold: Handhold,
    /// The face's own normal.
    normal: Vec3,
}

/// What the two hands find of a face.
pub struct Breadth {
    /// The face's horizontal normal from hand to hand, unless it is too narrow to tell.
    pub normal: Option<Vec3>,
    /// Metres by which the left hand is past the face's side.
    pub past_left: f32,
    pub past_right: f32,
}

impl Breadth {
    /// Whether the face ends on the right, or for a negative `side` on the left.
    pub fn ends_towards(&self, side: f32) -> bool {
        let past = if side > 0.0 {
            self.past_right
        } else {
            self.past_left
        };
        past != 0.0
    }
}

impl Climber<'_> {
    /// The nearest face within `reach` of a shape that is `offset` from the foot.
    pub fn face_near(&self, shape: SweepShape, offset: Vec3, reach: f32) -> Option<Face> {
        let ladders = self.near.only_climbable();
        let hit = ladders.nearest_wall(shape, self.foot + offset, reach * self.scale, FLOOR)?;
        let mut handhold = Handhold::from(hit);
        handhold.normal = direction(horizontal(hit.normal, self.up))?;
        Some(Face { hit, handhold })
    }

    /// The height over the foot of a ball whose top is at the hands' full reach.
    fn overhead(&self) -> f32 {
        FULL_REACH - 2.0 * self.radius / self.scale
    }

    /// The nearest face within `reach` of the capsule, or else of the hands overhead.
    pub fn face_within(&self, reach: f32) -> Option<Face> {
        let hands = self.up * self.overhead() * self.scale;
        self.face_near(self.near.capsule(), Vec3::zeros(), reach)
            .or_else(|| self.face_near(self.ball(), hands, reach))
    }

    /// Whether there is more of the face at this height over the foot, or at the hands' full reach.
    pub fn face_rises(&self, handhold: &Handhold, height: f32) -> bool {
        self.face_reaches(handhold, height) || self.face_reaches(handhold, self.overhead())
    }

    /// Whether the face goes on at this height over the foot.
    fn face_reaches(&self, handhold: &Handhold, height: f32) -> bool {
        let from = self.foot + self.up * height * self.scale;
        // A face that leans is further away up there.
        let reach = (KEEP_GAP + height) * self.scale;
        let ladders = self.near.only_climbable();
        let stop = ladders.sweep(self.ball(), from, -handhold.normal, reach);
        stop.is_some()
    }

    /// Whether the face goes on down under the feet, as it does where it sticks up over a roof.
    pub fn face_descends(&self, handhold: &Handhold) -> bool {
        // From beyond the face, since it may lean that way.
        let depth = HAND_HEIGHT * self.scale / 2.0;
        let beyond = handhold.local_point - handhold.normal * 2.0 * depth;
        let below = self.at_height(beyond, self.bottom() - depth);
        let lower = self
            .near
            .only_climbable()
            .nearest(SweepShape::ball(0.0), below, 3.0 * depth);
        lower.is_some_and(|lower| self.rise_to(lower.local_point) < -depth / 2.0)
    }

    pub fn leans(&self, face: &Face) -> bool {
        self.height(face.hit.normal) >= LEANING
    }

    /// `None` for a face that is about upright, or that goes on out of reach.
    fn leaning_top(&self, face: &Face) -> Option<LeaningTop> {
        let normal = face.hit.normal;
        if !self.leans(face) {
            return None;
        }
        let reach = END_REACH * self.scale;
        let along = direction(horizontal(self.up, normal))?;
        let beyond = face.hit.local_point + along * reach + normal * self.radius;
        let end = self
            .near
            .only_climbable()
            .nearest(SweepShape::ball(0.0), beyond, 2.0 * reach)?;
        let mut handhold = Handhold::from(end);
        handhold.normal = face.handhold.normal;
        (!end.is_on_face).then_some(LeaningTop { handhold, normal })
    }

    /// Up the rest of a ladder that leans, and round its end onto the floor there.
    pub fn route_off_end(&self, face: &Face) -> Option<Plan> {
        let top = self.leaning_top(face)?;
        let (end, clearance) = (top.handhold.local_point, self.edge_clearance());
        let onward = -top.handhold.normal;
        let beyond = end + onward * (clearance + STEP_INSET * self.scale);
        let floor = self.near.ray(
            beyond + self.up * clearance,
            -self.up,
            clearance + STEP_DOWN * self.scale,
        );
        let floor = floor.filter(|floor| floor.is_floor)?;
        // High enough for the ladder's far edge too.
        let over = self.height(end).max(self.height(floor.local_point))
            + clearance
            + THICKNESS * self.scale;
        let beside = end + top.normal * clearance;
        let along = direction(horizontal(self.up, top.normal))?;
        let corner = beside + along * (over - self.height(beside)) / self.height(along);
        let corners = [
            beside,
            corner,
            self.at_height(end, over),
            self.at_height(beyond, over),
        ];
        let mut plan = self.plan(top.handhold, corners)?;
        plan.route.lean = self.height(top.normal).asin();
        Some(plan)
    }

    /// Whether the body cannot go on along the unit vector `way`.
    pub fn is_blocked(&self, way: Vec3) -> bool {
        self.just_ahead(way).is_some()
    }

    fn just_ahead(&self, way: Vec3) -> Option<ModeHit> {
        self.near
            .sweep(self.near.capsule(), self.foot, way, HEADWAY * self.scale)
    }

    /// Whether another character is just ahead along the unit vector `way`.
    pub fn is_held_up(&self, way: Vec3) -> bool {
        let ahead = self.just_ahead(way);
        ahead.is_some_and(|hit| hit.kind == ContactKind::Character)
    }

    /// Off the ladder along the unit vector `side`, onto the nearest floor there.
    pub fn route_aside(&self, handhold: &Handhold, side: Vec3) -> Option<Plan> {
        let (rise, clearance) = (SIDESTEP_RISE * self.scale, self.edge_clearance());
        SIDESTEPS.into_iter().find_map(|distance| {
            let over = self.at_height(
                self.foot + side * distance * self.scale,
                self.bottom() + rise,
            );
            let floor = self
                .near
                .ray(over, -self.up, rise + SIDESTEP_DROP * self.scale)?;
            if !floor.is_floor || floor.kind == ContactKind::Character {
                return None;
            }
            let rest = self.height(floor.local_point) + clearance / self.height(floor.normal);
            let start = self.at_height(self.foot, rest.max(self.height(self.foot)));
            let across = start + side * (distance + STEP_INSET) * self.scale;
            self.plan(*handhold, [self.foot, start, across, across])
        })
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
        let span = horizontal(right_hand - left_hand, self.up);
        Breadth {
            normal: direction(span.cross(&self.up)).filter(|_| span.dot(&right) > spread),
            past_left: past(-1.0, left_hand),
            past_right: past(1.0, right_hand),
        }
    }
}
