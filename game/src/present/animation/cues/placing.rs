//! Stretches a cue's clip to the real ledge: says where its pose goes, and where its hands do.
//!
//! A clip is placed by what it touches, and never by its own travel. So a clip with root motion and one
//! without look the same, on a body of any proportions.

use super::cache::PreparedClip;
use crate::{
    anim::Landmarks,
    geometry::{direction, horizontal, smoothstep, Capsule, Vec3},
    present::HandTarget,
    sim::{Placement, Solid, World},
};
use fyrox::core::{algebra::Matrix4, visitor::prelude::*};
use std::ops::Range;

/// Metres that a wrist is out from the edge that its palm is on.
const OUT_FROM_THE_EDGE: f32 = 0.028;
/// Metres that the wrist is over that edge.
const OVER_THE_EDGE: f32 = 0.016;
/// Metres that a wrist is off a flat face, or to the side of a rope.
const OFF_THE_FACE: f32 = 0.03;
/// Metres from a wrist to the middle of its palm.
const PALM: f32 = 0.07;
/// Metres within which a hand finds something to hold.
const FEEL: f32 = 0.45;
/// How far the shoulders are from the pelvis to the head.
const SHOULDERS: f32 = 0.7;
/// The share of a mantle in which the hands come off the ledge.
const RELEASE: f32 = 0.14;
/// The phases over which a vault's hands come down.
const HANDS_DOWN: Range<f32> = 0.1..0.3;
/// The phases over which they come off.
const HANDS_OFF: Range<f32> = 0.65..0.85;
/// Metres over the other hand between which a vaulting hand comes off.
const LIFTED: Range<f32> = 0.12..0.3;
/// Metres from the capsule's top to a swimmer's head, which puts the water at its chin.
const CHIN: f32 = 0.45;
/// Metres that a slider's hips are behind the capsule's axis, so that its feet stay out of walls.
const TRAIL: f32 = 0.2;

/// The character as it is drawn in this tick. Places are in world axes, from the body's origin.
pub struct Placer<'a> {
    pub world: World<'a>,
    pub up: Vec3,
    /// The capsule's lowest point.
    pub bottom: Vec3,
    /// The capsule's height.
    pub height: f32,
    pub radius: f32,
    /// Radians that the cue tips the model forwards by.
    pub pitch: f32,
    /// The character's size over a person's.
    pub scale: f32,
    /// The point that the hands hold.
    pub held: Option<Vec3>,
    /// The unit vector from that point to the character.
    pub outward: Vec3,
    /// The furthest under that point that the capsule has been. In a climb the feet go no lower.
    pub start: f32,
    pub model: Matrix4<f32>,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Placing {
    /// Of the whole model.
    pub shift: Vec3,
    pub hands: [HandTarget; 2],
}

/// From 0 at the range's start to 1 at its end.
fn progress(value: f32, range: Range<f32>) -> f32 {
    smoothstep((value - range.start) / (range.end - range.start))
}

impl Placer<'_> {
    /// `None` unless the clip is a humanoid's.
    pub fn place(&self, clip: &PreparedClip, placement: Placement, phase: f32) -> Option<Placing> {
        let marks_at = |phase| Some(clip.marks_at(phase)?.transformed(&self.model));
        let marks = marks_at(phase)?;
        let with_free_hands = |shift| Placing {
            shift,
            ..Default::default()
        };
        Some(match (placement, self.held) {
            (Placement::FeetFirst, _) => {
                let back = horizontal(marks.head - marks.pelvis, self.up);
                with_free_hands(
                    self.centring(marks.pelvis) + back.cap_magnitude(TRAIL * self.scale),
                )
            }
            (Placement::HeadFirst, _) => with_free_hands(self.centring(marks.head)),
            (Placement::Afloat, _) => {
                let head = self.bottom + self.up * (self.height - CHIN * self.scale);
                with_free_hands(head - marks.head)
            }
            (Placement::Body, _) | (_, None) => Placing::default(),
            (Placement::Holding, Some(held)) => self.holding(&marks, held),
            (Placement::Face, Some(held)) => self.on_face(&marks, held),
            (Placement::Edge, Some(edge)) => {
                self.on_edge(&marks, edge, self.hanging(&marks, edge), [1.0; 2])
            }
            (Placement::Onto, Some(edge)) => {
                let weight = 1.0 - smoothstep((phase - clip.release()) / RELEASE);
                let by_feet = self.centring(marks.pelvis) + self.rise(marks_at(1.0)?.sole, edge);
                let shift = by_feet.lerp(&self.hanging(&marks, edge), weight);
                self.on_edge(
                    &marks,
                    edge,
                    self.above_start(&marks, edge, shift),
                    [weight; 2],
                )
            }
            (Placement::Over, Some(edge)) => self.over(&marks, &marks_at(0.5)?, edge, phase),
        })
    }

    /// The vertical shift that takes one point to the height of another.
    fn rise(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.up * (to - from).dot(&self.up)
    }

    /// The horizontal shift that takes a point to the capsule's axis.
    fn centring(&self, point: Vec3) -> Vec3 {
        horizontal(self.bottom - point, self.up)
    }

    /// Where a wrist is while its palm is on the edge.
    fn wrist_on(&self, edge: Vec3) -> Vec3 {
        edge + (self.outward * OUT_FROM_THE_EDGE + self.up * OVER_THE_EDGE) * self.scale
    }

    /// The shift that brings the hands to the edge, and keeps the hips in line with the capsule.
    fn hanging(&self, marks: &Landmarks, edge: Vec3) -> Vec3 {
        let (out, wrist) = (self.outward, self.wrist_on(edge));
        let to_wall = out * (wrist - marks.hands()).dot(&out);
        horizontal(self.centring(marks.pelvis), out) + to_wall + self.rise(marks.hands(), wrist)
    }

    /// `shift`, raised so that the feet go no lower than the capsule has.
    fn above_start(&self, marks: &Landmarks, edge: Vec3, shift: Vec3) -> Vec3 {
        let sunk = (edge - marks.sole - shift).dot(&self.up) - self.start;
        shift + self.up * sunk.max(0.0)
    }

    /// The nearest point of a solid that passes the test, and the normal there.
    fn feel(&self, near: Vec3, keep: &dyn Fn(&Solid) -> bool) -> Option<(Vec3, Vec3)> {
        let world = self.world.only(keep);
        let found = world.overlap(Capsule::ball(0.0), near, FEEL * self.scale);
        found.map(|(_, hit)| (hit.point, hit.normal))
    }

    /// Each hand goes on the edge, as far along it as the clip has the hand.
    fn on_edge(&self, marks: &Landmarks, edge: Vec3, shift: Vec3, weights: [f32; 2]) -> Placing {
        let (up, out) = (self.up, self.outward);
        let (along, back) = (up.cross(&out), OUT_FROM_THE_EDGE * self.scale);
        let hands = [0, 1].map(|side| {
            let wrist = marks.wrists[side] + shift;
            let wanted = edge + along * (wrist - edge).dot(&along);
            // The edge may slope, turn or end.
            let found = self.feel(wanted + (up * 2.0 + out) * back, &|_| true);
            HandTarget {
                wrist: self.wrist_on(found.map_or(wanted, |(point, _)| point)),
                fingers: up * 0.25 - out,
                elbow: out + along * (wrist - self.bottom).dot(&along).signum(),
                weight: weights[side],
            }
        });
        Placing { shift, hands }
    }

    /// `middle` is the pose half way through the clip, whose lower hand is on the edge.
    fn over(&self, marks: &Landmarks, middle: &Landmarks, edge: Vec3, phase: f32) -> Placing {
        let lower_of = |[left, right]: [Vec3; 2]| match left.dot(&self.up) < right.dot(&self.up) {
            true => left,
            false => right,
        };
        let to_edge = self.rise(lower_of(middle.wrists), self.wrist_on(edge));
        let shift = self.above_start(marks, edge, self.centring(marks.pelvis) + to_edge);
        let contact = progress(phase, HANDS_DOWN) - progress(phase, HANDS_OFF);
        // A vault may be made on one hand.
        let weights = marks.wrists.map(|wrist| {
            let lifted = (wrist - lower_of(marks.wrists)).dot(&self.up) / self.scale;
            contact * (1.0 - progress(lifted, LIFTED))
        });
        self.on_edge(marks, edge, shift, weights)
    }

    fn on_face(&self, marks: &Landmarks, held: Vec3) -> Placing {
        // The axes of the face, which leans as the model is pitched.
        let (sin, cos) = self.pitch.sin_cos();
        let (up, out) = (
            self.up * cos - self.outward * sin,
            self.outward * cos + self.up * sin,
        );
        let off = OFF_THE_FACE * self.scale;
        let foot = self.bottom + self.up * self.radius;
        let middle = foot + up * (self.height / 2.0 - self.radius);
        let to_face = out * ((held - marks.hands()).dot(&out) + OUT_FROM_THE_EDGE * self.scale);
        let shift = horizontal(middle - marks.pelvis, out) + to_face;
        let hands = marks.wrists.map(|wrist| {
            let wrist = wrist + shift;
            let found = self.feel(wrist + out * 2.0 * off, &|solid| solid.rules.is_climbable);
            let (point, normal) = found.unwrap_or((wrist, out));
            HandTarget {
                wrist: point + normal * off,
                fingers: up - out * (0.2 + 2.0 * normal.dot(&up).max(0.0)),
                elbow: out - up,
                weight: 1.0,
            }
        });
        // A face that leans is further from the hands than from the feet.
        let lean = (hands[0].wrist + hands[1].wrist) / 2.0 - marks.hands() - shift;
        let shift = shift + out * lean.dot(&out).min(0.0) / 2.0;
        Placing { shift, hands }
    }

    /// The point between the palms goes to `held`, and each palm to the nearest part of the solid.
    fn holding(&self, marks: &Landmarks, held: Vec3) -> Placing {
        let shoulders = marks.pelvis.lerp(&marks.head, SHOULDERS);
        let fingers = marks
            .wrists
            .map(|wrist| direction(wrist - shoulders).unwrap_or(self.up) * PALM * self.scale);
        let shift = held - marks.hands() - (fingers[0] + fingers[1]) / 2.0;
        let hands = [0, 1].map(|side| {
            let (wrist, fingers) = (marks.wrists[side] + shift, fingers[side]);
            let found = self.feel(wrist + fingers, &|solid| !solid.is_character());
            let palm = found.map_or(wrist + fingers, |(point, normal)| {
                point + normal * OFF_THE_FACE * self.scale / 2.0
            });
            let sideways = horizontal(marks.wrists[side] - marks.hands(), self.up);
            HandTarget {
                wrist: palm - fingers,
                fingers: fingers.normalize(),
                elbow: direction(sideways).unwrap_or_default() - self.up,
                weight: 1.0,
            }
        });
        Placing { shift, hands }
    }
}
