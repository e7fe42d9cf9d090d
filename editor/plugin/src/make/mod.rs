//! Turns a model into a character, or completes a body.

mod animate;
mod body;
mod chase;
mod check;
mod clips;
mod earlier;
mod from_file;
mod prepare;
mod proposal;
mod survey;

pub(crate) use clips::files::{file_of, is_placed_as_clip, model_files};
pub(crate) use clips::library::is_sidestep;
pub(crate) use clips::moves::Move;
pub use clips::roles::{Cast, Role};
pub use from_file::make_character;
pub(crate) use from_file::make_from_file;
pub use survey::{Refusal, Survey};

use crate::{
    scene::{
        edits::Edits,
        nodes::{self, named},
    },
    Report,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{key::KeyBinding, message::KeyCode},
    scene::{animation::absm::AnimationBlendingStateMachine, graph::Graph, node::Node},
};
use prepare::{clip_set::ClipSet, speeds};
use std::ops::RangeInclusive;
use surefoot::{
    CharacterAnimator, DynamicCapsule, FitPreview, FootPlacement, Knockdown, MoveClips,
    PlayerInput, SlopeMovement, Traversal,
};

/// The factors that a model may be scaled by.
pub(crate) const SCALES: RangeInclusive<f32> = 0.0001..=10000.0;

/// Who steers a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The keyboard or a gamepad, seen through a camera that follows.
    Player,
    /// The game's code, or a `PathFollower`.
    Npc,
}

/// The choices in the Make Character dialog. Start from [`Survey::proposal`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// A player also gets input, a camera and a `Traversal`.
    pub control: Control,
    /// What the model's scale is multiplied by.
    pub scale: f32,
    /// The clip for each role. No state machine is built without an idle, and one of the user's own stays.
    pub cast: Cast,
    /// A player switches off the scene's other cameras and the input of its other players.
    pub take_over: bool,
    /// An NPC gets a `Traversal`, and a `PathFollower` whose target is the player, or the next to be made.
    pub chases: bool,
    /// The clip for a hard landing.
    pub hard_landing: Option<String>,
    /// The clip for a slide down a steep face.
    pub slide: Option<String>,
    /// A humanoid gets a `Knockdown`, and the clips for getting up. One that it has is never removed.
    pub knockdown: bool,
    /// The clips for the moves of a `Traversal`, and for getting up.
    pub move_clips: MoveClips,
    /// Each gait gets clips for going sideways and backwards: those that are named so, or built-in ones.
    pub strafes: bool,
    /// The gaits move the character. Otherwise they play on the spot, at the character's speed.
    pub root_motion: bool,
    /// Speeds at which the gaits would look wrong are replaced by those that they were made for.
    pub suit_speeds: bool,
    /// The files' clips that have no role are imported too, to be played as actions.
    pub import_spares: bool,
    /// Clips that the character has already are read again from where they came from.
    pub reimport: bool,
}

impl Recipe {
    fn clips(&self) -> impl Iterator<Item = String> + '_ {
        let named = self
            .cast
            .values()
            .chain(&self.hard_landing)
            .chain(&self.slide);
        named.cloned().chain(self.moves())
    }
}

/// What a recipe has done.
#[derive(Debug)]
pub(crate) struct Made {
    pub body: Handle<Node>,
    pub edits: Edits,
    /// The parts that were missing.
    pub added: Vec<&'static str>,
    /// The gaits whose speed could not be measured.
    pub unmeasured: Vec<String>,
    /// How it plays. `None` if nothing has changed, or its state machine is the user's own.
    pub report: Option<Report>,
}

impl Survey {
    /// Adds what is missing, changes the clips to the recipe's, and returns the body. A refusal changes nothing.
    pub fn make(&self, graph: &mut Graph, recipe: &Recipe) -> Result<Handle<Node>, Refusal> {
        Ok(self.make_undoably(graph, recipe)?.body)
    }

    fn vet(&self, graph: &Graph, recipe: &Recipe) -> Result<(), Refusal> {
        let earlier = self
            .earlier
            .iter()
            .flat_map(|earlier| [&earlier.machine, &earlier.player]);
        let mut nodes = self
            .body
            .iter()
            .chain(&self.model)
            .chain(&self.rivals)
            .chain(earlier);
        let cause = if nodes.any(|node| !graph.is_valid_handle(*node)) {
            "or its scene has changed. Select it and try again.".into()
        } else if !SCALES.contains(&recipe.scale) {
            let (scale, least, most) = (recipe.scale, SCALES.start(), SCALES.end());
            format!("cannot be scaled by {scale}. Choose a factor from {least} to {most}.")
        } else if recipe.knockdown && !self.is_humanoid && !self.has_knockdown {
            "is not a humanoid, so it cannot get up. Leave Knockdown out.".into()
        } else if let Some(clip) = recipe
            .clips()
            .find(|clip| self.library.find(clip).is_none())
        {
            format!("has no clip \"{clip}\". Choose another for its role.")
        } else if self.earlier.is_some() && !recipe.cast.contains_key(&Role::Idle) {
            "has a state machine, which needs an idle. Choose a clip for Idle.".into()
        } else if let Some((role, own)) = self.needed_role(graph, recipe) {
            let role = role.label();
            format!("has your transition \"{own}\", which needs the state for {role}. Choose a clip for it.")
        } else {
            return Ok(());
        };
        Err(Refusal(format!("\"{}\" {cause}", self.name)))
    }

    pub(crate) fn make_undoably(
        &self,
        graph: &mut Graph,
        recipe: &Recipe,
    ) -> Result<Made, Refusal> {
        self.vet(graph, recipe)?;
        let mut made = Made {
            body: self.body.unwrap_or_default(),
            edits: Edits::default(),
            added: Vec::new(),
            unmeasured: Vec::new(),
            report: None,
        };
        let mut clip_set = ClipSet::default();
        if let Some(model) = self.model {
            if recipe.scale != 1.0 {
                made.edits.keep_place(graph, model);
                let transform = graph[model].local_transform_mut();
                transform.set_scale(**transform.scale() * recipe.scale);
            }
            clip_set = ClipSet::prepare(self, recipe, graph, model);
            if self.body.is_none() {
                let name = match recipe.control {
                    Control::Player => "Player",
                    Control::Npc => "Npc",
                };
                let nodes = (model, self.scene_root);
                made.body = body::wrap(graph, &mut made.edits, nodes, name, clip_set.front);
                made.added.push("a body");
            }
        }
        made.add_core(graph);
        if let Some((model, front)) = self
            .model
            .zip(clip_set.front)
            .filter(|_| self.body.is_some())
        {
            if body::set_front(graph, &mut made.edits, (made.body, model), front) {
                made.added.push("the model's front");
            }
        }
        self.animate(graph, recipe, &clip_set, &mut made);
        if recipe.knockdown && !self.has_knockdown {
            let body = made.edits.scripts(graph, made.body);
            body.add_script(Knockdown::default());
            made.added.push("Knockdown");
        }
        if recipe.control == Control::Player {
            self.add_controls(graph, recipe, &clip_set, &mut made);
            made.draw_chasers(graph, self.scene_root);
        } else if recipe.chases {
            made.add_chase(graph, self.scene_root);
        }
        if self.takes_clips() && !made.edits.is_empty() {
            made.check(
                graph,
                !self.has_movement && recipe.suit_speeds == self.needs_speeds,
            );
        }
        Ok(made)
    }

    fn animate(&self, graph: &mut Graph, recipe: &Recipe, clip_set: &ClipSet, made: &mut Made) {
        let had_animator = graph[made.body].has_script::<CharacterAnimator>();
        if let Some(machine) = self.machine.filter(|_| !self.takes_clips()) {
            let machine = graph.try_get_of_type::<AnimationBlendingStateMachine>(machine);
            let animator = machine
                .ok()
                .and_then(|m| animate::animator_for(m.machine()));
            if let Some(animator) = animator.filter(|_| !had_animator) {
                made.edits.scripts(graph, made.body).add_script(animator);
            }
        } else if clip_set.roles.contains_key(&Role::Idle) && self.changes_clips(recipe) {
            self.add_animation(graph, recipe, clip_set, made);
            made.added.push(if self.earlier.is_some() {
                "clips"
            } else {
                "a state machine"
            });
            let gaits = recipe.cast.iter().filter(|(role, _)| role.is_gait());
            let unmeasured = gaits.filter(|(role, _)| clip_set.gaits.speed(**role).is_none());
            made.unmeasured = unmeasured.map(|(_, clip)| clip.clone()).collect();
        }
        if let Some(suited) = clip_set
            .gaits
            .suited(self.speeds)
            .filter(|_| recipe.suit_speeds)
        {
            let movement = made.edits.scripts(graph, made.body).try_get_script_mut();
            movement
                .into_iter()
                .for_each(|movement| suited.apply_to(movement));
            made.added.push("speeds that suit the clips");
        }
        if !had_animator && graph[made.body].has_script::<CharacterAnimator>() {
            made.added.push("CharacterAnimator");
        }
    }

    fn add_controls(
        &self,
        graph: &mut Graph,
        recipe: &Recipe,
        clip_set: &ClipSet,
        made: &mut Made,
    ) {
        if !graph[made.body].has_script::<PlayerInput>() {
            let body = made.edits.scripts(graph, made.body);
            let mut input = PlayerInput::default();
            *input.walk = KeyBinding::Some(KeyCode::AltLeft);
            *input.mouse_aims = true;
            let usual = body
                .try_get_script::<SlopeMovement>()
                .map(|movement| *movement.move_speed);
            if let Some((walk, usual)) = clip_set
                .gaits
                .speed(Role::Walk)
                .zip(usual)
                .filter(|(walk, usual)| walk < usual)
            {
                *input.walk_share = speeds::rounded(walk / usual);
            }
            body.add_script(input);
            made.added.push("PlayerInput");
        }
        made.add_traversal(graph);
        if !self.has_camera {
            body::add_camera(graph, &mut made.edits, made.body, clip_set.front);
            made.added.push("a camera");
        }
        for &rival in self.rivals.iter().filter(|_| recipe.take_over) {
            made.edits.switch_off_camera(graph, rival);
            let rival = made.edits.scripts(graph, rival);
            if let Some(input) = rival.try_get_script_mut::<PlayerInput>() {
                *input.enabled = false;
            }
        }
    }
}

impl Made {
    fn add_traversal(&mut self, graph: &mut Graph) {
        if !graph[self.body].has_script::<Traversal>() {
            let body = self.edits.scripts(graph, self.body);
            body.add_script(Traversal::default());
            self.added.push("Traversal");
        }
    }

    /// The capsule, and the scripts that every character has.
    fn add_core(&mut self, graph: &mut Graph) {
        let (body, edits) = (self.body, &mut self.edits);
        let own = graph[body].try_get_script::<DynamicCapsule>().cloned();
        let fit = FitPreview::default().fit(&own.clone().unwrap_or_default(), graph, body);
        if nodes::capsule(graph, body).is_none() {
            body::add_capsule(graph, edits, body, fit.as_ref());
            self.added.push("a capsule");
        }
        if !graph[body].has_script::<SlopeMovement>() {
            let movement = SlopeMovement::default();
            edits.scripts(graph, body).add_script(movement);
            self.added.push("SlopeMovement");
        }
        if body::steady(graph, edits, body) {
            self.added.push("rotation locks");
        }
        // With nothing to measure it could only complain.
        if own.is_none() && fit.is_some() {
            let capsule = DynamicCapsule::default();
            edits.scripts(graph, body).add_script(capsule);
            self.added.push("DynamicCapsule");
        }
        if !graph[body].has_script::<FootPlacement>() && fit.is_some() {
            let feet = FootPlacement::default();
            edits.scripts(graph, body).add_script(feet);
            self.added.push("FootPlacement");
        }
    }
}
