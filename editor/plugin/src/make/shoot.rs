//! Readies all the clips of a recipe, before anything in the scene changes.

use super::{
    library::BUILT_IN,
    sidesteps::{self, Sidestep},
    speeds::{Gait, Gaits},
    studio::{Studio, Take},
    Recipe, Role, Survey,
};
use crate::{
    nodes::{ancestry, Vec3},
    skin::Skin,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node},
};
use std::collections::{BTreeMap, HashMap, HashSet};
use surefoot::editor::Region;

#[derive(Default)]
pub struct Footage {
    pub roles: BTreeMap<Role, Take>,
    pub sidesteps: Vec<Sidestep>,
    pub hard_landing: Option<Take>,
    pub slide: Option<Take>,
    /// Those for actions and for moves, which keep their travel.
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

impl Footage {
    pub fn shoot(survey: &Survey, recipe: &Recipe, graph: &Graph, model: Handle<Node>) -> Self {
        let studio = &mut Studio::new(graph, model, &survey.library, 1.0);
        let mut footage = Self::default();
        if let Some(idle) = recipe.cast.get(&Role::Idle) {
            studio.stand_as(idle);
        }
        let has_take_off = recipe.cast.contains_key(&Role::JumpStart);
        for (&role, clip) in &recipe.cast {
            let take = studio.for_role(clip, role, has_take_off);
            footage
                .gaits
                .0
                .extend(take.as_ref().and_then(|take| Some((role, Gait::of(take)?))));
            footage.roles.extend(take.map(|take| (role, take)));
        }
        let own = footage
            .roles
            .values()
            .filter(|take| !take.clip.name().starts_with(BUILT_IN));
        let stride = own.filter_map(|take| take.stride).next();
        footage.front = studio.front(stride);
        if !footage.roles.contains_key(&Role::Idle) {
            return footage;
        }
        if let Some(figure) = &studio.figure {
            let nodes = graph.traverse_handle_iter(model);
            footage.regions = nodes.map(|node| (node, figure.region(node))).collect();
            footage.appendages = appendages(graph, model, &footage.regions);
        }
        if let Some(front) = footage
            .front
            .filter(|_| recipe.strafes && studio.figure.is_some())
        {
            footage.sidesteps = sidesteps::choose(studio, &footage.roles, front);
        }
        footage.hard_landing = recipe
            .hard_landing
            .as_ref()
            .and_then(|clip| studio.landing(clip));
        footage.slide = recipe.slide.as_ref().and_then(|clip| studio.stance(clip));
        let spares = survey
            .spare_clips(recipe)
            .into_iter()
            .filter(|_| recipe.import_spares);
        let moves = survey.moves_to_import(recipe);
        let spares = spares.chain(moves.iter().map(String::as_str));
        footage.spares = spares.filter_map(|clip| studio.as_made(clip)).collect();
        for take in footage.roles.values_mut().filter(|_| recipe.root_motion) {
            studio.add_root_motion(take);
        }
        footage
    }
}
