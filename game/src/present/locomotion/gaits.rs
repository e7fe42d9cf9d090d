//! Plays each gait's clip near its own rate and in step with the others, and says how far the stride
//! must stretch for the feet not to skate.
//!
//! A gait's *phase* is the share of a stride since its first foot was furthest ahead.

use super::{legs::Rhythm, Legs};
use crate::present::animation::{machine, DirectionalClip, OverlayStack};
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    scene::animation::Animation,
};

use smart_default::SmartDefault;

/// The least multiple of its own rate that a clip is played at, where the stride cannot be warped.
const SLOWEST_PLAYBACK: f32 = 0.1;
/// The greatest multiple of its own rate that a clip is played at.
pub const FASTEST_PLAYBACK: f32 = 3.0;
/// People's steps a minute go with this power of their speed in a walk, and this in a run.
const WALKING_CADENCE: f32 = 0.55;
const RUNNING_CADENCE: f32 = 0.2;
/// The m/s at which a person starts to run.
const RUNNING_SPEED: f32 = 2.06;
/// The longest stride over the clip's. A leg does not reach much further.
const LONGEST_STRIDE: f32 = 1.2;
/// The least rate of a gait whose stride is warped. Any slower, a foot hangs in the air.
const SLOWEST_RATE: f32 = 0.6;
/// The phase at which a gait starts: the feet are together, and the first is about to push off.
const START: f32 = 0.22;
/// A change of phase by more than this is a cut.
const JUMP: f32 = 0.04;
/// Seconds with no gait after which the next one starts afresh.
const PHASE_MEMORY: f32 = 0.15;

/// A clip, and the ground speed that it was made for.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq, TypeUuidProvider)]
#[type_uuid(id = "58c2d7b1-94e3-4a70-b6f8-2d3a0e9c1f65")]
#[visit(optional)]
pub struct ClipSpeed {
    /// The clip's name in the animation player.
    pub clip: String,
    /// The speed at which its feet do not skate at normal playback, in m/s (0.01 to 100).
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.1)]
    #[default(1.5)]
    pub speed: f32,
}

/// The animator's settings for its gaits.
pub struct GaitSettings<'a> {
    pub clip_speeds: &'a [ClipSpeed],
    pub directional_clips: &'a [DirectionalClip],
    /// With root motion the clips set the character's speed, and so play at their own.
    pub has_root_motion: bool,
    /// In m/s.
    pub run_speed: f32,
}

/// One entry of the list of gaits.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
struct Gait {
    /// Its share of the state machine's pose.
    weight: f32,
    /// `NONE` if there is no such clip.
    #[visit(skip)]
    clip: Handle<Animation>,
    /// With the address of the tracks that it was measured from.
    #[visit(skip)]
    rhythm: Option<(u64, Rhythm)>,
}

#[derive(Visit, Clone, Debug, SmartDefault)]
#[visit(optional)]
pub struct Gaits {
    list: Vec<Gait>,
    /// Of the pose that is drawn in this tick, and of the next.
    pub phase: f32,
    next_phase: f32,
    /// Strides a second, and the share of a stride that the engine is about to play.
    frequency: f32,
    pub(super) advance: f32,
    /// Seconds for which the phase still holds with no gait playing.
    memory: f32,
    /// The stride that the speed needs, over the clips'.
    #[default(1.0)]
    pub stride: f32,
}

/// The rate of playback for a gait at `ratio` times its own speed. The stride does the rest.
fn natural_rate(ratio: f32, cadence: f32) -> f32 {
    ratio
        .powf(cadence)
        .max(ratio / LONGEST_STRIDE)
        .clamp(SLOWEST_RATE, FASTEST_PLAYBACK)
}

/// The shorter way from one phase to another, from -0.5 to 0.5.
pub(super) fn phase_gap(from: f32, to: f32) -> f32 {
    (to - from + 0.5).rem_euclid(1.0) - 0.5
}

impl Rhythm {
    fn share_at(&self, phase: f32) -> f32 {
        (self.start + phase.rem_euclid(1.0) / self.cycles).rem_euclid(1.0)
    }

    fn phase_of(&self, clip: &Animation) -> f32 {
        let share = (clip.time_position() - clip.time_slice().start) / clip.length();
        ((share - self.start) * self.cycles).rem_euclid(1.0)
    }
}

impl Gait {
    fn set_phase(&self, phase: f32, stack: &mut OverlayStack) {
        let (Some((_, rhythm)), Ok(clip)) = (self.rhythm, stack.clips_mut().try_get_mut(self.clip))
        else {
            return;
        };
        clip.set_time_position(clip.time_slice().start + clip.length() * rhythm.share_at(phase));
        // The engine would take the jump for travel.
        if clip.root_motion_settings_ref().is_some() {
            clip.tick(0.0);
        }
    }
}

impl Gaits {
    pub fn is_playing(&self) -> bool {
        self.list.iter().any(|gait| gait.weight > 0.0)
    }

    /// Call when the model has changed.
    pub fn forget_rhythms(&mut self) {
        self.list.iter_mut().for_each(|gait| gait.rhythm = None);
    }

    /// The share of this gait's clip at which it has this phase.
    pub(super) fn share_at(&self, gait: usize, phase: f32) -> Option<f32> {
        Some(self.list.get(gait)?.rhythm?.1.share_at(phase))
    }

    /// The gait that is playing, if it is a run, and else the slowest run.
    pub(super) fn leaping_gait(&self, settings: &GaitSettings) -> Option<usize> {
        let speed = |index: usize| settings.clip_speeds[index].speed;
        let measured = (0..self.list.len()).filter(|index| self.list[*index].rhythm.is_some());
        let runs = measured.filter(|index| speed(*index) > settings.run_speed);
        runs.max_by(|a, b| {
            let by_weight = self.list[*a].weight.total_cmp(&self.list[*b].weight);
            by_weight.then(speed(*b).total_cmp(&speed(*a)))
        })
    }

    /// Puts the next pose at this phase.
    pub(super) fn set_phase(&mut self, phase: f32, stack: &mut OverlayStack) {
        if self.is_playing() && phase_gap(self.next_phase, phase).abs() > JUMP {
            stack.cut();
        }
        self.next_phase = phase.rem_euclid(1.0);
        self.memory = PHASE_MEMORY;
        for gait in self.list.iter().filter(|gait| gait.weight > 0.0) {
            gait.set_phase(phase, stack);
        }
    }

    /// Finds the clips, and starts any that the machine has gone over to in step with the last.
    pub fn follow_machine(
        &mut self,
        settings: &GaitSettings,
        legs: Option<&Legs>,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        self.list
            .resize_with(settings.clip_speeds.len(), Gait::default);
        for (gait, entry) in self.list.iter_mut().zip(settings.clip_speeds) {
            let known = stack
                .clips()
                .try_get(gait.clip)
                .ok()
                .filter(|clip| clip.name() == entry.clip);
            let found = known
                .map(|clip| (gait.clip, clip))
                .or_else(|| stack.clips().find_by_name_ref(&entry.clip));
            let Some((handle, clip)) =
                found.filter(|(_, clip)| entry.speed > 0.0 && clip.length() > 0.0)
            else {
                *gait = Gait::default();
                continue;
            };
            gait.clip = handle;
            let key = clip.tracks_data().key();
            if gait.rhythm.is_none_or(|(measured, _)| measured != key) {
                let model = legs.zip(stack.character.model);
                gait.rhythm =
                    model.map(|(legs, model)| (key, legs.rhythm(stack.graph, model, clip)));
            }
        }
        if dt <= 0.0 {
            return;
        }
        self.phase = self.next_phase;
        self.next_phase = if self.memory > 0.0 {
            (self.phase + self.advance).fract()
        } else {
            START
        };
        let weight_of =
            |gait: &Gait, stack: &OverlayStack| machine::share_of(stack.machine(), gait.clip);
        let mut playing = self
            .list
            .iter()
            .filter(|gait| gait.weight > 0.0 && weight_of(gait, stack) > 0.0);
        if let Some((gait, (_, rhythm))) = playing.find_map(|gait| Some((gait, gait.rhythm?))) {
            self.next_phase = rhythm.phase_of(stack.clips().get(gait.clip));
        }
        for gait in &mut self.list {
            let weight = weight_of(gait, stack);
            if std::mem::replace(&mut gait.weight, weight) == 0.0 && weight > 0.0 {
                gait.set_phase(self.next_phase, stack);
            }
        }
        self.memory = if self.is_playing() {
            PHASE_MEMORY
        } else {
            self.memory - dt
        }
        .max(0.0);
        self.advance = self.frequency * dt;
    }

    /// Sets the clips' rates for `speed` m/s. The legs are `unit` times as long as a person's.
    pub fn match_speed(
        &mut self,
        settings: &GaitSettings,
        speed: f32,
        unit: f32,
        stack: &mut OverlayStack,
        dt: f32,
    ) {
        let seconds = |gait: &Gait, stack: &OverlayStack| {
            Some(stack.clips().try_get(gait.clip).ok()?.length() / gait.rhythm?.1.cycles)
        };
        // The blend's strides a second, its metres in a stride, and the power that its cadence goes with.
        let (mut total, mut frequency, mut length, mut cadence) = (0.0, 0.0, 0.0, 0.0);
        for (gait, entry) in self.list.iter().zip(settings.clip_speeds) {
            if let Some(seconds) = seconds(gait, stack) {
                let runs = entry.speed > RUNNING_SPEED * unit.sqrt();
                total += gait.weight;
                frequency += gait.weight / seconds;
                length += gait.weight * entry.speed * seconds;
                cadence += gait.weight
                    * if runs {
                        RUNNING_CADENCE
                    } else {
                        WALKING_CADENCE
                    };
            }
        }
        self.stride = 1.0;
        if total > 0.0 {
            self.frequency = frequency / total;
            if !settings.has_root_motion {
                let ratio = speed / (self.frequency * length / total);
                let rate = natural_rate(ratio, cadence / total);
                self.frequency *= rate;
                self.stride = (ratio / rate).min(LONGEST_STRIDE);
            }
            self.advance = self.frequency * dt;
        }
        for (gait, entry) in self.list.iter().zip(settings.clip_speeds) {
            let rate = match seconds(gait, stack).filter(|_| total > 0.0) {
                _ if settings.has_root_motion => 1.0,
                Some(seconds) => self.frequency * seconds,
                None => (speed / entry.speed).clamp(SLOWEST_PLAYBACK, FASTEST_PLAYBACK),
            };
            if let Ok(clip) = stack.clips_mut().try_get_mut(gait.clip) {
                clip.set_speed(rate);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faster_run_takes_longer_steps_rather_than_more() {
        let [slow, fast] = [2.5, 4.5].map(|speed| natural_rate(speed / 4.0, RUNNING_CADENCE));
        assert!((fast / slow - 1.13).abs() < 0.01, "{slow} and {fast}");
        assert_eq!(natural_rate(0.0, WALKING_CADENCE), SLOWEST_RATE);
        assert_eq!(2.4 / natural_rate(2.4, RUNNING_CADENCE), LONGEST_STRIDE);
    }
}
