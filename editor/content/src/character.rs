//! The player and NPC prefabs, made as the editor's Make Character makes them.

use crate::{named, Result, Vec3};
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::Parameter,
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        animation::absm::AnimationBlendingStateMachine, graph::Graph, node::Node,
        pivot::PivotBuilder, Scene,
    },
};
use surefoot::{AnimatorParameters, CharacterAnimator, SlopeMovement};
use surefoot_editor::{Control, Survey};

/// A scene whose root is the character's body.
fn character(control: Control, model: &ModelResource) -> Result<(Scene, Handle<Node>)> {
    let mut scene = Scene::new();
    let model = model.instantiate(&mut scene);
    let graph = &mut scene.graph;
    // A model's nodes are matched to its file by name, so it gets a pivot rather than a new name.
    let pivot = PivotBuilder::new(named("Model", Vec3::zeros()).with_child(model)).build(graph);
    let old_root = graph.get_root();
    let survey = Survey::of(graph, old_root, pivot.to_base())?;
    let body = survey.make(graph, &survey.proposal(control))?;
    offer_spare_parameters(graph, body)?;
    graph.change_hierarchy_root(old_root, body);
    graph.remove_node(old_root);
    Ok((scene, body))
}

/// Make Character sets only what its own states use. These are for the states that a user adds.
fn offer_spare_parameters(graph: &mut Graph, body: Handle<Node>) -> Result<()> {
    let animator = graph[body].try_get_script_mut::<CharacterAnimator>();
    let names = &mut animator.ok_or("the body has no animator")?.parameters;
    let usual = AnimatorParameters::default();
    *names.speed = usual.speed.to_string();
    *names.vertical_speed = usual.vertical_speed.to_string();
    *names.landed = usual.landed.to_string();
    *names.jump_start = usual.jump_start.to_string();
    let mut machines = graph
        .linear_iter_mut()
        .filter_map(|node| node.cast_mut::<AnimationBlendingStateMachine>());
    let machine = machines.next().ok_or("the body has no state machine")?;
    machine
        .machine_mut()
        .set_parameter(&usual.speed, Parameter::Weight(0.0))
        .set_parameter(&usual.vertical_speed, Parameter::Weight(0.0))
        .set_parameter(&usual.landed, Parameter::Rule(false))
        .set_parameter(&usual.jump_start, Parameter::Rule(false));
    Ok(())
}

pub fn player(model: &ModelResource) -> Result<Scene> {
    Ok(character(Control::Player, model)?.0)
}

pub fn npc(model: &ModelResource) -> Result<Scene> {
    let (mut scene, body) = character(Control::Npc, model)?;
    let movement = scene.graph[body].try_get_script_mut::<SlopeMovement>();
    *movement.ok_or("the body has no movement")?.move_speed = 1.5;
    Ok(scene)
}
