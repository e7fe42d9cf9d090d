//! Finds what a selection already has of a character.

use super::{
    chase,
    clips::{get_ups::GetUps, library::Library},
    earlier::Earlier,
    prepare::{speeds::Speeds, ClipSampler},
    Cast,
};
use crate::scene::nodes::{self, all, ancestry, is_within};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{absm::AnimationBlendingStateMachine, AnimationPlayer},
        camera::Camera,
        collider::Collider,
        graph::Graph,
        mesh::Mesh,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use std::{fmt, ops::RangeInclusive};
use surefoot::{
    editor::{self, HumanoidRig, HUMAN_HEIGHT},
    FollowCamera, Knockdown, PlayerInput, SlopeMovement, Traversal,
};

/// Metres: the heights that the defaults suit.
const HUMAN: RangeInclusive<f32> = 0.5..=2.2;
/// Metres: heights that someone may have meant. Outside them the unit is wrong.
const CREDIBLE: RangeInclusive<f32> = 0.1..=25.0;
/// Metres that a model is tall once it is read as centimetres, for that to be its unit.
const ONCE_IN_METRES: RangeInclusive<f32> = 0.25..=3.0;

/// Why a selection cannot be made a character. Its text names the node and what to do.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal(pub(crate) String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// A model or a body, and what it has of a character. It holds until the graph changes.
#[derive(Clone, Debug)]
pub struct Survey {
    pub(crate) scene_root: Handle<Node>,
    pub(crate) body: Option<Handle<Node>>,
    pub(crate) model: Option<Handle<Node>>,
    /// The animation player with the most clips.
    pub(crate) player: Handle<Node>,
    pub(crate) machine: Option<Handle<Node>>,
    pub(crate) name: String,
    /// The model's height in metres.
    pub(crate) height: Option<f32>,
    pub(crate) library: Library,
    /// The clip files that were found for it and cannot be used, each with the reason.
    pub(crate) unusable_files: Vec<Refusal>,
    pub(crate) earlier: Option<Earlier>,
    /// The clips that are proposed.
    pub(super) cast: Cast,
    pub(super) get_ups: GetUps,
    /// The body's, or those that it would get.
    pub(crate) speeds: Speeds,
    pub(super) has_movement: bool,
    pub(super) has_traversal: bool,
    pub(crate) has_knockdown: bool,
    /// Whether neither input nor a `PathFollower` with a target steers it yet.
    pub(crate) may_chase: bool,
    pub(crate) is_humanoid: bool,
    /// Whether the proposed gaits look too wrong at those speeds to be left so.
    pub(super) needs_speeds: bool,
    /// Whether a camera is under the body or follows it.
    pub(crate) has_camera: bool,
    /// The cameras and players that a new player would compete with.
    pub(crate) rivals: Vec<Handle<Node>>,
    /// Whether the model's size looks like someone's choice.
    is_sized: bool,
}

fn is_static(body: &RigidBody) -> bool {
    body.body_type() == RigidBodyType::Static
}

/// The body that the selection belongs to. A floor that a model was dropped on is not one.
fn find_body(graph: &Graph, selected: Handle<Node>) -> Option<Handle<Node>> {
    let character = nodes::character_at(graph, selected);
    let character = character.filter(|node| graph[*node].cast::<RigidBody>().is_some());
    character.or_else(|| {
        let mut above = ancestry(graph, selected);
        let (handle, body) = above.find_map(|(h, node)| Some((h, node.cast::<RigidBody>()?)))?;
        let is_shaped_like_one =
            nodes::capsule(graph, handle).is_some() || all::<Collider>(graph, handle).count() == 0;
        (handle == selected || !is_static(body) && is_shaped_like_one).then_some(handle)
    })
}

/// The whole model that `selected` is a part of.
fn whole_model(graph: &Graph, selected: Handle<Node>) -> Handle<Node> {
    let mut imported = ancestry(graph, selected).take_while(|(_, node)| node.resource().is_some());
    let root = imported.find(|(_, node)| node.is_resource_instance_root());
    root.map_or(selected, |(handle, _)| handle)
}

impl Survey {
    /// Looks at the model or the body that `selected` is, or is a part of. `scene_root` is the root
    /// of what the scene saves.
    pub fn of(
        graph: &Graph,
        scene_root: Handle<Node>,
        selected: Handle<Node>,
    ) -> Result<Self, Refusal> {
        if !graph.is_valid_handle(selected) || !is_within(graph, selected, scene_root) {
            return Err(Refusal("Select one model or rigid body first.".into()));
        }
        let body = find_body(graph, selected);
        let subject = body.unwrap_or_else(|| whole_model(graph, selected));
        let name = graph[subject].name_owned();
        let refuse = |cause: &str| Err(Refusal(format!("\"{name}\" {cause}")));
        if body.is_none() {
            let mut below = graph.traverse_iter(subject);
            let misplaced = ancestry(graph, subject).find(|(_, node)| nodes::is_character(node));
            if subject == scene_root {
                return refuse("is the scene's root. Select a model or a rigid body under it.");
            } else if let Some((_, node)) = misplaced {
                return Err(Refusal(format!(
                    "\"{}\" has Surefoot's scripts but is not a rigid body. Remove them from it, \
                     then try again.",
                    node.name()
                )));
            } else if below.any(|(_, node)| nodes::is_character(node))
                || all::<RigidBody>(graph, subject).any(|(_, body)| is_static(body))
            {
                return refuse("holds characters or scenery. Select a single model or body.");
            } else if all::<Mesh>(graph, subject).next().is_none() {
                return refuse("has no mesh. Select a model or a rigid body.");
            }
        }
        let has_mesh = |model: &Handle<Node>| all::<Mesh>(graph, *model).next().is_some();
        let model = body.map_or(Some(subject), |body| {
            editor::model(graph, body).filter(has_mesh)
        });
        let players = all::<AnimationPlayer>(graph, subject);
        let player = players.max_by_key(|(_, player)| player.animations().alive_count());
        let machine = all::<AnimationBlendingStateMachine>(graph, subject)
            .map(|(handle, _)| handle)
            .next();
        let earlier = body
            .zip(machine)
            .and_then(|(body, machine)| Earlier::of(graph, body, machine));
        let copies = earlier
            .as_ref()
            .map_or(Handle::NONE, |earlier| earlier.player);
        let is_humanoid = model.is_some_and(|model| HumanoidRig::of(graph, model).is_ok());
        let movement = graph[subject].try_get_script::<SlopeMovement>();

        let follows = |node: &Node| {
            let camera = node.try_get_script::<FollowCamera>();
            camera.is_some_and(|camera| Some(*camera.target) == body)
        };
        let is_rival = |node: &Node| {
            let shows = |camera: &Camera| camera.is_enabled() && camera.render_target().is_none();
            let input = node.try_get_script::<PlayerInput>();
            let competes = node.cast().is_some_and(shows) || input.is_some_and(|i| *i.enabled);
            competes && node.is_globally_enabled() && !follows(node)
        };
        let others = || {
            let nodes = graph.traverse_iter(scene_root);
            nodes.filter(|(handle, _)| !is_within(graph, *handle, subject))
        };
        let is_scaled = |model: Handle<Node>| graph[model].local_transform().scale().y != 1.0;
        let mut survey = Self {
            scene_root,
            body,
            model,
            player: player.map_or(Handle::NONE, |(handle, _)| handle),
            machine,
            earlier,
            height: model.and_then(|model| ClipSampler::of(graph, model).height),
            library: Library::of(graph, subject, copies, is_humanoid),
            unusable_files: Vec::new(),
            cast: Cast::new(),
            get_ups: GetUps::default(),
            speeds: Speeds::of(movement.unwrap_or(&SlopeMovement::default())),
            has_movement: movement.is_some(),
            has_traversal: graph[subject].has_script::<Traversal>(),
            has_knockdown: graph[subject].has_script::<Knockdown>(),
            may_chase: chase::is_unsteered(graph, subject),
            is_humanoid,
            needs_speeds: false,
            has_camera: all::<Camera>(graph, subject).next().is_some()
                || others().any(|(_, node)| follows(node)),
            rivals: others()
                .filter_map(|(handle, node)| is_rival(node).then_some(handle))
                .collect(),
            is_sized: model.is_some_and(is_scaled) || nodes::capsule(graph, subject).is_some(),
            name,
        };
        survey.cast_clips(graph);
        Ok(survey)
    }

    /// Whether the model's height says that it was made in centimetres.
    pub(crate) fn is_in_centimetres(&self) -> bool {
        let height = self.height.unwrap_or(0.0);
        ONCE_IN_METRES.contains(&(height * 0.01))
    }

    /// The factor that turns centimetres into metres, or brings any other model that is far from
    /// human size to it.
    pub fn offered_scale(&self) -> Option<f32> {
        let height = self.height.filter(|height| !HUMAN.contains(height))?;
        if self.is_in_centimetres() {
            return Some(0.01);
        }
        // Two digits are easier to read in the inspector, and within 5%.
        format!("{:.1e}", HUMAN_HEIGHT / height).parse().ok()
    }

    pub(super) fn proposed_scale(&self) -> f32 {
        let is_meant = self.is_sized && self.height.is_some_and(|h| CREDIBLE.contains(&h));
        self.offered_scale().filter(|_| !is_meant).unwrap_or(1.0)
    }
}
