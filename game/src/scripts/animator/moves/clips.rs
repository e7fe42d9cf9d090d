//! The clips of the moves: the user's own, or else built-in ones, and what is measured of each.

use crate::{
    anim::{built_in::moves::Part, Landmarks},
    engine::{
        clips::{Arm, HumanoidRig, NotHumanoid},
        nodes,
        rig::{Search, STEPS},
    },
    geometry::Vec3,
    present::animation::{find_clip, OverlayStack},
    scripts::capsule::search_under,
};
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, variable::InheritableVariable, visitor::prelude::*},
    scene::{animation::Animation, graph::Graph, node::Node},
};
use smart_default::SmartDefault;

/// The hands let go of a ledge once the hips have made this share of their rise over them.
const ARMS_STRAIGHT: f32 = 0.97;

/// The names of the clips for a [`Traversal`](crate::Traversal)'s moves. With an empty name, a
/// humanoid gets the built-in clip.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct MoveClips {
    /// Off leaves the moves to your own states.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// From hanging, or from a jump, to standing on the top.
    pub mantle: InheritableVariable<String>,
    /// Over an obstacle, with the hands on it half way through.
    pub vault: InheritableVariable<String>,
    /// Hanging still.
    pub hang: InheritableVariable<String>,
    /// Hanging and moving to the right. It is played backwards for the left.
    pub shimmy: InheritableVariable<String>,
    /// Up a ladder. It is played backwards for down.
    pub climb: InheritableVariable<String>,
    /// Sliding along the ground.
    pub slide: InheritableVariable<String>,
    /// Crawling forwards.
    pub crawl: InheritableVariable<String>,
    /// Swimming forwards.
    pub swim: InheritableVariable<String>,
    /// Treading water.
    pub tread: InheritableVariable<String>,
}

impl MoveClips {
    pub(crate) fn all(&self) -> [(Part, &str); 9] {
        [
            (Part::Mantle, &self.mantle),
            (Part::Vault, &self.vault),
            (Part::Hang, &self.hang),
            (Part::Shimmy, &self.shimmy),
            (Part::Climb, &self.climb),
            (Part::Slide, &self.slide),
            (Part::Crawl, &self.crawl),
            (Part::Swim, &self.swim),
            (Part::Tread, &self.tread),
        ]
    }

    pub(super) fn name(&self, part: Part) -> &str {
        self.all()
            .into_iter()
            .find(|(other, _)| *other == part)
            .map_or("", |(_, name)| name)
    }
}

/// A clip, ready to be played.
pub struct PreparedClip {
    pub part: Part,
    /// As it was asked for.
    name: String,
    pub clip: Animation,
    /// At even steps from its start to its end, in the model's space. Empty unless it is a humanoid's.
    marks: Vec<Landmarks>,
    /// The model's own up and front.
    up: Vec3,
    front: Vec3,
}

impl HumanoidRig {
    /// A character's model as it stands at rest, whatever its pose and its tilt are now.
    pub(crate) fn standing(
        graph: &Graph,
        model: Handle<Node>,
        up: Vec3,
    ) -> Result<Self, NotHumanoid> {
        Self::at_rest(&search_of(graph, model, up))
    }
}

fn search_of(graph: &Graph, model: Handle<Node>, up: Vec3) -> Search<'_> {
    let mut above = nodes::ancestry(graph, model).skip(1);
    match above.find(|(_, node)| node.is_rigid_body()) {
        Some((body, _)) => Search {
            start: model,
            ..search_under(graph, body, up)
        },
        None => Search::of_model(graph, model, up),
    }
}

/// The clips of one character's moves. All that takes time to work out is shared by the copies of its model.
pub struct MoveClipCache {
    pub model: Handle<Node>,
    figure: Option<HumanoidRig>,
    pub arms: Option<[Arm; 2]>,
    axes: (Vec3, Vec3),
    reels: Vec<PreparedClip>,
}

impl MoveClipCache {
    pub fn of(graph: &Graph, model: Handle<Node>, up: Vec3) -> Self {
        let figure = HumanoidRig::standing(graph, model, up).ok();
        let [up, front] = figure
            .as_ref()
            .map(HumanoidRig::own_axes)
            .unwrap_or_else(|| {
                let to_model = search_of(graph, model, up).placement(model).try_inverse();
                [to_model
                    .unwrap_or_default()
                    .transform_vector(&up)
                    .normalize(); 2]
            });
        Self {
            model,
            arms: figure.as_ref().map(HumanoidRig::arms),
            axes: (up, front),
            figure,
            reels: Vec::new(),
        }
    }

    /// Whether it was learnt of a skeleton that this model still has.
    pub fn fits(&self, graph: &Graph, model: Handle<Node>) -> bool {
        let is_there = |figure: &HumanoidRig| figure.is_whole(graph);
        self.model == model && self.figure.as_ref().is_none_or(is_there)
    }

    pub fn is_humanoid(&self) -> bool {
        self.figure.is_some()
    }

    /// In the model's own space.
    pub fn front(&self) -> Vec3 {
        self.axes.1
    }

    pub fn reel(&self, part: Part) -> Option<&PreparedClip> {
        self.reels.iter().find(|reel| reel.part == part)
    }

    /// `None` if there is no clip of this name, and the built-in one does not fit.
    pub fn prepare(
        &mut self,
        part: Part,
        name: &str,
        stack: &OverlayStack,
        body: Handle<Node>,
    ) -> Option<&PreparedClip> {
        self.reels
            .retain(|reel| reel.part != part || reel.name == name);
        if self.reel(part).is_none() {
            let own = (!name.is_empty())
                .then(|| find_clip(stack.graph, stack.player(), body, name))
                .flatten();
            let figure = self.figure.as_ref();
            let (clip, marks) = match own {
                Some((_, clip)) => (
                    clip.clone(),
                    figure.map_or(Vec::new(), |f| f.marks_of(clip)),
                ),
                None => figure?.built_in_move(part)?,
            };
            self.reels.push(PreparedClip {
                part,
                name: name.to_owned(),
                marks,
                clip,
                up: self.axes.0,
                front: self.axes.1,
            });
        }
        self.reel(part)
    }
}

/// Phases are shares of the clip, and lengths are in the model's own units.
impl PreparedClip {
    pub fn marks_at(&self, phase: f32) -> Option<Landmarks> {
        let place = phase.clamp(0.0, 1.0) * STEPS as f32;
        let step = (place as usize).min(STEPS - 1);
        Some(
            self.marks
                .get(step)?
                .towards(self.marks.get(step + 1)?, place - step as f32),
        )
    }

    /// How far the planted hands go back in the whole clip, which is how far it travels.
    pub fn stride(&self) -> Option<f32> {
        let way = match self.part {
            Part::Climb => self.up,
            Part::Shimmy => self.front.cross(&self.up),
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

    /// Where a mantle begins for a ledge of this height: with the hips where they are when standing at its foot.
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
