//! Turns a model into a character, or completes a body.

mod animate;
mod body;
mod machine;
mod motion;
mod roles;
mod survey;

pub use roles::{Cast, Role};
pub use survey::{Refusal, Survey};

use crate::{edits::Edits, nodes};
use animate::Measures;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine, base::BaseBuilder, graph::Graph, node::Node,
    },
};
use std::ops::RangeInclusive;
use surefoot::{
    CharacterAnimator, DynamicCapsule, FitPreview, FootPlacement, PlayerInput, SlopeMovement,
};

/// The factors that a model may be scaled by.
pub(crate) const SCALES: RangeInclusive<f32> = 0.0001..=10000.0;

/// Who steers a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The keyboard, seen through a camera that follows.
    Player,
    /// The game's code.
    Npc,
}

/// The choices in the Make Character dialog. Start from [`Survey::proposal`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// A player also gets input and a camera.
    pub control: Control,
    /// What the model's scale is multiplied by.
    pub scale: f32,
    /// The clips of the state machine. None is built without an idle, or if there already is one.
    pub cast: Cast,
    /// A player switches off the scene's other cameras and the input of its other players.
    pub take_over: bool,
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
}

fn named(name: &str) -> BaseBuilder {
    BaseBuilder::new().with_name(name)
}

impl Survey {
    /// Adds what is missing, and returns the body. A refusal changes nothing.
    pub fn make(&self, graph: &mut Graph, recipe: &Recipe) -> Result<Handle<Node>, Refusal> {
        Ok(self.make_undoably(graph, recipe)?.body)
    }

    fn vet(&self, graph: &Graph, recipe: &Recipe) -> Result<(), Refusal> {
        let mut nodes = self.body.iter().chain(&self.model).chain(&self.rivals);
        let mut clips = recipe.cast.values();
        let cause = if nodes.any(|node| !graph.is_valid_handle(*node)) {
            "or its scene has changed. Select it and try again.".into()
        } else if !SCALES.contains(&recipe.scale) {
            let (scale, least, most) = (recipe.scale, SCALES.start(), SCALES.end());
            format!("cannot be scaled by {scale}. Choose a factor from {least} to {most}.")
        } else if let Some(clip) = clips.find(|clip| !self.clips.contains(clip)) {
            format!("has no clip \"{clip}\". Choose another for its role.")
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
        };
        let mut measures = Measures::default();
        if let Some(model) = self.model {
            if recipe.scale != 1.0 {
                made.edits.keep_place(graph, model);
                let transform = graph[model].local_transform_mut();
                transform.set_scale(**transform.scale() * recipe.scale);
            }
            measures = Measures::of(graph, model, self.player, &recipe.cast);
            if self.body.is_none() {
                let name = match recipe.control {
                    Control::Player => "Player",
                    Control::Npc => "Npc",
                };
                let stride = measures.strides.values().next().copied();
                let nodes = (model, self.scene_root);
                made.body = body::wrap(graph, &mut made.edits, nodes, name, stride);
                made.added.push("a body");
            }
        }
        made.add_core(graph);
        self.animate(graph, recipe, &measures, &mut made);
        if recipe.control == Control::Player {
            self.add_controls(graph, recipe, &mut made);
        }
        Ok(made)
    }

    fn animate(&self, graph: &mut Graph, recipe: &Recipe, measures: &Measures, made: &mut Made) {
        let had_animator = graph[made.body].has_script::<CharacterAnimator>();
        if let Some(machine) = self.machine {
            let machine = graph.try_get_of_type::<AnimationBlendingStateMachine>(machine);
            let animator = machine
                .ok()
                .and_then(|m| animate::animator_for(m.machine()));
            if let Some(animator) = animator.filter(|_| !had_animator) {
                made.edits.scripts(graph, made.body).add_script(animator);
            }
        } else if recipe.cast.contains_key(&Role::Idle) {
            let nodes = (made.body, self.player);
            animate::add_machine(graph, &mut made.edits, nodes, &recipe.cast, measures);
            made.added.push("a state machine");
            let gaits = recipe.cast.iter().filter(|(role, _)| role.is_gait());
            let unmeasured = gaits.filter(|(role, _)| !measures.strides.contains_key(role));
            made.unmeasured = unmeasured.map(|(_, clip)| clip.clone()).collect();
        }
        if !had_animator && graph[made.body].has_script::<CharacterAnimator>() {
            made.added.push("CharacterAnimator");
        }
    }

    fn add_controls(&self, graph: &mut Graph, recipe: &Recipe, made: &mut Made) {
        if !graph[made.body].has_script::<PlayerInput>() {
            let body = made.edits.scripts(graph, made.body);
            body.add_script(PlayerInput::default());
            made.added.push("PlayerInput");
        }
        if !self.has_camera {
            body::add_camera(graph, &mut made.edits, made.body);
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
