//! Stretches a move's clip to the real ledge: says where its pose goes, and where its hands do.
//!
//! A clip is placed by what it touches, and never by its own travel. So one with root motion and one
//! without look the same, on a body of any proportions.

use super::clips::PreparedClip;
use crate::{
    anim::{built_in::moves::Part, Landmarks},
    geometry::{level, smoothstep, Capsule, Vec3},
    present::Handhold,
    sim::{Solid, World},
};
use fyrox::core::{algebra::Matrix4, visitor::prelude::*};

/// Metres that a wrist is out from the edge that its palm is on, and over it…
const OVER_THE_EDGE: (f32, f32) = (0.028, 0.016);
/// …and off a flat face.
const OFF_THE_FACE: f32 = 0.03;
/// Metres within which a hand finds something to hold.
const FEEL: f32 = 0.45;
/// The share of a mantle in which the hands come off the ledge.
const RELEASE: f32 = 0.14;
/// The phases over which a vault's hands come down, and come off.
const VAULT_CONTACT: [(f32, f32); 2] = [(0.1, 0.3), (0.65, 0.85)];
/// Metres over the other hand between which one of a vault's has come off.
const LIFTED: (f32, f32) = (0.12, 0.3);
/// Metres from the capsule's top to a swimmer's head, which puts the water at its chin.
const CHIN: f32 = 0.45;
/// Metres that a slider's hips are behind the capsule's axis, so that its feet stay out of walls.
const TRAIL: f32 = 0.2;

/// The character as it is drawn in this tick. Places are in world axes, from the body's origin.
pub struct Setting<'a> {
    pub world: World<'a>,
    pub up: Vec3,
    /// The capsule's lowest point, and its height.
    pub bottom: Vec3,
    pub height: f32,
    /// Its size over a person's.
    pub scale: f32,
    /// What is held, and the level way from it to the character.
    pub grip: Option<(Vec3, Vec3)>,
    pub model: Matrix4<f32>,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Placing {
    /// Of the whole model.
    pub shift: Vec3,
    pub hands: [Handhold; 2],
}

impl Setting<'_> {
    fn rise(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.up * (to - from).dot(&self.up)
    }

    /// The nearest point that passes the test, and the normal there.
    fn feel(&self, near: Vec3, keep: &dyn Fn(&Solid) -> bool) -> Option<(Vec3, Vec3)> {
        let found = self
            .world
            .only(keep)
            .overlap(Capsule::ball(0.0), near, FEEL * self.scale);
        found.map(|(_, hit)| (hit.point, hit.normal))
    }

    /// On the edge, as far along it as the clip has the hand.
    fn on_edge(&self, wrist: Vec3, (edge, out): (Vec3, Vec3), weight: f32) -> Handhold {
        let (up, along) = (self.up, self.up.cross(&out));
        let (back, over) = (OVER_THE_EDGE.0 * self.scale, OVER_THE_EDGE.1 * self.scale);
        let wanted = edge + along * (wrist - edge).dot(&along);
        // The edge may slope, turn or end.
        let found = self.feel(wanted + (up * 2.0 + out) * back, &|_| true);
        Handhold {
            wrist: found.map_or(wanted, |(point, _)| point) + out * back + up * over,
            fingers: up * 0.25 - out,
            elbow: out + along * (wrist - self.bottom).dot(&along).signum(),
            weight,
        }
    }

    fn on_face(&self, wrist: Vec3, out: Vec3) -> Handhold {
        let off = OFF_THE_FACE * self.scale;
        let found = self.feel(wrist + out * 2.0 * off, &|solid| solid.rules.is_climbable);
        let (point, normal) = found.unwrap_or((wrist, out));
        Handhold {
            wrist: point + normal * off,
            fingers: self.up - out * (0.2 + 2.0 * normal.dot(&self.up).max(0.0)),
            elbow: out - self.up,
            weight: 1.0,
        }
    }

    /// `start` is how far under the edge the feet were as the move began. They go no lower.
    pub fn place(&self, reel: &PreparedClip, phase: f32, start: f32) -> Option<Placing> {
        let marks_at = |phase| Some(reel.marks_at(phase)?.transformed(&self.model));
        let (marks, up): (Landmarks, _) = (marks_at(phase)?, self.up);
        let centred = |point: Vec3| level(self.bottom - point, up);
        let free = |shift| Placing {
            shift,
            ..Default::default()
        };
        let Some(grip @ (edge, out)) = self.grip else {
            return Some(free(match reel.part {
                Part::Slide => {
                    let back =
                        level(marks.head - marks.pelvis, up).cap_magnitude(TRAIL * self.scale);
                    centred(marks.pelvis) + back
                }
                Part::Crawl => centred(marks.head),
                _ => self.bottom + up * (self.height - CHIN * self.scale) - marks.head,
            }));
        };
        let held = edge + (out * OVER_THE_EDGE.0 + up * OVER_THE_EDGE.1) * self.scale;
        let to_wall = out * (held - marks.hands()).dot(&out);
        let by_hands = level(centred(marks.pelvis), out) + to_wall + self.rise(marks.hands(), held);
        let (shift, weight) = match reel.part {
            Part::Climb => {
                let middle = self.bottom + up * self.height / 2.0;
                let shift = level(by_hands, up) + self.rise(marks.pelvis, middle);
                let hands = marks.wrists.map(|wrist| self.on_face(wrist + shift, out));
                // A face that leans is further from the hands than from the feet.
                let lean = (hands[0].wrist + hands[1].wrist) / 2.0 - marks.hands() - shift;
                let shift = shift + out * lean.dot(&out).min(0.0) / 2.0;
                return Some(Placing { shift, hands });
            }
            Part::Mantle => {
                let weight = 1.0 - smoothstep((phase - reel.release()) / RELEASE);
                let by_feet = centred(marks.pelvis) + self.rise(marks_at(1.0)?.sole, edge);
                (by_feet.lerp(&by_hands, weight), weight)
            }
            Part::Vault => {
                let [on, off] =
                    VAULT_CONTACT.map(|(from, to)| smoothstep((phase - from) / (to - from)));
                let [left, right] = marks_at(0.5)?.wrists;
                let lower = if left.dot(&up) < right.dot(&up) {
                    left
                } else {
                    right
                };
                (centred(marks.pelvis) + self.rise(lower, held), on - off)
            }
            _ => (by_hands, 1.0),
        };
        let is_climbing = matches!(reel.part, Part::Mantle | Part::Vault);
        let sunk = ((edge - marks.sole - shift).dot(&up) - start).max(0.0);
        let shift = shift + up * sunk * f32::from(is_climbing);
        let lowest = marks.wrists[0].dot(&up).min(marks.wrists[1].dot(&up));
        let hands = marks.wrists.map(|wrist| {
            // A vault may be made on one hand.
            let lifted =
                (wrist.dot(&up) - lowest) / self.scale * f32::from(reel.part == Part::Vault);
            let is_down = 1.0 - smoothstep((lifted - LIFTED.0) / (LIFTED.1 - LIFTED.0));
            self.on_edge(wrist + shift, grip, weight * is_down)
        });
        Some(Placing { shift, hands })
    }
}
