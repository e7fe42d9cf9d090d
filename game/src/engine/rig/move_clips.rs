//! Retargets and measures the clip of a move, once for all copies of a model.

use super::shared::{ClipKey, MeasuredClip};
use crate::{
    anim::{built_in::moves::MoveClip, Landmarks},
    engine::clips::{repair_rotations, HumanoidRig, ReferenceSkeleton},
};
use fyrox::{core::pool::Handle, scene::animation::Animation};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A clip is retargeted and measured in this many steps. That takes about 10 ms, in the tick in which
/// the first copy of a model needs it.
pub const STEPS: usize = 24;
/// A get-up is long and has planted hands and feet, which would wander between so few poses.
const GET_UP_STEPS: usize = 2 * STEPS;

/// Landmarks are in the model's own space, at even steps from the clip's start to its end.
impl HumanoidRig {
    /// The built-in clip for this model, and its landmarks.
    pub(crate) fn built_in_move(&self, move_clip: MoveClip) -> Option<(Animation, Vec<Landmarks>)> {
        let shared = self.instance.shared.clip(ClipKey::BuiltIn(move_clip), || {
            let reference_skeleton = ReferenceSkeleton::new()?;
            let clip = move_clip.clip();
            let performed = reference_skeleton.perform(&clip);
            let steps = match move_clip {
                MoveClip::GetUpFaceUp | MoveClip::GetUpFaceDown => GET_UP_STEPS,
                _ => STEPS,
            };
            let source = &reference_skeleton.rig;
            Some(self.measured(self.adopt_whole(source, &performed, clip.hands, steps as f32)))
        })?;
        let mut clip = shared.clip.clone();
        for binding in clip.track_bindings_mut().values_mut() {
            binding.target = self.instance.handle(binding.target.index() as usize);
        }
        Some((clip, self.own_marks(&shared)))
    }

    /// The landmarks of one of the model's own clips.
    pub(crate) fn marks_of(&self, clip: &Animation) -> Vec<Landmarks> {
        let bindings = clip.track_bindings().iter().filter(|(_, b)| b.enabled);
        let mut targets: Vec<_> = bindings
            .map(|(track, binding)| (*track, self.instance.index_of(binding.target)))
            .collect();
        targets.sort_unstable();
        let played = [clip.time_slice().start, clip.length()].map(f32::to_bits);
        let mut hasher = DefaultHasher::new();
        // The key is an address. The cached clip keeps the tracks alive, so the address is not reused.
        (clip.tracks_data().key(), targets, played).hash(&mut hasher);
        let key = ClipKey::Own(hasher.finish());
        let measure = || Some(self.measured(clip.clone()));
        let shared = self.instance.shared.clip(key, measure);
        shared.map_or(Vec::new(), |shared| self.own_marks(&shared))
    }

    fn measured(&self, mut clip: Animation) -> MeasuredClip {
        repair_rotations(&clip);
        let time =
            |step: usize| clip.time_slice().start + clip.length() * step as f32 / STEPS as f32;
        let marks = (0..=STEPS)
            .map(|step| self.landmarks(&clip, time(step)))
            .collect();
        for binding in clip.track_bindings_mut().values_mut() {
            let index = self.instance.index_of(binding.target).unwrap_or(0);
            binding.target = Handle::new(index as u32, 1);
        }
        MeasuredClip { clip, marks }
    }

    fn own_marks(&self, shared: &MeasuredClip) -> Vec<Landmarks> {
        let marks = shared.marks.iter();
        marks
            .map(|marks| marks.transformed(self.to_model()))
            .collect()
    }
}
