//! Gets a clip from wherever it is, and readies it for its part. It leaves the scene as it is.

pub mod clip_set;
mod cycle;
mod gaits;
mod lifting;
mod lying;
mod motion;
mod placing;
mod sampler;
pub mod sidesteps;
pub mod speeds;
mod timing;

pub use lying::Lying;
pub use sampler::ClipSampler;

use super::{
    clips::library::{is_sidestep, slack, Library, Origin, BUILT_IN},
    Role,
};
use crate::scene::{
    nodes::{self, Vec3},
    skin::Skin,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        node::Node,
    },
};
use surefoot::editor::{
    built_in::clips, edit_positions, only, repair_rotations, Hands, HumanoidRig, ReferenceSkeleton,
    Region,
};

/// Short legs swing faster, as a pendulum does, but a cartoon's would be a blur.
const LEAST_STRETCH: f32 = 0.7;
/// Legs under this share of a person's would take over five steps a second at the default speed.
const SHORT_LEGS: f32 = 0.8;
/// Short legs run in bounds, of up to this many times their own stride.
const LONGEST_STRIDE: f32 = 2.5;
/// Metres: a step of the built-in run, and a tenth more, within which a run needs no longer sidesteps.
const RUN_STEP: f32 = 1.5;
/// The share of its height by which a clip's feet may miss the floor: 1.3 cm on a person.
const UNSEEN: f32 = 0.007;
/// Degrees from the front within which a clip goes forwards.
const FORWARDS: f32 = 22.5;
/// An idle whose hips are within this share of a leg's length of the rest pose's only leans.
const LEAST_SHIFT: f32 = 0.12;

/// A clip that plays on the spot, and what has been measured of it.
#[derive(Clone)]
pub struct PreparedClip {
    pub clip: Animation,
    /// The world velocity at which its planted feet stand still.
    pub stride: Option<Vec3>,
    /// Pairs of steps in a gait.
    pub cycles: u8,
    /// Whether the clip moves differently from its original.
    pub is_altered: bool,
    /// Whether it plays off the ground, where the feet need not be exact.
    pub is_airborne: bool,
}

impl PreparedClip {
    pub fn steps_per_second(&self) -> f32 {
        2.0 * f32::from(self.cycles) / self.clip.length()
    }

    /// Plays only what lies between these seconds from its start, if that leaves anything.
    fn keep(&mut self, from: f32, to: f32) {
        let (whole, length) = (self.clip.time_slice(), self.clip.length());
        // Seconds that rounding may leave.
        const ROUNDING: f32 = 1.0e-3;
        let to = if to < length - ROUNDING { to } else { length };
        if from < to && (from > 0.0 || to < length) {
            let end = if to < length {
                whole.start + to
            } else {
                whole.end
            };
            self.clip.set_time_slice(whole.start + from..end);
            self.clip.rewind();
            self.is_altered = true;
        }
    }
}

/// Fetches, measures and repairs clips for one model.
pub struct ClipPreparer<'a> {
    graph: &'a Graph,
    model: Handle<Node>,
    pub library: &'a Library,
    pub rig: Option<HumanoidRig>,
    reference: Option<ReferenceSkeleton>,
    sampler: ClipSampler,
    /// The model's children that carry its skin between them.
    tops: Vec<Handle<Node>>,
    /// Metres that the model's run covers in a step, which built-in sidesteps are made to match.
    pub run_step: Option<f32>,
    /// Whether the run is a user's clip. A built-in sprint then keeps that clip's hands.
    pub has_own_run: bool,
    /// The model's idle.
    idle: Option<Animation>,
    height: f32,
    pub up: Vec3,
    /// What the model is yet to be scaled by.
    scale: f32,
    /// How far the model's own idle stands from its rest pose, horizontally, in world space.
    shift: Option<Vec3>,
}

impl<'a> ClipPreparer<'a> {
    pub fn new(graph: &'a Graph, model: Handle<Node>, library: &'a Library, scale: f32) -> Self {
        let rig = HumanoidRig::of(graph, model).ok();
        let sampler = ClipSampler::of(graph, model);
        let bones = Skin::of(graph, model).main_bones();
        let mut tops = graph[model].children().to_vec();
        tops.retain(|top| {
            bones
                .iter()
                .any(|bone| nodes::is_within(graph, *bone, *top))
        });
        Self {
            graph,
            model,
            library,
            rig,
            reference: ReferenceSkeleton::new(),
            height: sampler.height.unwrap_or(1.0),
            sampler,
            tops,
            run_step: None,
            has_own_run: false,
            idle: None,
            up: nodes::up(graph),
            scale,
            shift: None,
        }
    }

    /// Makes the built-in clips stand where this idle does, or the model would slide between them.
    pub fn stand_as(&mut self, idle: &str) {
        let Some(stance) = self.stance(idle) else {
            return;
        };
        self.idle = Some(stance.clip);
        let built_in = format!("{BUILT_IN}{}", Role::Idle.state());
        let Some(rig) = self.rig.as_ref().filter(|_| idle != built_in) else {
            return;
        };
        let hips = rig.hips();
        let least = LEAST_SHIFT * rig.leg_length();
        let Some((own, _)) = self.fetch(idle) else {
            return;
        };
        let Some((built_in, _)) = self.fetch(&built_in) else {
            return;
        };
        let [own, built_in] = [own, built_in].map(|clip| self.sampler.place(&clip, hips));
        self.shift =
            Some(nodes::horizontal(own - built_in, self.up)).filter(|shift| shift.norm() > least);
    }

    /// The clip as it was made, and its speed if that is known.
    fn fetch(&self, name: &str) -> Option<(Animation, Option<f32>)> {
        let (graph, rig) = (self.graph, self.rig.as_ref());
        let (mut clip, speed) = match self.library.find(name)?.origin {
            Origin::Player(player) => {
                let clips = graph
                    .try_get_of_type::<AnimationPlayer>(player)
                    .ok()?
                    .animations();
                (clips.find_by_name_ref(name)?.1.clone(), None)
            }
            Origin::File(file, index) => (
                self.library.files[file].import(index, graph, self.model, rig)?,
                None,
            ),
            Origin::BuiltIn => {
                let (rig, reference) = (rig?, self.reference.as_ref()?);
                let size = rig.leg_length() / reference.rig.leg_length();
                let keeps_up = self
                    .run_step
                    .filter(|_| is_sidestep(name))
                    .map_or(0.0, |step| step / RUN_STEP);
                let longer =
                    (keeps_up.max(SHORT_LEGS) / (size * self.scale)).clamp(1.0, LONGEST_STRIDE);
                let mut all = clips::with_stride(longer).into_iter();
                let clip = all.find(|clip| name.strip_prefix(BUILT_IN) == Some(&clip.name))?;

                // A jump takes as long whatever the legs.
                let stretch = clip
                    .speed
                    .map_or(1.0, |_| (size * self.scale).sqrt().max(LEAST_STRETCH));
                let adopted = rig.adopt_with_hands(
                    &reference.rig,
                    &reference.perform(&clip),
                    clip.hands,
                    stretch,
                    slack(name),
                );
                // These tracks would be half of the scene's size. Relaxed fingers are as the idle has
                // them, and a sidestep's arms and fingers as they are going forwards.
                let has_fists = clip.hands == Hands::Closed && !self.has_own_run;
                let has_fingers = has_fists || clip.name == Role::Idle.state();
                let adopted = only(&adopted, |node, moves| {
                    match (rig.region(node), is_sidestep(name)) {
                        (Region::Details, false) => has_fingers,
                        (Region::Details | Region::Arms, true) => false,
                        (Region::Trunk, true) => moves,
                        _ => true,
                    }
                });
                let adopted = match self.shift {
                    Some(shift) => edit_positions(graph, &adopted, &self.tops, |_, _| shift),
                    None => adopted,
                };
                (adopted, clip.speed.map(|speed| speed * size / stretch))
            }
        };
        repair_rotations(&clip);
        clip.set_name(name);
        Some((clip, speed))
    }

    /// As [`Self::fetch`], joined with its upper half if it has one.
    fn fetch_whole(&self, name: &str) -> Option<(Animation, Option<f32>)> {
        let (clip, speed) = self.fetch(name)?;
        let Some(upper) = self.library.upper_half(name) else {
            return Some((clip, speed));
        };
        Some((
            timing::joined(self.graph, &clip, &self.fetch(upper)?.0),
            speed,
        ))
    }

    /// The clip for an action, which keeps its travel.
    pub fn as_made(&self, name: &str) -> Option<Animation> {
        Some(self.fetch(name)?.0)
    }

    /// The way that the model looks: along its own gait's `stride`, or else as its skeleton shows. A
    /// stride tells which of the model's axes that is.
    pub fn front(&self, stride: Option<Vec3>) -> Option<Vec3> {
        let turned = nodes::world_rotation(self.graph, self.model);
        let axes = [Vec3::z(), Vec3::x(), Vec3::y()].map(|axis| turned * axis);
        let nearest = stride.and_then(|stride| {
            let ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
            ways.max_by(|a, b| a.dot(&stride).total_cmp(&b.dot(&stride)))
        });
        let nearest = nearest.map(|way| nodes::heading(way, self.up));
        nearest.or(self.rig.as_ref().map(HumanoidRig::front))
    }

    pub fn for_role(
        &mut self,
        name: &str,
        role: Role,
        follows_take_off: bool,
    ) -> Option<PreparedClip> {
        match role {
            Role::Idle | Role::CrouchIdle => self.stance(name),
            Role::JumpStart | Role::Jump | Role::Fall => self.flight(name, role, follows_take_off),
            Role::Land => self.landing(name),
            Role::Walk | Role::Run | Role::Sprint | Role::CrouchWalk => self.gait(name, role),
        }
    }
}
