//! Plays clips over a state machine's own pose, each on a layer that lasts as long as the clip shows.
//!
//! The layers go after the machine's own, whose indices game code may rely on, and nothing here
//! marks the machine or its clips as changed from their prefab.

use super::machine::own_layers;
use crate::engine::clips::{complete, Channel};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{
                AnimationBlendingStateMachine as StateMachine, Machine, MachineLayer, PoseNode,
                State,
            },
            Animation, AnimationContainer, AnimationPlayer,
        },
        graph::Graph,
        node::Node,
    },
};

/// Starts the names of the layers and of the copies of clips that they play.
const PREFIX: &str = "Surefoot overlay ";

pub fn is_overlay(name: &str) -> bool {
    name.starts_with(PREFIX)
}

pub type Source = (Handle<AnimationPlayer>, Handle<Animation>);

/// In the state machine's `player`, or else in any other under the body.
pub fn find_clip<'a>(
    graph: &'a Graph,
    player: Handle<AnimationPlayer>,
    body: Handle<Node>,
    name: &str,
) -> Option<(Source, &'a Animation)> {
    let others = graph.traverse_handle_iter(body);
    let mut players = std::iter::once(player.to_base()).chain(others);
    players.find_map(|player| {
        let clips = graph
            .try_get_of_type::<AnimationPlayer>(player)
            .ok()?
            .animations();
        let (handle, clip) = clips.find_by_name_ref(name)?;
        Some(((player.transmute(), handle), clip))
    })
}

/// Later ones cover earlier ones.
#[derive(Clone, Copy)]
pub enum Rank {
    Direction,
    Reaction,
    Rest,
    Move,
    Action,
}

/// A layer, known by the copy of a clip that it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlay(Handle<Animation>);

/// A state machine that has an animation player.
pub struct Stage<'a> {
    pub graph: &'a mut Graph,
    machine: Handle<StateMachine>,
    player: Handle<AnimationPlayer>,
}

impl<'a> Stage<'a> {
    pub fn of(graph: &'a mut Graph, machine: Handle<Node>) -> Option<Self> {
        let player = graph
            .try_get_of_type::<StateMachine>(machine)
            .ok()?
            .animation_player();
        graph.try_get(player).ok()?;
        Some(Self {
            graph,
            machine: machine.transmute(),
            player,
        })
    }

    pub fn machine(&self) -> &Machine {
        self.graph[self.machine].machine()
    }

    fn machine_mut(&mut self) -> &mut Machine {
        self.graph[self.machine]
            .machine_mut()
            .get_value_mut_silent()
    }

    pub fn player(&self) -> Handle<AnimationPlayer> {
        self.player
    }

    pub fn clips(&self) -> &AnimationContainer {
        self.graph[self.player].animations()
    }

    pub fn clips_mut(&mut self) -> &mut AnimationContainer {
        self.graph[self.player]
            .animations_mut()
            .get_value_mut_silent()
    }

    /// Starts with no weight. `spared` are the nodes that it leaves alone.
    pub fn show(&mut self, mut clip: Animation, rank: Rank, spared: Vec<Handle<Node>>) -> Overlay {
        let name = format!("{PREFIX}{}", rank as u8);
        clip.set_name(&name);
        clip.set_root_motion_settings(None);
        clip.set_enabled(true).rewind();
        let clip = self.clips_mut().add(clip);
        let mut layer = MachineLayer::new();
        let node = layer.add_node(PoseNode::make_play_animation(clip));
        let state = layer.add_state(State::new("", node));
        layer.set_entry_state(state);
        layer.set_mask(spared.into());
        layer.set_weight(0.0);
        layer.set_name(&name);
        let machine = self.machine_mut();
        let covers =
            |other: &MachineLayer| is_overlay(other.name()) && other.name() > name.as_str();
        let place = machine.layers().iter().position(covers);
        machine.insert_layer(place.unwrap_or(machine.layers().len()), layer);
        Overlay(clip)
    }

    /// Shows the player's clip of this name as a part of the first layer: what other layers move,
    /// such as arms that hold a gun, stays theirs.
    pub fn show_below(&mut self, name: &str, rank: Rank, loops: bool) -> Option<Overlay> {
        let mut clip = self.clips().find_by_name_ref(name)?.1.clone();
        clip.set_loop(loops);
        let above = own_layers(self.machine())
            .skip(1)
            .filter(|layer| layer.weight() > 0.0);
        let spared = above
            .flat_map(|layer| layer.pose().poses().keys().copied())
            .collect();
        Some(self.show(clip, rank, spared))
    }

    /// Replaces `rest` with an overlay that also holds those of the `moved` channels still which the
    /// machine does not pose. They would be left as the last overlay had them.
    pub fn hold_still(&mut self, rest: &mut Option<Overlay>, mut moved: Vec<Channel>) {
        let is_posed = |node: &Handle<Node>| {
            own_layers(self.machine()).any(|layer| layer.pose().poses().contains_key(node))
        };
        moved.retain(|(node, _)| !is_posed(node));
        let held = rest.and_then(|rest| self.clip(rest).cloned());
        let mut clip = held.unwrap_or_default();
        complete(self.graph, &mut clip, &moved);
        if let Some(old) = rest.replace(self.show(clip, Rank::Rest, Vec::new())) {
            self.remove(old);
        }
    }

    fn place_of(&self, overlay: Overlay) -> Option<usize> {
        let plays = |node: &PoseNode| matches!(node, PoseNode::PlayAnimation(play) if play.animation == overlay.0);
        let mut layers = self.machine().layers().iter();
        layers.position(|layer| is_overlay(layer.name()) && layer.nodes().iter().any(plays))
    }

    pub fn weigh(&mut self, overlay: Overlay, weight: f32) {
        if let Some(place) = self.place_of(overlay) {
            self.machine_mut().layers_mut()[place].set_weight(weight);
        }
    }

    /// `None` if game code has taken it away.
    pub fn clip(&mut self, overlay: Overlay) -> Option<&mut Animation> {
        self.place_of(overlay)?;
        self.clips_mut().try_get_mut(overlay.0).ok()
    }

    pub fn remove(&mut self, overlay: Overlay) {
        if let Some(place) = self.place_of(overlay) {
            self.machine_mut().remove_layer(place);
            let _ = self.clips_mut().remove(overlay.0);
        }
    }

    /// Removes all, with those that a saved game or a copied character has brought along.
    pub fn clear(&mut self) {
        let machine = self.machine_mut();
        while let Some(place) = machine
            .layers()
            .iter()
            .position(|layer| is_overlay(layer.name()))
        {
            machine.remove_layer(place);
        }
        let clips = self.clips_mut();
        let copies = clips
            .pair_iter()
            .filter(|(_, clip)| is_overlay(clip.name()));
        for copy in copies.map(|(handle, _)| handle).collect::<Vec<_>>() {
            let _ = clips.remove(copy);
        }
    }
}
