//! Blends sideways and backwards clips into a gait, in step with it.

use super::{
    machine::share_of,
    overlay::{Overlay, Rank},
    stack::OverlayStack,
    GaitSettings,
};
use crate::geometry::ease;
use fyrox::core::{math::lerpf, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use smart_default::SmartDefault;

/// Seconds that the legs take to follow a change of direction.
const TURN_TIME: f32 = 0.07;
/// A clip with less weight than this is not played.
const LEAST_WEIGHT: f32 = 0.005;

/// A clip that stands in for a gait's own while the character moves another way than it looks.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq, TypeUuidProvider)]
#[type_uuid(id = "a41c6e83-5f20-4d97-8b3a-c6e0d2f7195b")]
#[visit(optional)]
#[non_exhaustive]
pub struct DirectionalClip {
    /// The clip's name in the animation player. It is two steps long, and plays on the spot.
    pub clip: String,
    /// The name of the forward clip that it stands in for.
    pub gait: String,
    /// The way that it goes, in degrees to the right of the front (-180 to 180).
    #[reflect(min_value = -180.0, max_value = 180.0, step = 45.0)]
    #[default(180.0)]
    pub angle: f32,
    /// The speed at which its feet do not skate at normal playback, in m/s (0.01 to 100).
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.1)]
    #[default(1.5)]
    pub speed: f32,
    /// Where in it the feet are as at the start of the forward clip, as a share of its length (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[default(0.0)]
    pub phase: f32,
    /// How many times it plays while the forward clip plays once, as a count (1 to 255).
    #[reflect(min_value = 1.0, max_value = 255.0, step = 1.0)]
    #[default(1)]
    pub repeats: u8,
    /// Plays it from its end to its start, so that one clip serves two opposite ways.
    pub backwards: bool,
}

impl DirectionalClip {
    pub(crate) fn is_sound(&self) -> bool {
        self.speed > 0.0 && (self.speed + self.angle + self.phase).is_finite()
    }
}

/// A clip beside the way that the character goes.
#[derive(Clone, Copy)]
struct Neighbour {
    /// In the list. `None` is the forward clip.
    index: Option<usize>,
    /// Degrees from the way.
    gap: f32,
    /// Metres that it covers while the forward clip plays once.
    stride: f32,
}

/// The weights of the clips on the two sides, and the metres that their blend covers in a cycle. A
/// strafe turns the legs towards its way, so a blend turns them part of that and keeps their swing.
fn blend([a, b]: [Neighbour; 2]) -> ([f32; 2], f32) {
    let share = a.gap / (a.gap + b.gap).max(f32::EPSILON);
    ([1.0 - share, share], lerpf(a.stride, b.stride, share))
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Directions {
    /// Each entry's share of its gait.
    shares: Vec<f32>,
    /// How much longer the blend's stride is than the forward clips', as a share of theirs.
    pub extra_stride: f32,
    /// In the order of their layers.
    shown: Vec<Shown>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Shown {
    /// Of its entry.
    index: usize,
    overlay: Overlay,
    /// In the whole pose.
    weight: f32,
}

impl Directions {
    /// `angle` is the degrees to the right of its front that the character moves by. Call it after
    /// the gaits' playback has been set for going forwards.
    pub fn update(
        &mut self,
        settings: &GaitSettings,
        angle: Option<f32>,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let entries = settings.directional_clips;
        let is_unlisted = |shown: &Shown| shown.index >= entries.len();
        if self.shares.len() != entries.len() || self.shown.iter().any(is_unlisted) {
            self.shown
                .drain(..)
                .for_each(|shown| stack.remove(shown.overlay));
            self.shares = vec![0.0; entries.len()];
        }
        self.extra_stride = 0.0;
        if angle.is_none() && self.shown.is_empty() {
            return self.shares.fill(0.0);
        }
        for (index, entry) in entries.iter().enumerate() {
            if entries[..index]
                .iter()
                .all(|earlier| earlier.gait != entry.gait)
            {
                self.steer_gait(settings, &entry.gait, angle.unwrap_or(0.0), stack, dt);
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            self.play(index, entry, stack);
        }
        // Each layer is blended into all that is under it.
        let total: f32 = self.shown.iter().map(|shown| shown.weight).sum();
        let mut below = 1.0 - total.min(1.0);
        for &Shown {
            overlay, weight, ..
        } in &self.shown
        {
            below += weight;
            stack.set_weight(overlay, weight / below);
        }
    }

    fn steer_gait(
        &mut self,
        settings: &GaitSettings,
        gait: &str,
        angle: f32,
        stack: &mut OverlayStack,
        dt: f32,
    ) -> Option<()> {
        let (handle, clip) = stack.clips().find_by_name_ref(gait)?;
        let made_for = settings
            .clip_speeds
            .iter()
            .find(|entry| entry.clip == gait && entry.speed > 0.0);
        let entries = settings.directional_clips.iter().enumerate();
        let entries = entries.filter(|(_, entry)| entry.gait == gait);
        let others = entries.clone().filter_map(|(index, entry)| {
            let length = stack.clips().find_by_name_ref(&entry.clip)?.1.length();
            let stride = entry.speed * length * f32::from(entry.repeats.max(1));
            (entry.is_sound() && stride > 0.0).then_some((Some(index), entry.angle, stride))
        });
        let own_stride = made_for
            .map(|entry| entry.speed * clip.length())
            .filter(|stride| stride.is_normal());
        let forward = (
            None,
            0.0,
            own_stride.or(others.clone().next().map(|other| other.2))?,
        );
        let nearest = |side: f32| {
            let all = others
                .clone()
                .chain([forward])
                .map(|(index, at, stride)| Neighbour {
                    index,
                    gap: ((at - angle) * side).rem_euclid(360.0),
                    stride,
                });
            all.min_by(|a, b| a.gap.total_cmp(&b.gap))
        };
        let neighbours = [nearest(-1.0)?, nearest(1.0)?];
        let (weights, stride) = blend(neighbours);
        for (index, _) in entries {
            let sides = neighbours
                .iter()
                .zip(weights)
                .filter(|(side, _)| side.index == Some(index));
            let wanted: f32 = sides.map(|(_, weight)| weight).sum();
            self.shares[index] += (wanted - self.shares[index]) * ease(dt, TURN_TIME);
        }
        let ratio = stride / own_stride?;
        self.extra_stride += (ratio - 1.0) * share_of(stack.machine(), handle);
        if !settings.has_root_motion {
            let clip = stack.clips_mut().get_mut(handle);
            clip.set_speed(clip.speed() / ratio);
        }
        Some(())
    }

    fn play(&mut self, index: usize, entry: &DirectionalClip, stack: &mut OverlayStack) {
        let gait = stack
            .clips()
            .find_by_name_ref(&entry.gait)
            .filter(|(_, gait)| gait.length() > 0.0);
        let (weight, played) = gait.map_or((0.0, 0.0), |(handle, gait)| {
            let played = (gait.time_position() - gait.time_slice().start) / gait.length();
            (
                self.shares[index] * share_of(stack.machine(), handle),
                played,
            )
        });
        let cycles_per_second = gait.map_or(0.0, |(_, gait)| gait.speed() / gait.length());
        let mut place = self.shown.iter().position(|shown| shown.index == index);
        if weight < LEAST_WEIGHT || !entry.is_sound() {
            return place
                .into_iter()
                .for_each(|place| stack.remove(self.shown.remove(place).overlay));
        }
        if place.is_none() {
            let overlay = stack.show_below(&entry.clip, Rank::Direction, true);
            place = overlay.map(|_| self.shown.len());
            self.shown.extend(overlay.map(|overlay| Shown {
                index,
                overlay,
                weight,
            }));
        }
        let Some(shown) = place.map(|place| &mut self.shown[place]) else {
            return;
        };
        shown.weight = weight;
        if let Some(clip) = stack.clip(shown.overlay) {
            let sign = if entry.backwards { -1.0 } else { 1.0 };
            let repeats = sign * f32::from(entry.repeats.max(1));
            let share = (entry.phase + played * repeats).rem_euclid(1.0);
            clip.set_speed(cycles_per_second * repeats * clip.length());
            clip.set_time_position(clip.time_slice().start + share * clip.length());
        }
    }
}
