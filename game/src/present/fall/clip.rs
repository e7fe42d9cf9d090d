//! A clip that gets up from the floor, and what it takes to line it up with a body that lies there.

use super::BoneSet;
use crate::{
    anim::{built_in::moves::MoveClip, Landmarks},
    engine::{clips::HumanoidRig, rig::STEPS, SceneState},
    geometry::{angle_about, direction, horizontal, Vec3},
    present::{
        animation::{find_clip, BoundClip, Played},
        pose::{self, Bones},
        Edits,
    },
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// A clip whose hips end further from the model's origin than this share of their height has travelled.
const TRAVELLED: f32 = 0.2;
/// The share of a clip that is never skipped.
const LATEST_ENTRY: f32 = 0.5;

#[derive(Clone, Debug)]
pub struct GetUpClip {
    clip: BoundClip,
    name: String,
    /// The first `held` are the body's bones, and the rest other nodes that the clip moves.
    bones: Bones,
    held: usize,
    /// The node whose space the rest is in.
    pub model: Handle<Node>,
    /// At even steps from the clip's start to its end.
    marks: Vec<Landmarks>,
    up: Vec3,
    front: Vec3,
}

impl GetUpClip {
    /// The character's clip that is called `name`, or else the `built_in` one. `rig` is of `model`.
    pub fn find(
        graph: &Graph,
        set: &BoneSet,
        (model, rig): (Handle<Node>, &HumanoidRig),
        name: &str,
        built_in: MoveClip,
    ) -> Option<Self> {
        let own = find_clip(graph, Handle::NONE, set.body, name).filter(|_| !name.is_empty());
        let original = own.map(|(original, _)| original).unwrap_or_default();
        let (clip, marks) = match own {
            Some((_, clip)) => (clip.clone(), rig.marks_of(clip)),
            None => rig.built_in_move(built_in)?,
        };
        let mut clip = BoundClip::new(&clip, original, None);
        let mut bones = set.bones.clone();
        clip.bind(graph, &mut bones);
        let [up, front] = rig.own_axes();
        (marks.len() > STEPS && clip.length.is_normal()).then_some(Self {
            clip,
            name: name.to_owned(),
            bones,
            held: set.bones.list.len(),
            model,
            marks,
            up,
            front,
        })
    }

    /// In seconds.
    pub fn length(&self) -> f32 {
        self.clip.length
    }

    fn time_of(&self, step: usize) -> f32 {
        self.length() * step as f32 / STEPS as f32
    }

    /// The shift that makes the clip end on the spot, in the model's space.
    pub fn recentring(&self) -> Vec3 {
        let end = &self.marks[STEPS];
        let travel = horizontal(end.pelvis, self.up);
        match travel.norm() > TRAVELLED * (end.pelvis - end.sole).norm() {
            true => -travel,
            false => Vec3::zeros(),
        }
    }

    /// Radians to the left from where the head lies, as seen from the hips, to the model's front.
    pub fn turn_to_front(&self) -> f32 {
        angle_about(
            self.marks[0].head - self.marks[0].pelvis,
            self.front,
            self.up,
        )
    }

    /// How far the hips go to the front and to the left from this time on, in the model's units.
    pub fn travel_from(&self, time: f32) -> [f32; 2] {
        let step = (time / self.length() * STEPS as f32).round() as usize;
        let travel = -(self.marks[step.min(STEPS)].pelvis + self.recentring());
        [self.front, self.up.cross(&self.front)].map(|way| travel.dot(&way))
    }

    /// The last time before the trunk is raised further than this sine, so that a body that has ended
    /// up sitting does not lie down first.
    pub fn entry(&self, raised: f32) -> f32 {
        let sine =
            |it: &Landmarks| direction(it.head - it.pelvis).map_or(0.0, |it| it.dot(&self.up));
        let step = self.marks.iter().position(|marks| sine(marks) > raised);
        self.time_of(step.unwrap_or(STEPS).saturating_sub(1))
            .min(LATEST_ENTRY * self.length())
    }

    /// The last time before the head is higher than this share of where it ends.
    pub fn exit(&self, share: f32) -> f32 {
        let end = &self.marks[STEPS];
        let height = |marks: &Landmarks| (marks.head - end.sole).dot(&self.up);
        let step = self
            .marks
            .iter()
            .position(|it| height(it) > share * height(end));
        self.time_of(step.unwrap_or(STEPS))
    }

    /// Fires the signals in what has been `played`, as those of the body's animator.
    pub fn fire_signals(
        &self,
        graph: &mut Graph,
        scene: &SceneState,
        body: Handle<Node>,
        played: Played,
    ) {
        let mut fired = Vec::new();
        self.clip
            .fire_signals(graph, &self.name, played, &mut fired);
        pose::add_signals(graph, scene, body, fired);
    }

    /// Gives the bones the clip's pose.
    pub fn show(&mut self, graph: &mut Graph, edits: &mut Edits, time: f32) {
        self.bones.read(graph);
        self.clip.sample(time, &mut self.bones);
        for bone in &self.bones.list[..self.held] {
            edits.set(graph, bone.handle, bone.local, bone.scale);
        }
    }
}
