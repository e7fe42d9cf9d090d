//! Knows what animates a scene's characters, and repairs each clip as it comes to one.
//!
//! The engine tells of new nodes, but not of a clip that is added to an animation player, nor of a
//! player that is linked under a character. So both are looked for, without reading any keys.

use super::{repair_rotations, Animated};
use crate::engine::{nodes, Signature};
use fyrox::{
    asset::untyped::ResourceHeader,
    core::{parking_lot::Mutex, pool::Handle},
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{
        animation::{
            absm::AnimationBlendingStateMachine as StateMachine, Animation, AnimationPlayer,
        },
        graph::Graph,
        node::Node,
    },
};
use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
};

/// Each tick, this many of the other players are checked for having come to animate a character.
const RECHECKS: usize = 4;

/// A clip's data that has been repaired.
struct Repaired {
    /// Keeps other data from getting the same address, since the address is the key.
    data: Weak<Mutex<ResourceHeader>>,
    /// Game code may add more tracks.
    track_count: usize,
}

/// A scene's animation players.
#[derive(Default)]
pub struct ClipIntake {
    new_players: Vec<Handle<Node>>,
    other_players: VecDeque<Handle<Node>>,
    /// The players that animate characters, each with the signature that its clips had when they were
    /// last known to be sound.
    characters_players: FxHashMap<Handle<Node>, Option<u64>>,
    machines: Vec<Handle<StateMachine>>,
    /// The players whose playback a script has recorded in this tick.
    recorded: FxHashSet<Handle<AnimationPlayer>>,
    repaired: FxHashMap<u64, Repaired>,
}

fn player(graph: &Graph, node: Handle<Node>) -> Option<&AnimationPlayer> {
    graph.try_get_of_type(node).ok()
}

fn signature(player: &AnimationPlayer) -> u64 {
    let mut signature = Signature::default();
    for clip in player.animations().iter() {
        signature.add((clip.tracks_data().key(), clip.track_bindings().len()));
    }
    signature.finish()
}

impl ClipIntake {
    pub fn add(&mut self, handle: Handle<Node>, node: &Node) {
        if node.cast::<AnimationPlayer>().is_some() {
            self.new_players.push(handle);
        } else if node.cast::<StateMachine>().is_some() {
            self.machines.push(handle.transmute());
        }
    }

    pub fn note_recorded(&mut self, player: Handle<AnimationPlayer>) {
        self.recorded.insert(player);
    }

    /// The players and machines of characters whose playback neither a script nor the engine would
    /// save in full.
    pub fn unrecorded<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Animated> + 'a {
        let driven = self.machines.iter().filter_map(|&machine| {
            let player = graph.try_get(machine).ok()?.animation_player();
            let is_wanted = self.characters_players.contains_key(&player.to_base())
                && !self.recorded.contains(&player);
            is_wanted.then_some(Animated { player, machine })
        });
        let is_bare_instance = |handle: &&Handle<Node>| {
            player(graph, **handle)
                .is_some_and(|player| player.is_auto_apply() && !player.animations().is_modified())
        };
        let bare = self.characters_players.keys().filter(is_bare_instance);
        let bare = bare.map(|player| Animated {
            player: player.transmute(),
            machine: Handle::NONE,
        });
        driven.chain(bare.filter(|bare| !self.recorded.contains(&bare.player)))
    }

    /// Call once a tick, before the engine animates.
    pub fn update(&mut self, graph: &Graph, is_character: fn(&Node) -> bool) {
        self.sort_players(graph, is_character);
        self.machines
            .retain(|machine| graph.try_get(*machine).is_ok());
        self.recorded.clear();
        let repaired = &mut self.repaired;
        self.characters_players.retain(|handle, sound| {
            let Some(player) = player(graph, *handle) else {
                return false;
            };
            let now = Some(signature(player));
            if *sound != now {
                *sound = now;
                for clip in player.animations().iter() {
                    if !repair_once(repaired, clip) {
                        *sound = None;
                    }
                }
            }
            true
        });
    }

    fn sort_players(&mut self, graph: &Graph, is_character: fn(&Node) -> bool) {
        let is_on_character =
            |node| nodes::ancestry(graph, node).any(|(_, node)| is_character(node));
        // A player may be outside the model that it moves.
        let moves_character = |clip: &Animation| {
            let binding = clip.track_bindings().values().next();
            binding.is_some_and(|binding| is_on_character(binding.target))
        };
        let rechecks = self.other_players.len().min(RECHECKS);
        self.new_players
            .extend(self.other_players.drain(..rechecks));
        for handle in self.new_players.drain(..) {
            let Some(player) = player(graph, handle) else {
                continue;
            };
            if is_on_character(handle) || player.animations().iter().any(moves_character) {
                self.characters_players.insert(handle, None);
            } else {
                self.other_players.push_back(handle);
            }
        }
    }
}

/// False if the clip's data has not loaded yet.
fn repair_once(repaired: &mut FxHashMap<u64, Repaired>, clip: &Animation) -> bool {
    let key = clip.tracks_data().key();
    let track_count = clip.track_bindings().len();
    let known = repaired.get(&key);
    if known.is_some_and(|known| known.track_count >= track_count) {
        return true;
    }
    if !repair_rotations(clip) {
        return false;
    }
    // Before the map grows, so that the copies which actions play do not pile up.
    if repaired.len() == repaired.capacity() {
        repaired.retain(|_, known| known.data.strong_count() > 0);
    }
    let data = Arc::downgrade(&clip.tracks_data().clone().into_untyped().0);
    repaired.insert(key, Repaired { data, track_count });
    true
}
