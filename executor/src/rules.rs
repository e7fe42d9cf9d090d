//! What the playground does to its scene each tick.

use crate::{combat, looks, race::Race, tags, zip_line::ZipLine};
use fyrox::{
    core::{algebra::Vector3, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::{cmp::Reverse, collections::HashMap};
use surefoot::{FollowCamera, Knockdown, PlayerInput, SlopeMovement};

/// Metres under its starting point, or its checkpoint, at which a character has fallen off the world.
const ABYSS: f32 = 30.0;

/// The character with a `PlayerInput`, preferably one that is switched on, or else the first.
pub fn player(graph: &Graph) -> Option<Handle<Node>> {
    characters(graph).min_by_key(|body| {
        let input = graph[*body].try_get_script::<PlayerInput>();
        Reverse(input.map(|input| *input.enabled))
    })
}

fn characters(graph: &Graph) -> impl Iterator<Item = Handle<Node>> + '_ {
    let nodes = graph.pair_iter();
    nodes.filter_map(|(handle, node)| node.has_script::<SlopeMovement>().then_some(handle))
}

fn enemies(graph: &Graph) -> Vec<Handle<Node>> {
    characters(graph)
        .filter(|body| graph[*body].tag() == tags::ENEMY)
        .collect()
}

/// Makes the player attack, in a scene that has enemies.
pub fn attack(graph: &mut Graph) {
    if let Some(player) = player(graph).filter(|_| !enemies(graph).is_empty()) {
        combat::attack(&mut graph[player]);
    }
}

/// All of the game's state that is not in its scene.
#[derive(Default, Debug, Visit)]
pub struct Rules {
    pub race: Race,
    /// Where each character was first seen.
    starts: HashMap<Handle<Node>, Vector3<f32>>,
    /// The slope limit that the ramps' colours show.
    painted_for: Option<f32>,
    shows_capsule: bool,
    debug_drawing: bool,
}

impl Rules {
    /// Call once a tick, before the scripts run. Returns news for the player.
    pub fn update(&mut self, graph: &mut Graph, dt: f32) -> Option<String> {
        let player = player(graph)?;
        let movement = graph[player].try_get_script_mut::<SlopeMovement>()?;
        // A saved game holds a ride but not the mode's code, so this is needed after a load too.
        if !movement.has_mode::<ZipLine>() {
            movement.add_mode(ZipLine);
        }
        let limit = *movement.max_slope_angle;
        if self.painted_for.replace(limit) != Some(limit) {
            looks::paint_ramps(graph, limit);
        }
        for body in characters(graph).collect::<Vec<_>>() {
            self.catch_fall(graph, body, body == player);
        }

        let zones = tags::around(graph, player);
        let is_in = |tag: &str| zones.iter().any(|zone| zone == tag);
        if self.shows_capsule != is_in(tags::SHOW_CAPSULE) {
            self.shows_capsule = !self.shows_capsule;
            looks::draw_capsule(&mut graph[player], self.shows_capsule || self.debug_drawing);
        }
        let target = is_in(tags::GUARDED).then_some(player);
        for enemy in enemies(graph) {
            combat::chase(&mut graph[enemy], target, self.starts[&enemy]);
            combat::hit_enemy(graph, player, enemy);
            combat::hit_player(graph, player, enemy);
        }
        self.race.update(graph, &zones, dt)
    }

    pub fn toggle_debug_drawing(&mut self, graph: &mut Graph) {
        self.debug_drawing = !self.debug_drawing;
        looks::draw_everything(graph, self.debug_drawing);
    }

    /// Puts a character that has fallen off the world back at its start, or the player at the checkpoint.
    fn catch_fall(&mut self, graph: &mut Graph, body: Handle<Node>, is_player: bool) {
        let position = graph[body].global_position();
        let start = *self.starts.entry(body).or_insert(position);
        let checkpoint = is_player.then(|| self.race.restart(graph)).flatten();
        let place = checkpoint.map_or(start, |(place, _)| place);
        if position.y > place.y - ABYSS {
            return;
        }
        if let Some(knockdown) = graph[body].try_get_script_mut::<Knockdown>() {
            knockdown.reset();
        }
        if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
            movement.teleport(place);
        }
        if let Some((_, way)) = checkpoint {
            face(graph, body, way);
        }
    }
}

/// Turns the player and the view to a level direction.
fn face(graph: &mut Graph, player: Handle<Node>, way: Vector3<f32>) {
    if let Some(movement) = graph[player].try_get_script_mut::<SlopeMovement>() {
        movement.turn_to(way);
    }
    let mut nodes = graph.linear_iter_mut();
    if let Some(camera) = nodes.find_map(|node| node.try_get_script_mut::<FollowCamera>()) {
        camera.set_yaw(way.x.atan2(way.z).to_degrees());
    }
}
