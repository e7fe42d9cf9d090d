//! Blends sideways and backwards clips into a gait, in step with it.

use super::{machine::share_of, OverlayId, OverlayOptions, OverlayStack, Rank};
use crate::{geometry::ease, present::locomotion::GaitSettings};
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

/// One of the clips that a gait can blend: its forward clip, or a directional clip.
#[derive(Clone, Copy)]
struct Candidate {
    /// The place in the list of directional clips. `None` is the forward clip.
    index: Option<usize>,
    /// Degrees to the right of the front that the clip moves by.
    angle: f32,
    /// Metres that the clip covers while the forward clip plays once.
    stride: f32,
}

/// The nearest clip on one side of the character's direction.
#[derive(Clone, Copy)]
struct Neighbour {
    clip: Candidate,
    /// Degrees between the clip's direction and the character's.
    gap: f32,
}

/// The weights of the two clips, and the metres that their blend covers in a cycle. A strafe turns
/// the legs towards its direction, so a blend turns them part of the way and keeps their swing.
fn blend([a, b]: [Neighbour; 2]) -> ([f32; 2], f32) {
    let share = a.gap / (a.gap + b.gap).max(f32::EPSILON);
    (
        [1.0 - share, share],
        lerpf(a.clip.stride, b.clip.stride, share),
    )
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Directions {
    /// Each entry's share of its gait.
    shares: Vec<f32>,
    /// How much longer the blend's stride is than the forward clips', as a share of their stride.
    pub extra_stride: f32,
    /// In the order of their layers.
    shown: Vec<PlayingClip>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct PlayingClip {
    /// The place in the list of directional clips.
    index: usize,
    overlay: OverlayId,
    /// The clip's share of the whole pose.
    weight: f32,
}

impl Directions {
    /// Chooses each gait's clips. `angle` is the degrees to the right of its front that the character
    /// moves by.
    pub fn steer(
        &mut self,
        settings: &GaitSettings,
        angle: Option<f32>,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let entries = settings.directional_clips;
        let is_unlisted = |shown: &PlayingClip| shown.index >= entries.len();
        if self.shares.len() != entries.len() || self.shown.iter().any(is_unlisted) {
            for shown in self.shown.drain(..) {
                stack.remove(shown.overlay);
            }
            self.shares = vec![0.0; entries.len()];
        }
        self.extra_stride = 0.0;
        if angle.is_none() && self.shown.is_empty() {
            self.shares.fill(0.0);
            return;
        }
        for (index, entry) in entries.iter().enumerate() {
            let is_first_of_gait = entries[..index]
                .iter()
                .all(|earlier| earlier.gait != entry.gait);
            if is_first_of_gait {
                self.steer_gait(settings, &entry.gait, angle.unwrap_or(0.0), stack, dt);
            }
        }
    }

    /// Plays the chosen clips. Call it after the gaits' times and rates have been set.
    pub fn play(&mut self, settings: &GaitSettings, stack: &mut OverlayStack) {
        for (index, entry) in settings.directional_clips.iter().enumerate() {
            if self.shares[index] > 0.0 || !self.shown.is_empty() {
                self.play_clip(index, entry, stack);
            }
        }
        let total: f32 = self.shown.iter().map(|shown| shown.weight).sum();
        let heaviest = self
            .shown
            .iter()
            .map(|shown| shown.weight)
            .fold(1.0 - total, f32::max);
        // Each overlay is blended into all that is under it.
        let (mut below, mut is_heard) = (1.0 - total.min(1.0), false);
        for shown in &self.shown {
            below += shown.weight;
            if let Some(overlay) = stack.hold(shown.overlay) {
                overlay.weight = shown.weight / below;
                // Of clips that are in step, only one marks each footfall.
                if shown.weight < heaviest || std::mem::replace(&mut is_heard, true) {
                    overlay.mute();
                }
            }
        }
    }

    /// Eases the shares of one gait's clips towards `angle`, and notes their stride.
    fn steer_gait(
        &mut self,
        settings: &GaitSettings,
        gait: &str,
        angle: f32,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let Some((handle, clip)) = stack.clips().find_by_name_ref(gait) else {
            return;
        };
        let made_for = settings
            .clip_speeds
            .iter()
            .find(|entry| entry.clip == gait && entry.speed > 0.0);
        let entries = settings.directional_clips.iter().enumerate();
        let entries = entries.filter(|(_, entry)| entry.gait == gait);
        let others = entries.clone().filter_map(|(index, entry)| {
            let length = stack.clips().find_by_name_ref(&entry.clip)?.1.length();
            let stride = entry.speed * length * f32::from(entry.repeats.max(1));
            (entry.is_sound() && stride > 0.0).then_some(Candidate {
                index: Some(index),
                angle: entry.angle,
                stride,
            })
        });
        let own_stride = made_for
            .map(|entry| entry.speed * clip.length())
            .filter(|stride| stride.is_normal());
        let first_stride = others.clone().next().map(|other| other.stride);
        let Some(stride) = own_stride.or(first_stride) else {
            return;
        };
        let forward = Candidate {
            index: None,
            angle: 0.0,
            stride,
        };
        let nearest = |side: f32| {
            let all = others.clone().chain([forward]).map(|clip| Neighbour {
                clip,
                gap: ((clip.angle - angle) * side).rem_euclid(360.0),
            });
            all.min_by(|a, b| a.gap.total_cmp(&b.gap))
        };
        let (Some(left), Some(right)) = (nearest(-1.0), nearest(1.0)) else {
            return;
        };
        let neighbours = [left, right];
        let (weights, stride) = blend(neighbours);
        for (index, _) in entries {
            let sides = neighbours
                .iter()
                .zip(weights)
                .filter(|(side, _)| side.clip.index == Some(index));
            let wanted: f32 = sides.map(|(_, weight)| weight).sum();
            self.shares[index] += (wanted - self.shares[index]) * ease(dt, TURN_TIME);
        }
        let Some(own_stride) = own_stride else {
            return;
        };
        let ratio = stride / own_stride;
        self.extra_stride += (ratio - 1.0) * share_of(stack.machine(), handle);
    }

    /// Starts or removes the overlay of one directional clip, and keeps it in step with its gait.
    fn play_clip(&mut self, index: usize, entry: &DirectionalClip, stack: &mut OverlayStack) {
        let gait = stack
            .clips()
            .find_by_name_ref(&entry.gait)
            .filter(|(_, gait)| gait.length() > 0.0);
        let (weight, gait_phase) = gait.map_or((0.0, 0.0), |(handle, gait)| {
            let gait_phase = (gait.time_position() - gait.time_slice().start) / gait.length();
            (
                self.shares[index] * share_of(stack.machine(), handle),
                gait_phase,
            )
        });

        let place = self.shown.iter().position(|shown| shown.index == index);
        if weight < LEAST_WEIGHT || !entry.is_sound() {
            if let Some(place) = place {
                stack.remove(self.shown.remove(place).overlay);
            }
            return;
        }
        let repeats = f32::from(entry.repeats.max(1)) * if entry.backwards { -1.0 } else { 1.0 };
        let share = (entry.phase + gait_phase * repeats).rem_euclid(1.0);
        if let Some(place) = place {
            self.shown[place].weight = weight;
            match stack.hold(self.shown[place].overlay) {
                Some(overlay) => overlay.seek(share),
                None => drop(self.shown.remove(place)),
            }
            return;
        }
        let options = OverlayOptions {
            rank: Rank::Direction,
            is_loop: true,
            ..Default::default()
        };
        if let Some(id) = stack.show(&entry.clip, options) {
            self.shown.push(PlayingClip {
                index,
                overlay: id,
                weight,
            });
            if let Some(overlay) = stack.hold(id) {
                overlay.time = share * overlay.length();
            }
        }
    }
}
