//! Readies all the clips of a recipe, before anything in the scene changes.

use super::{
    library::BUILT_IN,
    speeds::{rounded, Gait, Gaits},
    studio::{Studio, Take},
    Recipe, Role, Survey,
};
use crate::nodes::{self, Vec3};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node},
};
use std::collections::{BTreeMap, HashMap};
use surefoot::{
    editor::{angle_about, Region},
    DirectionalClip,
};

/// Degrees. A clip whose feet go further than this from the way in its name is a turn, or misnamed.
const OFF_COURSE: f32 = 50.0;

/// A gait's clip for another direction. Its entry lacks the clips' names.
pub struct Sidestep {
    pub gait: Role,
    pub take: Take,
    pub entry: DirectionalClip,
}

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
    /// The way that the model looks, in world space, if its gaits or its feet show it.
    pub front: Option<Vec3>,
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
            footage.gaits.0.extend(
                take.as_ref()
                    .and_then(|take| Some((role, Gait::of(take, studio)?))),
            );
            footage.roles.extend(take.map(|take| (role, take)));
        }
        let own = footage
            .roles
            .values()
            .filter(|take| !take.clip.name().starts_with(BUILT_IN));
        let stride = own.filter_map(|take| take.stride).next();
        footage.front = stride.or(studio.figure.as_ref().map(|figure| figure.front()));
        if !footage.roles.contains_key(&Role::Idle) {
            return footage;
        }
        if let Some(figure) = &studio.figure {
            let nodes = graph.traverse_handle_iter(model);
            footage.regions = nodes.map(|node| (node, figure.region(node))).collect();
        }
        if recipe.strafes && studio.figure.is_some() {
            footage.add_sidesteps(survey, studio, nodes::up(graph));
        }
        let mut reaction =
            |clip: &Option<String>, loops| studio.on_the_spot(clip.as_ref()?, loops, false);
        (footage.hard_landing, footage.slide) = (
            reaction(&recipe.hard_landing, false),
            reaction(&recipe.slide, true),
        );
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

    fn add_sidesteps(&mut self, survey: &Survey, studio: &mut Studio, up: Vec3) {
        let front = self.front.unwrap_or_default();
        let mut shot = BTreeMap::new();
        for (&gait, forward) in self.roles.iter().filter(|(role, _)| role.is_gait()) {
            let (repeats, forward_phase) = studio.rhythm(&forward.clip);
            let set = if gait == Role::Sprint {
                Role::Run
            } else {
                gait
            };
            for (name, angle) in survey.library.directional(set) {
                let found = shot.entry(name.clone()).or_insert_with(|| {
                    let mut take = studio.on_the_spot(&name, true, true)?;
                    let ((cycles, phase), slice) =
                        (studio.rhythm(&take.clip), take.clip.time_slice());
                    if cycles > 1 {
                        take.clip.set_time_slice(
                            slice.start..slice.start + take.clip.length() / f32::from(cycles),
                        );
                        take.is_altered = true;
                    }
                    let way = take.stride.filter(|_| !name.starts_with(BUILT_IN));
                    let miss =
                        way.map_or(0.0, |way| -angle_about(front, way, up).to_degrees() - angle);
                    (((miss + 180.0).rem_euclid(360.0) - 180.0).abs() < OFF_COURSE)
                        .then_some((take, phase))
                });
                let Some((take, phase)) = found.clone() else {
                    continue;
                };
                let mut entry = DirectionalClip::default();
                (entry.angle, entry.repeats) = (angle, repeats);
                entry.phase = ((phase - forward_phase) * 100.0).round().rem_euclid(100.0) / 100.0;
                entry.speed = take
                    .stride
                    .or(forward.stride)
                    .map_or(entry.speed, |stride| rounded(stride.norm()));
                self.sidesteps.push(Sidestep { gait, take, entry });
            }
        }
    }
}
