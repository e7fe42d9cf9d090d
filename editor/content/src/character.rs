//! The player and NPC prefabs, made as the editor's Make Character makes them.

use crate::{named, Result, Vec3};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{node::Node, pivot::PivotBuilder, Scene},
};
use surefoot::SlopeMovement;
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
    graph.change_hierarchy_root(old_root, body);
    graph.remove_node(old_root);
    Ok((scene, body))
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
