//! The clips that cues name, ready to be played, and what has been measured of each.

use super::{CueInput, MoveClips};
use crate::{
    anim::{built_in::moves::MoveClip, Landmarks},
    engine::{
        clips::{Arm, HumanoidRig},
        rig::STEPS,
    },
    geometry::Vec3,
    present::animation::OverlayStack,
    sim::Timing,
};
use fyrox::{
    core::{pool::Handle, sstorage::ImmutableString},
    scene::{animation::Animation, graph::Graph, node::Node},
};

/// The hands let go of a ledge once the hips have made this share of their rise over them.
const ARMS_STRAIGHT: f32 = 0.97;

/// A clip, ready to be played.
pub struct PreparedClip {
    /// The name that cues give it.
    cue_name: ImmutableString,
    /// The name that it was looked for by in the animation players. Empty for a built-in clip.
    own_name: String,
    pub clip: Animation,
    /// At even steps from the clip's start to its end, in the model's space. Empty unless the model is
    /// a humanoid.
    marks: Vec<Landmarks>,
    /// The model's own up and front.
    up: Vec3,
    front: Vec3,
}

/// The prepared clips of one character. All that takes time to work out is shared by the copies of
/// its model.
pub struct MoveClipCache {
    pub model: Handle<Node>,
    rig: Option<HumanoidRig>,
    pub arms: Option<[Arm; 2]>,
    /// In the model's own space.
    up: Vec3,
    pub front: Vec3,
    clips: Vec<PreparedClip>,
}

impl MoveClipCache {
    pub fn of(graph: &Graph, input: &CueInput) -> Self {
        let search = (input.search)(graph, input.model, input.up);
        let rig = HumanoidRig::at_rest(&search).ok();
        let [up, front] = rig.as_ref().map(HumanoidRig::own_axes).unwrap_or_else(|| {
            let to_model = search.placement(input.model).try_inverse();
            let up = to_model.unwrap_or_default().transform_vector(&input.up);
            [up.normalize(); 2]
        });
        Self {
            model: input.model,
            arms: rig.as_ref().map(HumanoidRig::arms),
            up,
            front,
            rig,
            clips: Vec::new(),
        }
    }

    /// Whether the cache was made for this model, and for a skeleton that the model still has.
    pub fn fits(&self, graph: &Graph, model: Handle<Node>) -> bool {
        self.model == model && self.rig.as_ref().is_none_or(|rig| rig.is_whole(graph))
    }

    pub fn is_humanoid(&self) -> bool {
        self.rig.is_some()
    }

    pub fn get(&self, cue_name: &ImmutableString) -> Option<&PreparedClip> {
        self.clips.iter().find(|clip| clip.cue_name == *cue_name)
    }

    /// `None` if the character has no clip of this name, and no built-in clip fits.
    pub fn prepare(
        &mut self,
        cue_name: &ImmutableString,
        names: &MoveClips,
        stack: &OverlayStack,
    ) -> Option<&PreparedClip> {
        let built_in = MoveClip::named(cue_name);
        let own_name = built_in.map_or(cue_name.as_str(), |clip| names.name(clip));
        self.clips
            .retain(|clip| clip.cue_name != *cue_name || clip.own_name == own_name);
        if self.get(cue_name).is_none() {
            let own = stack.find_clip(own_name);
            let rig = self.rig.as_ref();
            let (clip, marks) = match own {
                Some((_, clip)) => (clip.clone(), rig.map_or(Vec::new(), |it| it.marks_of(clip))),
                None => rig?.built_in_move(built_in?)?,
            };
            self.clips.push(PreparedClip {
                cue_name: cue_name.clone(),
                own_name: own_name.to_owned(),
                marks,
                clip,
                up: self.up,
                front: self.front,
            });
        }
        self.get(cue_name)
    }
}

/// Phases are shares of the clip, and lengths are in the model's own units.
impl PreparedClip {
    pub fn marks_at(&self, phase: f32) -> Option<Landmarks> {
        let place = phase.clamp(0.0, 1.0) * STEPS as f32;
        let step = (place as usize).min(STEPS - 1);
        let (before, after) = (self.marks.get(step)?, self.marks.get(step + 1)?);
        Some(before.towards(after, place - step as f32))
    }

    /// How far the planted hands go back in the whole clip, which is how far the clip travels.
    pub fn stride(&self, timing: Timing) -> Option<f32> {
        let way = match timing {
            Timing::DistanceUp => self.up,
            Timing::DistanceRight => self.front.cross(&self.up),
            _ => self.front,
        };
        let lead = |marks: &Landmarks, side: usize| (marks.wrists[side] - marks.pelvis).dot(&way);
        let back =
            |pair: &[Landmarks], side| (lead(&pair[0], side) - lead(&pair[1], side)).max(0.0);
        let stride = self
            .marks
            .windows(2)
            .map(|pair| back(pair, 0) + back(pair, 1));
        Some(stride.sum::<f32>()).filter(|stride| stride.is_normal())
    }

    /// The steps at which a mantle's hands take hold and let go.
    fn contact(&self) -> (usize, usize) {
        let rise =
            |step: &usize| (self.marks[*step].pelvis - self.marks[*step].hands()).dot(&self.up);
        let steps = 0..self.marks.len();
        let first = steps
            .clone()
            .min_by(|a, b| rise(a).total_cmp(&rise(b)))
            .unwrap_or(0);
        let mut after = steps.skip(first);
        let highest = after
            .clone()
            .map(|step| rise(&step))
            .fold(f32::MIN, f32::max);
        let is_straight =
            |step: &usize| rise(step) - rise(&first) >= ARMS_STRAIGHT * (highest - rise(&first));
        (first, after.find(is_straight).unwrap_or(STEPS))
    }

    /// When a mantle's hands let go.
    pub fn release(&self) -> f32 {
        self.contact().1 as f32 / STEPS as f32
    }

    /// Where a mantle begins for a ledge of this height: with the hips where they are when standing
    /// at the ledge's foot.
    pub fn entry(&self, height: f32) -> f32 {
        let (first, last) = self.contact();
        let legs = self
            .marks
            .last()
            .map_or(0.0, |end| (end.pelvis - end.sole).dot(&self.up));
        let is_low =
            |marks: &Landmarks| (marks.hands() - marks.pelvis).dot(&self.up) <= height - legs;
        let entry = (first..last).find(|step| self.marks.get(*step).is_none_or(is_low));
        // Some of the push is always seen.
        entry.unwrap_or(last).min((first + 3 * last) / 4) as f32 / STEPS as f32
    }
}
