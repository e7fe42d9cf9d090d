//! Readies all the clips of a recipe, before anything in the scene changes.

use super::{
    sidesteps::{self, Sidestep},
    speeds::{Gait, Gaits},
    ClipPreparer, PreparedClip,
};
use crate::{
    make::{clips::library::BUILT_IN, Recipe, Role, Survey},
    scene::{
        nodes::{ancestry, Vec3},
        skin::Skin,
    },
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node},
};
use std::collections::{BTreeMap, HashMap, HashSet};
use surefoot::editor::Region;

/// The prepared clips of a recipe, and what preparing them has shown of the model.
#[derive(Default)]
pub struct ClipSet {
    pub roles: BTreeMap<Role, PreparedClip>,
    pub sidesteps: Vec<Sidestep>,
    pub hard_landing: Option<PreparedClip>,
    pub slide: Option<PreparedClip>,
    /// The clips for actions and for moves, which keep their travel.
    pub spares: Vec<Animation>,
    pub gaits: Gaits,
    /// The part of a humanoid that each node is in.
    pub regions: HashMap<Handle<Node>, Region>,
    /// The bones of its hair, tail or cape, which would stick out if they were left as the last clip had them.
    pub appendages: HashSet<Handle<Node>>,
    /// The way that the model looks, in world space, if its gaits or its feet show it.
    pub front: Option<Vec3>,
}

/// The bones that move skin, and are in neither the body nor a hand.
fn appendages(
    graph: &Graph,
    model: Handle<Node>,
    regions: &HashMap<Handle<Node>, Region>,
) -> HashSet<Handle<Node>> {
    let is_in = |node: &Handle<Node>, region| regions.get(node) == Some(&region);
    let mut appendages = HashSet::new();
    for bone in Skin::of(graph, model).main_bones() {
        let above = || ancestry(graph, bone).map(|(node, _)| node);
        if !above().any(|node| is_in(&node, Region::Arms)) {
            appendages.extend(above().take_while(|node| is_in(node, Region::Details)));
        }
    }
    appendages
}

impl ClipSet {
    pub fn prepare(survey: &Survey, recipe: &Recipe, graph: &Graph, model: Handle<Node>) -> Self {
        let preparer = &mut ClipPreparer::new(graph, model, &survey.library, 1.0);
        let mut clip_set = Self::default();
        if let Some(idle) = recipe.cast.get(&Role::Idle) {
            preparer.stand_as(idle);
        }
        let run = recipe.cast.get(&Role::Run);
        preparer.has_own_run = run.is_some_and(|run| !run.starts_with(BUILT_IN));
        let has_take_off = recipe.cast.contains_key(&Role::JumpStart);
        for (&role, clip) in &recipe.cast {
            let prepared = preparer.for_role(clip, role, has_take_off);
            clip_set.gaits.0.extend(
                prepared
                    .as_ref()
                    .and_then(|prepared| Some((role, Gait::of(prepared)?))),
            );
            clip_set
                .roles
                .extend(prepared.map(|prepared| (role, prepared)));
        }
        let own = clip_set
            .roles
            .values()
            .filter(|prepared| !prepared.clip.name().starts_with(BUILT_IN));
        let stride = own.filter_map(|prepared| prepared.stride).next();
        clip_set.front = preparer.front(stride);
        if !clip_set.roles.contains_key(&Role::Idle) {
            return clip_set;
        }
        if let Some(rig) = &preparer.rig {
            let nodes = graph.traverse_handle_iter(model);
            clip_set.regions = nodes.map(|node| (node, rig.region(node))).collect();
            clip_set.appendages = appendages(graph, model, &clip_set.regions);
        }
        if let Some(front) = clip_set
            .front
            .filter(|_| recipe.strafes && preparer.rig.is_some())
        {
            clip_set.sidesteps = sidesteps::choose(preparer, &clip_set.roles, front);
        }
        clip_set.hard_landing = recipe
            .hard_landing
            .as_ref()
            .and_then(|clip| preparer.landing(clip));
        clip_set.slide = recipe.slide.as_ref().and_then(|clip| preparer.stance(clip));
        let spares = survey
            .spare_clips(recipe)
            .into_iter()
            .filter(|_| recipe.import_spares);
        let moves = survey.moves_to_import(recipe);
        let spares = spares.chain(moves.iter().map(String::as_str));
        clip_set.spares = spares.filter_map(|clip| preparer.as_made(clip)).collect();
        for prepared in clip_set.roles.values_mut().filter(|_| recipe.root_motion) {
            preparer.add_root_motion(prepared);
        }
        clip_set
    }
}
