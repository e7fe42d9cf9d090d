//! What movement tells of one tick, and from that how far on a cue's clips are, and at what tilt.

use super::cache::PreparedClip;
use crate::{
    geometry::Vec3,
    present::animation::ModelSearch,
    sim::{Placement, ShownCue, Timing},
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Metres that a cycle covers, for a clip that cannot be measured.
const USUAL_STRIDE: f32 = 1.0;

pub struct CueInput {
    /// `None` while the last cue's clips fade out.
    pub shown: Option<ShownCue>,
    pub body: Handle<Node>,
    pub capsule: Handle<Node>,
    pub model: Handle<Node>,
    pub up: Vec3,
    /// Relative to the ground, or to what is held.
    pub velocity: Vec3,
    pub ground_normal: Option<Vec3>,
    /// The body's origin, in world space.
    pub origin: Vec3,
    /// The capsule's lowest point, from the body's origin.
    pub bottom: Vec3,
    /// The capsule's height.
    pub height: f32,
    pub radius: f32,
    /// Metres in one of the model's units.
    pub unit: f32,
    pub search: ModelSearch,
    /// Gives the model under a body a shift and a tilt, both in world axes.
    pub shift_model: fn(&mut Graph, Handle<Node>, Vec3, Vec3),
}

impl CueInput {
    pub(super) fn shift_model(&self, graph: &mut Graph, shift: Vec3, tilt: Vec3) {
        (self.shift_model)(graph, self.body, shift, tilt);
    }

    /// The share of `clip` to show next, where `phase` was shown last.
    pub(super) fn next_phase(
        &self,
        clip: &PreparedClip,
        timing: Timing,
        phase: f32,
        dt: f32,
    ) -> f32 {
        let scale = self.shown.as_ref().map_or(1.0, |shown| shown.scale);
        let onward = |rate: f32| (phase + rate * dt).rem_euclid(1.0);
        let at_speed = |speed: f32| {
            let stride = clip.stride(timing).map(|stride| stride * self.unit);
            onward(speed / stride.unwrap_or(USUAL_STRIDE * scale))
        };
        let speed = self.velocity.norm();
        let is_descending = self.velocity.dot(&self.up) < -speed / 2.0;
        let next = match timing {
            Timing::Looping => onward(1.0 / clip.clip.length()),
            Timing::At(share) => share.clamp(0.0, 1.0),
            Timing::Onto { height, share } => {
                let entry = clip.entry(height / self.unit);
                entry + (1.0 - entry) * share.clamp(0.0, 1.0)
            }
            Timing::DistanceRight => at_speed(self.speed_to_the_right()),
            Timing::DistanceUp if is_descending => at_speed(-speed),
            Timing::DistanceUp | Timing::DistanceForward => at_speed(speed),
        };
        Some(next).filter(|next| next.is_finite()).unwrap_or(0.0)
    }

    /// Metres from the feet up to what the hands hold.
    pub(super) fn rise(&self) -> f32 {
        let hands = self.shown.as_ref().and_then(|shown| shown.cue.hands);
        hands.map_or(0.0, |it| (it - self.origin - self.bottom).dot(&self.up))
    }

    /// In m/s, along what is held.
    fn speed_to_the_right(&self) -> f32 {
        let right = self.shown.as_ref().map(|it| self.up.cross(&it.outward));
        self.velocity.dot(&right.unwrap_or_default())
    }

    /// An axis that is as long as the angle in radians. `front` is the way that the model looks.
    pub(super) fn tilt(&self, front: Vec3) -> Vec3 {
        let Some(ShownCue { cue, .. }) = &self.shown else {
            return Vec3::zeros();
        };
        let pitch = self.up.cross(&front) * cue.pitch;
        match (cue.placement, self.ground_normal) {
            (Placement::FeetFirst | Placement::HeadFirst, Some(normal)) => {
                pitch + self.up.cross(&normal)
            }
            _ => pitch,
        }
    }
}
