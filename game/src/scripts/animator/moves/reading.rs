//! From what movement tells of a move, which clips to show, how far on, and at what tilt.

use super::clips::PreparedClip;
use crate::{
    anim::built_in::moves::Part,
    engine::{self, nodes},
    geometry::{level, Capsule, Vec3},
    sim::{Act, Cue, STATURE},
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Metres per second from which a shimmy's clip shows fully.
const SHIMMYING: f32 = 0.3;
/// Metres under an edge at which a character that lowers itself has got to the start of the mantle.
const LOWERED: f32 = 1.5;
/// The share of a dive's angle that the body takes.
const DIVE_TILT: f32 = 0.75;
/// Radians of dive that there is water for, for each share by which the diver's capsule has shrunk.
const DIVE_ROOM: f32 = 3.0;
/// Metres that a cycle covers, for a clip that cannot be measured.
const USUAL_STRIDE: f32 = 1.0;

/// What movement tells of one tick.
pub struct Reading {
    pub cue: Option<Cue>,
    pub up: Vec3,
    velocity: Vec3,
    ground: Option<Vec3>,
    /// The body's, in world space.
    pub origin: Vec3,
    /// The capsule's lowest point from there, and its height.
    pub bottom: Vec3,
    pub height: f32,
    /// Metres in one of the model's units.
    unit: f32,
}

impl Reading {
    pub fn of(
        graph: &Graph,
        [body, model]: [Handle<Node>; 2],
        movement: &SlopeMovement,
        cue: Option<Cue>,
    ) -> Self {
        let up = movement.up().unwrap_or_else(|| engine::up(graph));
        let (foot, shape) = Capsule::read(graph, movement.capsule(), up).unwrap_or_default();
        Self {
            cue,
            up,
            velocity: movement.relative_velocity(),
            ground: movement.ground().map(|ground| ground.normal),
            origin: nodes::world_position(graph, body),
            bottom: foot - up * shape.radius,
            height: shape.height(up),
            unit: nodes::world_matrix(graph, model).column(1).norm(),
        }
    }

    /// The share of its clip to show next. A climb onto something goes by its progress, and a cycle by
    /// the way made, so that planted hands stay put. `start` is the [rise](Self::rise) as the move began.
    pub fn next_phase(
        &self,
        cue: &Cue,
        reel: &PreparedClip,
        phase: f32,
        start: f32,
        dt: f32,
    ) -> f32 {
        let stride = || {
            reel.stride()
                .map_or(USUAL_STRIDE * cue.scale, |stride| stride * self.unit)
        };
        let onward = |rate: f32| (phase + rate * dt).rem_euclid(1.0);
        let mantled = |height: f32, share: f32| {
            let entry = reel.entry(height / self.unit);
            entry + (1.0 - entry) * share.clamp(0.0, 1.0)
        };
        let (speed, lowered) = (self.velocity.norm(), LOWERED * cue.scale);
        let is_descending = self.velocity.dot(&self.up) < -speed / 2.0;
        let next = match (cue.act, reel.part) {
            (Act::Mantle(share), _) => mantled(start, share),
            (Act::Lower, _) => mantled(lowered, 1.0 - self.rise() / lowered),
            (Act::Vault(share), _) => share,
            (_, Part::Shimmy) => onward(self.sideways() / stride()),
            (_, Part::Climb) if is_descending => onward(-speed / stride()),
            (_, Part::Climb | Part::Crawl) => onward(speed / stride()),
            _ => onward(1.0 / reel.clip.length()),
        };
        Some(next).filter(|next| next.is_finite()).unwrap_or(0.0)
    }

    /// Metres from the feet up to the grip.
    pub fn rise(&self) -> f32 {
        let grip = self.cue.and_then(|cue| cue.grip);
        grip.map_or(0.0, |(point, _)| {
            (point - self.origin - self.bottom).dot(&self.up)
        })
    }

    /// The clip of the act, and one that is blended over it by a weight.
    pub fn parts(&self, act: Act) -> (Part, Option<(Part, f32)>) {
        match act {
            Act::Mantle(_) | Act::Lower => (Part::Mantle, None),
            Act::Vault(_) => (Part::Vault, None),
            Act::Hang => (
                Part::Hang,
                Some((Part::Shimmy, self.sideways().abs() / SHIMMYING)),
            ),
            Act::Climb => (Part::Climb, None),
            Act::Slide => (Part::Slide, None),
            Act::Crawl => (Part::Crawl, None),
            Act::Swim(stroke) => (Part::Tread, Some((Part::Swim, 2.0 * stroke.norm()))),
        }
    }

    /// Metres per second to the right, along what is held.
    fn sideways(&self) -> f32 {
        let grip = self.cue.and_then(|cue| cue.grip);
        grip.map_or(0.0, |(_, out)| self.velocity.dot(&self.up.cross(&out)))
    }

    /// `front` is the way that the model looks.
    pub fn tilt(&self, front: Vec3) -> Vec3 {
        match (self.cue.map(|cue| cue.act), self.ground) {
            (Some(Act::Swim(stroke)), _) => {
                let dive = (-stroke.dot(&self.up)).atan2(level(stroke, self.up).norm());
                // It turns about its head, so at the surface its legs would be in the air.
                let sunk = 1.0 - self.height / (STATURE * self.cue.map_or(1.0, |cue| cue.scale));
                let dive = dive.min(DIVE_ROOM * sunk.max(0.0));
                self.up.cross(&front) * dive * DIVE_TILT * stroke.norm()
            }
            (Some(Act::Slide | Act::Crawl), Some(normal)) => self.up.cross(&normal),
            _ => Vec3::zeros(),
        }
    }
}
